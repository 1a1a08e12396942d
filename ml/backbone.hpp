#pragma once

#include "ml/encoding.hpp"

/// The physical laws under the default models, and the scales on which they are linear: √strength and ln
/// depth.
namespace mesolith::ml {

Vector linked(model::Subject subject, const Vector& values);
Vector unlinked(model::Subject subject, const Vector& values);

/// How the default encodes these rows.
model::Encoding default_encoding(const model::Dataset& data);

/// How much each row counts, with a mean of 1. Large groups count less by the row, and so do depths too small
/// to read well on a logarithmic scale.
Vector row_weights(const model::Dataset& data);
/// The second of those two reasons alone.
Vector precisions(const model::Dataset& data);

model::Backbone fit_backbone(const model::Dataset& data, const Matrix& inputs);
/// What a part takes from the backbone, on the linked scale. For depth it never falls with age.
Vector base_of(const model::Part& part, const model::Backbone& backbone, const model::Dataset& data,
               const Matrix& inputs);
/// The inputs, then the age.
Matrix with_age(const Matrix& inputs, const model::Dataset& data);

/// Ridge regression on (1, inputs), which leaves the constant free.
Vector ridge(const Matrix& inputs, const Vector& targets, const Vector& weights, double penalty);

/// The carbonation readings to keep out of training: those at age 0, and by their residuals from a backbone
/// of other groups, rows beyond Tukey's outer fences and groups whose median is beyond his inner ones. Either
/// must also be a factor of 4 off.
std::vector<int> outliers_of(const model::Dataset& data);

}  // namespace mesolith::ml

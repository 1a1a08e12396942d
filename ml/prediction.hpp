#pragma once

#include "ml/encoding.hpp"

/// Runs stored models. It needs neither LibTorch nor the libraries that fitted them.
namespace mesolith::ml {

struct PartValues {
  /// A column per part: on the linked scale for the default, and otherwise in the target's unit.
  Matrix values;
  /// How wide each row's interval is beside the others'. It grows away from the training rows.
  Vector doubts;
};

PartValues part_values(const model::Regressor& regressor, const model::Dataset& data);
/// The parts' weighted sum in the target's unit, and never negative.
Vector blended(const model::Regressor& regressor, model::Subject subject, const Matrix& values);
Vector values_of(const model::Regressor& regressor, const model::Dataset& data);

/// With 90 % intervals. Throws NumericalError if any is not finite.
std::vector<model::Prediction> predict(const model::LearnedModel& learned, const model::Dataset& data);

/// Of one network in the first part, or 0 if that has none.
long parameter_count(const model::LearnedModel& learned);

/// Throws InputError unless a model's arrays fit each other.
void check_whole(const model::LearnedModel& learned);

}  // namespace mesolith::ml

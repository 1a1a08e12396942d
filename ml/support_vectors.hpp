#pragma once

#include "ml/encoding.hpp"

namespace mesolith::ml {

/// libsvm's ε-regression with a Gaussian kernel, for inputs and targets of unit variance.
model::Part fit_support_vectors(const Matrix& inputs, const Vector& targets);

}  // namespace mesolith::ml

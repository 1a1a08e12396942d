#pragma once

#include "ml/encoding.hpp"

namespace mesolith::ml {

/// The inputs in units of a term's lengths.
Matrix in_lengths(const model::KernelTerm& term, const Matrix& inputs);

/// A term's covariance between two sets of rows, which are in its lengths already. If asked, it also gives
/// the derivative by the squared distance, which a linear term lacks.
Matrix covariance(const model::KernelTerm& term, const Matrix& a, const Matrix& b, Matrix* slopes = nullptr);

}  // namespace mesolith::ml

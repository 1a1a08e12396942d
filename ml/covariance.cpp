#include "ml/covariance.hpp"

namespace mesolith::ml {

Matrix in_lengths(const model::KernelTerm& term, const Matrix& inputs) {
  return inputs.array().rowwise() / vector_of(term.lengths).transpose().array();
}

Matrix covariance(const model::KernelTerm& term, const Matrix& a, const Matrix& b, Matrix* slopes) {
  using model::KernelShape;
  Matrix result = a * b.transpose();
  if (term.shape == KernelShape::linear) return term.variance * (result.array() + 1);
  if (slopes != nullptr) slopes->resize(a.rows(), b.rows());
  using Row = Eigen::Array<double, 1, Eigen::Dynamic>;
  const Row norms = b.rowwise().squaredNorm().transpose();
  const bool smooth = term.shape == KernelShape::matern_5;
  Row reach;
  Row decay;
  // Row by row, so that the temporaries stay in the cache.
  for (Eigen::Index i = 0; i < a.rows(); ++i) {
    auto row = result.row(i).array();
    reach = (norms + a.row(i).squaredNorm() - 2 * row).max(0);
    if (term.shape == KernelShape::gaussian) {
      row = term.variance * (-0.5 * reach).exp();
      if (slopes != nullptr) slopes->row(i) = -0.5 * row;
      continue;
    }
    reach = ((smooth ? 5 : 3) * reach).sqrt();
    decay = term.variance * (-reach).exp();
    row = (1 + reach + (smooth ? 1.0 / 3 : 0) * reach.square()) * decay;
    if (slopes != nullptr) slopes->row(i) = smooth ? Row(-5.0 / 6 * (1 + reach) * decay) : Row(-1.5 * decay);
  }
  return result;
}

}  // namespace mesolith::ml

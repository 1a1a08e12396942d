#pragma once

#include "solver/system.hpp"

namespace mesolith::solver {

/// Solves a symmetric positive definite system on the free unknowns; the others stay 0.
class Cholesky {
 public:
  explicit Cholesky(Vector free, const Sharing* sharing = nullptr);

  /// Every call must bring the same pattern, whose ordering is found once.
  void factor(Sparse matrix);
  [[nodiscard]] Vector solve(const Vector& load) const { return factors_->solve(load.cwiseProduct(free_)); }

 private:
  Vector free_;
  std::unique_ptr<Factors> factors_;
};

}  // namespace mesolith::solver

#include "solver/core/linear_solver.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseLU>

#include "base/errors.hpp"

namespace mesolith::solver {
namespace {

class LuInverse : public Inverse {
 public:
  bool prepare(const Sparse& matrix) override {
    factors_.compute(matrix);
    return factors_.info() == Eigen::Success;
  }
  [[nodiscard]] Vector solve(const Vector& load) const override { return factors_.solve(load); }

 private:
  Eigen::SparseLU<Eigen::SparseMatrix<double>> factors_;
};

class RoughInverse : public Inverse {
 public:
  bool prepare(const Sparse& matrix) override {
    return iteration_.setTolerance(0.03).setMaxIterations(60).compute(matrix).info() == Eigen::Success;
  }
  [[nodiscard]] Vector solve(const Vector& load) const override { return iteration_.solve(load); }

 private:
  Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper> iteration_;
};

std::unique_ptr<Inverse> inverse_for(const Space& space, const Vector& free, SolverChoice choice) {
  if (choice.multigrid && choice.symmetric && space.mesh().dimension == 3 && free.size() == space.size())
    return two_level_inverse(space, free, choice.accuracy);
  if (choice.multigrid || space.team() != MPI_COMM_NULL) return petsc_inverse(space, choice);
  // The space's own order suits lines and planes. Solids repay CHOLMOD's search for a better one.
  if (choice.symmetric) return cholesky_inverse(space.mesh().dimension < 3);
  return std::make_unique<LuInverse>();
}

}  // namespace

std::unique_ptr<Inverse> rough_inverse() { return std::make_unique<RoughInverse>(); }

LinearSolver::LinearSolver(const Space& space, Vector free, SolverChoice choice)
    : free_(std::move(free)), inverse_(inverse_for(space, free_, choice)) {}

LinearSolver::LinearSolver(Vector free, std::unique_ptr<Inverse> inverse)
    : free_(std::move(free)), inverse_(std::move(inverse)) {}

void LinearSolver::prepare(Sparse& matrix) {
  matrix.makeCompressed();
  // The pattern is symmetric, so a held unknown's row also tells where its column's entries are.
  for (int row = 0; row < matrix.rows(); ++row) {
    if (free_[row] != 0) continue;
    for (Sparse::InnerIterator entry(matrix, row); entry; ++entry)
      entry.valueRef() = matrix.valuePtr()[slot_of(matrix, entry.index(), row)] =
          entry.index() == row ? 1 : 0;
  }
  if (!inverse_->prepare(matrix)) {
    throw base::NumericalError(
        "the FEM matrix could not be factored; the diffusivity ratios may span too wide a range");
  }
}

}  // namespace mesolith::solver

#pragma once

#include <memory>

#include "solver/core/space.hpp"

namespace mesolith::solver {

/// One library's way to solve with a matrix, many times over.
class Inverse {
 public:
  virtual ~Inverse() = default;
  /// Every call brings the same pattern. Returns false if the matrix is singular, or should be positive
  /// definite and is not.
  virtual bool prepare(const Sparse& matrix) = 0;
  [[nodiscard]] virtual Vector solve(const Vector& load) const = 0;
};

struct SolverChoice {
  /// And positive definite.
  bool symmetric = true;
  bool multigrid = false;
  /// Of an iteration: the error's share of the solution, in the energy's norm.
  double accuracy = 1e-11;
};

/// Factors serve hundreds of solves, and in one or two dimensions they stay small. In three they soon cost
/// more than iterations.
inline SolverChoice choice_for(const Space& space, bool symmetric, double accuracy) {
  return {.symmetric = symmetric,
          .multigrid = space.mesh().dimension == 3 && space.nodes_of_all_ranks() > 30'000,
          .accuracy = accuracy};
}

/// CHOLMOD. With `ordered`, it eliminates the unknowns as they are numbered.
std::unique_ptr<Inverse> cholesky_inverse(bool ordered);
/// Conjugate gradients, to a few percent of the load. The matrix must outlive it.
std::unique_ptr<Inverse> rough_inverse();
/// For one field on tetrahedra: conjugate gradients, with the linear elements' factor as a coarse level. The
/// space must outlive it.
std::unique_ptr<Inverse> two_level_inverse(const Space& space, const Vector& free, double accuracy);
/// PETSc: MUMPS, or Krylov iterations with hypre's algebraic multigrid. The space must outlive it.
std::unique_ptr<Inverse> petsc_inverse(const Space& space, SolverChoice choice);

/// Solves for the unknowns that are `free`, which is 1 or 0 for each. The others stay 0.
class LinearSolver {
 public:
  LinearSolver(const Space& space, Vector free, SolverChoice choice);
  LinearSolver(Vector free, std::unique_ptr<Inverse> inverse);

  /// Every call must bring the same pattern. It clears the other unknowns' rows and columns. Throws
  /// NumericalError if the matrix cannot be solved with.
  void prepare(Sparse& matrix);
  [[nodiscard]] Vector solve(const Vector& load) const { return inverse_->solve(load.cwiseProduct(free_)); }

 private:
  Vector free_;
  std::unique_ptr<Inverse> inverse_;
};

}  // namespace mesolith::solver

#include <petscksp.h>

#include "base/errors.hpp"
#include "solver/core/linear_solver.hpp"

namespace mesolith::solver {
namespace {

void check(PetscErrorCode status) {
  if (status != 0) throw base::SystemError("PETSc failed with code ", status);
}

/// A team has started PETSc already. One process starts it only when it needs it, since that takes a third of
/// a second.
void start_petsc() {
  static const bool started = [] {
    if (PetscInitializeCalled == PETSC_TRUE) return false;
    check(PetscOptionsSetValue(nullptr, "-no_signal_handler", nullptr));
    check(PetscInitializeNoArguments());
    return std::atexit([] { PetscFinalize(); }) == 0;
  }();
  std::ignore = started;
}

/// Through PETSc's own interface: deal.II's wrapper cannot keep the ordering from one matrix to the next.
class PetscInverse : public Inverse {
 public:
  PetscInverse(const Space& space, SolverChoice choice) : space_(space), choice_(choice) { start_petsc(); }
  PetscInverse(const PetscInverse&) = delete;
  PetscInverse& operator=(const PetscInverse&) = delete;
  ~PetscInverse() override {
    KSPDestroy(&solver_);
    MatDestroy(&matrix_);
    for (Vec* vector : {&load_, &solution_}) VecDestroy(vector);
  }

  bool prepare(const Sparse& matrix) override {
    const auto fields = static_cast<int>(matrix.rows() / space_.size());
    const auto own = static_cast<PetscInt>(fields * space_.own_nodes());
    const auto global = [&](int unknown) {
      return fields * space_.global_node(unknown / fields) + unknown % fields;
    };
    if (matrix_ == nullptr) create_matrix(matrix, own, fields);
    std::vector<PetscInt> columns;
    for (PetscInt row = 0; row < own; ++row) {
      columns.clear();
      for (Sparse::InnerIterator entry(matrix, row); entry; ++entry) columns.push_back(global(entry.index()));
      const PetscInt global_row = global(row);
      check(MatSetValues(matrix_, 1, &global_row, columns.size(), columns.data(),
                         matrix.valuePtr() + matrix.outerIndexPtr()[row], INSERT_VALUES));
    }
    check(MatAssemblyBegin(matrix_, MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(matrix_, MAT_FINAL_ASSEMBLY));
    if (solver_ == nullptr) create_solver();
    check(KSPSetOperators(solver_, matrix_, matrix_));
    check(KSPSetUp(solver_));
    PCFailedReason failure = PC_NOERROR;
    check(PCGetFailedReasonRank(preconditioner_, &failure));
    if (failure == PC_FACTOR_OUTMEMORY) throw base::SystemError("MUMPS ran out of memory");
    return failure == PC_NOERROR;
  }

  [[nodiscard]] Vector solve(const Vector& load) const override {
    Vector result(load.size());
    check(VecPlaceArray(load_, load.data()));
    check(VecPlaceArray(solution_, result.data()));
    check(KSPSolve(solver_, load_, solution_));
    for (Vec vector : {load_, solution_}) check(VecResetArray(vector));
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    check(KSPGetConvergedReason(solver_, &reason));
    if (reason <= 0)
      throw base::NumericalError("PETSc could not solve the FEM's system: ", KSPConvergedReasons[reason]);
    return space_.completed(std::move(result));
  }

 private:
  [[nodiscard]] MPI_Comm team() const {
    return space_.team() == MPI_COMM_NULL ? PETSC_COMM_SELF : space_.team();
  }

  void create_matrix(const Sparse& pattern, PetscInt own, int fields) {
    std::vector<PetscInt> own_entries(own);
    std::vector<PetscInt> ghost_entries(own);
    for (PetscInt row = 0; row < own; ++row) {
      for (Sparse::InnerIterator entry(pattern, row); entry; ++entry)
        ++(entry.index() < own ? own_entries : ghost_entries)[row];
    }
    check(MatCreate(team(), &matrix_));
    check(MatSetSizes(matrix_, own, own, PETSC_DETERMINE, PETSC_DETERMINE));
    // The multigrid then coarsens each field by itself.
    check(MatSetBlockSize(matrix_, fields));
    check(MatSetType(matrix_, MATAIJ));
    check(MatSeqAIJSetPreallocation(matrix_, 0, own_entries.data()));
    check(MatMPIAIJSetPreallocation(matrix_, 0, own_entries.data(), 0, ghost_entries.data()));
    if (choice_.symmetric) check(MatSetOption(matrix_, MAT_SPD, PETSC_TRUE));
    check(MatCreateVecs(matrix_, &solution_, &load_));
  }

  void create_solver() {
    check(KSPCreate(team(), &solver_));
    check(KSPSetOperators(solver_, matrix_, matrix_));
    check(KSPGetPC(solver_, &preconditioner_));
    if (choice_.multigrid) {
      check(KSPSetType(solver_, choice_.symmetric ? KSPCG : KSPGMRES));
      check(KSPSetTolerances(solver_, choice_.accuracy, 0, PETSC_DEFAULT, 1000));
      check(PCSetType(preconditioner_, PCHYPRE));
      check(PCHYPRESetType(preconditioner_, "boomeramg"));
      return;
    }
    check(KSPSetType(solver_, KSPPREONLY));
    check(PCSetType(preconditioner_, choice_.symmetric ? PCCHOLESKY : PCLU));
    check(PCFactorSetMatSolverType(preconditioner_, MATSOLVERMUMPS));
    check(PCFactorSetUpMatSolverType(preconditioner_));
    Mat factors = nullptr;
    check(PCFactorGetMatrix(preconditioner_, &factors));
    // Approximate minimum degree, as in one process; MUMPS's own choice may be a randomised one.
    check(MatMumpsSetIcntl(factors, 7, 0));
    // The load on one rank: distributed, it trips some MPI libraries.
    check(MatMumpsSetIcntl(factors, 20, 0));
  }

  const Space& space_;
  SolverChoice choice_;
  Mat matrix_ = nullptr;
  KSP solver_ = nullptr;
  PC preconditioner_ = nullptr;
  Vec load_ = nullptr;
  Vec solution_ = nullptr;
};

}  // namespace

std::unique_ptr<Inverse> petsc_inverse(const Space& space, SolverChoice choice) {
  return std::make_unique<PetscInverse>(space, choice);
}

}  // namespace mesolith::solver

#pragma once

#include <map>
#include <optional>

#include "solver/system.hpp"
#include "solver/time/schedule.hpp"

namespace mesolith::solver {

/// The solution at the end of a step, with the amounts whose rates the next steps need.
struct Level {
  double tau = 0;
  double time_s = 0;
  State state;
  /// Held by the isotherm, and taken by the reaction in a phase with the full share of aluminate.
  Vector sorbed;
  Vector reacted;
};

/// A backward difference: dy/dτ = lead · (y − y of `past`), where `past` blends earlier levels.
struct StepProblem {
  double tau = 0;
  double time_s = 0;
  double lead = 0;
  Level past;
  /// c / c₀ outside the exposed faces.
  double outside = 1;
};

/// Solves θ ∂(c + sorbed + reacted)/∂τ = ∇·(r ∇c) for one step. Aluminate and damage follow from each node's
/// dose, so they add no unknowns.
class ImplicitStep {
 public:
  explicit ImplicitStep(const System& system);

  [[nodiscard]] Level start() const;
  /// Newton's iteration from `guess`, until the L2 error left is under `accuracy`. Empty if it does not
  /// converge.
  std::optional<Level> solve(const StepProblem& problem, const Vector& guess, double accuracy);

 private:
  /// A factored Jacobian, which is kept while it serves.
  struct Jacobian {
    explicit Jacobian(const System& system) : solver(system.solver(/*accuracy=*/0.02)) {}
    LinearSolver solver;
    double lead = 0;
    /// By how much an iteration last shrank the error, and how many steps have relied on that since.
    double contraction = 0.5;
    int unchecked_steps = 0;
    /// The isotherm's part of its diagonal, and the rest, both over lead.
    Vector sorbing;
    Vector other;
  };

  /// Column sums of the matrices over some rows, which give the sum of those rows' residuals without forming
  /// them.
  struct RowSums {
    Vector mass, reactive, sorbing, stiffness, surface;
  };

  [[nodiscard]] RowSums row_sums(const Vector& rows) const;
  [[nodiscard]] double summed_residual(const RowSums& rows, const Level& level,
                                       const StepProblem& problem) const;
  void derive(Level& level, const StepProblem& problem);
  [[nodiscard]] Vector residual(const Level& level, const StepProblem& problem) const;
  [[nodiscard]] double transfer(const StepProblem& problem) const;
  void factor(Jacobian& jacobian, const StepProblem& problem) const;
  void apply(Level& level, const Jacobian& jacobian, const Vector& change) const;
  void balance(Level& level, const StepProblem& problem) const;

  const System& system_;
  const Space& space_;
  const model::Physics& physics_;
  model::Kinetics<double> kinetics_;
  bool sorbs_;
  bool sorbs_linearly_;
  bool linear_;
  /// On a line, factoring costs no more than an iteration.
  bool factors_every_step_;
  Sparse stiffness_;
  RowSums free_rows_;
  RowSums held_rows_;
  /// Derivatives by c of the last derived level's amounts.
  Vector sorbed_slope_;
  Vector reacted_slope_;
  /// By step size. A cycling exposure comes back to each size again and again.
  std::map<long, Jacobian> jacobians_;
};

}  // namespace mesolith::solver

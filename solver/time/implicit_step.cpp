#include "solver/time/implicit_step.hpp"

#include <algorithm>

#include "base/dual.hpp"

namespace mesolith::solver {

ImplicitStep::ImplicitStep(const System& system)
    : system_(system),
      space_(system.space),
      physics_(system.physics),
      kinetics_(physics_.kinetics()),
      sorbs_(physics_.binding.traits().active),
      sorbs_linearly_(physics_.binding.traits().linear),
      linear_(physics_.every_law_is(&model::LawTraits::linear)),
      factors_every_step_(space_.mesh().dimension == 1),
      stiffness_(system.stiffness),
      free_rows_(row_sums(system.free)),
      held_rows_(row_sums(1 - system.free.array())),
      sorbed_slope_(Vector::Zero(system.size())),
      reacted_slope_(sorbed_slope_) {}

ImplicitStep::RowSums ImplicitStep::row_sums(const Vector& rows) const {
  return {
      space_.times(system_.mass, rows), space_.times(system_.reactive_mass(), rows),
      system_.sorbing_weights.cwiseProduct(rows), space_.times(stiffness_, rows),
      physics_.conditions.transfer_mm_s > 0 ? space_.times(system_.surface_mass, rows) : Vector(0 * rows)};
}

Level ImplicitStep::start() const {
  const Vector zero = Vector::Zero(system_.size());
  const double initial = physics_.conditions.initial;
  const double sorbed = physics_.sorbed_at(initial);
  const double capacity = space_.sum(system_.capacities);
  const model::MassBalance balance{
      .initial = capacity * (initial + sorbed), .dissolved = capacity * initial, .bound = capacity * sorbed};
  return {.state = {.relative = zero.array() + initial,
                    .dose = zero,
                    .storage = zero,
                    .reaction = zero,
                    .balance = balance},
          .sorbed = zero.array() + sorbed,
          .reacted = zero};
}

void ImplicitStep::derive(Level& level, const StepProblem& problem) {
  State& state = level.state;
  const double interval_s = problem.time_s - problem.past.time_s;
  state.dose = problem.past.state.dose + interval_s * state.relative;
#pragma omp parallel for if (system_.size() > 4000)
  for (Eigen::Index i = 0; i < system_.size(); ++i) {
    // A change in c changes the dose by the interval times as much.
    const auto reacted = kinetics_.reacted(base::Dual(state.dose[i], interval_s));
    level.reacted[i] = reacted.value;
    reacted_slope_[i] = reacted.slope;
    if (!sorbs_) continue;
    const auto sorbed = physics_.sorbed_at(base::variable(state.relative[i]));
    level.sorbed[i] = sorbed.value;
    sorbed_slope_[i] = sorbed.slope;
  }
}

/// h · dt/dτ, by the same backward difference as all else.
double ImplicitStep::transfer(const StepProblem& problem) const {
  return physics_.conditions.transfer_mm_s * problem.lead * (problem.time_s - problem.past.time_s);
}

Vector ImplicitStep::residual(const Level& level, const StepProblem& problem) const {
  const Vector& relative = level.state.relative;
  const auto dissolved = problem.lead * (relative - problem.past.state.relative);
  const auto reacted = problem.lead * (level.reacted - problem.past.reacted);
  const bool uneven = system_.uneven_mass.size() > 0;
  Vector result = space_.completed(sum_of_products(
      system_.mass, uneven ? Vector(dissolved) : Vector(dissolved + reacted), stiffness_, relative));
  if (uneven) result += space_.times(system_.uneven_mass, reacted);
  // Integrated at the nodes, the isotherm's part of the Jacobian is diagonal, so it is exact however steep it
  // is.
  if (sorbs_)
    result += problem.lead * system_.sorbing_weights.cwiseProduct(level.sorbed - problem.past.sorbed);
  if (physics_.conditions.transfer_mm_s > 0)
    result += transfer(problem) * space_.times(system_.surface_mass, relative.array() - problem.outside);
  return result;
}

void ImplicitStep::factor(Jacobian& jacobian, const StepProblem& problem) const {
  // The reaction's M · diag(slope) is made symmetric as √slope · M · √slope.
  const Vector roots = reacted_slope_.cwiseMax(0).cwiseSqrt();
  Sparse matrix = stiffness_;
  const double* mass = system_.mass.valuePtr();
  const double* reactive = system_.reactive_mass().valuePtr();
#pragma omp parallel for if (system_.size() > 4000)
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
    for (int slot = matrix.outerIndexPtr()[row]; slot < matrix.outerIndexPtr()[row + 1]; ++slot)
      matrix.valuePtr()[slot] +=
          problem.lead * (mass[slot] + roots[row] * roots[matrix.innerIndexPtr()[slot]] * reactive[slot]);
  }
  if (physics_.conditions.transfer_mm_s > 0) matrix += transfer(problem) * system_.surface_mass;
  if (sorbs_) {
    jacobian.sorbing = system_.sorbing_weights.cwiseProduct(sorbed_slope_);
    jacobian.other = space_.completed(matrix.diagonal()) / problem.lead;
    matrix.diagonal() += problem.lead * jacobian.sorbing;
  }
  jacobian.solver.prepare(matrix);
  jacobian.lead = problem.lead;
}

void ImplicitStep::apply(Level& level, const Jacobian& jacobian, const Vector& change) const {
  Vector& relative = level.state.relative;
  if (sorbs_linearly_) {
    relative -= change;
    return;
  }
  // Where the isotherm is steep, Newton's step is right for the amount stored but not for c. So each node
  // takes the c that stores that amount. The isotherm is concave, and Newton's method from below finds it
  // safely.
#pragma omp parallel for if (system_.size() > 4000)
  for (Eigen::Index i = 0; i < system_.size(); ++i) {
    // The isotherm is all but straight over so small a change.
    if (std::abs(change[i]) <= 1e-3 * std::abs(relative[i]) + 1e-14) {
      relative[i] -= change[i];
      continue;
    }
    const double weight = system_.sorbing_weights[i];
    const double other = jacobian.other[i];
    const double stored =
        other * relative[i] + weight * level.sorbed[i] - (other + jacobian.sorbing[i]) * change[i];
    const double sign = stored < 0 ? -1 : 1;
    double size = std::max(0.0, sign * (relative[i] - change[i]));
    for (int round = 0; round < 20 && weight > 0; ++round) {
      const auto [value, slope] = physics_.sorbed_at(base::variable(size));
      const double step = (other * size + weight * value - sign * stored) / (other + weight * slope);
      size = std::max(0.0, size - step);
      if (std::abs(step) <= 1e-3 * size + 1e-12) break;
    }
    relative[i] = sign * size;
  }
}

/// One more Newton step, in a single direction, makes the free nodes' residuals add up to nothing. Mass is
/// then conserved however early the iteration stopped. The direction is the size of the step's own change. A
/// uniform one would carry mass ahead of the front, where it adds up over many cycles, and a rough one would
/// look like an error of the mesh.
void ImplicitStep::balance(Level& level, const StepProblem& problem) const {
  State& state = level.state;
  const RowSums& rows = free_rows_;
  // How the summed residual answers to each node.
  const auto responses = problem.lead * (rows.mass + rows.reactive.cwiseProduct(reacted_slope_) +
                                         rows.sorbing.cwiseProduct(sorbed_slope_)) +
                         rows.stiffness + transfer(problem) * rows.surface;
  Vector shift =
      system_.free.array() * ((state.relative - problem.past.state.relative).array().abs() + 1e-12);
  shift *= -summed_residual(rows, level, problem) / space_.dot(responses, shift);
  state.relative += shift;
  state.dose += (problem.time_s - problem.past.time_s) * shift;
  if (sorbs_) level.sorbed += sorbed_slope_.cwiseProduct(shift);
  level.reacted += reacted_slope_.cwiseProduct(shift);

  // What the equations of prescribed nodes lack is what comes in through them.
  const double inflow =
      physics_.conditions.transfer_mm_s > 0
          ? transfer(problem) * space_.dot(rows.surface, (problem.outside - state.relative.array()).matrix())
          : summed_residual(held_rows_, level, problem);
  state.balance = {problem.past.state.balance.initial,
                   problem.past.state.balance.entered + inflow / problem.lead,
                   space_.dot(system_.capacities, state.relative),
                   space_.sum(system_.sorbing_weights.cwiseProduct(level.sorbed) +
                              (rows.reactive + held_rows_.reactive).cwiseProduct(level.reacted))};
  state.storage =
      problem.lead * (state.relative - problem.past.state.relative + level.sorbed - problem.past.sorbed);
  state.reaction = problem.lead * (level.reacted - problem.past.reacted);
}

double ImplicitStep::summed_residual(const RowSums& rows, const Level& level,
                                     const StepProblem& problem) const {
  const Vector& relative = level.state.relative;
  double total =
      space_.sum(problem.lead * (rows.mass.cwiseProduct(relative - problem.past.state.relative) +
                                 rows.reactive.cwiseProduct(level.reacted - problem.past.reacted)) +
                 rows.stiffness.cwiseProduct(relative));
  if (sorbs_) total += problem.lead * space_.dot(rows.sorbing, level.sorbed - problem.past.sorbed);
  if (physics_.conditions.transfer_mm_s > 0)
    total += transfer(problem) * space_.dot(rows.surface, (relative.array() - problem.outside).matrix());
  return total;
}

std::optional<Level> ImplicitStep::solve(const StepProblem& problem, const Vector& guess, double accuracy) {
  Level level{problem.tau, problem.time_s};
  level.state.relative = (system_.free.array() == 0).select(problem.outside, guess);
  level.sorbed = problem.past.sorbed;
  level.reacted.resize(system_.size());
  derive(level, problem);
  if (physics_.damage.enabled) {
    // The dose is one integration smoother than c, so the guess fixes the damage well enough.
    stiffness_ = system_.damaged_stiffness(level.state.dose);
    free_rows_.stiffness = space_.times(stiffness_, system_.free);
    held_rows_.stiffness = -free_rows_.stiffness;
  }

  const long size_class = physics_.conditions.history.size() > 8 && !factors_every_step_
                              ? std::lround(std::log(problem.lead) / 0.4)
                              : 0;
  Jacobian& jacobian = jacobians_.try_emplace(size_class, system_).first->second;
  bool stale = factors_every_step_ || !(std::abs(std::log(problem.lead / jacobian.lead)) < 0.4);
  double previous = 0;
  for (int iteration = 0; iteration < 12; ++iteration) {
    const bool exact = linear_ && stale && !system_.iterates();
    if (stale) factor(jacobian, problem);
    Vector change = level.state.relative;
    apply(level, jacobian, jacobian.solver.solve(residual(level, problem)));
    derive(level, problem);
    change -= level.state.relative;
    const double size = system_.norm(change);
    if (!std::isfinite(size)) break;
    if (iteration > 0) jacobian.contraction = std::min(1.0, size / previous);
    jacobian.unchecked_steps = iteration > 0 ? 0 : jacobian.unchecked_steps + 1;
    stale = iteration > 0 && jacobian.contraction > 0.35;
    // A step of one iteration cannot measure the contraction, so trust in the old figure fades. The next
    // step's guess extrapolates from this one, which can magnify its error 15 times, so one iteration must
    // gain more than that.
    const double assumed =
        jacobian.contraction + 0.01 * jacobian.unchecked_steps + std::abs(1 - problem.lead / jacobian.lead);
    const double expected = iteration > 0 ? jacobian.contraction : (assumed < 0.06 && !sorbs_ ? assumed : 1);
    if (exact || size * expected <= accuracy) {
      balance(level, problem);
      return level;
    }
    previous = size;
  }
  jacobian.lead = 0;
  return std::nullopt;
}

}  // namespace mesolith::solver

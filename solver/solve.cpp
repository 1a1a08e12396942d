#include "solver/solve.hpp"

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "base/progress.hpp"
#include "mesh/line/slab.hpp"
#include "solver/adaptive/refinement.hpp"
#include "solver/mesh_problem.hpp"
#include "solver/recorder.hpp"

namespace mesolith::solver {
namespace {

using model::seconds_per_day;

/// Steps with a looser tolerance leave ripples at a sharp front, which the estimate takes for errors of the
/// mesh.
constexpr double coarsest_steps = 0.01;

Schedule schedule_of(const model::SolveRequest& request) {
  // The range is that of the PINN's samples whether or not they are asked for, so `train` and `solve` agree.
  Schedule schedule{.outputs = request.output_days.size(),
                    .first_s = request.output_days.front() * seconds_per_day / 4,
                    .last_s = request.output_days.back() * seconds_per_day * 1.1};
  for (const auto* days : {&request.output_days, &request.sample_days}) {
    for (const double day : *days) schedule.times_s.push_back(day * seconds_per_day);
  }
  return schedule;
}

/// The error that steps of some tolerance were found to leave.
struct StepAccuracy {
  double tolerance = 0;
  double error = 0;
};

/// Refines the mesh with coarse time steps, and then the steps on that mesh. Time gets what the mesh leaves
/// of the tolerance.
class AdaptiveSolve {
 public:
  AdaptiveSolve(const model::SolveRequest& request, Ranks* ranks)
      : request_(request),
        ranks_(ranks),
        mesher_(mesh::mesher_for(request)),
        resumed_(request.start.rounds > 0 && mesher_->replay(request.start.splits)),
        refinement_(*mesher_, request.tolerance, 0.75 * request.tolerance,
                    resumed_ ? request.start.rounds : 0),
        problem_{.physics = mesher_->physics(),
                 .schedule = schedule_of(request),
                 .krylov_tolerance = request.tolerance / 8},
        step_tolerance_(resumed_ ? request.start.step_tolerance
                                 : std::min(16 * request.tolerance, coarsest_steps)),
        reach_mm_(request.start.reach_mm) {
    if (!request.traced_depth_mm || !stepped_) return;
    problem_.schedule.times_s.resize(schedule_.outputs);
    problem_.schedule.observe = [this](double time_s, const State& state) {
      recorder_.value().trace(time_s, state);
    };
  }

  model::Solution run(const KeepProgress& keep) {
    if (!resumed_) grade();
    while (true) {
      if (keep && refinement_.rounds() > 0)
        keep({.rounds = refinement_.rounds(),
              .splits = mesher_->splits(),
              .reach_mm = reach_mm_,
              .step_tolerance = step_tolerance_});
      next_mesh();
      solve_on_mesh(step_tolerance_, 0.15);
      if (!accept_mesh(!stepped_)) continue;
      if (!stepped_) return solution(request_.tolerance / 16);
      const auto [last_but_one, last] = converge_in_time();
      if (accept_mesh(true) && last.error <= spare_tolerance()) {
        if (mesh().dimension > 1 || linear_) return solution(last.error);
        // The last steps may only have shown that those before were good enough.
        const StepAccuracy steps = last_but_one.error < spare_tolerance() / 3 ? last_but_one : last;
        confirm_on_finer_lines(steps);
        return solution(steps.error);
      }
      // The coarse steps misled, so later trials take finer ones.
      step_tolerance_ /= 4;
    }
  }

 private:
  [[nodiscard]] const model::Mesh& mesh() const { return system_.value().space.mesh(); }
  [[nodiscard]] std::span<const State> outputs() const { return std::span(states_).first(schedule_.outputs); }
  [[nodiscard]] double spare_tolerance() const {
    return request_.tolerance - std::max(estimate_.profile, estimate_.relative_l2);
  }

  void next_mesh() {
    system_.reset();
    system_.emplace(refinement_.next_space(reach_mm_), physics_);
  }

  /// Of a change in one output. A section that is all but empty has nothing to measure against, hence the
  /// floor.
  [[nodiscard]] double relative_l2(const Vector& change, std::size_t output) const {
    return system_->norm(change) /
           std::max(system_->norm(states_[output].relative), 1e-5 * std::sqrt(system_->measures.sum()));
  }

  /// The most that a change in the field can show in a profile. In a section that is the mean over a thin
  /// band of depth, and single points are held to twice as much.
  [[nodiscard]] double profile_change(const Vector& change) const {
    double largest = change.lpNorm<Eigen::Infinity>();
    if (mesh().dimension == 1) return largest;
    largest /= 2;
    std::map<long, std::array<double, 2>> bands;
    for (int node = 0; node < change.size(); ++node) {
      auto& [sum, measure] = bands[std::lround(30 * std::log(physics_.depth_mm(mesh().nodes[node]) + 1e-4))];
      sum += system_->measures[node] * change[node];
      measure += system_->measures[node];
    }
    for (const auto& [band, totals] : bands) largest = std::max(largest, std::abs(totals[0] / totals[1]));
    return largest;
  }

  void grade() {
    const mesh::FrontLengths fronts =
        mesh::front_lengths(physics_, mesher_->mean_ratio(), request_.output_days);
    mesher_->grade(fronts, {.size = 0.8, .corner = 0.5});
    // Depth costs a solid far more cells, and a nonlinear law cuts off the front's tail.
    const double lengths = physics_.outline.solid() ? (linear_ ? 6 : 4) : 8;
    reach_mm_ =
        physics_.conditions.initial > 0 ? std::numeric_limits<double>::max() : lengths * fronts.last_mm;
  }

  void report(double done, const std::string& detail) {
    done_ = std::max(done_, done);
    if (!request_.quiet) progress_.update(done_, base::text(mesh().active_nodes, " unknowns", detail));
  }

  /// Nobody knows how many solves will follow, so the steps of each fill a share of what is left of the
  /// progress.
  void solve_on_mesh(double step_tolerance, double share_of_rest) {
    problem_.step_tolerance = step_tolerance;
    problem_.schedule.advance = [this, start = done_, share_of_rest](double time_s) {
      const double done = start + (1 - start) * share_of_rest * std::sqrt(time_s / schedule_.last_s);
      if (done > done_ + 0.005 * (1 - start)) report(done, base::text(", day ", time_s / seconds_per_day));
    };
    if (request_.traced_depth_mm) recorder_.emplace(mesh(), request_);
    // A line or a few cells are solved before other ranks could hear of them, and METIS might leave a rank
    // with none. A barrier joins cells that deal.II does not know as neighbours.
    const bool shared = ranks_ != nullptr && !mesh().has_barriers() && mesh().dimension > 1 &&
                        mesh().active_cells >= 32 * ranks_->count();
    cell_ranks_.clear();
    states_ = shared ? ranks_->solve(mesh(), problem_, cell_ranks_) : problem_.solve(*system_);
  }

  /// Whether the species has come as far as the depth below which the cells were left out.
  [[nodiscard]] bool passes_reach() const {
    for (int node = 0; node < mesh().active_nodes; ++node) {
      const auto reached = [&](const State& state) { return state.relative[node] > request_.tolerance / 20; };
      if (std::ranges::any_of(outputs(), reached) && physics_.depth_mm(mesh().nodes[node]) >= reach_mm_)
        return true;
    }
    return false;
  }

  /// Refines the mesh or deepens the reach if they fall short. Coarse steps overshoot on any mesh,
  /// so they are not held to 0 … c₀.
  bool accept_mesh(bool check_range) {
    MeshErrors errors = mesh_errors(*system_, outputs(), schedule_.times_s);
    check_range = check_range && physics_.every_law_is(&model::LawTraits::bounded);
    for (int cell = 0; check_range && cell < mesh().active_cells; ++cell) {
      for (const State& state : outputs()) {
        const double outside = (state.relative(mesh().nodes_of(cell)).array() - 0.5).abs().maxCoeff() - 0.5;
        // In a section a peak may be twice the goal, so this holds the range to the tolerance itself.
        errors.peak[cell] = std::max(errors.peak[cell], (errors.dimension == 1 ? 0.5 : 1.5) * outside);
      }
    }
    estimate_ = errors.estimate();
    const bool too_shallow = passes_reach();
    if (too_shallow) reach_mm_ *= 2;
    const bool accepted = refinement_.accept(errors);
    report((stepped_ ? 0.4 : 0.9) * std::min(1.0, refinement_.share_done()),
           base::text(", mesh error ", errors.worst()));
    return accepted && !too_shallow;
  }

  /// Solves with ever finer steps. Returns the errors that the last change implies for the last two
  /// solutions.
  std::array<StepAccuracy, 2> converge_in_time() {
    const double goal = 0.9 * spare_tolerance();
    // The error of fourth-order steps falls as their tolerance to the power 0.8. Only this is counted on.
    constexpr double power = 0.6;
    // A solve that falls just short costs another, so the first aims past the usual error of coarse steps.
    const double expected = (linear_ ? 0.3 : 1.2) * step_tolerance_;
    double ratio = std::clamp(std::pow(1 + expected / goal, 1 / power), 16.0, 2000.0);
    double tolerance = step_tolerance_ / ratio;
    while (tolerance > 1e-11) {
      const std::vector<State> coarse(outputs().begin(), outputs().end());
      solve_on_mesh(tolerance, 0.8);
      double change = 0;
      for (std::size_t i = 0; i < coarse.size(); ++i) {
        const Vector difference = states_[i].relative - coarse[i].relative;
        change = std::max({change, relative_l2(difference, i), profile_change(difference)});
      }
      const double error = change / (std::pow(ratio, power) - 1);
      if (error <= goal) return {{{ratio * tolerance, change + error}, {tolerance, error}}};
      ratio = std::clamp(2 * std::pow(error / goal, 1 / 0.8), 5.0, 64.0);
      tolerance /= ratio;
    }
    throw base::NumericalError("the FEM's time steps could not reach solver.tolerance = ",
                               request_.tolerance);
  }

  /// A sharp front can be held back by cells in a way that the estimate does not see. On a line it is cheap
  /// to halve all cells and take the change as the error, and then to refine further where that is too large.
  void confirm_on_finer_lines(StepAccuracy steps) {
    // Finer steps too, unless those that were taken are fine already.
    const double step_tolerance = std::min(steps.tolerance, request_.tolerance / 32);
    std::vector<double> parts(mesh().active_cells, 2);
    // Of the change, so much is counted as left. Halving takes at least half of an error, and quartering
    // three quarters.
    double share_left = 1;
    // The largest change in the cells that are no longer refined.
    double settled = 0;
    do {
      const model::Mesh coarse_mesh = mesh();
      const std::vector<State> coarse(outputs().begin(), outputs().end());
      mesher_->refine(coarse_mesh, {parts});
      next_mesh();
      solve_on_mesh(step_tolerance, 0.5);
      Vector errors = Vector::Zero(system_->size());
      estimate_.relative_l2 = 0;
      for (std::size_t i = 0; i < coarse.size(); ++i) {
        Vector change = states_[i].relative;
        for (int node = 0; node < change.size(); ++node)
          change[node] -= mesh::value_on_line(coarse_mesh, span_of(coarse[i].relative), mesh().nodes[node].x);
        errors = errors.cwiseMax(share_left * change.cwiseAbs());
        estimate_.relative_l2 = std::max(estimate_.relative_l2, share_left * relative_l2(change, i));
      }
      estimate_.profile = std::max(settled, errors.maxCoeff());
      // Cells whose change is small beside both the target and the largest change stay as they are.
      const double small = std::min(request_.tolerance - steps.error, errors.maxCoeff()) / 3;
      parts.assign(mesh().active_cells, 1);
      for (int cell = 0; cell < mesh().active_cells; ++cell)
        parts[cell] = errors(mesh().nodes_of(cell)).maxCoeff() > small ? 4 : 1;
      settled = std::max(settled, small);
      share_left = 1.0 / 3;
    } while (steps.error > spare_tolerance());
  }

  model::Solution solution(double time_error) {
    report(1, "");
    if (!recorder_) recorder_.emplace(mesh(), request_);
    model::Solution result = std::move(*recorder_).finish(states_);
    result.estimate = {.profile = estimate_.profile + time_error,
                       .relative_l2 = estimate_.relative_l2 + time_error};
    result.step_tolerance = problem_.step_tolerance;
    result.cell_ranks = cell_ranks_;
    return result;
  }

  base::Progress progress_{"solve"};
  double done_ = 0;
  const model::SolveRequest& request_;
  Ranks* ranks_;
  std::vector<int> cell_ranks_;
  std::unique_ptr<mesh::Mesher> mesher_;
  bool resumed_;
  Refinement refinement_;
  MeshProblem problem_;
  const model::Physics& physics_ = problem_.physics;
  const Schedule& schedule_ = problem_.schedule;
  bool stepped_ = problem_.stepped();
  bool linear_ = physics_.every_law_is(&model::LawTraits::linear);
  double step_tolerance_;
  double reach_mm_;
  std::optional<System> system_;
  std::vector<State> states_;
  std::optional<Recorder> recorder_;
  model::ErrorEstimate estimate_;
};

}  // namespace

const Space& Solver::space_on(const model::Mesh& mesh, const model::Physics& physics) {
  constexpr std::size_t most_kept = 8;
  for (const auto& [faces, space] : recent_) {
    const model::Mesh& known = space->mesh();
    if (faces == physics.exposed_faces && known.active_cells == mesh.active_cells &&
        known.connectivity == mesh.connectivity && known.nodes == mesh.nodes && known.phases == mesh.phases)
      return *space;
  }
  if (recent_.size() == most_kept) recent_.pop_front();
  return *recent_.emplace_back(KnownSpace{physics.exposed_faces, std::make_shared<Space>(mesh, physics)})
              .space;
}

model::Solution Solver::solve(const model::SolveRequest& request, const KeepProgress& keep) {
  const auto& [mesh, step_tolerance] = request.fixed;
  if (mesh.phases.empty()) {
    // A fit that adapts a mesh is done with its earlier ones.
    recent_.clear();
    return AdaptiveSolve(request, ranks_).run(keep);
  }
  // Differences of such solves are taken, so the Krylov space is held tighter. A mesh that needed no steps
  // has no tolerance for them yet.
  const MeshProblem problem{.physics = mesh.dimension == 1 ? mesh::on_line(request.physics) : request.physics,
                            .schedule = schedule_of(request),
                            .krylov_tolerance = request.tolerance / 100,
                            .step_tolerance = std::min(step_tolerance, request.tolerance / 4)};
  const Space& space = space_on(mesh, problem.physics);
  return Recorder(space.mesh(), request).finish(problem.solve(System(space, problem.physics)));
}

}  // namespace mesolith::solver

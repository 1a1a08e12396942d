#include "solver/time/krylov.hpp"

#include <Eigen/Eigenvalues>

#include "base/dual.hpp"
#include "base/errors.hpp"

#include "solver/time/modal.hpp"

namespace mesolith::solver {
namespace {

using Eigen::MatrixXd;

constexpr int largest_space = 400;

/// Linear binding slows diffusion and reaction alike, by the retardation 1 + db/dc.
struct Rates {
  explicit Rates(const model::Physics& physics)
      : retardation(1 + physics.sorbed_at(base::variable(0.0)).slope),
        transport(physics.transport),
        reaction_per_s(physics.kinetics().rate / retardation) {
    transport.diffusivity_mm2_s /= retardation;
  }

  double retardation;
  model::Transport transport;
  double reaction_per_s;
};

/// A mass-orthonormal basis for the deficit 1 − c / c₀, which is 0 on exposed faces and starts at 1.
class KrylovSpace {
 public:
  explicit KrylovSpace(const System& system)
      : system_(system), load_(system.capacities), basis_(system.size(), 48) {}

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] double capacity() const { return system_.space.sum(load_); }
  [[nodiscard]] auto basis() const { return basis_.leftCols(size_); }
  /// The right-hand side that continues the Krylov sequence.
  [[nodiscard]] const Vector& next_load() const { return size_ == 0 ? load_ : weighted_; }

  /// Returns false if the vector brings nothing new.
  bool add(Vector vector) {
    weighted_ = system_.space.times(system_.mass, vector);
    const double before = std::sqrt(system_.space.dot(vector, weighted_));
    double length = before;
    // A second pass is needed only after much has cancelled.
    for (int pass = 0; size_ > 0 && (pass == 0 || (pass == 1 && length < 0.05 * before)); ++pass) {
      vector.noalias() -= basis() * system_.space.dots(basis(), weighted_);
      weighted_ = system_.space.times(system_.mass, vector);
      length = std::sqrt(system_.space.dot(vector, weighted_));
    }
    if (!std::isfinite(before)) throw base::NumericalError("the FEM's solution is not finite");
    if (!(length > 1e-11 * before)) return false;
    weighted_ /= length;
    if (size_ == basis_.cols()) basis_.conservativeResize(Eigen::NoChange, 2 * basis_.cols());
    basis_.col(size_++) = vector / length;
    start_.conservativeResize(size_);
    start_[size_ - 1] = system_.space.dot(load_, vector) / length;
    stiffness_.conservativeResize(size_, size_);
    stiffness_.row(size_ - 1) =
        system_.space.dots(basis(), system_.space.times(system_.stiffness, vector / length)).transpose();
    return true;
  }

  /// The projected operator's eigenvalues, and its eigenvectors scaled by their share of the starting
  /// deficit.
  [[nodiscard]] std::pair<Vector, MatrixXd> modes() const {
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(stiffness_);
    if (solver.info() != Eigen::Success) throw base::NumericalError("the FEM's modes could not be found");
    const Vector shares = solver.eigenvectors().transpose() * start_;
    return {solver.eigenvalues(), solver.eigenvectors() * shares.asDiagonal()};
  }

  /// ‖1 − deficit‖, for a deficit given in this basis.
  [[nodiscard]] double concentration_norm(const Vector& deficit) const {
    return std::sqrt(std::max(0.0, capacity() - start_.squaredNorm()) + (start_ - deficit).squaredNorm());
  }

 private:
  const System& system_;
  Vector load_;
  MatrixXd basis_;
  int size_ = 0;
  Vector weighted_;
  Vector start_;
  /// Only the lower triangle is kept.
  MatrixXd stiffness_;
};

/// One shift serves about two decades of decay rates.
std::vector<double> shifts_for(const Rates& rates, const Schedule& schedule) {
  const auto fastest_rate = [&](double time_s) {
    return 8 / rates.transport.tau_mm2(time_s) +
           rates.reaction_per_s / rates.transport.diffusivity_at(time_s);
  };
  const double low = std::min(fastest_rate(schedule.first_s), fastest_rate(schedule.last_s));
  const double span = std::max(fastest_rate(schedule.first_s), fastest_rate(schedule.last_s)) / low;
  const int count = 1 + static_cast<int>(std::log10(span) / 2);
  std::vector<double> shifts;
  shifts.reserve(count);
  for (int i = 0; i < count; ++i) shifts.push_back(low * std::pow(span, (i + 0.5) / count));
  return shifts;
}

/// Grows the space until further vectors no longer change the solution across the schedule's range.
void grow(KrylovSpace& krylov, const System& system, const Rates& rates, const Schedule& schedule,
          double tolerance) {
  std::vector<LinearSolver> solvers;
  for (const double shift : shifts_for(rates, schedule)) {
    Sparse matrix = system.stiffness;
    matrix.coeffs() += shift * system.mass.coeffs();
    solvers.emplace_back(system.solver(tolerance)).prepare(matrix);
  }
  std::vector<ModeHistory> checks;
  const int intervals = 2 * static_cast<int>(solvers.size());
  for (int i = 0; i <= intervals; ++i) {
    const double time_s =
        schedule.first_s * std::pow(schedule.last_s / schedule.first_s, 1.0 * i / intervals);
    checks.emplace_back(rates.transport, rates.reaction_per_s, time_s);
  }
  std::vector<Vector> earlier(checks.size());
  for (bool settled = false; !settled;) {
    if (krylov.size() > largest_space) throw base::NumericalError("the FEM's Krylov space did not converge");
    for (int repeat = 0; repeat < 3; ++repeat) {
      for (const LinearSolver& solver : solvers) {
        if (!krylov.add(solver.solve(krylov.next_load()))) return;
      }
    }
    const auto [eigenvalues, modes] = krylov.modes();
    settled = true;
    for (std::size_t i = 0; i < checks.size(); ++i) {
      const Vector deficit =
          modes * eigenvalues.unaryExpr([&](double value) { return checks[i].amplitude(value); });
      earlier[i].conservativeResizeLike(Vector::Zero(krylov.size()));
      settled = settled && (deficit - earlier[i]).norm() < tolerance * krylov.concentration_norm(deficit);
      earlier[i] = deficit;
    }
  }
}

}  // namespace

std::vector<State> solve_by_modes(const System& system, const Schedule& schedule, double tolerance) {
  KrylovSpace krylov(system);
  const Rates rates(system.physics);
  grow(krylov, system, rates, schedule, tolerance);
  // With the constant among the test functions, the projected solution conserves mass.
  krylov.add(system.free);
  const auto [eigenvalues, modes] = krylov.modes();
  const double rate = rates.reaction_per_s;

  std::vector<State> states;
  for (const double time_s : schedule.times_s) {
    const ModeHistory history(rates.transport, rate, time_s);
    MatrixXd amplitudes(krylov.size(), 4);
    const double reaction = rate / rates.transport.diffusivity_at(time_s);
    for (int mode = 0; mode < krylov.size(); ++mode) {
      const double eigenvalue = eigenvalues[mode];
      const double now = history.amplitude(eigenvalue);
      const double over_time = history.time_integral(eigenvalue);
      // The mode's own equation, integrated once, gives ∫ g dτ.
      const double over_tau = (1 - now + rate * (time_s - over_time)) / eigenvalue;
      amplitudes.row(mode) << now, over_time, over_tau, eigenvalue * now - reaction;
    }
    // A sample needs neither the rates nor the balance.
    const bool sample = states.size() >= schedule.outputs;
    const MatrixXd fields = krylov.basis() * (modes * amplitudes.leftCols(sample ? 2 : 4));
    State& state = states.emplace_back(
        State{.relative = 1 - fields.col(0).array(), .dose = time_s - fields.col(1).array()});
    if (sample) continue;
    state.reaction = reaction * state.relative;
    state.storage = (reaction + fields.col(3).array()).matrix() - state.reaction;
    // What the equations of the exposed nodes lack, integrated over time, is what came in through them.
    const Vector lack = system.space.times(system.mass, state.relative + rate * state.dose) -
                        system.space.times(system.stiffness, fields.col(2));
    const double dissolved = system.space.dot(system.capacities, state.relative);
    const double reacted = rates.retardation * rate * system.space.dot(system.capacities, state.dose);
    state.balance = {
        .entered = rates.retardation * (system.space.sum(lack) - system.space.dot(lack, system.free)),
        .dissolved = dissolved,
        .bound = (rates.retardation - 1) * dissolved + reacted};
  }
  return states;
}

}  // namespace mesolith::solver

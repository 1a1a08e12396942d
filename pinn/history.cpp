#include "pinn/history.hpp"

#include <algorithm>
#include <utility>

namespace mesolith::pinn {
namespace {

using Matrix = std::array<History::Numbers, kernels::most_history_fronts>;

/// By Gauss–Jordan elimination. Exponentials at ascending ages have no vanishing minors, so it needs no
/// pivots.
Matrix inverse(Matrix matrix, int size) {
  for (int k = 0; k < size; ++k) {
    const double pivot = std::exchange(matrix[k][k], 1);
    for (double& entry : matrix[k]) entry /= pivot;
    for (int row = 0; row < size; ++row) {
      if (row == k) continue;
      const double factor = std::exchange(matrix[row][k], 0);
      for (int column = 0; column < size; ++column) matrix[row][column] -= factor * matrix[k][column];
    }
  }
  return matrix;
}

}  // namespace

std::vector<model::Knot> own_jumps(const model::Surrogate& surrogate) {
  if (surrogate.jump_fronts == 0) return {};
  return surrogate.physics.conditions.jumps(surrogate.horizon_days * model::seconds_per_day);
}

model::Conditions remaining_exposure(const model::Surrogate& surrogate) {
  const double horizon_s = surrogate.horizon_days * model::seconds_per_day;
  const std::vector<model::Knot> jumps = own_jumps(surrogate);
  model::Conditions exposure{.initial = surrogate.physics.conditions.initial};
  std::vector<model::Knot>& knots = exposure.history;
  double taken = 0;
  for (const model::Knot& knot : surrogate.physics.conditions.history) {
    if (!knots.empty() && knots.back().time_s >= horizon_s * model::same_time) break;
    const bool repeats = !knots.empty() && knot.time_s == knots.back().time_s;
    if (repeats && knot.time_s == 0) knots.pop_back();
    if (repeats && std::ranges::count(jumps, knot.time_s, &model::Knot::time_s) > 0) {
      taken = knot.relative - knots.back().relative;
    } else {
      knots.push_back({knot.time_s, knot.relative - taken});
    }
  }
  if (knots.empty()) knots.push_back({0, 1});
  if (knots.back().time_s < horizon_s) knots.push_back({horizon_s, knots.back().relative});
  return exposure;
}

History::History(const model::Conditions& exposure, const model::Transport& transport,
                 const std::vector<double>& ages_mm2)
    : transport_(transport), count_(static_cast<int>(ages_mm2.size())) {
  Matrix faded{};
  for (int memory = 0; memory < count_; ++memory) {
    if (memory > 0) lifetimes_[memory] = std::sqrt(ages_mm2[count_ - memory - 1] * ages_mm2[count_ - memory]);
    for (int front = 0; front < count_; ++front)
      faded[memory][front] = memory == 0 ? 1 : std::exp(-ages_mm2[front] / lifetimes_[memory]);
  }
  shares_ = inverse(faded, count_);

  const std::vector<model::Knot>& knots = exposure.history;
  Stage stage{.outside = exposure.initial};
  for (std::size_t i = 0; i + 1 < knots.size(); ++i) {
    const auto [start, end] = std::pair(knots[i], knots[i + 1]);
    for (int memory = 0; memory < count_; ++memory) stage.memories[memory] += start.relative - stage.outside;
    stage.outside = start.relative;
    while (stage.time_s < end.time_s) {
      // Under ageing, τ is nearly linear in time over a short stage only.
      const bool ages = transport_.ageing_exponent > 0 && count_ > 1;
      const double next_s =
          ages ? std::min(end.time_s, 1.05 * stage.time_s + 1e-4 * knots.back().time_s) : end.time_s;
      const double outside =
          std::lerp(start.relative, end.relative, (next_s - start.time_s) / (end.time_s - start.time_s));
      stage.rise =
          (outside - stage.outside) / (transport_.tau_mm2(next_s) - transport_.tau_mm2(stage.time_s));
      stages_.push_back(stage);
      stage = advanced(stage, next_s);
    }
  }
}

History::Stage History::advanced(Stage stage, double time_s) const {
  const double span = transport_.tau_mm2(time_s) - transport_.tau_mm2(stage.time_s);
  const double seconds = time_s - std::exchange(stage.time_s, time_s);
  if (span <= 0) return stage;
  stage.outside += stage.rise * span;
  stage.integrals[0] += seconds * (stage.memories[0] + stage.rise * span / 2);
  stage.memories[0] += stage.rise * span;
  for (int i = 1; i < count_; ++i) {
    const double level = stage.rise * lifetimes_[i];
    const double change = (stage.memories[i] - level) * std::expm1(-span / lifetimes_[i]);
    stage.integrals[i] += seconds * (level - change * lifetimes_[i] / span);
    stage.memories[i] += change;
  }
  return stage;
}

History::Heights History::at(double time_s) const {
  const auto next = std::ranges::lower_bound(stages_, time_s * model::same_time, {}, &Stage::time_s);
  const Stage stage = advanced(next == stages_.begin() ? *next : *(next - 1), time_s);
  Heights heights{.outside = stage.outside};
  for (int front = 0; front < count_; ++front) {
    for (int memory = 0; memory < count_; ++memory) {
      heights.now[front] += shares_[front][memory] * stage.memories[memory];
      heights.mean[front] += shares_[front][memory] * stage.integrals[memory] / time_s;
    }
  }
  return heights;
}

}  // namespace mesolith::pinn

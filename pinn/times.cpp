#include "pinn/times.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace mesolith::pinn {

bool rich_in_time(const model::Physics& physics, double youngest_days, double horizon_days) {
  const double log_tau_span =
      (1 - physics.transport.ageing_exponent) * std::log(horizon_days / youngest_days);
  return !physics.every_law_is(&model::LawTraits::linear) ||
         (physics.conditions.steady() && log_tau_span > 6);
}

TrainingTimes::TrainingTimes(const model::Physics& physics, std::vector<double> output_days,
                             model::Preset preset)
    : output_days_(std::move(output_days)),
      jump_days_{0},
      steady_(physics.conditions.steady()),
      // A history need not go on beyond the last output.
      horizon_days_(output_days_.back() * (steady_ ? model::horizon_margin : 1)),
      tau_power_(1 - physics.transport.ageing_exponent) {
  // The clock runs with the front's depth, but is compressed where that would crowd the first output toward
  // 0.
  const double log_tau_span = tau_power_ * std::log(horizon_days_ / output_days_.front());
  const bool paper = preset == model::Preset::paper;
  clock_power_ = paper ? 1 : std::min(0.5, 1 / log_tau_span);
  const double age_days = physics.conditions.shortest_age_s(output_days_) / model::seconds_per_day;
  youngest_days_ =
      paper ? horizon_days_ * std::pow(1e-4, 1 / tau_power_) : age_days * std::pow(0.04, 1 / tau_power_);
  // A front that the reaction holds back is too sharp for the mesh when it is young, and soon forgets its
  // start.
  const bool held_back = physics.kinetics().retardation(age_days * model::seconds_per_day) > 0.5;
  first_days_ = youngest_days_ * (paper ? 1 : (held_back ? 2 : 0.35));
  for (const model::Knot& jump : physics.conditions.jumps(horizon_days_ * model::seconds_per_day))
    jump_days_.push_back(jump.time_s / model::seconds_per_day);
  jump_days_.push_back(horizon_days_);
  // There must be well more samples than the features have degrees in time.
  sample_count_ = steady_ ? (rich_in_time(physics, youngest_days_, horizon_days_) ? 44 : 20) : 96;
}

double TrainingTimes::days_at(double share) const {
  const double power = clock_power_ * tau_power_;
  const double start = std::pow(first_days_ / horizon_days_, power);
  const double days = horizon_days_ * std::pow(std::lerp(start, 1.0, share), 1 / power);
  const auto next = std::lower_bound(jump_days_.begin() + 1, jump_days_.end() - 1, days);
  const double jump = *(next - 1);
  if (jump == 0) return days;
  const double gap = *next - jump;
  return jump +
         std::pow(std::lerp(std::sqrt(std::min(youngest_days_, gap)), std::sqrt(gap), (days - jump) / gap),
                  2);
}

std::vector<double> TrainingTimes::sample_days() const {
  const int count = sample_count_;
  std::vector<double> days;
  for (int i = 0; i < count; ++i) {
    // Under a history, even steps could meet every cycle at the same phase.
    const double day =
        days_at(steady_ ? i / (count - 1.0) : (i + std::fmod((i + 1) * std::numbers::phi, 1)) / count);
    const double age = day - *(std::lower_bound(jump_days_.begin() + 1, jump_days_.end(), day) - 1);
    const auto near = [&](double output) { return std::abs(day - output) < (steady_ ? 0.03 : 0.01) * age; };
    const auto next = std::ranges::upper_bound(output_days_, day);
    if (std::ranges::none_of(output_days_, near)) {
      days.push_back(day);
    } else if (steady_ && next != output_days_.begin() && next != output_days_.end()) {
      days.push_back(std::sqrt(*next * *(next - 1)));
    }
  }
  // No sample lies beyond the last output, so one lies close before it.
  if (!steady_) days.push_back(horizon_days_ - 0.01 * (horizon_days_ - jump_days_.end()[-2]));
  std::ranges::sort(days);
  days.erase(std::unique(days.begin(), days.end()), days.end());
  return days;
}

}  // namespace mesolith::pinn

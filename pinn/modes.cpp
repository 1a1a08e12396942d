#include "pinn/modes.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "pinn/times.hpp"

namespace mesolith::pinn {
namespace {

using kernels::feature_count;

/// Whole banks of them, the most useful first.
std::vector<Modes::Degrees> terms_of(const model::Surrogate& surrogate) {
  const model::Ranges& ranges = surrogate.ranges;
  const model::Physics& physics = surrogate.physics;
  const bool paced =
      physics.reaction.traits().active &&
      (ranges.varies(model::rate) || ranges.varies(model::diffusivity) || ranges.varies(model::ageing));
  const std::array varies{
      ranges.varies(model::itz_factor), paced,
      ranges.varies(model::concentration) && !physics.every_law_is(&model::LawTraits::linear)};
  std::vector<Modes::Degrees> terms;
  for (int code = 0; code < 3 * feature_count * 27; ++code) {
    const Modes::Degrees term{code / 27, code % 3, code / 3 % 3, code / 9 % 3};
    if ((varies[0] || term[1] == 0) && (varies[1] || term[2] == 0) && (varies[2] || term[3] == 0))
      terms.push_back(term);
  }
  std::ranges::stable_sort(terms, {}, [](const Modes::Degrees& term) {
    return term[0] + 2 * term[1] + 3 * term[2] + 3.5 * term[3];
  });
  const bool rich = rich_in_time(physics, surrogate.youngest_days, surrogate.horizon_days);
  terms.resize(feature_count *
               std::min<std::size_t>(surrogate.feature_inputs != 0 ? 1 : kernels::most_slow_banks,
                                     (rich ? 2 : 1) + std::ranges::count(varies, true)));
  return terms;
}

}  // namespace

double polynomial(int degree, double x) {
  double earlier = x;
  double value = 1;
  for (int i = 0; i < degree; ++i) earlier = std::exchange(value, 2 * x * value - earlier);
  return value / (1 + degree * degree / 4.0);
}

BankWeights polynomials(double x) {
  BankWeights weights{};
  for (int i = 0; i < feature_count; ++i) weights[i] = polynomial(i, x);
  return weights;
}

int feature_banks(const model::Surrogate& surrogate) {
  return (surrogate.history_fronts > 0 ? 1 : 0) + surrogate.jump_fronts +
         static_cast<int>(terms_of(surrogate).size()) / feature_count;
}

Modes::Modes(const model::Surrogate& surrogate, const model::Parameters& values)
    : places_(surrogate.ranges.places_of(values)),
      physics_(surrogate.ranges.varied(surrogate.physics, values)),
      middle_(surrogate.ranges.varied(surrogate.physics, surrogate.ranges.values_at({}))),
      least_log_spread_(std::numeric_limits<double>::max()),
      largest_log_spread_(std::numeric_limits<double>::lowest()) {
  if (surrogate.youngest_days == 0) return;
  terms_ = terms_of(surrogate);
  youngest_s_ = surrogate.youngest_days * model::seconds_per_day;
  for (const model::Physics& corner : surrogate.ranges.corners(surrogate.physics)) {
    pace_span_ = std::max(pace_span_, log_pace(corner, surrogate.horizon_days * model::seconds_per_day));
    least_log_spread_ = std::min(least_log_spread_, log_spread(corner, youngest_s_));
    largest_log_spread_ =
        std::max(largest_log_spread_,
                 log_spread(corner, surrogate.horizon_days * model::seconds_per_day + youngest_s_));
  }
}

double Modes::log_spread(const model::Physics& physics, double time_s) {
  return std::log(physics.transport.tau_mm2(time_s) / (1 + physics.sorbed_at(1.0)));
}

double Modes::log_pace(const model::Physics& physics, double time_s) const {
  const double usual = middle_.kinetics().rate * middle_.transport.time_s(physics.transport.tau_mm2(time_s));
  return usual > 0 ? std::log(physics.kinetics().rate * time_s / usual) : 0;
}

std::vector<BankWeights> Modes::at(double time_s) const {
  std::vector<BankWeights> banks(terms_.size() / feature_count);
  if (banks.empty()) return banks;
  const double age = (log_spread(physics_, time_s + youngest_s_) - least_log_spread_) /
                     (largest_log_spread_ - least_log_spread_);
  // It stays bounded at early times, when ageing can take it past its span at the horizon.
  const double pace = pace_span_ > 0 ? 1.3 * std::tanh(log_pace(physics_, time_s) / pace_span_) : 0;
  const std::array variables{2 * age - 1, places_[model::itz_factor], pace, places_[model::concentration]};
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    double& weight = banks[i / feature_count][i % feature_count] = 1;
    for (std::size_t factor = 0; factor < variables.size(); ++factor)
      weight *= polynomial(terms_[i][factor], variables[factor]);
  }
  return banks;
}

}  // namespace mesolith::pinn

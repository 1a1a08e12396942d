#include "pinn/timeline.hpp"

#include <algorithm>
#include <numbers>

namespace mesolith::pinn {
namespace {

using kernels::Moment;
using kernels::Trend;

/// A share of the time so far, and its weight in a mean.
struct PastTime {
  double share, weight;
};

/// Gauss's rule in √t, since fronts grow with that.
constexpr auto past = [] {
  constexpr std::array<PastTime, 3> half{{{0.2386191860831969, 0.4679139345726910},
                                          {0.6612093864662645, 0.3607615730481386},
                                          {0.9324695142031521, 0.1713244923791704}}};
  std::array<PastTime, kernels::past_times> rule{};
  for (int i = 0; i < kernels::past_times; ++i) {
    const double root = (1 + (i % 2 == 0 ? -1 : 1) * half[i / 2].share) / 2;
    rule[i] = {root * root, root * half[i / 2].weight};
  }
  return rule;
}();

double mean_up_to(double time_s, const auto& function) {
  double sum = 0;
  for (const auto& [share, weight] : past) sum += weight * function(share * time_s);
  return sum;
}

/// Even in their logarithm, from a little under the youngest age of training.
std::vector<double> front_ages_mm2(const model::Surrogate& surrogate, double horizon_tau_mm2) {
  // Under ageing, τ passes most slowly at the end.
  const double youngest = 0.5 * (1 - surrogate.physics.transport.ageing_exponent) * surrogate.youngest_days /
                          surrogate.horizon_days;
  std::vector<double> ages(surrogate.history_fronts);
  for (int i = 0; i < surrogate.history_fronts; ++i)
    ages[i] = horizon_tau_mm2 * std::pow(youngest, 1 - i / (surrogate.history_fronts - 1.0));
  return ages;
}

}  // namespace

/// Fills in a moment's lists, and calls `put(trend, value)` for each of its trends, always in the same order.
template <class Put>
class Timeline::Writer {
 public:
  Writer(const Timeline& timeline, Moment& moment, double time_s, const Put& put)
      : timeline_(timeline),
        surrogate_(timeline.surrogate_),
        physics_(timeline.physics_),
        moment_(moment),
        time_s_(time_s),
        heights_(timeline.history_.at(time_s)),
        put_(put) {}

  void write(bool with_means) {
    moment_.fronts.count = moment_.corrections.count = moment_.past_corrections.count = 0;
    moment_.outside = static_cast<float>(heights_.outside);
    with_means_ = with_means && physics_.depleting();
    inputs();
    for (int i = 0; i < surrogate_.history_fronts; ++i) history_front(i);
    for (int i = 0; i < surrogate_.jump_fronts; ++i) jump_front(i);
    first_front();
    slow_corrections(moment_.corrections, time_s_, 1);
    for (const auto& [share, weight] : past) {
      if (with_means_) slow_corrections(moment_.past_corrections, share * time_s_, weight);
    }
  }

 private:
  void inputs() {
    const model::Parameters& places = timeline_.places_;
    const model::Kinetics<double> kinetics = physics_.kinetics();
    auto* input = moment_.inputs.begin();
    put_(*input++, 2 * std::pow(physics_.transport.tau_mm2(time_s_) / timeline_.largest_tau_mm2_,
                                surrogate_.clock_power) -
                       1);
    if (surrogate_.ranges.dimensions() > 0) {
      // The field depends on D and the rate only through τ, rate · t and depletion · t. Binding adds c₀
      // itself.
      put_(*input++, std::log1p(kinetics.rate * time_s_) - 1);
      put_(*input++, physics_.binding.traits().active ? places[model::concentration]
                                                      : std::log1p(kinetics.depletion * time_s_) - 1);
      put_(*input++, places[model::ageing]);
      put_(*input++, places[model::itz_factor]);
    }
    put_(moment_.scale, 0.5 / timeline_.front_mm(time_s_));
  }

  void add_front(double height, double mean_height, double length_mm) {
    kernels::Front& front = moment_.fronts.items[moment_.fronts.count++];
    put_(front.height, height);
    put_(front.mean_height, mean_height);
    put_(front.scale, 0.5 / length_mm);
  }

  void add_correction(auto& list, int bank, double length_mm, double floor, double height,
                      const BankWeights& weights) {
    kernels::Correction& correction = list.items[list.count++];
    correction.bank = bank;
    // Features that feed the layers grow larger.
    const double gain = surrogate_.feature_inputs != 0 ? 0.03 : 1;
    put_(correction.scale, 0.5 / length_mm);
    put_(correction.floor, floor);
    for (int i = 0; i < kernels::feature_count; ++i) put_(correction.weights[i], gain * height * weights[i]);
  }

  /// Its correction draws on the first bank, with weights that are polynomials of its age's logarithm.
  void history_front(int index) {
    const double length_mm = timeline_.front_mm(physics_.transport.time_s(timeline_.ages_mm2_[index]));
    const double passing = timeline_.passing(length_mm, time_s_);
    add_front(passing * heights_.now[index], passing * heights_.mean[index], length_mm);
    const BankWeights weights = polynomials(2 * index / (surrogate_.history_fronts - 1.0) - 1);
    // Each height is a small part of the whole exposure.
    constexpr double history_gain = 2;
    add_correction(moment_.corrections, 0, length_mm, 0, history_gain * heights_.now[index], weights);
    if (with_means_)
      add_correction(moment_.past_corrections, 0, length_mm, 0, history_gain * heights_.mean[index], weights);
  }

  /// Its correction has a bank to itself, with weights that are polynomials of its age's logarithm.
  void jump_front(int index) {
    const model::Knot jump = timeline_.jumps_[index];
    const double age_s = time_s_ * model::same_time - jump.time_s;
    if (age_s <= 0) return add_front(0, 0, 1);
    moment_.outside += static_cast<float>(jump.relative);
    const model::Transport& transport = physics_.transport;
    const auto length_mm = [&](double age) {
      return timeline_.front_mm(
          transport.time_s(transport.tau_mm2(jump.time_s + age) - transport.tau_mm2(jump.time_s)));
    };
    const auto height = [&](double age) {
      return jump.relative * timeline_.passing(length_mm(age), jump.time_s + age);
    };
    const double share_of_time = age_s / time_s_;
    add_front(height(age_s), with_means_ ? share_of_time * mean_up_to(age_s, height) : 0, length_mm(age_s));

    const double youngest_s = surrogate_.youngest_days * model::seconds_per_day;
    const double log_span = std::log1p((timeline_.horizon_s_ - jump.time_s) / youngest_s);
    const auto correct = [&](auto& list, double age, double weight) {
      add_correction(list, (surrogate_.history_fronts > 0 ? 1 : 0) + index, length_mm(age), 0, weight,
                     polynomials(2 * std::log1p(age / youngest_s) / log_span - 1));
    };
    correct(moment_.corrections, age_s, 1);
    for (const auto& [share, weight] : past) {
      if (with_means_) correct(moment_.past_corrections, share * age_s, weight * share_of_time);
    }
  }

  /// The front that began at time 0. Beside a history's, it only makes up for the fall of the level.
  void first_front() {
    const double top = surrogate_.history_fronts > 0 ? physics_.conditions.initial : heights_.outside;
    const auto level = [&](double time_s) { return timeline_.level(time_s); };
    const auto height = [&](double time_s) {
      return (top - level(time_s)) * timeline_.passing(timeline_.front_mm(time_s), time_s);
    };
    put_(moment_.level, level(time_s_));
    put_(moment_.mean_level, with_means_ ? mean_up_to(time_s_, level) : 0);
    if (surrogate_.history_fronts > 0 && physics_.conditions.initial == 0) return;
    add_front(height(time_s_), with_means_ ? mean_up_to(time_s_, height) : 0, timeline_.front_mm(time_s_));
  }

  void slow_corrections(auto& list, double time_s, double weight) {
    // Where the species reacts from the start, phases can differ at any depth.
    const double floor = -physics_.conditions.initial * std::expm1(-physics_.kinetics().rate * time_s);
    int bank = (surrogate_.history_fronts > 0 ? 1 : 0) + surrogate_.jump_fronts;
    for (const BankWeights& weights : timeline_.modes_.at(time_s))
      add_correction(list, bank++, timeline_.front_mm(time_s), floor, weight, weights);
  }

  const Timeline& timeline_;
  const model::Surrogate& surrogate_;
  const model::Physics& physics_;
  Moment& moment_;
  double time_s_;
  History::Heights heights_;
  const Put& put_;
  bool with_means_ = false;
};

Timeline::Timeline(const model::Surrogate& surrogate, const model::Parameters& values)
    : surrogate_(surrogate),
      places_(surrogate.ranges.places_of(values)),
      physics_(surrogate.ranges.varied(surrogate.physics, values)),
      itz_factor_(surrogate.ranges.varies(model::itz_factor)
                      ? values[model::itz_factor] / surrogate.ranges.nominal[model::itz_factor]
                      : 1),
      horizon_s_(surrogate.horizon_days * model::seconds_per_day),
      modes_(surrogate, values),
      ages_mm2_(front_ages_mm2(surrogate, physics_.transport.tau_mm2(horizon_s_))),
      history_(remaining_exposure(surrogate), physics_.transport, ages_mm2_),
      jumps_(own_jumps(surrogate)) {
  for (const model::Physics& corner : surrogate.ranges.corners(surrogate.physics))
    largest_tau_mm2_ = std::max(largest_tau_mm2_, corner.transport.tau_mm2(horizon_s_));
}

double Timeline::front_mm(double time_s) const {
  return std::max(physics_.front_length_mm(time_s, surrogate_.mean_ratio), 1e-9);
}

/// The closed form for a reaction of second order, with binding taken as linear.
double Timeline::level(double time_s) const {
  const double initial = physics_.conditions.initial;
  if (initial == 0) return 0;
  const model::Kinetics<double> kinetics = physics_.kinetics();
  const double depletion = kinetics.depletion * initial * time_s;
  const double excess = kinetics.rate * time_s / (1 + physics_.sorbed_at(initial) / initial) - depletion;
  const double growth = std::abs(excess) > 1e-12 ? std::expm1(std::min(excess, 100.0)) / excess : 1;
  return initial / (1 + (excess + depletion) * growth);
}

/// Within a few percent of Crank's solution for a half space.
double Timeline::passing(double length_mm, double time_s) const {
  if (physics_.conditions.transfer_mm_s == 0) return 1;
  const double biot = physics_.conditions.transfer_mm_s * length_mm /
                      (surrogate_.mean_ratio * physics_.transport.diffusivity_at(time_s));
  return biot / (biot + std::numbers::inv_sqrtpi + 0.322 / (1 + biot));
}

Moment Timeline::values_at(double time_days) const {
  // Nothing has happened so soon, and all that follows stays finite.
  const double time_s = std::max(time_days * model::seconds_per_day, 1e-200 * horizon_s_);
  const double diffusivity = physics_.transport.diffusivity_at(time_s);
  const model::Kinetics<double> kinetics = physics_.kinetics();
  const model::Point size = physics_.outline.size_mm;
  Moment moment{
      .kinetics = {static_cast<float>(kinetics.rate * time_s),
                   static_cast<float>(kinetics.depletion * time_s)},
      .spread_mm2 = static_cast<float>(diffusivity * time_s),
      .transfer_per_mm = static_cast<float>(physics_.conditions.transfer_mm_s / diffusivity),
      .surface_mol_m3 = static_cast<float>(physics_.surface_mol_m3),
      .itz_factor = static_cast<float>(itz_factor_),
      .length_mm = static_cast<float>(std::min(front_mm(time_s), std::max({size.x, size.y, size.z}) * 0.1))};
  const auto put = [](Trend& trend, double value) { trend.value = static_cast<float>(value); };
  Writer<decltype(put)>(*this, moment, time_s, put).write(false);
  return moment;
}

Moment Timeline::at(double time_days) const {
  Moment moment = values_at(time_days);
  if (time_days == 0) return moment;

  // A difference over so short a step, in double precision, is exact to single.
  constexpr double step = 1e-9;
  const double time_s = time_days * model::seconds_per_day;
  std::vector<double> earlier;
  const auto keep = [&](Trend& /*trend*/, double value) { earlier.push_back(value); };
  Writer<decltype(keep)>(*this, moment, time_s * (1 - step), keep).write(true);
  auto before = earlier.begin();
  const auto put = [&](Trend& trend, double value) {
    trend = {static_cast<float>(value), static_cast<float>((value - *before++) / step)};
  };
  Writer<decltype(put)>(*this, moment, time_s, put).write(true);
  return moment;
}

}  // namespace mesolith::pinn

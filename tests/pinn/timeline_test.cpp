#include "pinn/timeline.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "pinn/design.hpp"
#include "pinn/times.hpp"
#include "tests/support/layered_section.hpp"

namespace mesolith::tests {
namespace {

constexpr double day = model::seconds_per_day;

/// Wet for the first 0.6 of each day.
model::Conditions daily_cycles(int count) {
  model::Conditions cycles{.initial = 0.2};
  for (int i = 0; i < count; ++i)
    cycles.history.insert(cycles.history.end(),
                          {{i * day, 1}, {(i + 0.6) * day, 1}, {(i + 0.6) * day, 0}, {(i + 1) * day, 0}});
  return cycles;
}

TEST(History, ItsFrontsAddUpToDuhamelsSumOverAllJumps) {
  const model::Transport transport{1e-6, 0.3, 28};
  const model::Conditions cycles = daily_cycles(30);
  std::vector<double> ages(11);
  for (int i = 0; i < 11; ++i) ages[i] = transport.tau_mm2(30 * day) * std::exp(0.9 * (i - 10));
  const pinn::History history(cycles, transport, ages);
  for (const double time_s : {0.5 * day, 7.6 * day, 12.9 * day, 30 * day}) {
    for (const double depth : {0.05, 0.3, 1.0, 3.0}) {
      const auto response = [&](double age) { return std::erfc(depth / (2 * std::sqrt(age))); };
      double exact = 0.8 * response(transport.tau_mm2(time_s));
      for (const model::Knot& jump : cycles.jumps(time_s))
        exact += jump.relative * response(transport.tau_mm2(time_s) - transport.tau_mm2(jump.time_s));
      double found = 0;
      for (int i = 0; i < 11; ++i) found += history.at(time_s).now[i] * response(ages[i]);
      EXPECT_NEAR(found, exact, 0.004) << time_s / day << " days, " << depth << " mm";
    }
  }
}

TEST(Timeline, SlopesAreDerivativesByTheLogarithmOfTime) {
  model::TrainingRequest request = layered_request(model::Preset::features, model::ReactionModel::depleting);
  add_laws(request);
  const model::Surrogate surrogate = pinn::untrained_surrogate(request);
  ASSERT_EQ(surrogate.jump_fronts, 1);
  ASSERT_GT(surrogate.history_fronts, 0);
  const pinn::Timeline timeline(surrogate, {});
  const std::array moments{timeline.at(70 * std::exp(-0.01)), timeline.at(70),
                           timeline.at(70 * std::exp(0.01))};
  const auto check = [&](const auto& pick) {
    const float slope = pick(moments[1]).slope;
    EXPECT_NEAR(slope, (pick(moments[2]).value - pick(moments[0]).value) / 0.02,
                1e-3 + 0.01 * std::abs(slope));
  };
  check([](const kernels::Moment& moment) { return moment.level; });
  for (int i = 0; i < moments[1].fronts.count; ++i) {
    check([&](const kernels::Moment& moment) { return moment.fronts.items[i].height; });
    check([&](const kernels::Moment& moment) { return moment.fronts.items[i].scale; });
  }
  for (int i = 0; i < moments[1].corrections.count; ++i)
    check([&](const kernels::Moment& moment) { return moment.corrections.items[i].weights[3]; });
  // Half way up the ramp that follows the jump.
  EXPECT_NEAR(timeline.at(65).outside, 0.5, 1e-3);
}

TEST(TrainingTimes, DenseOutputsStillLeaveSamplesThroughout) {
  std::vector<double> outputs(200);
  std::iota(outputs.begin(), outputs.end(), 1);
  const std::vector<double> days = pinn::TrainingTimes({}, outputs, model::Preset::features).sample_days();
  EXPECT_GE(std::ranges::count_if(days, [](double sample) { return sample > 30 && sample < 200; }), 7);
  for (const double sample : days) EXPECT_EQ(std::ranges::count(outputs, sample), 0);
}

TEST(TrainingTimes, OutputTimesAreWithheldFromTheSamples) {
  for (const std::vector<double>& outputs : {std::vector<double>{90}, {30, 60, 90}, {0.04, 7, 365, 36500}}) {
    const std::vector<double> days = pinn::TrainingTimes({}, outputs, model::Preset::features).sample_days();
    EXPECT_GE(days.size(), 10);
    for (const double sample : days) {
      for (const double output : outputs) EXPECT_GT(std::abs(sample / output - 1), 0.025);
    }
  }
}

TEST(TrainingTimes, UnderCyclesSamplesMeetEveryPartOfACycleAndEndWithTheHistory) {
  const std::vector<double> days =
      pinn::TrainingTimes({.conditions = daily_cycles(32)}, {16, 32}, model::Preset::features).sample_days();
  std::array<int, 5> counts{};
  for (const double sample : days) ++counts.at(static_cast<int>(5 * std::fmod(sample, 1)));
  EXPECT_GE(std::ranges::min(counts), 5);
  EXPECT_LT(days.back(), 32);
}

}  // namespace
}  // namespace mesolith::tests

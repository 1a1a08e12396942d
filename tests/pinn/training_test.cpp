#include "pinn/training.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "base/errors.hpp"
#include "kernels/device/tensors.hpp"
#include "pinn/predictor.hpp"
#include "tests/support/layered_section.hpp"
#include "validation/exact.hpp"

namespace mesolith::tests {
namespace {

using model::Device;

model::TrainingRequest physics_only(std::int64_t steps) {
  model::TrainingRequest request = layered_request(model::Preset::features, model::ReactionModel::none);
  request.settings = {.physics_only = true, .steps = steps, .points = 512};
  request.samples.clear();
  // Shallow enough that the far face and the block are not felt.
  request.output_days = {5, 10};
  return request;
}

double worst_error(const model::Surrogate& surrogate) {
  std::vector<model::Query> queries;
  queries.reserve(40);
  for (int i = 0; i < 40; ++i) queries.push_back({{0.07 * i, 0.05 * i}, 10});
  const auto values = pinn::Predictor(surrogate)(queries);
  const double tau = surrogate.physics.transport.tau_mm2(10 * model::seconds_per_day);
  double worst = 0;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const double error =
        std::abs(values[i].value() - validation::layer_on_half_space(1, 3, queries[i].position.y, tau));
    if (std::isnan(error)) return error;
    worst = std::max(worst, error);
  }
  return worst;
}

TEST(Training, PhysicsAloneFindsTheTwoLayerSolution) {
  EXPECT_LT(worst_error(pinn::train(physics_only(1500), Device::cpu).surrogate), 0.01);
}

TEST(Training, PhysicsAloneFindsTheTwoLayerSolutionOnAGpu) {
  if (!kernels::usable_gpu().usable) GTEST_SKIP() << "no GPU: " << kernels::usable_gpu().description;
  EXPECT_LT(worst_error(pinn::train(physics_only(1500), Device::cuda).surrogate), 0.01);
}

TEST(Training, WithoutTheInterfaceTermsThePhasesComeApart) {
  model::TrainingRequest request = physics_only(1500);
  request.settings.interface_weight = 0;
  EXPECT_GT(worst_error(pinn::train(request, Device::cpu).surrogate), 0.1);
}

TEST(Comparison, AWorstPointPastFiveTolerancesMissesToo) {
  EXPECT_TRUE((model::Comparison{.relative_l2 = 0.009, .worst_point = 0.049}.meets(0.01)));
  EXPECT_FALSE((model::Comparison{.relative_l2 = 0.001, .worst_point = 0.051}.meets(0.01)));
  EXPECT_FALSE((model::Comparison{.relative_l2 = 0.011}.meets(0.01)));
  EXPECT_FALSE(
      (model::Comparison{.relative_l2 = std::nan("")}.meets(std::numeric_limits<double>::infinity())));
}

TEST(Training, TheSeedFixesTheModel) {
  model::TrainingRequest request = physics_only(60);
  const model::Surrogate first = pinn::train(request, Device::cpu).surrogate;
  const model::Surrogate second = pinn::train(request, Device::cpu).surrogate;
  EXPECT_EQ(first.weights, second.weights);
  EXPECT_EQ(first.features, second.features);
  request.settings.seed = 2;
  EXPECT_NE(pinn::train(request, Device::cpu).surrogate.weights, first.weights);
}

TEST(Training, InitialAndSurfaceValuesHoldByConstruction) {
  const model::Surrogate surrogate = pinn::train(physics_only(20), Device::cpu).surrogate;
  const auto values =
      pinn::Predictor(surrogate)(std::vector<model::Query>{{{2, 0}, 3}, {{2, 0.01}, 0}, {{5, 3.5}, 3}});
  EXPECT_NEAR(values[0].value(), 1, 1e-6);
  EXPECT_NEAR(values[1].value(), 0, 1e-6);
  EXPECT_FALSE(values[2]);
}

TEST(Training, ANanStopsItAndLeavesAGoodCheckpoint) {
  // Of so many samples, it takes a while to meet the one that is bad.
  model::TrainingRequest request = layered_request(model::Preset::features, model::ReactionModel::none);
  std::vector<model::Snapshot>& snapshots = request.samples[0].snapshots;
  snapshots.resize(700, snapshots.front());
  snapshots.back().relative.back() = std::nan("");
  request.settings.steps = 2000;
  request.settings.points = 4;
  model::Checkpoint last;
  EXPECT_THROW(pinn::train(request, Device::cpu, [&](const model::Checkpoint& kept) { last = kept; }),
               base::NumericalError);
  ASSERT_GT(last.step, 0);
  EXPECT_TRUE(
      std::all_of(last.state.begin(), last.state.end(), [](float value) { return std::isfinite(value); }));
}

TEST(Training, AResumedRunEndsWhereAnUnbrokenOneDoes) {
  model::TrainingRequest request = physics_only(230);
  std::vector<model::Checkpoint> checkpoints;
  const auto unbroken =
      pinn::train(request, Device::cpu, [&](const auto& kept) { checkpoints.push_back(kept); });
  request.start = checkpoints.at(1);
  const auto resumed = pinn::train(request, Device::cpu);
  EXPECT_EQ(resumed.surrogate.weights, unbroken.surrogate.weights);
  EXPECT_EQ(resumed.surrogate.features, unbroken.surrogate.features);
  ASSERT_EQ(resumed.losses.size(), unbroken.losses.size());
  EXPECT_EQ(resumed.losses.back().terms, unbroken.losses.back().terms);
  // A checkpoint of another mesh is passed over.
  request.start.state.assign(99, 1);
  const auto afresh = pinn::train(request, Device::cpu);
  EXPECT_EQ(afresh.surrogate.weights, unbroken.surrogate.weights);
  EXPECT_EQ(afresh.losses.size(), unbroken.losses.size());
}

TEST(Training, WeightsThatDoNotFitTheNetworkAreRefused) {
  const model::Surrogate surrogate = pinn::train(physics_only(1), Device::cpu).surrogate;
  for (int model::Surrogate::*count : {&model::Surrogate::hidden_units, &model::Surrogate::jump_fronts,
                                       &model::Surrogate::history_fronts, &model::Surrogate::feature_banks}) {
    model::Surrogate changed = surrogate;
    changed.*count = 20;
    EXPECT_THROW(pinn::Predictor{changed}, base::InputError);
  }
}

TEST(Training, ThePaperPresetIsFourLayersOfFiftyAndLowersItsLoss) {
  model::TrainingRequest request = physics_only(400);
  request.settings.preset = model::Preset::paper;
  const model::TrainingResult result = pinn::train(request, Device::cpu);
  EXPECT_EQ(result.surrogate.hidden_layers, 4);
  EXPECT_EQ(result.surrogate.hidden_units, 50);
  const auto total = [](const model::LossRecord& r) {
    return std::accumulate(r.terms.begin(), r.terms.end(), 0.0);
  };
  EXPECT_LT(total(result.losses.back()), 0.5 * total(result.losses.front()));
}

}  // namespace
}  // namespace mesolith::tests

#include "kernels/pinn/gpu_trainer.hpp"

#include <dlfcn.h>
#include <hwy/targets.h>
#include <omp.h>

#include <filesystem>

#include "kernels/device/tensors.hpp"
#include "tests/support/host_gpu.hpp"
#include "tests/support/step_fixture.hpp"

namespace mesolith::tests {
namespace {

template <bool small>
std::unique_ptr<kernels::Trainer> host_gpu(const kernels::Problem& problem, const kernels::Schedule& schedule,
                                           const kernels::TrainingState& start) {
  return std::make_unique<kernels::GpuTrainer<HostRuntime<small>>>(problem, schedule, start);
}

class Devices : public StepFixture {
 protected:
  /// Three steps from the middle of a training, in two goes, so that anything left over would show.
  [[nodiscard]] pinn::FirstStep moves_on(pinn::MakeTrainer make) const {
    kernels::TrainingState start = pinn::fresh_state(parameters);
    start.steps_done = 40;
    // With these squares, a move is proportional to the gradient, and does not magnify its rounding.
    std::fill(start.numbers.end() - std::ssize(parameters), start.numbers.end(), 1.0F);
    const auto trainer = make(problem, pinn::schedule_of(surrogate, 100), start);
    trainer->advance(2);
    const kernels::LossSums losses = trainer->advance(1);
    const kernels::TrainingState end = trainer->state();
    EXPECT_EQ(end.steps_done, 43);
    return {{end.numbers.begin() + std::ssize(parameters), end.numbers.end() - std::ssize(parameters)},
            losses};
  }
};

TEST_P(Devices, TheGpusKernelsOnTheHostMatchTheCpu) {
  const pinn::FirstStep found = step_on(host_gpu<false>);
  expect_same(found, step_on(kernels::cpu_trainer));
  if (surrogate.preset != model::Preset::paper) {
    EXPECT_EQ(HostRuntime<false>::launches_recorded, 3);
  }
  if (std::get<1>(GetParam()) != model::ReactionModel::depleting) return;
  // Neither the order of the threads nor the place of the workspace changes a bit.
  EXPECT_EQ(step_on(host_gpu<true>).gradient, found.gradient);
  expect_same(moves_on(host_gpu<false>), moves_on(kernels::cpu_trainer));
}

TEST_P(Devices, GpuMatchesTheCpuAndRepeats) {
  const kernels::Gpu gpu = kernels::usable_gpu();
  if (!gpu.usable) GTEST_SKIP() << "no GPU: " << gpu.description;
  expect_same(step_on(kernels::cuda_trainer), step_on(kernels::cpu_trainer));
  const pinn::FirstStep found = moves_on(kernels::cuda_trainer);
  expect_same(found, moves_on(kernels::cpu_trainer));
  EXPECT_EQ(moves_on(kernels::cuda_trainer).gradient, found.gradient);
}

TEST_P(Devices, EverySimdLevelAndThreadCountAgrees) {
  const pinn::FirstStep reference = step_on(kernels::cpu_trainer);
  const int usual_threads = omp_get_max_threads();
  int threads = 0;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    omp_set_num_threads(++threads);
    SCOPED_TRACE(kernels::simd_name());
    expect_same(step_on(kernels::cpu_trainer), reference);
  }
  hwy::SetSupportedTargetsForTest(0);
  omp_set_num_threads(usual_threads);
}

TEST_P(Devices, TheStartUpCheckSeesOneWrongLayerAndNan) {
  const std::vector<float> reference = step_on(kernels::cpu_trainer).gradient;
  std::vector<float> wrong = reference;
  for (int i = 0; i < problem.shape.layers[1].offset; ++i) wrong[i] *= 1.01F;
  EXPECT_NEAR(pinn::gradient_mismatch(problem, wrong, reference), 0.01, 1e-4);
  wrong.back() = std::nanf("");
  EXPECT_TRUE(std::isnan(pinn::gradient_mismatch(problem, wrong, reference)));
}

INSTANTIATE_TEST_SUITE_P(All, Devices, every_step_case(), step_case_name);

/// The same points as those of tetrahedra, with four idle nodes, in a plane that is tilted about the x axis.
kernels::Problem tilted(const kernels::Problem& flat) {
  using kernels::Rows;
  constexpr int width = kernels::tile_points;
  kernels::Problem solid = flat;
  solid.constants.dimension = 3;
  solid.constants.cell_nodes = 10;
  solid.values.clear();
  solid.nodes.clear();
  for (const kernels::Batch& batch : flat.batches) {
    const int channels = batch.kind == kernels::Kind::exposed ? 1 : 3;
    for (kernels::Tile& tile : std::span(solid.tiles).subspan(batch.first_tile, batch.tiles)) {
      const kernels::Tile old = std::exchange(
          tile, {tile.first_phase, tile.last_phase, std::ssize(solid.values), std::ssize(solid.nodes)});
      const auto copy = [&](int row, float factor) {
        for (int i = 0; i < width; ++i)
          solid.values.push_back(factor * flat.values[old.values + row * width + i]);
      };
      for (int row = 0; row < Rows::place; ++row) copy(row, 1);
      // The depth, and then each node's weights.
      for (int item = 0; item <= 10; ++item) {
        const int first = Rows::place + channels * std::min(item, 6);
        const float used = item <= 6 ? 1 : 0;
        const bool turned = batch.kind == kernels::Kind::interior;
        for (int i = 0; i < channels; ++i) copy(first + i, used * (turned && i == 2 ? 0.6F : 1));
        if (turned) copy(first + 2, used * 0.8F);
      }
      for (int row = 0; row < (batch.kind == kernels::Kind::interface ? 20 : 10); ++row) {
        const auto first = flat.nodes.begin() + old.nodes + (row / 10 * 6 + row % 10 % 6) * width;
        solid.nodes.insert(solid.nodes.end(), first, first + width);
      }
    }
  }
  return solid;
}

using ThreeDimensions = StepFixture;

TEST_P(ThreeDimensions, ATiltedPlaneTrainsAsTheSectionDoes) {
  const kernels::Problem solid = tilted(problem);
  for (const pinn::MakeTrainer make : {kernels::cpu_trainer, host_gpu<false>})
    expect_same(pinn::first_step(make, solid, parameters), step_on(kernels::cpu_trainer));
}

INSTANTIATE_TEST_SUITE_P(All, ThreeDimensions,
                         testing::Values(StepCase{Design::laws, model::ReactionModel::depleting}),
                         step_case_name);

TEST(Cublas, ComesFromTheSameFolderAsCublasLt) {
  const auto folder_of = [](const char* symbol) {
    Dl_info library{};
    const bool found = dladdr(dlsym(RTLD_DEFAULT, symbol), &library) != 0;
    return found ? std::filesystem::canonical(library.dli_fname).parent_path() : "";
  };
  if (folder_of("cublasCreate_v2").empty()) GTEST_SKIP() << "this build has no CUDA";
  EXPECT_EQ(folder_of("cublasCreate_v2"), folder_of("cublasLtCreate"));
}

}  // namespace
}  // namespace mesolith::tests

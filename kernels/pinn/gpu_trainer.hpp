#pragma once

#include <utility>

#include "kernels/pinn/block_team.hpp"
#include "kernels/pinn/grid_team.hpp"
#include "kernels/pinn/paper_design.hpp"
#include "kernels/pinn/trainer.hpp"

namespace mesolith::kernels {

/// Records one step as a graph, and replays it. The host waits only when it asks for the losses or the state.
template <class Runtime>
class GpuTrainer final : public Trainer {
 public:
  GpuTrainer(const Problem& problem, const Schedule& schedule, const TrainingState& start)
      : problem_(problem), steps_done_(start.steps_done) {
    const auto sparse = [&](const SparseRows& matrix) {
      return SparseView{matrix.rows(), upload(matrix.starts), upload(matrix.entries)};
    };
    step_ = GpuStep{.number = upload(std::vector{start.steps_done}),
                    .schedule = schedule,
                    .numbers = upload(start.numbers),
                    .parameter_count = problem.parameter_count(),
                    .weight_count = problem.shape.weight_count,
                    .expansion = sparse(problem.expansion),
                    .contraction = sparse(problem.contraction),
                    .features = allocate<float>(problem.feature_values()),
                    .feature_gradient = allocate<FixedSum>(problem.feature_values())};
    view_ = view_of(problem, step_.features, [&](const auto& items) { return upload(items); });
    step_.view = upload(std::vector{view_});
    problem.constants.design == model::Preset::paper ? record_stages() : record_fused();
  }

  LossSums advance(int steps) override {
    for (int i = 0; i < steps; ++i) runtime_.replay();
    steps_done_ += steps;
    std::vector<float> parts = download(step_.losses, loss_floats_);
    LossSums sums{};
    for (long i = 0; i < loss_floats_; ++i)
      sums[i / tile_points % model::loss_count] += std::exchange(parts[i], 0.0F);
    runtime_.copy(step_.losses, parts.data(), parts.size() * sizeof(float));
    return sums;
  }

  [[nodiscard]] TrainingState state() const override {
    return {steps_done_, download(step_.numbers, 3 * step_.parameter_count)};
  }

 private:
  template <class Item>
  Item* allocate(long count) {
    return runtime_.template allocate<Item>(count);
  }
  template <class Item>
  Item* upload(const std::vector<Item>& items) {
    Item* copy = allocate<Item>(std::ssize(items));
    if (!items.empty()) runtime_.copy(copy, items.data(), items.size() * sizeof(Item));
    return copy;
  }
  [[nodiscard]] std::vector<float> download(const float* values, long count) const {
    std::vector<float> copy(count);
    runtime_.copy(copy.data(), values, copy.size() * sizeof(float));
    return copy;
  }

  void allocate_sums(int parts, long loss_groups) {
    step_.parts = parts;
    step_.weight_gradients = allocate<float>(long{parts} * step_.weight_count);
    loss_floats_ = loss_groups * model::loss_count * tile_points;
    step_.losses = allocate<float>(loss_floats_);
  }

  template <class Launches>
  void record(const Launches& launch_tiles) {
    runtime_.record([&] {
      runtime_.launch(BeginStep{step_}, BeginStep{step_}.blocks(), 0);
      launch_tiles();
      runtime_.launch(EndStep{step_}, EndStep{step_}.blocks(), 0);
    });
  }

  void record_fused() {
    const int tasks = problem_.tiles_per_step();
    const int stride = most_channels(problem_.constants) * tile_points + 1;
    const int row_floats = problem_.shape.rows() * stride;
    const bool rows_fit = 2 * step_.weight_count + row_floats <= runtime_.most_shared_floats();
    const int shared_floats = 2 * step_.weight_count + (rows_fit ? row_floats : 0);
    const int blocks = std::min(tasks, runtime_.template prepare<FusedTiles>(shared_floats));
    allocate_sums(blocks, blocks);
    const FusedTiles kernel{step_, tasks, stride, row_floats,
                            rows_fit ? nullptr : allocate<float>(long{blocks} * row_floats)};
    record([&] { runtime_.launch(kernel, blocks, shared_floats); });
  }

  void record_stages() {
    // Enough to fill a GPU, and it bounds the memory.
    const int most_tiles = std::min(4096, problem_.tiles_per_step());
    const int channels = most_channels(problem_.constants);
    allocate_sums(1, most_tiles);
    runtime_.prepare_gemm();
    auto* rows = allocate<float>(long{problem_.shape.rows()} * channels * most_tiles * tile_points);
    record([&] {
      int first = 0;
      for (const Batch& batch : problem_.batches) {
        for (const int end = first + batch.tiles_per_step; first < end;
             first = std::min(end, first + most_tiles)) {
          const int points = std::min(most_tiles, end - first) * tile_points;
          const GridTeam<Runtime> team{
              runtime_, view_, step_, {rows, step_.losses, points, channels * points}, first};
          train_points<PaperDesign>(team, batch.kind);
        }
      }
    });
  }

  const Problem& problem_;
  std::int64_t steps_done_;
  Runtime runtime_;
  GpuStep step_{};
  View view_;
  long loss_floats_ = 0;
};

}  // namespace mesolith::kernels

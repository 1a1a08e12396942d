#include <omp.h>

#include <algorithm>
#include <utility>

#include "kernels/device/denormals.hpp"
#include "kernels/device/product.hpp"
#include "kernels/pinn/tiles.hpp"
#include "kernels/pinn/trainer.hpp"

namespace mesolith::kernels {
namespace {

constexpr int rows_per_job = 128;

/// Shares the rows among the threads of the enclosing parallel region.
void expand_in_team(const Problem& problem, const float* parameters, float* features) {
  const int rows = problem.expansion.rows();
#pragma omp for schedule(static)
  for (int first = 0; first < rows; first += rows_per_job) {
    multiply_rows(problem.expansion, parameters + problem.shape.weight_count, first,
                  std::min(first + rows_per_job, rows), features + long{first} * feature_count);
  }
}

class CpuTrainer final : public Trainer {
 public:
  CpuTrainer(const Problem& problem, const Schedule& schedule, TrainingState start)
      : problem_(problem),
        schedule_(schedule),
        state_(std::move(start)),
        features_(memory_.allocate<float>(problem.feature_values())),
        view_(host_view(problem, features_)) {
    // Each thread sums into arrays of its own, so threads with few tiles would cost more than they save.
    const int threads = std::clamp(problem.tiles_per_step() / 8, 1, omp_get_max_threads());
    const std::size_t weights = problem.shape.weight_count;
    for (int thread = 0; thread < threads; ++thread) {
      Share& share = shares_.emplace_back();
      share.sums = {tile_workspace(problem, memory_), memory_.allocate<float>(weights * unit_padding),
                    memory_.allocate<float>(weights), memory_.allocate<float>(problem.feature_values())};
      // An equal part of each batch, since the kinds differ in cost.
      long before = 0;
      for (const Batch& batch : problem.batches) {
        const long count = batch.tiles_per_step;
        for (long i = count * thread / threads; i < count * (thread + 1) / threads; ++i)
          share.tasks.push_back(static_cast<int>(before + i));
        before += count;
      }
    }
  }

  LossSums advance(int steps) override {
#pragma omp parallel num_threads(static_cast <int>(shares_.size()))
    {
      const FlushDenormals flush;
      for (int i = 1; i <= steps; ++i) step_in_team(state_.steps_done + i);
    }
    state_.steps_done += steps;
    LossSums losses{};
    for (const Share& share : shares_) {
      for (int i = 0; i < model::loss_count * tile_points; ++i)
        losses[i / tile_points] += std::exchange(share.sums.workspace.losses[i], 0.0F);
    }
    return losses;
  }

  [[nodiscard]] TrainingState state() const override { return state_; }

 private:
  struct Share {
    TileSums sums;
    std::vector<int> tasks;
  };

  void step_in_team(std::int64_t step) {
    float* parameters = state_.numbers.data();
    const long count = problem_.parameter_count();
    const std::size_t weights = problem_.shape.weight_count;
    expand_in_team(problem_, parameters, features_);
#pragma omp for schedule(static, 1)
    for (const Share& share : shares_) train_tiles(view_, parameters, step, share.tasks, share.sums);

    // The features are not needed again in this step, so their table takes their gradient.
    const long values = problem_.feature_values();
    constexpr long block = long{rows_per_job} * feature_count;
#pragma omp for schedule(static)
    for (long first = 0; first < values; first += block) {
      std::fill_n(features_ + first, std::min(block, values - first), 0.0F);
      for (const Share& share : shares_)
        move_sums(share.sums.features + first, features_ + first, std::min(block, values - first));
    }
#pragma omp single nowait
    {
      float* gradient = shares_.front().sums.weights;
      for (const Share& share : std::span(shares_).subspan(1))
        move_sums(share.sums.weights, gradient, static_cast<long>(weights));
      apply_adam(AdamStep::at(schedule_, step, schedule_.weight_rate), {gradient, weights}, parameters,
                 count);
    }
    const AdamStep adam = AdamStep::at(schedule_, step, schedule_.feature_rate);
    const int rows = problem_.contraction.rows();
#pragma omp for schedule(static, 1)
    for (int first = 0; first < rows; first += rows_per_job) {
      std::array<float, block> gradient;
      const int last = std::min(first + rows_per_job, rows);
      multiply_rows(problem_.contraction, features_, first, last, gradient.data());
      apply_adam(adam, std::span(gradient).first(static_cast<std::size_t>(last - first) * feature_count),
                 parameters + weights + long{first} * feature_count, count);
    }
  }

  /// Adds a thread's sums to the total, and clears them for the next step.
  static void move_sums(float* sums, float* total, long count) {
#pragma omp simd
    for (long i = 0; i < count; ++i) {
      total[i] += sums[i];
      sums[i] = 0;
    }
  }

  const Problem& problem_;
  Schedule schedule_;
  TrainingState state_;
  HostMemory memory_;
  float* features_;
  View view_;
  std::vector<Share> shares_;
};

}  // namespace

std::unique_ptr<Trainer> cpu_trainer(const Problem& problem, const Schedule& schedule,
                                     const TrainingState& start) {
  return std::make_unique<CpuTrainer>(problem, schedule, start);
}

std::vector<float> node_features(const Problem& problem, const float* parameters) {
  std::vector<float> features(problem.feature_values());
#pragma omp parallel
  expand_in_team(problem, parameters, features.data());
  return features;
}

}  // namespace mesolith::kernels

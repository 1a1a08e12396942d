#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/device/adam.hpp"
#include "kernels/pinn/problem.hpp"

namespace mesolith::kernels {

using LossSums = std::array<double, model::loss_count>;

/// Where a training stands.
struct TrainingState {
  std::int64_t steps_done = 0;
  /// `Problem::parameter_count` parameters, then as many of each of Adam's two moments.
  std::vector<float> numbers;
};

/// Trains on one device. The problem must outlive it. A step's number fixes its points and its rates.
class Trainer {
 public:
  virtual ~Trainer() = default;
  /// Returns each loss term, summed over those steps.
  virtual LossSums advance(int steps) = 0;
  [[nodiscard]] virtual TrainingState state() const = 0;
};

/// Threaded, with the widest SIMD that this CPU has. Results repeat exactly for a given number of threads.
std::unique_ptr<Trainer> cpu_trainer(const Problem& problem, const Schedule& schedule,
                                     const TrainingState& start);
/// Results repeat exactly on a given model of GPU.
std::unique_ptr<Trainer> cuda_trainer(const Problem& problem, const Schedule& schedule,
                                      const TrainingState& start);

/// The nodes' features for trained parameters.
std::vector<float> node_features(const Problem& problem, const float* parameters);

}  // namespace mesolith::kernels

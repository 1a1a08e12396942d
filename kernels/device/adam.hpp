#pragma once

#include <cmath>
#include <cstdint>

#include "base/host_device.hpp"

namespace mesolith::kernels {

/// Adam's settings over a whole training.
struct Schedule {
  std::int64_t steps = 1;
  float weight_rate = 1e-3F;
  float feature_rate = 1e-3F;
  /// β₁ and β₂.
  float mean_memory = 0.9F;
  float square_memory = 0.999F;
  float epsilon = 1e-8F;
  /// This much of the latest gradient is added to the mean, as in Nesterov's method. A time derivative makes
  /// the Galerkin residual circle its solution, and a mean alone would lag and spiral outward.
  float lead = 0;
  /// The rates rise over the first steps, and then fall to 0 in a straight line.
  bool anneals = false;
};

/// One step of Adam, for the weights or for the features.
struct AdamStep {
  float rate, mean_memory, square_memory, square_correction, epsilon, lead;

  /// The first step is number 1.
  static MESOLITH_POINTWISE AdamStep at(const Schedule& schedule, std::int64_t step, float rate) {
    const auto count = static_cast<float>(step);
    const float done = (count - 0.5F) / static_cast<float>(schedule.steps);
    const float factor = schedule.anneals ? (done < 0.02F ? done / 0.02F : 1) * (1 - done) : 1;
    const auto remembered = [&](float memory) { return 1 - std::exp(count * std::log(memory)); };
    return {rate * factor / remembered(schedule.mean_memory), schedule.mean_memory, schedule.square_memory,
            1 / remembered(schedule.square_memory),           schedule.epsilon,     schedule.lead};
  }

  MESOLITH_POINTWISE void apply(float gradient, float& parameter, float& mean, float& square) const {
    mean = mean_memory * mean + (1 - mean_memory) * gradient;
    square = square_memory * square + (1 - square_memory) * gradient * gradient;
    parameter -= rate * (mean + lead * gradient) / (std::sqrt(square_correction * square) + epsilon);
  }
};

}  // namespace mesolith::kernels

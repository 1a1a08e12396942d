#pragma once

#include <vector>

#include "kernels/device/adam.hpp"
#include "kernels/pinn/problem.hpp"
#include "model/training.hpp"

namespace mesolith::pinn {

/// Throws InputError, naming the key, for what the chosen network does not take.
void check_trainable(const model::Physics& physics, const model::Ranges& ranges,
                     const model::TrainingSettings& settings);

/// The network for a request, without its weights.
model::Surrogate untrained_surrogate(const model::TrainingRequest& request);

kernels::Schedule schedule_of(const model::Surrogate& surrogate, std::int64_t steps);

/// Glorot's uniform weights, zero biases and zero features.
std::vector<float> initial_parameters(const kernels::Problem& problem, std::int64_t seed);

}  // namespace mesolith::pinn

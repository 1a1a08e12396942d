#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/pinn/trainer.hpp"
#include "model/training.hpp"

namespace mesolith::pinn {

/// Throws SystemError if the GPU disagrees with the CPU, and NumericalError on a NaN.
/// `keep` is given a checkpoint at every tenth of the way, and at least every 1000 steps.
model::TrainingResult train(const model::TrainingRequest& request, model::Device device,
                            const std::function<void(const model::Checkpoint&)>& keep = {});

/// Before the first step.
kernels::TrainingState fresh_state(std::vector<float> parameters);

using MakeTrainer = decltype(&kernels::cpu_trainer);

struct FirstStep {
  std::vector<float> gradient;
  kernels::LossSums losses;
};

/// What a device finds in the first step from those parameters.
FirstStep first_step(MakeTrainer make, const kernels::Problem& problem, const std::vector<float>& parameters);

/// The largest relative L2 difference between two gradients, over each layer and the features. NaN if either
/// has one.
double gradient_mismatch(const kernels::Problem& problem, std::span<const float> gradient,
                         std::span<const float> reference);

}  // namespace mesolith::pinn

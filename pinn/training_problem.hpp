#pragma once

#include "kernels/pinn/problem.hpp"

namespace mesolith::pinn {

/// Everything that the kernels need in order to train a request's network.
kernels::Problem training_problem(const model::TrainingRequest& request, const model::Surrogate& surrogate);

}  // namespace mesolith::pinn

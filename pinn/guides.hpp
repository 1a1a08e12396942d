#pragma once

#include "model/training.hpp"

/// What the mesh of a network's features can be adapted to.
namespace mesolith::pinn {

/// The request's FEM samples that are nearest to the output times. The request must outlive the guide.
model::Guide sample_guide(const model::TrainingRequest& request);

/// The short training that guides a request with no samples.
model::TrainingRequest pilot_of(model::TrainingRequest request);

/// A briefly trained network at the output times. Both must outlive the guide.
model::Guide network_guide(const model::Surrogate& surrogate, const std::vector<double>& output_days);

}  // namespace mesolith::pinn

#pragma once

#include "model/training.hpp"

namespace mesolith::mesh {

/// The mesh that carries the features of a request's network. It is graded from the coefficients, and then
/// refined wherever the guide's field bends, if there is a guide.
model::Mesh feature_mesh(const model::Geometry& geometry, const model::TrainingRequest& request,
                         const model::Guide& guide);

}  // namespace mesolith::mesh

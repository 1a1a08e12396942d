#pragma once

#include <functional>
#include <vector>

#include "model/solution.hpp"

namespace mesolith::solver {

using Function = std::function<double(model::Point)>;

/// Solves −∇·(r ∇c) = source, with c = 1 on the first exposed face and 0 on the others, on a mesh of any
/// dimension. Returns the L2 distance from the exact solution.
double steady_error(const model::Mesh& mesh, const model::Physics& physics, const Function& source,
                    const Function& exact);

/// The steady flux between a rectangle's opposite faces, from bottom to top and from left to right, over that
/// through a uniform section of ratio 1.
std::vector<model::EffectiveRatio> effective_ratios(const model::Geometry& geometry,
                                                    const std::vector<double>& diffusivity_ratios,
                                                    double tolerance);

}  // namespace mesolith::solver

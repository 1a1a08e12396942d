#pragma once

#include "mesh/plane/triangulation.hpp"
#include "mesh/sizing.hpp"

namespace mesolith::mesh {

/// Refines the permeable phases by depth and toward corners, from the coefficients alone.
void grade(Triangulation& triangulation, const model::Physics& physics, FrontLengths fronts, Grading grading);

}  // namespace mesolith::mesh

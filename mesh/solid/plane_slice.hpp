#pragma once

#include "model/geometry/geometry.hpp"

namespace mesolith::mesh {

/// The section that a plane of constant z cuts from a block, or from the middle of a cylinder. Its ITZs are
/// grown in the plane, at their true thickness. Throws InputError for a plane outside the solid.
model::Geometry plane_slice(const model::Geometry& solid, double z_mm);

}  // namespace mesolith::mesh

#pragma once

#include "mesh/cells.hpp"
#include "model/geometry/geometry.hpp"

namespace mesolith::mesh {

/// Coarse tetrahedra that follow every phase boundary of a solid, without their neighbours. Throws
/// NumericalError if none can be found.
Tetrahedra tetrahedralise(const model::Geometry& geometry);

}  // namespace mesolith::mesh

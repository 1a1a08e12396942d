#pragma once

#include "mesh/cells.hpp"
#include "model/geometry/geometry.hpp"
#include "model/geometry/mesh.hpp"

namespace mesolith::mesh {

/// Adds mid-edge nodes and a solid's sheets, and finds the active cells, as `Mesher::quadratic` says.
template <int dimension>
model::Mesh make_quadratic(const Cells<dimension>& cells, const model::Physics& physics, double reach_mm,
                           std::span<const model::Coating> coatings = {});

/// Whether permeable cells join the first two exposed faces.
template <int dimension>
bool joins_faces(const Cells<dimension>& cells, const model::Physics& physics,
                 std::span<const model::Coating> coatings = {});

}  // namespace mesolith::mesh

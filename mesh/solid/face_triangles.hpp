#pragma once

#include <array>

#include "model/geometry/point.hpp"

namespace mesolith::mesh {

/// A flat face by its vertices: its outline, and then the edges and single vertices within it.
using FaceParts = std::vector<std::vector<int>>;

/// Adds its constrained Delaunay triangles. Throws NumericalError if its edges cross.
void add_triangles(std::vector<std::array<int, 3>>& triangles, const FaceParts& face,
                   std::span<const model::Point> vertices, model::Point normal);

}  // namespace mesolith::mesh

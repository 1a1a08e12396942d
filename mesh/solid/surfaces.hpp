#pragma once

#include "model/geometry/geometry.hpp"

namespace mesolith::mesh {

/// The faces of a solid and of its regions, as triangles that meet only in whole edges and in vertices.
struct Surfaces {
  std::vector<model::Point> vertices;
  std::vector<std::array<int, 3>> triangles;
};

/// The regions may touch, overlap and reach outside. Their faces must be flat and convex. Long edges and wide
/// faces get further vertices, about `spacing_mm` apart.
Surfaces surfaces_of(const model::Geometry& geometry, double spacing_mm);

}  // namespace mesolith::mesh

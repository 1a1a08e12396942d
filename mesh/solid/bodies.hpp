#pragma once

#include <string>

#include "model/geometry/geometry.hpp"

namespace mesolith::mesh {

/// Fibonacci's spiral, which is nearly even, on the unit sphere.
std::vector<model::Point> spread_over_sphere(int count);

/// Of triangles, with only the points that are its corners.
model::Polyhedron convex_hull(std::span<const model::Point> points);

/// Leaves every polyhedron with flat, convex faces that are counter-clockwise from outside. Throws
/// InputError, naming `source` and the region, for a surface that is open, crosses itself or lies wholly
/// outside the specimen.
void tidy_bodies(model::Geometry& geometry, const std::string& source);

}  // namespace mesolith::mesh

#pragma once

#include "model/geometry/polyhedron.hpp"

/// Operations on convex, counter-clockwise polygons, and on convex polyhedra.
namespace mesolith::mesh {

using model::Point;
using model::Polygon;

inline std::span<const Point> corners_of(const Polygon& polygon) { return polygon; }
inline std::span<const Point> corners_of(const model::Polyhedron& body) { return body.vertices; }
inline double measure_of(const Polygon& polygon) { return model::signed_area(polygon); }
inline double measure_of(const model::Polyhedron& body) { return signed_volume(body); }

double width_along(std::span<const Point> corners, Point direction);

/// The smallest sieve that the polygon passes.
double least_width(const Polygon& polygon);

/// Moves every edge outward by a distance; corners are mitred.
Polygon offset(const Polygon& polygon, double distance);

/// The level at which `clip` keeps a share of the area or the volume.
template <class Shape>
double level_for_share(const Shape& shape, Point normal, double share);

}  // namespace mesolith::mesh

#pragma once

#include "base/archive.hpp"
#include "model/geometry/point.hpp"

/// Flat polygons and closed surfaces in space.
namespace mesolith::model {

struct Polyhedron {
  std::vector<Point> vertices;
  /// Loops of vertices, counter-clockwise from outside.
  std::vector<std::vector<int>> faces;

  [[nodiscard]] bool empty() const { return faces.empty(); }
  [[nodiscard]] Polygon polygon(const std::vector<int>& face) const;
  friend bool operator==(const Polyhedron&, const Polyhedron&) = default;
  MESOLITH_FIELDS(vertices, faces)
};

Polyhedron polyhedron_of(const Box& box);

/// Along a flat polygon's normal, and as long as its area.
Point vector_area(std::span<const Point> polygon);

/// Negative if its faces run the other way round.
double signed_volume(const Polyhedron& body);

/// It may be concave.
bool contains(const Polyhedron& body, Point p);

/// The part of a convex shape where normal · p ≤ level.
Polygon clip(const Polygon& polygon, Point normal, double level);
Polyhedron clip(const Polyhedron& body, Point normal, double level);

}  // namespace mesolith::model

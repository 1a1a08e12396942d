#include "mesh/packing/convex.hpp"

#include <algorithm>
#include <limits>

namespace mesolith::mesh {
namespace {

std::pair<double, double> extent_along(std::span<const Point> corners, Point direction) {
  const auto [low, high] = std::minmax_element(corners.begin(), corners.end(), [&](Point a, Point b) {
    return dot(a, direction) < dot(b, direction);
  });
  return {dot(*low, direction), dot(*high, direction)};
}

}  // namespace

double width_along(std::span<const Point> corners, Point direction) {
  const auto [low, high] = extent_along(corners, direction);
  return high - low;
}

double least_width(const Polygon& polygon) {
  double width = std::numeric_limits<double>::max();
  for (std::size_t i = 0; i < polygon.size(); ++i)
    width =
        std::min(width, width_along(polygon, outward_normal(polygon[i], polygon[(i + 1) % polygon.size()])));
  return width;
}

Polygon offset(const Polygon& polygon, double distance) {
  const std::size_t count = polygon.size();
  Polygon grown;
  for (std::size_t i = 0; i < count; ++i) {
    const Point before = outward_normal(polygon[(i + count - 1) % count], polygon[i]);
    const Point after = outward_normal(polygon[i], polygon[(i + 1) % count]);
    grown.push_back(polygon[i] + (distance / (1 + dot(before, after))) * (before + after));
  }
  return grown;
}

template <class Shape>
double level_for_share(const Shape& shape, Point normal, double share) {
  auto [low, high] = extent_along(corners_of(shape), normal);
  const double wanted = share * measure_of(shape);
  // A polyhedron is slower to cut, and its share is then right to 0.01 %.
  for (int halving = 0; halving < (std::is_same_v<Shape, Polygon> ? 30 : 14); ++halving) {
    const double middle = (low + high) / 2;
    (measure_of(model::clip(shape, normal, middle)) < wanted ? low : high) = middle;
  }
  return (low + high) / 2;
}

template double level_for_share(const Polygon&, Point, double);
template double level_for_share(const model::Polyhedron&, Point, double);

}  // namespace mesolith::mesh

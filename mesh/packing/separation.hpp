#pragma once

#include <span>

#include "model/geometry/point.hpp"

namespace mesolith::mesh {

using model::Point;

/// How far apart two particles are along an axis; negative where they overlap.
struct Contact {
  double gap = 0;
  /// From the first particle to the second.
  Point normal;
  Point point;
};

/// Turns a unit axis toward the one that best separates the convex hulls of two sets of corners, the second
/// of them shifted. The gap is never overstated, and it may stop early with any gap of at least `enough`.
Contact separation(std::span<const Point> first, std::span<const Point> second, Point shift, Point axis,
                   double enough);

}  // namespace mesolith::mesh

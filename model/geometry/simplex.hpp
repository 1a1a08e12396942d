#pragma once

#include <numeric>

#include "model/geometry/element.hpp"
#include "model/geometry/point.hpp"

namespace mesolith::model {

/// A segment, a triangle or a tetrahedron, anywhere in space.
struct Simplex {
  int dimension = 0;
  std::array<Point, 4> points;

  [[nodiscard]] std::span<const Point> corners() const { return std::span(points).first(dimension + 1); }
  [[nodiscard]] Point edge_to(int corner) const { return points[corner] - points[0]; }
  /// Its length, area or volume. A tetrahedron's is negative if its corners are not in positive order.
  [[nodiscard]] double measure() const {
    if (dimension == 1) return norm(edge_to(1));
    const Point normal = vector_product(edge_to(1), edge_to(2));
    return dimension == 2 ? norm(normal) / 2 : dot(normal, edge_to(3)) / 6;
  }
  [[nodiscard]] Point at(const CornerWeights& weights) const {
    Point p = points[0];
    for (int corner = 1; corner <= dimension; ++corner) p = p + weights[corner] * edge_to(corner);
    return p;
  }
  [[nodiscard]] Point centre() const {
    return (1.0 / (dimension + 1)) * std::accumulate(corners().begin(), corners().end(), Point());
  }
  [[nodiscard]] double longest_edge() const {
    double longest = 0;
    for (const auto& [a, b] : std::span(simplex_edges).first(edges_per_cell(dimension)))
      longest = std::max(longest, norm(points[a] - points[b]));
    return longest;
  }
  [[nodiscard]] Simplex side(int index) const {
    Simplex facet{dimension - 1};
    for (int corner = 0; corner < dimension; ++corner)
      facet.points[corner] = points[side_nodes(dimension, index)[corner]];
    return facet;
  }

  /// Of the corners' weights, in a triangle or a tetrahedron.
  [[nodiscard]] std::array<Point, 4> gradients() const {
    const Point normal = vector_product(edge_to(1), edge_to(2));
    // A triangle's weights do not change along its normal.
    const Point third = dimension == 3 ? edge_to(3) : normal;
    const double scale = 1 / dot(normal, third);
    const Point first = scale * vector_product(edge_to(2), third);
    const Point second = scale * vector_product(third, edge_to(1));
    const Point last = dimension == 3 ? scale * normal : Point();
    return {-1 * (first + second + last), first, second, last};
  }
  /// The weights at a point, some of them negative if it lies outside.
  [[nodiscard]] CornerWeights weights_at(Point p) const {
    CornerWeights weights = rates_along(gradients(), p - points[0]);
    weights[0] += 1;
    return weights;
  }
  static CornerWeights rates_along(const std::array<Point, 4>& gradients, Point direction) {
    return {dot(gradients[0], direction), dot(gradients[1], direction), dot(gradients[2], direction),
            dot(gradients[3], direction)};
  }
};

}  // namespace mesolith::model

#pragma once

#include <array>
#include <span>

/// The quadratic line, triangle and tetrahedron. Their nodes are the corners, in positive order, and then the
/// middles of the edges.
namespace mesolith::model {

constexpr std::array<std::array<int, 2>, 6> simplex_edges{{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}};
constexpr int edges_per_cell(int dimension) { return dimension * (dimension + 1) / 2; }
constexpr int nodes_per_cell(int dimension) { return dimension + 1 + edges_per_cell(dimension); }

/// The nodes on one side of a triangle or a tetrahedron, in the order of a cell of one dimension less.
std::span<const int> side_nodes(int dimension, int side);
constexpr int corner_opposite(int dimension, int side) { return (side + dimension) % (dimension + 1); }

/// A number for each corner. As a position, they are barycentric weights, and add up to 1.
using CornerWeights = std::array<double, 4>;
/// A number for each node. A smaller cell than a tetrahedron has the first ones.
using NodeWeights = std::array<double, nodes_per_cell(3)>;

inline NodeWeights shape_values(int dimension, const CornerWeights& at) {
  NodeWeights values{};
  for (int corner = 0; corner <= dimension; ++corner) values[corner] = at[corner] * (2 * at[corner] - 1);
  for (int edge = 0; edge < edges_per_cell(dimension); ++edge)
    values[dimension + 1 + edge] = 4 * at[simplex_edges[edge][0]] * at[simplex_edges[edge][1]];
  return values;
}

/// Derivatives along a direction in which the corners' weights change at these rates.
inline NodeWeights shape_slopes(int dimension, const CornerWeights& at, const CornerWeights& rates) {
  NodeWeights slopes{};
  for (int corner = 0; corner <= dimension; ++corner) slopes[corner] = (4 * at[corner] - 1) * rates[corner];
  for (int edge = 0; edge < edges_per_cell(dimension); ++edge) {
    const auto [a, b] = simplex_edges[edge];
    slopes[dimension + 1 + edge] = 4 * (at[a] * rates[b] + at[b] * rates[a]);
  }
  return slopes;
}

/// A position on a side, given by the side's own corners, in terms of the cell's.
CornerWeights on_side(int dimension, int side, const CornerWeights& at);

CornerWeights node_position(int dimension, int node);

/// Bounds the mean square of a field, or of its gradient, on a tetrahedron's side by that in the cell, with a
/// tenth to spare.
constexpr double side_bound(bool of_gradients) { return of_gradients ? 3 : 5.5; }

struct QuadraturePoint {
  CornerWeights at;
  double weight;
};

/// A symmetric rule with positive weights that add up to 1. It is exact to degree 2, or for triangles and
/// tetrahedra to degree 4 if more is asked.
std::span<const QuadraturePoint> quadrature_rule(int dimension, int degree);

}  // namespace mesolith::model

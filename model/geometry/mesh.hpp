#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/geometry/element.hpp"
#include "model/geometry/point.hpp"
#include "model/physics.hpp"

namespace mesolith::model {

/// A point of a mesh in local coordinates.
struct MeshPoint {
  int cell = 0;
  double u = 0;
  double v = 0;
};

/// The corners of one cell and the affine map that they define.
struct Triangle {
  std::array<Point, 3> corners;

  [[nodiscard]] double area() const { return signed_area(corners); }
  [[nodiscard]] Point at(double u, double v) const {
    return corners[0] + u * (corners[1] - corners[0]) + v * (corners[2] - corners[0]);
  }
  [[nodiscard]] Point centre() const { return at(1.0 / 3, 1.0 / 3); }
  /// The gradient of a corner's barycentric weight.
  [[nodiscard]] Point gradient(int corner) const {
    const Point opposite = corners[(corner + 2) % 3] - corners[(corner + 1) % 3];
    return (0.5 / area()) * Point{-opposite.y, opposite.x};
  }
  [[nodiscard]] double edge_length(int edge) const { return norm(corners[(edge + 1) % 3] - corners[edge]); }
  [[nodiscard]] std::array<Point, cell_nodes> shape_gradients(double u, double v) const;
  /// The smallest depth of any corner below an exposed face.
  [[nodiscard]] double depth_mm(const Physics& physics) const;
};

/// Quadratic lines, triangles or tetrahedra over the whole specimen. The active cells, which the species can
/// reach, and their nodes come first. Active cells share nodes only through common sides, so nothing leaks
/// where two aggregates touch.
struct Mesh {
  int dimension = 2;
  std::vector<Point> nodes;
  /// The nodes of each cell in turn.
  std::vector<int> connectivity;
  /// By cell.
  std::vector<int> phases;
  int active_cells = 0;
  int active_nodes = 0;

  [[nodiscard]] int cell_count() const { return static_cast<int>(phases.size()); }
  [[nodiscard]] std::span<const int> nodes_of(int cell) const {
    const auto count = static_cast<std::size_t>(nodes_per_cell(dimension));
    return {connectivity.data() + count * cell, count};
  }
  std::span<int> nodes_of(int cell) {
    const auto count = static_cast<std::size_t>(nodes_per_cell(dimension));
    return {connectivity.data() + count * cell, count};
  }

  /// This and all below are for triangles.
  [[nodiscard]] Triangle triangle(int cell) const {
    const std::span<const int> own = nodes_of(cell);
    return {{nodes[own[0]], nodes[own[1]], nodes[own[2]]}};
  }
  [[nodiscard]] Point position(const MeshPoint& p) const { return triangle(p.cell).at(p.u, p.v); }
  /// A field holds a value per active node, and is 0 in every other cell.
  [[nodiscard]] double value(std::span<const double> field, const MeshPoint& p) const;
  [[nodiscard]] Point gradient(std::span<const double> field, const MeshPoint& p) const;

  MESOLITH_FIELDS(dimension, nodes, connectivity, phases, active_cells, active_nodes)
};

/// An edge of the active cells, seen from each side. `other_cell` is −1 on their boundary.
struct Edge {
  int cell = -1;
  int side = 0;
  int other_cell = -1;
  int other_side = 0;
  bool exposed = false;
};

std::vector<Edge> active_edges(const Mesh& mesh, const Physics& physics);

/// One for each active node. It lies a hair inside a cell, so that a node where two aggregates touch is found
/// on its own side.
std::vector<MeshPoint> points_at_nodes(const Mesh& mesh);

/// The area of each phase, in mm².
std::vector<double> phase_areas(const Mesh& mesh, int phase_count);

/// The diffusivity ratio averaged over the permeable length or area.
double mean_ratio(const Mesh& mesh, const Physics& physics);

}  // namespace mesolith::model

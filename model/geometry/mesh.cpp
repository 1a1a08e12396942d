#include "model/geometry/mesh.hpp"

#include <algorithm>

namespace mesolith::model {

std::array<Point, cell_nodes> Triangle::shape_gradients(double u, double v) const {
  const Point du = gradient(1);
  const Point dv = gradient(2);
  const auto along_x = shape_slopes(u, v, du.x, dv.x);
  const auto along_y = shape_slopes(u, v, du.y, dv.y);
  std::array<Point, cell_nodes> gradients;
  for (int i = 0; i < cell_nodes; ++i) gradients[i] = {along_x[i], along_y[i]};
  return gradients;
}

double Triangle::depth_mm(const Physics& physics) const {
  return std::min({physics.depth_mm(corners[0]), physics.depth_mm(corners[1]), physics.depth_mm(corners[2])});
}

double Mesh::value(std::span<const double> field, const MeshPoint& p) const {
  if (p.cell >= active_cells) return 0;
  const auto weights = shape_values(p.u, p.v);
  double sum = 0;
  for (int i = 0; i < cell_nodes; ++i) sum += weights[i] * field[nodes_of(p.cell)[i]];
  return sum;
}

Point Mesh::gradient(std::span<const double> field, const MeshPoint& p) const {
  if (p.cell >= active_cells) return {};
  const auto gradients = triangle(p.cell).shape_gradients(p.u, p.v);
  Point sum;
  for (int i = 0; i < cell_nodes; ++i) sum = sum + field[nodes_of(p.cell)[i]] * gradients[i];
  return sum;
}

std::vector<Edge> active_edges(const Mesh& mesh, const Physics& physics) {
  std::vector<Edge> edges;
  std::vector<int> edge_of_middle(mesh.active_nodes, -1);
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    const Triangle triangle = mesh.triangle(cell);
    for (int side = 0; side < 3; ++side) {
      int& edge = edge_of_middle[mesh.nodes_of(cell)[3 + side]];
      if (edge < 0) {
        edge = static_cast<int>(edges.size());
        edges.push_back(
            {cell, side, -1, 0, physics.exposed(triangle.corners[side], triangle.corners[(side + 1) % 3])});
      } else {
        edges[edge].other_cell = cell;
        edges[edge].other_side = side;
        edges[edge].exposed = false;
      }
    }
  }
  return edges;
}

std::vector<MeshPoint> points_at_nodes(const Mesh& mesh) {
  constexpr double inset = 1e-6;
  std::vector<MeshPoint> points(mesh.active_nodes);
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    for (int i = 0; i < cell_nodes; ++i) {
      const auto [u, v] = on_edge(i % 3, i < 3 ? 0.0 : 0.5);
      points[mesh.nodes_of(cell)[i]] = {cell, u + inset * (1 - 3 * u), v + inset * (1 - 3 * v)};
    }
  }
  return points;
}

std::vector<double> phase_areas(const Mesh& mesh, int phase_count) {
  std::vector<double> areas(phase_count);
  for (int cell = 0; cell < mesh.cell_count(); ++cell) areas[mesh.phases[cell]] += mesh.triangle(cell).area();
  return areas;
}

double mean_ratio(const Mesh& mesh, const Physics& physics) {
  double area = 0;
  double weighted = 0;
  for (int cell = 0; cell < mesh.cell_count(); ++cell) {
    if (!physics.permeable(mesh.phases[cell])) continue;
    const std::span<const int> nodes = mesh.nodes_of(cell);
    const double cell_area =
        mesh.dimension == 1 ? norm(mesh.nodes[nodes[1]] - mesh.nodes[nodes[0]]) : mesh.triangle(cell).area();
    area += cell_area;
    weighted += cell_area * physics.diffusivity_ratios[mesh.phases[cell]];
  }
  return weighted / area;
}

}  // namespace mesolith::model

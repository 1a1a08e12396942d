#include "model/geometry/mesh.hpp"

#include <algorithm>
#include <numeric>

namespace mesolith::model {
namespace {

double weighted_sum(std::span<const double> field, std::span<const int> nodes, const NodeWeights& weights) {
  double sum = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) sum += weights[i] * field[nodes[i]];
  return sum;
}

}  // namespace

double Mesh::value(std::span<const double> field, const MeshPoint& p) const {
  return p.cell < active_cells ? weighted_sum(field, nodes_of(p.cell), shape_values(dimension, p.at)) : 0;
}

Point Mesh::gradient(std::span<const double> field, const MeshPoint& p) const {
  if (p.cell >= active_cells) return {};
  const std::array<Point, 4> gradients = simplex(p.cell).gradients();
  const auto along = [&](Point axis) {
    return weighted_sum(field, nodes_of(p.cell),
                        shape_slopes(dimension, p.at, Simplex::rates_along(gradients, axis)));
  };
  return {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
}

std::vector<int> facing_sides(int dimension, std::span<const int> corners, int stride) {
  const int sides = static_cast<int>(corners.size()) / stride * (dimension + 1);
  const auto sorted_corners = [&](int side) {
    const int* own = &corners[static_cast<std::size_t>(side / (dimension + 1)) * stride];
    const std::span<const int> local = side_nodes(dimension, side % (dimension + 1));
    const auto [low, middle] = std::minmax(own[local[0]], own[local[1]]);
    const int third = dimension == 3 ? own[local[2]] : middle;
    return std::array{std::min(low, third), std::clamp(third, low, middle), std::max(middle, third)};
  };
  // The sides that still lack a partner hang in a list from their lowest corner.
  struct Waiting {
    int second, third, next;
  };
  std::vector<int> first(corners.empty() ? 0 : std::ranges::max(corners) + 1, -1);
  std::vector<Waiting> waiting(sides);
  std::vector<int> facing(sides, -1);
  for (int side = 0; side < sides; ++side) {
    const auto [lowest, second, third] = sorted_corners(side);
    int* link = &first[lowest];
    while (*link >= 0 && (waiting[*link].second != second || waiting[*link].third != third))
      link = &waiting[*link].next;
    if (*link < 0) {
      waiting[side] = {second, third, first[lowest]};
      first[lowest] = side;
    } else {
      facing[facing[side] = *link] = side;
      *link = waiting[*link].next;
    }
  }
  return facing;
}

std::vector<Facet> active_facets(const Mesh& mesh, const Physics& physics) {
  const int stride = nodes_per_cell(mesh.dimension);
  const int sides = mesh.dimension + 1;
  const std::vector<int> facing = facing_sides(
      mesh.dimension,
      std::span(mesh.connectivity).first(static_cast<std::size_t>(stride) * mesh.active_cells), stride);
  std::vector<Facet> facets;
  for (int side = 0; side < std::ssize(facing); ++side) {
    Facet facet{side / sides, side % sides};
    if (facing[side] > side) {
      facets.push_back({facet.cell, facet.side, facing[side] / sides, facing[side] % sides});
    } else if (facing[side] < 0) {
      facet.exposed = physics.exposed_face_at(mesh.simplex(facet.cell).side(facet.side).centre()) >= 0;
      facets.push_back(facet);
    }
  }
  return facets;
}

std::vector<MeshPoint> points_at_nodes(const Mesh& mesh) {
  constexpr double inset = 3e-6;
  std::vector<MeshPoint> points(mesh.active_nodes);
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    for (int i = 0; i < nodes_per_cell(mesh.dimension); ++i) {
      MeshPoint& point = points[mesh.nodes_of(cell)[i]] = mesh.centre_of(cell);
      std::ranges::transform(node_position(mesh.dimension, i), point.at, point.at.begin(),
                             [](double node, double centre) { return node + inset * (centre - node); });
    }
  }
  return points;
}

std::vector<double> phase_measures(const Mesh& mesh, int phase_count) {
  std::vector<double> measures(phase_count);
  for (int cell = 0; cell < mesh.cell_count(); ++cell)
    measures[mesh.phases[cell]] += mesh.simplex(cell).measure();
  for (const Sheet& sheet : mesh.sheets) {
    measures[sheet.phase] += mesh.volume_of(sheet);
    measures[mesh.phases[sheet.cell]] -= mesh.volume_of(sheet);
  }
  return measures;
}

double mean_ratio(const Mesh& mesh, const Physics& physics) {
  const std::vector<double> measures =
      phase_measures(mesh, static_cast<int>(physics.diffusivity_ratios.size()));
  double permeable = 0;
  for (int phase = 0; phase < std::ssize(measures); ++phase)
    permeable += physics.permeable(phase) ? measures[phase] : 0;
  return std::inner_product(measures.begin(), measures.end(), physics.diffusivity_ratios.begin(), 0.0) /
         permeable;
}

}  // namespace mesolith::model

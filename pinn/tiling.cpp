#include "pinn/tiling.hpp"

#include <algorithm>

namespace mesolith::pinn {
namespace {

using kernels::Kind;
using kernels::Rows;
using kernels::tile_points;
using model::Point;

struct Depth {
  double mm;
  Point gradient;
};

/// (R² − r²) / 2R, which has no cusp at the centre.
Depth depth_below_rim(const model::Outline& outline, Point position) {
  const double radius = outline.size_mm.x / 2;
  Point gradient = (1 / radius) * (0.5 * outline.size_mm - position);
  if (outline.solid()) gradient.y = 0;
  return {radius / 2 * (1 - dot(gradient, gradient)), gradient};
}

/// A smooth depth that vanishes on every exposed face: 1/d² = Σ 1/dᵢ².
Depth depth_below(const std::vector<model::Side>& faces, const model::Outline* rim, Point position) {
  double sum = 0;
  Point pull;
  const auto add = [&](Depth own) {
    const double inverse = 1 / std::max(own.mm, 1e-12);
    sum += inverse * inverse;
    pull = pull + inverse * inverse * inverse * own.gradient;
  };
  for (const model::Side& face : faces) add({face.depth(position), face.normal});
  if (rim != nullptr) add(depth_below_rim(*rim, position));
  const double depth = 1 / std::sqrt(sum);
  return {depth, depth * depth * depth * pull};
}

}  // namespace

Tiler::Tiler(const model::Surrogate& surrogate) : surrogate_(surrogate) {
  const model::Physics& physics = surrogate.physics;
  int next = 0;
  materials_.reserve(physics.diffusivity_ratios.size());
  for (const double ratio : physics.diffusivity_ratios) materials_.push_back(ratio > 0 ? next++ : -1);
  for (const model::Face face : physics.exposed_faces) {
    if (face == model::Face::rim)
      rim_exposed_ = true;
    else
      faces_.push_back(physics.outline.sides(face).front());
  }
}

void Tiler::append(kernels::Problem& problem, Kind kind, std::span<const Site> sites) const {
  const model::Mesh& mesh = surrogate_.mesh;
  const bool paper = surrogate_.preset == model::Preset::paper;
  const int channels = kind == Kind::interior ? 1 + mesh.dimension : (kind == Kind::interface ? 3 : 1);
  const int cell_nodes = model::nodes_per_cell(mesh.dimension);
  const int sides = kind == Kind::interface ? 2 : 1;
  const int rows = Rows::place + (paper ? 2 * mesh.dimension : channels * (1 + cell_nodes));
  kernels::Tile& tile = problem.tiles.emplace_back(kernels::Tile{
      static_cast<int>(materials_.size()), 0, std::ssize(problem.values), std::ssize(problem.nodes)});
  problem.values.resize(tile.values + rows * tile_points);
  if (!paper) problem.nodes.resize(tile.nodes + sides * cell_nodes * tile_points);

  for (int point = 0; point < tile_points; ++point) {
    // Copies with no weight fill the tile.
    const bool spare = point >= std::ssize(sites);
    const Site& site = spare ? sites.back() : sites[point];
    const auto put = [&](int row, double value) {
      problem.values[tile.values + row * tile_points + point] = static_cast<float>(value);
    };
    put(Rows::weight, spare ? 0 : site.weight);
    put(Rows::flux_share, site.flux_share);
    put(Rows::penalty, site.penalty);
    for (int side = 0; side < 2; ++side) {
      const int phase = materials_[site.sheet_phase.value_or(mesh.phases[site.sides[side].cell])];
      put(Rows::phase + side, phase);
      tile.first_phase = std::min(tile.first_phase, phase);
      tile.last_phase = std::max(tile.last_phase, phase);
    }
    const Point position = mesh.position(site.sides[0]);
    if (paper) {
      for (int axis = 0; axis < mesh.dimension; ++axis) {
        put(Rows::place + axis, std::array{position.x, position.y, position.z}[axis]);
        put(Rows::place + mesh.dimension + axis,
            std::array{site.normal.x, site.normal.y, site.normal.z}[axis]);
      }
      continue;
    }

    const Depth depth = depth_below(faces_, rim_exposed_ ? &surrogate_.physics.outline : nullptr, position);
    for (int channel = 0; channel < channels; ++channel) {
      const auto [cell, at] = site.sides[kind == Kind::interface && channel == 2 ? 1 : 0];
      auto weights = model::shape_values(mesh.dimension, at);
      put(Rows::place + channel, depth.mm);
      if (channel > 0) {
        Point direction =
            kind == Kind::interface ? site.normal
                                    : Point{1.0 * (channel == 1), 1.0 * (channel == 2), 1.0 * (channel == 3)};
        if (site.sheet_phase) direction = direction - dot(direction, site.normal) * site.normal;
        put(Rows::place + channel, dot(depth.gradient, direction));
        weights = model::shape_slopes(mesh.dimension, at,
                                      model::Simplex::rates_along(mesh.simplex(cell).gradients(), direction));
      }
      for (int node = 0; node < cell_nodes; ++node)
        put(Rows::place + channels * (1 + node) + channel, weights[node]);
    }
    for (int row = 0; row < sides * cell_nodes; ++row) {
      problem.nodes[tile.nodes + row * tile_points + point] =
          mesh.nodes_of(site.sides[row / cell_nodes].cell)[row % cell_nodes];
    }
  }
}

}  // namespace mesolith::pinn

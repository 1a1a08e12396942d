#include "solver/adaptive/aligned_errors.hpp"

#include <algorithm>
#include <numeric>

namespace mesolith::solver {
namespace {

/// Each band is 0.1 % deeper than the last, which is finer than the cells of a sharp front.
int band_at(double depth_mm) { return static_cast<int>(1000 * std::log1p(std::max(0.0, depth_mm) / 1e-4)); }

/// Adds a value to the bands between two, in a vector that holds each band's change from the one before.
void add_between(Vector& changes, int one, int other, double value) {
  changes[std::min(one, other)] += value;
  changes[std::max(one, other)] -= value;
}

void accumulate(Vector& changes) { std::partial_sum(changes.begin(), changes.end(), changes.begin()); }

}  // namespace

AlignedErrors::AlignedErrors(const model::Mesh& mesh, const model::Physics& physics)
    : mesh_(mesh),
      cell_nodes_(model::nodes_per_cell(mesh.dimension)),
      bands_(cell_nodes_ * mesh.active_cells),
      chords_(mesh.active_cells) {
  const model::Outline& outline = physics.outline;
  const std::vector<model::Face>& faces = physics.exposed_faces;
  const int per_face = band_at(norm(outline.size_mm)) + 2;
#pragma omp parallel for if (mesh.active_cells > 1000)
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    const model::Simplex simplex = mesh.simplex(cell);
    const auto nearest = std::ranges::min_element(
        faces, {}, [&](model::Face face) { return outline.depth_mm(face, simplex.centre()); });
    model::NodeWeights depths{};
    for (int i = 0; i < cell_nodes_; ++i) {
      depths[i] = outline.depth_mm(*nearest, mesh.nodes[mesh.nodes_of(cell)[i]]);
      bands_[cell_nodes_ * cell + i] =
          per_face * static_cast<int>(nearest - faces.begin()) + band_at(depths[i]);
    }
    std::fill(depths.begin() + cell_nodes_, depths.end(), depths[0]);
    chords_[cell] = simplex.measure() / (std::ranges::max(depths) - std::ranges::min(depths));
  }
  lengths_.setZero(per_face * std::ssize(faces));
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    const auto [low, high] = std::ranges::minmax(std::span(bands_).subspan(cell_nodes_ * cell, cell_nodes_));
    add_between(lengths_, low, high + 1, chords_[cell]);
  }
  accumulate(lengths_);
}

std::vector<double> AlignedErrors::means_of(const Vector& swings) const {
  const int edges = model::edges_per_cell(mesh_.dimension);
  const auto for_each_half_edge = [&](const auto& visit) {
    for (int cell = 0; cell < mesh_.active_cells; ++cell) {
      const std::span<const int> nodes = mesh_.nodes_of(cell);
      const int* bands = &bands_[cell_nodes_ * cell];
      for (int edge = 0; edge < edges; ++edge) {
        const auto [a, b] = model::simplex_edges[edge];
        const double near_a = (nodes[a] < nodes[b] ? 1 : -1) * swings[edges * cell + edge];
        visit(cell, bands[a], bands[mesh_.dimension + 1 + edge], near_a);
        visit(cell, bands[b], bands[mesh_.dimension + 1 + edge], -near_a);
      }
    }
  };
  Vector integrals = Vector::Zero(lengths_.size());
  // A line crosses two edges of a triangle, and a plane three or four of a tetrahedron. It takes the mean of
  // their errors.
  for_each_half_edge([&](int cell, int end, int middle, double error) {
    add_between(integrals, end, middle, chords_[cell] * error / mesh_.dimension);
  });
  accumulate(integrals);
  std::vector<double> means(mesh_.active_cells);
  for_each_half_edge([&](int cell, int end, int middle, double /*error*/) {
    const int band = std::midpoint(end, middle);
    means[cell] = std::max(means[cell], std::abs(integrals[band]) / lengths_[band]);
  });
  return means;
}

}  // namespace mesolith::solver

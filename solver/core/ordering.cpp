#include "solver/core/ordering.hpp"

#include <amd.h>

#include <numeric>

#include "base/errors.hpp"
#include "solver/core/algebra.hpp"

namespace mesolith::solver {

// Approximate minimum degree orders the corners alone, which are a quarter of the nodes or fewer. The middle
// of an edge then goes just before the earlier of its ends.
std::vector<int> elimination_order(const model::Mesh& mesh) {
  const int corners = mesh.dimension + 1;
  std::vector<int> vertex_of(mesh.active_nodes, -1);
  std::vector<int> cell_vertices;
  int vertices = 0;
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    for (const int node : mesh.nodes_of(cell).first(corners)) {
      if (vertex_of[node] < 0) vertex_of[node] = vertices++;
      cell_vertices.push_back(vertex_of[node]);
    }
  }
  const Sparse graph = pattern_of(cell_vertices, corners, vertices);
  std::vector<int> order(vertices);
  if (amd_order(vertices, graph.outerIndexPtr(), graph.innerIndexPtr(), order.data(), nullptr, nullptr) <
      AMD_OK)
    throw base::SystemError("AMD ran out of memory; raise solver.tolerance, or narrow the section");
  std::vector<int> turn_of(vertices);
  for (int turn = 0; turn < vertices; ++turn) turn_of[order[turn]] = turn;

  std::vector<int> keys(mesh.active_nodes);
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    const std::span<const int> nodes = mesh.nodes_of(cell);
    const auto turn = [&](int corner) { return turn_of[vertex_of[nodes[corner]]]; };
    for (int corner = 0; corner < corners; ++corner) keys[nodes[corner]] = 2 * turn(corner) + 1;
    for (int edge = 0; edge < model::edges_per_cell(mesh.dimension); ++edge) {
      const auto [from, to] = model::simplex_edges[edge];
      keys[nodes[corners + edge]] = 2 * std::min(turn(from), turn(to));
    }
  }
  // A counting sort by those keys.
  std::vector<int> next(2 * vertices + 1);
  for (const int key : keys) ++next[key + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (int& key : keys) key = next[key]++;
  return keys;
}

std::vector<int> spatial_order(const model::Mesh& mesh) {
  constexpr unsigned bits = 16;
  const model::Point size = model::bounds(mesh.nodes).high;
  const double scale = ((1U << bits) - 1) / std::max({size.x, size.y, size.z});
  std::vector<std::pair<std::uint64_t, int>> keys(mesh.active_nodes);
  for (int node = 0; node < mesh.active_nodes; ++node) {
    const model::Point p = scale * mesh.nodes[node];
    auto& [key, own] = keys[node] = {0, node};
    for (unsigned bit = bits; bit-- > 0;) {
      for (const double place : {p.x, p.y, p.z})
        key = 2 * key + ((static_cast<unsigned>(std::max(place, 0.0)) >> bit) & 1U);
    }
  }
  std::ranges::sort(keys);
  std::vector<int> numbers(mesh.active_nodes);
  for (int number = 0; number < mesh.active_nodes; ++number) numbers[keys[number].second] = number;
  return numbers;
}

}  // namespace mesolith::solver

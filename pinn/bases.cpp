#include "pinn/bases.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

namespace mesolith::pinn {
namespace {

using kernels::Entry;
using kernels::SparseRows;
using model::Mesh;

/// A function on the mesh, as its nodes and its values there.
using Basis = std::vector<Entry>;

constexpr double unreached = std::numeric_limits<double>::max();

/// Measures distance through the active cells, so that no basis reaches across an aggregate.
class NodeGraph {
 public:
  explicit NodeGraph(const Mesh& mesh)
      : mesh_(mesh), cells_at_(mesh.active_nodes), distance_(mesh.active_nodes, unreached) {
    for (int cell = 0; cell < mesh.active_cells; ++cell) {
      for (const int node : mesh.nodes_of(cell)) cells_at_[node].push_back(cell);
    }
  }

  [[nodiscard]] const std::vector<int>& cells_at(int node) const { return cells_at_[node]; }

  /// The nodes within a radius of the seed, each with its distance.
  Basis ball(int seed, double radius_mm) {
    Basis found;
    std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> queue;
    queue.emplace(distance_[seed] = 0, seed);
    while (!queue.empty()) {
      const auto [distance, node] = queue.top();
      queue.pop();
      if (distance > distance_[node]) continue;
      found.push_back({node, static_cast<float>(distance)});
      for (const int cell : cells_at_[node]) {
        for (const int next : mesh_.nodes_of(cell)) {
          const double further = distance + norm(mesh_.nodes[next] - mesh_.nodes[node]);
          if (further < std::min(radius_mm, distance_[next])) queue.emplace(distance_[next] = further, next);
        }
      }
    }
    for (const Entry& entry : found) distance_[entry.column] = unreached;
    return found;
  }

 private:
  const Mesh& mesh_;
  std::vector<std::vector<int>> cells_at_;
  std::vector<double> distance_;
};

/// Overlapping hats, about `spacing_mm` apart, that add up to 1 at every node.
std::vector<Basis> partition_of_unity(NodeGraph& graph, int nodes, double spacing_mm) {
  const double radius = 1.4 * spacing_mm;
  std::vector<Basis> bases;
  std::vector<bool> covered(nodes);
  std::vector<float> total(nodes);
  for (int seed = 0; seed < nodes; ++seed) {
    if (covered[seed]) continue;
    for (Entry& entry : bases.emplace_back(graph.ball(seed, radius))) {
      if (entry.value < spacing_mm) covered[entry.column] = true;
      entry.value = static_cast<float>(1 - entry.value / radius);
      total[entry.column] += entry.value;
    }
  }
  for (Basis& basis : bases) {
    for (Entry& entry : basis) entry.value /= total[entry.column];
  }
  return bases;
}

/// ∫ r |∇φ|², in units of the mean ratio. `scratch` holds a zero per node, before and after.
double energy(const Basis& basis, const model::Surrogate& surrogate, const NodeGraph& graph,
              std::vector<double>& scratch) {
  const Mesh& mesh = surrogate.mesh;
  std::vector<int> cells;
  for (const Entry& entry : basis) {
    scratch[entry.column] = entry.value;
    cells.insert(cells.end(), graph.cells_at(entry.column).begin(), graph.cells_at(entry.column).end());
  }
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  double sum = 0;
  for (const int cell : cells) {
    const double weight =
        mesh.simplex(cell).measure() * surrogate.physics.diffusivity_ratios[mesh.phases[cell]];
    for (const auto& [at, share] : model::quadrature_rule(mesh.dimension, 2)) {
      const model::Point gradient = mesh.gradient(scratch, {cell, at});
      sum += weight * share * dot(gradient, gradient);
    }
  }
  for (const Entry& entry : basis) scratch[entry.column] = 0;
  return sum / surrogate.mean_ratio;
}

SparseRows transposed(const SparseRows& matrix, int columns) {
  SparseRows result{std::vector<int>(columns + 1), std::vector<Entry>(matrix.entries.size())};
  for (const Entry& entry : matrix.entries) ++result.starts[entry.column + 1];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  std::vector<int> next = result.starts;
  for (int row = 0; row < matrix.rows(); ++row) {
    for (int at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
      result.entries[next[matrix.entries[at].column]++] = {row, matrix.entries[at].value};
    }
  }
  return result;
}

/// The nodes of faces that are held at the outside value.
std::vector<bool> held_nodes(const model::Surrogate& surrogate) {
  std::vector<bool> held(surrogate.mesh.active_nodes);
  for (const model::Facet& facet : active_facets(surrogate.mesh, surrogate.physics)) {
    if (!facet.exposed || surrogate.physics.conditions.transfer_mm_s > 0) continue;
    for (const int node : model::side_nodes(surrogate.mesh.dimension, facet.side))
      held[surrogate.mesh.nodes_of(facet.cell)[node]] = true;
  }
  return held;
}

}  // namespace

void add_bases(kernels::Problem& problem, const model::Surrogate& surrogate,
               const model::TrainingSettings& settings) {
  const model::Physics& physics = surrogate.physics;
  const int nodes = surrogate.mesh.active_nodes;
  NodeGraph graph(surrogate.mesh);
  const std::vector<bool> held = held_nodes(surrogate);
  std::vector<double> scratch(nodes);
  SparseRows& rows = problem.contraction;
  const double front_mm =
      physics.front_length_mm(surrogate.horizon_days * model::seconds_per_day, surrogate.mean_ratio);
  // A solid's energy is a length, and is taken as a share of the front's.
  const double energy_unit = physics.outline.solid() ? 0.3 * front_mm : 1;
  // Adam moves every coefficient about equally far, so stiff bases are scaled down to a common energy.
  const auto add = [&](Basis basis) {
    std::erase_if(basis, [&](const Entry& entry) { return held[entry.column]; });
    if (basis.empty()) return;
    const auto scale =
        static_cast<float>(1 / std::sqrt(1 + energy(basis, surrogate, graph, scratch) / energy_unit / 2));
    for (const Entry& entry : basis) rows.entries.push_back({entry.column, scale * entry.value});
    rows.starts.push_back(static_cast<int>(rows.entries.size()));
  };

  double spacing_mm = 2 * std::min(front_mm, norm(physics.outline.size_mm) / 4);
  const bool features = settings.uses(model::Ingredient::features);
  const bool levels = features && settings.uses(model::Ingredient::multiscale_bases);
  // The finest levels are left with the clusters of nodes at corners and across thin layers.
  for (std::size_t count = 0; levels && 20 * count < 19 * scratch.size(); spacing_mm /= 3) {
    std::vector<Basis> level = partition_of_unity(graph, nodes, spacing_mm);
    count = level.size();
    for (Basis& basis : level) {
      if (basis.size() == 1) continue;
      // Toward a held face it falls to 0 at its own pace, since a sudden drop would make it stiff.
      for (Entry& entry : basis) {
        if (physics.conditions.transfer_mm_s > 0) break;
        entry.value *= static_cast<float>(
            std::min(1.0, physics.depth_mm(surrogate.mesh.nodes[entry.column]) / spacing_mm));
      }
      add(std::move(basis));
    }
  }
  for (int node = 0; features && node < nodes; ++node) add({{node, 1}});

  // Every bank has the same bases.
  const SparseRows first = rows;
  for (int bank = 1; bank < surrogate.feature_banks; ++bank) {
    for (const int end : std::span(first.starts).subspan(1))
      rows.starts.push_back(bank * first.starts.back() + end);
    for (const Entry& entry : first.entries)
      rows.entries.push_back({bank * nodes + entry.column, entry.value});
  }
  problem.expansion = transposed(rows, surrogate.feature_banks * nodes);
}

}  // namespace mesolith::pinn

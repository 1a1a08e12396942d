#include "mesh/feature_mesh.hpp"

#include <algorithm>
#include <limits>

#include "mesh/mesher.hpp"

namespace mesolith::mesh {
namespace {

/// By the middle node of each edge, how far the field there lies from the mean of the ends.
std::vector<double> bends(const model::Mesh& mesh, const model::Guide& guide) {
  std::vector<model::Point> points;
  points.reserve(mesh.active_nodes);
  for (const model::MeshPoint& point : points_at_nodes(mesh)) points.push_back(mesh.position(point));
  std::vector<double> largest(mesh.active_nodes);
  for (const std::vector<double>& field : guide(points)) {
    for (int cell = 0; cell < mesh.active_cells; ++cell) {
      const std::span<const int> nodes = mesh.nodes_of(cell);
      for (int edge = 0; edge < model::edges_per_cell(mesh.dimension); ++edge) {
        const auto [a, b] = model::simplex_edges[edge];
        const int middle = nodes[mesh.dimension + 1 + edge];
        largest[middle] =
            std::max(largest[middle], std::abs(field[middle] - (field[nodes[a]] + field[nodes[b]]) / 2));
      }
    }
  }
  return largest;
}

}  // namespace

model::Mesh feature_mesh(const model::Geometry& geometry, const model::TrainingRequest& request,
                         const model::Guide& guide) {
  const model::Physics& physics = request.physics;
  const double refinement = request.settings.refinement.value_or(1);
  const std::unique_ptr<Mesher> mesher = mesher_of(geometry, physics);
  const double ratio = mesher->mean_ratio();
  const std::vector<model::Physics> corners = request.ranges.corners(physics);
  const double last_s = request.output_days.back() * model::seconds_per_day;
  const bool wide = request.ranges.wide(physics, last_s);
  // Very permeable ITZs raise the mean, while the mortar between them keeps its own thin front. Samples show
  // that front, but a first training must resolve it.
  const double slowest = request.settings.physics_only ? std::min(ratio, 1.0) : ratio;
  mesher->grade({front_range_mm(corners, physics.conditions.shortest_age_s(request.output_days), slowest)[0],
                 front_range_mm(corners, last_s, ratio)[1]},
                {.size = 1.3 / refinement, .corner = wide ? 0.3 : 0.15});
  // Eight front lengths in the fastest phase bound how far the species can go.
  const double fastest = std::ranges::max(corners.back().diffusivity_ratios);
  const double reach_mm = physics.conditions.initial > 0 ? std::numeric_limits<double>::max()
                                                         : 8 * front_range_mm(corners, last_s, fastest)[1];
  model::Mesh mesh = mesher->quadratic(reach_mm);
  constexpr int most_tetrahedra = 300'000;
  if (!guide && mesh.dimension == 3 && mesh.active_cells > most_tetrahedra)
    throw base::InputError("the PINN takes a solid of up to ", most_tetrahedra,
                           " wet tetrahedra, and this one has ", mesh.active_cells,
                           "; `mesolith solve` takes it");
  // A bend falls with a cell's area. These shares of c₀ leave errors of about 0.05 %, and over wide ranges,
  // where the network's own error is larger, and in solids, of 0.2 %.
  const double allowed = (mesh.dimension == 3 ? 0.03 : (wide ? 0.02 : 0.005)) / (refinement * refinement);
  for (int pass = 0; guide && pass < (wide ? 1 : 2); ++pass) {
    Cuts cuts{std::vector<double>(mesh.active_cells), bends(mesh, guide)};
    for (int cell = 0; cell < mesh.active_cells; ++cell) {
      for (const int node : mesh.nodes_of(cell))
        cuts.parts[cell] = std::max(cuts.parts[cell], std::min(1.3 * cuts.along_edges[node] / allowed, 4.0));
    }
    mesher->refine(mesh, cuts);
    mesh = mesher->quadratic(reach_mm);
  }
  return mesh;
}

}  // namespace mesolith::mesh

#include "pinn/sites.hpp"

#include <algorithm>
#include <numbers>

#include "base/random.hpp"

namespace mesolith::pinn {
namespace {

using kernels::Kind;
using model::Edge;
using model::MeshPoint;
using model::Triangle;

double squared(double x) { return x * x; }

std::vector<Edge> edges_of(const model::Surrogate& surrogate, Kind kind) {
  const model::Mesh& mesh = surrogate.mesh;
  std::vector<Edge> edges = active_edges(mesh, surrogate.physics);
  std::erase_if(edges, [&](const Edge& edge) {
    if (edge.other_cell < 0) return kind != (edge.exposed ? Kind::exposed : Kind::wall);
    return kind != Kind::interface || mesh.phases[edge.cell] == mesh.phases[edge.other_cell];
  });
  return edges;
}

/// At a share of the way along an edge.
Site site_on(const model::Surrogate& surrogate, const Edge& edge, double share, double weight) {
  const model::Mesh& mesh = surrogate.mesh;
  const Triangle triangle = mesh.triangle(edge.cell);
  const auto [u, v] = model::on_edge(edge.side, share);
  Site site{.sides = {{{edge.cell, u, v}, {edge.cell, u, v}}},
            .weight = weight,
            .normal = outward_normal(triangle.corners[edge.side], triangle.corners[(edge.side + 1) % 3])};
  if (edge.other_cell < 0) return site;
  const auto [other_u, other_v] = model::on_edge(edge.other_side, 1 - share);
  site.sides[1] = {edge.other_cell, other_u, other_v};
  // Weighting by each side's resistance keeps the penalty mild beside a thin, permeable layer.
  const double front_mm = surrogate.physics.front_length_mm(surrogate.horizon_days * model::seconds_per_day,
                                                            surrogate.mean_ratio);
  const auto resistance = [&](int cell) {
    const double height = 2 * mesh.triangle(cell).area() / triangle.edge_length(edge.side);
    return std::min(height, front_mm) / surrogate.physics.diffusivity_ratios[mesh.phases[cell]];
  };
  const double both = resistance(edge.cell) + resistance(edge.other_cell);
  site.flux_share = resistance(edge.cell) / both;
  site.penalty = 8 / both;
  return site;
}

/// A cell's size over the length on which the field varies there at any time.
double coarseness(const model::Surrogate& surrogate, const Triangle& triangle, double thinnest_front_mm) {
  const double size = std::max({triangle.edge_length(0), triangle.edge_length(1), triangle.edge_length(2)});
  return size / std::max(thinnest_front_mm, triangle.depth_mm(surrogate.physics) * 0.25);
}

/// The three-point rule, exact to degree 2.
constexpr std::array<model::QuadraturePoint, 3> small_cell_rule{
    {{1.0 / 6, 1.0 / 6, 1.0 / 3}, {2.0 / 3, 1.0 / 6, 1.0 / 3}, {1.0 / 6, 2.0 / 3, 1.0 / 3}}};

/// A rule on each of the cuts² equal triangles of a cell.
void add_rule(std::vector<Site>& sites, int cell, double area, std::span<const model::QuadraturePoint> rule,
              int cuts) {
  for (int row = 0; row < cuts; ++row) {
    for (int part = 0; part < 2 * (cuts - row) - 1; ++part) {
      const int column = part / 2;
      for (const auto& [u, v, share] : rule) {
        const bool flipped = part % 2 == 1;
        const MeshPoint point{cell, (column + (flipped ? 1 - u : u)) / cuts,
                              (row + (flipped ? 1 - v : v)) / cuts};
        sites.push_back({.sides = {point, point}, .weight = share * area / (cuts * cuts)});
      }
    }
  }
}

/// A tile then needs the outputs of few phases.
void sort_by_phase(std::span<Site> sites, const model::Mesh& mesh) {
  std::ranges::stable_sort(sites, {}, [&](const Site& site) {
    return std::minmax({mesh.phases[site.sides[0].cell], mesh.phases[site.sides[1].cell]});
  });
}

/// Where the solution is expected to vary, over all times. Its heavy tail keeps some points in the unreached
/// depths.
double envelope(const model::Surrogate& surrogate, const Triangle& triangle) {
  const model::Physics& physics = surrogate.physics;
  const double depth = (triangle.depth_mm(physics) + physics.depth_mm(triangle.centre())) / 2;
  const double horizon_tau = physics.transport.tau_mm2(surrogate.horizon_days * model::seconds_per_day);
  double sum = 0;
  for (const double clock : {0.3, 0.55, 0.8, 1.0}) {
    const double front =
        physics.front_length_mm(physics.transport.time_s(clock * horizon_tau), surrogate.mean_ratio);
    sum += 1 / (front * (1 + squared(squared(depth / (2 * front)))));
  }
  return sum;
}

}  // namespace

std::vector<Site> quadrature(const model::Surrogate& surrogate, Kind kind, double thinnest_front_mm,
                             bool adapted) {
  const model::Mesh& mesh = surrogate.mesh;
  const auto coarse = [&](int cell) {
    return adapted ? coarseness(surrogate, mesh.triangle(cell), thinnest_front_mm) : 0;
  };
  const auto cuts_of = [&](int cell) {
    return std::clamp(static_cast<int>(std::ceil(coarse(cell) / 6)), 1, 4);
  };
  std::vector<Site> sites;
  if (kind == Kind::interior) {
    for (int cell = 0; cell < mesh.active_cells; ++cell) {
      // Features that feed the layers can bend the field more than three points would show.
      const bool small = coarse(cell) < 2 && surrogate.feature_inputs == 0;
      add_rule(sites, cell, mesh.triangle(cell).area(),
               small ? std::span<const model::QuadraturePoint>(small_cell_rule) : model::cell_quadrature,
               cuts_of(cell));
    }
  } else {
    for (const Edge& edge : edges_of(surrogate, kind)) {
      const int cuts = cuts_of(edge.cell) * (kind == Kind::exposed ? 2 : 1);
      const double weight = mesh.triangle(edge.cell).edge_length(edge.side) / (2 * cuts);
      for (int cut = 0; cut < cuts; ++cut) {
        // Gauss's two points.
        for (const double offset : {-0.5 / std::numbers::sqrt3, 0.5 / std::numbers::sqrt3})
          sites.push_back(site_on(surrogate, edge, (cut + 0.5 + offset) / cuts, weight));
      }
    }
  }
  sort_by_phase(sites, mesh);
  return sites;
}

std::vector<Site> random_sites(const model::Surrogate& surrogate, Kind kind, int count, int rounds,
                               std::uint64_t seed, bool adapted) {
  const model::Mesh& mesh = surrogate.mesh;
  const bool in_cells = kind == Kind::interior || kind == Kind::initial || kind == Kind::data;
  const std::vector<Edge> edges = in_cells ? std::vector<Edge>() : edges_of(surrogate, kind);
  std::vector<double> cumulative(in_cells ? mesh.active_cells : edges.size());
  double total = 0;
  for (int item = 0; item < std::ssize(cumulative); ++item) {
    const int cell = in_cells ? item : edges[item].cell;
    const Triangle triangle = mesh.triangle(cell);
    double priority = in_cells ? triangle.area() : triangle.edge_length(edges[item].side);
    // Thin, permeable layers matter more than their area says.
    if (adapted && in_cells)
      priority = std::sqrt(priority * surrogate.physics.diffusivity_ratios[mesh.phases[cell]]);
    cumulative[item] = total += priority * (adapted ? envelope(surrogate, triangle) : 1);
  }
  base::Random random(seed, 10 + static_cast<int>(kind));
  std::vector<Site> sites;
  for (int round = 0; round < rounds && total > 0; ++round) {
    for (int i = 0; i < count; ++i) {
      // One point from each stratum.
      const auto item = static_cast<int>(
          std::ranges::lower_bound(cumulative, total * (i + random.uniform()) / count) - cumulative.begin());
      const double u = random.uniform();
      const double v = random.uniform();
      const MeshPoint point = u + v > 1 ? MeshPoint{item, 1 - u, 1 - v} : MeshPoint{item, u, v};
      sites.push_back(in_cells ? Site{{point, point}, 1.0 / count}
                               : site_on(surrogate, edges[item], u, 1.0 / count));
    }
    sort_by_phase(std::span(sites).last(count), mesh);
  }
  return sites;
}

}  // namespace mesolith::pinn

#include "pinn/sites.hpp"

#include <algorithm>
#include <numeric>

#include "base/random.hpp"

namespace mesolith::pinn {
namespace {

using kernels::Kind;
using model::Facet;
using model::MeshPoint;
using model::Simplex;
using Rule = std::vector<model::QuadraturePoint>;

double squared(double x) { return x * x; }

std::vector<Facet> facets_of(const model::Surrogate& surrogate, Kind kind) {
  const model::Mesh& mesh = surrogate.mesh;
  std::vector<Facet> facets = active_facets(mesh, surrogate.physics);
  std::erase_if(facets, [&](const Facet& facet) {
    if (facet.other_cell < 0) return kind != (facet.exposed ? Kind::exposed : Kind::wall);
    return kind != Kind::interface || mesh.phases[facet.cell] == mesh.phases[facet.other_cell];
  });
  return facets;
}

/// At a position that is given by the facet's own corners.
Site site_on(const model::Surrogate& surrogate, const Facet& facet, const model::CornerWeights& at,
             double weight) {
  const model::Mesh& mesh = surrogate.mesh;
  // The weight of the corner opposite grows inward, at the inverse of the cell's height.
  const auto inward = [&](int cell, int side) {
    return mesh.simplex(cell).gradients()[model::corner_opposite(mesh.dimension, side)];
  };
  const MeshPoint point{facet.cell, model::on_side(mesh.dimension, facet.side, at)};
  Site site{.sides = {point, point}, .weight = weight, .normal = -1 * unit(inward(facet.cell, facet.side))};
  if (facet.other_cell < 0) return site;
  site.sides[1] = {facet.other_cell, mesh.simplex(facet.other_cell).weights_at(mesh.position(point))};
  // Weighting by each side's resistance keeps the penalty mild beside a thin, permeable layer.
  const double front_mm = surrogate.physics.front_length_mm(surrogate.horizon_days * model::seconds_per_day,
                                                            surrogate.mean_ratio);
  const auto resistance = [&](int cell, int side) {
    return std::min(1 / norm(inward(cell, side)), front_mm) /
           surrogate.physics.diffusivity_ratios[mesh.phases[cell]];
  };
  const double both = resistance(facet.cell, facet.side) + resistance(facet.other_cell, facet.other_side);
  site.flux_share = resistance(facet.cell, facet.side) / both;
  site.penalty = 8 / both;
  return site;
}

/// A cell's size over the length on which the field varies there at any time. A solid's flat cells are long
/// only along the front.
double coarseness(const model::Physics& physics, const Simplex& cell, double thinnest_front_mm) {
  const double top = physics.depth_mm(cell.corners());
  double size = cell.dimension == 3 ? 0 : cell.longest_edge();
  for (const model::Point corner : cell.corners()) size = std::max(size, physics.depth_mm(corner) - top);
  return size / std::max(thinnest_front_mm, top * 0.25);
}

/// A rule on each of the equal parts of a segment or a triangle whose edges are cut so often.
Rule repeated_rule(int dimension, int degree, int cuts) {
  const std::span<const model::QuadraturePoint> rule = model::quadrature_rule(dimension, degree);
  if (dimension == 3 || cuts == 1) return {rule.begin(), rule.end()};
  Rule all;
  for (int row = 0; row < (dimension == 1 ? 1 : cuts); ++row) {
    for (int part = 0; part < 2 * (cuts - row) - 1; part += 3 - dimension) {
      const int column = part / 2;
      for (const auto& [at, share] : rule) {
        const double u = (column + (part % 2 == 1 ? 1 - at[1] : at[1])) / cuts;
        const double v = (row + (part % 2 == 1 ? 1 - at[2] : at[2])) / cuts;
        all.push_back({{1 - u - v, u, v}, share / std::pow(cuts, dimension)});
      }
    }
  }
  return all;
}

/// An ITZ adds its own terms, and takes away those of the host that it displaces.
void add_sheets(std::vector<Site>& sites, const model::Surrogate& surrogate) {
  const model::Mesh& mesh = surrogate.mesh;
  for (const model::Sheet& sheet : mesh.sheets) {
    if (sheet.cell >= mesh.active_cells) break;
    const std::vector<double>& ratios = surrogate.physics.diffusivity_ratios;
    const int host = mesh.phases[sheet.cell];
    const double volume =
        mesh.volume_of(sheet) * std::min(1.0, mesh.room_in(sheet.cell) / model::side_bound(true) /
                                                  std::max(1 - ratios[sheet.phase] / ratios[host], 1e-9));
    for (const auto& [at, share] : model::quadrature_rule(2, 2)) {
      for (const int phase : {sheet.phase, host}) {
        if (!surrogate.physics.permeable(phase)) continue;
        sites.push_back(
            site_on(surrogate, {sheet.cell, sheet.side}, at, (phase == host ? -share : share) * volume));
        sites.back().sheet_phase = phase;
      }
    }
  }
}

/// Evenly distributed over a simplex.
model::CornerWeights random_position(int dimension, base::Random& random) {
  // The gaps between sorted random numbers.
  model::CornerWeights weights{1, 1, 1, 1};
  for (double& weight : std::span(weights).first(dimension)) weight = random.uniform();
  std::ranges::sort(weights);
  std::adjacent_difference(weights.begin(), weights.end(), weights.begin());
  return weights;
}

/// A tile then needs the outputs of few phases.
void sort_by_phase(std::span<Site> sites, const model::Mesh& mesh) {
  std::ranges::stable_sort(sites, {}, [&](const Site& site) {
    return std::minmax(
        {site.sheet_phase.value_or(mesh.phases[site.sides[0].cell]), mesh.phases[site.sides[1].cell]});
  });
}

/// Where the solution is expected to vary, over all times. Its heavy tail keeps some points in the unreached
/// depths.
double envelope(const model::Surrogate& surrogate, const Simplex& cell) {
  const model::Physics& physics = surrogate.physics;
  const double depth = (physics.depth_mm(cell.corners()) + physics.depth_mm(cell.centre())) / 2;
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
    return adapted ? coarseness(surrogate.physics, mesh.simplex(cell), thinnest_front_mm) : 0;
  };
  const auto cuts_of = [&](int cell) {
    return std::clamp(static_cast<int>(std::ceil(coarse(cell) / 6)), 1, 4);
  };
  std::vector<Site> sites;
  if (kind == Kind::interior) {
    for (int cell = 0; cell < mesh.active_cells; ++cell) {
      // Features that feed the layers can bend the field more than three points would show.
      const bool small = coarse(cell) < 2 && surrogate.feature_inputs == 0;
      const double measure = mesh.simplex(cell).measure();
      for (const auto& [at, share] : repeated_rule(mesh.dimension, small ? 2 : 4, cuts_of(cell)))
        sites.push_back({.sides = {{{cell, at}, {cell, at}}}, .weight = share * measure});
    }
    add_sheets(sites, surrogate);
  } else {
    for (const Facet& facet : facets_of(surrogate, kind)) {
      const int cuts = cuts_of(facet.cell) * (kind == Kind::exposed ? 2 : 1);
      const double measure = mesh.simplex(facet.cell).side(facet.side).measure();
      for (const auto& [at, share] : repeated_rule(mesh.dimension - 1, 2, cuts))
        sites.push_back(site_on(surrogate, facet, at, share * measure));
    }
  }
  sort_by_phase(sites, mesh);
  return sites;
}

std::vector<Site> random_sites(const model::Surrogate& surrogate, Kind kind, int count, int rounds,
                               std::uint64_t seed, bool adapted) {
  const model::Mesh& mesh = surrogate.mesh;
  const bool in_cells = kind == Kind::interior || kind == Kind::initial || kind == Kind::data;
  const std::vector<Facet> facets = in_cells ? std::vector<Facet>() : facets_of(surrogate, kind);
  std::vector<double> cumulative(in_cells ? mesh.active_cells : facets.size());
  double total = 0;
  for (int item = 0; item < std::ssize(cumulative); ++item) {
    const int cell = in_cells ? item : facets[item].cell;
    const Simplex simplex = mesh.simplex(cell);
    double priority = (in_cells ? simplex : simplex.side(facets[item].side)).measure();
    // Thin, permeable layers matter more than their area says.
    if (adapted && in_cells)
      priority = std::sqrt(priority * surrogate.physics.diffusivity_ratios[mesh.phases[cell]]);
    cumulative[item] = total += priority * (adapted ? envelope(surrogate, simplex) : 1);
  }
  base::Random random(seed, 10 + static_cast<int>(kind));
  std::vector<Site> sites;
  for (int round = 0; round < rounds && total > 0; ++round) {
    for (int i = 0; i < count; ++i) {
      // One point from each stratum.
      const auto item = static_cast<int>(
          std::ranges::lower_bound(cumulative, total * (i + random.uniform()) / count) - cumulative.begin());
      const MeshPoint point{item, random_position(mesh.dimension - (in_cells ? 0 : 1), random)};
      sites.push_back(in_cells ? Site{{point, point}, 1.0 / count}
                               : site_on(surrogate, facets[item], point.at, 1.0 / count));
    }
    sort_by_phase(std::span(sites).last(count), mesh);
  }
  return sites;
}

}  // namespace mesolith::pinn

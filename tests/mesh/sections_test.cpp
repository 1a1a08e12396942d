#include <gtest/gtest.h>

#include "base/random.hpp"
#include "mesh/packing/convex.hpp"
#include "mesh/packing/packing.hpp"
#include "mesh/plane/itz.hpp"
#include "mesh/plane/outlines.hpp"
#include "mesh/plane/tracing.hpp"
#include "model/geometry/locator.hpp"
#include "tests/support/meshing.hpp"

namespace mesolith::tests {
namespace {

using model::Boundary;
using model::Geometry;
using model::Point;

model::Recipe well_graded(int seed, double fraction) {
  return {{{150, 150}}, seed, fraction, {2.36, 4.75, 9.5, 19, 26.5}, {29.8, 42.3, 59.9, 84.7, 100}};
}

/// The aggregate share in each of some horizontal bands, from the polygons themselves.
std::vector<double> band_shares(const Geometry& geometry, const std::vector<double>& levels) {
  std::vector<double> shares(levels.size() - 1);
  for (const model::Region& region : geometry.regions) {
    for (std::size_t i = 0; i < shares.size() && geometry.phase_names[region.phase] == "natural"; ++i) {
      shares[i] +=
          signed_area(model::clip(model::clip(region.polygon, {0, 1}, levels[i + 1]), {0, -1}, -levels[i])) /
          (150 * (levels[i + 1] - levels[i]));
    }
  }
  return shares;
}

TEST(Compaction, ReachesThreeQuartersWithNoGradient) {
  constexpr int seeds = 12;
  std::vector<double> mean(4);
  for (int seed = 0; seed < seeds; ++seed) {
    const mesh::Packing packing = mesh::pack(well_graded(seed, 0.75));
    EXPECT_NEAR(visible_areas(packing.geometry)["natural"] / 22500, 0.75, 1e-3);
    EXPECT_LT(packing.composition.worst_sieve_points, 2);
    const auto shares = band_shares(packing.geometry, {0, 1, 75, 149, 150});
    for (int band = 0; band < 4; ++band) mean[band] += shares[band] / seeds;
  }
  EXPECT_NEAR(mean[1], mean[2], 0.015);
  EXPECT_LT(std::max(mean[0], mean[3]), 0.45) << "a mould leaves a skin of mortar";
}

TEST(Compaction, ASawnFaceHasNoSkin) {
  double edge = 0;
  for (int seed = 0; seed < 12; ++seed) {
    model::Recipe recipe = well_graded(seed, 0.7);
    recipe.boundary = Boundary::sawn;
    edge += band_shares(mesh::pack(recipe).geometry, {0, 1})[0] / 12;
  }
  EXPECT_NEAR(edge, 0.7, 0.06);
}

TEST(Particles, FollowTheirAngularityAndElongation) {
  const auto corners_and_slenderness = [](double angularity, double elongation) {
    model::Recipe recipe{{{100, 100}}, 1, 0.4, {3, 6}, {0, 100}, 0};
    recipe.natural = {0, 2680, {}, elongation, angularity};
    const auto regions = mesh::pack(recipe).geometry.regions;
    Point sum;
    for (const auto& [phase, polygon, body] : regions) {
      sum = sum + Point{1.0 * static_cast<double>(polygon.size()),
                        4 / M_PI * signed_area(polygon) / std::pow(mesh::least_width(polygon), 2)};
    }
    return (1 / static_cast<double>(regions.size())) * sum;
  };
  EXPECT_NEAR(corners_and_slenderness(1, 1.25).x, 4, 1e-9);
  EXPECT_NEAR(corners_and_slenderness(0, 1).x, 13.5, 0.5);
  EXPECT_NEAR(corners_and_slenderness(0, 2).y / corners_and_slenderness(0, 1).y, 2, 0.2);
}

TEST(Sections, RandomRecipesGiveSoundMeshes) {
  for (int seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    base::Random random(seed, 9);
    model::Recipe recipe = mixed_recipe(seed);
    recipe.outline = {{64, 64}, seed % 2 == 0 ? model::Shape::rectangle : model::Shape::disc};
    recipe.boundary = seed % 4 < 2 ? Boundary::cast : Boundary::sawn;
    recipe.aggregate_fraction = random.uniform(0.2, 0.68);
    recipe.passing_pct = {random.uniform(0, 25), random.uniform(30, 40), random.uniform(50, 95), 100};
    recipe.itz_thickness_mm = random.uniform(0.01, 0.2);
    recipe.slag.angularity = random.uniform();
    recipe.recycled.elongation = random.uniform(1, 1.6);
    mesh::Packing packing = mesh::pack(recipe);
    mesh::tidy_outlines(packing.geometry, "generated");
    expect_sound_mesh(packing.geometry, standard_physics(packing.geometry));
    auto areas = visible_areas(packing.geometry);
    const double drawn =
        areas["natural"] + areas["slag"] + areas["recycled"] + areas["itz4"] + areas["attached_mortar"];
    EXPECT_NEAR(drawn / recipe.outline.measure(), packing.composition.aggregate_fraction, 1e-6);
    EXPECT_NEAR(packing.composition.aggregate_fraction, recipe.aggregate_fraction, 0.005);
  }
}

TEST(GrownItz, WrapsConcaveAndTouchingOutlines) {
  const model::Polygon ell{{2, 2}, {2, 8}, {4, 8}, {4, 4}, {8, 4}, {8, 2}};
  Geometry geometry{{{12, 10}}, {"new_mortar", "natural"}, {{1, ell}, rectangle(1, {8, 2}, {10, 4})}};
  mesh::grow_itzs(geometry, {{"natural", "itz1"}}, 0.1);
  mesh::tidy_outlines(geometry, "grown");
  auto areas = visible_areas(geometry);
  EXPECT_NEAR(areas["natural"], 24, 1e-9);
  // The joined outline is 28 long, and has four more convex corners than concave ones.
  EXPECT_NEAR(areas["itz1"], 28 * 0.1 + 4 * 0.01, 1e-9);
}

template <class PhaseAt>
model::PhaseImage draw_image(int side, const PhaseAt& phase_at) {
  model::PhaseImage image{side, side, 20.0 / side, {"new_mortar", "natural", "attached_mortar"}};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) image.phases.push_back(phase_at(image.pixel_mm * Point{x + 0.5, y + 0.5}));
  }
  return image;
}

TEST(Tracing, KeepsAreasAndSmoothsSteps) {
  const Geometry geometry = mesh::trace(draw_image(400, [](Point p) {
    const double radius = norm(p - Point{9, 10});
    return p.x + p.y > 35.99 ? 2 : (radius < 7 && radius > 3 ? 1 : 0);
  }));
  auto areas = visible_areas(geometry);
  EXPECT_NEAR(areas["natural"], 40 * M_PI, 0.5);
  EXPECT_NEAR(areas["attached_mortar"], 8, 0.15);
  const model::Polygon& ring = geometry.regions.front().polygon;
  double length = norm(ring.front() - ring.back());
  for (std::size_t i = 1; i < ring.size(); ++i) length += norm(ring[i] - ring[i - 1]);
  EXPECT_NEAR(length, 14 * M_PI, 0.2);
  EXPECT_LT(ring.size(), 120);
}

TEST(Tracing, SurvivesPureNoise) {
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    base::Random random(seed);
    Geometry geometry = mesh::trace(draw_image(24, [&](Point) { return random.below(2 + seed % 2); }));
    mesh::grow_itzs(geometry, {{"natural", "itz1"}}, 0.05 * (seed % 7));
    mesh::tidy_outlines(geometry, "noise");
    expect_sound_mesh(geometry, standard_physics(geometry));
  }
}

}  // namespace
}  // namespace mesolith::tests

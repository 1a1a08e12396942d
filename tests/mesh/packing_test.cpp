#include "mesh/packing/packing.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/errors.hpp"
#include "mesh/plane/outlines.hpp"
#include "tests/support/meshing.hpp"

namespace mesolith::tests {
namespace {

using model::Point;

TEST(Packing, MeetsTheShareAndTheMixWithoutOverlap) {
  for (int seed = 0; seed < 12; ++seed) {
    mesh::Packing packing = mesh::pack(mixed_recipe(seed));
    mesh::tidy_outlines(packing.geometry, "generated");
    auto areas = visible_areas(packing.geometry);
    const double recycled = areas["recycled"] + areas["itz4"] + areas["attached_mortar"];
    const double drawn = areas["natural"] + areas["slag"] + recycled;
    EXPECT_NEAR(drawn / 3000, packing.composition.aggregate_fraction, 1e-9) << seed;
    EXPECT_NEAR(drawn / 3000, 0.62, 0.001) << seed;
    const double mass = 2680 * areas["natural"] + 3310 * areas["slag"] + 2450 * recycled;
    EXPECT_NEAR(2450 * recycled / mass, 0.4, 0.01) << seed;
    EXPECT_NEAR(3310 * areas["slag"] / mass, 0.15, 0.01) << seed;
    EXPECT_NEAR(areas["recycled"] / recycled, 0.65, 1e-6) << seed;
    for (const char* itz : {"itz1", "itz2", "itz3", "itz4", "itz5"}) EXPECT_GT(areas[itz], 0) << itz;
  }
}

TEST(Packing, StopsAtADeadline) {
  EXPECT_THROW(mesh::pack(mixed_recipe(1), base::Deadline(-1)), base::OutOfTime);
}

TEST(Packing, FollowsTheSieveCurveByLeastWidth) {
  const model::Recipe recipe{{{150, 150}}, 4, 0.65, {2.36, 5, 10, 20}, {20, 40, 70, 100}, 0};
  std::array<double, 4> passing{20, 20, 20, 20};
  for (const model::Region& region : mesh::pack(recipe).geometry.regions) {
    double width = 1e9;
    for (int step = 0; step < 2000; ++step) {
      const Point direction{std::cos(step * M_PI / 2000), std::sin(step * M_PI / 2000)};
      std::set<double> levels;
      for (const Point p : region.polygon) levels.insert(dot(p, direction));
      width = std::min(width, *levels.rbegin() - *levels.begin());
    }
    EXPECT_GT(width, 2.36);
    for (int i = 1; i < 4; ++i) {
      if (width <= 1.001 * recipe.sieves_mm[i])
        passing[i] += 80 * signed_area(region.polygon) / (0.65 * 22500);
    }
  }
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(passing[i], recipe.passing_pct[i], 1);
}

TEST(Packing, ItzsHaveTheirTrueThickness) {
  const model::Geometry geometry = mesh::pack({{{40, 40}}, 1, 0.1, {4, 6}, {0, 100}, 0.03}).geometry;
  const mesh::Painter painter(geometry);
  int edges = 0;
  for (const auto& [phase, outline, body] : geometry.regions) {
    for (std::size_t i = 1; geometry.phase_names[phase] == "natural" && i < outline.size(); ++i, ++edges) {
      const auto beyond = [&, &a = outline[i - 1], &b = outline[i]](double distance) {
        return geometry.phase_names[painter.phase_at(between(a, b, 0.5) + distance * outward_normal(a, b))];
      };
      EXPECT_EQ(beyond(0.0299), "itz1");
      EXPECT_EQ(beyond(0.0301), "new_mortar");
    }
  }
  EXPECT_GT(edges, 10);
}

TEST(Packing, TheSeedFixesTheSection) {
  const auto last_outline = [](int seed) {
    return mesh::pack(mixed_recipe(seed)).geometry.regions.back().polygon;
  };
  EXPECT_EQ(last_outline(3), last_outline(3));
  EXPECT_NE(last_outline(3), last_outline(4));
}

TEST(Packing, RefusesWhatCannotBeMet) {
  const auto changed = [](const auto& change) {
    model::Recipe recipe = mixed_recipe(1);
    change(recipe);
    return recipe;
  };
  EXPECT_THROW(mesh::pack(changed([](auto& r) { r.aggregate_fraction = 0.95; })), base::InputError);
  EXPECT_THROW(mesh::pack(changed([](auto& r) { r.recycled.mass_share = 0.8; })), base::InputError);
  EXPECT_THROW(mesh::pack(changed([](auto& r) { r.outline.size_mm.x = 3, r.outline.size_mm.y = 900; })),
               base::InputError);
  EXPECT_THROW(mesh::pack(changed([](auto& r) { r.outline.size_mm.x = r.outline.size_mm.y = 1e4; })),
               base::InputError);
}

}  // namespace
}  // namespace mesolith::tests

#include <gtest/gtest.h>

#include "mesh/packing/packing.hpp"
#include "mesh/packing/separation.hpp"
#include "mesh/solid/bodies.hpp"
#include "mesh/solid/plane_slice.hpp"
#include "mesh/solid/solid_mesher.hpp"
#include "model/geometry/locator.hpp"
#include "tests/support/meshing.hpp"

namespace mesolith::tests {
namespace {

using model::Geometry;
using model::Point;

model::Recipe solid_recipe(int seed) {
  model::Recipe recipe{{{20, 18, 20}, seed % 2 == 0 ? model::Shape::rectangle : model::Shape::cylinder},
                       seed,
                       0.45,
                       {3, 5, 7},
                       {20, 60, 100}};
  recipe.boundary = seed / 2 % 2 == 0 ? model::Boundary::cast : model::Boundary::sawn;
  recipe.recycled.mass_share = 0.4;
  recipe.slag.mass_share = 0.15;
  return recipe;
}

model::Region brick(int phase, Point low, Point high) {
  return {phase, {}, model::polyhedron_of({low, high})};
}

/// After cuts at levels and at random edges. Every cell must be positive, and only the specimen's faces bare.
std::vector<double> meshed_volumes(Geometry geometry) {
  geometry.coatings.clear();
  const model::Physics physics = physics_with(geometry, std::vector<double>(geometry.phase_names.size(), 1));
  mesh::SolidMesher mesher(geometry, physics);
  mesher.grade({0.5, 1}, {});
  model::Mesh mesh = mesher.quadratic(1e9);
  base::Random random(1);
  mesh::Cuts cuts;
  for (int cell = 0; cell < mesh.active_cells; ++cell) cuts.parts.push_back(random.uniform() < 0.03 ? 9 : 1);
  for (int node = 0; node < mesh.active_nodes; ++node) cuts.along_edges.push_back(random.uniform());
  mesher.refine(mesh, cuts);
  mesh = mesher.quadratic(1e9);
  int inverted = 0;
  for (int cell = 0; cell < mesh.cell_count(); ++cell) inverted += mesh.simplex(cell).measure() > 0 ? 0 : 1;
  EXPECT_EQ(inverted, 0);
  double bare = 0;
  for (const model::Facet& facet : active_facets(mesh, physics))
    bare += facet.other_cell < 0 ? mesh.simplex(facet.cell).side(facet.side).measure() : 0;
  for (const model::Face face : geometry.outline.faces()) bare -= geometry.outline.face_measure(face);
  EXPECT_NEAR(bare, 0, 1e-4);
  return phase_measures(mesh, static_cast<int>(geometry.phase_names.size()));
}

TEST(Solids, PackedParticlesKeepTheirShareAndTheirVolumesInTheMesh) {
  for (int seed = 0; seed < 4; ++seed) {
    const Geometry geometry = mesh::pack(solid_recipe(seed)).geometry;
    std::vector<double> drawn(geometry.phase_names.size());
    for (const model::Region& region : geometry.regions)
      drawn[region.phase] += signed_volume(region.polyhedron);
    const double total = std::reduce(drawn.begin(), drawn.end());
    EXPECT_NEAR(total / geometry.outline.measure(), 0.45, 0.005);
    drawn[0] = geometry.outline.measure() - total;
    // An overlap would show as missing volume.
    const std::vector<double> meshed = meshed_volumes(geometry);
    for (std::size_t phase = 0; phase < drawn.size(); ++phase)
      EXPECT_NEAR(meshed[phase], drawn[phase], 1e-3) << seed;
  }
}

TEST(Solids, TheSeedFixesThePacking) {
  const auto last = [](int seed) {
    return mesh::pack(solid_recipe(seed)).geometry.regions.back().polyhedron;
  };
  EXPECT_EQ(last(4), last(4));
  EXPECT_NE(last(4), last(8));
}

TEST(Solids, RegionsMayOverlapTouchNestAndReachOutside) {
  const std::vector<double> volumes = meshed_volumes(
      {{{10, 10, 10}},
       {"matrix", "layer", "first", "second", "core", "touching"},
       {brick(1, {-1, -1, -1}, {11, 2, 11}), brick(2, {1, 1, 1}, {5, 5, 5}), brick(3, {4, 4, 1}, {7, 7, 6}),
        brick(4, {2, 3, 2}, {3, 4, 3}), brick(5, {7, 5, 2}, {10, 8, 4})}});
  const std::array expected{1000.0 - 184 - 59 - 45 - 1 - 18, 184.0, 59.0, 45.0, 1.0, 18.0};
  for (std::size_t phase = 0; phase < expected.size(); ++phase)
    EXPECT_NEAR(volumes[phase], expected[phase], 1e-9);
}

/// A prism on an L, with its faces clockwise.
Geometry concave() {
  model::Polyhedron body{.faces = {{0, 1, 2, 3, 4, 5}, {11, 10, 9, 8, 7, 6}}};
  for (const double z : {2, 6}) {
    for (const Point p : model::Polygon{{1, 1}, {7, 1}, {7, 3}, {3, 3}, {3, 8}, {1, 8}})
      body.vertices.push_back({p.x, p.y, z});
  }
  for (int i = 0; i < 6; ++i) body.faces.push_back({i, i + 6, (i + 1) % 6 + 6, (i + 1) % 6});
  return {{{10, 10, 10}}, {"new_mortar", "natural"}, {{1, {}, body}}};
}

TEST(Solids, AConcaveBodyIsMeshedAndSliced) {
  Geometry geometry = concave();
  mesh::tidy_bodies(geometry, "given");
  EXPECT_NEAR(meshed_volumes(geometry)[1], 88, 1e-9);
  EXPECT_NEAR(visible_areas(mesh::plane_slice(geometry, 3))["natural"], 22, 1e-9);
  EXPECT_TRUE(mesh::plane_slice(geometry, 7).regions.empty());
}

TEST(Solids, FaultySurfacesAreRefusedByName) {
  const auto fault = [](const auto& spoil) {
    Geometry geometry = concave();
    spoil(geometry.regions[0].polyhedron);
    try {
      mesh::tidy_bodies(geometry, "given");
    } catch (const base::InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  EXPECT_NE(fault([](auto& body) { body.faces.pop_back(); }).find("regions[0] (phase 'natural') is open"),
            std::string::npos);
  EXPECT_NE(fault([](auto& body) { body.vertices[3].x = body.vertices[9].x = 0; }).find("self-crossing"),
            std::string::npos);
  EXPECT_NE(fault([](auto& body) { std::ranges::reverse(body.faces[3]); }).find("same way round"),
            std::string::npos);
}

TEST(Solids, SeparationFindsTheGapBetweenEdges) {
  // Two wedges whose ridges cross.
  const std::vector<Point> lower{{-1, 0, 0}, {1, 0, 0}, {0, -1, 1}, {0, -1, -1}};
  const std::vector<Point> upper{{0, 0, -1}, {0, 0, 1}, {1, 1, 0}, {-1, 1, 0}};
  for (const double gap : {0.1, -0.05}) {
    const mesh::Contact contact =
        mesh::separation(lower, upper, {0.1, gap, 0.2}, model::unit({0.2, 1, 0.1}), 0.2);
    EXPECT_NEAR(contact.gap, gap, 1e-3);
    EXPECT_NEAR(contact.normal.y, 1, 1e-3);
  }
}

TEST(Solids, MeansAtADepthEndWhereAnotherFaceIsNearer) {
  using enum model::Face;
  const auto mean_of = [](model::Shape shape, std::vector<model::Face> faces, const auto& function) {
    const Geometry geometry{{{10, 8, 10}, shape}, {"matrix"}};
    model::Physics physics = physics_with(geometry, {1});
    physics.exposed_faces = std::move(faces);
    const model::Mesh mesh = mesh::SolidMesher(geometry, physics).quadratic(1e9);
    const model::LineRule rule = model::Locator(mesh, physics).line_at(2);
    EXPECT_NEAR(rule.permeable_share.value_or(0), 1, 1e-6);
    double mean = 0;
    for (std::size_t i = 0; i < rule.points.size(); ++i)
      mean += rule.weights[i] * function(mesh.position(rule.points[i]));
    return mean;
  };
  const auto squared_radius = [](Point p) { return std::pow(p.x - 5, 2) + std::pow(p.z - 5, 2); };
  EXPECT_NEAR(mean_of(model::Shape::rectangle, {bottom, top, front}, [](Point p) { return p.z + p.y; }), 8,
              1e-6);
  EXPECT_NEAR(mean_of(model::Shape::cylinder, {top, rim}, squared_radius), 4.5, 0.002);
  EXPECT_NEAR(
      mean_of(model::Shape::cylinder, {rim, bottom}, [&](Point p) { return p.y + squared_radius(p); }), 14,
      0.003);
}

}  // namespace
}  // namespace mesolith::tests

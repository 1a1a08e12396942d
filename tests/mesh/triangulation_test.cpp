#include "model/geometry/locator.hpp"
#include "tests/support/meshing.hpp"

namespace mesolith::tests {
namespace {

using model::Geometry;

double wet_area(const model::Mesh& mesh) {
  double area = 0;
  for (int cell = 0; cell < mesh.active_cells; ++cell) area += mesh.simplex(cell).measure();
  return area;
}

TEST(Triangulation, ClipsOutlinesAndLetsLaterRegionsCover) {
  Geometry geometry{
      {{10, 10}}, {"mortar", "a", "b"}, {rectangle(1, {-5, 2}, {4, 6}), rectangle(2, {3, 5}, {12, 14})}};
  std::reverse(geometry.regions[0].polygon.begin(), geometry.regions[0].polygon.end());
  const auto areas = phase_measures(graded_mesh(geometry, physics_with(geometry, {1, 2, 3})), 3);
  EXPECT_NEAR(areas[1], 15, 1e-9);
  EXPECT_NEAR(areas[2], 35, 1e-9);
}

TEST(Triangulation, GapsUnderTheSnapDistanceAreClosed) {
  for (const auto& [gap, expected] : {std::pair{9e-7, 40.0}, {1e-4, 80.0002}}) {
    const Geometry geometry{{{10, 10}},
                            {"mortar", "stone"},
                            {rectangle(1, {5e-7, 4}, {5, 6}), rectangle(1, {5 + gap, 4}, {10, 6})}};
    EXPECT_NEAR(wet_area(graded_mesh(geometry, physics_with(geometry, {1, 0}))), expected, 1e-5);
  }
}

TEST(Triangulation, AggregatesThatTouchAtAPointSeal) {
  const Geometry geometry{
      {{10, 10}}, {"mortar", "stone"}, {rectangle(1, {0, 2}, {5, 4}), rectangle(1, {5, 4}, {10, 6})}};
  EXPECT_NEAR(wet_area(graded_mesh(geometry, physics_with(geometry, {1, 0}))), 30, 1e-9);
}

TEST(Locator, AveragesOverThePermeablePartOfALine) {
  const Geometry geometry{
      {{10, 10}}, {"mortar", "stone"}, {rectangle(1, {0, 2}, {4, 4}), rectangle(1, {0, 7}, {10, 8})}};
  const model::Physics physics = physics_with(geometry, {1, 0});
  const model::Mesh mesh = graded_mesh(geometry, physics);
  const model::Locator locator(mesh, physics);
  for (const auto& [depth, mean] : {std::pair{0.0, 100.0 / 3}, {3, 52}, {4, 100.0 / 3}, {10, 100.0 / 3}}) {
    const model::LineRule rule = locator.line_at(depth);
    double sum = 0;
    for (std::size_t i = 0; i < rule.points.size(); ++i)
      sum += rule.weights[i] * std::pow(mesh.position(rule.points[i]).x, 2);
    EXPECT_NEAR(sum, mean, 1e-9) << depth;
  }
  EXPECT_TRUE(locator.line_at(7.5).points.empty());
  EXPECT_FALSE(locator.find({2, 3}));
  EXPECT_TRUE(locator.find({4, 3}));
}

}  // namespace
}  // namespace mesolith::tests

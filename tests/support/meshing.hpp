#pragma once

#include <gtest/gtest.h>

#include <map>

#include "mesh/plane/grading.hpp"
#include "mesh/plane/outlines.hpp"
#include "mesh/quadratic.hpp"
#include "tests/support/sections.hpp"

namespace mesolith::tests {

inline model::Mesh graded_mesh(const model::Geometry& geometry, const model::Physics& physics) {
  mesh::Triangulation triangulation(geometry, physics);
  grade(triangulation, physics, {1, 3}, {0.8, 0.5});
  return mesh::make_quadratic(triangulation.triangles(), physics, 1e9);
}

/// Visible areas by phase name. They come from the triangulation, so overlaps would show as missing area.
inline std::map<std::string, double> visible_areas(const model::Geometry& geometry) {
  const model::Physics physics = standard_physics(geometry);
  const auto mesh = mesh::make_quadratic(mesh::Triangulation(geometry, physics).triangles(), physics, 1);
  const auto areas = phase_measures(mesh, static_cast<int>(geometry.phase_names.size()));
  std::map<std::string, double> named;
  for (std::size_t i = 0; i < areas.size(); ++i) named[geometry.phase_names[i]] = areas[i];
  return named;
}

/// Cells are counter-clockwise, lie within one phase each, fill the section, and share whole edges.
inline void expect_sound_mesh(const model::Geometry& geometry, const model::Physics& physics) {
  const model::Mesh mesh = graded_mesh(geometry, physics);
  const mesh::Painter painter(geometry);
  double area = 0;
  for (int cell = 0; cell < mesh.cell_count(); ++cell) {
    const model::Simplex triangle = mesh.simplex(cell);
    ASSERT_GT(signed_area(triangle.corners()), 0);
    area += triangle.measure();
    // A sliver within the snap distance may fall on either side of an outline.
    if (triangle.measure() < 2e-5 * triangle.longest_edge()) continue;
    for (const auto& point : model::quadrature_rule(2, 4)) {
      ASSERT_EQ(painter.phase_at(triangle.at({0, point.at[1] + 1e-3 * M_PI, point.at[2]})),
                mesh.phases[cell]);
    }
  }
  EXPECT_NEAR(area / geometry.outline.measure(), 1, 1e-8);
  for (const model::Facet& edge : active_facets(mesh, physics)) {
    if (edge.other_cell < 0) continue;
    ASSERT_EQ(mesh.nodes_of(edge.cell)[edge.side], mesh.nodes_of(edge.other_cell)[(edge.other_side + 1) % 3]);
    ASSERT_EQ(mesh.nodes_of(edge.cell)[(edge.side + 1) % 3], mesh.nodes_of(edge.other_cell)[edge.other_side]);
  }
}

}  // namespace mesolith::tests

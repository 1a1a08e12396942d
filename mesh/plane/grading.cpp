#include "mesh/plane/grading.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace mesolith::mesh {

void grade(Triangulation& triangulation, const model::Physics& physics, FrontLengths fronts,
           Grading grading) {
  const double section_limit = std::min(physics.outline.size_mm.x, physics.outline.size_mm.y) / 4;
  for (int before = 0; before != triangulation.triangles().count();) {
    const Triangles& triangles = triangulation.triangles();
    before = triangles.count();
    // A front takes some 20 triangles for each edge along the face, which shows at once what cannot
    // fit.
    if (std::max<double>(before, 20 * physics.exposed_length_mm() / (grading.size * fronts.first_mm)) >
        most_cells) {
      throw base::InputError(
          "a front only ", fronts.first_mm, " mm deep needs more than ", most_cells,
          " triangles in this section; check the units of the diffusivity and the reaction ",
          "rate, drop the earliest of output.times_days, or narrow the section");
    }
    std::vector<int> marked;
    for (int i = 0; i < before; ++i) {
      if (!physics.permeable(triangles.phases[i])) continue;
      const model::Triangle triangle = triangles.triangle(i);
      const double depth = triangle.depth_mm(physics);
      const double size = grading.size * fronts.scale_mm(depth, section_limit) *
                          (triangles.at_phase_corner(i) ? grading.corner : 1);
      if (std::max({triangle.edge_length(0), triangle.edge_length(1), triangle.edge_length(2)}) > size) {
        marked.push_back(i);
      }
    }
    triangulation.split(marked);
  }
}

}  // namespace mesolith::mesh

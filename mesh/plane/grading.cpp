#include "mesh/plane/grading.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace mesolith::mesh {

void grade(Triangulation& triangulation, const model::Physics& physics, FrontLengths fronts,
           Grading grading) {
  const double section_limit = physics.outline.least_size_mm() / 4;
  for (int before = 0; before != triangulation.triangles().count();) {
    const Triangles& triangles = triangulation.triangles();
    before = triangles.count();
    // A front takes some 20 triangles for each edge along the face, which shows at once what cannot
    // fit.
    if (std::max<double>(before, 20 * physics.exposed_measure() / (grading.size * fronts.first_mm)) >
        most_cells(2)) {
      throw base::InputError(
          "a front only ", fronts.first_mm, " mm deep needs more than ", most_cells(2),
          " triangles in this section; check the units of the diffusivity and the reaction ",
          "rate, drop the earliest of output.times_days, or narrow the section");
    }
    std::vector<int> marked;
    for (int i = 0; i < before; ++i) {
      if (!physics.permeable(triangles.phases[i])) continue;
      const model::Simplex triangle = triangles.simplex(i);
      const double depth = physics.depth_mm(triangle.corners());
      const double size = grading.size * fronts.scale_mm(depth, section_limit) *
                          (triangles.at_phase_corner(i) ? grading.corner : 1);
      if (triangle.longest_edge() > size) {
        marked.push_back(i);
      }
    }
    triangulation.split(marked);
  }
}

}  // namespace mesolith::mesh

#include "mesh/plane/section_mesher.hpp"

#include "mesh/plane/grading.hpp"
#include "mesh/quadratic.hpp"
#include "model/geometry/locator.hpp"

namespace mesolith::mesh {

model::Mesh SectionMesher::quadratic(double reach_mm) const {
  return make_quadratic(triangles(), physics_, reach_mm);
}

bool SectionMesher::joins_faces() const { return mesh::joins_faces(triangles(), physics_); }

void SectionMesher::grade(FrontLengths fronts, Grading grading) {
  mesh::grade(triangulation_, physics_, fronts, grading);
}

bool SectionMesher::replay(const std::vector<int>& splits) {
  triangulation_.replay(splits);
  return true;
}

void SectionMesher::refine(const model::Mesh& mesh, const Cuts& cuts) {
  const std::vector<double>& parts = cuts.parts;
  // Splits renumber the triangles, so each new one looks up the cell that it lies in, among those to be cut.
  constexpr double worth_a_cut = 1.3;
  model::Mesh wanted{.nodes = mesh.nodes};
  struct LargestAreas {
    double at_corner, elsewhere;
  };
  std::vector<LargestAreas> largest;
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    if (parts[cell] < worth_a_cut) continue;
    std::ranges::copy(mesh.nodes_of(cell), std::back_inserter(wanted.connectivity));
    wanted.phases.push_back(mesh.phases[cell]);
    // The field is singular at the corners of phases, so errors there fall far more slowly than elsewhere.
    // Small triangles around one point are few, and cheaper than a further round.
    const double area = worth_a_cut * mesh.simplex(cell).measure();
    largest.push_back(
        {.at_corner = area / std::pow(parts[cell], 2), .elsewhere = area / std::pow(parts[cell], 0.8)});
  }
  const model::Locator locator(wanted, physics_);
  for (int known = 0, pass = 0; pass < 16; ++pass) {
    const Triangles& triangles = triangulation_.triangles();
    std::vector<char> too_large(triangles.count());
#pragma omp parallel for schedule(dynamic, 512)
    for (int i = 0; i < triangles.count(); ++i) {
      const auto& corners = triangles.corners[i];
      if (!physics_.permeable(triangles.phases[i]) ||
          *std::max_element(corners.begin(), corners.end()) < known)
        continue;
      const model::Simplex triangle = triangles.simplex(i);
      const auto old = locator.find(triangle.centre());
      if (!old) continue;
      const auto [at_corner, elsewhere] = largest[old->cell];
      too_large[i] = triangle.measure() > (triangles.at_phase_corner(i) ? at_corner : elsewhere) ? 1 : 0;
    }
    std::vector<int> marked;
    for (int i = 0; i < triangles.count(); ++i) {
      if (too_large[i] != 0) marked.push_back(i);
    }
    known = static_cast<int>(triangles.vertices.size());
    if (marked.empty()) return;
    triangulation_.split(marked);
  }
}

}  // namespace mesolith::mesh

#pragma once

#include "mesh/mesher.hpp"
#include "mesh/plane/triangulation.hpp"

namespace mesolith::mesh {

/// Triangles over a section.
class SectionMesher : public Mesher {
 public:
  SectionMesher(const model::Geometry& geometry, const model::Physics& physics,
                const std::vector<model::Polygon>& contours = {})
      : physics_(physics), triangulation_(geometry, physics, contours) {}

  [[nodiscard]] const Triangles& triangles() const { return triangulation_.triangles(); }

  [[nodiscard]] const model::Physics& physics() const override { return physics_; }
  [[nodiscard]] int cell_count() const override { return triangles().count(); }
  [[nodiscard]] model::Mesh quadratic(double reach_mm) const override;
  [[nodiscard]] bool joins_faces() const override;
  void grade(FrontLengths fronts, Grading grading) override;
  void refine(const model::Mesh& mesh, const Cuts& cuts) override;
  [[nodiscard]] std::vector<int> splits() const override { return triangulation_.splits(); }
  bool replay(const std::vector<int>& splits) override;

 private:
  model::Physics physics_;
  Triangulation triangulation_;
};

}  // namespace mesolith::mesh

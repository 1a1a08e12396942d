#pragma once

#include "mesh/cells.hpp"
#include "mesh/mesher.hpp"

namespace mesolith::mesh {

/// Tetrahedra over a block or a cylinder.
class SolidMesher : public Mesher {
 public:
  SolidMesher(const model::Geometry& geometry, model::Physics physics);

  [[nodiscard]] const model::Physics& physics() const override { return physics_; }
  [[nodiscard]] int cell_count() const override { return cells_.count(); }
  [[nodiscard]] model::Mesh quadratic(double reach_mm) const override;
  [[nodiscard]] bool joins_faces() const override;
  void grade(FrontLengths fronts, Grading grading) override;
  void refine(const model::Mesh& mesh, const Cuts& cuts) override;
  [[nodiscard]] std::vector<int> splits() const override { return splits_; }
  bool replay(const std::vector<int>& splits) override;

 private:
  [[nodiscard]] std::vector<double> depths() const;
  /// Halves edges, each given as two vertices in turn, or after `levels_mark` cuts at depths in nm.
  void split(const std::vector<int>& numbers);

  model::Physics physics_;
  std::vector<model::Coating> coatings_;
  Tetrahedra cells_;
  /// Each list of `split` so far, ending in −1.
  std::vector<int> splits_;
};

}  // namespace mesolith::mesh

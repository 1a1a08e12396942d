#pragma once

#include "solver/core/space.hpp"

/// What a solid's ITZs add to the integrals over its cells.
namespace mesolith::solver {

/// A cell's shape functions on a sheet, with their gradients along it. The weights are volumes of ITZ.
class SheetValues : public CellValues<3> {
 public:
  SheetValues(const model::Mesh& mesh, const model::Sheet& sheet);

  /// What an ITZ's coefficient adds to that of the host which it displaces. A cell cannot lose more than it
  /// holds, so in a thin one a loss is limited.
  [[nodiscard]] double excess(double own, double host, bool of_gradients) const {
    return std::max(own - host, -host * room_ / model::side_bound(of_gradients));
  }

 private:
  double room_;
};

/// Both cells of a sheet that resists the flow across it, at the same points.
struct Barrier {
  Barrier(const model::Mesh& mesh, const model::Physics& physics, const model::Sheet& sheet);

  /// Their weights are areas times the conductance, in 1/mm.
  std::array<FaceValues, 2> sides;
};

/// ∫ conductance [φᵢ] [φⱼ] over all barriers, in a pattern of its own.
Sparse barrier_matrix(const model::Mesh& mesh, const model::Physics& physics);

}  // namespace mesolith::solver

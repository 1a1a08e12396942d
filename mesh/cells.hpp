#pragma once

#include <array>
#include <vector>

#include "model/geometry/simplex.hpp"

namespace mesolith::mesh {

/// Linear triangles or tetrahedra that fill a specimen.
template <int dimension>
struct Cells {
  using Corners = std::array<int, dimension + 1>;

  std::vector<model::Point> vertices;
  std::vector<Corners> corners;
  /// Across each side, as `model::side_nodes` numbers them; −1 outside the specimen.
  std::vector<Corners> neighbours;
  std::vector<int> phases;

  [[nodiscard]] int count() const { return static_cast<int>(corners.size()); }
  [[nodiscard]] model::Simplex simplex(int cell) const {
    model::Simplex shape{dimension};
    for (int corner = 0; corner <= dimension; ++corner)
      shape.points[corner] = vertices[corners[cell][corner]];
    return shape;
  }
};

using Tetrahedra = Cells<3>;

}  // namespace mesolith::mesh

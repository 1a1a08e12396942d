#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "mesh/cells.hpp"
#include "model/geometry/geometry.hpp"
#include "model/geometry/mesh.hpp"

namespace mesolith::mesh {

struct Triangles : Cells<2> {
  /// The vertices before this index are corners of phases, where the field may be singular.
  int outline_vertices = 0;

  [[nodiscard]] bool at_phase_corner(int i) const { return std::ranges::min(corners[i]) < outline_vertices; }
};

/// A constrained Delaunay triangulation that conforms to every phase boundary and can be refined. Thin layers
/// are filled with stretched triangles whose vertices face each other across the layer.
class Triangulation {
 public:
  /// `contours` are closed lines within phases, which edges follow too.
  Triangulation(const model::Geometry& geometry, const model::Physics& physics,
                const std::vector<model::Polygon>& contours = {});
  ~Triangulation();

  [[nodiscard]] const Triangles& triangles() const;
  /// Halves the longest edge of each of these triangles. Indices change.
  void split(const std::vector<int>& marked);
  /// The triangles of every split so far, each list ending in −1.
  [[nodiscard]] const std::vector<int>& splits() const { return splits_; }
  /// Repeats them on a new triangulation of the same section. Throws InputError if they do not fit it.
  void replay(const std::vector<int>& splits);

 private:
  class State;
  std::vector<int> splits_;
  std::unique_ptr<State> state_;
};

}  // namespace mesolith::mesh

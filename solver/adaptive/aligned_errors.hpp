#pragma once

#include <vector>

#include "model/geometry/mesh.hpp"
#include "solver/core/algebra.hpp"

namespace mesolith::solver {

/// A profile is a mean along lines of one depth, or in a solid over planes. Along such a line the cells'
/// errors mostly cancel, but not where they lie in rows under a straight front. This finds what is left.
class AlignedErrors {
 public:
  /// The mesh must outlive it.
  AlignedErrors(const model::Mesh& mesh, const model::Physics& physics);

  /// `swings` has the edges of each active cell in turn. The error has that value near the edge's
  /// lower-numbered end, and the opposite near its other. Returns, for each cell, the largest mean error
  /// along the lines that cross it.
  [[nodiscard]] std::vector<double> means_of(const Vector& swings) const;

 private:
  const model::Mesh& mesh_;
  int cell_nodes_;
  /// Thin bands of depth, below each exposed face in turn, stand for the lines. Of each cell's nodes in
  /// turn.
  std::vector<int> bands_;
  /// By cell, the mean length of the lines within it.
  std::vector<double> chords_;
  /// By band.
  Vector lengths_;
};

}  // namespace mesolith::solver

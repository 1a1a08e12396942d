#pragma once

#include <memory>

#include "mesh/sizing.hpp"
#include "model/solution.hpp"

namespace mesolith::mesh {

/// How a mesh is to be made finer.
struct Cuts {
  /// By active cell, into about how many.
  std::vector<double> parts;
  /// By the middle node of each edge, how much it needs halving. Only tetrahedra heed it.
  std::vector<double> along_edges;
};

/// A specimen's cells, which can be made finer.
class Mesher {
 public:
  virtual ~Mesher() = default;

  /// In the mesh's own coordinates.
  [[nodiscard]] virtual const model::Physics& physics() const = 0;
  [[nodiscard]] virtual int cell_count() const = 0;
  /// Its active cells are those joined to an exposed face through permeable cells that start above
  /// `reach_mm`. With an initial concentration, sealed pockets are active too. Throws InputError if no
  /// permeable cell is exposed.
  [[nodiscard]] virtual model::Mesh quadratic(double reach_mm) const = 0;

  /// Whether permeable cells join the first two exposed faces. Lines are not asked.
  [[nodiscard]] virtual bool joins_faces() const { return true; }

  /// The diffusivity ratio over all permeable cells. The least reach gives them with the least work.
  [[nodiscard]] double mean_ratio() const {
    return model::mean_ratio(quadratic(2 * model::snap_distance_mm), physics());
  }

  /// Refines by depth, from the coefficients alone. Throws InputError for a front too thin to resolve.
  virtual void grade(FrontLengths fronts, Grading grading) = 0;
  /// The mesh must be its last one.
  virtual void refine(const model::Mesh& mesh, const Cuts& cuts) = 0;

  /// What `replay` needs to make the same cells anew. It is empty where they are quickly found again.
  [[nodiscard]] virtual std::vector<int> splits() const { return {}; }
  /// Returns false if it starts anew instead. Throws InputError if they do not fit this specimen.
  virtual bool replay(const std::vector<int>& /*splits*/) { return false; }
};

inline base::InputError sealed_error() {
  return base::InputError("no permeable phase touches an exposed face; check exposure.faces and [phases]");
}

/// Of triangles or tetrahedra.
std::unique_ptr<Mesher> mesher_of(const model::Geometry& geometry, const model::Physics& physics);

/// The same, but of lines if a section varies with depth alone, and with the contours that slow phases need.
std::unique_ptr<Mesher> mesher_for(const model::SolveRequest& request);

}  // namespace mesolith::mesh

#pragma once

#include <optional>
#include <vector>

#include "model/geometry/box_tree.hpp"
#include "model/geometry/mesh.hpp"

namespace mesolith::model {

/// Quadrature along a line. The weights add up to 1, or there are no points.
struct LineRule {
  std::vector<MeshPoint> points;
  std::vector<double> weights;
  /// Of the line's length; empty where there is no line.
  std::optional<double> permeable_share;
};

/// Finds points and lines in the permeable cells of a mesh, which must outlive it.
class Locator {
 public:
  Locator(const Mesh& mesh, const Physics& physics);

  /// Empty in an impermeable phase. A point on an aggregate's outline counts as permeable.
  [[nodiscard]] std::optional<MeshPoint> find(Point p) const;
  /// The same for many, on all threads.
  [[nodiscard]] std::vector<std::optional<MeshPoint>> find(std::span<const Point> points) const;
  /// The rule for the mean over the permeable part of the line at a depth below the first exposed face. The
  /// line ends where an adjoining exposed face is nearer than the first.
  [[nodiscard]] LineRule line_at(double depth_mm) const;
  /// The far face, or where adjoining faces leave no line.
  [[nodiscard]] double deepest_line_mm() const;
  [[nodiscard]] bool lines_shrink() const { return outline_.disc() || start_exposed_ || end_exposed_; }

 private:
  void add_side(LineRule& rule, const Side& side, double depth_mm) const;

  const Mesh& mesh_;
  Outline outline_;
  Face face_;
  /// Whether the face at each end of the line is exposed.
  bool start_exposed_ = false;
  bool end_exposed_ = false;
  std::vector<int> cells_;
  BoxTree tree_;
};

}  // namespace mesolith::model

#pragma once

#include <optional>
#include <vector>

#include "model/geometry/box_tree.hpp"
#include "model/geometry/mesh.hpp"

namespace mesolith::model {

/// Quadrature at one depth: along a line of a section, or over a plane of a solid. The weights add up to 1,
/// or there are no points.
struct LineRule {
  std::vector<MeshPoint> points;
  std::vector<double> weights;
  /// Of the line's length or the plane's area; empty where there is no line.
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
  [[nodiscard]] bool lines_shrink() const { return faces_[0] == Face::rim || any_adjoin(faces_); }
  [[nodiscard]] int dimension() const { return mesh_.dimension; }

 private:
  [[nodiscard]] bool exposed(Face face) const { return std::ranges::count(faces_, face) > 0; }
  /// Each adds the points for one flat piece of the first face, and returns that piece's length or area.
  double add_line(LineRule& rule, Side side, double depth_mm) const;
  double add_plane(LineRule& rule, const Side& side, double depth_mm) const;

  const Mesh& mesh_;
  Outline outline_;
  /// The exposed ones.
  std::vector<Face> faces_;
  std::vector<int> cells_;
  BoxTree tree_;
};

}  // namespace mesolith::model

#include "model/geometry/locator.hpp"

#include <algorithm>
#include <numeric>

namespace mesolith::model {
namespace {

std::vector<int> permeable_cells(const Mesh& mesh, const Physics& physics) {
  std::vector<int> cells;
  for (int cell = 0; cell < mesh.cell_count(); ++cell) {
    if (physics.permeable(mesh.phases[cell])) cells.push_back(cell);
  }
  return cells;
}

std::vector<Box> boxes_of(const Mesh& mesh, const std::vector<int>& cells) {
  std::vector<Box> boxes;
  boxes.reserve(cells.size());
  for (const int cell : cells) boxes.push_back(bounds(mesh.triangle(cell).corners).grown(snap_distance_mm));
  return boxes;
}

MeshPoint local(const Triangle& triangle, int cell, Point p) {
  const Point offset = p - triangle.corners[0];
  return {cell, dot(triangle.gradient(1), offset), dot(triangle.gradient(2), offset)};
}

}  // namespace

Locator::Locator(const Mesh& mesh, const Physics& physics)
    : mesh_(mesh),
      outline_(physics.outline),
      face_(physics.exposed_faces.front()),
      cells_(permeable_cells(mesh, physics)),
      tree_(boxes_of(mesh, cells_)) {
  const auto exposed = [&](Face face) { return std::ranges::count(physics.exposed_faces, face) > 0; };
  const bool level = is_level(face_);
  start_exposed_ = exposed(level ? Face::left : Face::bottom);
  end_exposed_ = exposed(level ? Face::right : Face::top);
}

double Locator::deepest_line_mm() const {
  const int ends = static_cast<int>(start_exposed_) + static_cast<int>(end_exposed_);
  return std::min(outline_.extent_mm(face_), ends > 0 ? outline_.length_mm(face_) / ends : HUGE_VAL);
}

std::vector<std::optional<MeshPoint>> Locator::find(std::span<const Point> points) const {
  std::vector<std::optional<MeshPoint>> found(points.size());
#pragma omp parallel for schedule(dynamic, 1024)
  for (std::size_t i = 0; i < points.size(); ++i) found[i] = find(points[i]);
  return found;
}

std::optional<MeshPoint> Locator::find(Point p) const {
  std::optional<MeshPoint> best;
  double best_distance = snap_distance_mm;
  tree_.search({p, p}, [&](int item) {
    if (best_distance == 0) return;
    const Triangle triangle = mesh_.triangle(cells_[item]);
    const MeshPoint inside = local(triangle, cells_[item], p);
    if (inside.u >= 0 && inside.v >= 0 && inside.u + inside.v <= 1) {
      best = inside;
      best_distance = 0;
      return;
    }
    for (int edge = 0; edge < 3; ++edge) {
      const Point a = triangle.corners[edge];
      const Point b = triangle.corners[(edge + 1) % 3];
      const double side = cross(b - a, p - a);
      if (side * side > best_distance * best_distance * dot(b - a, b - a)) continue;
      const double share = std::clamp(foot_share(p, a, b), 0.0, 1.0);
      const double distance = norm(between(a, b, share) - p);
      if (distance > best_distance) continue;
      const auto uv = on_edge(edge, share);
      best = MeshPoint{cells_[item], uv[0], uv[1]};
      best_distance = distance;
    }
  });
  return best;
}

void Locator::add_side(LineRule& rule, const Side& side, double depth_mm) const {
  // An edge that lies on the line belongs to its deeper cell, except on the far face.
  const bool far_face = depth_mm >= outline_.extent_mm(face_);
  const auto beyond = [&](Point p) {
    return far_face ? side.depth(p) >= depth_mm : side.depth(p) > depth_mm;
  };
  const double gauss = std::sqrt(0.15);
  const std::array<std::array<double, 2>, 3> shares_and_weights{
      {{0.5 - gauss, 5}, {0.5, 8}, {0.5 + gauss, 5}}};

  tree_.search(bounds(std::array{side.start, side.end}), [&](int item) {
    const Triangle triangle = mesh_.triangle(cells_[item]);
    std::array<double, 2> crossings{};
    for (int edge = 0, found = 0; edge < 3; ++edge) {
      const Point a = triangle.corners[edge];
      const Point b = triangle.corners[(edge + 1) % 3];
      if (beyond(a) == beyond(b)) continue;
      const Point crossing = between(a, b, (depth_mm - side.depth(a)) / (side.depth(b) - side.depth(a)));
      crossings[found++] = std::clamp(foot_share(crossing, side.start, side.end), 0.0, 1.0);
    }
    const double length = std::abs(crossings[1] - crossings[0]);
    if (length * norm(side.end - side.start) < 1e-11) return;
    for (const auto& [share, weight] : shares_and_weights) {
      const Point p = between(side.start, side.end, std::lerp(crossings[0], crossings[1], share));
      rule.points.push_back(local(triangle, cells_[item], p));
      rule.weights.push_back(weight / 18 * length * norm(side.end - side.start));
    }
  });
}

LineRule Locator::line_at(double depth_mm) const {
  // A rim is known only to the snap distance, and at its centre the line would shrink to nothing.
  constexpr double margin = 3 * snap_distance_mm;
  if (outline_.disc()) depth_mm = std::clamp(depth_mm, margin, deepest_line_mm() - margin);
  LineRule rule;
  if (depth_mm > deepest_line_mm()) return rule;
  const double cut =
      std::min(depth_mm, outline_.length_mm(face_) / (start_exposed_ && end_exposed_ ? 2 : 1) - margin);
  double length = 0;
  for (Side side : outline_.sides(face_, depth_mm)) {
    const Point along = (1 / norm(side.end - side.start)) * (side.end - side.start);
    if (start_exposed_) side.start = side.start + cut * along;
    if (end_exposed_) side.end = side.end - cut * along;
    add_side(rule, side, depth_mm);
    length += norm(side.end - side.start);
  }
  const double total = std::accumulate(rule.weights.begin(), rule.weights.end(), 0.0);
  for (double& weight : rule.weights) weight /= total;
  rule.permeable_share = total / length;
  return rule;
}

}  // namespace mesolith::model

#include <algorithm>
#include <numeric>

#include "model/geometry/locator.hpp"

// The Locator's rules for means at a depth.
namespace mesolith::model {
namespace {

/// Where the edges of a cell cross a depth, in order around the cell. A side of it that lies at that depth
/// belongs to its deeper cell, except on the far face.
Polygon crossings(const Simplex& cell, const Side& side, double depth_mm, bool far_face) {
  const auto beyond = [&](Point p) {
    return far_face ? side.depth(p) >= depth_mm : side.depth(p) > depth_mm;
  };
  Polygon points;
  for (const Point a : cell.corners()) {
    for (const Point b : cell.corners()) {
      if (beyond(a) && !beyond(b))
        points.push_back(between(a, b, (depth_mm - side.depth(a)) / (side.depth(b) - side.depth(a))));
    }
  }
  if (points.size() == 4) std::swap(points[2], points[3]);
  return points;
}

}  // namespace

double Locator::deepest_line_mm() const {
  double deepest = outline_.extent_mm(faces_[0]);
  for (const Face face : faces_) {
    if (!any_adjoin({faces_[0], face})) continue;
    deepest =
        std::min(deepest, outline_.extent_mm(face) / (face != Face::rim && exposed(opposite(face)) ? 2 : 1));
  }
  return deepest;
}

double Locator::add_line(LineRule& rule, Side side, double depth_mm) const {
  const Face start = is_level(faces_[0]) ? Face::left : Face::bottom;
  const double cut = std::min(
      depth_mm, outline_.face_measure(faces_[0]) / (exposed(start) && exposed(opposite(start)) ? 2 : 1) -
                    3 * snap_distance_mm);
  const Point along = unit(side.end - side.start);
  if (exposed(start)) side.start = side.start + cut * along;
  if (exposed(opposite(start))) side.end = side.end - cut * along;
  const double whole = norm(side.end - side.start);
  const double gauss = std::sqrt(0.15);
  const std::array<std::array<double, 2>, 3> shares_and_weights{
      {{0.5 - gauss, 5}, {0.5, 8}, {0.5 + gauss, 5}}};

  tree_.search(bounds(std::array{side.start, side.end}), [&](int item) {
    const Simplex cell = mesh_.simplex(cells_[item]);
    const Polygon ends = crossings(cell, side, depth_mm, depth_mm >= outline_.extent_mm(faces_[0]));
    if (ends.empty()) return;
    const double from = std::clamp(foot_share(ends[0], side.start, side.end), 0.0, 1.0);
    const double to = std::clamp(foot_share(ends[1], side.start, side.end), 0.0, 1.0);
    const double length = std::abs(to - from) * whole;
    if (length < 1e-11) return;
    for (const auto& [share, weight] : shares_and_weights) {
      rule.points.push_back(
          {cells_[item], cell.weights_at(between(side.start, side.end, std::lerp(from, to, share)))});
      rule.weights.push_back(weight / 18 * length);
    }
  });
  return whole;
}

double Locator::add_plane(LineRule& rule, const Side& side, double depth_mm) const {
  // A square that is larger than the specimen is cut down to it, and to where no adjoining face is nearer.
  const double size = norm(outline_.size_mm);
  const Point middle = 0.5 * outline_.size_mm + (depth_mm - side.depth(0.5 * outline_.size_mm)) * side.normal;
  const Point first =
      size * unit(vector_product(side.normal, is_level(faces_[0]) ? Point{1, 0} : Point{0, 1}));
  const Point second = vector_product(side.normal, first);
  Polygon patch{middle + first, middle + second, middle - first, middle - second};
  std::vector<Side> limits;
  for (const Face face : outline_.faces()) {
    const bool nearer = exposed(face) && (face == Face::rim || any_adjoin({faces_[0], face}));
    for (Side limit : outline_.sides(face)) {
      limit.offset -= nearer ? depth_mm : 0;
      patch = clip(patch, -1 * limit.normal, limit.offset);
      if (nearer && limit.normal != side.normal) limits.push_back(limit);
    }
  }
  std::erase_if(limits, [&](const Side& limit) {
    return std::ranges::all_of(patch, [&](Point p) { return limit.depth(p) > snap_distance_mm; });
  });

  tree_.search(bounds(patch), [&](int item) {
    const Simplex cell = mesh_.simplex(cells_[item]);
    Polygon piece = crossings(cell, side, depth_mm, false);
    for (const Side& limit : limits) {
      if (std::ranges::any_of(piece, [&](Point p) { return limit.depth(p) < 0; }))
        piece = clip(piece, -1 * limit.normal, limit.offset);
    }
    for (std::size_t i = 2; i < piece.size(); ++i) {
      const Simplex triangle{2, {piece[0], piece[i - 1], piece[i]}};
      const double area = triangle.measure();
      for (const auto& [at, weight] : quadrature_rule(2, 2)) {
        rule.points.push_back({cells_[item], cell.weights_at(triangle.at(at))});
        rule.weights.push_back(weight * area);
      }
    }
  });
  return norm(vector_area(patch));
}

LineRule Locator::line_at(double depth_mm) const {
  // A rim and a solid's faces are known only to the snap distance, and a line may shrink to nothing.
  constexpr double margin = 3 * snap_distance_mm;
  LineRule rule;
  if (depth_mm > deepest_line_mm()) return rule;
  if (outline_.round() || outline_.solid())
    depth_mm = std::clamp(depth_mm, margin, deepest_line_mm() - margin);
  double whole = 0;
  for (const Side& side : outline_.sides(faces_[0], depth_mm))
    whole += outline_.solid() ? add_plane(rule, side, depth_mm) : add_line(rule, side, depth_mm);
  const double total = std::accumulate(rule.weights.begin(), rule.weights.end(), 0.0);
  for (double& weight : rule.weights) weight /= total;
  rule.permeable_share = total / whole;
  return rule;
}

}  // namespace mesolith::model

#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace mesolith::model {

/// A position or a direction, in mm. y runs up from the bottom face, and a section lies at z = 0.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;
  friend bool operator==(const Point&, const Point&) = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Point operator*(double scale, Point a) { return {scale * a.x, scale * a.y, scale * a.z}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
/// Its part along z.
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline Point vector_product(Point a, Point b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, cross(a, b)};
}
inline double norm(Point a) { return std::sqrt(dot(a, a)); }
inline Point unit(Point a) { return (1 / norm(a)) * a; }
inline Point between(Point a, Point b, double share) { return a + share * (b - a); }
/// The unit normal to the right of a → b: outward on a counter-clockwise outline.
inline Point outward_normal(Point a, Point b) { return (1 / norm(b - a)) * Point{b.y - a.y, a.x - b.x}; }
/// Where the foot of p's perpendicular falls on the line a → b: 0 at a, 1 at b.
inline double foot_share(Point p, Point a, Point b) { return dot(p - a, b - a) / dot(b - a, b - a); }

using Polygon = std::vector<Point>;

/// Positive for a counter-clockwise outline.
inline double signed_area(std::span<const Point> outline) {
  double twice = 0;
  for (std::size_t i = 2; i < outline.size(); ++i) {
    twice += cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
  }
  return twice / 2;
}

/// An axis-aligned box, empty by default.
struct Box {
  static constexpr double far = std::numeric_limits<double>::max();
  Point low{far, far, far};
  Point high{-far, -far, -far};

  void include(Point p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  [[nodiscard]] Box grown(double margin) const {
    return {low - Point{margin, margin, margin}, high + Point{margin, margin, margin}};
  }
  [[nodiscard]] bool meets(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
           low.z <= other.high.z && other.low.z <= high.z;
  }
  /// Its rectangle in the plane.
  [[nodiscard]] Polygon outline() const {
    return {{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}};
  }
};

inline Box bounds(std::span<const Point> points) {
  Box box;
  for (const Point p : points) box.include(p);
  return box;
}

}  // namespace mesolith::model

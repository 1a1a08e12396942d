#include "model/geometry/outline.hpp"

#include <numbers>

namespace mesolith::model {
namespace {

/// The polygon of a disc's or a cylinder's rim.
struct Rim {
  explicit Rim(const Outline& outline)
      : across(outline.disc() ? &Point::y : &Point::z), sides(outline.disc() ? 512 : 128) {
    centre.x = centre.*across = outline.size_mm.x / 2;
  }
  [[nodiscard]] Point direction(double angle) const {
    Point unit{std::cos(angle)};
    unit.*across = std::sin(angle);
    return unit;
  }

  /// With x, it spans the circle's plane.
  double Point::*across;
  int sides;
  double step = 2 * std::numbers::pi / sides;
  Point centre;
};

Side straight_face(Point size, Face face) {
  switch (face) {
    case Face::bottom:
      return {{0, 0}, {size.x, 0}, {0, 1}, 0};
    case Face::top:
      return {{0, size.y}, {size.x, size.y}, {0, -1}, size.y};
    case Face::left:
      return {{0, 0}, {0, size.y}, {1, 0}, 0};
    case Face::right:
      return {{size.x, 0}, {size.x, size.y}, {-1, 0}, size.x};
    case Face::front:
      return {.normal = {0, 0, 1}};
    default:
      return {.normal = {0, 0, -1}, .offset = size.z};
  }
}

}  // namespace

std::vector<Face> Outline::faces() const {
  using enum Face;
  if (round()) return disc() ? std::vector{rim} : std::vector{bottom, top, rim};
  return solid() ? std::vector{bottom, top, left, right, front, back} : std::vector{bottom, top, left, right};
}

std::vector<Side> Outline::sides(Face face, double depth_mm) const {
  if (face != Face::rim) {
    const Side side = straight_face(size_mm, face);
    return {
        {side.start + depth_mm * side.normal, side.end + depth_mm * side.normal, side.normal, side.offset}};
  }
  const Rim rim(*this);
  const auto corner = [&](int i) {
    return rim.centre + (rim.centre.x - depth_mm) / std::cos(rim.step / 2) *
                            rim.direction((i % rim.sides - 0.5) * rim.step);
  };
  std::vector<Side> sides;
  for (int i = 0; i < rim.sides; ++i) {
    const Point outward = rim.direction(i * rim.step);
    sides.push_back({corner(i), corner(i + 1), -1 * outward, rim.centre.x + dot(outward, rim.centre)});
  }
  return sides;
}

std::vector<Side> Outline::sides() const {
  std::vector<Side> all;
  for (const Face face : faces()) std::ranges::copy(sides(face), std::back_inserter(all));
  return all;
}

Polyhedron Outline::polyhedron() const {
  Polyhedron body = polyhedron_of(box());
  for (const Side& side : sides()) body = clip(body, -1 * side.normal, side.offset);
  return body;
}

double Outline::depth_mm(Face face, Point p) const {
  if (face != Face::rim) return straight_face(size_mm, face).depth(p);
  const Rim rim(*this);
  const Point radius{p.x - rim.centre.x, p.*rim.across - rim.centre.x};
  return rim.centre.x - norm(radius) * std::cos(std::remainder(std::atan2(radius.y, radius.x), rim.step));
}

double Outline::extent_mm(Face face) const {
  return face == Face::rim ? size_mm.x / 2 : std::abs(dot(straight_face(size_mm, face).normal, size_mm));
}

double Outline::least_size_mm() const {
  return std::min({size_mm.x, size_mm.y, solid() ? size_mm.z : HUGE_VAL});
}

double Outline::face_measure(Face face) const {
  return (face == Face::rim ? 2 : 1) * measure() / extent_mm(face);
}

double Outline::measure() const {
  const Rim rim(*this);
  return size_mm.x * size_mm.y * (solid() ? size_mm.z : 1) *
         (round() ? rim.sides * std::tan(rim.step / 2) / 4 : 1);
}

bool Outline::contains(Point p) const {
  constexpr double margin = snap_distance_mm / 2;
  return box().grown(margin).meets({p, p}) && (!round() || depth_mm(Face::rim, p) >= -margin);
}

}  // namespace mesolith::model

#pragma once

#include "mesh/packing/particle.hpp"

namespace mesolith::mesh {

/// A rigid convex polyhedron, with the members that packing asks of a `Particle`.
class SolidParticle {
 public:
  static constexpr int dimension = 3;

  /// A random shape of size 1, with its corners on an ellipsoid.
  SolidParticle(Kind kind, const model::Aggregate& aggregate, base::Random& random);

  void resize(double size_mm);
  /// Shifts it, and turns it about the axis `turn` by twice the arc tangent of half that vector's length.
  void move(Point shift, Point turn = {});
  static Point random_turn(base::Random& random);

  [[nodiscard]] Kind kind() const { return kind_; }
  /// The side of the smallest square hole that it passes lengthwise.
  [[nodiscard]] double size_mm() const { return size_mm_; }
  [[nodiscard]] double measure() const { return volume_; }
  /// Of a cube's face, if the cube had its volume.
  [[nodiscard]] double area() const { return area_; }
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] Point centre() const { return centre_; }
  [[nodiscard]] std::span<const Point> corners() const { return body_.vertices; }
  [[nodiscard]] const model::Polyhedron& outline() const { return body_; }
  [[nodiscard]] bool contains(Point p) const;
  /// `axis` is one that served before, or nothing.
  [[nodiscard]] Contact contact(const SolidParticle& other, double enough, Point shift = {},
                                Point axis = {}) const;

 private:
  Kind kind_;
  model::Polyhedron body_;
  Point centre_;
  double size_mm_ = 0;
  double volume_ = 0;
  double area_ = 0;
  double radius_ = 0;
};

}  // namespace mesolith::mesh

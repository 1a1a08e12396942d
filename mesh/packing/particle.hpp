#pragma once

#include <array>
#include <span>

#include "base/random.hpp"
#include "mesh/packing/separation.hpp"
#include "model/geometry/geometry.hpp"

namespace mesolith::mesh {

using model::Point;
using model::Polygon;

enum class Kind { natural, recycled, slag };
constexpr int kind_count = 3;
constexpr std::array<const char*, kind_count> kind_names{"natural", "recycled", "slag"};

/// A rigid convex polygon.
class Particle {
 public:
  static constexpr int dimension = 2;

  /// A random shape of least width 1, with its corners on an ellipse.
  Particle(Kind kind, const model::Aggregate& aggregate, base::Random& random);

  void resize(double least_width_mm);
  /// Shifts the particle and turns it about its centre, by twice the arc tangent of half `turn.z`.
  void move(Point shift, Point turn = {});
  static Point random_turn(base::Random& random);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] double size_mm() const { return size_mm_; }
  [[nodiscard]] double measure() const { return area_; }
  [[nodiscard]] double area() const { return area_; }
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] Point centre() const { return centre_; }
  [[nodiscard]] std::span<const Point> corners() const { return {corners_.data(), count_}; }
  [[nodiscard]] Polygon outline() const { return {corners().begin(), corners().end()}; }
  [[nodiscard]] bool contains(Point p) const;
  /// The separating-axis test, with the other shifted. It may stop early with any gap of at least `enough`.
  [[nodiscard]] Contact contact(const Particle& other, double enough, Point shift = {},
                                Point /*axis*/ = {}) const;

 private:
  static constexpr int most_corners = 15;
  [[nodiscard]] Contact contact_on_own_edges(const Particle& other, double enough) const;

  Kind kind_;
  std::size_t count_ = 0;
  std::array<Point, most_corners> corners_;
  std::array<Point, most_corners> normals_;
  Point centre_;
  double size_mm_ = 0;
  double area_ = 0;
  double radius_ = 0;
};

}  // namespace mesolith::mesh

#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "model/geometry/polyhedron.hpp"

namespace mesolith::model {

/// A vertex this close to another vertex, an edge or a face is meant to lie on it.
constexpr double snap_distance_mm = 1e-6;

/// A rectangle with a length along z is a block. A cylinder stands along y.
enum class Shape : int { rectangle, disc, cylinder };
constexpr std::array<std::string_view, 3> shape_names{"rectangle", "disc", "cylinder"};

/// A disc has only its rim. The front is at z = 0.
enum class Face : int { bottom, top, left, right, rim, front, back };
constexpr std::array<std::string_view, 7> face_names{"bottom", "top",   "left", "right",
                                                     "rim",    "front", "back"};

constexpr bool is_level(Face face) { return face == Face::bottom || face == Face::top; }

/// A rim is its own.
constexpr Face opposite(Face face) {
  using enum Face;
  return std::array{top, bottom, right, left, rim, back, front}[static_cast<int>(face)];
}

/// Whether two of them meet.
inline bool any_adjoin(const std::vector<Face>& faces) {
  return std::ranges::any_of(faces,
                             [&](Face face) { return face != faces[0] && face != opposite(faces[0]); });
}

/// A flat piece of a face, moved in by some depth. depth(p) = normal · p + offset, from the face itself.
struct Side {
  /// In a section, its ends.
  Point start;
  Point end;
  Point normal;
  double offset = 0;
  [[nodiscard]] double depth(Point p) const { return dot(normal, p) + offset; }
};

/// The outline of a specimen, whose bounding box starts at the origin. A rim is a regular polygon around its
/// circle: a disc's has 512 sides and 0.001 % more area, and a cylinder's 128 sides and 0.02 % more.
struct Outline {
  Point size_mm;
  Shape shape = Shape::rectangle;

  [[nodiscard]] bool solid() const { return shape == Shape::cylinder || size_mm.z > 0; }
  [[nodiscard]] int dimension() const { return solid() ? 3 : 2; }
  [[nodiscard]] bool disc() const { return shape == Shape::disc; }
  [[nodiscard]] bool round() const { return shape != Shape::rectangle; }
  [[nodiscard]] std::string_view name() const {
    return solid() && !round() ? "block" : shape_names[static_cast<int>(shape)];
  }
  [[nodiscard]] Box box() const { return {{0, 0}, size_mm}; }
  [[nodiscard]] std::vector<Face> faces() const;
  [[nodiscard]] std::vector<Side> sides(Face face, double depth_mm = 0) const;
  /// Of all faces.
  [[nodiscard]] std::vector<Side> sides() const;
  /// Of a solid.
  [[nodiscard]] Polyhedron polyhedron() const;
  /// Negative outside.
  [[nodiscard]] double depth_mm(Face face, Point p) const;
  /// The depth of the opposite face, or of a rim's centre.
  [[nodiscard]] double extent_mm(Face face) const;
  /// The least of its width, height and any length.
  [[nodiscard]] double least_size_mm() const;
  /// A face's length in a section, or its area on a solid.
  [[nodiscard]] double face_measure(Face face) const;
  /// A section's area or a solid's volume.
  [[nodiscard]] double measure() const;
  [[nodiscard]] bool contains(Point p) const;
};

}  // namespace mesolith::model

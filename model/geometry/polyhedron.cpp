#include "model/geometry/polyhedron.hpp"

#include <map>
#include <numbers>

#include "model/geometry/outline.hpp"

namespace mesolith::model {
namespace {

/// A vertex that nearly lies on a cut stands for the crossing, which would otherwise double it.
constexpr double near = snap_distance_mm / 4;

/// Walks a loop of `count` vertices, and calls `keep(i)` for those that are not above a cut, and
/// `cross(i, next, share)` for the edges through it.
void walk_cut(std::size_t count, const auto& height_of, const auto& keep, const auto& cross) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t next = (i + 1) % count;
    const double here = height_of(i);
    const double there = height_of(next);
    if (here <= near) keep(i);
    if (std::min(here, there) < -near && std::max(here, there) > near) cross(i, next, here / (here - there));
  }
}

/// Orders the vertices of a convex face counter-clockwise about its normal.
void sort_around(std::vector<int>& face, const std::vector<Point>& vertices, Point normal) {
  Point centre;
  for (const int vertex : face) centre = centre + (1.0 / static_cast<double>(face.size())) * vertices[vertex];
  const Point first = vertices[face[0]] - centre;
  const Point second = vector_product(normal, first);
  std::ranges::sort(face, {}, [&](int vertex) {
    return std::atan2(dot(vertices[vertex] - centre, second), dot(vertices[vertex] - centre, first));
  });
}

}  // namespace

Polygon Polyhedron::polygon(const std::vector<int>& face) const {
  Polygon points;
  points.reserve(face.size());
  for (const int vertex : face) points.push_back(vertices[vertex]);
  return points;
}

Polyhedron polyhedron_of(const Box& box) {
  Polyhedron body{
      .faces = {{0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  for (const double z : {box.low.z, box.high.z}) {
    for (const double y : {box.low.y, box.high.y}) {
      for (const double x : {box.low.x, box.high.x}) body.vertices.push_back({x, y, z});
    }
  }
  return body;
}

Point vector_area(std::span<const Point> polygon) {
  Point twice;
  for (std::size_t i = 2; i < polygon.size(); ++i)
    twice = twice + vector_product(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  return 0.5 * twice;
}

double signed_volume(const Polyhedron& body) {
  double volume = 0;
  for (const std::vector<int>& face : body.faces)
    volume += dot(vector_area(body.polygon(face)), body.vertices[face[0]] - body.vertices[0]) / 3;
  return volume;
}

// From inside, the faces fill the whole sphere of directions. Their solid angles are Van Oosterom and
// Strackee's.
bool contains(const Polyhedron& body, Point p) {
  double angle = 0;
  for (const std::vector<int>& face : body.faces) {
    const Point a = body.vertices[face[0]] - p;
    for (std::size_t i = 2; i < face.size(); ++i) {
      const Point b = body.vertices[face[i - 1]] - p;
      const Point c = body.vertices[face[i]] - p;
      angle +=
          2 * std::atan2(dot(a, vector_product(b, c)), norm(a) * norm(b) * norm(c) + dot(a, b) * norm(c) +
                                                           dot(b, c) * norm(a) + dot(c, a) * norm(b));
    }
  }
  return angle > 2 * std::numbers::pi;
}

Polygon clip(const Polygon& polygon, Point normal, double level) {
  Polygon kept;
  walk_cut(
      polygon.size(), [&](std::size_t i) { return dot(normal, polygon[i]) - level; },
      [&](std::size_t i) { kept.push_back(polygon[i]); },
      [&](std::size_t i, std::size_t next, double share) {
        kept.push_back(between(polygon[i], polygon[next], share));
      });
  return kept;
}

Polyhedron clip(const Polyhedron& body, Point normal, double level) {
  const auto height = [&](Point p) { return dot(normal, p) - level; };
  if (std::ranges::all_of(body.vertices, [&](Point p) { return height(p) <= near; })) return body;
  if (std::ranges::all_of(body.vertices, [&](Point p) { return height(p) >= -near; })) return {};
  Polyhedron kept;
  std::vector<int> cap;
  // A vertex counts as an edge from itself to itself.
  std::map<std::pair<int, int>, int> vertex_on_edge;
  const auto vertex_on = [&](int a, int b, double share) {
    const auto [entry, fresh] = vertex_on_edge.try_emplace(std::minmax(a, b), kept.vertices.size());
    if (fresh &&
        height(kept.vertices.emplace_back(between(body.vertices[a], body.vertices[b], share))) >= -near)
      cap.push_back(entry->second);
    return entry->second;
  };
  for (const std::vector<int>& face : body.faces) {
    std::vector<int> loop;
    walk_cut(
        face.size(), [&](std::size_t i) { return height(body.vertices[face[i]]); },
        [&](std::size_t i) { loop.push_back(vertex_on(face[i], face[i], 0)); },
        [&](std::size_t i, std::size_t next, double share) {
          loop.push_back(vertex_on(face[i], face[next], share));
        });
    if (loop.size() > 2) kept.faces.push_back(std::move(loop));
  }
  sort_around(cap, kept.vertices, normal);
  kept.faces.push_back(std::move(cap));
  return kept;
}

}  // namespace mesolith::model

#include "mesh/solid/surfaces.hpp"

#include <map>
#include <set>
#include <utility>

#include "mesh/solid/face_triangles.hpp"
#include "model/geometry/box_tree.hpp"

namespace mesolith::mesh {
namespace {

using model::Point;
using model::Polygon;
using Segment = std::array<Point, 2>;

constexpr double snap = model::snap_distance_mm;

/// A convex face.
struct Flat {
  Polygon outline;
  /// The region's index, or −1 for the specimen.
  int owner = 0;
  Point normal;

  [[nodiscard]] double height(Point p) const { return dot(normal, p - outline[0]); }
  [[nodiscard]] Point outward(std::size_t edge) const {
    return unit(vector_product(outline[(edge + 1) % outline.size()] - outline[edge], normal));
  }
  [[nodiscard]] bool holds(const Polygon& other) const {
    return std::ranges::all_of(other, [&](Point p) { return std::abs(height(p)) < snap; });
  }
};

bool has_width(const Polygon& polygon) {
  const model::Box box = model::bounds(polygon);
  return polygon.size() > 2 && norm(model::vector_area(polygon)) > snap * norm(box.high - box.low);
}

std::vector<Flat> faces_inside(const model::Geometry& geometry) {
  std::vector<Flat> flats;
  const std::vector<model::Side> sides = geometry.outline.sides();
  const auto add = [&](const model::Polyhedron& body, int owner) {
    const bool inside =
        std::ranges::all_of(body.vertices, [&](Point p) { return geometry.outline.contains(p); });
    for (const std::vector<int>& face : body.faces) {
      Polygon outline = body.polygon(face);
      const Point normal = unit(model::vector_area(outline));
      for (std::size_t i = 0; i < sides.size() && !inside; ++i)
        outline = model::clip(outline, -1 * sides[i].normal, sides[i].offset);
      if (has_width(outline)) flats.push_back({std::move(outline), owner, normal});
    }
  };
  add(geometry.outline.polyhedron(), -1);
  for (int region = 0; region < std::ssize(geometry.regions); ++region)
    add(geometry.regions[region].polyhedron, region);
  return flats;
}

model::BoxTree tree_of(const std::vector<Flat>& flats) {
  std::vector<model::Box> boxes;
  boxes.reserve(flats.size());
  for (const Flat& flat : flats) boxes.push_back(model::bounds(flat.outline).grown(snap));
  return model::BoxTree(boxes);
}

/// Adds the convex parts of a polygon that a face in its plane leaves uncovered.
void add_uncovered(std::vector<Polygon>& parts, const Polygon& whole, const Flat& cover) {
  const std::size_t before = parts.size();
  Polygon rest = whole;
  for (std::size_t edge = 0; edge < cover.outline.size(); ++edge) {
    const Point outward = cover.outward(edge);
    const double level = dot(outward, cover.outline[edge]);
    if (Polygon part = model::clip(rest, -1 * outward, -level); has_width(part))
      parts.push_back(std::move(part));
    rest = model::clip(rest, outward, level);
  }
  if (has_width(rest)) return;
  parts.resize(before);
  parts.push_back(whole);
}

/// Where two faces lie on each other, the earlier one stays.
std::vector<Flat> without_doubles(const std::vector<Flat>& flats) {
  const model::BoxTree tree = tree_of(flats);
  std::vector<Flat> kept;
  for (int i = 0; i < std::ssize(flats); ++i) {
    const Flat& flat = flats[i];
    std::vector<Polygon> parts{flat.outline};
    tree.search(model::bounds(flat.outline), [&](int other) {
      if (flats[other].owner >= flat.owner || !flats[other].holds(flat.outline)) return;
      for (const Polygon& part : std::exchange(parts, {})) add_uncovered(parts, part, flats[other]);
    });
    for (Polygon& part : parts) kept.push_back({std::move(part), flat.owner, flat.normal});
  }
  return kept;
}

/// Adds the part of a segment in a face's plane that lies on the face. It may be a point.
void add_within(std::vector<Segment>& segments, const Flat& flat, Segment segment) {
  for (std::size_t edge = 0; edge < flat.outline.size(); ++edge) {
    const Point outward = flat.outward(edge);
    const double first = dot(outward, segment[0] - flat.outline[edge]);
    const double second = dot(outward, segment[1] - flat.outline[edge]);
    if (std::min(first, second) > snap / 2) return;
    if (std::max(first, second) > snap / 2)
      segment[first > second ? 0 : 1] =
          between(segment[0], segment[1], std::clamp(first / (first - second), 0.0, 1.0));
  }
  segments.push_back(segment);
}

/// Adds the lines and points at which another face meets this one.
void add_meeting(std::vector<Segment>& segments, const Flat& flat, const Polygon& other) {
  const bool level = flat.holds(other);
  std::vector<Point> met;
  for (std::size_t i = 0; i < other.size(); ++i) {
    const Segment edge{other[i], other[(i + 1) % other.size()]};
    const double here = flat.height(edge[0]);
    const double there = flat.height(edge[1]);
    if (level) {
      add_within(segments, flat, edge);
    } else if (std::abs(here) < snap / 2) {
      met.push_back(edge[0]);
    } else if (std::abs(there) >= snap / 2 && here * there < 0) {
      met.push_back(between(edge[0], edge[1], here / (here - there)));
    }
  }
  for (std::size_t i = 0; i < met.size(); ++i) {
    if (i > 0 || met.size() == 1) add_within(segments, flat, {met[i > 0 ? i - 1 : 0], met[i]});
  }
}

/// Where the segments on one face cross each other.
void add_crossings(std::vector<Point>& points, const std::vector<Segment>& segments, Point normal) {
  std::vector<model::Box> boxes;
  boxes.reserve(segments.size());
  for (const Segment& segment : segments) boxes.push_back(model::bounds(segment).grown(snap));
  const model::BoxTree tree(boxes);
  // The share of the way along the second at which it crosses the first one's line, or NaN.
  const auto share_at = [&](const Segment& line, const Segment& segment) {
    const Point across = unit(vector_product(line[1] - line[0], normal));
    const double here = dot(across, segment[0] - line[0]);
    const double there = dot(across, segment[1] - line[0]);
    return std::min(here, there) < -snap && std::max(here, there) > snap ? here / (here - there) : NAN;
  };
  for (int i = 0; i < std::ssize(segments); ++i) {
    tree.search(boxes[i], [&](int j) {
      if (j < i && !std::isnan(share_at(segments[i], segments[j]) + share_at(segments[j], segments[i])))
        points.push_back(between(segments[i][0], segments[i][1], share_at(segments[j], segments[i])));
    });
  }
}

/// Points within the snap distance of each other become one vertex.
class Vertices {
 public:
  Vertices(std::vector<Point> points, double spacing_mm)
      : spacing_mm_(spacing_mm),
        points_(distinct(std::move(points))),
        tree_(boxes_of(points_)),
        vertex_of_(points_.size(), -1) {
    for (int i = 0; i < std::ssize(points_); ++i) {
      if (vertex_of_[i] >= 0) continue;
      tree_.search({points_[i], points_[i]}, [&](int other) {
        if (vertex_of_[other] < 0) vertex_of_[other] = static_cast<int>(positions.size());
      });
      positions.push_back(points_[i]);
    }
  }

  /// Those on a segment between two of the points, in order and with both ends.
  [[nodiscard]] std::vector<int> along(const Segment& segment) {
    const std::array ends{at(segment[0]), at(segment[1])};
    if (ends[0] == ends[1]) return {ends[0]};
    const Point a = positions[ends[0]];
    const Point b = positions[ends[1]];
    std::set<std::pair<double, int>> passed;
    tree_.search(model::bounds(segment), [&](int point) {
      const int vertex = vertex_of_[point];
      const double share = foot_share(positions[vertex], a, b);
      if (vertex != ends[0] && vertex != ends[1] && share > 0 && share < 1 &&
          norm(between(a, b, share) - positions[vertex]) < snap)
        passed.emplace(share, vertex);
    });
    std::vector<int> chain{ends[0]};
    for (const auto& [share, vertex] : passed) extend(chain, vertex);
    extend(chain, ends[1]);
    return chain;
  }

  /// Adds a triangular grid over a face, clear of the piece's edges and vertices.
  void spread_over(const Flat& flat, FaceParts& piece) {
    const Point origin = flat.outline[0];
    const Point second = -1 * flat.outward(0);
    const Point first = vector_product(second, flat.normal);
    model::Box span;
    for (const Point p : flat.outline) span.include({dot(p - origin, first), dot(p - origin, second)});
    const double row_mm = spacing_mm_ * std::sqrt(0.75);
    const double clearance = 0.6 * spacing_mm_;
    if (span.high.y < row_mm + clearance) return;
    // No edge is much longer than the spacing, so it is enough to keep clear of the vertices.
    std::vector<model::Box> taken;
    for (const std::vector<int>& part : piece) {
      for (const int vertex : part)
        taken.push_back(model::Box{positions[vertex], positions[vertex]}.grown(0.8 * spacing_mm_));
    }
    const model::BoxTree tree(taken);
    for (int row = 1; row * row_mm < span.high.y; ++row) {
      for (int column = 0; span.low.x + column * spacing_mm_ < span.high.x; ++column) {
        const Point p =
            origin + (span.low.x + (column + row % 2 / 2.0) * spacing_mm_) * first + row * row_mm * second;
        bool clear = true;
        for (std::size_t edge = 0; edge < flat.outline.size(); ++edge)
          clear = clear && dot(flat.outward(edge), flat.outline[edge] - p) > clearance;
        tree.search({p, p}, [&](int near) {
          clear = clear && norm(between(taken[near].low, taken[near].high, 0.5) - p) > 0.8 * spacing_mm_;
        });
        if (!clear) continue;
        piece.push_back({static_cast<int>(positions.size())});
        positions.push_back(p);
      }
    }
  }

  std::vector<Point> positions;

 private:
  /// By an edge to that vertex, in even steps.
  void extend(std::vector<int>& chain, int end) {
    const auto [a, b] = std::minmax({chain.back(), end});
    const auto steps = static_cast<int>(std::ceil(norm(positions[a] - positions[b]) / (1.4 * spacing_mm_)));
    if (steps > 1) {
      const auto [entry, fresh] = first_step_on_edge_.try_emplace({a, b}, positions.size());
      for (int step = 1; step < steps; ++step) {
        if (fresh)
          positions.push_back(between(positions[a], positions[b], static_cast<double>(step) / steps));
        chain.push_back(entry->second + (end == b ? step : steps - step) - 1);
      }
    }
    chain.push_back(end);
  }
  static std::array<double, 3> key(Point p) { return {p.x, p.y, p.z}; }
  static std::vector<Point> distinct(std::vector<Point> points) {
    std::ranges::sort(points, {}, key);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
  }
  static std::vector<model::Box> boxes_of(const std::vector<Point>& points) {
    std::vector<model::Box> boxes;
    boxes.reserve(points.size());
    for (const Point p : points) boxes.push_back(model::Box{p, p}.grown(snap));
    return boxes;
  }
  [[nodiscard]] int at(Point p) const {
    return vertex_of_[std::ranges::lower_bound(points_, key(p), {}, key) - points_.begin()];
  }

  double spacing_mm_;
  std::map<std::pair<int, int>, int> first_step_on_edge_;
  std::vector<Point> points_;
  model::BoxTree tree_;
  std::vector<int> vertex_of_;
};

FaceParts piece_of(const Flat& flat, const std::vector<Segment>& meetings, Vertices& vertices) {
  std::vector<int> loop;
  for (std::size_t i = 0; i < flat.outline.size(); ++i) {
    const std::vector<int> chain =
        vertices.along({flat.outline[i], flat.outline[(i + 1) % flat.outline.size()]});
    loop.insert(loop.end(), chain.begin(), chain.end() - 1);
  }
  if (loop.size() < 3) return {};
  FaceParts piece{loop};
  // A vertex counts as an edge from itself to itself.
  std::set<std::pair<int, int>> listed;
  const auto list = [&](int a, int b) {
    listed.emplace(a, a);
    listed.emplace(b, b);
    return listed.insert(std::minmax(a, b)).second;
  };
  for (std::size_t i = 0; i < loop.size() && !meetings.empty(); ++i)
    list(loop[i], loop[(i + 1) % loop.size()]);
  for (const Segment& segment : meetings) {
    const std::vector<int> chain = vertices.along(segment);
    if (chain.size() == 1 && listed.emplace(chain[0], chain[0]).second) piece.push_back(chain);
    for (std::size_t i = 1; i < chain.size(); ++i) {
      if (list(chain[i - 1], chain[i])) piece.push_back({chain[i - 1], chain[i]});
    }
  }
  vertices.spread_over(flat, piece);
  return piece;
}

}  // namespace

Surfaces surfaces_of(const model::Geometry& geometry, double spacing_mm) {
  const std::vector<Flat> flats = without_doubles(faces_inside(geometry));
  const model::BoxTree tree = tree_of(flats);
  std::vector<std::vector<Segment>> meetings(flats.size());
  std::vector<Point> points;
  for (std::size_t i = 0; i < flats.size(); ++i) {
    const Flat& flat = flats[i];
    tree.search(model::bounds(flat.outline), [&](int other) {
      if (flats[other].owner != flat.owner) add_meeting(meetings[i], flat, flats[other].outline);
    });
    points.insert(points.end(), flat.outline.begin(), flat.outline.end());
    for (const Segment& segment : meetings[i]) points.insert(points.end(), segment.begin(), segment.end());
    add_crossings(points, meetings[i], flat.normal);
  }
  Vertices vertices(std::move(points), spacing_mm);
  Surfaces surfaces;
  for (std::size_t i = 0; i < flats.size(); ++i) {
    if (const FaceParts piece = piece_of(flats[i], meetings[i], vertices); !piece.empty())
      add_triangles(surfaces.triangles, piece, vertices.positions, flats[i].normal);
  }
  surfaces.vertices = std::move(vertices.positions);
  return surfaces;
}

}  // namespace mesolith::mesh

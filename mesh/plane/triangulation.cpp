#include "mesh/plane/triangulation.hpp"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_face_base_with_info_2.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>

#include "base/errors.hpp"
#include "mesh/plane/noding.hpp"
#include "mesh/plane/outlines.hpp"

namespace mesolith::mesh {
namespace {

using model::Point;

struct VertexInfo {
  int index = -1;
};
constexpr int outside = -1;
constexpr int unlabelled = -2;

struct FaceInfo {
  int index = -1;
  int phase = outside;
};

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Cdt = CGAL::Constrained_Delaunay_triangulation_2<
    Kernel,
    CGAL::Triangulation_data_structure_2<
        CGAL::Triangulation_vertex_base_with_info_2<VertexInfo, Kernel>,
        CGAL::Constrained_triangulation_face_base_2<
            Kernel, CGAL::Triangulation_face_base_with_info_2<FaceInfo, Kernel>>>,
    CGAL::Exact_predicates_tag>;
using Face = Cdt::Face_handle;
using Vertex = Cdt::Vertex_handle;

Point position(Vertex vertex) { return {vertex->point().x(), vertex->point().y()}; }

model::Simplex triangle_of(Face face) {
  return {2, {position(face->vertex(0)), position(face->vertex(1)), position(face->vertex(2))}};
}

void insert_graph(Cdt& cdt, const PlanarGraph& graph) {
  std::vector<Cdt::Point> points;
  points.reserve(graph.points.size());
  for (const Point p : graph.points) points.emplace_back(p.x, p.y);
  std::vector<std::pair<std::size_t, std::size_t>> segments;
  segments.reserve(graph.segments.size());
  for (const auto& [a, b] : graph.segments) segments.emplace_back(a, b);
  cdt.insert_constraints(points.begin(), points.end(), segments.begin(), segments.end());
}

/// Gives each patch between constraints the phase found at the centre of its largest triangle, the place
/// least open to rounding.
template <class PhaseAt>
void label_patches(Cdt& cdt, const PhaseAt& phase_at) {
  for (const Face face : cdt.finite_face_handles()) face->info().phase = unlabelled;
  std::vector<Face> patch;
  for (const Face seed : cdt.finite_face_handles()) {
    if (seed->info().phase != unlabelled) continue;
    patch.assign(1, seed);
    seed->info().phase = 0;
    model::Simplex largest = triangle_of(seed);
    for (std::size_t next = 0; next < patch.size(); ++next) {
      const Face face = patch[next];
      if (triangle_of(face).measure() > largest.measure()) largest = triangle_of(face);
      for (int i = 0; i < 3; ++i) {
        const Face neighbour = face->neighbor(i);
        if (face->is_constrained(i) || neighbour->info().phase != unlabelled) continue;
        neighbour->info().phase = 0;
        patch.push_back(neighbour);
      }
    }
    const int phase = phase_at(largest.centre());
    for (const Face face : patch) face->info().phase = phase;
  }
}

/// The edges that part two phases or bound the section. Covered outlines would only add slivers.
PlanarGraph visible_outlines(const Cdt& cdt) {
  PlanarGraph graph;
  const auto index_of = [&](Vertex vertex) {
    if (vertex->info().index < 0) {
      vertex->info().index = static_cast<int>(graph.points.size());
      graph.points.push_back(position(vertex));
    }
    return vertex->info().index;
  };
  // CGAL's own edge order depends on addresses, and so would the mesh.
  for (const Face face : cdt.finite_face_handles()) {
    for (int i = 0; i < 3; ++i) {
      if (face->info().phase <= face->neighbor(i)->info().phase) continue;
      graph.segments.push_back({index_of(face->vertex(Cdt::ccw(i))), index_of(face->vertex(Cdt::cw(i)))});
    }
  }
  return graph;
}

}  // namespace

class Triangulation::State {
 public:
  State(const model::Geometry& geometry, model::Physics physics, const std::vector<model::Polygon>& contours)
      : physics_(std::move(physics)) {
    Cdt painted;
    insert_graph(painted, node_outlines(geometry));
    const Painter painter(geometry);
    label_patches(painted,
                  [&](Point p) { return geometry.outline.contains(p) ? painter.phase_at(p) : outside; });
    PlanarGraph graph = visible_outlines(painted);
    for (const model::Polygon& contour : contours) {
      const auto first = static_cast<int>(graph.points.size());
      const auto count = static_cast<int>(contour.size());
      graph.points.insert(graph.points.end(), contour.begin(), contour.end());
      for (int i = 0; i < count; ++i) graph.segments.push_back({first + i, first + (i + 1) % count});
    }
    // Inside this frame the faces are ordinary constraints, and rounding on them cannot dent the convex hull.
    for (const Point p : geometry.outline.box().grown(norm(geometry.outline.size_mm)).outline())
      graph.points.push_back(p);
    insert_graph(cdt_, graph);
    for (const Vertex vertex : cdt_.finite_vertex_handles()) number(vertex);
    triangles_.outline_vertices = static_cast<int>(vertices_.size());
    Face hint;
    label_patches(cdt_, [&](Point p) {
      hint = painted.locate({p.x, p.y}, hint);
      return hint->info().phase;
    });
    unchecked_ = vertices_;
    finish();
  }

  [[nodiscard]] const Triangles& triangles() const { return triangles_; }

  void split(const std::vector<int>& marked) {
    for (const int index : marked) {
      const model::Simplex triangle = triangles_.simplex(index);
      int longest = 0;
      for (int edge = 1; edge < 3; ++edge) {
        if (triangle.side(edge).measure() > triangle.side(longest).measure()) longest = edge;
      }
      const auto& corners = triangles_.corners[index];
      // A triangle that an earlier insertion has changed is left for the next pass.
      Face face;
      if (!cdt_.is_face(vertices_[corners[0]], vertices_[corners[1]], vertices_[corners[2]], face)) continue;
      split_edge(face, face->index(vertices_[corners[(longest + 2) % 3]]), 0.5);
    }
    finish();
  }

 private:
  void number(Vertex vertex) {
    vertex->info().index = static_cast<int>(vertices_.size());
    vertices_.push_back(vertex);
    triangles_.vertices.push_back(position(vertex));
  }

  /// Splits the edge opposite corner i, and keeps the labels right.
  void split_edge(Face face, int i, double share) {
    const Vertex from = face->vertex(Cdt::ccw(i));
    const Vertex to = face->vertex(Cdt::cw(i));
    const Point p = between(position(from), position(to), share);
    // Rounding may put the point beside the edge, which must not fold a sliver over.
    const double length = norm(position(to) - position(from));
    if (std::min(share, 1 - share) * length < 1e-7) return;
    for (const Face side : {face, face->neighbor(i)}) {
      if (triangle_of(side).measure() < 1e-9 * length) return;
    }
    const int left_phase = face->info().phase;
    const int right_phase = face->neighbor(i)->info().phase;
    const bool constrained = face->is_constrained(i);
    const Vertex vertex = cdt_.insert({p.x, p.y}, Cdt::EDGE, face, i);
    number(vertex);
    // Only triangles around the new vertex have changed. Turning counter-clockwise from `to`, they lie to the
    // left of the old edge until `from` is met.
    Face around = vertex->face();
    while (constrained && around->vertex(Cdt::ccw(around->index(vertex))) != to) {
      around = around->neighbor(Cdt::ccw(around->index(vertex)));
    }
    const Face first = around;
    int phase = left_phase;
    do {
      const int at = around->index(vertex);
      if (around->vertex(Cdt::ccw(at)) == from) phase = right_phase;
      around->info().phase = phase;
      around = around->neighbor(Cdt::ccw(at));
    } while (around != first);
    unchecked_.push_back(vertex);
  }

  /// An angle near 180° spoils gradients, and a constraint opposite it forbids the flip that would cure it.
  /// The foot of the perpendicular turns it into two right angles, which are harmless however thin the
  /// triangle.
  bool drop_perpendicular(Face face) {
    if (face->info().phase == outside || !physics_.permeable(face->info().phase)) return false;
    for (int i = 0; i < 3; ++i) {
      if (!face->is_constrained(i)) continue;
      const Point apex = position(face->vertex(i));
      const Point a = position(face->vertex(Cdt::ccw(i)));
      const Point b = position(face->vertex(Cdt::cw(i)));
      constexpr double widest_cosine = -0.85;
      if (dot(a - apex, b - apex) > widest_cosine * norm(a - apex) * norm(b - apex)) continue;
      const std::size_t before = vertices_.size();
      split_edge(face, i, foot_share(apex, a, b));
      return vertices_.size() > before;
    }
    return false;
  }

  void drop_perpendiculars_around(Vertex vertex) {
    auto face = cdt_.incident_faces(vertex);
    for (auto last = face; !drop_perpendicular(face);) {
      if (++face == last) return;
    }
    unchecked_.push_back(vertex);
  }

  void finish() {
    // A new foot can face a further layer. The limit ends chains that would circle a narrow ring.
    for (int pass = 0; pass < 12; ++pass) {
      for (const Vertex vertex : std::exchange(unchecked_, {})) drop_perpendiculars_around(vertex);
    }
    unchecked_.clear();
    list_triangles();
  }

  void list_triangles() {
    int count = 0;
    for (const Face face : cdt_.finite_face_handles())
      face->info().index = face->info().phase == outside ? -1 : count++;
    triangles_.corners.resize(count);
    triangles_.neighbours.resize(count);
    triangles_.phases.resize(count);
    for (const Face face : cdt_.finite_face_handles()) {
      const int index = face->info().index;
      if (index < 0) continue;
      triangles_.phases[index] = face->info().phase;
      for (int i = 0; i < 3; ++i) {
        triangles_.corners[index][i] = face->vertex(i)->info().index;
        triangles_.neighbours[index][i] = face->neighbor(Cdt::cw(i))->info().index;
      }
    }
  }

  model::Physics physics_;
  Cdt cdt_;
  std::vector<Vertex> vertices_;
  std::vector<Vertex> unchecked_;
  Triangles triangles_;
};

Triangulation::Triangulation(const model::Geometry& geometry, const model::Physics& physics,
                             const std::vector<model::Polygon>& contours)
    : state_(std::make_unique<State>(geometry, physics, contours)) {}

Triangulation::~Triangulation() = default;

const Triangles& Triangulation::triangles() const { return state_->triangles(); }

void Triangulation::split(const std::vector<int>& marked) {
  state_->split(marked);
  splits_.insert(splits_.end(), marked.begin(), marked.end());
  splits_.push_back(-1);
}

void Triangulation::replay(const std::vector<int>& splits) {
  std::vector<int> marked;
  for (const int triangle : splits) {
    if (triangle >= triangles().count()) throw base::InputError("the checkpoint does not fit this section");
    triangle < 0 ? split(std::exchange(marked, {})) : marked.push_back(triangle);
  }
}

}  // namespace mesolith::mesh

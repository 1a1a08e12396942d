#include "mesh/solid/bodies.hpp"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Polygon_mesh_processing/triangulate_hole.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/convex_hull_3.h>

#include <map>
#include <numbers>

#include "base/errors.hpp"

namespace mesolith::mesh {
namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Surface = CGAL::Surface_mesh<Kernel::Point_3>;
using Face = std::vector<int>;
using model::Point;

std::vector<Kernel::Point_3> to_cgal(std::span<const Point> points) {
  std::vector<Kernel::Point_3> result;
  result.reserve(points.size());
  for (const Point p : points) result.emplace_back(p.x, p.y, p.z);
  return result;
}

/// Files often give each face vertices of its own.
void join_equal_vertices(model::Polyhedron& body) {
  std::map<std::array<double, 3>, int> index_at;
  std::vector<Point> vertices;
  for (Face& face : body.faces) {
    for (int& vertex : face) {
      const Point p = body.vertices[vertex];
      const auto [entry, fresh] = index_at.try_emplace({p.x, p.y, p.z}, vertices.size());
      if (fresh) vertices.push_back(p);
      vertex = entry->second;
    }
    face.erase(std::unique(face.begin(), face.end()), face.end());
    if (face.size() > 1 && face.front() == face.back()) face.pop_back();
  }
  std::erase_if(body.faces, [](const Face& face) { return face.size() < 3; });
  body.vertices = std::move(vertices);
}

bool is_flat_and_convex(const model::Polygon& polygon) {
  const Point normal = unit(model::vector_area(polygon));
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point inward = unit(vector_product(normal, polygon[(i + 1) % polygon.size()] - polygon[i]));
    const auto inside = [&](Point p) { return dot(inward, p - polygon[i]) > -model::snap_distance_mm / 100; };
    if (!(std::abs(dot(normal, polygon[i] - polygon[0])) < model::snap_distance_mm / 100) ||
        !std::ranges::all_of(polygon, inside))
      return false;
  }
  return true;
}

/// Empty if the face has no area.
std::vector<Face> triangles_of(const model::Polyhedron& body, const Face& face) {
  if (face.size() == 3) return {face};
  std::vector<CGAL::Triple<int, int, int>> found;
  CGAL::Polygon_mesh_processing::triangulate_hole_polyline(to_cgal(body.polygon(face)),
                                                           std::back_inserter(found));
  std::vector<Face> triangles;
  triangles.reserve(found.size());
  for (const auto& triple : found) {
    Face places{triple.first, triple.second, triple.third};
    std::ranges::sort(places);
    triangles.push_back({face[places[0]], face[places[1]], face[places[2]]});
  }
  return triangles;
}

/// Returns what is wrong with it, if anything.
std::string tidy(model::Polyhedron& body) {
  join_equal_vertices(body);
  Surface surface;
  for (const Kernel::Point_3& p : to_cgal(body.vertices)) surface.add_vertex(p);
  std::vector<Face> faces;
  for (const Face& face : body.faces) {
    const std::vector<Face> triangles = triangles_of(body, face);
    for (const Face& triangle : triangles) {
      const auto at = [&](int corner) { return Surface::Vertex_index(triangle[corner]); };
      if (surface.add_face(at(0), at(1), at(2)) == Surface::null_face())
        return "has faces that do not all run the same way round, or more than two at one edge";
    }
    const std::vector<Face> kept =
        is_flat_and_convex(body.polygon(face)) ? std::vector<Face>{face} : triangles;
    faces.insert(faces.end(), kept.begin(), kept.end());
  }
  if (faces.empty() || !CGAL::is_closed(surface)) return "is open; every edge must join two faces";
  if (CGAL::Polygon_mesh_processing::does_self_intersect(surface))
    return "is self-crossing, or has a face with no area";
  body.faces = std::move(faces);
  if (signed_volume(body) < 0) std::ranges::for_each(body.faces, std::ranges::reverse);
  return "";
}

}  // namespace

std::vector<Point> spread_over_sphere(int count) {
  std::vector<Point> points;
  points.reserve(count);
  for (int i = 0; i < count; ++i) {
    const double height = (2 * i + 1.0) / count - 1;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
    const double radius = std::sqrt(1 - height * height);
    points.push_back({radius * std::cos(angle), radius * std::sin(angle), height});
  }
  return points;
}

model::Polyhedron convex_hull(std::span<const Point> points) {
  const std::vector<Kernel::Point_3> given = to_cgal(points);
  std::vector<Kernel::Point_3> corners;
  std::vector<std::array<std::size_t, 3>> triangles;
  CGAL::convex_hull_3(given.begin(), given.end(), corners, triangles);
  // CGAL's own order may follow addresses in memory, and a seed must fix the result.
  model::Polyhedron hull{.vertices = {points.begin(), points.end()}};
  for (const auto& triangle : triangles) {
    Face& face = hull.faces.emplace_back();
    for (const std::size_t corner : triangle)
      face.push_back(static_cast<int>(std::ranges::find(given, corners[corner]) - given.begin()));
    std::ranges::rotate(face, std::ranges::min_element(face));
  }
  std::ranges::sort(hull.faces);
  join_equal_vertices(hull);
  return hull;
}

void tidy_bodies(model::Geometry& geometry, const std::string& source) {
  for (std::size_t i = 0; i < geometry.regions.size(); ++i) {
    model::Region& region = geometry.regions[i];
    std::string fault = tidy(region.polyhedron);
    if (fault.empty() && !region.box().meets(geometry.outline.box()))
      fault = "lies outside the specimen; coordinates are in mm from its bottom left front corner";
    if (!fault.empty())
      throw base::InputError(source, ": the polyhedron of regions[", i, "] (phase '",
                             geometry.phase_names[region.phase], "') ", fault);
  }
}

}  // namespace mesolith::mesh

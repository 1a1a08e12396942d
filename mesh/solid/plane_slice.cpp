#include "mesh/solid/plane_slice.hpp"

#include <map>
#include <optional>

#include "base/errors.hpp"
#include "mesh/plane/itz.hpp"

namespace mesolith::mesh {
namespace {

using model::Point;
using model::Polygon;

/// Counter-clockwise around the body, and clockwise around its holes.
std::vector<Polygon> loops_at(const model::Polyhedron& body, double z_mm) {
  // An edge is named from its end below the plane to its end above. A convex face has one of each direction.
  using Edge = std::pair<int, int>;
  const auto above = [&](int vertex) { return body.vertices[vertex].z > z_mm; };
  std::map<Edge, Edge> next;
  for (const std::vector<int>& face : body.faces) {
    std::optional<Edge> rising, falling;
    for (std::size_t i = 0; i < face.size(); ++i) {
      const int a = face[i];
      const int b = face[(i + 1) % face.size()];
      if (!above(a) && above(b)) rising = {a, b};
      if (above(a) && !above(b)) falling = {b, a};
    }
    if (rising && falling) next[*falling] = *rising;
  }
  std::vector<Polygon> loops;
  while (!next.empty()) {
    Polygon loop;
    for (auto entry = next.extract(next.begin()); entry; entry = next.extract(entry.mapped())) {
      const Point a = body.vertices[entry.key().first];
      const Point b = body.vertices[entry.key().second];
      const Point p = between(a, b, (z_mm - a.z) / (b.z - a.z));
      if (loop.empty() || norm(Point{p.x, p.y} - loop.back()) > model::snap_distance_mm)
        loop.push_back({p.x, p.y});
    }
    if (norm(loop.back() - loop.front()) <= model::snap_distance_mm) loop.pop_back();
    if (std::abs(model::signed_area(loop)) > 1e-7) loops.push_back(std::move(loop));
  }
  return loops;
}

}  // namespace

model::Geometry plane_slice(const model::Geometry& solid, double z_mm) {
  const Point size = solid.outline.size_mm;
  if (solid.outline.round() && z_mm != size.z / 2) throw base::InputError("geometry.slice_mm needs a block");
  if (z_mm > size.z)
    throw base::InputError("geometry.slice_mm = ", z_mm, " lies outside the block, which is ", size.z,
                           " mm long");
  model::Geometry section{{{size.x, size.y}}, {solid.phase_names[0]}};
  for (const model::Region& region : solid.regions) {
    std::vector<Polygon> loops = loops_at(region.polyhedron, std::clamp(z_mm, 1e-5, size.z - 1e-5));
    // A hole shows the matrix, and may hold an island in turn.
    std::ranges::sort(loops, std::greater(),
                      [](const Polygon& loop) { return std::abs(model::signed_area(loop)); });
    for (Polygon& loop : loops) {
      if (!model::bounds(loop).meets(section.outline.box())) continue;
      const int phase = section.add_phase(solid.phase_names[model::signed_area(loop) > 0 ? region.phase : 0]);
      section.regions.push_back({phase, std::move(loop)});
    }
  }
  std::map<std::string, std::string> itzs;
  for (const model::Coating& coating : solid.coatings) {
    if (coating.host == 0) itzs[solid.phase_names[coating.inner]] = solid.phase_names[coating.phase];
  }
  if (!itzs.empty()) grow_itzs(section, itzs, solid.coatings[0].thickness_mm);
  return section;
}

}  // namespace mesolith::mesh

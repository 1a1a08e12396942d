#include "mesh/solid/face_triangles.hpp"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>

#include <set>

#include "base/errors.hpp"

namespace mesolith::mesh {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Cdt = CGAL::Constrained_Delaunay_triangulation_2<
    Kernel, CGAL::Triangulation_data_structure_2<CGAL::Triangulation_vertex_base_with_info_2<int, Kernel>,
                                                 CGAL::Constrained_triangulation_face_base_2<Kernel>>>;

void add_triangles(std::vector<std::array<int, 3>>& triangles, const FaceParts& face,
                   std::span<const model::Point> vertices, model::Point normal) {
  const std::vector<int>& outline = face[0];
  if (face.size() == 1 && outline.size() == 3)
    return triangles.push_back({outline[0], outline[1], outline[2]});
  const model::Point origin = vertices[outline[0]];
  const model::Point first = unit(vertices[outline[1]] - origin);
  const model::Point second = vector_product(normal, first);
  Cdt cdt;
  Cdt::Face_handle near;
  const auto insert = [&](int vertex) {
    const Cdt::Vertex_handle handle =
        cdt.insert({dot(vertices[vertex] - origin, first), dot(vertices[vertex] - origin, second)}, near);
    handle->info() = vertex;
    near = handle->face();
    return handle;
  };
  std::vector<std::array<Cdt::Vertex_handle, 2>> edges;
  edges.reserve(outline.size() + face.size());
  for (std::size_t i = 0; i < outline.size(); ++i)
    edges.push_back({insert(outline[i]), insert(outline[(i + 1) % outline.size()])});
  for (const std::vector<int>& part : std::span(face).subspan(1))
    edges.push_back({insert(part.front()), insert(part.back())});
  try {
    for (const auto& [a, b] : edges) {
      if (a != b) cdt.insert_constraint(a, b);
    }
  } catch (const Cdt::Intersection_of_constraints_exception&) {
    throw base::NumericalError("the regions' faces meet too closely to be meshed, near (", origin.x, ", ",
                               origin.y, ", ", origin.z, ") mm");
  }
  // Rounding leaves slivers between the outline and its hull.
  std::set<Cdt::Face_handle> outside{cdt.infinite_face()};
  for (std::vector waiting{cdt.infinite_face()}; !waiting.empty() && cdt.dimension() == 2;) {
    const Cdt::Face_handle triangle = waiting.back();
    waiting.pop_back();
    for (int side = 0; side < 3; ++side) {
      if (!triangle->is_constrained(side) && outside.insert(triangle->neighbor(side)).second)
        waiting.push_back(triangle->neighbor(side));
    }
  }
  for (const Cdt::Face_handle triangle : cdt.finite_face_handles()) {
    if (!outside.contains(triangle))
      triangles.push_back(
          {triangle->vertex(0)->info(), triangle->vertex(1)->info(), triangle->vertex(2)->info()});
  }
}

}  // namespace mesolith::mesh

#include "io/case/stl_file.hpp"

#include <CGAL/IO/STL.h>

#include <sstream>

#include "base/errors.hpp"

namespace mesolith::io {

// VTK's reader would add twenty libraries to the start of every command.
model::Polyhedron read_stl(const Path& path) {
  std::istringstream stream(read_input(path));
  std::vector<std::array<double, 3>> points;
  model::Polyhedron body;
  if (!CGAL::IO::read_STL(stream, points, body.faces) || body.empty())
    throw base::InputError(path.string(), " is not an STL file with triangles");
  for (const auto& [x, y, z] : points) {
    if (!(norm(body.vertices.emplace_back(model::Point{x, y, z})) <= 1e6))
      throw base::InputError(path.string(), " has a vertex that is not a position in mm");
  }
  return body;
}

}  // namespace mesolith::io

#pragma once

#include "io/files.hpp"
#include "model/geometry/polyhedron.hpp"

namespace mesolith::io {

/// Binary or text, in mm. Throws InputError if it holds no triangles.
model::Polyhedron read_stl(const Path& path);

}  // namespace mesolith::io

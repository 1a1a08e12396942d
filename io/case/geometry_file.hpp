#pragma once

#include "io/files.hpp"
#include "model/geometry/geometry.hpp"

namespace mesolith::io {

/// Repeated vertices, such as a closing one, are dropped. Throws InputError naming the file and the entry.
model::Geometry read_geometry(const Path& path);

/// Whether it has a length, without reading its regions. False if it cannot be read.
bool holds_solid(const Path& path);

void write_geometry(const Path& path, const model::Geometry& geometry);

}  // namespace mesolith::io

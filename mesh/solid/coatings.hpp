#pragma once

#include <map>
#include <string>

#include "model/geometry/geometry.hpp"

namespace mesolith::mesh {

/// The names of ITZs, by the name of a phase.
struct ItzNames {
  /// Around it, in any phase that has no ITZ of its own.
  std::map<std::string, std::string> outer;
  /// Within it, against any phase but the matrix.
  std::map<std::string, std::string> inner;
};

/// Gives a solid its ITZs.
void add_coatings(model::Geometry& geometry, const ItzNames& names, double thickness_mm);

}  // namespace mesolith::mesh

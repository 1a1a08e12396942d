#include "mesh/solid/coatings.hpp"

namespace mesolith::mesh {

void add_coatings(model::Geometry& geometry, const ItzNames& names, double thickness_mm) {
  const std::vector<std::string> phases = geometry.phase_names;
  for (int inner = 0; inner < std::ssize(phases) && thickness_mm > 0; ++inner) {
    for (int host = 0; host < std::ssize(phases); ++host) {
      if (host == inner) continue;
      if (inner > 0 && names.inner.contains(phases[host])) {
        geometry.coatings.push_back(
            {inner, host, geometry.add_phase(names.inner.at(phases[host])), thickness_mm});
      } else if (names.outer.contains(phases[inner]) && !names.outer.contains(phases[host])) {
        geometry.coatings.push_back(
            {inner, host, geometry.add_phase(names.outer.at(phases[inner])), thickness_mm});
      }
    }
  }
}

}  // namespace mesolith::mesh

#pragma once

#include <vector>

#include "mesh/packing/container.hpp"

namespace mesolith::mesh {

/// Places the particles, in order and at random, in the container enlarged to hold them loosely. Returns the
/// factor on its area or volume.
template <class Grain>
double place_loosely(std::vector<Grain>& particles, const Container& container, double clearance_mm,
                     base::Random& random);

}  // namespace mesolith::mesh

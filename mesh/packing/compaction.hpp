#pragma once

#include <vector>

#include "base/deadline.hpp"
#include "mesh/packing/container.hpp"

namespace mesolith::mesh {

/// Presses particles from the container enlarged by a factor into the container itself; they slide and turn
/// past each other. They end at least `clearance_mm` from each other and from its walls. Returns the factor
/// reached, which is above 1 if they jam.
template <class Grain>
double compact(std::vector<Grain>& particles, const Container& container, double factor, double clearance_mm,
               const base::Deadline& deadline);

}  // namespace mesolith::mesh

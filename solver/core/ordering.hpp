#pragma once

#include <vector>

#include "model/geometry/mesh.hpp"

namespace mesolith::solver {

/// New numbers for the active nodes, in whose order a factorisation fills in little.
std::vector<int> elimination_order(const model::Mesh& mesh);

/// The same along Morton's curve, so that any run of nodes fills a compact part of a solid.
std::vector<int> spatial_order(const model::Mesh& mesh);

}  // namespace mesolith::solver

#pragma once

#include <functional>

#include "model/solution.hpp"

namespace mesolith::solver {

class Ranks;

/// Meshes the section and solves it, refining until the estimated error is under the tolerance. Throws
/// NumericalError if it cannot get there. `keep` is told the progress before each new mesh. With `ranks`,
/// each mesh is solved across them.
model::Solution solve(const model::SolveRequest& request,
                      const std::function<void(const model::SolveProgress&)>& keep = {},
                      Ranks* ranks = nullptr);

/// deal.II's version.
std::string describe_library();

}  // namespace mesolith::solver

#pragma once

#include "model/solution.hpp"

namespace mesolith::validation {

/// Blocks and cylinders against known answers, at the accuracy that users get by default.
std::vector<model::Check> solid_checks();

}  // namespace mesolith::validation

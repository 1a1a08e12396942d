#pragma once

#include "analysis/profiles.hpp"

namespace mesolith::validation {

/// Compares a field with the FEM's at the output times, on the quadrature points of the FEM's mesh.
model::Comparison compare(const model::Field& field, const model::Solution& solution,
                          const model::Physics& physics);

/// Adds a parametric network's errors at some random values in its ranges, which training has not seen.
void compare_across_ranges(model::Comparison& comparison, const model::Surrogate& surrogate,
                           const model::Case& input, const model::Geometry& geometry,
                           const model::Solve& solve);

/// The field at each active node of the FEM's mesh, by output time.
std::vector<std::vector<double>> at_nodes(const model::Field& field, const model::Solution& solution);

}  // namespace mesolith::validation

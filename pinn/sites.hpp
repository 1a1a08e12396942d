#pragma once

#include "pinn/tiling.hpp"

/// Where a network is trained.
namespace mesolith::pinn {

/// The default's quadrature over all cells, all interfaces or all exposed faces. A weak residual vanishes
/// only as a whole integral, so random points would leave noise that no training removes. If `adapted`, cells
/// that are large beside the thinnest front get more points.
std::vector<Site> quadrature(const model::Surrogate& surrogate, kernels::Kind kind, double thinnest_front_mm,
                             bool adapted);

/// The paper's random points, with weights that add up to 1. If `adapted`, they are densest where the species
/// is expected. Empty if the mesh has no such place.
std::vector<Site> random_sites(const model::Surrogate& surrogate, kernels::Kind kind, int count, int rounds,
                               std::uint64_t seed, bool adapted);

}  // namespace mesolith::pinn

#pragma once

#include <optional>
#include <span>

#include "kernels/pinn/problem.hpp"

namespace mesolith::pinn {

/// A point at which the network is evaluated.
struct Site {
  /// The same, except on an interface.
  std::array<model::MeshPoint, 2> sides;
  double weight = 0;
  /// Out of the first side, on a facet.
  model::Point normal;
  /// Nitsche's weight of the first side's flux, and his penalty in 1/mm.
  double flux_share = 0;
  double penalty = 0;
  /// On a sheet, the phase that is counted there. Derivatives then have no part along the normal.
  std::optional<int> sheet_phase;
};

/// Lays sites out as the tiles that a network's kernels read. The surrogate must outlive it.
class Tiler {
 public:
  explicit Tiler(const model::Surrogate& surrogate);

  /// Adds one tile, of at most `tile_points` sites, to the problem's tiles, values and nodes.
  void append(kernels::Problem& problem, kernels::Kind kind, std::span<const Site> sites) const;

 private:
  const model::Surrogate& surrogate_;
  /// Each phase's place among the permeable ones.
  std::vector<int> materials_;
  /// The flat ones among the exposed faces.
  std::vector<model::Side> faces_;
  bool rim_exposed_ = false;
};

}  // namespace mesolith::pinn

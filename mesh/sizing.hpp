#pragma once

#include <vector>

#include "model/physics.hpp"

/// How fine a first mesh should be, before any solution is known.
namespace mesolith::mesh {

constexpr int most_cells(int dimension) { return dimension == 3 ? 8'000'000 : 4'000'000; }

/// Estimates of how deep the species has gone at the first and the last output time.
struct FrontLengths {
  double first_mm = 0;
  double last_mm = 0;

  /// The length over which the solution varies at a depth, up to a limit that the specimen's size sets.
  [[nodiscard]] double scale_mm(double depth_mm, double limit_mm) const;
};

/// In a uniform material of that diffusivity ratio.
FrontLengths front_lengths(const model::Physics& physics, double ratio,
                           const std::vector<double>& output_days);

struct Grading {
  /// Edge length near the front, as a share of the front's length.
  double size = 1;
  /// The further factor for triangles at a corner of a phase.
  double corner = 1;
};

}  // namespace mesolith::mesh

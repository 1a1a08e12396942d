#pragma once

#include "solver/system.hpp"
#include "solver/time/schedule.hpp"

namespace mesolith::solver {

/// Estimates of the error that the mesh causes, by active cell, each for the worst of the states.
struct MeshErrors {
  int dimension = 2;
  /// Parts of the profiles' error, as a share of c₀.
  std::vector<double> profile;
  /// Parts of the square of the relative L2 error.
  std::vector<double> squared_l2;
  /// The largest error in the cell, as a share of c₀.
  std::vector<double> peak;
  /// The most that it can add to a profile, together with the peaks of the other cells at its depth.
  std::vector<double> aligned_peak;

  /// By the middle node of each edge, the largest error along it.
  std::vector<double> along_edges;

  [[nodiscard]] model::ErrorEstimate estimate() const;
  /// The largest of the profiles' error, the relative L2 error, and but for a solid half the error at the
  /// worst point. Throws NumericalError if it is not finite.
  [[nodiscard]] double worst() const;
};

/// In one process. `times_s` go with the states. A steady state has none, and its
/// `profile` parts add up to the relative error of its energy.
MeshErrors mesh_errors(const System& system, std::span<const State> states, std::span<const double> times_s);

}  // namespace mesolith::solver

#include "solver/adaptive/refinement.hpp"

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"

namespace mesolith::solver {
namespace {

constexpr int most_rounds = 20;

/// Cutting a cell into n parts divides its error by n^order. Raises `parts` to the fewest that bring the sum
/// to `goal`.
void share_out(std::vector<double>& parts, const std::vector<double>& errors, double order, double goal) {
  if (std::reduce(errors.begin(), errors.end()) <= goal) return;
  std::vector<double> roots;
  roots.reserve(errors.size());
  for (const double error : errors) roots.push_back(std::pow(error, 1.0 / (order + 1)));
  double high = *std::max_element(roots.begin(), roots.end());
  double low = high / 1000;
  for (int halving = 0; halving < 12; ++halving) {
    const double level = std::sqrt(low * high);
    const double factor = std::pow(level, order);
    double total = 0;
    for (std::size_t i = 0; i < roots.size(); ++i) total += std::min(errors[i], roots[i] * factor);
    (total > goal ? high : low) = level;
  }
  for (std::size_t i = 0; i < roots.size(); ++i) parts[i] = std::max(parts[i], roots[i] / low);
}

/// Into how many parts each cell should be cut for the estimate to meet the goal.
std::vector<double> parts_per_cell(const MeshErrors& errors, double goal) {
  // Errors fall less than they should, and a further round costs more than a few more cells.
  const double aim = (errors.dimension == 3 ? 0.7 : 0.55) * goal;
  const bool line = errors.dimension == 1;
  std::vector<double> parts(errors.peak.size(), 1.0);
  // The energy's error falls as the width to the power 4, and the square of the L2 error as the power 6.
  share_out(parts, errors.profile, 4.0 / errors.dimension, line ? aim / 4 : aim);
  share_out(parts, errors.squared_l2, 6.0 / errors.dimension, aim * aim);
  const bool near = errors.worst() < 5 * goal;
  const auto [profile, relative_l2] = errors.estimate();
  const bool only_peaks_left = std::max(profile, relative_l2) <= goal;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const double excess = errors.peak[i] / (line ? aim / 4 : 1.65 * goal);
    // Cells on a line are cheap, so a peak is counted on to fall only as the square of their width. In a
    // section, the last few peaks lie at corners, where they fall more slowly than the width itself.
    const double for_peak = line ? 1 + std::sqrt(excess)
                                 : std::pow(2.5 * excess, only_peaks_left ? 3
                                                          : near          ? 2
                                                                          : 1);
    if (excess > 1) parts[i] = std::max(parts[i], for_peak);
    if (const double aligned = errors.aligned_peak[i] / (0.9 * goal); !line && aligned > 1)
      parts[i] = std::max({parts[i], 2.0, std::pow(aligned, 2.0 / 3)});
    parts[i] = std::min(parts[i], only_peaks_left ? 64.0 : 32.0);
  }
  return parts;
}

}  // namespace

const Space& Refinement::next_space(double reach_mm) {
  const int most_cells = mesh::most_cells(mesher_.physics().outline.dimension());
  if (rounds_++ >= most_rounds || mesher_.cell_count() > most_cells)
    throw base::NumericalError("the FEM could not reach solver.tolerance = ", tolerance_, " within ",
                               most_rounds, " refinements and ", most_cells, " cells");
  space_.reset();
  return space_.emplace(mesher_.quadratic(reach_mm), mesher_.physics());
}

bool Refinement::accept(const MeshErrors& errors) {
  error_ = errors.worst();
  first_error_ = std::max({first_error_, error_, 2 * goal_});
  if (error_ > goal_)
    mesher_.refine(space_.value().mesh(), {parts_per_cell(errors, goal_), errors.along_edges});
  return error_ <= goal_;
}

}  // namespace mesolith::solver

#include "analysis/solve_size.hpp"

namespace mesolith::analysis {

SolveSize expected_size(const model::Case& input, const model::Geometry& geometry,
                        const model::Solve& solve) {
  constexpr double coarse_tolerance = 0.01;
  const model::Solution coarse = solve({.geometry = geometry,
                                        .physics = physics_of(input, geometry),
                                        .output_days = input.times_days,
                                        .tolerance = std::max(coarse_tolerance, input.solver_tolerance),
                                        .quiet = true});
  const double error = std::max(coarse.estimate.profile, coarse.estimate.relative_l2);
  const bool solid = geometry.outline.solid();
  // These powers put the shipped sections, and the reference block, within 40 % of their true sizes.
  const double growth = std::pow(std::max(1.0, error / (0.6 * input.solver_tolerance)), solid ? 0.9 : 0.45);
  const double unknowns = growth * coarse.solved_mesh().active_nodes;
  const double nodes =
      (growth - 1) * coarse.mesh.active_nodes + static_cast<double>(coarse.mesh.nodes.size());
  const auto times = static_cast<double>(input.times_days.size());
  return {.unknowns = unknowns,
          .memory_mb = 150 + unknowns * ((solid ? 3000 : 1500) + 100 * times) / 1e6,
          .disk_mb = nodes * (40 + 55 * times) / 1e6};
}

}  // namespace mesolith::analysis

#include "kernels/pinn/problem.hpp"

#include <algorithm>

namespace mesolith::kernels {

Problem problem_of(const model::Surrogate& surrogate) {
  const model::Physics& physics = surrogate.physics;
  const auto single = [](double value) { return static_cast<float>(value); };
  const auto inverse = [](double size) { return size > 0 ? static_cast<float>(1 / size) : 0; };
  const model::Point size = physics.outline.size_mm;
  Problem problem{.constants = {.design = surrogate.preset,
                                .dimension = surrogate.mesh.dimension,
                                .cell_nodes = model::nodes_per_cell(surrogate.mesh.dimension),
                                .nodes = surrogate.mesh.active_nodes,
                                .phase_outputs = surrogate.phase_outputs,
                                .depleting = physics.depleting(),
                                .binding = physics.binding,
                                .damage = physics.damage,
                                .aluminate_mol_m3 = single(physics.reaction.aluminate_mol_m3),
                                .mortar_porosity = single(physics.mortar_porosity),

                                .mean_ratio = single(surrogate.mean_ratio),
                                .horizon_tau_mm2 = single(physics.transport.tau_mm2(surrogate.horizon_days *
                                                                                    model::seconds_per_day)),
                                .per_mm = {inverse(size.x), inverse(size.y), inverse(size.z)}},
                  .shape = shape_of(surrogate)};
  for (int phase = 0; phase < std::ssize(physics.diffusivity_ratios); ++phase) {
    if (!physics.permeable(phase)) continue;
    problem.materials.push_back({single(physics.diffusivity_ratios[phase]), single(physics.storage.of(phase)),
                                 single(physics.aluminate_shares.of(phase)),
                                 std::ranges::count(surrogate.ranges.itz_phases, phase) > 0});
  }
  return problem;
}

}  // namespace mesolith::kernels

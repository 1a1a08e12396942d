#include "io/fields/output_fields.hpp"

namespace mesolith::io {

std::vector<OutputField> output_fields(const model::Results& results, std::size_t output) {
  const model::Mesh& mesh = results.solution.mesh;
  const model::Physics& physics = results.physics;
  const model::Snapshot& snapshot = results.solution.outputs[output];
  std::vector<OutputField> fields;
  const auto add = [&](const char* name, double unreached_value, const auto& active_value) {
    std::vector<double> values(mesh.nodes.size());
    for (int cell = mesh.active_cells; cell < mesh.cell_count(); ++cell) {
      for (const int node : mesh.nodes_of(cell))
        values[node] = physics.permeable(mesh.phases[cell]) ? unreached_value : 0;
    }
    for (int node = 0; node < mesh.active_nodes; ++node) values[node] = active_value(node);
    fields.push_back({name, "mol/m^3", false, std::move(values)});
  };
  const auto add_on_cells = [&](const char* name, const char* units, const auto& value_at) {
    std::vector<double> values(mesh.phases.size());
    for (int cell = 0; cell < mesh.cell_count(); ++cell) {
      if (physics.permeable(mesh.phases[cell]))
        values[cell] = value_at(mesh.phases[cell], mesh.value(snapshot.dose_s, mesh.centre_of(cell)));
    }
    fields.push_back({name, units, true, std::move(values)});
  };

  const double surface = physics.surface_mol_m3;
  add(concentration_name, 0, [&](int node) { return surface * snapshot.relative[node]; });
  if (physics.depleting()) {
    const double initial = physics.reaction.aluminate_mol_m3;
    const auto left = [&](double dose_s) { return initial * physics.kinetics().aluminate_left(dose_s); };
    if (physics.aluminate_shares.by_phase.empty()) {
      add("aluminate_mol_m3", initial, [&](int node) { return left(snapshot.dose_s[node]); });
    } else {
      add_on_cells("aluminate_mol_m3", "mol/m^3", [&](int phase, double dose_s) {
        return physics.aluminate_shares.of(phase) * left(dose_s);
      });
    }
  }
  if (physics.binding.traits().active) {
    add("sorbed_mol_m3", 0, [&](int node) { return surface * physics.sorbed_at(snapshot.relative[node]); });
  }
  if (physics.damage.enabled) {
    add_on_cells("damage", "1", [&](int phase, double dose_s) {
      return physics.damage.degree(physics.strain_at(phase, dose_s));
    });
  }
  if (!results.pinn.empty()) {
    const std::vector<double>& pinn = results.pinn[output];
    add("pinn_mol_m3", 0, [&](int node) { return surface * pinn[node]; });
    add("pinn_error_mol_m3", 0, [&](int node) { return surface * (pinn[node] - snapshot.relative[node]); });
  }
  return fields;
}

}  // namespace mesolith::io

#include "io/fields/stored.hpp"

#include <algorithm>
#include <map>

#include "base/digest.hpp"
#include "io/fields/output_fields.hpp"
#include "io/fields/record.hpp"

namespace mesolith::io {
namespace {

constexpr const char* results_format = "mesolith-results";
constexpr const char* model_format = "mesolith-model";
constexpr int results_version = 2;
constexpr int model_version = 3;
constexpr const char* checkpoint_format = "mesolith-checkpoint";
constexpr int checkpoint_version = 2;

/// Calls visit(name, member) for each number that is stored as an attribute.
void visit_physics(auto& physics, const auto& visit) {
  visit("width_mm", physics.outline.size_mm.x);
  visit("height_mm", physics.outline.size_mm.y);
  visit("shape", physics.outline.shape);
  visit("diffusivity_mm2_s", physics.transport.diffusivity_mm2_s);
  visit("ageing_exponent", physics.transport.ageing_exponent);
  visit("reference_age_days", physics.transport.reference_age_days);
  visit("reaction_model", physics.reaction.model);
  visit("rate_per_s", physics.reaction.rate_per_s);
  visit("rate_m3_mol_s", physics.reaction.rate_m3_mol_s);
  visit("aluminate_mol_m3", physics.reaction.aluminate_mol_m3);
  visit("stoichiometry", physics.reaction.stoichiometry);
  visit("surface_mol_m3", physics.surface_mol_m3);
}

void visit_numbers(auto& surrogate, const auto& visit) {
  visit("preset", surrogate.preset);
  visit("horizon_days", surrogate.horizon_days);
  visit("clock_power", surrogate.clock_power);
  visit("mean_ratio", surrogate.mean_ratio);
  visit("phase_outputs", surrogate.phase_outputs);
  visit("hidden_layers", surrogate.hidden_layers);
  visit("hidden_units", surrogate.hidden_units);
}

/// What version 3 of a model adds.
void visit_fronts(auto& surrogate, const auto& visit) {
  visit("feature_banks", surrogate.feature_banks);
  visit("feature_inputs", surrogate.feature_inputs);
  visit("youngest_days", surrogate.youngest_days);
  visit("jump_fronts", surrogate.jump_fronts);
  visit("history_fronts", surrogate.history_fronts);
  visit("transfer_mm_s", surrogate.physics.conditions.transfer_mm_s);
  visit("initial_of_c0", surrogate.physics.conditions.initial);
  visit("binding_alpha", surrogate.physics.binding.alpha);
  visit("binding_beta", surrogate.physics.binding.beta);
}

using LossTerms = decltype(model::LossRecord::terms);

/// 53 bits, which a double holds exactly. The suffix is part of the format.
double digest(const std::string& text) { return static_cast<double>(base::digest(text + "0.1.0") >> 11U); }

auto writer(Hdf5File& file) {
  return [&file](const char* name, auto value) { file.set(name, value); };
}

auto reader(const Hdf5File& file) {
  return [&file]<class Number>(const char* name, Number& value) { value = file.get<Number>(name); };
}

void write_section(Hdf5File& file, const model::Physics& physics, const model::Mesh& mesh) {
  visit_physics(physics, writer(file));
  file.set("dimension", mesh.dimension);
  file.set("active_cells", mesh.active_cells);
  file.set("active_nodes", mesh.active_nodes);
  // Users' scripts read them by these names too.
  file.set("wet_cells", mesh.active_cells);
  file.set("wet_nodes", mesh.active_nodes);
  file.write<int>("exposed_faces", physics.exposed_faces, "1");
  file.write<double>("phases/diffusivity_ratio", physics.diffusivity_ratios, "1");
  std::vector<double> storage = physics.storage.by_phase;
  storage.resize(physics.diffusivity_ratios.size(), 1);
  file.write<double>("phases/storage_ratio", storage, "1");
  std::vector<double> coordinates;
  for (const model::Point& p : mesh.nodes) {
    const std::array all{p.x, p.y, p.z};
    coordinates.insert(coordinates.end(), all.begin(), all.begin() + mesh.dimension);
  }
  file.write<double>("mesh/nodes", coordinates, "mm", mesh.nodes.size());
  file.write<int>("mesh/cells", mesh.connectivity, "1", mesh.phases.size());
  file.write<int>("mesh/phase", mesh.phases, "1");
  if (mesh.dimension < 3) return;
  file.set("length_mm", physics.outline.size_mm.z);
  std::vector<std::array<int, 4>> sheets;
  std::vector<double> thicknesses;
  for (const model::Sheet& sheet : mesh.sheets) {
    sheets.push_back({sheet.cell, sheet.side, sheet.phase, sheet.cell_behind});
    thicknesses.push_back(sheet.thickness_mm);
  }
  file.write<int>("mesh/sheets", sheets, "1");
  file.write<double>("mesh/sheet_thickness", thicknesses, "mm");
}

template <class Items>
bool all_below(const Items& items, std::ptrdiff_t limit) {
  return std::all_of(items.begin(), items.end(),
                     [&](auto i) { return static_cast<int>(i) >= 0 && static_cast<int>(i) < limit; });
}

void read_section(const Hdf5File& file, model::Physics& physics, model::Mesh& mesh) {
  visit_physics(physics, reader(file));
  // Version 1 knew sections alone, in which all phases stored alike.
  const bool first_version = file.version() == 1;
  if (!first_version) mesh.dimension = file.get<int>("dimension");
  if (mesh.dimension == 3) physics.outline.size_mm.z = file.get<double>("length_mm");
  file.require(mesh.dimension == physics.outline.dimension(), "dimension");
  mesh.active_cells = file.get<int>(first_version ? "wet_cells" : "active_cells");
  mesh.active_nodes = file.get<int>(first_version ? "wet_nodes" : "active_nodes");
  physics.exposed_faces = file.read<int, model::Face>("exposed_faces");
  physics.diffusivity_ratios = file.read<double>("phases/diffusivity_ratio");
  if (!first_version) {
    physics.storage.by_phase = file.read<double>("phases/storage_ratio");
    file.require(physics.storage.by_phase.size() == physics.diffusivity_ratios.size(), "list of phases");
  }
  const std::vector<double> coordinates = file.read<double>("mesh/nodes");
  for (std::size_t i = 0; i + mesh.dimension <= coordinates.size(); i += mesh.dimension)
    mesh.nodes.push_back({coordinates[i], coordinates[i + 1], mesh.dimension == 3 ? coordinates[i + 2] : 0});
  mesh.connectivity = file.read<int>("mesh/cells");
  mesh.phases = file.read<int>("mesh/phase");

  const auto& faces = physics.exposed_faces;
  file.require(!faces.empty() && faces.size() <= 6 && all_below(faces, model::face_names.size()),
               "list of exposed faces");
  file.require(mesh.connectivity.size() == model::nodes_per_cell(mesh.dimension) * mesh.phases.size() &&
                   all_below(mesh.phases, std::ssize(physics.diffusivity_ratios)) && mesh.active_cells > 0 &&
                   mesh.active_cells <= mesh.cell_count() && mesh.active_nodes <= std::ssize(mesh.nodes),
               "mesh");
  for (int cell = 0; cell < mesh.cell_count(); ++cell) {
    const bool sound = cell < mesh.active_cells ? all_below(mesh.nodes_of(cell), mesh.active_nodes) &&
                                                      physics.permeable(mesh.phases[cell])
                                                : all_below(mesh.nodes_of(cell), std::ssize(mesh.nodes));
    if (!sound) file.require(false, "mesh");
  }
}

void read_fronts(const Hdf5File& file, model::Surrogate& surrogate) {
  model::Physics& physics = surrogate.physics;
  visit_fronts(surrogate, reader(file));
  const auto isotherm = model::isotherm_numbered(file.get<int>("binding_model"));
  file.require(isotherm.has_value(), "binding model");
  physics.binding.isotherm = *isotherm;
  physics.conditions.history = file.read<double, model::Knot>("exposure/history");
  file.require(std::ranges::is_sorted(physics.conditions.history, {}, &model::Knot::time_s) &&
                   surrogate.horizon_days > 0,
               "history");
  physics.aluminate_shares.by_phase = file.read<double>("phases/aluminate_share");
  const std::size_t shares = physics.aluminate_shares.by_phase.size();
  file.require(shares == 0 || shares == physics.diffusivity_ratios.size(), "list of phases");
  physics.damage.enabled = file.get<int>("damage_enabled") != 0;
}

}  // namespace

void write_results(const Path& path, const model::Results& results) {
  std::vector<double> times;
  std::map<std::string, OutputField> series;
  for (const model::Snapshot& snapshot : results.solution.outputs) {
    for (const OutputField& field : output_fields(results, times.size())) {
      OutputField& whole = series[(field.on_cells ? "cell_fields/" : "fields/") + field.name];
      whole.units = field.units;
      whole.values.insert(whole.values.end(), field.values.begin(), field.values.end());
    }
    times.push_back(snapshot.time_days);
  }
  Hdf5File::create(path, results_format, results_version, [&](Hdf5File& file) {
    write_section(file, results.physics, results.solution.mesh);
    file.write_names("phases/name", results.phase_names);
    file.write<double>("time_days", times, "d");
    std::vector<std::string> names;
    names.reserve(series.size());
    for (const auto& [name, field] : series) names.push_back(name);
    file.write_names("field_names", names);
    for (const auto& [name, field] : series)
      file.write<double>(name, field.values, field.units, times.size());
  });
}

model::Results read_results(const Path& path) {
  return Hdf5File::open(path, results_format, results_version, [](const Hdf5File& file) {
    model::Results results;
    const model::Mesh& mesh = results.solution.mesh;
    read_section(file, results.physics, results.solution.mesh);
    const auto times = file.read<double>("time_days");
    const auto values = file.read<double>(std::string("fields/") + concentration_name);
    file.require(values.size() == times.size() * mesh.nodes.size(), "concentration");
    for (std::size_t output = 0; output < times.size(); ++output) {
      model::Snapshot& snapshot = results.solution.outputs.emplace_back();
      snapshot.time_days = times[output];
      for (int node = 0; node < mesh.active_nodes; ++node) {
        snapshot.relative.push_back(values[output * mesh.nodes.size() + node] /
                                    results.physics.surface_mol_m3);
      }
    }
    return results;
  });
}

void write_surrogate(const Path& path, const model::Surrogate& surrogate) {
  Hdf5File::create(path, model_format, model_version, [&](Hdf5File& file) {
    write_section(file, surrogate.physics, surrogate.mesh);
    visit_numbers(surrogate, writer(file));
    visit_fronts(surrogate, writer(file));
    file.set("binding_model", static_cast<int>(surrogate.physics.binding.isotherm.index()));
    file.write<double>("exposure/history", surrogate.physics.conditions.history, "s, and shares of c0");
    file.write<double>("phases/aluminate_share", surrogate.physics.aluminate_shares.by_phase, "1");
    file.set("damage_enabled", surrogate.physics.damage.enabled ? 1 : 0);
    file.write_names("field_names", {concentration_name});
    const model::Ranges& ranges = surrogate.ranges;
    file.write<double>("ranges/nominal_low_high", std::vector{ranges.nominal, ranges.low, ranges.high},
                       "as the keys of [ranges]");
    file.write<int>("ranges/itz_phases", ranges.itz_phases, "1");
    file.write<float>("network/weights", surrogate.weights, "1");
    file.write<float>("network/features", surrogate.features, "1");
  });
}

model::Surrogate read_surrogate(const Path& path) {
  return Hdf5File::open(path, model_format, model_version, [](const Hdf5File& file) {
    model::Surrogate surrogate;
    read_section(file, surrogate.physics, surrogate.mesh);
    visit_numbers(surrogate, reader(file));
    if (file.version() >= 3) read_fronts(file, surrogate);
    file.require(surrogate.hidden_layers > 0 && surrogate.hidden_layers < 8 && surrogate.hidden_units > 0 &&
                     surrogate.hidden_units < 4096,
                 "network");
    const auto limits = file.read<double, model::Parameters>("ranges/nominal_low_high");
    const auto itz_phases = file.read<int>("ranges/itz_phases");
    file.require(
        limits.size() == 3 && all_below(itz_phases, std::ssize(surrogate.physics.diffusivity_ratios)),
        "ranges");
    surrogate.ranges = {limits[0], limits[1], limits[2], itz_phases};
    surrogate.weights = file.read<float>("network/weights");
    surrogate.features = file.read<float>("network/features");
    return surrogate;
  });
}

void write_checkpoint(const Path& path, const model::SolveProgress& solve,
                      const model::Checkpoint& checkpoint, const std::string& identity) {
  std::vector<int> steps;
  std::vector<LossTerms> terms;
  for (const model::LossRecord& record : checkpoint.losses) {
    steps.push_back(static_cast<int>(record.step));
    terms.push_back(record.terms);
  }
  Hdf5File::create(path, checkpoint_format, checkpoint_version, [&](Hdf5File& file) {
    file.set("identity", digest(identity));
    write_record(file, "solve", solve);
    file.write<float>("state", checkpoint.state, "1");
    file.write<int>("losses/step", steps, "1");
    file.write<double>("losses/terms", terms, "1");
  });
}

std::string checkpoint_command(const Path& path) {
  try {
    return Hdf5File::open(path, checkpoint_format, checkpoint_version, [](const Hdf5File& file) {
      return file.read<int>("losses/step").empty() ? "solve" : "train";
    });
  } catch (const base::InputError&) {
    return "";
  }
}

std::pair<model::SolveProgress, model::Checkpoint> read_checkpoint(const Path& path,
                                                                   const std::string& identity,
                                                                   const std::string& released_identity) {
  return Hdf5File::open(path, checkpoint_format, checkpoint_version, [&](const Hdf5File& file) {
    if (file.get<double>("identity") != digest(file.version() == 1 ? released_identity : identity)) {
      throw base::InputError(path.string(),
                             " is from another case or section; repeat the first command, or "
                             "start anew with --overwrite");
    }
    const auto steps = file.read<int>("losses/step");
    const auto terms = file.read<double, LossTerms>("losses/terms");
    file.require(steps.size() == terms.size(), "list of losses");
    model::Checkpoint checkpoint{steps.empty() ? 0 : steps.back(), file.read<float>("state")};
    for (std::size_t i = 0; i < steps.size(); ++i) checkpoint.losses.push_back({steps[i], terms[i]});
    return std::pair(
        file.has("solve") ? read_record<model::SolveProgress>(file, "solve") : model::SolveProgress(),
        checkpoint);
  });
}

}  // namespace mesolith::io

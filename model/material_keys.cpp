#include "model/material_keys.hpp"

#include "base/errors.hpp"

namespace mesolith::model {
namespace {

using namespace key_words;

// clang-format off
/// What turns amounts into masses and contents.
std::vector<Setting> unit_keys(Case& input) {
  return {
    {"species.name", &input.species, any, optional, always, "What diffuses."},
    {"species.molar_mass_g_mol", &input.molar_mass_g_mol, up_to(1e4), optional, always,
     "Known for sulfate and chloride, and required for any other."},
    {"transport.density_kg_m3", &input.density_kg_m3, {100, 25'000}, optional, always,
     "Of the dry concrete, for contents in % of its mass."},
    {"transport.binder_kg_m3", &input.binder_kg_m3, {20, 3000}, optional, always,
     "Per m³ of concrete, for contents in % of the binder."},
  };
}

// clang-format on

}  // namespace

std::vector<Setting> material_keys(Case& input) {
  std::vector<Setting> all;
  // Resolved cases list the keys in this order, and checkpoints are known by that text.
  for (const std::vector<Setting>& keys :
       {input.transport.keys(!input.ranges[ageing].empty()), input.reaction.keys(), input.exposure.keys(),
        input.temperature.keys(input.reaction.traits().active), input.porosity.keys(), input.binding.keys(),
        input.damage.keys(), unit_keys(input)})
    all.insert(all.end(), keys.begin(), keys.end());
  return all;
}

// clang-format off
std::vector<Setting> phase_keys(PhaseEntry& phase) {
  return {
    {"diffusivity_ratio", &phase.diffusivity_ratio, {0, 1e6}, optional, always,
     "Multiplies D; 0 is impermeable. Give this, the next, or both."},
    {"porosity", &phase.porosity, up_to(1), optional, always,
     "Sets what the phase stores beside the mortar, and without a ratio, that too by `transport.porosity_law`."},
    {"aluminate_mol_m3", &phase.aluminate_mol_m3, {0, 1e6}, optional, always, "In place of the reaction's."},
    {"colour", &phase.colour, any, optional, always, "As `#rrggbb` or `transparent`, in `geometry.image`."},
    {"label", &phase.label, {0, 65535}, optional, always, "Its grey level or palette index there, in place of a colour."},
    {"itz", &phase.itz, any, optional, always, "The phase of an ITZ to grow around it, in a file or an image."},
    {"inner_itz", &phase.inner_itz, any, optional, always, "In a solid's file, the phase of an ITZ within it, where it meets another region."},
  };
}
// clang-format on

NumericKey numeric_key(Case& input, const std::string& name) {
  std::vector<NumericKey> found;
  std::vector<std::string> known;
  const auto search = [&](const std::vector<Setting>& settings, const std::string& prefix) {
    for (const Setting& setting : settings) {
      double* value = nullptr;
      if (const auto* plain = std::get_if<double*>(&setting.target)) value = *plain;
      if (const auto* given = std::get_if<std::optional<double>*>(&setting.target);
          given != nullptr && **given)
        value = &***given;
      if (value == nullptr || !setting.applies) continue;
      const std::string& key = known.emplace_back(prefix + setting.key);
      if (key == name || key.ends_with(base::text(".", name))) found.push_back({key, value, setting.range});
    }
  };
  search(material_keys(input), "");
  for (auto& [phase, entry] : input.phases) search(phase_keys(entry), "phases." + phase + ".");
  if (found.size() != 1)
    throw base::InputError(name,
                           " is not one number that this case uses; those are: ", base::comma_list(known));
  return found[0];
}

}  // namespace mesolith::model

#include "io/case/settings.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace mesolith::io {
namespace {

using namespace model::key_words;
using model::up_to;

constexpr Range length{1e-3, 1e4};
constexpr Range density{100, 25'000};
constexpr Range seed{0, 9e18};

// clang-format off
std::vector<Setting> section_settings(model::Case& input) {
  model::SectionSource& source = input.source;
  model::Recipe& recipe = input.recipe;
  const bool drawn = source.generated();
  const bool round = recipe.outline.round();
  const bool grains = drawn && recipe.aggregate_fraction > 0;
  const bool listed = grains && !source.sieve_file;
  const bool grown = std::any_of(input.phases.begin(), input.phases.end(), [](const auto& p) { return p.second.itz || p.second.inner_itz; });
  return {
    {"geometry.file", &source.file, any, optional, always,
     "A geometry file. With neither this nor an image, the section is generated."},
    {"geometry.image", &source.image, any, optional, always, "A segmented PNG or TIFF; each phase gives its `colour` or `label`."},
    {"geometry.pixel_mm", &source.pixel_mm, {1e-4, 100}, required, source.image.has_value(),
     "The side of a pixel, for an image."},
    {"geometry.shape", one_of(model::shape_names, recipe.outline.shape), any, optional, drawn,
     "Of a generated specimen. A cylinder stands along y."},
    {"geometry.width_mm", &recipe.outline.size_mm.x, length, required, drawn && !round, "Of a generated rectangle."},
    {"geometry.height_mm", &recipe.outline.size_mm.y, length, required, drawn && !recipe.outline.disc(), "Likewise, or of a cylinder."},
    {"geometry.length_mm", &recipe.outline.size_mm.z, length, optional, drawn && !round, "Along z. It makes a generated rectangle a block."},
    {"geometry.diameter_mm", &source.diameter_mm, {1, 1e4}, required, drawn && round, "Of a generated disc or cylinder."},
    {"geometry.slice_mm", &source.slice_mm, {0, 1e4}, optional, always, "Takes the section at this z from a block."},
    {"geometry.boundary", one_of(model::boundary_names, recipe.boundary), any, optional, drawn,
     "Cast against a mould, or sawn from a larger body."},
    {"geometry.seed", &recipe.seed, seed, optional, drawn, "Fixes the section."},
    {"geometry.aggregate_fraction", &recipe.aggregate_fraction, share, required, drawn,
     "Share of the drawn particles by area or volume, without their ITZs."},
    {"geometry.sieves_mm", &recipe.sieves_mm, length, required, listed,
     "Ascending. Material under the smallest counts as mortar."},
    {"geometry.passing_pct", &recipe.passing_pct, {0, 100}, required, listed && !source.fuller_exponent,
     "Mass passing each sieve, ascending to 100."},
    {"geometry.fuller_exponent", &source.fuller_exponent, {0.1, 2}, optional, listed,
     "n in passing = 100 (size / largest)^n, in place of `passing_pct`."},
    {"geometry.sieve_file", &source.sieve_file, any, optional, grains,
     "A sieve sheet, in place of both lists."},
    {"geometry.smallest_sieve_mm", &source.smallest_sieve_mm, length, optional, source.sieve_file.has_value(),
     "That table's rows under this size count as mortar."},
    {"geometry.itz_thickness_mm", &recipe.itz_thickness_mm, {0, 10}, optional, drawn || grown,
     "Of every generated or grown ITZ."},
  };
}

std::vector<Setting> mix_settings(model::Case& input) {
  model::Recipe& recipe = input.recipe;
  const bool drawn = input.source.generated();
  std::vector<Setting> settings;
  for (const auto& [name, kind] : {std::pair{"natural", &recipe.natural}, std::pair{"recycled", &recipe.recycled},
                                   std::pair{"slag", &recipe.slag}}) {
    const std::string prefix = base::text("mix.", name, "_");
    if (kind != &recipe.natural) settings.insert(settings.end(), {
      {prefix + "mass_share", &kind->mass_share, share, optional, drawn,
       "Of the drawn particles. Natural aggregate takes the rest."},
      {prefix + "size_mm", &kind->size_range_mm, length, optional, drawn, "Smallest and largest; any if absent."}});
    settings.insert(settings.end(), {
      {prefix + "density_kg_m3", &kind->density_kg_m3, density, optional, drawn, "Of a whole particle."},
      {prefix + "elongation", &kind->elongation, {1, 3}, optional, drawn, "Mean ratio of a particle's axes."},
      {prefix + "angularity", &kind->angularity, share, optional, drawn, "0 gives 12–15 corners, and 1 gives 4; in a solid, 20–24 and 6."},
      {prefix + "flatness", &kind->flatness, {1, 3}, optional, drawn && recipe.outline.solid(), "In a solid, the mean ratio of the middle axis to the shortest."}});
  }
  settings.push_back({"mix.attached_mortar_fraction", &recipe.attached_mortar_fraction, {0, 0.9}, optional, drawn,
                      "Share of a recycled particle, by area or volume. The default is an assumption."});
  return settings;
}

std::vector<Setting> run_settings(model::Case& input) {
  model::TrainingSettings& training = input.training;
  auto& ranges = input.ranges;
  return {
    {"output.times_days", &input.times_days, {1e-6, 1e6}, required, always, "Up to 200 times to store."},
    {"output.depths_mm", &input.depths_mm, {0, 1e4}, optional, always,
     "Depths of the profiles. If absent: those of 1, 2, 5 and 10 mm that fit."},
    {"output.threshold_fraction", &input.threshold_fraction, {1e-3, 0.999}, optional, always,
     "The share of c₀ that marks the penetration depth."},
    {"solver.tolerance", &input.solver_tolerance, {1e-6, 0.05}, optional, always,
     "The FEM's accuracy target: of profiles as a share of c₀, and of the field as relative L2; 0.003 for a solid."},
    {"ranges.diffusivity_mm2_s", &ranges[model::diffusivity], up_to(1e3), optional, always,
     "Lowest and highest. Any range makes the PINN parametric."},
    {"ranges.ageing_exponent", &ranges[model::ageing], {0, 0.9}, optional, always, "Likewise."},
    {"ranges.itz_factor", &ranges[model::itz_factor], {1e-3, 1e3}, optional, always,
     "Likewise, of a factor on every phase whose name begins with `itz`."},
    {"ranges.rate", &ranges[model::rate], up_to(1e3), optional, always, "Likewise, of the reaction's rate, in its unit."},
    {"ranges.concentration_mol_m3", &ranges[model::concentration], up_to(1e5), optional, always, "Likewise, of c₀."},
    {"pinn.preset", one_of(model::preset_names, training.preset), any, optional, always, "As `--preset`."},
    {"pinn.physics_only", &training.physics_only, any, optional, always, "As `--physics-only`."},
    {"pinn.seed", &training.seed, seed, optional, always, "Fixes the first weights and the points."},
    {"pinn.steps", &training.steps, {1, 1e8}, optional, always, "Adam steps; 1800 with ranges, 2400 with a history, and 15000 for the paper preset."},
    {"pinn.points", &training.points, {1, 1e7}, optional, always,
     "Interior points a step, but at least one pass over the mesh; 2048 for the paper preset."},
    {"pinn.refinement", &training.refinement, {0.25, 8}, optional, always,
     "Divides the edge lengths of the default's mesh; 1 if absent."},
    {"pinn.interface_weight", &training.interface_weight, {0, 1e6}, optional, always,
     "Scales the interface penalty. 0 removes the interface terms."},
    {"pinn.without", some_of(model::ingredient_names, training.without), any, optional, always,
     "Parts of the default design to leave out, for ablations."},
    {"pinn.tolerance", &input.pinn_tolerance, up_to(1e6), optional, always,
     "Training exits 3 above this relative L2 error, or with a point off by five times this share of c₀; 0.01, but none for the paper preset."},
  };
}
// clang-format on

}  // namespace

std::vector<Setting> settings_of(model::Case& input) {
  std::vector<Setting> settings;
  for (const auto& group : {section_settings, mix_settings, model::material_keys, run_settings}) {
    for (Setting& setting : group(input)) settings.push_back(std::move(setting));
  }
  // A law may have keys in several sections. A section that is not named here comes last.
  constexpr std::array<std::string_view, 12> sections{"geometry", "mix",     "species", "transport",
                                                      "reaction", "binding", "damage",  "exposure",
                                                      "output",   "solver",  "ranges",  "pinn"};
  std::ranges::stable_sort(settings, {}, [&](const Setting& setting) {
    const std::string section = setting.key.substr(0, setting.key.find('.'));
    return std::pair(std::ranges::find(sections, section), section);
  });
  return settings;
}

const std::vector<std::vector<std::string>>& alternative_keys() {
  static const std::vector<std::vector<std::string>> groups{

      {"file", "image"},
      {"passing_pct", "fuller_exponent", "sieve_file"},
      {"sieves_mm", "sieve_file"},
      {"concentration_mol_m3", "concentration_kg_m3", "na2so4_mass_pct", "history_file", "history_mol_m3"}};
  return groups;
}

}  // namespace mesolith::io

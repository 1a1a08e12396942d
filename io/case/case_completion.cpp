#include "io/case/case_completion.hpp"

#include <regex>

#include "io/case/case_value.hpp"
#include "io/case/geometry_file.hpp"
#include "io/case/sieve_sheet.hpp"
#include "io/ledger.hpp"

namespace mesolith::io {
namespace {

using base::InputError;

class Completion {
 public:
  Completion(model::Case& input, const toml::table& document, const CaseSource& source)
      : input_(input), document_(document), source_(source), tables_(source.table.shared()) {}

  void run() {
    check_presence();
    if (input_.source.generated()) {
      complete_recipe();
      add_standard_phases();
    }
    for (const auto& [key, path] : {std::pair{"geometry.file", &input_.source.file},
                                    std::pair{"geometry.image", &input_.source.image}}) {
      if (*path) record_input(path->emplace(path_at(key).string()));
    }
    complete_solid();
    check_phases();
    complete_species();
    complete_history();
    check_models();
    complete_outputs();
    tables_.require_all_used();
  }

 private:
  [[nodiscard]] bool has(const std::string& key) const { return static_cast<bool>(document_.at_path(key)); }
  [[nodiscard]] Value at(const std::string& key) const {
    return value_of(document_.at_path(key).node(), key);
  }
  [[nodiscard]] Value phase(const std::string& name) const {
    return value_of(document_["phases"][name].node(), "phases." + name);
  }
  [[nodiscard]] Value value_of(const toml::node* node, const std::string& key) const {
    if (node == nullptr) missing(key);
    return {*node, key};
  }
  [[noreturn]] void missing(const std::string& key) const {
    throw InputError(source_.file.string(), ": ", key, " is missing; `mesolith keys` describes it");
  }
  /// A path in the file is relative to the file, and one on the command line to the working folder.
  [[nodiscard]] Path path_at(const std::string& key) const {
    const Path path = at(key).node.value_or(std::string());
    return is_override(at(key).node) ? path : source_.file.parent_path() / path;
  }

  void check_presence() const {
    // A forgotten switch would silently turn the rest of its section off.
    for (const std::string key : {"reaction.model", "binding.model", "damage.enabled"}) {
      const toml::table* section = document_[key.substr(0, key.find('.'))].as_table();
      if (section != nullptr && !section->empty() && !has(key)) missing(key);
    }
    for (const auto& group : alternative_keys()) {
      for (const std::string section : {"geometry.", "exposure."}) {
        std::vector<std::string> given;
        for (const std::string& name : group) {
          if (has(section + name)) given.push_back(section + name);
        }
        if (given.size() > 1) at(given[1]).refuse("and ", given[0], " say the same thing; give one of them");
      }
    }
    for (const Setting& setting : settings_of(input_)) {
      const bool makes_section = setting.key.starts_with("geometry.") || setting.key.starts_with("mix.");
      const bool idle_sieves = input_.source.generated() && input_.recipe.aggregate_fraction == 0;
      if (makes_section && !setting.applies && !idle_sieves && has(setting.key)) {
        at(setting.key).refuse("has no effect beside the other [geometry] keys; remove one of them");
      }
      const bool needed = setting.required && setting.applies && (makes_section || !source_.geometry_only);
      if (needed && !has(setting.key)) missing(setting.key);
      // One key may narrow the range of another, which was not known when that was read.
      if (!setting.range.because.empty() && has(setting.key))
        std::ignore = at(setting.key).number(at(setting.key).node, setting.range);
    }
  }

  void complete_recipe() {
    model::Recipe& recipe = input_.recipe;
    if (recipe.outline.disc())
      recipe.outline.size_mm = {input_.source.diameter_mm, input_.source.diameter_mm};
    if (recipe.outline.shape == model::Shape::cylinder)
      recipe.outline.size_mm.x = recipe.outline.size_mm.z = input_.source.diameter_mm;
    for (const auto& [key, range] : {std::pair{"mix.recycled_size_mm", recipe.recycled.size_range_mm},
                                     std::pair{"mix.slag_size_mm", recipe.slag.size_range_mm}}) {
      if (has(key) && (range.size() != 2 || range[0] >= range[1]))
        at(key).refuse("must be [smallest, largest]");
    }
    if (recipe.recycled.mass_share + recipe.slag.mass_share > 1 + 1e-9) {
      at("mix.slag_mass_share").refuse("and mix.recycled_mass_share add up to more than 1");
    }
    if (recipe.aggregate_fraction > 0) complete_sieves(recipe.sieves_mm, recipe.passing_pct);
  }

  void complete_solid() {
    const bool solid = input_.source.file ? holds_solid(*input_.source.file) : input_.recipe.outline.solid();
    if (input_.source.slice_mm && (!solid || input_.recipe.outline.round()))
      at("geometry.slice_mm").refuse("needs a block");
    for (const auto& [name, entry] : input_.phases) {
      if (entry.inner_itz && !solid) phase(name).refuse("can have an inner_itz only in a solid");
    }
    if (solid && !input_.source.slice_mm && !has("solver.tolerance"))
      input_.solver_tolerance = model::solid_tolerance;
  }

  void complete_sieves(std::vector<double>& sieves, std::vector<double>& passing) {
    const bool from_file = input_.source.sieve_file.has_value();
    const Value sizes = at(from_file ? "geometry.sieve_file" : "geometry.sieves_mm");
    if (from_file) read_sieves(sieves, passing);
    if (sieves.size() < 2 ||
        std::adjacent_find(sieves.begin(), sieves.end(), std::greater_equal()) != sieves.end()) {
      sizes.refuse("must list at least two different sizes in ascending order");
    }
    if (input_.source.fuller_exponent) {
      // Between sieves the curve is taken as straight, so wide gaps get sieves of their own.
      for (std::size_t i = 1; i < sieves.size(); ++i) {
        while (sieves[i] > 2.05 * sieves[i - 1])
          sieves.insert(sieves.begin() + static_cast<long>(i), std::sqrt(sieves[i] * sieves[i - 1]));
      }
      for (const double size : sieves)
        passing.push_back(100 * std::pow(size / sieves.back(), *input_.source.fuller_exponent));
    } else {
      const Value curve = from_file ? sizes : at("geometry.passing_pct");
      if (passing.size() != sieves.size()) curve.refuse("needs a value for each of geometry.sieves_mm");
      if (!std::is_sorted(passing.begin(), passing.end()) || passing.front() < 0 || passing.back() != 100 ||
          passing.front() == 100) {
        curve.refuse("must give a passing_pct that ascends with size from under 100 to 100");
      }
    }
    input_.source.sieve_file.reset();
    input_.source.fuller_exponent.reset();
  }

  void read_sieves(std::vector<double>& sieves, std::vector<double>& passing) const {
    for (const auto& [size_mm, passing_pct] : io::read_sieves(path_at("geometry.sieve_file"), tables_)) {
      if (size_mm < input_.source.smallest_sieve_mm) continue;
      sieves.push_back(size_mm);
      passing.push_back(passing_pct);
    }
  }

  /// A generated section has known phases, so any other name is a slip.
  void add_standard_phases() {
    std::vector<std::string_view> names;
    for (const auto& [name, ratio] : model::standard_phases) {
      names.push_back(name);
      model::PhaseEntry& entry = input_.phases[std::string(name)];
      if (!entry.porosity) entry.diffusivity_ratio = entry.diffusivity_ratio.value_or(ratio);
    }
    for (const auto& [name, entry] : input_.phases) {
      if (std::count(names.begin(), names.end(), name) == 0) {
        phase(name).refuse("is not a phase of a generated section; those are: ", base::comma_list(names));
      }
      if (entry.itz || entry.inner_itz)
        phase(name).refuse("cannot have an itz key, since a generated section has its ITZs already");
    }
  }

  void check_phases() const {
    for (const auto& [name, entry] : input_.phases) {
      if (!entry.diffusivity_ratio && !entry.porosity)
        phase(name).refuse("needs a diffusivity_ratio or a porosity");
      if (entry.colour &&
          !std::regex_match(entry.colour->substr(0, 20), std::regex("#[0-9a-fA-F]{6}|transparent"))) {
        phase(name).refuse(R"(needs its colour as "#rrggbb" or "transparent")");
      }
      if (entry.label && (entry.colour || entry.label != std::floor(*entry.label)))
        phase(name).refuse("needs a whole number as its label, and then no colour");
    }
    if (input_.recipe.itz_thickness_mm > 0 && input_.recipe.itz_thickness_mm < 1e-4) {
      at("geometry.itz_thickness_mm").refuse("is under 0.1 µm; give it in mm, or 0 for no ITZ");
    }
  }

  void complete_species() {
    if (!input_.molar_mass_g_mol && input_.species != "sulfate" && input_.species != "chloride")
      missing("species.molar_mass_g_mol");
    input_.molar_mass_g_mol = input_.molar_mass_g_mol.value_or(input_.species == "sulfate" ? 96.06 : 35.453);
    if (input_.exposure.na2so4_mass_pct && input_.species != "sulfate") {
      at("exposure.na2so4_mass_pct")
          .refuse("is for sulfate; use exposure.concentration_mol_m3 or concentration_kg_m3");
    }
  }

  void complete_history() {
    model::Exposure& exposure = input_.exposure;
    std::vector<double>& days = exposure.history_days;
    const bool from_file = exposure.history_file.has_value();
    if (!from_file && exposure.history_mol_m3.empty()) {
      days.clear();
      if (exposure.concentration_mol_m3 || exposure.concentration_kg_m3 || exposure.na2so4_mass_pct ||
          source_.geometry_only)
        return;
      missing("exposure.concentration_mol_m3, or one of its alternatives,");
    }
    if (from_file) {
      days.clear();
      for (const auto& [row, values] :
           read_numbers(path_at("exposure.history_file"), {"time_days", "concentration_mol_m3"}, tables_,
                        {.unmeasured = true})) {
        if (values[1] < 0) at("exposure.history_file").refuse("has a negative concentration in row ", row);
        days.push_back(values[0]);
        exposure.history_mol_m3.push_back(values[1]);
      }
      exposure.history_file.reset();
    }
    const Value history = at(from_file ? "exposure.history_file" : "exposure.history_mol_m3");
    if (days.size() != exposure.history_mol_m3.size())
      history.refuse("needs a value for each of exposure.history_days");
    if (days.empty() || days.front() != 0 || days.back() == 0 || !std::is_sorted(days.begin(), days.end())) {
      history.refuse("needs times that ascend from 0; give a time twice for a jump");
    }
  }

  void check_models() {
    if (input_.damage.enabled && input_.reaction.model != model::ReactionModel::depleting) {
      at("damage.enabled").refuse("needs reaction.model = \"depleting\", whose products expand");
    }
    if (input_.damage.enabled && !has("damage.expansion_m3_mol")) {
      const double q = input_.reaction.stoichiometry;
      if (q < 2 || q > 3)
        at("reaction.stoichiometry")
            .refuse("is neither monosulfate's 2, nor C₃A's 3, nor between; give damage.expansion_m3_mol");
      input_.damage.expansion_m3_mol = model::ettringite_gain_m3_mol(q);
    }
  }

  void complete_outputs() {
    std::vector<double>& times = input_.times_days;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    if (times.size() > 200) at("output.times_days").refuse("has more than the limit of 200 times");
    const bool paper = input_.training.preset == model::Preset::paper;
    const bool ranged = std::ranges::any_of(input_.ranges, [](const auto& range) { return !range.empty(); });
    if (ranged && !has("pinn.steps")) input_.training.steps = model::range_steps;
    if (!input_.exposure.history_days.empty() && !has("pinn.steps"))
      input_.training.steps = model::history_steps;
    if (paper && !has("pinn.steps")) input_.training.steps = model::paper_steps;
    if (paper && !has("pinn.points")) input_.training.points = model::paper_points;
    if (!paper && !has("pinn.tolerance")) input_.pinn_tolerance = model::usual_pinn_tolerance;
  }

  model::Case& input_;
  const toml::table& document_;
  const CaseSource& source_;
  TableOptions tables_;
};

}  // namespace

void complete_case(model::Case& input, const toml::table& document, const CaseSource& source) {
  Completion(input, document, source).run();
}

}  // namespace mesolith::io

#include "cli/calibration_record.hpp"

#include "io/case/case_writer.hpp"
#include "io/case/geometry_file.hpp"
#include "io/case/settings.hpp"
#include "io/ledger.hpp"

namespace mesolith::cli {
namespace {

using base::InputError;
using Keys = std::map<std::string, std::string>;

/// The keys that fitted values depend on.
Keys deciding_keys(const model::Case& input, bool with_section) {
  Keys keys;
  for (const auto& [key, value] : io::used_keys(input)) {
    const std::string section = key.substr(0, key.find('.'));
    if (io::is_one_of(section, {"output", "solver", "ranges", "pinn"}) ||
        io::is_one_of(key, {"geometry.seed", "geometry.file", "exposure.faces"}) ||
        (!with_section && io::is_one_of(section, {"geometry", "mix"})))
      continue;
    keys[key] = value;
  }
  return keys;
}

/// Those of the case's file alone; empty if that is whole only with the command line's keys.
std::optional<Keys> filed_keys(io::CaseSource source, bool with_section) {
  source.overrides.clear();
  source.table = {};
  try {
    return deciding_keys(io::read_case(source), with_section);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool is_same(const model::Geometry& a, const model::Geometry& b) {
  const auto alike = [&](const model::Region& x, const model::Region& y) {
    return a.phase_names[x.phase] == b.phase_names[y.phase] && x.polygon == y.polygon &&
           x.polyhedron == y.polyhedron;
  };
  return a.outline.size_mm == b.outline.size_mm && std::ranges::equal(a.regions, b.regions, alike);
}

void compare_cases(const LifeOptions& options, const model::Case& input, const model::Geometry& section,
                   bool slab) {
  const model::Case calibrated = io::read_case({options.calibration / "case.fitted.toml"});
  const Keys then = deciding_keys(calibrated, !slab);
  const Keys now = deciding_keys(input, !slab);
  // What the command line changes is meant, as is all that follows from it.
  const Keys filed = filed_keys(options.source, !slab).value_or(now);
  const auto value = [](const Keys& keys, const std::string& key) {
    return keys.contains(key) ? keys.at(key) : "absent";
  };
  const auto is_set = [&](const std::string& key) {
    return std::ranges::any_of(options.source.overrides,
                               [&](const std::string& text) { return text.starts_with(key + "="); });
  };
  Keys all = then;
  all.insert(now.begin(), now.end());
  io::Cells meant;
  io::Cells unmeant;
  for (const auto& [key, either] : all) {
    // A key that only turns results into another unit may be added.
    const bool added =
        !then.contains(key) && io::is_one_of(key, {"transport.density_kg_m3", "transport.binder_kg_m3"});
    if (value(then, key) == value(now, key) || added) continue;
    (is_set(key) || value(filed, key) == value(then, key) ? meant : unmeant)
        .push_back(base::text(key, " was ", value(then, key), " and is ", value(now, key).substr(0, 80)));
  }
  if (!slab && calibrated.source.file && !input.source.generated() &&
      !is_same(io::read_geometry(*calibrated.source.file), section))
    (is_set("geometry.file") ? meant : unmeant).emplace_back("the section is another");
  if (!unmeant.empty() && !options.accept_differences)
    throw InputError(
        options.source.file.string(),
        " differs from the case that was calibrated: ", base::comma_list(unmeant),
        ". Repeat the --set options of `calibrate`, or pass --accept-differences if this is meant");
  meant.insert(meant.end(), unmeant.begin(), unmeant.end());
  if (!meant.empty())
    io::warn("The case differs from the one that was calibrated: " + base::comma_list(meant) + ".");
}

}  // namespace

Fitted read_fitted(const LifeOptions& options, model::Case& input, const model::Geometry& section) {
  const io::Path& folder = options.calibration;
  Fitted fitted;
  if (folder.empty()) return fitted;
  bool outdated = false;
  try {
    const Json summary = Json::parse(io::read_input(folder / "summary.json"));
    const Json& record = summary.at("fit");
    fitted.fit = {.covariance = record.at("covariance"), .freedom = record.at("freedom")};
    fitted.slab = record.at("slab");
    const auto* basis = std::find(model::basis_names.begin(), model::basis_names.end(),
                                  record.at("basis").get<std::string>());
    if (basis == model::basis_names.end())
      throw InputError(folder.string(), " counts readings in a way that is unknown");
    fitted.basis = static_cast<model::Basis>(basis - model::basis_names.begin());
    for (const auto& item : record.at("parameters").items()) {
      const model::NumericKey key = model::numeric_key(input, item.key());
      fitted.unknowns.push_back({key.name, item.value().at("scale"), key.range.low, key.range.high});
      fitted.fit.values.push_back(fitted.unknowns.back().number_of(*key.value = item.value().at("value")));
    }
    outdated = is_outdated(summary, input) || (summary.at("version") == "0.2.0" &&
                                               fitted.basis >= model::Basis::content_mol && !fitted.slab);
  } catch (const Json::exception& error) {
    throw InputError(folder.string(), " does not hold the results of `calibrate`: ", error.what());
  }
  if (fitted.fit.covariance.size() != fitted.unknowns.size() * fitted.unknowns.size())
    throw InputError(folder.string(), " is damaged: its covariance does not fit its keys");
  for (const analysis::Doubt& doubt : doubts_of(fitted.fit, fitted.unknowns)) {
    if (doubt.undetermined) throw InputError("no life follows from ", folder.string(), ". ", doubt.text);
  }
  if (outdated)
    io::warn(
        folder.string() +
        " was fitted by version 0.2.0, which read contents, several faces, porosities and damage otherwise; "
        "calibrate again.");
  compare_cases(options, input, section, fitted.slab);
  return fitted;
}

}  // namespace mesolith::cli

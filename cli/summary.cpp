#include "cli/summary.hpp"

#include <fmt/format.h>

namespace mesolith::cli {
namespace {

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

}  // namespace

Json diffusivity_summary(const std::vector<model::EffectiveRatio>& ratios, const model::Case& input) {
  const auto of = [&](const model::EffectiveRatio& result) {
    Json entry{{"ratio", result.ratio}, {"estimated_relative_error", result.relative_error}};
    if (input.transport.diffusivity_mm2_s > 0)
      entry["diffusivity_mm2_s"] = result.ratio * input.transport.diffusivity_mm2_s;
    return entry;
  };
  Json summary{{"vertical", of(ratios[0])}, {"horizontal", of(ratios[1])}};
  if (ratios.size() > 2) summary["lengthwise"] = of(ratios[2]);
  return summary;
}

Json fit_summary(const std::vector<model::Estimate>& estimates, double rms_misfit_mol_m3) {
  Json summary{{"rms_misfit_mol_m3", rms_misfit_mol_m3}};
  for (const auto& [name, value, low, high] : estimates)
    summary["parameters"][name] = {{"value", value}, {"low", low}, {"high", high}};
  return summary;
}

Json packing_summary(const mesh::Composition& composition, const model::Recipe& recipe) {
  Json summary{{"dimension", recipe.outline.dimension()},
               {"particles", composition.particles},
               {"aggregate_fraction", composition.aggregate_fraction},
               {"sieves_mm", recipe.sieves_mm},
               {"passing_pct", composition.passing_pct},
               {"worst_sieve_points", composition.worst_sieve_points}};
  for (int kind = 0; kind < mesh::kind_count; ++kind) {
    summary["mass_shares"][mesh::kind_names[kind]] = composition.mass_shares[kind];
  }
  return summary;
}

Json phase_summary(const model::Results& results) {
  const auto count = static_cast<int>(results.phase_names.size());
  const std::vector<double> measures = phase_measures(results.solution.mesh, count);
  Json summary;
  for (int phase = 0; phase < count; ++phase) {
    summary[results.phase_names[phase]] = {
        {"index", phase},
        {"diffusivity_ratio", results.physics.diffusivity_ratios[phase]},
        {"storage_ratio", results.physics.storage.of(phase)},
        {results.physics.outline.solid() ? "volume_mm3" : "area_mm2", measures[phase]}};
  }
  return summary;
}

Json specimen_summary(const std::vector<model::SpecimenDamage>& rows) {
  const auto failed = std::ranges::find_if(rows, &model::SpecimenDamage::failed);
  return {{"expansion_pct", 100 * rows.back().expansion},
          {"modulus_retention", rows.back().modulus_retention},
          {"failed_by_days", failed == rows.end() ? Json() : Json(failed->time_days)}};
}

Json fem_summary(const model::Solution& solution) {
  Json balance{{"units", base::text("mol/m^3 * mm^", solution.mesh.dimension)}};
  for (const model::Snapshot& snapshot : solution.outputs) {
    balance["initial"] = snapshot.balance.initial;
    balance["entered"].push_back(snapshot.balance.entered);
    balance["dissolved"].push_back(snapshot.balance.dissolved);
    balance["bound"].push_back(snapshot.balance.bound);
    balance["relative_error"].push_back(snapshot.balance.relative_error());
  }
  return {{"dimension", solution.solved_mesh().dimension},
          {"unknowns", solution.solved_mesh().active_nodes},
          {"time_steps", solution.time_steps},
          {"cells", solution.mesh.cell_count()},
          {"estimated_error",
           {{"profile_of_c0", solution.estimate.profile}, {"relative_l2", solution.estimate.relative_l2}}},
          {"mass_balance", balance}};
}

Json penetration_summary(const model::Field& field, const model::Locator& locator, const model::Case& input,
                         const model::Physics& physics) {
  Json summary{{"threshold_fraction", input.threshold_fraction},
               {"threshold_mol_m3", input.threshold_fraction * physics.surface_mol_m3}};
  for (std::size_t output = 0; output < input.times_days.size(); ++output) {
    summary["depth_mm"].push_back(
        or_null(analysis::penetration_depth_mm(field, output, locator, input.threshold_fraction)));
  }
  return summary;
}

bool is_outdated(const Json& summary, const model::Case& input) {
  const bool porous =
      std::ranges::any_of(input.phases, [](const auto& phase) { return phase.second.porosity.has_value(); });
  return summary.value("version", Json()) == "0.2.0" &&
         (input.damage.enabled || porous || any_adjoin(input.exposure.faces));
}

bool meets_tolerance(const model::Comparison& comparison, const model::Case& input) {
  return comparison.meets(input.pinn_tolerance.value_or(std::numeric_limits<double>::infinity()));
}

Json pinn_summary(const model::TrainingResult& trained, const model::Comparison& comparison,
                  const model::Case& input) {
  Json by_construction = Json::array();
  for (int term = 0; term < model::loss_count; ++term) {
    if (holds_by_construction(static_cast<model::Loss>(term), input.training.preset)) {
      by_construction.push_back(model::loss_names[term]);
    }
  }
  const auto jump = [&](model::Loss term) {
    return std::sqrt(trained.losses.back().terms[static_cast<int>(term)]);
  };
  return {{"preset", model::preset_names[static_cast<int>(input.training.preset)]},
          {"physics_only", input.training.physics_only},
          {"seed", input.training.seed},
          {"steps", input.training.steps},
          {"horizon_days", trained.surrogate.horizon_days},
          {"terms_held_by_construction", by_construction},
          {"relative_l2", comparison.relative_l2},
          {"relative_l2_by_time", comparison.relative_l2_by_time},
          {"relative_l2_across_ranges", comparison.relative_l2_across_ranges},
          {"interface_jumps",
           {{"value_of_c0", jump(model::Loss::interface_value)},
            {"flux_of_front", jump(model::Loss::interface_flux)}}},
          {"worst_point_of_c0", comparison.worst_point},
          {"tolerance", or_null(input.pinn_tolerance)},
          {"within_tolerance", meets_tolerance(comparison, input)}};
}

std::string headlines(const Json& summary) {
  std::string lines;
  if (summary.contains("packing")) {
    lines += fmt::format("{}: {} particles cover {:.1f} %, within {:.1f} points of each sieve\n",
                         summary["packing"]["dimension"] == 3 ? "Solid" : "Section",
                         summary["packing"]["particles"].get<int>(),
                         100 * summary["packing"]["aggregate_fraction"].get<double>(),
                         summary["packing"]["worst_sieve_points"].get<double>());
  }
  if (summary.contains("effective_diffusivity")) {
    const Json& found = summary["effective_diffusivity"];
    lines += fmt::format("Effective diffusivity ratio: {:.4g} vertical, {:.4g} horizontal{}\n",
                         found["vertical"]["ratio"].get<double>(), found["horizontal"]["ratio"].get<double>(),
                         found.contains("lengthwise")
                             ? fmt::format(", {:.4g} lengthwise", found["lengthwise"]["ratio"].get<double>())
                             : "");
  }
  if (summary.contains("fem")) {
    const Json& penetration = summary["fem"]["penetration"];
    const Json& depth = penetration["depth_mm"].back();
    lines +=
        fmt::format("FEM at {} days: penetration {} at {:.4g} mol/m³; estimated error {:.3f} % of c₀\n",
                    summary["times_days"].back().get<double>(),
                    depth.is_null() ? "through the section" : fmt::format("{:.3g} mm", depth.get<double>()),
                    penetration["threshold_mol_m3"].get<double>(),
                    100 * summary["fem"]["estimated_error"]["profile_of_c0"].get<double>());
  }
  if (summary.contains("specimen")) {
    const Json& found = summary["specimen"];
    lines += fmt::format("Damage, uncalibrated: expansion {:.3g} %, modulus at {:.0f} %{}\n",
                         found["expansion_pct"].get<double>(), 100 * found["modulus_retention"].get<double>(),
                         found["failed_by_days"].is_null()
                             ? ""
                             : fmt::format("; failed by {} days", found["failed_by_days"].get<double>()));
  }
  if (summary.contains("pinn")) {
    lines += fmt::format("PINN against FEM: relative L2 error {:.3f} %, worst point {:.2f} % of c₀\n",
                         100 * summary["pinn"]["relative_l2"].get<double>(),
                         100 * summary["pinn"]["worst_point_of_c0"].get<double>());
  }
  if (summary.contains("pinn") && !summary["pinn"]["relative_l2_across_ranges"].empty()) {
    const std::vector<double> errors = summary["pinn"]["relative_l2_across_ranges"];
    lines += fmt::format("Across the ranges: at most {:.3f} % at {} unseen values\n",
                         100 * *std::max_element(errors.begin(), errors.end()), errors.size());
  }
  if (summary.contains("fit")) {
    for (const auto& item : summary["fit"]["parameters"].items()) {
      const Json& found = item.value();
      lines += fmt::format("{} = {:.4g} (95 %: {:.3g} to {:.3g})\n", item.key(), found["value"].get<double>(),
                           found["low"].get<double>(), found["high"].get<double>());
    }
  }
  return lines;
}

}  // namespace mesolith::cli

#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "analysis/profiles.hpp"
#include "jobs/output_folder.hpp"
#include "mesh/packing/gradation.hpp"

/// The parts of summary.json. Lists run over the output times unless they say otherwise.
namespace mesolith::cli {

using Json = nlohmann::ordered_json;

Json diffusivity_summary(const std::vector<model::EffectiveRatio>& ratios, const model::Case& input);
Json fit_summary(const std::vector<model::Estimate>& estimates, double rms_misfit_mol_m3);
Json packing_summary(const mesh::Composition& composition, const model::Recipe& recipe);
Json phase_summary(const model::Results& results);
/// At the last output time.
Json specimen_summary(const std::vector<model::SpecimenDamage>& rows);
Json fem_summary(const model::Solution& solution);
Json penetration_summary(const model::Field& field, const model::Locator& locator, const model::Case& input,
                         const model::Physics& physics);
Json pinn_summary(const model::TrainingResult& trained, const model::Comparison& comparison,
                  const model::Case& input);

/// Whether a summary is of version 0.2.0 and the case is one that it gave other results for: those with
/// adjoining exposed faces, or with damage.
bool is_outdated(const Json& summary, const model::Case& input);

/// A NaN never does.
bool meets_tolerance(const model::Comparison& comparison, const model::Case& input);

/// The few lines that a run prints.
std::string headlines(const Json& summary);

}  // namespace mesolith::cli

#pragma once

#include <optional>
#include <span>
#include <string>

#include "io/report/sheet.hpp"
#include "model/results.hpp"

namespace mesolith::io {

/// Rows with totals also get each content that the case allows.
std::string profiles_csv(std::span<const model::ProfileRow> rows, const model::Case& input);

/// Amounts per m² of exposed face.
std::string uptake_csv(const model::Results& results);

std::string damage_csv(std::span<const model::SpecimenDamage> rows);

Sheet fit_sheet(std::span<const model::Estimate> estimates);

std::string verification_csv(std::span<const model::Check> checks);

/// Only the terms that this training uses get a column.
Sheet losses_sheet(std::span<const model::LossRecord> records, const model::TrainingSettings& settings,
                   const model::Physics& physics);

std::string probe_csv(std::span<const model::Query> queries, bool solid,
                      std::span<const std::optional<double>> values_mol_m3);

}  // namespace mesolith::io

#include "io/report/csv_output.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/basis.hpp"

namespace mesolith::io {
namespace {

std::string cell_of(std::optional<double> value) { return Cell(value).shown(8); }

}  // namespace

std::string profiles_csv(std::span<const model::ProfileRow> rows, const model::Case& input) {
  using enum model::Basis;
  std::vector bases{pore_mol, pore_kg};
  if (std::any_of(rows.begin(), rows.end(), [](const auto& row) { return row.total_mol_m3; })) {
    bases.insert(bases.end(), {total_mol, content_kg});
    if (input.density_kg_m3) bases.push_back(content_pct);
    if (input.binder_kg_m3) bases.push_back(content_pct_binder);
  }
  std::string table = "time_days,depth_mm";
  for (const model::Basis basis : bases)
    table += fmt::format(",{}", model::basis_names[static_cast<int>(basis)]);
  for (const model::ProfileRow& row : rows) {
    table += fmt::format("\n{},{}", row.time_days, row.depth_mm);
    for (const model::Basis basis : bases) table += fmt::format(",{}", cell_of(value_in(basis, row, input)));
  }
  return table + "\n";
}

std::string uptake_csv(const model::Results& results) {
  // The pore solution's amounts, over the exposed faces' measure, are in mol/m³ · mm.
  const double scale = 1e-3 * results.physics.mortar_porosity / results.physics.exposed_measure();
  std::string table = "time_days,uptake_mol_m2,dissolved_mol_m2,bound_mol_m2\n";
  for (const model::Snapshot& snapshot : results.solution.outputs) {
    const model::MassBalance& balance = snapshot.balance;
    table += fmt::format("{},{},{},{}\n", snapshot.time_days, cell_of(scale * balance.entered),
                         cell_of(scale * balance.dissolved), cell_of(scale * balance.bound));
  }
  return table;
}

std::string damage_csv(std::span<const model::SpecimenDamage> rows) {
  std::string table = "time_days,mean_damage,modulus_retention,expansion_pct\n";
  for (const auto& [time_days, retention, expansion] : rows)
    table += fmt::format("{},{},{},{}\n", time_days, cell_of(1 - retention), cell_of(retention),
                         cell_of(100 * expansion));
  return table;
}

Sheet fit_sheet(std::span<const model::Estimate> estimates) {
  Sheet sheet{{"parameter", "value", "low", "high"}};
  for (const auto& [name, value, low, high] : estimates) sheet.add({name, value, low, high});
  return sheet;
}

std::string verification_csv(std::span<const model::Check> checks) {
  std::string table = "check,error,tolerance,passed\n";
  for (const model::Check& check : checks) {
    table += fmt::format("{},{:.3g},{},{}\n", check.name, check.error, check.tolerance, check.passed());
  }
  return table;
}

Sheet losses_sheet(std::span<const model::LossRecord> records, const model::TrainingSettings& settings,
                   const model::Physics& physics) {
  std::vector<int> terms;
  Sheet sheet{{"step"}};
  for (int term = 0; term < model::loss_count; ++term) {
    const auto loss = static_cast<model::Loss>(term);
    const bool unused = (loss == model::Loss::data && settings.physics_only) ||
                        (loss == model::Loss::aluminate && !physics.depleting()) ||
                        model::holds_by_construction(loss, settings.preset);
    if (unused) continue;
    terms.push_back(term);
    sheet.header.emplace_back(model::loss_names[term]);
  }
  for (const model::LossRecord& record : records) {
    sheet.add({record.step});
    for (const int term : terms) sheet.rows.back().emplace_back(record.terms[term]);
  }
  return sheet;
}

std::string probe_csv(std::span<const model::Query> queries, bool solid,
                      std::span<const std::optional<double>> values_mol_m3) {
  std::string table = fmt::format("x_mm,y_mm,{}time_days,concentration_mol_m3\n", solid ? "z_mm," : "");
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const model::Point p = queries[i].position;
    fmt::format_to(std::back_inserter(table), "{},{},", p.x, p.y);
    if (solid) fmt::format_to(std::back_inserter(table), "{},", p.z);
    fmt::format_to(std::back_inserter(table), "{},{}\n", queries[i].time_days, cell_of(values_mol_m3[i]));
  }
  return table;
}

}  // namespace mesolith::io

#pragma once

namespace mesolith::model {

constexpr double seconds_per_day = 86400;
constexpr double days_per_year = 365.25;

/// mol/m³ of a Na₂SO₄ solution at 20 °C from its mass percentage, up to saturation at 16 %. The density is
/// a quadratic fit in the percentage.
constexpr double sodium_sulfate_mol_m3(double mass_pct) {
  constexpr double molar_mass_kg_mol = 0.14204;
  const double density_kg_m3 = 998.2 + mass_pct * (8.93 + 0.03 * mass_pct);
  return density_kg_m3 * mass_pct / 100 / molar_mass_kg_mol;
}

}  // namespace mesolith::model

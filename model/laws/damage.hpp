#pragma once

#include <algorithm>
#include <cmath>

#include "model/laws/law.hpp"

namespace mesolith::model {

/// The volume gained when a mole of aluminate takes q moles of gypsum (74 cm³/mol) to form ettringite (735).
/// The aluminate is C₃A (89) for q = 3, monosulfate (313) for q = 2, and a mixture of them between.
constexpr double ettringite_gain_m3_mol(double q) {
  return (735 - 74 * q - (89 * (q - 2) + 313 * (3 - q))) / 1e6;
}

/// Expansion and cracking, in the manner of Tixier and Mobasher. It has not been calibrated against
/// measurements.
///   ε = φ (V · reacted aluminate − f) / 3      C = k (1 − ε_th / ε)^n · ε / ε_s      ω = 1 − exp(−16/9 · C)
///   E = E₀ (1 − ω)      D = D₀ (1 + gain · ω)
/// The density of cracks C keeps growing with the strain. If it levelled off, a cement with little aluminate
/// would come out worse, since its front goes deeper.
struct Damage {
  bool enabled = false;
  double expansion_m3_mol = ettringite_gain_m3_mol(3);
  double pore_filling = 0.05;
  double threshold_strain = 1e-4;
  double crack_coefficient = 0.16;
  double crack_exponent = 2.3;
  double diffusivity_gain = 2;
  double softening_strain = 0.003;

  /// ε, if nothing restrained it, from the aluminate that has reacted per m³ of pore solution.
  template <class Real>
  [[nodiscard]] MESOLITH_POINTWISE Real free_strain(const Real& reacted_mol_m3, const Real& porosity) const {
    using std::max;
    return enabled
               ? max(Real(0), porosity * (Real(expansion_m3_mol) * reacted_mol_m3 - Real(pore_filling)) / 3)
               : Real(0);
  }
  /// ln(E₀ / E), which is 16/9 · C.
  template <class Real>
  [[nodiscard]] MESOLITH_POINTWISE Real softening(const Real& strain) const {
    using std::max, std::pow;
    const Real threshold = threshold_strain;
    return Real(16.0 / 9 * crack_coefficient / softening_strain) * strain *
           pow(1 - threshold / max(strain, threshold), Real(crack_exponent));
  }
  /// ω
  template <class Real>
  [[nodiscard]] MESOLITH_POINTWISE Real degree(const Real& strain) const {
    using std::exp;
    return 1 - exp(-softening(strain));
  }
  /// D / D₀
  template <class Real>
  [[nodiscard]] MESOLITH_POINTWISE Real diffusivity_factor(const Real& strain) const {
    return 1 + Real(diffusivity_gain) * degree(strain);
  }

  [[nodiscard]] LawTraits traits() const {
    return {.key = "damage.enabled", .active = enabled, .symmetric = true, .bounded = true};
  }
  std::vector<Setting> keys();
};

}  // namespace mesolith::model

#pragma once

#include <array>
#include <cmath>

#include "base/archive.hpp"
#include "model/laws/law.hpp"

namespace mesolith::model {

/// All three reaction models in one form. With w = c / c₀, the sink is `rate · w · A / A₀`, where
/// A / A₀ = exp(−depletion · ∫w dt). Both are per unit time.
template <class Real>
struct Kinetics {
  Real rate = 0;
  Real depletion = 0;

  /// The dose is ∫w dt. A negative one, from an undershoot, continues the law linearly and cannot overflow.
  template <class Number>
  [[nodiscard]] MESOLITH_POINTWISE Number aluminate_left(const Number& dose) const {
    using std::exp, std::max, std::min;
    return exp(-depletion * max(dose, Number(0))) - depletion * min(dose, Number(0));
  }
  /// The species that has reacted so far, in units of c₀.
  template <class Number>
  [[nodiscard]] MESOLITH_POINTWISE Number reacted(Number dose) const {
    using std::expm1;
    return dose > 0 && depletion > 0 ? -rate / depletion * expm1(-depletion * dose) : rate * dose;
  }
  /// An estimate B of bound over free sulfate, which shortens the front to √(τ / (1 + B)). It tends to the
  /// reaction-limited value early and to the supply-limited value q A₀ / c₀ late.
  [[nodiscard]] MESOLITH_POINTWISE Real retardation(Real time) const {
    return rate * time / (2 + depletion * time);
  }
};

enum class ReactionModel : int { none, first_order, depleting };
constexpr std::array<std::string_view, 3> reaction_names{"none", "first_order", "depleting"};

/// The sink R, in mol per m³ of pore solution and second: k₁ c, or k c A with ∂A/∂t = −R / q.
struct Reaction {
  ReactionModel model = ReactionModel::none;
  double rate_per_s = 0;
  double rate_m3_mol_s = 0;
  double aluminate_mol_m3 = 0;
  double stoichiometry = 3;

  [[nodiscard]] bool depleting() const { return model == ReactionModel::depleting; }
  [[nodiscard]] Kinetics<double> kinetics(double surface_mol_m3) const {
    if (depleting())
      return {rate_m3_mol_s * aluminate_mol_m3, rate_m3_mol_s * surface_mol_m3 / stoichiometry};
    return {model == ReactionModel::first_order ? rate_per_s : 0, 0};
  }

  [[nodiscard]] LawTraits traits() const {
    return {.key = "reaction.model",
            .active = model != ReactionModel::none,
            .linear = !depleting(),
            .symmetric = true,
            .bounded = true,
            .modal = !depleting()};
  }
  std::vector<Setting> keys();
};

/// Each phase's aluminate, as a share of the reaction's.
struct AluminateShares {
  /// Empty if all are alike.
  std::vector<double> by_phase;

  [[nodiscard]] double of(int phase) const { return by_phase.empty() ? 1 : by_phase[phase]; }
  [[nodiscard]] LawTraits traits() const {
    return {.key = "phases.NAME.aluminate_mol_m3",
            .active = !by_phase.empty(),
            .linear = true,
            .symmetric = true,
            .bounded = true};
  }
  MESOLITH_FIELDS(by_phase)
};

}  // namespace mesolith::model

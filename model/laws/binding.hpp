#pragma once

#include <variant>

#include "model/laws/freundlich.hpp"
#include "model/laws/langmuir.hpp"
#include "model/laws/law.hpp"

namespace mesolith::model {

struct NoBinding {
  static constexpr IsothermForm form{.name = "none", .formula = "0", .linear = true};

  template <class Real>
  static MESOLITH_POINTWISE Real sorbed(const Real& /*w*/, double /*surface_mol_m3*/, double /*alpha*/,
                                        double /*beta*/) {
    return {};
  }
};

struct LinearBinding {
  static constexpr IsothermForm form{.name = "linear", .formula = "α c", .linear = true};

  template <class Real>
  static MESOLITH_POINTWISE Real sorbed(const Real& w, double /*surface_mol_m3*/, double alpha,
                                        double /*beta*/) {
    return alpha * w;
  }
};

using Isotherm = std::variant<NoBinding, LinearBinding, Langmuir, Freundlich>;

/// By its place in that list, which files store. Empty if there is none.
std::optional<Isotherm> isotherm_numbered(int index);

/// Instant, reversible binding b(c), with both in mol per m³ of pore solution.
struct Binding {
  Isotherm isotherm;
  double alpha = 0;
  double beta = 0;

  /// b / c₀ at w = c / c₀. It tries each isotherm in turn, since a GPU cannot run `std::visit`.
  template <class Real, std::size_t first = 0>
  [[nodiscard]] MESOLITH_POINTWISE Real sorbed(const Real& w, double surface_mol_m3) const {
    if constexpr (first + 1 < std::variant_size_v<Isotherm>) {
      if (isotherm.index() != first) return sorbed<Real, first + 1>(w, surface_mol_m3);
    }
    return std::variant_alternative_t<first, Isotherm>::sorbed(w, surface_mol_m3, alpha, beta);
  }

  [[nodiscard]] IsothermForm form() const {
    return std::visit([](auto law) { return law.form; }, isotherm);
  }
  [[nodiscard]] LawTraits traits() const {
    return {.key = "binding.model",
            .active = !std::holds_alternative<NoBinding>(isotherm),
            .linear = form().linear,
            .symmetric = true,
            .bounded = true,
            .modal = form().linear};
  }
  std::vector<Setting> keys();
};

}  // namespace mesolith::model

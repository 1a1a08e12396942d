#pragma once

#include "model/laws/isotherm.hpp"

namespace mesolith::model {

/// Langmuir's isotherm, for binding that saturates at α / β.
struct Langmuir {
  static constexpr IsothermForm form{
      .name = "langmuir", .formula = "α c / (1 + β c) with β in m³/mol", .beta = Range{0, 1e3}};

  template <class Real>
  static MESOLITH_POINTWISE Real sorbed(const Real& w, double surface_mol_m3, double alpha, double beta) {
    using std::abs;
    return alpha * w / (1 + beta * surface_mol_m3 * abs(w));
  }
};

}  // namespace mesolith::model

#pragma once

#include "model/laws/isotherm.hpp"

namespace mesolith::model {

/// Freundlich's isotherm b = α c^β, with both in mol per m³ of pore solution.
struct Freundlich {
  static constexpr IsothermForm form{
      .name = "freundlich", .formula = "α c^β with β from 0.1 to 1", .beta = Range{0.1, 1}};

  template <class Real>
  static MESOLITH_POINTWISE Real sorbed(const Real& w, double surface_mol_m3, double alpha, double beta) {
    using std::pow;
    // Its slope is infinite at 0, so below 0.01 % of c₀ it turns straight.
    const Real square = (w * w + 1e-8) * (surface_mol_m3 * surface_mol_m3);
    return alpha * w * pow(square, (beta - 1) / 2);
  }
};

}  // namespace mesolith::model

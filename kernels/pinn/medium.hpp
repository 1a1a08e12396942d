#pragma once

#include "kernels/pinn/points.hpp"

namespace mesolith::kernels {

/// The material on one side of some points. It applies the laws of `model/laws`, as the FEM does, to
///   θ (∂(c + b)/∂t + R) / D = ∇·(r ∇c)
template <class Real>
class Medium {
 public:
  /// `mean` is that of c over the time so far, which only the depleting reaction needs.
  template <class Points>
  MESOLITH_POINTWISE Medium(const Points& points, int side, const Real& mean)
      : constants_(points.view.constants), moment_(points.moment()) {
    Real aluminate = 0;
    for (int phase = points.task.first_phase; phase <= points.task.last_phase; ++phase) {
      const Material& material = points.view.materials[phase];
      const Real here = points.lies_in(phase, side);
      ratio_ = ratio_ + here * (material.ratio * (material.itz ? moment_.itz_factor : 1));
      storage_ = storage_ + here * material.storage;
      aluminate = aluminate + here * material.aluminate;
    }
    Real left = aluminate;
    if (constants_.depleting) {
      using std::max;
      left = aluminate * moment_.kinetics.aluminate_left(max(mean, Real(0)));
    }
    rate_ = moment_.kinetics.rate * left;
    if (!constants_.damage.enabled) return;
    const Real strain = constants_.damage.free_strain(constants_.aluminate_mol_m3 * (aluminate - left),
                                                      constants_.mortar_porosity * storage_);
    ratio_ = ratio_ * constants_.damage.diffusivity_factor(strain);
  }

  /// r
  [[nodiscard]] MESOLITH_POINTWISE const Real& ratio() const { return ratio_; }

  /// The equation's left side in 1/mm², from c and its derivative by ln t.
  [[nodiscard]] MESOLITH_POINTWISE Real sink(const Real& c, const Real& growth) const {
    return storage_ * ((1 + binding_slope(c)) * growth + rate_ * c) * (1 / moment_.spread_mm2);
  }

 private:
  /// db/dc, over a short span. At a point it can be a hundred times as large near c = 0, and would turn the
  /// smallest ripple ahead of the front into a large sink. The span leaves the total that binds as it is.
  [[nodiscard]] MESOLITH_POINTWISE Real binding_slope(const Real& c) const {
    const float span = constants_.isotherm_span;
    // As a dual number, c rounds the law's coefficients to its own precision. A float would be widened to
    // theirs.
    const auto bound = [&](const Real& at) {
      return constants_.binding.sorbed(base::Dual<Real>(at), moment_.surface_mol_m3).value;
    };
    return (bound(c + span) - bound(c - span)) * (0.5F / span);
  }

  const Constants& constants_;
  const Moment& moment_;
  Real ratio_ = 0;
  Real storage_ = 0;
  Real rate_ = 0;
};

}  // namespace mesolith::kernels

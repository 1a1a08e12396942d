#pragma once

#include "kernels/pinn/medium.hpp"

namespace mesolith::kernels {

/// The sulfate paper's design. Its inputs are the coordinates and the clock, a phase's output is c itself,
/// and the loss is the sum of each term's mean square.
///
/// From `Rows::place` on, a tile has the coordinates and then the normal.
struct PaperDesign {
  static constexpr bool has_features = false;

  /// Calls `visit` with the channels that a kind of point needs.
  template <class Visit>
  static MESOLITH_POINTWISE void with_channels(Kind kind, int dimension, const Visit& visit) {
    if (kind == Kind::interface || kind == Kind::wall) return visit(Channels<1>());
    if (kind != Kind::interior) return visit(Channels<0>());
    dimension == 3 ? visit(Channels<3, true, true>()) : visit(Channels<2, true, true>());
  }

  template <class Real, class Channels>
  static MESOLITH_POINTWISE void encode(const Points<Real, Channels>& points) {
    const Constants& constants = points.view.constants;
    for (int axis = 0; axis < constants.dimension; ++axis) {
      const float scale = 2 * constants.per_mm[axis];
      typename Points<Real, Channels>::Jet input{scale * points.given(Rows::place + axis) - 1};
      for (int i = 0; i < Channels::directions; ++i) {
        input.slope[i] = Channels::timed ? Real(i == axis ? scale : 0)
                                         : scale * points.given(Rows::place + constants.dimension + axis);
      }
      points.write(axis, input);
    }
    points.write(constants.dimension, points.in_time(points.moment().inputs[0]));
  }

  /// c / c₀
  template <class Real, class Channels>
  static MESOLITH_POINTWISE Real concentration(const Points<Real, Channels>& points) {
    return points.phase_output(0).value;
  }

  /// Adds to the adjoints of the outputs, and logs the terms.
  template <class Real, class Channels>
  static MESOLITH_POINTWISE void apply_loss(const Points<Real, Channels>& points) {
    if constexpr (Channels::timed) {
      interior(points);
    } else if constexpr (Channels::directions > 0) {
      edge(points);
    } else {
      value(points);
    }
  }

 private:
  using Loss = model::Loss;

  /// Logs a squared error, and returns its derivative.
  template <class Real, class Channels>
  static MESOLITH_POINTWISE Real squared(const Points<Real, Channels>& points, Loss term, const Real& error) {
    const Real weighted = points.given(Rows::weight) * error;
    points.log(term, weighted * error);
    return 2 * weighted;
  }

  template <class Real, class Channels>
  static MESOLITH_POINTWISE void interior(const Points<Real, Channels>& points) {
    constexpr int time = Channels::directions;
    constexpr int laplacian = time + 1;
    using Jet = typename Points<Real, Channels>::Jet;
    const Jet c = points.phase_output(0);
    Real mean = 0;
    if (points.view.constants.depleting) {
      // The mean u = ∫c dt / t obeys u + ∂u/∂ln t = c. Each of the two equations trains its own field only.
      const Jet u = points.output(Outputs::mean);
      Jet adjoint{squared(points, Loss::aluminate, u.value + u.slope[time] - c.value)};
      adjoint.slope[time] = adjoint.value;
      points.add_to_output(Outputs::mean, adjoint);
      mean = u.value;
    }
    const Medium medium(points, 0, mean);
    const float scale = points.view.constants.horizon_tau_mm2;
    const Real residual = medium.sink(c.value, c.slope[time]) - medium.ratio() * c.slope[laplacian];
    const Real by_residual = scale * squared(points, Loss::residual, scale * residual);
    // This design takes no binding, so the sink is linear.
    Jet adjoint{medium.sink(1, 0) * by_residual};
    adjoint.slope[time] = medium.sink(0, 1) * by_residual;
    adjoint.slope[laplacian] = -medium.ratio() * by_residual;
    points.add_to_phase_output(0, adjoint);
  }

  template <class Real, class Channels>
  static MESOLITH_POINTWISE void edge(const Points<Real, Channels>& points) {
    const float length = points.moment().length_mm;
    const auto here = points.phase_output(0);
    if (points.task.kind == Kind::wall) {
      points.add_to_phase_output(0,
                                 {0, {{length * squared(points, Loss::boundary, length * here.slope[0])}}});
      return;
    }
    const auto there = points.phase_output(1);
    const Real ratio_here = Medium(points, 0, Real(0)).ratio();
    const Real ratio_there = Medium(points, 1, Real(0)).ratio();
    const float strength = points.view.constants.interface_weight;
    const Real by_jump = strength * squared(points, Loss::interface_value, here.value - there.value);
    const Real flux_jump = length * (ratio_here * here.slope[0] - ratio_there * there.slope[0]);
    const Real by_flux = strength * length * squared(points, Loss::interface_flux, flux_jump);
    points.add_to_phase_output(0, {by_jump, {{ratio_here * by_flux}}});
    points.add_to_phase_output(1, {-by_jump, {{-ratio_there * by_flux}}});
  }

  template <class Real, class Channels>
  static MESOLITH_POINTWISE void value(const Points<Real, Channels>& points) {
    const Real c = concentration(points);
    if (points.task.kind != Kind::data) {
      const bool initial = points.task.kind == Kind::initial;
      points.add_to_phase_output(
          0, {squared(points, initial ? Loss::initial : Loss::boundary, initial ? c : c - 1)});
      return;
    }
    const float strength = points.view.constants.data_weight;
    points.add_to_phase_output(0, {strength * squared(points, Loss::data, points.misfit(c, 0))});
    if (!points.view.constants.depleting) return;
    const Real misfit = points.misfit(points.output(Outputs::mean).value, 1);
    points.add_to_output(Outputs::mean, {strength * squared(points, Loss::data, misfit)});
  }
};

}  // namespace mesolith::kernels

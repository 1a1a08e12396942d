#pragma once

#include "kernels/device/activation.hpp"
#include "kernels/pinn/points.hpp"

namespace mesolith::kernels {

/// A phase's own output counts this much beside the shared one, so that phases start out nearly joined.
constexpr float phase_output_gain = 0.1F;

/// Turns the default network's outputs and features into a field, and carries the field's adjoint back:
///
///   c = level + Σ height · G(ξ eⁿ) + Σ (E(ξ) + floor) · weights · features
///
/// G(z) = exp(−a z − b z²) is close to erfc, and the network's output n stretches it. The features correct
/// that for the aggregates. They act linearly, so training finds them quickly, and they are 0 on a face that
/// is held at the outside value. The envelope E = exp(−ξ² / 2) keeps them to the depths where diffusion is
/// felt; beyond, the Galerkin residual would not damp them. Whatever the parameters, the initial and the
/// surface value hold.
template <class Real, class Channels>
class FrontField {
 public:
  using Jet = typename Points<Real, Channels>::Jet;

  MESOLITH_POINTWISE FrontField(const Points<Real, Channels>& points, int side)
      : points_(points), side_(side) {}

  /// Below the exposed faces, in mm.
  [[nodiscard]] static MESOLITH_POINTWISE Jet depth(const Points<Real, Channels>& points) {
    Jet jet{points.given(Rows::place)};
    for (int i = 0; i < Channels::directions; ++i) jet.slope[i] = points.given(Rows::place + 1 + i);
    return jet;
  }

  [[nodiscard]] MESOLITH_POINTWISE Jet value() const { return fronts() + corrections(); }
  /// With the level.
  [[nodiscard]] MESOLITH_POINTWISE Jet fronts() const { return sum_of_fronts(false); }
  [[nodiscard]] MESOLITH_POINTWISE Jet corrections() const {
    Jet sum;
    for (const Correction& correction : points_.moment().corrections) sum = sum + value_of(correction);
    return sum;
  }

  /// The means of those three over the time so far. The fronts' has an output of its own.
  [[nodiscard]] MESOLITH_POINTWISE Real mean() const { return mean_fronts().value + mean_corrections(); }
  [[nodiscard]] MESOLITH_POINTWISE Jet mean_fronts() const { return sum_of_fronts(true); }
  [[nodiscard]] MESOLITH_POINTWISE Real mean_corrections() const {
    Real sum = 0;
    for (const Correction& correction : points_.moment().past_corrections)
      sum = sum + value_of(correction).value;
    return sum;
  }

  /// Adds to the adjoints of the outputs and the features. It works the terms out again, which costs less
  /// than keeping them.
  MESOLITH_POINTWISE void backward(const Jet& adjoint) const {
    const Shape& shape = points_.view.shape;
    const Moment& moment = points_.moment();
    const Jet stretch = common_stretch(false);
    Jet by_common;
    for (int index = 0; index < moment.fronts.count; ++index) {
      const Jet by_stretch =
          pulled(adjoint, by_stretch_of(index, stretch, moment.fronts.items[index].height));
      if (has_output(index)) points_.add_to_output(shape.outputs.fronts + index, by_stretch);
      by_common = by_common + by_stretch;
    }
    points_.add_to_output(Outputs::shared, by_common);
    points_.add_to_phase_output(side_, Real(phase_output_gain) * by_common);

    for (const Correction& correction : moment.corrections) {
      const Jet by_sum = pulled(adjoint, envelope(correction));
      const int first = shape.feature_adjoint_row + correction.bank * feature_count;
      for (int i = 0; i < feature_count; ++i)
        points_.add_adjoint(first + i, Real(correction.weights[i].value) * by_sum);
    }
  }

  /// The mean trains its own output only, so that it cannot bend c.
  MESOLITH_POINTWISE void mean_backward(const Real& adjoint) const {
    const Moment& moment = points_.moment();
    const Jet stretch = common_stretch(true);
    Real sum = 0;
    for (int index = 0; index < moment.fronts.count; ++index)
      sum = sum + by_stretch_of(index, stretch, moment.fronts.items[index].mean_height).value;
    points_.add_to_output(Outputs::mean, {adjoint * sum});
  }

 private:
  static constexpr float a = 1.1F;
  static constexpr float b = 0.76F;

  /// e^−x. The limit keeps products of small numbers from underflowing.
  [[nodiscard]] static MESOLITH_POINTWISE Jet decay(const Jet& x) {
    using std::exp, std::min;
    const Real value = exp(-min(x.value, Real(60)));
    return x.through(value, -value);
  }
  [[nodiscard]] static MESOLITH_POINTWISE Jet profile(const Jet& z) {
    return decay(z.through(z.value * (a + b * z.value), a + 2 * b * z.value));
  }
  [[nodiscard]] MESOLITH_POINTWISE Jet envelope(const Correction& correction) const {
    const Jet xi = points_.times(correction.scale, depth(points_));
    return decay(xi.through(0.5F * xi.value * xi.value, xi.value)) + points_.in_time(correction.floor);
  }

  /// The adjoint of an output, from the field's adjoint and the field's derivative by that output.
  [[nodiscard]] static MESOLITH_POINTWISE Jet pulled(const Jet& adjoint, const Jet& derivative) {
    Jet result = derivative.value * adjoint;
    for (int i = 0; i < Channels::directions; ++i)
      result.value = result.value + adjoint.slope[i] * derivative.slope[i];
    return result;
  }

  [[nodiscard]] MESOLITH_POINTWISE bool has_output(int front) const {
    return points_.view.shape.outputs.fronts + front < points_.view.shape.outputs.end;
  }
  /// The part of n that all fronts share.
  [[nodiscard]] MESOLITH_POINTWISE Jet common_stretch(bool mean) const {
    const Jet stretch =
        points_.output(Outputs::shared) + Real(phase_output_gain) * points_.phase_output(side_);
    return mean ? stretch + points_.output(Outputs::mean) : stretch;
  }
  /// ξ eⁿ
  [[nodiscard]] MESOLITH_POINTWISE Jet stretched(int front, const Jet& common) const {
    using std::exp;
    const Jet n =
        has_output(front) ? common + points_.output(points_.view.shape.outputs.fronts + front) : common;
    const Real factor = exp(clamped(n.value, 12));
    return points_.times(points_.moment().fronts.items[front].scale, depth(points_)) *
           n.through(factor, factor);
  }
  /// A front's derivative by its n.
  [[nodiscard]] MESOLITH_POINTWISE Jet by_stretch_of(int front, const Jet& common,
                                                     const Trend& height) const {
    const Jet z = stretched(front, common);
    return Real(-height.value) * profile(z) * z.through(z.value * (a + 2 * b * z.value), a + 4 * b * z.value);
  }

  [[nodiscard]] MESOLITH_POINTWISE Jet sum_of_fronts(bool mean) const {
    const Moment& moment = points_.moment();
    const Jet stretch = common_stretch(mean);
    Jet sum = points_.in_time(mean ? moment.mean_level : moment.level);
    for (int index = 0; index < moment.fronts.count; ++index) {
      const Front& front = moment.fronts.items[index];
      sum = sum + points_.times(mean ? front.mean_height : front.height, profile(stretched(index, stretch)));
    }
    return sum;
  }

  [[nodiscard]] MESOLITH_POINTWISE Jet value_of(const Correction& correction) const {
    Jet sum;
    for (int i = 0; i < feature_count; ++i) {
      // Features do not depend on time.
      sum = sum +
            points_.times(correction.weights[i], points_.read_trained(correction.bank * feature_count + i));
    }
    return envelope(correction) * sum;
  }

  const Points<Real, Channels>& points_;
  int side_;
};

}  // namespace mesolith::kernels

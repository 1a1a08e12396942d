#pragma once

#include "kernels/pinn/front_field.hpp"
#include "kernels/pinn/medium.hpp"

namespace mesolith::kernels {

/// How a tile's features and their derivatives in space follow from those of its cells' nodes.
template <class Channels>
struct Stencil {
  int cell_nodes;
  long first_node;
  const int* nodes;
  const float* weights;

  MESOLITH_POINTWISE Stencil(const View& view, const Task& task, long bank)
      : cell_nodes(view.constants.cell_nodes),
        first_node(bank * view.constants.nodes),
        nodes(task.nodes),
        weights(task.values + (Rows::place + Channels::trained) * tile_points) {}

  /// An interface's last channel is the derivative on its other side.
  static constexpr int side_of(int channel) { return !Channels::timed && channel == 2 ? 1 : 0; }
  static constexpr bool ends_side(int channel) {
    return channel + 1 == Channels::trained || side_of(channel + 1) != side_of(channel);
  }
  /// Where a node's features begin in the table of all.
  [[nodiscard]] MESOLITH_POINTWISE long first_feature(int channel, long node, long point) const {
    return (first_node + nodes[(side_of(channel) * cell_nodes + node) * tile_points + point]) * feature_count;
  }
  [[nodiscard]] MESOLITH_POINTWISE float weight(int channel, long node, long point) const {
    return weights[(node * Channels::trained + channel) * tile_points + point];
  }
};

/// The default design. Its inputs are features on a mesh, and its gradient is the Galerkin residual, with the
/// field's derivative by each parameter as the test function and Nitsche's terms on interfaces.
///
/// From `Rows::place` on, a tile has the depth and its derivatives, and then each node's weights in those
/// channels.
struct FeatureDesign {
  static constexpr bool has_features = true;

  /// Calls `visit` with the channels that a kind of point needs.
  template <class Visit>
  static MESOLITH_POINTWISE void with_channels(Kind kind, int dimension, const Visit& visit) {
    // Features kink at an interface, so each side has a normal derivative of its own.
    if (kind == Kind::interface) return visit(Channels<2>());
    if (kind != Kind::interior) return visit(Channels<0>());
    dimension == 3 ? visit(Channels<3, true>()) : visit(Channels<2, true>());
  }

  /// Writes the inputs that follow the features.
  template <class Real, class Channels>
  static MESOLITH_POINTWISE void encode(const Points<Real, Channels>& points) {
    const Moment& moment = points.moment();
    const int count = points.view.shape.moment_inputs;
    const int first = points.view.shape.features();
    points.write(first, points.in_time(moment.inputs[0]));
    // The scaled depth, squashed into −2 … 2, lets the network reshape the front.
    const auto scaled = points.times(moment.scale, FrontField<Real, Channels>::depth(points));
    const Real squash = 1 / (1 + scaled.value);
    points.write(first + 1, scaled.through(2 - 4 * squash, 4 * squash * squash));
    for (int i = 1; i < count; ++i) points.write(first + 1 + i, points.in_time(moment.inputs[i]));
  }

  /// c / c₀
  template <class Real, class Channels>
  static MESOLITH_POINTWISE Real concentration(const Points<Real, Channels>& points) {
    return FrontField(points, 0).value().value;
  }

  /// Adds to the adjoints of the outputs, and logs the terms.
  template <class Real, class Channels>
  static MESOLITH_POINTWISE void apply_loss(const Points<Real, Channels>& points) {
    // Sums are then means over the volume that the front has covered.
    const float length = points.moment().length_mm;
    const Real weight = points.given(Rows::weight) * (1 / length);
    // With this one, diffusion across the front is of order 1.
    const Real weak_weight = weight * (length * length / points.view.constants.mean_ratio);
    if constexpr (Channels::timed) {
      interior(points, weight, weak_weight);
    } else if constexpr (Channels::directions > 0) {
      interface(points, weight, weak_weight);
    } else {
      exposed(points, weak_weight);
    }
  }

 private:
  using Loss = model::Loss;

  /// Of the equation for the mean, beside that for c.
  static constexpr float mean_weight = 3;

  template <class Real, class Channels>
  static MESOLITH_POINTWISE void interior(const Points<Real, Channels>& points, const Real& weight,
                                          const Real& weak_weight) {
    constexpr int time = Channels::directions;
    const Constants& constants = points.view.constants;
    const auto pull_of_data = [&](const Real& value, int row) {
      if (points.task.targets == nullptr) return Real(0);
      const Real misfit = points.misfit(value, row);
      points.log(Loss::data, weight * misfit * misfit);
      return 2 * constants.data_weight * weight * misfit;
    };
    const FrontField field(points, 0);
    const auto fronts = field.fronts();
    const auto c = fronts + field.corrections();

    Real mean = 0;
    if (constants.depleting) {
      // The fronts' mean u = ∫ fronts dt / t obeys u + ∂u/∂ln t = fronts.
      const auto u = field.mean_fronts();
      const Real residual = u.value + u.slope[time] - fronts.value;
      mean = u.value + field.mean_corrections();
      points.log(Loss::aluminate, weight * residual * residual);
      field.mean_backward(mean_weight * weight * residual + pull_of_data(mean, 1));
    }

    const Medium medium(points, 0, mean);
    const Real sink = medium.sink(c.value, c.slope[time]);
    auto adjoint = weak_weight * medium.ratio() * c;
    adjoint.value = weak_weight * sink + pull_of_data(c.value, 0);
    field.backward(adjoint);
    // The energy's own value measures no error. The weak residual tested with c (outside − c) does.
    const float outside = points.moment().outside;
    Real residual = weak_weight * sink * c.value * (outside - c.value);
    for (int i = 0; i < time; ++i)
      residual = residual + (outside - 2 * c.value) * adjoint.slope[i] * c.slope[i];
    points.log(Loss::residual, residual);
  }

  template <class Real, class Channels>
  static MESOLITH_POINTWISE Real ratio_on(const Points<Real, Channels>& points, int side) {
    const bool damaged = points.view.constants.damage.enabled;
    return Medium(points, side, damaged ? FrontField(points, side).mean() : Real(0)).ratio();
  }

  /// Nitsche: penalty · [c][φ] − {flux of c} [φ] + {flux of φ} [c], for the test function φ. It enforces both
  /// the value and the flux. The symmetric sign needs a bound on gradients that a network lacks, and blows
  /// up.
  template <class Real, class Channels>
  static MESOLITH_POINTWISE void interface(const Points<Real, Channels>& points, const Real& weight,
                                           const Real& weak_weight) {
    const std::array fields{FrontField(points, 0), FrontField(points, 1)};
    const std::array ratios{ratio_on(points, 0), ratio_on(points, 1)};
    const auto here = fields[0].value();
    const auto there = fields[1].value();
    const Real jump = here.value - there.value;
    const std::array fluxes{ratios[0] * here.slope[0], ratios[1] * there.slope[1]};
    // An area takes one more length to match the volume terms.
    const float length = points.moment().length_mm;
    const Real flux_jump = length * (fluxes[0] - fluxes[1]);
    points.log(Loss::interface_value, weight * length * jump * jump);
    points.log(Loss::interface_flux, weight * length * flux_jump * flux_jump);

    const float strength = points.view.constants.interface_weight;
    if (strength == 0) return;
    const Real share = points.given(Rows::flux_share);
    const Real mean_flux = share * fluxes[0] + (1 - share) * fluxes[1];
    const Real by_jump = weak_weight * (strength * points.given(Rows::penalty) * jump - mean_flux);
    fields[0].backward({by_jump, {{weak_weight * share * ratios[0] * jump, 0}}});
    fields[1].backward({-by_jump, {{0, weak_weight * (1 - share) * ratios[1] * jump}}});
    points.log(Loss::residual,
               -weak_weight * mean_flux * jump * (points.moment().outside - here.value - there.value));
  }

  /// The flux through a film, h (outside − c).
  template <class Real, class Channels>
  static MESOLITH_POINTWISE void exposed(const Points<Real, Channels>& points, const Real& weak_weight) {
    const FrontField field(points, 0);
    const Real c = field.value().value;
    const Real shortfall = points.moment().outside - c;
    const Real adjoint = -weak_weight * points.moment().transfer_per_mm * shortfall;
    field.backward({adjoint});
    points.log(Loss::residual, adjoint * c * shortfall);
  }
};

}  // namespace mesolith::kernels

#pragma once

#include "kernels/device/activation.hpp"
#include "kernels/pinn/points.hpp"

/// The stages of a pass through the network and back, written once for both designs and all devices. They are
/// run by a team: a CPU thread on a tile, a GPU block on a tile, or a whole GPU on a batch. A team has a
/// `view`, a `workspace` and the `kind` of its points, and provides
///   for_points<Channels>(stage)           stage(points) for all its points
///   for_units<Channels>(count, stage)     stage(column, unit) for all its points and so many units
///   forward(link), backward(link)         one matrix product, described at `Link`
///   add_gradient(link)                    the same
///   gather<Channels>(bank)                features from the nodes to the first rows
///   scatter<Channels>(bank)               their adjoints back
/// Each call ends before the next begins.
namespace mesolith::kernels {

/// The weights W from some consecutive rows to others:
///   forward        to = Wᵀ · from
///   backward       from (+)= W · to, where both are adjoints
///   add_gradient   gradient of W += from · toᵀ, where `to` holds adjoints
struct Link {
  int offset, weight_stride;
  int from_row, from_count;
  int to_row, to_count;
  int channels;
  bool accumulate = false;
};

/// Some consecutive outputs of a layer.
struct Span {
  int first, count;
};

/// A tile needs the outputs of its own phases alone. The spans are the same for all threads of a team.
MESOLITH_POINTWISE Span output_span(const View& view, const Task& task, int part) {
  const Outputs& outputs = view.shape.outputs;
  const int own = view.constants.phase_outputs;
  if (part == 0) return {0, view.constants.depleting ? 2 : 1};
  if (part == 1)
    return {Outputs::phases + own * task.first_phase, 1 + own * (task.last_phase - task.first_phase)};
  return {outputs.fronts, outputs.end - outputs.fronts};
}

template <class Design>
struct Encode {
  template <class Points>
  MESOLITH_POINTWISE void operator()(const Points& points) const {
    Design::encode(points);
    const Shape& shape = points.view.shape;
    for (int i = 0; i < shape.layer_count; ++i) points.write(shape.layers[i].output_row() - 1, {1});
  }
};

template <class Design>
struct ApplyLoss {
  template <class Points>
  MESOLITH_POINTWISE void operator()(const Points& points) const {
    const Shape& shape = points.view.shape;
    for (int i = 0; i < shape.outputs.end; ++i) points.write_adjoint(shape.adjoint_rows[0] + i, {});
    for (int i = 0; i < shape.features(); ++i) points.write_adjoint(shape.feature_adjoint_row + i, {});
    Design::apply_loss(points);
  }
};

/// Applies tanh, and the chain rule to the other channels.
struct Activate {
  int first_row;

  template <class Real, class Channels>
  MESOLITH_POINTWISE void operator()(const Column<Real, Channels>& column, int unit) const {
    auto jet = column.read(first_row + unit);
    const Real h = tanh_of(jet.value);
    for (int i = 0; i < Channels::directions && Channels::laplacian; ++i)
      jet.slope[Channels::count - 2] = jet.slope[Channels::count - 2] - 2 * h * jet.slope[i] * jet.slope[i];
    column.write(first_row + unit, jet.through(h, 1 - h * h));
  }
};

/// Turns the adjoint of a unit's outputs into that of its inputs, in place. It needs the outputs only.
struct ActivateBackward {
  int first_row, adjoint_row;

  template <class Real, class Channels>
  MESOLITH_POINTWISE void operator()(const Column<Real, Channels>& column, int unit) const {
    const auto h = column.read_trained(first_row + unit);
    const auto adjoint = column.read_trained(adjoint_row + unit);
    auto result = (1 - h.value * h.value) * adjoint;
    const Real bend = -2 * h.value;
    for (int i = 0; i + 1 < Channels::trained; ++i)
      result.value = result.value + bend * h.slope[i] * adjoint.slope[i];
    for (int i = 0; i < Channels::directions && Channels::laplacian; ++i) {
      const Real pull = 2 * adjoint.slope[Channels::count - 2] * h.slope[i];
      result.value = result.value - pull * h.slope[i];
      result.slope[i] = result.slope[i] + bend * pull;
    }
    column.write_adjoint(adjoint_row + unit, result);
  }
};

/// From the inputs to those outputs that `team.outputs(part)` names.
MESOLITH_MAY_CALL_HOST
template <class Channels, class Team>
MESOLITH_POINTWISE void run_layers(Team& team) {
  const Shape& shape = team.view.shape;
  for (int i = 0; i < shape.layer_count; ++i) {
    const Layer& layer = shape.layers[i];
    const bool last = i + 1 == shape.layer_count;
    for (int part = 0; part < (last ? Team::output_parts : 1); ++part) {
      const Span span = last ? team.outputs(part) : Span{0, layer.outputs};
      if (span.count == 0) continue;
      team.forward({layer.offset + span.first, layer.output_stride, layer.input_row, layer.inputs,
                    layer.output_row() + span.first, span.count, Channels::count});
    }
    if (!last) team.template for_units<Channels>(layer.outputs, Activate{layer.output_row()});
  }
}

MESOLITH_MAY_CALL_HOST
template <class Channels, class Team>
MESOLITH_POINTWISE void run_layers_backward(Team& team) {
  const Shape& shape = team.view.shape;
  for (int i = shape.layer_count - 1, turn = 0; i >= 0; --i, turn = 1 - turn) {
    const Layer& layer = shape.layers[i];
    const bool last = i + 1 == shape.layer_count;
    const int spare_row = shape.adjoint_rows[1 - turn];
    for (int part = 0; part < (last ? Team::output_parts : 1); ++part) {
      const Span span = last ? team.outputs(part) : Span{0, layer.outputs};
      if (span.count == 0) continue;
      Link link{layer.offset + span.first,
                layer.output_stride,
                layer.input_row,
                layer.inputs,
                shape.adjoint_rows[turn] + span.first,
                span.count,
                Channels::trained};
      team.add_gradient(link);
      // Of the first layer's inputs, only features are trained. The loss has begun their adjoints.
      link.from_row = i == 0 ? shape.feature_adjoint_row : spare_row;
      link.from_count = i == 0 ? shape.features() - layer.input_row : layer.inputs - 1;
      link.accumulate = i == 0 || part > 0;
      if (link.from_count > 0) team.backward(link);
    }
    if (i > 0)
      team.template for_units<Channels>(layer.inputs - 1, ActivateBackward{layer.input_row, spare_row});
  }
}

template <class Design, class Team>
struct TrainingPass {
  Team& team;

  MESOLITH_MAY_CALL_HOST
  template <class Channels>
  MESOLITH_POINTWISE void operator()(Channels /*type*/) const {
    if constexpr (Design::has_features) {
      for (int bank = 0; bank < team.view.shape.banks; ++bank) team.template gather<Channels>(bank);
    }
    team.template for_points<Channels>(Encode<Design>());
    run_layers<Channels>(team);
    team.template for_points<Channels>(ApplyLoss<Design>());
    run_layers_backward<Channels>(team);
    if constexpr (Design::has_features) {
      for (int bank = 0; bank < team.view.shape.banks; ++bank) team.template scatter<Channels>(bank);
    }
  }
};

/// Adds the gradient and the losses of a team's points.
template <class Design, class Team>
MESOLITH_POINTWISE void train_points(Team& team, Kind kind) {
  Design::with_channels(kind, team.view.constants.dimension, TrainingPass<Design, Team>{team});
}

/// The channels of the interior, which has the most.
inline int most_channels(const Constants& constants) {
  return constants.dimension + (constants.design == model::Preset::paper ? 3 : 2);
}

}  // namespace mesolith::kernels

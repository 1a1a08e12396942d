#include "kernels/pinn/shape.hpp"

#include <algorithm>

#include "kernels/device/product.hpp"

namespace mesolith::kernels {
namespace {

Outputs outputs_of(const model::Surrogate& surrogate) {
  const auto permeable =
      std::ranges::count_if(surrogate.physics.diffusivity_ratios, [](double r) { return r > 0; });
  Outputs outputs{.fronts = Outputs::phases + static_cast<int>(permeable)};
  outputs.end = outputs.fronts + surrogate.history_fronts + surrogate.jump_fronts;
  return outputs;
}

}  // namespace

Shape shape_of(const model::Surrogate& surrogate) {
  const auto padded = [](int count) { return (count + unit_padding - 1) / unit_padding * unit_padding; };
  Shape shape{.layer_count = surrogate.hidden_layers + 1,
              .outputs = outputs_of(surrogate),
              .banks = surrogate.preset == model::Preset::paper ? 0 : surrogate.feature_banks};
  shape.moment_inputs = 1 + (surrogate.ranges.dimensions() > 0 ? parameter_inputs : 0);
  // The coordinates, or the scaled depth.
  const int place_inputs = surrogate.preset == model::Preset::paper ? surrogate.mesh.dimension : 1;
  // The features' rows come first, so that the layers can take them too.
  int row = surrogate.feature_inputs != 0 ? 0 : shape.features();
  int inputs = shape.features() - row + place_inputs + shape.moment_inputs + 1;
  int widest = 0;
  for (int i = 0; i < shape.layer_count; ++i) {
    const bool hidden = i < surrogate.hidden_layers;
    const int outputs = hidden ? surrogate.hidden_units : shape.outputs.end;
    const int stride = padded(hidden ? outputs + 1 : outputs);
    shape.layers.at(i) = {inputs, outputs, stride, shape.weight_count, row};
    shape.weight_count += inputs * stride;
    row += inputs;
    widest = std::max(widest, outputs);
    inputs = outputs + 1;
  }
  row += shape.outputs.end;
  shape.adjoint_rows = {row, row + widest};
  shape.feature_adjoint_row = row + 2 * widest;
  return shape;
}

}  // namespace mesolith::kernels

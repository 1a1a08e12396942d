#pragma once

#include <array>

#include "model/training.hpp"

namespace mesolith::kernels {

/// Features come in banks of this many, each a table of its own.
constexpr int feature_count = 8;
constexpr int most_slow_banks = 3;
/// A parametric network's further inputs: how far the reaction and the depletion have gone, m, and the ITZ
/// factor.
constexpr int parameter_inputs = 4;

constexpr int most_layers = 8;
constexpr int most_history_fronts = 14;
constexpr int most_jump_fronts = 5;

/// A weight matrix [inputs][output_stride]. The last input is the constant 1, so its row is the bias.
struct Layer {
  int inputs = 0;
  int outputs = 0;
  int output_stride = 0;
  /// Among all weights.
  int offset = 0;
  /// Where its inputs begin among the rows of a workspace. Its outputs follow them.
  int input_row = 0;

  [[nodiscard]] MESOLITH_POINTWISE int output_row() const { return input_row + inputs; }
};

/// Where each kind of the last layer's outputs begins. One that a network lacks is empty.
struct Outputs {
  static constexpr int shared = 0;
  /// For the mean of c over the time so far.
  static constexpr int mean = 1;
  /// One for each permeable phase.
  static constexpr int phases = 2;
  /// One for each front but that of the start.
  int fronts = 0;
  int end = 0;
};

/// A tanh network with a linear last layer.
struct Shape {
  int layer_count = 0;
  std::array<Layer, most_layers> layers{};
  int weight_count = 0;
  Outputs outputs;
  /// Of features, which take the first rows of a workspace.
  int banks = 0;
  /// The inputs that depend on time and parameters alone.
  int moment_inputs = 0;
  /// Behind all layers' rows, a workspace has two sets of adjoints, and those of the features.
  std::array<int, 2> adjoint_rows{};
  int feature_adjoint_row = 0;

  [[nodiscard]] MESOLITH_POINTWISE const Layer& last() const { return layers[layer_count - 1]; }
  [[nodiscard]] MESOLITH_POINTWISE int features() const { return banks * feature_count; }
  [[nodiscard]] MESOLITH_POINTWISE int rows() const { return feature_adjoint_row + features(); }
};

Shape shape_of(const model::Surrogate& surrogate);

}  // namespace mesolith::kernels

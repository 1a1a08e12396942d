#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/device/adam.hpp"
#include "model/learning/layers.hpp"

/// Small networks over tables: stacks of dense, pooling and LSTM layers with one output. A batch is packed by
/// step, longest sequence first, so padding is never computed and cannot change a result.
namespace mesolith::kernels {

constexpr int most_stack_layers = 10;
constexpr int most_steps = 256;
constexpr int most_batch_rows = 128;

struct StackLayer : model::LayerDesign {
  /// Widths, and the padded lengths of their rows. An LSTM has four gates of `stride` each.
  int inputs, input_stride, stride, gate_stride;
  /// Where its weights begin: a row per input, the biases, and for an LSTM a row per unit.
  long weights;
  /// Places in the workspace.
  long input, input_adjoint, output, adjoint, gates, cells, previous;
};

struct Stack {
  std::array<StackLayer, most_stack_layers> layers;
  int layer_count;
  /// With padding.
  long weight_count;
  /// Without.
  long parameter_count;
  long scratch, workspace_size;
};

/// Throws InputError if the design cannot take these sequences.
Stack stack_of(std::span<const model::LayerDesign> design, const model::Sequences& data);

/// Glorot's uniform weights, orthogonal recurrent ones, and a bias of 1 on forget gates.
std::vector<float> initial_weights(const Stack& stack, std::uint64_t seed);

struct PackedRows {
  int steps;
  /// Longest first.
  std::array<int, most_batch_rows> rows;
  /// Where each step's rows begin in the packed order, and where the last ends.
  std::array<int, most_steps + 1> starts;
};

PackedRows batch_of(std::span<const int> rows, const model::Sequences& data);

/// `model::Sequences` in a device's memory.
struct SequenceView {
  int constants, window, advance;
  const float *constant_values, *series;
  const int *first, *last;
  const float *targets, *weights;
};

SequenceView view_of(const model::Sequences& data);

/// A step of AdamW, which a training pass can end with.
struct StackUpdate {
  /// The weights that the pass reads, and then Adam's two moments. Null for no step.
  float* state = nullptr;
  AdamStep adam{};
  /// The share of each weight that its decay leaves.
  float kept = 1;
};

/// One pass over one batch. The workspace must have begun as zeros.
struct StackTask {
  const Stack* stack;
  SequenceView data;
  const float* weights;
  float* workspace;
  /// If set, the pass trains, and leaves the gradient of the mean loss here.
  float* gradient;
  /// Otherwise it predicts into this, by row of the data.
  float* outputs;
  /// Beyond this error, the squared loss goes on as a straight line.
  float huber;
  std::uint32_t seed;
  PackedRows batch;
  StackUpdate update{};
};

void run_on_cpu(const StackTask& task);
/// Runs the networks side by side in one launch, and each one's passes in order. `tasks` is [network][pass],
/// and a task with no stack is skipped. All pointers, this one too, are to the GPU's memory.
void run_on_gpu(const StackTask* tasks, int networks, int passes);

/// The output for every row, on the calling thread.
std::vector<float> predict(const Stack& stack, const float* weights, const model::Sequences& data);

}  // namespace mesolith::kernels

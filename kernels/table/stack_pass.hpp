#pragma once

#include "kernels/device/activation.hpp"
#include "kernels/device/product.hpp"
#include "kernels/table/stack.hpp"

/// A stack's forward and backward pass, written once. A Team shares out the work, and has finished each call
/// when it returns: `each(rows, columns, body)` calls the body for every pair, and `product` multiplies.
namespace mesolith::kernels {

/// A ReLU cell can grow without bound, and its gradient with it. A sound network reaches neither limit.
constexpr float largest_relu_cell = 50;
constexpr float largest_gate_adjoint = 10;

MESOLITH_POINTWISE float sigmoid_of(float z) { return 0.5F + 0.5F * tanh_of(z / 2); }

struct Activated {
  float value;
  float slope;
};

template <model::Activation activation>
MESOLITH_POINTWISE Activated activated(float z) {
  if constexpr (activation == model::Activation::relu) {
    return {z > 0 ? z : 0, z > 0 ? 1.0F : 0.0F};
  } else if constexpr (activation == model::Activation::tanh) {
    const float h = tanh_of(z);
    return {h, 1 - h * h};
  } else if constexpr (activation == model::Activation::swish) {
    const float s = sigmoid_of(z);
    return {z * s, s + z * s * (1 - s)};
  } else {
    return {z, 1};
  }
}

/// Uniform on [0, 1), and the same in both passes. It keeps to 32 bits so as to vectorise.
MESOLITH_POINTWISE float noise_at(std::uint32_t seed, int index) {
  std::uint32_t bits = seed + 0x9e3779b9U * static_cast<std::uint32_t>(index);
  bits = (bits ^ (bits >> 16U)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13U)) * 0xc2b2ae35U;
  return static_cast<float>(static_cast<int>(bits >> 8U)) * 0x1p-24F;
}

/// A team of threads that each take every so many items, as those of a CUDA block do.
template <class Threads>
struct ThreadTeam {
  template <class Body>
  MESOLITH_POINTWISE static void each(int rows, int columns, const Body body) {
    for (int i = Threads::member(); i < rows * columns; i += Threads::size()) body(i / columns, i % columns);
    Threads::wait();
  }
  MESOLITH_POINTWISE static void product(const Product& p) {
    each(static_cast<int>(p.rows), static_cast<int>(p.columns), [p](int row, int column) {
      float& target = p.c[row * p.columns + column];
      float sum = p.accumulate ? target : 0;
      for (long k = 0; k < p.depth; ++k)
        sum += p.a[row * p.a_row_stride + k * p.a_depth_stride] * p.b[k * p.columns + column];
      target = sum;
    });
  }
};

// Lambdas are inlined by force, so that they take on the SIMD level of the team's loop.
#define MESOLITH_BODY [=](long r, int c) __attribute__((always_inline))

template <class Team>
class StackPass {
 public:
  MESOLITH_POINTWISE explicit StackPass(const StackTask& task)
      : task_(task), starts_(task.batch.starts.data()) {}

  MESOLITH_POINTWISE void run() {
    const Stack& stack = *task_.stack;
    gather(stack.layers[0]);
    for (int i = 0; i < stack.layer_count; ++i) pass<false>(i);
    finish(stack.layers[stack.layer_count - 1]);
    if (task_.gradient == nullptr) return;
    for (int i = stack.layer_count - 1; i >= 0; --i) pass<true>(i);
    if (task_.update.state != nullptr) update(stack.weight_count);
  }

 private:
  using Kind = model::LayerKind;
  using Activation = model::Activation;

  [[nodiscard]] MESOLITH_POINTWISE float* at(long place) const { return task_.workspace + place; }
  [[nodiscard]] MESOLITH_POINTWISE int rows_at(int step) const { return starts_[step + 1] - starts_[step]; }
  /// Only the first layer's input has no adjoint, and it lies at the workspace's start.
  [[nodiscard]] MESOLITH_POINTWISE static bool passes_back(const StackLayer& layer) {
    return layer.input > 0;
  }

  [[nodiscard]] MESOLITH_POINTWISE int steps_into(int index) const {
    int steps = task_.batch.steps;
    for (int i = 0; i < index; ++i) {
      const Kind kind = task_.stack->layers[i].kind;
      if (kind == Kind::pool && steps > 1) steps /= 2;
      if (kind == Kind::last_step || kind == Kind::flatten) steps = 1;
    }
    return steps;
  }

  template <bool back>
  MESOLITH_POINTWISE void pass(int index) {
    const StackLayer& layer = task_.stack->layers[index];
    const int steps = steps_into(index);
    if (layer.gate_stride == 0 && back && !passes_back(layer)) return;
    if (layer.kind == Kind::pool) return pool<back>(layer, steps);
    if (layer.kind == Kind::last_step || layer.kind == Kind::flatten) return collect<back>(layer, steps);
    if (layer.gate_stride == 0) return disturb<back>(layer, starts_[steps]);
    if (!back) project(layer, starts_[steps]);
    if (layer.kind == Kind::lstm && layer.activation == Activation::relu) {
      recur<back, Activation::relu>(layer, steps);
    } else if (layer.kind == Kind::lstm) {
      recur<back, Activation::tanh>(layer, steps);
    } else if (layer.activation == Activation::relu) {
      activate<back, Activation::relu>(layer, starts_[steps]);
    } else if (layer.activation == Activation::swish) {
      activate<back, Activation::swish>(layer, starts_[steps]);
    } else if (layer.activation == Activation::tanh) {
      activate<back, Activation::tanh>(layer, starts_[steps]);
    } else {
      activate<back, Activation::linear>(layer, starts_[steps]);
    }
    if (back) project_back(layer, starts_[steps]);
  }

  MESOLITH_POINTWISE void gather(const StackLayer& first) {
    const SequenceView data = task_.data;
    const int* rows = task_.batch.rows.data();
    const int stride = first.input_stride;
    for (int step = 0; step < task_.batch.steps; ++step) {
      float* inputs = at(first.input) + starts_[step] * stride;
      Team::each(
          rows_at(step), data.constants, MESOLITH_BODY {
            inputs[r * stride + c] = data.constant_values[static_cast<long>(rows[r]) * data.constants + c];
          });
      Team::each(
          rows_at(step), data.window, MESOLITH_BODY {
            const int start = data.first[rows[r]] + step * data.advance;
            const int last = data.last[rows[r]];
            inputs[r * stride + data.constants + c] = data.series[(start < last ? start : last) + c];
          });
    }
  }

  /// Writes the predictions, or the adjoint of the loss.
  MESOLITH_POINTWISE void finish(const StackLayer& last) {
    const StackTask* task = &task_;
    const float* outputs = at(last.output);
    float* adjoint = at(last.adjoint);
    const int stride = last.stride;
    const float share = 2.0F / static_cast<float>(rows_at(0));
    Team::each(
        rows_at(0), 1, MESOLITH_BODY {
          const int row = task->batch.rows[r];
          const float output = outputs[r * stride + c];
          if (task->gradient == nullptr) {
            task->outputs[row] = output;
          } else {
            adjoint[r * stride] =
                share * task->data.weights[row] * clamped(output - task->data.targets[row], task->huber);
          }
        });
  }

  MESOLITH_POINTWISE void update(long count) {
    const StackUpdate step = task_.update;
    const float* gradient = task_.gradient;
    Team::each(
        1, static_cast<int>(count), MESOLITH_BODY {
          float* weight = step.state + r + c;
          *weight *= step.kept;
          step.adam.apply(gradient[c], *weight, weight[count], weight[2 * count]);
        });
  }

  /// gates = bias + input · W
  MESOLITH_POINTWISE void project(const StackLayer& layer, int rows) {
    const float* weights = task_.weights + layer.weights;
    const int width = layer.gate_stride;
    const float* bias = weights + layer.inputs * width;
    float* gates = at(layer.gates);
    Team::each(
        rows, width, MESOLITH_BODY { gates[r * width + c] = bias[c]; });
    Team::product({at(layer.input), layer.input_stride, 1, weights, gates, rows, width, layer.inputs, true});
  }

  /// The gates now hold their adjoints.
  MESOLITH_POINTWISE void project_back(const StackLayer& layer, int rows) {
    float* gradient = task_.gradient + layer.weights;
    const int width = layer.gate_stride;
    const float* gates = at(layer.gates);
    const float one = 1;
    Team::product(
        {at(layer.input), 1, layer.input_stride, gates, gradient, layer.inputs, width, rows, false});
    Team::product({&one, 0, 0, gates, gradient + layer.inputs * width, 1, width, rows, false});
    if (!passes_back(layer)) return;
    const float* back = transposed(task_.weights + layer.weights, layer.inputs, layer.input_stride, width);
    Team::product({gates, width, 1, back, at(layer.input_adjoint), rows, layer.input_stride, width, false});
  }

  MESOLITH_POINTWISE const float* transposed(const float* matrix, int rows, int stride, int width) {
    float* result = at(task_.stack->scratch);
    Team::each(
        width, stride, MESOLITH_BODY {
          const float value = matrix[r + (c < rows ? c : 0) * width];
          result[r * stride + c] = c < rows ? value : 0;
        });
    return result;
  }

  template <bool back, Activation activation>
  MESOLITH_POINTWISE void activate(const StackLayer& layer, int rows) {
    float* gates = at(layer.gates);
    float* values = at(back ? layer.adjoint : layer.output);
    Team::each(
        1, rows * layer.stride, MESOLITH_BODY {
          const Activated unit = activated<activation>(gates[r + c]);
          if (back) {
            gates[c] = values[c] * unit.slope;
          } else {
            values[c] = unit.value;
          }
        });
  }

  template <bool back, Activation activation>
  MESOLITH_POINTWISE void recur(const StackLayer& layer, int steps) {
    const int stride = layer.stride;
    const int width = layer.gate_stride;
    const long offset = layer.weights + (layer.inputs + 1L) * width;
    const float* recurrent = task_.weights + offset;
    if (back && steps > 1) recurrent = transposed(recurrent, layer.units, stride, width);
    for (int i = 0; i < steps; ++i) {
      const int step = back ? steps - 1 - i : i;
      float* gates = at(layer.gates) + starts_[step] * width;
      const long before = step > 0 ? starts_[step - 1] * stride : 0;
      if (!back && step > 0) {
        float* previous = at(layer.previous) + starts_[step] * stride;
        const float* outputs = at(layer.output) + before;
        Team::each(
            1, rows_at(step) * stride, MESOLITH_BODY { previous[r + c] = outputs[c]; });
        Team::product({previous, stride, 1, recurrent, gates, rows_at(step), width, layer.units, true});
      }
      back ? step_back<activation>(layer, step, step + 1 < steps ? rows_at(step + 1) : 0)
           : step_forward<activation>(layer, step);
      if (back && step > 0)
        Team::product(
            {gates, width, 1, recurrent, at(layer.adjoint) + before, rows_at(step), stride, width, true});
    }
    if (!back) return;
    Team::product({at(layer.previous) + starts_[1] * stride, 1, stride, at(layer.gates) + starts_[1] * width,
                   task_.gradient + offset, layer.units, width, starts_[steps] - starts_[1], false});
  }

  /// The gates are input, forget, candidate and output. They are activated in place.
  template <Activation activation>
  MESOLITH_POINTWISE void step_forward(const StackLayer& layer, int step) {
    const int stride = layer.stride;
    float* gates = at(layer.gates) + starts_[step] * layer.gate_stride;
    float* cells = at(layer.cells) + starts_[step] * stride;
    float* outputs = at(layer.output) + starts_[step] * stride;
    // The first step has no cell before it; it reads any finite numbers, and gives them no weight.
    const float* earlier = step > 0 ? at(layer.cells) + starts_[step - 1] * stride : at(layer.previous);
    const float remembers = step > 0 ? 1 : 0;
    Team::each(
        rows_at(step), stride, MESOLITH_BODY {
          float* gate = gates + 4 * r * stride + c;
          const float input = gate[0] = sigmoid_of(gate[0]);
          const float forget = gate[stride] = sigmoid_of(gate[stride]);
          const float candidate = gate[2 * stride] = activated<activation>(gate[2 * stride]).value;
          const float output = gate[3 * stride] = sigmoid_of(gate[3 * stride]);
          float cell = remembers * forget * earlier[r * stride + c] + input * candidate;
          if (activation == Activation::relu) cell = clamped(cell, largest_relu_cell);
          cells[r * stride + c] = cell;
          outputs[r * stride + c] = output * activated<activation>(cell).value;
        });
  }

  /// Each cell gives way to the adjoint that it passes to the cell before it. The first `going_on` rows have
  /// a next step.
  template <Activation activation>
  MESOLITH_POINTWISE void step_back(const StackLayer& layer, int step, int going_on) {
    const int stride = layer.stride;
    float* gates = at(layer.gates) + starts_[step] * layer.gate_stride;
    float* cells = at(layer.cells) + starts_[step] * stride;
    const float* adjoints = at(layer.adjoint) + starts_[step] * stride;
    const float* earlier = step > 0 ? at(layer.cells) + starts_[step - 1] * stride : at(layer.previous);
    const float* later = at(layer.cells) + starts_[step + 1] * stride;
    const float remembers = step > 0 ? 1 : 0;
    Team::each(
        rows_at(step), stride, MESOLITH_BODY {
          float* gate = gates + 4 * r * stride + c;
          const long i = r * stride + c;
          const float input = gate[0];
          const float forget = gate[stride];
          const float candidate = gate[2 * stride];
          const float output = gate[3 * stride];
          const Activated cell = activated<activation>(cells[i]);
          const float carried = (r < going_on ? later : adjoints)[i];
          float adjoint = adjoints[i] * output * cell.slope + (r < going_on ? carried : 0);
          float slope = 1 - candidate * candidate;
          if (activation == Activation::relu) {
            adjoint = cells[i] < largest_relu_cell ? adjoint : 0;
            slope = candidate > 0 ? 1 : 0;
          }
          gate[0] = clamped(adjoint * candidate * input * (1 - input), largest_gate_adjoint);
          gate[stride] =
              clamped(remembers * adjoint * earlier[i] * forget * (1 - forget), largest_gate_adjoint);
          gate[2 * stride] = clamped(adjoint * input * slope, largest_gate_adjoint);
          gate[3 * stride] = clamped(adjoints[i] * cell.value * output * (1 - output), largest_gate_adjoint);
          cells[i] = adjoint * forget;
        });
  }

  /// All rows have the same number of steps. An odd last step is left out, unless it is the only one.
  template <bool back>
  MESOLITH_POINTWISE void pool(const StackLayer& layer, int steps) {
    const int size = rows_at(0) * layer.stride;
    const int pairs = steps > 1 ? steps / 2 : 1;
    const int second = steps > 1 ? size : 0;
    const float* inputs = at(layer.input);
    float* values = at(back ? layer.adjoint : layer.output);
    float* adjoints = at(layer.input_adjoint);
    if (back && steps % 2 == 1)
      Team::each(
          1, size, MESOLITH_BODY { adjoints[(steps - 1) * size + r + c] = 0; });
    Team::each(
        pairs, size, MESOLITH_BODY {
          const long i = 2 * r * size + c;
          const float left = inputs[i];
          const float right = inputs[i + second];
          if (back) {
            const float adjoint = values[r * size + c];
            adjoints[i + second] = left >= right ? 0 : adjoint;
            adjoints[i] = left >= right ? adjoint : 0;
          } else {
            values[r * size + c] = left >= right ? left : right;
          }
        });
  }

  /// Makes one row of each sequence: of its last step, or of all its steps side by side.
  template <bool back>
  MESOLITH_POINTWISE void collect(const StackLayer& layer, int steps) {
    const bool all = layer.kind == Kind::flatten;
    const int in_stride = layer.input_stride;
    const int stride = layer.stride;
    float* sequences = at(back ? layer.input_adjoint : layer.input);
    if (back)
      Team::each(
          1, starts_[steps] * in_stride, MESOLITH_BODY { sequences[r + c] = 0; });
    for (int step = 0; step < steps; ++step) {
      const int first = all || step + 1 == steps ? 0 : rows_at(step + 1);
      float* spread = sequences + (starts_[step] + first) * in_stride;
      float* collected =
          at(back ? layer.adjoint : layer.output) + first * stride + (all ? step * layer.inputs : 0);
      Team::each(
          rows_at(step) - first, layer.inputs, MESOLITH_BODY {
            if (back) {
              spread[r * in_stride + c] = collected[r * stride + c];
            } else {
              collected[r * stride + c] = spread[r * in_stride + c];
            }
          });
    }
  }

  /// Dropout or jitter. The padding that jitter disturbs meets no weights.
  template <bool back>
  MESOLITH_POINTWISE void disturb(const StackLayer& layer, int rows) {
    const float rate = task_.gradient != nullptr ? layer.rate : 0;
    const float dropped = layer.kind == Kind::dropout ? rate : 0;
    const float kept = 1 / (1 - dropped);
    const float span = layer.kind == Kind::jitter && !back ? rate * 3.4641F : 0;
    const std::uint32_t seed =
        task_.seed + 0x632be5abU * static_cast<std::uint32_t>(&layer - task_.stack->layers.data());
    const float* from = at(back ? layer.adjoint : layer.input);
    float* to = at(back ? layer.input_adjoint : layer.output);
    Team::each(
        1, rows * layer.stride, MESOLITH_BODY {
          const float noise = noise_at(seed, c);
          const float value = kept * from[r + c] + span * (noise - 0.5F);
          to[c] = noise < dropped ? 0 : value;
        });
  }

  const StackTask& task_;
  const int* starts_;
};

#undef MESOLITH_BODY

}  // namespace mesolith::kernels

#pragma once

#include "kernels/device/adam.hpp"
#include "kernels/device/runtime.hpp"
#include "kernels/pinn/problem.hpp"

/// What a GPU's training step works on, and its first and last kernel. In both, a warp takes one sparse row.
namespace mesolith::kernels {

using Features = std::array<float, feature_count>;

/// A sum in fixed point. Integer additions commute, so the order of the atomics cannot change a result.
struct FixedSum {
  static constexpr float unit = 0x1p44F;
  /// Two's complement in an unsigned type, as CUDA's atomics take it.
  unsigned long long bits;

  template <class Block>
  MESOLITH_POINTWISE void add(const Block& block, float amount) {
    block.add(bits, static_cast<unsigned long long>(std::llrint(unit * amount)));
  }
  MESOLITH_POINTWISE explicit operator float() const {
    return static_cast<float>(static_cast<long long>(bits)) / unit;
  }
};

struct SparseView {
  int rows;
  const int* starts;
  const Entry* entries;
};

/// All pointers are to the device's memory. A graph repeats its launches as they are, so the step's number
/// lies there too.
struct GpuStep {
  const View* view;
  std::int64_t* number;
  Schedule schedule;
  /// Those of `TrainingState`.
  float* numbers;
  long parameter_count;
  int weight_count;
  SparseView expansion, contraction;
  float* features;
  FixedSum* feature_gradient;
  /// [part][weight], with a part for each block that takes tiles.
  float* weight_gradients;
  int parts;
  /// [group of `tile_points` threads][term][thread]
  float* losses;
};

/// The calling warp's number among all.
template <class Block>
MESOLITH_POINTWISE int warp_of(const Block& block) {
  return (block.index() * block_threads + block.thread()) / warp_threads;
}

/// Σ value · source[column] over `entry_at(0 … count − 1)`, in an order that never changes. Each of a warp's
/// first lanes gets one feature's sum.
template <class Block, class Number, class EntryAt>
MESOLITH_POINTWISE float warp_sum(const Block& block, const Number* source, int count,
                                  const EntryAt& entry_at) {
  const int lane = block.thread() % warp_threads;
  Features sums{};
  for (int at = lane; at < count; at += warp_threads) {
    const Entry entry = entry_at(at);
    for (int i = 0; i < feature_count; ++i)
      sums[i] += entry.value * static_cast<float>(source[long{entry.column} * feature_count + i]);
  }
  for (int mask = warp_threads / 2; mask > 0; mask /= 2) {
    const Features others = block.swapped(sums, mask);
    for (int i = 0; i < feature_count; ++i) sums[i] += others[i];
  }
  // An index that varies by lane would move the sums out of the registers.
  float own = 0;
  for (int i = 0; i < feature_count; ++i) own = lane == i ? sums[i] : own;
  return own;
}

template <class Block, class Number>
MESOLITH_POINTWISE float row_sum(const Block& block, const SparseView& matrix, int row,
                                 const Number* source) {
  const Entry* entries = matrix.entries + matrix.starts[row];
  return warp_sum(block, source, matrix.starts[row + 1] - matrix.starts[row],
                  [&](int at) { return entries[at]; });
}

/// Counts the step, works out the nodes' features, and clears the sums.
struct BeginStep {
  GpuStep step;

  [[nodiscard]] int blocks() const {
    return blocks_for(std::max<long>(long{step.expansion.rows} * warp_threads, step.weight_count));
  }

  template <class Block>
  MESOLITH_POINTWISE void operator()(const Block& block) const {
    const int thread = block.index() * block_threads + block.thread();
    if (thread == 0) ++*step.number;
    if (thread < step.weight_count) step.weight_gradients[thread] = 0;
    const int row = warp_of(block);
    if (row >= step.expansion.rows) return;
    const float feature = row_sum(block, step.expansion, row, step.numbers + step.weight_count);
    const int lane = thread % warp_threads;
    if (lane >= feature_count) return;
    step.features[long{row} * feature_count + lane] = feature;
    step.feature_gradient[long{row} * feature_count + lane] = {};
  }
};

/// Gathers each parameter's gradient and takes Adam's step. Weights go in groups as large as a node's
/// features.
struct EndStep {
  GpuStep step;

  [[nodiscard]] int blocks() const { return blocks_for(step.parameter_count / feature_count * warp_threads); }

  template <class Block>
  MESOLITH_POINTWISE void operator()(const Block& block) const {
    const int group = warp_of(block);
    const int weight_groups = step.weight_count / feature_count;
    if (group >= weight_groups + step.contraction.rows) return;
    const bool weights = group < weight_groups;
    const float gradient =
        weights ? warp_sum(block, step.weight_gradients, step.parts,
                           [&](int part) {
                             return Entry{part * weight_groups + group, 1};
                           })
                : row_sum(block, step.contraction, group - weight_groups, step.feature_gradient);
    const int lane = block.thread() % warp_threads;
    if (lane >= feature_count) return;
    float* parameter = step.numbers + long{group} * feature_count + lane;
    AdamStep::at(step.schedule, *step.number,
                 weights ? step.schedule.weight_rate : step.schedule.feature_rate)
        .apply(gradient, *parameter, parameter[step.parameter_count], parameter[2 * step.parameter_count]);
  }
};

}  // namespace mesolith::kernels

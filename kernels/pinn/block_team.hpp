#pragma once

#include "kernels/pinn/feature_design.hpp"
#include "kernels/pinn/gpu_step.hpp"
#include "kernels/pinn/pass.hpp"

namespace mesolith::kernels {

/// The team of `pass.hpp` that a GPU's block forms on one tile.
template <class Block>
struct BlockTeam {
  static constexpr int output_parts = 3;

  const Block& block;
  const View& view;
  const float* weights;
  float* gradient;
  FixedSum* feature_gradient;
  Workspace workspace;
  Task task;

  [[nodiscard]] MESOLITH_POINTWISE Span outputs(int part) const { return output_span(view, task, part); }

  template <class Channels, class Stage>
  MESOLITH_POINTWISE void for_points(const Stage& stage) const {
    if (block.thread() < tile_points) stage(Points<float, Channels>{{workspace, block.thread()}, view, task});
    block.barrier();
  }
  template <class Channels, class Stage>
  MESOLITH_POINTWISE void for_units(int count, const Stage& stage) const {
    for (int i = block.thread(); i < count * tile_points; i += block_threads)
      stage(Column<float, Channels>{workspace, i % tile_points}, i / tile_points);
    block.barrier();
  }

  MESOLITH_POINTWISE void forward(const Link& link) const {
    multiply(link, link.from_row, link.from_count, link.weight_stride, link.to_row, link.to_count, 1);
  }
  MESOLITH_POINTWISE void backward(const Link& link) const {
    multiply(link, link.to_row, link.to_count, 1, link.from_row, link.from_count, link.weight_stride);
  }
  MESOLITH_POINTWISE void add_gradient(const Link& link) const {
    for (int i = block.thread(); i < link.from_count * link.to_count; i += block_threads) {
      const float* from = workspace.row(link.from_row + i / link.to_count);
      const float* to = workspace.row(link.to_row + i % link.to_count);
      float sum = 0;
      for (int column = 0; column < link.channels * tile_points; ++column) sum += from[column] * to[column];
      gradient[link.offset + i / link.to_count * link.weight_stride + i % link.to_count] += sum;
    }
    block.barrier();
  }

  /// In this and the next, neighbouring threads take one node's features, which lie side by side.
  template <class Channels>
  MESOLITH_POINTWISE void gather(int bank) const {
    const Stencil<Channels> stencil(view, task, bank);
    for (int i = block.thread(); i < tile_points * feature_count; i += block_threads) {
      const int point = i / feature_count;
      const int feature = i % feature_count;
      for (int channel = 0; channel < Channels::count; ++channel) {
        float sum = 0;
        for (int node = 0; node < stencil.cell_nodes && channel < Channels::trained; ++node)
          sum += stencil.weight(channel, node, point) *
                 view.features[stencil.first_feature(channel, node, point) + feature];
        workspace.row(bank * feature_count + feature)[channel * tile_points + point] = sum;
      }
    }
    block.barrier();
  }
  template <class Channels>
  MESOLITH_POINTWISE void scatter(int bank) const {
    const Stencil<Channels> stencil(view, task, bank);
    for (int i = block.thread(); i < tile_points * feature_count; i += block_threads) {
      const int point = i / feature_count;
      const int feature = i % feature_count;
      const float* adjoints =
          workspace.row(view.shape.feature_adjoint_row + bank * feature_count + feature) + point;
      for (int node = 0; node < stencil.cell_nodes; ++node) {
        float sum = 0;
        for (int channel = 0; channel < Channels::trained; ++channel) {
          sum += stencil.weight(channel, node, point) * adjoints[channel * tile_points];
          if (!stencil.ends_side(channel)) continue;
          feature_gradient[stencil.first_feature(channel, node, point) + feature].add(block, sum);
          sum = 0;
        }
      }
    }
    block.barrier();
  }

 private:
  /// A thread takes a few target rows of one column, so that it reads each source once for them all.
  MESOLITH_POINTWISE void multiply(const Link& link, int source_row, int sources, int source_stride,
                                   int target_row, int targets, int target_stride) const {
    constexpr int at_once = 4;
    const int columns = link.channels * tile_points;
    for (int i = block.thread(); i / columns * at_once < targets; i += block_threads) {
      const int column = i % columns;
      const int first = i / columns * at_once;
      std::array<float, at_once> sums{};
      for (int source = 0; source < sources; ++source) {
        const float value = workspace.row(source_row + source)[column];
        const float* own = weights + link.offset + source * source_stride;
        for (int k = 0; k < at_once; ++k)
          sums[k] += value * own[std::min(first + k, targets - 1) * target_stride];
      }
      for (int k = 0; k < at_once; ++k) {
        if (first + k >= targets) continue;
        float& result = workspace.row(target_row + first + k)[column];
        result = link.accumulate ? result + sums[k] : sums[k];
      }
    }
    block.barrier();
  }
};

/// Takes all of a step's tiles through the default network and back. The weights and their gradient stay in
/// shared memory, and each block leaves its own sums.
struct FusedTiles {
  GpuStep step;
  int tasks;
  /// Odd, so that a column of units falls into different banks of shared memory.
  int row_stride;
  int row_floats;
  /// Each block's rows, if they do not fit into shared memory too.
  float* spare_rows;

  template <class Block>
  MESOLITH_POINTWISE void operator()(const Block& block) const {
    const long index = block.index();
    float* weights = block.shared();
    float* gradient = weights + step.weight_count;
    float* rows = spare_rows == nullptr ? gradient + step.weight_count : spare_rows + index * row_floats;
    for (int i = block.thread(); i < step.weight_count; i += block_threads) {
      weights[i] = step.numbers[i];
      gradient[i] = 0;
    }
    block.barrier();
    const Workspace workspace{rows, step.losses + index * model::loss_count * tile_points, tile_points,
                              row_stride};
    for (int number = block.index(); number < tasks; number += block.count()) {
      const BlockTeam<Block> team{block,
                                  *step.view,
                                  weights,
                                  gradient,
                                  step.feature_gradient,
                                  workspace,
                                  task_of(*step.view, *step.number, number)};
      train_points<FeatureDesign>(team, team.task.kind);
    }
    for (int i = block.thread(); i < step.weight_count; i += block_threads)
      step.weight_gradients[index * step.weight_count + i] = gradient[i];
  }
};

}  // namespace mesolith::kernels

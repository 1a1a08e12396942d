#pragma once

#include "kernels/pinn/gpu_step.hpp"
#include "kernels/pinn/pass.hpp"

namespace mesolith::kernels {

template <class Channels, class Stage>
struct OverPoints {
  const View* view;
  const std::int64_t* step;
  int first_task;
  Workspace workspace;
  Stage stage;

  template <class Block>
  MESOLITH_POINTWISE void operator()(const Block& block) const {
    const int point = block.index() * block_threads + block.thread();
    if (point >= workspace.points) return;
    const Task task = task_of(*view, *step, first_task + point / tile_points);
    stage(Points<float, Channels>{{workspace, point}, *view, task});
  }
};

template <class Channels, class Stage>
struct OverUnits {
  int count;
  Workspace workspace;
  Stage stage;

  template <class Block>
  MESOLITH_POINTWISE void operator()(const Block& block) const {
    const int i = block.index() * block_threads + block.thread();
    if (i < count * workspace.points)
      stage(Column<float, Channels>{workspace, i % workspace.points}, i / workspace.points);
  }
};

/// The team of `pass.hpp` that a whole GPU forms on many tiles of one kind, with a launch for each stage and
/// cuBLAS for the products. It suits layers too wide for a block's shared memory.
template <class Runtime>
struct GridTeam {
  static constexpr int output_parts = 1;

  Runtime& runtime;
  /// On the host.
  const View& view;
  const GpuStep& step;
  Workspace workspace;
  int first_task;

  [[nodiscard]] Span outputs(int /*part*/) const { return {0, view.shape.outputs.end}; }

  template <class Channels, class Stage>
  void for_points(const Stage& stage) const {
    runtime.launch(OverPoints<Channels, Stage>{step.view, step.number, first_task, workspace, stage},
                   blocks_for(workspace.points), 0);
  }
  template <class Channels, class Stage>
  void for_units(int count, const Stage& stage) const {
    runtime.launch(OverUnits<Channels, Stage>{count, workspace, stage},
                   blocks_for(long{count} * workspace.points), 0);
  }

  // A row-major matrix is its own transpose in column-major order.
  void forward(const Link& link) const {
    runtime.gemm({false, true, link.channels * workspace.points, link.to_count, link.from_count,
                  workspace.row(link.from_row), workspace.stride, step.numbers + link.offset,
                  link.weight_stride, 0, workspace.row(link.to_row), workspace.stride});
  }
  void backward(const Link& link) const {
    runtime.gemm({false, false, link.channels * workspace.points, link.from_count, link.to_count,
                  workspace.row(link.to_row), workspace.stride, step.numbers + link.offset,
                  link.weight_stride, link.accumulate ? 1.0F : 0.0F, workspace.row(link.from_row),
                  workspace.stride});
  }
  void add_gradient(const Link& link) const {
    runtime.gemm({true, false, link.to_count, link.from_count, link.channels * workspace.points,
                  workspace.row(link.to_row), workspace.stride, workspace.row(link.from_row),
                  workspace.stride, 1, step.weight_gradients + link.offset, link.weight_stride});
  }
};

}  // namespace mesolith::kernels

#pragma once

#include <span>

#include "kernels/device/adam.hpp"
#include "kernels/device/host_memory.hpp"
#include "kernels/pinn/points.hpp"

/// The CPU's inner loops. Each is compiled for several SIMD levels and chosen when the program starts.
namespace mesolith::kernels {

/// One thread's scratch memory and running sums.
struct TileSums {
  Workspace workspace;
  /// A SIMD vector for each weight, whose lanes are added up once a step.
  float* weight_lanes;
  float* weights;
  /// By node, then by feature.
  float* features;
};

Workspace tile_workspace(const Problem& problem, HostMemory& memory);

/// Adds some of a step's tasks to the sums. `weights` then holds the gradient of these alone.
void train_tiles(const View& view, const float* weights, std::int64_t step, std::span<const int> tasks,
                 const TileSums& sums);

/// c / c₀ at a tile's first points, each at its own moment.
void evaluate_tile(const View& view, const float* weights, const Workspace& workspace, const Task& task,
                   std::span<const Moment* const> moments, float* values);

/// Some rows of a sparse matrix times a table of features. `result` begins at the first of them.
void multiply_rows(const SparseRows& matrix, const float* source, int first, int last, float* result);

/// Updates parameters whose moments lie `count` and twice `count` behind them.
void apply_adam(const AdamStep& adam, std::span<const float> gradient, float* parameters, long count);

}  // namespace mesolith::kernels

#include "kernels/pinn/tiles.hpp"

#include "kernels/device/gpu.hpp"
#include "kernels/device/product.hpp"
#include "kernels/device/simd_targets.hpp"
#include "kernels/pinn/feature_design.hpp"
#include "kernels/pinn/paper_design.hpp"
#include "kernels/pinn/pass.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pinn/tiles.cpp"
#include <hwy/foreach_target.h>  // Must precede highway.h.

#include "kernels/device/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mesolith::kernels::HWY_NAMESPACE {

/// Rows of two workspaces' kind, whose products over all points are added to the lanes of each weight.
struct RowProducts {
  const float *from, *to;
  long stride, length;
  float* sums;
  long sum_stride;
};

/// One block of them, kept in registers through the whole length.
template <int rows, int columns>
HWY_INLINE void add_block(const RowProducts& p, long row, long column) {
  const Tag tag;
  float* first = p.sums + (row * p.sum_stride + column) * lanes;
  const auto sum_at = [&](int i) { return first + (i / columns * p.sum_stride + i % columns) * lanes; };
  std::array<Pack, rows * columns> sums;
#pragma GCC unroll 32
  for (int i = 0; i < rows * columns; ++i) sums[i].raw = hn::Load(tag, sum_at(i));
  const float* from = p.from + row * p.stride;
  const float* to = p.to + column * p.stride;
  for (long at = 0; at < p.length; at += lanes) {
#pragma GCC unroll 32
    for (int i = 0; i < rows * columns; ++i) {
      sums[i].raw = hn::MulAdd(hn::Load(tag, from + i / columns * p.stride + at),
                               hn::Load(tag, to + i % columns * p.stride + at), sums[i].raw);
    }
  }
#pragma GCC unroll 32
  for (int i = 0; i < rows * columns; ++i) hn::Store(sums[i].raw, tag, sum_at(i));
}

template <int columns>
HWY_NOINLINE void add_columns(const RowProducts p, long rows, long column, long end) {
  for (; column + columns <= end; column += columns) {
    long row = 0;
    for (; row + 4 <= rows; row += 4) add_block<4, columns>(p, row, column);
    if (row + 3 == rows) add_block<3, columns>(p, row, column);
    if (row + 2 == rows) add_block<2, columns>(p, row, column);
    if (row + 1 == rows) add_block<1, columns>(p, row, column);
  }
  if constexpr (columns > 1) {
    if (column < end) add_columns<columns - 1>(p, rows, column, end);
  }
}

using FeatureTag = hn::CappedTag<float, feature_count>;
constexpr int feature_lanes = hn::MaxLanes(FeatureTag());
/// A tile's features in the order of the nodes' table: by point, then by feature.
using ByPoint = std::array<float, tile_points * feature_count>;

/// The team of `pass.hpp` that one thread forms on one tile.
struct TileTeam {
  static constexpr int output_parts = 3;

  const View& view;
  const float* weights;
  const TileSums& sums;
  Task task;

  [[nodiscard]] Span outputs(int part) const { return output_span(view, task, part); }

  template <class Channels, class Stage>
  HWY_NOINLINE HWY_FLATTEN void for_points(const Stage stage) const {
    const Workspace workspace = fixed_workspace();
    for (int point = 0; point < tile_points; point += lanes)
      stage(Points<Pack, Channels>{{workspace, point}, view, task});
  }
  template <class Channels, class Stage>
  HWY_NOINLINE HWY_FLATTEN void for_units(int count, const Stage stage) const {
    const Workspace workspace = fixed_workspace();
    for (int unit = 0; unit < count; ++unit) {
      for (int point = 0; point < tile_points; point += lanes)
        stage(Column<Pack, Channels>{workspace, point}, unit);
    }
  }

  void forward(const Link& link) const {
    multiply({weights + link.offset, 1, link.weight_stride, row(link.from_row), row(link.to_row),
              link.to_count, link.channels * tile_points, link.from_count, false, sums.workspace.stride});
  }
  void backward(const Link& link) const {
    multiply({weights + link.offset, link.weight_stride, 1, row(link.to_row), row(link.from_row),
              link.from_count, link.channels * tile_points, link.to_count, link.accumulate,
              sums.workspace.stride});
  }
  void add_gradient(const Link& link) const {
    // Blocks of 4 × 6 need the 32 registers that come with 16 lanes.
    add_columns<lanes == 16 ? 6 : 3>(
        {row(link.from_row), row(link.to_row), sums.workspace.stride, link.channels * tile_points,
         sums.weight_lanes + link.offset * lanes, link.weight_stride},
        link.from_count, 0, link.to_count);
  }

  template <class Channels>
  HWY_NOINLINE void gather(int bank) const {
    const FeatureTag tag;
    const Stencil<Channels> stencil(view, task, bank);
    const float* features = view.features;
    std::array<ByPoint, Channels::trained> found;
    for (int at = 0; at < tile_points * feature_count; at += feature_lanes) {
      std::array<hn::Vec<FeatureTag>, Channels::trained> sum;
      sum.fill(hn::Zero(tag));
      for (int node = 0; node < stencil.cell_nodes; ++node) {
        for (int channel = 0; channel < Channels::trained; ++channel) {
          const int point = at / feature_count;
          const float* nodal = features + stencil.first_feature(channel, node, point) + at % feature_count;
          sum[channel] = hn::MulAdd(hn::Set(tag, stencil.weight(channel, node, point)), hn::LoadU(tag, nodal),
                                    sum[channel]);
        }
      }
      for (int channel = 0; channel < Channels::trained; ++channel)
        hn::StoreU(sum[channel], tag, &found[channel][at]);
    }
    const long stride = sums.workspace.stride;
    for (int channel = 0; channel < Channels::trained; ++channel) {
      float* target = row(bank * feature_count) + channel * tile_points;
#pragma omp simd
      for (int point = 0; point < tile_points; ++point) {
#pragma GCC unroll 8
        for (int i = 0; i < feature_count; ++i)
          target[i * stride + point] = found[channel][point * feature_count + i];
      }
    }
    for (int i = 0; i < feature_count && Channels::timed; ++i)
      std::fill_n(row(bank * feature_count + i) + Channels::trained * tile_points, tile_points, 0.0F);
  }

  template <class Channels>
  HWY_NOINLINE void scatter(int bank) const {
    std::array<ByPoint, Channels::trained> adjoints;
    const long stride = sums.workspace.stride;
    for (int channel = 0; channel < Channels::trained; ++channel) {
      const float* source =
          row(view.shape.feature_adjoint_row + bank * feature_count) + channel * tile_points;
#pragma omp simd
      for (int point = 0; point < tile_points; ++point) {
#pragma GCC unroll 8
        for (int i = 0; i < feature_count; ++i)
          adjoints[channel][point * feature_count + i] = source[i * stride + point];
      }
    }
    const FeatureTag tag;
    const Stencil<Channels> stencil(view, task, bank);
    float* features = sums.features;
    for (int at = 0; at < tile_points * feature_count; at += feature_lanes) {
      const int point = at / feature_count;
      std::array<hn::Vec<FeatureTag>, Channels::trained> own;
      for (int channel = 0; channel < Channels::trained; ++channel)
        own[channel] = hn::LoadU(tag, &adjoints[channel][at]);
      for (int node = 0; node < stencil.cell_nodes; ++node) {
        auto sum = hn::Zero(tag);
        for (int channel = 0; channel < Channels::trained; ++channel) {
          sum = hn::MulAdd(hn::Set(tag, stencil.weight(channel, node, point)), own[channel], sum);
          if (!stencil.ends_side(channel)) continue;
          float* nodal = features + stencil.first_feature(channel, node, point) + at % feature_count;
          hn::StoreU(hn::Add(hn::LoadU(tag, nodal), sum), tag, nodal);
          sum = hn::Zero(tag);
        }
      }
    }
  }

 private:
  [[nodiscard]] float* row(int index) const { return sums.workspace.row(index); }
  /// A copy whose width the compiler knows.
  [[nodiscard]] Workspace fixed_workspace() const {
    return {sums.workspace.rows, sums.workspace.losses, tile_points, sums.workspace.stride};
  }
};

void train_tiles_simd(const View& view, const float* weights, std::int64_t step, std::span<const int> tasks,
                      const TileSums& sums) {
  for (const int number : tasks) {
    TileTeam team{view, weights, sums, task_of(view, step, number)};
    if (view.constants.design == model::Preset::paper) {
      train_points<PaperDesign>(team, team.task.kind);
    } else {
      train_points<FeatureDesign>(team, team.task.kind);
    }
  }
  const Tag tag;
  for (long i = 0; i < view.shape.weight_count; ++i) {
    sums.weights[i] = hn::GetLane(hn::SumOfLanes(tag, hn::Load(tag, sums.weight_lanes + i * lanes)));
    hn::Store(hn::Zero(tag), tag, sums.weight_lanes + i * lanes);
  }
}

/// The layers run on all points together, and the rest point by point.
template <class Design>
void evaluate_with(TileTeam& team, std::span<const Moment* const> moments, float* values) {
  using Plain = Channels<0>;
  const auto point_at = [&](int point) {
    team.task.moment = moments[point];
    return Points<float, Plain>{{team.sums.workspace, point}, team.view, team.task};
  };
  for (int bank = 0; bank < team.view.shape.banks; ++bank) team.gather<Plain>(bank);
  for (int point = 0; point < std::ssize(moments); ++point) Encode<Design>()(point_at(point));
  run_layers<Plain>(team);
  for (int point = 0; point < std::ssize(moments); ++point)
    values[point] = Design::concentration(point_at(point));
}

void evaluate_tile_simd(const View& view, const float* weights, const Workspace& workspace, const Task& task,
                        std::span<const Moment* const> moments, float* values) {
  const TileSums sums{workspace};
  TileTeam team{view, weights, sums, task};
  view.constants.design == model::Preset::paper ? evaluate_with<PaperDesign>(team, moments, values)
                                                : evaluate_with<FeatureDesign>(team, moments, values);
}

void multiply_rows_simd(const SparseRows& matrix, const float* source, int first, int last, float* result) {
  const FeatureTag tag;
  const int* starts = matrix.starts.data();
  const Entry* entries = matrix.entries.data();
  for (int row = first; row < last; ++row) {
    for (int part = 0; part < feature_count; part += feature_lanes, result += feature_lanes) {
      auto sum = hn::Zero(tag);
      for (const Entry& entry : std::span(entries + starts[row], entries + starts[row + 1])) {
        sum = hn::MulAdd(hn::Set(tag, entry.value),
                         hn::LoadU(tag, source + long{entry.column} * feature_count + part), sum);
      }
      hn::StoreU(sum, tag, result);
    }
  }
}

void apply_adam_simd(const AdamStep adam, std::span<const float> gradient, float* parameters, long count) {
#pragma omp simd
  for (std::size_t i = 0; i < gradient.size(); ++i)
    adam.apply(gradient[i], parameters[i], parameters[count + i], parameters[2 * count + i]);
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace mesolith::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mesolith::kernels {

HWY_EXPORT(train_tiles_simd);
HWY_EXPORT(evaluate_tile_simd);
HWY_EXPORT(multiply_rows_simd);
HWY_EXPORT(apply_adam_simd);
HWY_EXPORT(target_name);

Workspace tile_workspace(const Problem& problem, HostMemory& memory) {
  // The extra cache line spreads a column of units over the cache's sets.
  const int stride = most_channels(problem.constants) * tile_points + unit_padding;
  return {memory.allocate<float>(static_cast<std::size_t>(problem.shape.rows()) * stride),
          memory.allocate<float>(model::loss_count * tile_points), tile_points, stride};
}

void train_tiles(const View& view, const float* weights, std::int64_t step, std::span<const int> tasks,
                 const TileSums& sums) {
  HWY_DYNAMIC_DISPATCH(train_tiles_simd)(view, weights, step, tasks, sums);
}

void evaluate_tile(const View& view, const float* weights, const Workspace& workspace, const Task& task,
                   std::span<const Moment* const> moments, float* values) {
  HWY_DYNAMIC_DISPATCH(evaluate_tile_simd)(view, weights, workspace, task, moments, values);
}

void multiply_rows(const SparseRows& matrix, const float* source, int first, int last, float* result) {
  HWY_DYNAMIC_DISPATCH(multiply_rows_simd)(matrix, source, first, last, result);
}

void apply_adam(const AdamStep& adam, std::span<const float> gradient, float* parameters, long count) {
  HWY_DYNAMIC_DISPATCH(apply_adam_simd)(adam, gradient, parameters, count);
}

std::string simd_name() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace mesolith::kernels
#endif

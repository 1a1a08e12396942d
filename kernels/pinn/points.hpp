#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "kernels/pinn/problem.hpp"

/// How point-wise code sees its data. It is written for any `Real`: a float, which a GPU's thread works on,
/// or a SIMD vector of consecutive points on the CPU.
namespace mesolith::kernels {

template <class Real>
MESOLITH_POINTWISE Real load(const float* from) {
  if constexpr (std::is_same_v<Real, float>) {
    return *from;
  } else {
    return Real::load(from);
  }
}

MESOLITH_POINTWISE void store(float value, float* to) { *to = value; }

/// What a point carries through the network, in this order: its value, derivatives in some directions of
/// space, perhaps the one by ln t, and perhaps the Laplacian.
template <int space, bool time = false, bool curved = false>
struct Channels {
  static constexpr int directions = space;
  static constexpr bool timed = time;
  static constexpr bool laplacian = curved;
  static constexpr int count = 1 + space + (time ? 1 : 0) + (curved ? 1 : 0);
  /// Those that have an adjoint. A weak form needs no time derivative of its test function.
  static constexpr int trained = curved ? count : 1 + space;
};

/// Scratch memory, as [row][channel][point]. A row holds one unit, so a layer is one matrix product.
struct Workspace {
  float* rows;
  /// [tile][term][point], which grows over the steps.
  float* losses;
  int points;
  int stride;

  [[nodiscard]] MESOLITH_POINTWISE float* row(int index) const {
    return rows + static_cast<long>(index) * stride;
  }
};

/// One point of a workspace, or one SIMD vector of them.
template <class Real, class Channels>
struct Column {
  /// A value and its other channels.
  using Jet = base::Dual<Real, base::Slopes<Real, Channels::count - 1>>;

  const Workspace& workspace;
  int point;

  [[nodiscard]] MESOLITH_POINTWISE Jet read(int row) const { return read_first<Channels::count>(row); }
  MESOLITH_POINTWISE void write(int row, const Jet& jet) const { write_first<Channels::count>(row, jet); }
  [[nodiscard]] MESOLITH_POINTWISE Jet read_trained(int row) const {
    return read_first<Channels::trained>(row);
  }
  MESOLITH_POINTWISE void write_adjoint(int row, const Jet& jet) const {
    write_first<Channels::trained>(row, jet);
  }
  MESOLITH_POINTWISE void add_adjoint(int row, const Jet& jet) const {
    write_adjoint(row, read_trained(row) + jet);
  }

  [[nodiscard]] static MESOLITH_POINTWISE Jet in_time(const Trend& trend) {
    Jet jet{trend.value};
    if constexpr (Channels::timed) jet.slope[Channels::directions] = trend.slope;
    return jet;
  }
  /// `in_time(trend) * jet`, without the products of zeros.
  [[nodiscard]] static MESOLITH_POINTWISE Jet times(const Trend& trend, const Jet& jet) {
    Jet product = Real(trend.value) * jet;
    if constexpr (Channels::timed) {
      product.slope[Channels::directions] = product.slope[Channels::directions] + trend.slope * jet.value;
    }
    return product;
  }

 private:
  template <int channels>
  [[nodiscard]] MESOLITH_POINTWISE Jet read_first(int row) const {
    const float* values = workspace.row(row) + point;
    Jet jet{load<Real>(values)};
    for (int i = 1; i < channels; ++i) jet.slope[i - 1] = load<Real>(values + i * workspace.points);
    return jet;
  }
  template <int channels>
  MESOLITH_POINTWISE void write_first(int row, const Jet& jet) const {
    float* values = workspace.row(row) + point;
    store(jet.value, values);
    for (int i = 1; i < channels; ++i) store(jet.slope[i - 1], values + i * workspace.points);
  }
};

/// Such a column with the task that it belongs to.
template <class Real, class Channels>
struct Points : Column<Real, Channels> {
  using Jet = typename Column<Real, Channels>::Jet;

  const View& view;
  const Task& task;

  [[nodiscard]] MESOLITH_POINTWISE const Moment& moment() const { return *task.moment; }
  /// One of the tile's `Rows`.
  [[nodiscard]] MESOLITH_POINTWISE Real given(int row) const { return own(task.values, row); }
  /// A field's excess over the FEM's, or 0 where that has none.
  [[nodiscard]] MESOLITH_POINTWISE Real misfit(const Real& value, int target_row) const {
    const Real target = own(task.targets, target_row);
    return (1 - matches(target, no_target)) * (value - target);
  }
  /// 1 where that phase lies on that side, and 0 elsewhere.
  [[nodiscard]] MESOLITH_POINTWISE Real lies_in(int phase, int side) const {
    return matches(given(Rows::phase + side), static_cast<float>(phase));
  }

  [[nodiscard]] MESOLITH_POINTWISE Jet output(int index) const {
    return this->read(view.shape.last().output_row() + index);
  }
  MESOLITH_POINTWISE void add_to_output(int index, const Jet& adjoint) const {
    this->add_adjoint(view.shape.adjoint_rows[0] + index, adjoint);
  }
  [[nodiscard]] MESOLITH_POINTWISE Jet phase_output(int side) const {
    Jet sum;
    for (int phase = task.first_phase; phase <= task.last_phase; ++phase)
      sum = sum + lies_in(phase, side) * output(Outputs::phases + view.constants.phase_outputs * phase);
    return sum;
  }
  MESOLITH_POINTWISE void add_to_phase_output(int side, const Jet& adjoint) const {
    for (int phase = task.first_phase; phase <= task.last_phase; ++phase)
      add_to_output(Outputs::phases + view.constants.phase_outputs * phase, lies_in(phase, side) * adjoint);
  }

  MESOLITH_POINTWISE void log(model::Loss term, const Real& value) const {
    const int row = this->point / tile_points * model::loss_count + static_cast<int>(term);
    float* sum = this->workspace.losses + row * tile_points + this->point % tile_points;
    store(load<Real>(sum) + value, sum);
  }

 private:
  [[nodiscard]] MESOLITH_POINTWISE Real own(const float* rows, int row) const {
    return load<Real>(rows + row * tile_points + this->point % tile_points);
  }
  /// 1 or 0, for numbers that are equal or at least 1 apart.
  [[nodiscard]] static MESOLITH_POINTWISE Real matches(const Real& value, float wanted) {
    using std::abs, std::max;
    return max(1 - abs(value - wanted), Real(0));
  }
};

}  // namespace mesolith::kernels

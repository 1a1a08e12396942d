#pragma once

#include <array>

#include "base/dual.hpp"
#include "kernels/pinn/shape.hpp"

namespace mesolith::kernels {

/// A quantity that depends on time alone, with its derivative by ln t.
using Trend = base::Dual<float>;

/// One of the fronts that add up to the default's field. Heights are in units of c₀.
struct Front {
  Trend height;
  /// Its mean over the time so far.
  Trend mean_height;
  /// Turns depth into ξ = depth / (2 · the front's length).
  Trend scale;
};

/// Adds a bank's features to the default's field, each with a weight of its own, as far as a front reaches.
struct Correction {
  int bank = 0;
  /// As a front's.
  Trend scale;
  /// How much counts at any depth.
  Trend floor;
  std::array<Trend, feature_count> weights;
};

template <class Item, int most>
struct ShortList {
  int count = 0;
  std::array<Item, most> items;

  [[nodiscard]] MESOLITH_POINTWISE const Item* begin() const { return items.data(); }
  [[nodiscard]] MESOLITH_POINTWISE const Item* end() const { return items.data() + count; }
};

/// Means over the time so far are taken from this many earlier times.
constexpr int past_times = 6;

/// All that the kernels know of one time and one set of parameters.
struct Moment {
  std::array<Trend, 1 + parameter_inputs> inputs;
  /// As a front's, for all that has entered since the start.
  Trend scale;
  /// c / c₀ far from the faces, and its mean over the time so far.
  Trend level, mean_level;
  /// With this moment's t as the unit of time.
  model::Kinetics<float> kinetics;
  /// D t, or dτ / d ln t.
  float spread_mm2 = 0;
  /// h / D
  float transfer_per_mm = 0;
  /// c / c₀ beyond the exposed faces.
  float outside = 1;
  float surface_mol_m3 = 0;
  /// Multiplies the ratio of ITZs.
  float itz_factor = 1;
  /// The length over which the field varies, which makes the loss terms of all moments alike in size.
  float length_mm = 0;
  /// Which of the FEM's samples was taken at this moment, or −1.
  int sample = -1;
  /// That of the start comes last.
  ShortList<Front, most_history_fronts + most_jump_fronts + 1> fronts;
  ShortList<Correction, most_history_fronts + most_jump_fronts + most_slow_banks> corrections;
  /// These add up to the corrections' mean over the time so far. Only the depleting reaction needs them.
  ShortList<Correction, most_history_fronts + past_times*(most_jump_fronts + most_slow_banks)>
      past_corrections;
};

}  // namespace mesolith::kernels

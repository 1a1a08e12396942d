#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "model/physics.hpp"

namespace mesolith::model {

/// What a parametric network can take as inputs.
enum Parameter : int { diffusivity, ageing, itz_factor, rate, concentration };
constexpr int parameter_count = 5;
constexpr std::array<std::string_view, parameter_count> parameter_names{
    "diffusivity_mm2_s", "ageing_exponent", "itz_factor", "rate", "concentration_mol_m3"};

/// A number for each parameter: either its value, in the case's own units, or its place from −1 to 1 in its
/// range.
using Parameters = std::array<double, parameter_count>;

/// The ageing exponent is spread evenly over its range, and the others over their logarithms.
struct Ranges {
  /// The values that the physics beside these ranges has.
  Parameters nominal{};
  /// Equal for a parameter that is fixed.
  Parameters low{};
  Parameters high{};
  /// The phases whose ratios `itz_factor` multiplies.
  std::vector<int> itz_phases;

  [[nodiscard]] bool varies(int parameter) const { return low[parameter] < high[parameter]; }
  [[nodiscard]] int dimensions() const;
  [[nodiscard]] Parameters values_at(const Parameters& places) const;
  [[nodiscard]] Parameters places_of(const Parameters& values) const;
  [[nodiscard]] Physics varied(Physics physics, const Parameters& values) const;
  /// The physics at every corner of the ranges; just the nominal one if nothing varies.
  [[nodiscard]] std::vector<Physics> corners(const Physics& physics) const;

  /// Whether they are many, or move the front at that time by much of its depth.
  [[nodiscard]] bool wide(const Physics& physics, double time_s) const;

  MESOLITH_FIELDS(nominal, low, high, itz_phases)
};

/// The shortest and the longest front of some variants.
std::array<double, 2> front_range_mm(const std::vector<Physics>& variants, double time_s, double ratio);

}  // namespace mesolith::model

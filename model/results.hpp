#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/solution.hpp"

namespace mesolith::model {

struct ProfileRow {
  double time_days = 0;
  double depth_mm = 0;
  /// Empty where the line meets no permeable phase.
  std::optional<double> concentration_mol_m3;
  /// Free and bound together, where that is known.
  std::optional<double> total_mol_m3;
  /// The permeable part of the line; empty where there is no line.
  std::optional<double> permeable_share;
  /// The mean of θ · total: what the permeable part holds, per m³ of the pores that it would have as mortar.
  std::optional<double> held_mol_m3;
};

/// What the reaction's products have done to the whole specimen.
struct SpecimenDamage {
  double time_days = 0;
  /// E / E₀.
  double modulus_retention = 1;
  /// The strain along its length.
  double expansion = 0;

  /// The usual end of a durability test.
  [[nodiscard]] bool failed() const { return modulus_retention <= 0.6; }
};

/// The worst point may be off by this many tolerances, as a share of c₀.
constexpr double worst_point_allowance = 5;

/// How far the PINN is from the FEM.
struct Comparison {
  double relative_l2 = 0;
  std::vector<double> relative_l2_by_time;
  /// The largest difference, as a share of c₀, over the ranges too.
  double worst_point = 0;
  /// A parametric network's error at random values in its ranges.
  std::vector<double> relative_l2_across_ranges;

  /// NaN if any of them is.
  [[nodiscard]] double worst_relative_l2() const {
    double worst = relative_l2;
    for (const double error : relative_l2_across_ranges)
      worst = error > worst || std::isnan(error) ? error : worst;
    return worst;
  }
  [[nodiscard]] bool meets(double tolerance) const {
    return worst_relative_l2() <= tolerance && worst_point <= worst_point_allowance * tolerance;
  }
};

/// The fields that a run stores.
struct Results {
  std::vector<std::string> phase_names;
  Physics physics;
  Solution solution;
  /// The PINN's c / c₀ by output time and active node, if one was trained.
  std::vector<std::vector<double>> pinn;
};

/// Gives c / c₀ at points of a mesh, at the output time with a given index.
using Field = std::function<std::vector<double>(std::span<const MeshPoint>, std::size_t)>;

/// A learned parameter and its 95 % interval.
struct Estimate {
  std::string name;
  double value = 0;
  double low = 0;
  double high = 0;
};

/// A place and time that `probe` is asked about.
struct Query {
  Point position;
  double time_days = 0;
};

}  // namespace mesolith::model

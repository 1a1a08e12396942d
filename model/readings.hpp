#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace mesolith::model {

/// What a reading counts: the first three are per m³ of pore solution, and a content is free and bound
/// together, per m³ or kg of concrete.
enum class Basis : int { pore_mol, pore_kg, total_mol, content_mol, content_kg, content_pct };
constexpr std::array<std::string_view, 6> basis_names{"concentration_mol_m3", "concentration_kg_m3",
                                                      "total_mol_m3",         "content_mol_m3",
                                                      "content_kg_m3",        "content_pct"};
constexpr std::array<std::string_view, 6> basis_labels{
    "in the pore solution (mol/m³)", "in the pore solution (kg/m³)", "free and bound (mol/m³ of pores)",
    "content (mol/m³ of concrete)",  "content (kg/m³ of concrete)",  "content (% of concrete mass)"};

struct Reading {
  /// In its file.
  int row = 0;
  double time_days = 0;
  /// Equal at a point, and otherwise the faces of a slice.
  double from_mm = 0;
  double to_mm = 0;
  double value = 0;
  /// Its residual is divided by this.
  double deviation = 1;

  [[nodiscard]] double depth_mm() const { return (from_mm + to_mm) / 2; }
  /// Depths whose values have the slice's mean as their plain mean: two Gauss points in each of eight layers.
  [[nodiscard]] std::vector<double> depths_mm() const {
    if (from_mm == to_mm) return {from_mm};
    std::vector<double> depths;
    for (int layer = 0; layer < 8; ++layer) {
      for (const double place : {0.2113248654, 0.7886751346})
        depths.push_back(from_mm + (to_mm - from_mm) * (layer + place) / 8);
    }
    return depths;
  }
};

/// The readings of one core, or of one exposure.
struct ReadingSet {
  std::string name;
  /// As for --set.
  std::vector<std::string> overrides;
  std::vector<Reading> readings;
};

}  // namespace mesolith::model

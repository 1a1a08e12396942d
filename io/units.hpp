#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "model/units.hpp"

namespace mesolith::io {

/// A unit that a table's column may have.
struct Unit {
  std::string_view name;
  /// The unit of its kind that Mesolith computes in, and its size in that.
  std::string_view base;
  double size;
  /// The words by which a header states it, between spaces.
  std::string_view words;
};

constexpr std::array<Unit, 20> units{{{"MPa", "MPa", 1, " mpa megapascals "},
                                      {"kPa", "MPa", 1e-3, " kpa "},
                                      {"psi", "MPa", 0.006894757293168, " psi "},
                                      {"ksi", "MPa", 6.894757293168, " ksi "},
                                      {"mm", "mm", 1, " mm "},
                                      {"um", "mm", 1e-3, " um µm "},
                                      {"cm", "mm", 10, " cm "},
                                      {"m", "mm", 1000, " m "},
                                      {"in", "mm", 25.4, " in inch inches "},
                                      {"days", "days", 1, " d day days "},
                                      {"hours", "days", 1.0 / 24, " h hours "},
                                      {"weeks", "days", 7, " week weeks "},
                                      {"months", "days", model::days_per_year / 12, " month months "},
                                      {"years", "days", model::days_per_year, " yr yrs year years "},
                                      {"kg/m3", "kg/m3", 1, " kg "},
                                      {"lb/yd3", "kg/m3", 0.593276421, " lb pcy "},
                                      {"N", "N", 1, " n "},
                                      {"kN", "N", 1000, " kn "},
                                      {"kg", "kg", 1, " kg "},
                                      {"g", "kg", 1e-3, " g "}}};

/// In any letter case; null if there is none of that name.
inline const Unit* unit_named(std::string_view name) {
  const auto alike = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  const auto* found = std::find_if(units.begin(), units.end(), [&](const Unit& unit) {
    return std::ranges::equal(unit.name, name, alike);
  });
  return found == units.end() ? nullptr : found;
}

}  // namespace mesolith::io

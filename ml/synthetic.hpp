#pragma once

#include <array>
#include <cstdint>
#include <vector>

/// Made-up bridge inspections, for trying the commands. Scores on them say nothing about real concrete.
namespace mesolith::ml {

struct SyntheticSet {
  static constexpr std::array climate_names{"year",         "temperature_c",    "daily_range_c",
                                            "humidity_pct", "precipitation_mm", "co2_ppm"};
  static constexpr std::array inspection_names{
      "construction_year", "age_years",     "strength_mpa", "length_m", "span_m",  "width_m",
      "height_m",          "design_load_t", "substructure", "cover_mm", "depth_mm"};
  struct Row {
    int structure = 0;
    int region = 0;
    std::vector<double> values;
  };
  std::vector<Row> climate, inspections;
};

/// Each year adds to the square of the depth, by the concrete's strength and that year's CO₂, warmth and
/// dryness.
SyntheticSet synthetic_inspections(int structures, std::uint64_t seed);

}  // namespace mesolith::ml

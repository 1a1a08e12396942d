#pragma once

#include "cli/output.hpp"

namespace mesolith::cli {

enum class LabTest : int { compressive, tensile, cube, strength, thermal, modulus, resistance };
constexpr std::array<std::string_view, 7> lab_test_names{"compressive", "tensile", "cube",      "strength",
                                                         "thermal",     "modulus", "resistance"};

struct LabOptions {
  LabTest test = LabTest::compressive;
  io::Path table;
  std::string control;
  /// Each is COLUMN=NUMBER, for a column that the table lacks.
  io::Cells constants;
};

void reduce_readings(const CommonOptions& common, const LabOptions& options);

}  // namespace mesolith::cli

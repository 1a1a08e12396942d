#pragma once

#include <string>

namespace mesolith::kernels {

/// The first GPU's name, or else why there is none to use.
struct Gpu {
  bool usable = false;
  std::string description;
};

Gpu find_gpu();

/// The SIMD level that the CPU's kernels run at.
std::string simd_name();

}  // namespace mesolith::kernels

#pragma once

#include "cli/output.hpp"

namespace mesolith::cli {

/// Throws NumericalError, after writing verification.csv, if a check fails.
void run_verification(const CommonOptions& options);

}  // namespace mesolith::cli

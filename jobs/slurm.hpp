#pragma once

#include "io/table.hpp"

namespace mesolith::jobs {

struct ArrayJob {
  /// Of the whole sweep, as it would run in the present folder.
  io::Cells arguments;
  int tasks = 1;
  int cpus = 1;
  bool gpu = false;
};

/// A job array whose tasks each run a part, and whose first submits a job that collects them all afterwards.
std::string array_script(const ArrayJob& job);

}  // namespace mesolith::jobs

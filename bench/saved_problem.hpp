#pragma once

#include <fstream>

#include "base/errors.hpp"
#include "model/training.hpp"

namespace mesolith::bench {

/// A training problem and the FEM's answer, for a machine that has no mesher or FEM. Only programs built from
/// the same source can read it.
struct SavedProblem {
  model::TrainingRequest request;
  model::Solution solution;

  MESOLITH_FIELDS(request, solution)
};

inline SavedProblem load_problem(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw base::InputError("cannot read ", path);
  return base::load<SavedProblem>(file);
}

}  // namespace mesolith::bench

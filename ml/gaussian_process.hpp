#pragma once

#include "ml/encoding.hpp"

namespace mesolith::ml {

/// A covariance for targets of unit variance.
struct Process {
  std::vector<model::KernelTerm> shared;
  /// Between rows of one group only. These keep what is peculiar to a group out of the shared lengths.
  std::vector<model::KernelTerm> within_group;
  double noise = 0.1;
};

struct Observations {
  Matrix inputs;
  Vector targets;
  /// A row's noise is the process's divided by this.
  Vector precisions;
  std::vector<int> groups;
};

/// Maximises the marginal likelihood under log-normal priors around the start, on some 2,700 rows at most.
Process tune(const Process& start, const Observations& data, double length_spread);

/// The mean for a new group. Beyond 2,500 rows it is the average of exact processes on parts of them.
model::Expansion condition(const Process& process, const Observations& data);

}  // namespace mesolith::ml

#pragma once

#include <vector>

#include "model/training.hpp"

namespace mesolith::pinn {

/// Whether the field takes twice the usual degrees in time: a law that is not linear sharpens the front, and
/// outputs may lie orders of magnitude apart.
bool rich_in_time(const model::Physics& physics, double youngest_days, double horizon_days);

/// When a network is trained, which follows from the exposure and the output times.
class TrainingTimes {
 public:
  TrainingTimes(const model::Physics& physics, std::vector<double> output_days, model::Preset preset);

  [[nodiscard]] double horizon_days() const { return horizon_days_; }
  /// The network's clock is (τ / τ at the horizon) to this power.
  [[nodiscard]] double clock_power() const { return clock_power_; }
  /// The age of the thinnest front that the network is to resolve. Training leaves out as much after each
  /// jump.
  [[nodiscard]] double youngest_days() const { return youngest_days_; }
  /// Shares from 0 to 1 give times that are even on the clock, and after a jump, in the depth of its front.
  [[nodiscard]] double days_at(double share) const;
  /// The times at which the FEM is sampled. One that would fall near an output time moves away from it.
  [[nodiscard]] std::vector<double> sample_days() const;

 private:
  std::vector<double> output_days_;
  /// From the start to the horizon.
  std::vector<double> jump_days_;
  bool steady_;
  int sample_count_;
  double horizon_days_;
  double tau_power_;
  double clock_power_;
  double youngest_days_;
  /// Of training.
  double first_days_;
};

}  // namespace mesolith::pinn

#pragma once

#include <array>
#include <vector>

#include "kernels/pinn/shape.hpp"

namespace mesolith::pinn {

/// The jumps that have fronts of their own.
std::vector<model::Knot> own_jumps(const model::Surrogate& surrogate);

/// The exposure up to the horizon without those jumps, and with a knot at its start and its end.
model::Conditions remaining_exposure(const model::Surrogate& surrogate);

/// Splits an exposure that changes with time into a fixed number of fronts.
///
/// Under linear laws the field is the sum of the responses to all past changes (Duhamel). The response at any
/// age is interpolated from those at the fronts' ages, by decaying exponentials. The sum over the past is
/// then one fading memory for each exponential, however long the history. The network learns what other laws
/// add.
class History {
 public:
  using Numbers = std::array<double, kernels::most_history_fronts>;

  /// In units of c₀.
  struct Heights {
    double outside = 1;
    Numbers now{};
    /// Over the time so far.
    Numbers mean{};
  };

  /// `ages_mm2` are the fronts' ages in τ, ascending. Without any, it only follows the exposure.
  History(const model::Conditions& exposure, const model::Transport& transport,
          const std::vector<double>& ages_mm2);

  /// At the time of a jump, it is yet to come.
  [[nodiscard]] Heights at(double time_s) const;

 private:
  /// From one of these to the next, the exposure is linear in τ.
  struct Stage {
    double time_s = 0;
    double outside = 0;
    /// Per τ.
    double rise = 0;
    /// Each change of the exposure, faded by its age, and the integrals of those sums over time.
    Numbers memories{};
    Numbers integrals{};
  };

  [[nodiscard]] Stage advanced(Stage stage, double time_s) const;

  model::Transport transport_;
  int count_;
  /// In τ. The first memory never fades.
  Numbers lifetimes_{};
  /// [front][memory]
  std::array<Numbers, kernels::most_history_fronts> shares_{};
  std::vector<Stage> stages_;
};

}  // namespace mesolith::pinn

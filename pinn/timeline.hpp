#pragma once

#include "kernels/pinn/moment.hpp"
#include "pinn/history.hpp"
#include "pinn/modes.hpp"

namespace mesolith::pinn {

/// Works out a network's moments for one set of parameters. The surrogate must outlive it.
class Timeline {
 public:
  Timeline(const model::Surrogate& surrogate, const model::Parameters& values);

  /// With all derivatives by time left at 0, which is enough to evaluate the network.
  [[nodiscard]] kernels::Moment values_at(double time_days) const;
  [[nodiscard]] kernels::Moment at(double time_days) const;

 private:
  template <class Put>
  class Writer;

  /// c / c₀ in mortar that no front has reached.
  [[nodiscard]] double level(double time_s) const;
  [[nodiscard]] double front_mm(double time_s) const;
  /// The share of a front of that length that passes the faces' film.
  [[nodiscard]] double passing(double length_mm, double time_s) const;

  const model::Surrogate& surrogate_;
  model::Parameters places_;
  model::Physics physics_;
  double itz_factor_;
  double horizon_s_;
  /// At the horizon, over all ranges.
  double largest_tau_mm2_ = 0;
  Modes modes_;
  /// Of a history's fronts, in τ.
  std::vector<double> ages_mm2_;
  History history_;
  std::vector<model::Knot> jumps_;
};

}  // namespace mesolith::pinn

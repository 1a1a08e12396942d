#pragma once

#include <array>
#include <vector>

#include "kernels/pinn/shape.hpp"

namespace mesolith::pinn {

using BankWeights = std::array<double, kernels::feature_count>;

/// Chebyshev's polynomial at x from −1 to 1, damped with its degree. These keep the features' effects apart,
/// which lets Adam find each on its own.
double polynomial(int degree, double x);

/// Those of all degrees that a bank has.
BankWeights polynomials(double x);

/// How many banks of features a network needs: one for a history's fronts, one for each jump's, and those of
/// `Modes`.
int feature_banks(const model::Surrogate& surrogate);

/// The weights of the features that change slowly. They are polynomials of ln τ, and in a parametric network,
/// their products with polynomials of the parameters.
class Modes {
 public:
  Modes(const model::Surrogate& surrogate, const model::Parameters& values);

  /// By bank.
  [[nodiscard]] std::vector<BankWeights> at(double time_s) const;

  /// Besides ln τ: the ITZ factor, the reaction's pace beside diffusion's, and c₀.
  using Degrees = std::array<int, 4>;

 private:
  [[nodiscard]] static double log_spread(const model::Physics& physics, double time_s);

  /// The logarithm of the reaction's extent, over that in the middle of the ranges at the same τ.
  [[nodiscard]] double log_pace(const model::Physics& physics, double time_s) const;

  std::vector<Degrees> terms_;
  model::Parameters places_;
  model::Physics physics_;
  /// In the middle of the ranges.
  model::Physics middle_;
  /// Added to each time, so that the weights level off toward the start.
  double youngest_s_ = 0;
  /// The largest `log_pace` at the horizon.
  double pace_span_ = 0;
  double least_log_spread_;
  double largest_log_spread_;
};

}  // namespace mesolith::pinn

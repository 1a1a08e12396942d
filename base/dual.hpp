#pragma once

#include <array>
#include <cmath>

#include "base/host_device.hpp"

namespace mesolith::base {

/// Derivatives by several variables.
template <class Real, int count>
struct Slopes {
  std::array<Real, count> by{};

  MESOLITH_POINTWISE Real& operator[](int variable) { return by[variable]; }
  MESOLITH_POINTWISE const Real& operator[](int variable) const { return by[variable]; }

  friend MESOLITH_POINTWISE Slopes operator+(Slopes a, const Slopes& b) {
    for (int i = 0; i < count; ++i) a[i] = a[i] + b[i];
    return a;
  }
  friend MESOLITH_POINTWISE Slopes operator-(Slopes a, const Slopes& b) {
    for (int i = 0; i < count; ++i) a[i] = a[i] - b[i];
    return a;
  }
  friend MESOLITH_POINTWISE Slopes operator*(const Real& factor, Slopes a) {
    for (int i = 0; i < count; ++i) a[i] = factor * a[i];
    return a;
  }
};

/// A number with its derivative by one variable, or with `Slopes`. A formula that is written for any `Real`
/// thus gives its own slope. Call the functions below unqualified, after `using std::exp` and the like.
template <class Real, class Slope = Real>
struct Dual {
  Real value;
  Slope slope;

  MESOLITH_POINTWISE Dual(const Real& number = 0, const Slope& derivative = {})
      : value(number), slope(derivative) {}

  /// The chain rule, for a function with that result and derivative at `value`.
  [[nodiscard]] MESOLITH_POINTWISE Dual through(const Real& result, const Real& derivative) const {
    return {result, derivative * slope};
  }

  friend MESOLITH_POINTWISE Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.slope + b.slope};
  }
  friend MESOLITH_POINTWISE Dual operator-(const Dual& a, const Dual& b) {
    return {a.value - b.value, a.slope - b.slope};
  }
  friend MESOLITH_POINTWISE Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, b.value * a.slope + a.value * b.slope};
  }
  friend MESOLITH_POINTWISE Dual operator/(const Dual& a, const Dual& b) {
    const Real quotient = a.value / b.value;
    return {quotient, 1 / b.value * (a.slope - quotient * b.slope)};
  }
  // A constant could pass as a dual number, but the compiler may not drop the arithmetic with its zeros.
  friend MESOLITH_POINTWISE Dual operator+(const Real& a, const Dual& b) { return {a + b.value, b.slope}; }
  friend MESOLITH_POINTWISE Dual operator+(const Dual& a, const Real& b) { return b + a; }
  friend MESOLITH_POINTWISE Dual operator*(const Real& a, const Dual& b) { return b.through(a * b.value, a); }
  friend MESOLITH_POINTWISE Dual operator*(const Dual& a, const Real& b) { return b * a; }
  friend MESOLITH_POINTWISE Dual operator-(const Dual& a) { return Real(-1) * a; }
  friend MESOLITH_POINTWISE bool operator>(const Dual& a, const Dual& b) { return a.value > b.value; }

  friend MESOLITH_POINTWISE Dual abs(const Dual& a) {
    using std::copysign;
    return copysign(Real(1), a.value) * a;
  }
  friend MESOLITH_POINTWISE Dual expm1(const Dual& a) {
    const Real result = std::expm1(a.value);
    return a.through(result, result + 1);
  }
  /// For a base above 0.
  friend MESOLITH_POINTWISE Dual pow(const Dual& a, const Real& exponent) {
    using std::pow;
    const Real result = pow(a.value, exponent);
    return a.through(result, exponent * result / a.value);
  }
};

/// The variable itself, whose slope is 1.
template <class Real>
MESOLITH_POINTWISE Dual<Real> variable(const Real& value) {
  return {value, 1};
}

}  // namespace mesolith::base

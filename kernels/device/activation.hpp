#pragma once

#include "base/host_device.hpp"

namespace mesolith::kernels {

MESOLITH_POINTWISE float clamped(float value, float limit) {
  const float below = value < limit ? value : limit;
  return below > -limit ? below : -limit;
}

/// tanh z = 2 t / (1 + t²), with t = tanh(z / 2) from eight terms of Lambert's continued fraction. It is
/// exact to rounding, and vectorises.
template <class Real>
MESOLITH_POINTWISE Real tanh_of(const Real& z) {
  const Real x = 0.5F * clamped(z, 9);
  const Real square = x * x;
  const Real above = x * (((36 * square + 6930) * square + 270270) * square + 2027025);
  const Real below = (((square + 630) * square + 51975) * square + 945945) * square + 2027025;
  return 2 * above * below / (above * above + below * below);
}

}  // namespace mesolith::kernels

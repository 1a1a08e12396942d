#include "validation/exact.hpp"

#include <numbers>

namespace mesolith::validation {

// c = exp(−k t) erfc(y / 2√τ(t)) + k ∫₀ᵗ exp(−k (t − s)) erfc(y / 2√(τ(t) − τ(s))) ds
double half_space(const model::Transport& transport, double rate_per_s, double depth_mm, double time_s) {
  const double tau = transport.tau_mm2(time_s);
  double sum = std::exp(-rate_per_s * time_s) * std::erfc(depth_mm / (2 * std::sqrt(tau)));
  constexpr int parts = 600;
  for (int i = 0; i < parts && rate_per_s > 0; ++i) {
    // A smooth step from 0 to 1 crowds the points toward both ends, where the integrand is steep.
    const double u = (i + 0.5) / parts;
    const double ago_s = time_s * u * u * u * (10 - 15 * u + 6 * u * u);
    const double width_s = time_s * 30 * u * u * (1 - u) * (1 - u) / parts;
    sum += rate_per_s * width_s * std::exp(-rate_per_s * ago_s) *
           std::erfc(depth_mm / (2 * std::sqrt(tau - transport.tau_mm2(time_s - ago_s))));
  }
  return sum;
}

double layer_on_half_space(double thickness_mm, double ratio, double depth_mm, double tau_mm2) {
  const double reflection = (std::sqrt(ratio) - 1) / (std::sqrt(ratio) + 1);
  const auto wave = [&](double path) { return std::erfc(path / (2 * std::sqrt(tau_mm2))); };
  double sum = 0;
  for (int n = 0; n < 60; ++n) {
    const double travelled = 2 * n * thickness_mm;
    sum += std::pow(reflection, n) *
           (depth_mm < thickness_mm
                ? wave(travelled + depth_mm) - reflection * wave(travelled + 2 * thickness_mm - depth_mm)
                : (1 - reflection) *
                      wave(travelled + thickness_mm + (depth_mm - thickness_mm) / std::sqrt(ratio)));
  }
  return sum;
}

double square_array(double area_fraction, double cylinder_ratio) {
  const double contrast = (cylinder_ratio + 1) / (cylinder_ratio - 1);
  const double fourth = std::pow(area_fraction, 4);
  return 1 + 2 * area_fraction /
                 (contrast - area_fraction - (0.305827 * fourth + 0.013362 * fourth * fourth) / contrast);
}

double cubic_array(double volume_fraction, double sphere_ratio) {
  const double octupole =
      1.305 * (sphere_ratio - 1) / (sphere_ratio + 4.0 / 3) * std::pow(volume_fraction, 10.0 / 3);
  return 1 + 3 * volume_fraction / ((sphere_ratio + 2) / (sphere_ratio - 1) - volume_fraction - octupole);
}

double slab_lack(double fourier) {
  double sum = 0;
  for (int n = 0; n < 100; ++n) {
    const double rate = std::pow((n + 0.5) * std::numbers::pi, 2);
    sum += 2 / rate * std::exp(-rate * fourier);
  }
  return sum;
}

double cylinder_lack(double fourier) {
  double sum = 0;
  for (int n = 0; n < 100; ++n) {
    // Newton's method finds each root of J₀.
    double root = (n + 0.75) * std::numbers::pi;
    for (int round = 0; round < 4; ++round) root += std::cyl_bessel_j(0, root) / std::cyl_bessel_j(1, root);
    sum += 4 / (root * root) * std::exp(-root * root * fourier);
  }
  return sum;
}

double hashin_shtrikman(const std::vector<double>& areas, const std::vector<double>& ratios,
                        double reference) {
  double area = 0;
  double sum = 0;
  for (std::size_t i = 0; i < areas.size(); ++i) {
    area += areas[i];
    sum += areas[i] / (ratios[i] + reference);
  }
  return area / sum - reference;
}

}  // namespace mesolith::validation

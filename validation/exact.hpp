#pragma once

#include "model/physics.hpp"

/// Exact solutions for c / c₀ in bodies that start dry.
namespace mesolith::validation {

/// A half-space with ageing diffusivity and a first-order reaction, or none, by Duhamel's integral.
double half_space(const model::Transport& transport, double rate_per_s, double depth_mm, double time_s);

/// A layer of ratio 1 on a half-space of another ratio, with no reaction, by the method of images.
double layer_on_half_space(double thickness_mm, double ratio, double depth_mm, double tau_mm2);

/// Rayleigh's effective ratio for a square array of cylinders that cover up to half the area.
double square_array(double area_fraction, double cylinder_ratio);

/// The same for a simple cubic array of spheres. Up to a share of 0.35 it is good to 0.1 %.
double cubic_array(double volume_fraction, double sphere_ratio);

/// Crank's share of the final uptake that a slab or a long cylinder still lacks, at D t over its half width
/// squared.
double slab_lack(double fourier);
double cylinder_lack(double fourier);

/// The Hashin–Shtrikman bound in the plane: the lower for the smallest ratio as reference, the upper for the
/// largest.
double hashin_shtrikman(const std::vector<double>& areas, const std::vector<double>& ratios,
                        double reference);

}  // namespace mesolith::validation

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/geometry/geometry.hpp"
#include "model/laws/temperature.hpp"
#include "model/phases.hpp"
#include "model/physics.hpp"
#include "model/training.hpp"

namespace mesolith::model {

struct PhaseEntry {
  /// If absent, it follows from the porosity.
  std::optional<double> diffusivity_ratio;
  std::optional<double> porosity;
  std::optional<double> aluminate_mol_m3;
  /// Its colour in a segmented image, as #rrggbb.
  std::optional<std::string> colour;
  /// Its grey level or palette index there, in place of a colour.
  std::optional<double> label;
  /// The phase of an ITZ to grow around it.
  std::optional<std::string> itz;
  /// In a solid, that of an ITZ within it, where it meets another region.
  std::optional<std::string> inner_itz;
};

/// Where a section comes from, if it is not generated, and the short forms of a recipe.
struct SectionSource {
  std::optional<std::string> file;
  std::optional<std::string> image;
  double pixel_mm = 0;
  double diameter_mm = 0;
  /// The z of the plane at which a block is cut, to give a section.
  std::optional<double> slice_mm;
  std::optional<std::string> sieve_file;
  double smallest_sieve_mm = 2;
  std::optional<double> fuller_exponent;

  [[nodiscard]] bool generated() const { return !file && !image; }
};

constexpr double solid_tolerance = 3e-3;

/// Everything that a case file says.
struct Case {
  SectionSource source;
  Recipe recipe;
  std::optional<std::string> species{"sulfate"};
  std::optional<double> molar_mass_g_mol;
  Transport transport;
  Porosity porosity;
  std::optional<double> density_kg_m3;
  std::optional<double> binder_kg_m3;
  Temperature temperature;
  Reaction reaction;
  Binding binding;
  Damage damage;
  std::map<std::string, PhaseEntry> phases;
  Exposure exposure;
  std::vector<double> times_days;
  std::vector<double> depths_mm;
  double threshold_fraction = 0.05;
  double solver_tolerance = 5e-4;
  /// By parameter: its lowest and highest value, or nothing.
  std::array<std::vector<double>, parameter_count> ranges;
  TrainingSettings training;
  std::optional<double> pinn_tolerance;
};

/// Each phase's diffusivity ratio. Throws InputError for a phase with no entry.
std::vector<double> diffusivity_ratios(const Case& input, const std::vector<std::string>& phase_names);

/// Joins a case to its section. Throws InputError for what does not fit it.
Physics physics_of(const Case& input, const Geometry& geometry);

/// Throws InputError for a range that the case's own value lies outside, or that could change nothing.
Ranges ranges_of(const Case& input, const Geometry& geometry);

/// Those of 1, 2, 5 and 10 mm that lie in the section, or else its middle.
std::vector<double> default_depths_mm(const Physics& physics);

}  // namespace mesolith::model

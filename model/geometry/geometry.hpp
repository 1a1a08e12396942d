#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/archive.hpp"
#include "model/geometry/outline.hpp"

namespace mesolith::model {

/// A section's regions are polygons, and a solid's are polyhedra.
struct Region {
  int phase = 0;
  Polygon polygon;
  Polyhedron polyhedron;

  [[nodiscard]] Box box() const { return bounds(polyhedron.empty() ? polygon : polyhedron.vertices); }
  MESOLITH_FIELDS(phase, polygon, polyhedron)
};

/// In a solid, where the phase `inner` meets `host`, a layer of `phase` takes the host's place.
struct Coating {
  int inner = 0;
  int host = 0;
  int phase = 0;
  double thickness_mm = 0;
};

/// A specimen. Later regions cover earlier ones, and phase 0, the matrix, fills the rest.
struct Geometry {
  Outline outline;
  std::vector<std::string> phase_names;
  std::vector<Region> regions;
  /// A solid's ITZs. Those of a section are regions.
  std::vector<Coating> coatings;

  /// The index of a phase, which is added if it is new.
  int add_phase(const std::string& name) {
    const auto found = std::find(phase_names.begin(), phase_names.end(), name);
    const auto index = static_cast<int>(found - phase_names.begin());
    if (found == phase_names.end()) phase_names.push_back(name);
    return index;
  }
  MESOLITH_FIELDS(outline, phase_names, regions, coatings)
};

/// One kind of aggregate in a mix.
struct Aggregate {
  double mass_share = 0;
  double density_kg_m3 = 0;
  /// The smallest and the largest sieve size, or empty for any size.
  std::vector<double> size_range_mm;
  /// The mean ratio of the axes of the ellipses that particles are drawn on.
  double elongation = 1.25;
  /// From 0, for 12 to 15 corners, to 1, for 4. A polyhedron has from 24 down to 6.
  double angularity = 0.5;
  /// In a solid, the mean ratio of the middle axis to the shortest. The elongation is that of the longest to
  /// the middle.
  double flatness = 1.25;
};

/// Particles stay inside a cast section, and are cut by the faces of a sawn one.
enum class Boundary : int { cast, sawn };
constexpr std::array<std::string_view, 2> boundary_names{"cast", "sawn"};

/// What a generated section is drawn from.
struct Recipe {
  Outline outline;
  std::int64_t seed = 1;
  double aggregate_fraction = 0;
  std::vector<double> sieves_mm;
  std::vector<double> passing_pct;
  double itz_thickness_mm = 0.05;
  Boundary boundary = Boundary::cast;
  /// It takes the share that the other two leave.
  Aggregate natural{0, 2680, {}};
  Aggregate recycled{0, 2450, {}};
  Aggregate slag{0, 3310, {}};
  double attached_mortar_fraction = 0.35;
};

/// A segmented picture of a section: a phase for each pixel, by rows from the bottom.
struct PhaseImage {
  int columns = 0;
  int rows = 0;
  double pixel_mm = 0;
  /// The first is the matrix.
  std::vector<std::string> phase_names;
  std::vector<std::uint8_t> phases;
};

}  // namespace mesolith::model

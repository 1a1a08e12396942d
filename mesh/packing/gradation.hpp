#pragma once

#include <vector>

#include "mesh/packing/particle.hpp"
#include "model/geometry/geometry.hpp"

namespace mesolith::mesh {

constexpr std::size_t most_particles(int dimension) { return dimension == 2 ? 200'000 : 30'000; }

/// Draws the particles that meet a recipe's share, sieve curve and mix in an area or a volume, largest first
/// and not yet placed. Throws InputError where the three cannot hold together.
template <class Grain>
std::vector<Grain> draw_particles(const model::Recipe& recipe, double measure, base::Random& random);

/// What a set of particles amounts to, in the recipe's own terms.
struct Composition {
  int particles = 0;
  double aggregate_fraction = 0;
  std::vector<double> passing_pct;
  std::array<double, kind_count> mass_shares{};
  /// The largest difference from the recipe's curve, in percentage points.
  double worst_sieve_points = 0;
};

/// The part of a particle that lies in the section, with the whole particle's sieve size.
struct Piece {
  Kind kind;
  double size_mm;
  /// Its area or volume.
  double measure;
};

Composition composition_of(const std::vector<Piece>& pieces, const model::Recipe& recipe);

}  // namespace mesolith::mesh

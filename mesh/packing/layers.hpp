#pragma once

#include "mesh/packing/solid_particle.hpp"
#include "mesh/solid/coatings.hpp"
#include "model/phases.hpp"

/// The phases that make up a particle.
namespace mesolith::mesh {

template <class Shape>
struct Layer {
  model::StandardPhase phase;
  Shape outline;
};

/// With its ITZs. They overlap, and are to be painted in `painting_order`.
std::vector<Layer<Polygon>> layers_of(const Particle& particle, const model::Recipe& recipe,
                                      base::Random& random);

/// They do not overlap. Its ITZs are `standard_itzs`.
std::vector<Layer<model::Polyhedron>> layers_of(const SolidParticle& particle, const model::Recipe& recipe,
                                                base::Random& random);

ItzNames standard_itzs();

/// Where outer ITZs overlap, the more permeable one, by the default ratios, covers the other.
constexpr std::array painting_order = [] {
  using enum model::StandardPhase;
  return std::array{itz2, itz3, itz5, itz1, attached_mortar, itz4, natural, slag, recycled};
}();

}  // namespace mesolith::mesh

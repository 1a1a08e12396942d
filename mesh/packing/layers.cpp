#include "mesh/packing/layers.hpp"

#include <numbers>

#include "mesh/packing/convex.hpp"

namespace mesolith::mesh {

using Phase = model::StandardPhase;

std::vector<Layer<Polygon>> layers_of(const Particle& particle, const model::Recipe& recipe,
                                      base::Random& random) {
  const Polygon body = particle.outline();
  const Polygon halo = offset(body, recipe.itz_thickness_mm);
  if (particle.kind() == Kind::natural) return {{Phase::itz1, halo}, {Phase::natural, body}};
  if (particle.kind() == Kind::slag) return {{Phase::itz2, halo}, {Phase::slag, body}};
  if (recipe.attached_mortar_fraction == 0) return {{Phase::itz5, halo}, {Phase::recycled, body}};
  // A straight cut parts the original aggregate from its attached mortar.
  const double angle = random.uniform(0, 2 * std::numbers::pi);
  const Point normal{std::cos(angle), std::sin(angle)};
  const double cut = level_for_share(body, normal, 1 - recipe.attached_mortar_fraction);
  return {{Phase::itz3, halo},
          {Phase::itz5, clip(halo, normal, cut)},
          {Phase::attached_mortar, body},
          {Phase::itz4, clip(body, normal, cut + recipe.itz_thickness_mm)},
          {Phase::recycled, clip(body, normal, cut)}};
}

std::vector<Layer<model::Polyhedron>> layers_of(const SolidParticle& particle, const model::Recipe& recipe,
                                                base::Random& random) {
  const model::Polyhedron& body = particle.outline();
  if (particle.kind() != Kind::recycled)
    return {{particle.kind() == Kind::slag ? Phase::slag : Phase::natural, body}};
  if (recipe.attached_mortar_fraction == 0) return {{Phase::recycled, body}};
  // A cut that passes close to a corner would need tiny cells, so ever closer ones are allowed only in turn.
  for (double clearance = 0.04 * particle.size_mm();; clearance *= 0.8) {
    const Point normal = unit(SolidParticle::random_turn(random));
    const double cut = level_for_share(body, normal, 1 - recipe.attached_mortar_fraction);
    if (std::ranges::any_of(body.vertices,
                            [&](Point p) { return std::abs(dot(normal, p) - cut) < clearance; }))
      continue;
    return {{Phase::attached_mortar, clip(body, -1 * normal, -cut)},
            {Phase::recycled, clip(body, normal, cut)}};
  }
}

ItzNames standard_itzs() {
  return {.outer = {{"natural", "itz1"}, {"slag", "itz2"}, {"attached_mortar", "itz3"}, {"recycled", "itz5"}},
          .inner = {{"attached_mortar", "itz4"}}};
}

}  // namespace mesolith::mesh

#include "mesh/packing/packing.hpp"

#include <algorithm>
#include <iomanip>

#include "base/errors.hpp"
#include "mesh/packing/compaction.hpp"
#include "mesh/packing/convex.hpp"
#include "mesh/packing/layers.hpp"
#include "mesh/packing/placement.hpp"

namespace mesolith::mesh {
namespace {

using Phase = model::StandardPhase;

/// Cuts convex shapes to a specimen.
class Saw {
 public:
  explicit Saw(const model::Outline& outline) : outline_(outline), sides_(outline.sides()) {}

  /// Empty unless more than a speck is left.
  template <class Shape>
  [[nodiscard]] Shape cut(Shape shape) const {
    if (std::ranges::all_of(corners_of(shape), [&](Point p) { return outline_.contains(p); })) return shape;
    const model::Box box = model::bounds(corners_of(shape));
    const Point centre = between(box.low, box.high, 0.5);
    const double radius = norm(box.high - centre);
    for (const model::Side& side : sides_) {
      if (side.depth(centre) < radius && !shape.empty())
        shape = model::clip(shape, -1 * side.normal, side.offset);
    }
    return measure_of(shape) > 1e-7 ? shape : Shape();
  }

 private:
  model::Outline outline_;
  std::vector<model::Side> sides_;
};

template <class Grain>
std::vector<Grain> pack_container(const model::Recipe& recipe, const Container& container,
                                  base::Random& random, const base::Deadline& deadline) {
  std::vector<Grain> particles = draw_particles<Grain>(recipe, container.outline.measure(), random);
  if (particles.empty()) return particles;
  // Neighbours may come closer than two ITZs, so that these overlap, but no ITZ enters another particle's
  // body along an edge.
  const double clearance_mm = std::max(1.1 * recipe.itz_thickness_mm, 0.002 * particles.back().size_mm());
  for (const Grain& particle : particles) {
    if (!container.periodic || 2 * particle.radius() + clearance_mm < container.outline.least_size_mm())
      continue;
    throw base::InputError("a particle of ", particle.size_mm(),
                           " mm is too large for this specimen; enlarge it or lower geometry.sieves_mm");
  }
  const double factor =
      compact(particles, container, place_loosely(particles, container, clearance_mm, random), clearance_mm,
              deadline);
  if (factor > 1) {
    throw base::InputError("geometry.aggregate_fraction = ", recipe.aggregate_fraction,
                           " cannot be packed: these particles jam near ", std::setprecision(2),
                           recipe.aggregate_fraction / factor,
                           "; lower it, widen the sieve curve or enlarge the specimen");
  }
  return particles;
}

/// The particles that reach the section, when its corner lies at `origin` in the packed body.
template <class Grain>
struct Window {
  std::vector<Grain> particles;
  Composition composition;

  Window(const std::vector<Grain>& body, const Container& container, Point origin,
         const model::Recipe& recipe) {
    const Saw saw(recipe.outline);
    const std::vector<Point> images = container.images();
    std::vector<Piece> pieces;
    for (Grain particle : body) {
      particle.move(-1 * origin);
      container.wrap(particle);
      const Point centre = particle.centre();
      for (const Point shift : images) {
        const model::Box reach =
            model::Box{centre + shift, centre + shift}.grown(particle.radius() + 8 * recipe.itz_thickness_mm);
        if (!reach.meets(recipe.outline.box())) continue;
        particles.push_back(particle);
        particles.back().move(shift);
        const double measure = measure_of(saw.cut(particles.back().outline()));
        if (measure > 0) pieces.push_back({particle.kind(), particle.size_mm(), measure});
      }
    }
    composition = composition_of(pieces, recipe);
  }

  /// Up to 1 if the share is within half a point of the recipe's, and each sieve within two.
  [[nodiscard]] double miss(const model::Recipe& recipe) const {
    const double share = std::abs(composition.aggregate_fraction - recipe.aggregate_fraction) / 0.005;
    return share > 1 ? 100 + share : std::max(share, composition.worst_sieve_points / 2);
  }
};

template <class Grain>
Window<Grain> choose_window(const model::Recipe& recipe, base::Random& random,
                            const base::Deadline& deadline) {
  const bool sawn = recipe.boundary == model::Boundary::sawn;
  const Container container{sawn ? model::Outline{recipe.outline.size_mm} : recipe.outline, sawn};
  const std::vector<Grain> body = pack_container<Grain>(recipe, container, random, deadline);
  const auto any_window = [&] {
    const Point size = sawn ? container.outline.size_mm : Point{};
    const Point origin{random.uniform() * size.x, random.uniform() * size.y,
                       size.z > 0 ? random.uniform() * size.z : 0};
    return Window<Grain>(body, container, origin, recipe);
  };
  // A rectangle holds the whole body wherever it is cut. A round one holds part, so it is cut where that part
  // is typical.
  Window best = any_window();
  for (int attempt = 0; sawn && recipe.outline.round() && attempt < 400 && best.miss(recipe) > 1; ++attempt) {
    Window other = any_window();
    if (other.miss(recipe) < best.miss(recipe)) best = std::move(other);
  }
  if (best.miss(recipe) > 100) {
    throw base::InputError("whole particles of these sizes give an aggregate share of ",
                           best.composition.aggregate_fraction,
                           ", not geometry.aggregate_fraction = ", recipe.aggregate_fraction,
                           "; use a larger specimen or finer sieves");
  }
  return best;
}

std::string name_of(Phase phase) { return std::string(model::standard_phases[static_cast<int>(phase)].name); }

model::Region region_of(int phase, Polygon polygon) { return {phase, std::move(polygon)}; }
model::Region region_of(int phase, model::Polyhedron body) { return {phase, {}, std::move(body)}; }

template <class Grain>
Packing pack_with(const model::Recipe& recipe, const base::Deadline& deadline) {
  base::Random random(recipe.seed);
  const auto [particles, composition] = choose_window<Grain>(recipe, random, deadline);
  decltype(layers_of(particles[0], recipe, random)) layers;
  for (const Grain& particle : particles)
    std::ranges::move(layers_of(particle, recipe, random), std::back_inserter(layers));
  const Saw saw(recipe.outline);
  model::Geometry geometry{recipe.outline, {name_of(Phase::new_mortar)}, {}};
  for (const Phase phase : painting_order) {
    const bool itz = phase >= Phase::itz1 && phase <= Phase::itz5;
    if (itz && recipe.itz_thickness_mm == 0) continue;
    for (const auto& layer : layers) {
      if (layer.phase != phase) continue;
      auto shape = saw.cut(layer.outline);
      if (!shape.empty())
        geometry.regions.push_back(region_of(geometry.add_phase(name_of(phase)), std::move(shape)));
    }
  }
  return {std::move(geometry), composition};
}

}  // namespace

Packing pack(const model::Recipe& recipe, const base::Deadline& deadline) {
  if (!recipe.outline.solid()) return pack_with<Particle>(recipe, deadline);
  Packing packing = pack_with<SolidParticle>(recipe, deadline);
  add_coatings(packing.geometry, standard_itzs(), recipe.itz_thickness_mm);
  return packing;
}

}  // namespace mesolith::mesh

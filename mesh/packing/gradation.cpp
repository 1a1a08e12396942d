#include "mesh/packing/gradation.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/errors.hpp"
#include "mesh/packing/solid_particle.hpp"

namespace mesolith::mesh {
namespace {

using base::InputError;
using model::Aggregate;
using model::Recipe;
using ByKind = std::array<double, kind_count>;

struct SizeClass {
  double low_mm = 0;
  double high_mm = 0;
  double mass_share = 0;
  ByKind mass{};
};

std::array<Aggregate, kind_count> aggregates_of(const Recipe& recipe) {
  Aggregate natural = recipe.natural;
  natural.mass_share = std::max(0.0, 1 - recipe.recycled.mass_share - recipe.slag.mass_share);
  return {natural, recipe.recycled, recipe.slag};
}

double sum(const ByKind& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// The sieve intervals, largest first, cut again at the mix's size limits. Between two sieves the curve is
/// straight on a logarithmic size axis.
std::vector<SizeClass> size_classes(const Recipe& recipe) {
  const auto& sieves = recipe.sieves_mm;
  const auto& passing = recipe.passing_pct;
  std::vector<SizeClass> classes;
  for (std::size_t i = sieves.size() - 1; i > 0; --i) {
    std::vector<double> cuts{sieves[i], sieves[i - 1]};
    for (const Aggregate& aggregate : aggregates_of(recipe)) {
      std::copy_if(aggregate.size_range_mm.begin(), aggregate.size_range_mm.end(), std::back_inserter(cuts),
                   [&](double size) { return size > sieves[i - 1] && size < sieves[i]; });
    }
    std::sort(cuts.rbegin(), cuts.rend());
    const double share_per_log =
        (passing[i] - passing[i - 1]) / (100 - passing[0]) / std::log(sieves[i] / sieves[i - 1]);
    for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
      const double share = share_per_log * std::log(cuts[cut - 1] / cuts[cut]);
      if (share > 0) classes.push_back({cuts[cut], cuts[cut - 1], share, {}});
    }
  }
  return classes;
}

/// Shares each class among the kinds by iterative proportional fitting, so that both the curve and the mix
/// hold.
void share_out(std::vector<SizeClass>& classes, const std::array<Aggregate, kind_count>& aggregates) {
  for (SizeClass& sizes : classes) {
    for (int kind = 0; kind < kind_count; ++kind) {
      const auto& range = aggregates[kind].size_range_mm;
      const bool allowed = range.empty() || (sizes.low_mm >= range[0] && sizes.high_mm <= range[1]);
      sizes.mass[kind] = allowed ? aggregates[kind].mass_share : 0;
    }
  }
  ByKind totals{};
  for (int round = 0; round < 2000; ++round) {
    const ByKind before = std::exchange(totals, {});
    for (SizeClass& sizes : classes) {
      for (int kind = 0; kind < kind_count; ++kind) {
        if (before[kind] > 0) sizes.mass[kind] *= aggregates[kind].mass_share / before[kind];
      }
      const double held = sum(sizes.mass);
      for (int kind = 0; kind < kind_count && held > 0; ++kind) {
        sizes.mass[kind] *= sizes.mass_share / held;
        totals[kind] += sizes.mass[kind];
      }
    }
  }
  for (int kind = kind_count - 1; kind >= 0; --kind) {
    if (std::abs(totals[kind] - aggregates[kind].mass_share) <= 1e-3) continue;
    throw InputError("the mix asks for a mass share of ", aggregates[kind].mass_share, " of ",
                     kind_names[kind],
                     " aggregate, but within the mix's size ranges geometry.passing_pct leaves room for ",
                     totals[kind], "; change the curve, the shares or the size ranges");
  }
}

template <int dimension>
double power(double size) {
  return dimension == 2 ? size * size : size * size * size;
}

template <int dimension>
double root(double measure) {
  return dimension == 2 ? std::sqrt(measure) : std::cbrt(measure);
}

/// A particle, and the limits of the class that it was drawn for.
template <class Grain>
struct Drawn {
  Grain particle;
  double low_mm;
  double high_mm;
};

/// Rescales particles, each within its class, to take up the area or volume that is owed. Returns what is
/// still owed.
template <class Grain>
double settle(std::span<Drawn<Grain>> drawn, double owed) {
  for (int round = 0; round < 20 && !drawn.empty(); ++round) {
    double measure = 0;
    for (const Drawn<Grain>& item : drawn) measure += item.particle.measure();
    const double scale = root<Grain::dimension>(std::max(0.0, 1 + owed / measure));
    for (auto& [particle, low, high] : drawn) {
      owed += particle.measure();
      particle.resize(std::clamp(particle.size_mm() * scale, low, high));
      owed -= particle.measure();
    }
  }
  return owed;
}

/// Adds particles of one class until their area or volume is nearest to what is owed. Returns what is still
/// owed.
template <class Grain>
double fill_class(std::vector<Drawn<Grain>>& drawn, Kind kind, const Aggregate& aggregate,
                  const SizeClass& sizes, double owed, base::Random& random) {
  const std::size_t first = drawn.size();
  const double low = std::lerp(sizes.low_mm, sizes.high_mm, 1e-6);
  const double high = std::lerp(sizes.low_mm, sizes.high_mm, 1 - 1e-6);
  while (owed > 0) {
    // This density spreads area or volume evenly over the logarithm of size.
    constexpr int dimension = Grain::dimension;
    Grain particle(kind, aggregate, random);
    particle.resize(1 /
                    root<dimension>(random.uniform(1 / power<dimension>(high), 1 / power<dimension>(low))));
    if (particle.measure() > 2 * owed) break;
    if (drawn.size() == most_particles(dimension)) {
      throw InputError("the specimen needs more than ", most_particles(dimension),
                       " particles; raise the smallest of geometry.sieves_mm or shrink the specimen");
    }
    owed -= particle.measure();
    drawn.push_back({particle, low, high});
  }
  return settle(std::span(drawn).subspan(first), owed);
}

}  // namespace

template <class Grain>
std::vector<Grain> draw_particles(const Recipe& recipe, double measure, base::Random& random) {
  if (recipe.aggregate_fraction == 0) return {};
  const auto aggregates = aggregates_of(recipe);
  auto classes = size_classes(recipe);
  share_out(classes, aggregates);

  double volume = 0;
  for (const Aggregate& aggregate : aggregates) volume += aggregate.mass_share / aggregate.density_kg_m3;
  const double measure_per_volume = recipe.aggregate_fraction * measure / volume;

  // What a class cannot meet passes to the next smaller one, then to its whole kind, and last to all
  // particles.
  std::vector<Drawn<Grain>> drawn;
  double owed_in_all = 0;
  for (int kind = 0; kind < kind_count; ++kind) {
    const std::size_t first = drawn.size();
    double owed = 0;
    for (const SizeClass& sizes : classes) {
      if (sizes.mass[kind] == 0) continue;
      owed += measure_per_volume * sizes.mass[kind] / aggregates[kind].density_kg_m3;
      owed = fill_class(drawn, static_cast<Kind>(kind), aggregates[kind], sizes, owed, random);
    }
    owed_in_all += settle(std::span(drawn).subspan(first), owed);
  }
  settle(std::span(drawn), owed_in_all);
  std::vector<Grain> particles;
  particles.reserve(drawn.size());
  for (Drawn<Grain>& item : drawn) particles.push_back(std::move(item.particle));

  std::stable_sort(particles.begin(), particles.end(),
                   [](const Grain& a, const Grain& b) { return a.measure() > b.measure(); });
  return particles;
}

template std::vector<Particle> draw_particles(const Recipe&, double, base::Random&);
template std::vector<SolidParticle> draw_particles(const Recipe&, double, base::Random&);

Composition composition_of(const std::vector<Piece>& pieces, const Recipe& recipe) {
  const auto aggregates = aggregates_of(recipe);
  const auto mass_of = [&](const Piece& p) {
    return p.measure * aggregates[static_cast<int>(p.kind)].density_kg_m3;
  };
  double total = 0;
  for (const Piece& piece : pieces) total += mass_of(piece);

  const double fines_pct = recipe.passing_pct.empty() ? 100 : recipe.passing_pct.front();
  Composition composition{static_cast<int>(pieces.size()), 0,
                          std::vector<double>(recipe.sieves_mm.size(), fines_pct)};
  for (const Piece& piece : pieces) {
    const double share = mass_of(piece) / total;
    composition.aggregate_fraction += piece.measure / recipe.outline.measure();
    composition.mass_shares[static_cast<int>(piece.kind)] += share;
    for (std::size_t i = 0; i < recipe.sieves_mm.size(); ++i) {
      if (piece.size_mm <= recipe.sieves_mm[i]) composition.passing_pct[i] += (100 - fines_pct) * share;
    }
  }
  for (std::size_t i = 0; i < recipe.passing_pct.size() && !pieces.empty(); ++i) {
    composition.worst_sieve_points = std::max(composition.worst_sieve_points,
                                              std::abs(composition.passing_pct[i] - recipe.passing_pct[i]));
  }
  return composition;
}

}  // namespace mesolith::mesh

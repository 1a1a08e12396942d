#include "pinn/training_problem.hpp"

#include <algorithm>
#include <numbers>

#include "base/random.hpp"
#include "model/geometry/locator.hpp"
#include "pinn/bases.hpp"
#include "pinn/sites.hpp"
#include "pinn/timeline.hpp"
#include "pinn/times.hpp"

namespace mesolith::pinn {
namespace {

using kernels::Kind;
using kernels::tile_points;

/// Training starts over after this many moments. A prime, so that tiles and moments meet in ever new pairs.
constexpr int most_moments = 4093;

class Builder {
 public:
  Builder(const model::TrainingRequest& request, const model::Surrogate& surrogate)
      : request_(request),
        settings_(request.settings),
        surrogate_(surrogate),
        times_(request.physics, request.output_days, settings_.preset),
        tiler_(surrogate),
        problem_(kernels::problem_of(surrogate)) {
    problem_.constants.interface_weight = static_cast<float>(settings_.interface_weight);
    // Tiles with moments of their own leave noise in the weak residual, so the samples must outweigh it.
    if (mixes_moments()) problem_.constants.data_weight = 2000;
    problem_.constants.isotherm_span /= static_cast<float>(std::pow(settings_.refinement.value_or(1), 2));
    for (const model::SampleSet& set : request.samples) {
      if (settings_.physics_only) break;
      const Timeline timeline(surrogate, surrogate.ranges.values_at(set.places));
      for (const model::Snapshot& snapshot : set.snapshots) {
        sampled_.push_back(timeline.at(snapshot.time_days));
        sampled_.back().sample = static_cast<int>(sampled_.size()) - 1;
      }
    }
  }

  /// A step integrates over the whole specimen at one moment, or at several if it is to have more points.
  kernels::Problem for_features() && {
    const model::Physics& physics = surrogate_.physics;
    const double thinnest_mm =
        front_range_mm(surrogate_.ranges.corners(physics), times_.youngest_days() * model::seconds_per_day,
                       surrogate_.mean_ratio)[0];
    int sweeps = 0;
    int moments = 0;
    for (const Kind kind : {Kind::interior, Kind::interface, Kind::exposed}) {
      if (kind == Kind::exposed && physics.conditions.transfer_mm_s == 0) continue;
      std::vector<Site> sites = quadrature(surrogate_, kind, thinnest_mm, adapted());
      if (kind == Kind::interior) {
        sweeps = std::max(1, static_cast<int>(std::lround(static_cast<double>(settings_.points) /
                                                          static_cast<double>(sites.size()))));
        moments =
            mixes_moments()
                ? most_moments
                : static_cast<int>(std::min<std::int64_t>(most_moments, (settings_.steps + 1) * sweeps));
      }
      // The loss is for a unit of exposed face.
      for (Site& site : sites) site.weight /= sweeps * physics.exposed_measure();
      const auto tiles = static_cast<int>((sites.size() + tile_points - 1) / tile_points);
      add_batch({.kind = kind,
                 .moments = moments,
                 .tiles_per_moment = mixes_moments() ? 1 : tiles,
                 .tiles_per_step = sweeps * tiles},
                sites);
      if (kind == Kind::interior) add_targets(sites);
    }
    add_moments(moments, !sampled_.empty());
    add_bases(problem_, surrogate_, settings_);
    return std::move(problem_);
  }

  /// Each tile has a moment of its own, and successive steps have different points.
  kernels::Problem for_paper() && {
    add_moments(most_moments, false);
    problem_.moments.push_back(Timeline(surrogate_, surrogate_.ranges.nominal).at(0));
    problem_.moments.insert(problem_.moments.end(), sampled_.begin(), sampled_.end());
    const auto add = [&](Kind kind, double share, int first_moment, int moments) {
      const auto tiles =
          static_cast<int>(std::ceil(share * static_cast<double>(settings_.points) / tile_points));
      const int rounds = settings_.points > 20'000 ? 1 : 31;
      const std::vector<Site> sites =
          random_sites(surrogate_, kind, tiles * tile_points, rounds, settings_.seed, adapted());
      add_batch({.kind = kind,
                 .first_moment = first_moment,
                 .moments = moments,
                 .tiles_per_moment = 1,
                 .tiles_per_step = tiles},
                sites);
      if (kind == Kind::data) add_targets(sites);
    };
    if (!sampled_.empty()) add(Kind::data, 0.5, most_moments + 1, static_cast<int>(sampled_.size()));
    add(Kind::interior, 1, 0, most_moments);
    add(Kind::interface, 0.25, 0, most_moments);
    add(Kind::wall, 0.125, 0, most_moments);
    add(Kind::exposed, 0.125, 0, most_moments);
    add(Kind::initial, 0.125, most_moments, 1);
    return std::move(problem_);
  }

 private:
  /// A network that learns ranges from samples must see many sets of values in each step.
  [[nodiscard]] bool mixes_moments() const {
    return surrogate_.preset != model::Preset::paper && surrogate_.feature_inputs != 0;
  }
  [[nodiscard]] bool adapted() const { return settings_.uses(model::Ingredient::weighted_sampling); }

  void add_batch(kernels::Batch batch, std::span<const Site> sites) {
    batch.first_tile = static_cast<int>(problem_.tiles.size());
    for (std::size_t first = 0; first < sites.size(); first += tile_points, ++batch.tiles)
      tiler_.append(problem_, batch.kind,
                    sites.subspan(first, std::min<std::size_t>(tile_points, sites.size() - first)));
    if (batch.tiles > 0) problem_.batches.push_back(batch);
  }

  /// Multiples of irrational numbers spread any few successive moments evenly over time, so
  /// that Adam's memory always holds a fair sample.
  void add_moments(int count, bool sampled) {
    const double start = base::Random(settings_.seed, 4).uniform();
    const auto spread = [&](int i, double stride) { return std::fmod(start + i * stride, 1); };
    const model::Ranges& ranges = surrogate_.ranges;
    const Timeline nominal(surrogate_, ranges.nominal);
    const auto sets = static_cast<int>(request_.samples.size());
    problem_.moments.resize(count);
#pragma omp parallel for
    for (int i = 0; i < count; ++i) {
      const double share = spread(i, std::numbers::phi);
      if (sampled) {
        const int times = static_cast<int>(sampled_.size()) / sets;
        problem_.moments[i] = sampled_[static_cast<int>(spread(i, std::numbers::sqrt2) * sets) * times +
                                       static_cast<int>(share * times)];
      } else if (ranges.dimensions() == 0) {
        problem_.moments[i] = nominal.at(times_.days_at(share));
      } else {
        // Denser toward the ends of the ranges, where polynomials swing most.
        base::Random random(settings_.seed, 100 + i);
        model::Parameters places{};
        for (double& place : places) place = std::cos(std::numbers::pi * random.uniform());
        const model::Parameters values = ranges.values_at(places);
        problem_.moments[i] = Timeline(surrogate_, values).at(times_.days_at(share));
      }
    }
  }

  /// The FEM's samples at the sites of the first batch.
  void add_targets(const std::vector<Site>& sites) {
    if (sampled_.empty()) return;
    kernels::Constants& constants = problem_.constants;
    constants.target_tiles = problem_.batches.front().tiles;
    const long per_tile = long{constants.target_rows()} * tile_points;
    const long per_sample = per_tile * constants.target_tiles;
    problem_.targets.assign(sampled_.size() * per_sample, kernels::no_target);
    float* targets = problem_.targets.data();
    std::vector<model::Point> positions(sites.size());
    std::ranges::transform(sites, positions.begin(),
                           [&](const Site& site) { return surrogate_.mesh.position(site.sides[0]); });
    for (const model::SampleSet& set : request_.samples) {
      const auto found = model::Locator(set.mesh, request_.physics).find(positions);
#pragma omp parallel for
      for (std::size_t time = 0; time < set.snapshots.size(); ++time) {
        const model::Snapshot& snapshot = set.snapshots[time];
        for (std::size_t i = 0; i < sites.size(); ++i) {
          // A sheet's weights have either sign.
          if (!found[i] || sites[i].sheet_phase) continue;
          float* target = targets + time * per_sample + i / tile_points * per_tile + i % tile_points;
          *target = static_cast<float>(set.mesh.value(snapshot.relative, *found[i]));
          if (!constants.depleting) continue;
          target[tile_points] = static_cast<float>(set.mesh.value(snapshot.dose_s, *found[i]) /
                                                   (snapshot.time_days * model::seconds_per_day));
        }
      }
      targets += set.snapshots.size() * per_sample;
    }
  }

  const model::TrainingRequest& request_;
  const model::TrainingSettings& settings_;
  const model::Surrogate& surrogate_;
  TrainingTimes times_;
  Tiler tiler_;
  kernels::Problem problem_;
  /// The moments of the FEM's samples, set by set.
  std::vector<kernels::Moment> sampled_;
};

}  // namespace

kernels::Problem training_problem(const model::TrainingRequest& request, const model::Surrogate& surrogate) {
  Builder builder(request, surrogate);
  return surrogate.preset == model::Preset::paper ? std::move(builder).for_paper()
                                                  : std::move(builder).for_features();
}

}  // namespace mesolith::pinn

#include "pinn/predictor.hpp"

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "kernels/pinn/tiles.hpp"

namespace mesolith::pinn {

namespace {

/// A file can say anything, and the kernels' lists are of fixed length.
kernels::Problem checked_problem(const model::Surrogate& surrogate) {
  const auto jumps = std::ssize(own_jumps(surrogate));
  const int fronts = surrogate.history_fronts;
  const bool sound = jumps == surrogate.jump_fronts && jumps <= kernels::most_jump_fronts &&
                     (fronts == 0 || (fronts > 1 && fronts <= kernels::most_history_fronts)) &&
                     (surrogate.youngest_days == 0 ? surrogate.feature_banks == 1 && jumps + fronts == 0
                                                   : surrogate.feature_banks == feature_banks(surrogate));
  if (!sound) throw base::InputError("the model's fronts do not fit its exposure; train it again");
  return kernels::problem_of(surrogate);
}

}  // namespace

Predictor::Predictor(const model::Surrogate& surrogate)
    : surrogate_(surrogate),
      problem_(checked_problem(surrogate)),
      tiler_(surrogate),
      locator_(surrogate.mesh, surrogate.physics) {
  const long features = long{surrogate.mesh.active_nodes} * problem_.shape.features();
  if (std::ssize(surrogate.weights) != problem_.shape.weight_count ||
      std::ssize(surrogate.features) != features) {
    throw base::InputError("the model's weights do not fit its network; train it again");
  }
}

std::vector<std::optional<double>> Predictor::operator()(std::span<const model::Query> queries,
                                                         const model::Parameters& values) const {
  const model::Ranges& ranges = surrogate_.ranges;
  const model::Parameters places = ranges.places_of(values);
  for (int i = 0; i < model::parameter_count; ++i) {
    if (ranges.varies(i) ? std::abs(places[i]) <= 1.00001 : values[i] == ranges.nominal[i]) continue;
    throw base::InputError(model::parameter_names[i], " = ", values[i],
                           " is outside what the network was trained for: ",
                           ranges.varies(i) ? base::text(ranges.low[i], " to ", ranges.high[i])
                                            : base::text("only ", ranges.nominal[i]));
  }

  const Timeline timeline(surrogate_, values);
  constexpr std::size_t block = 1024;
  std::vector<std::optional<double>> results(queries.size());
#pragma omp parallel for schedule(dynamic) if (queries.size() > block)
  for (std::size_t first = 0; first < queries.size(); first += block) {
    evaluate(timeline, queries.subspan(first, std::min(block, queries.size() - first)), &results[first]);
  }
  return results;
}

void Predictor::evaluate(const Timeline& timeline, std::span<const model::Query> queries,
                         std::optional<double>* results) const {
  std::vector<Site> sites;
  std::vector<std::size_t> askers;
  std::map<double, kernels::Moment> known;
  std::vector<const kernels::Moment*> moments;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const auto place = locator_.find(queries[i].position);
    // Sealed pockets, and depths that no phase can reach by the horizon, hold nothing.
    if (place) results[i] = 0.0;
    if (!place || place->cell >= surrogate_.mesh.active_cells) continue;
    const double day = queries[i].time_days;
    if (!known.contains(day)) known.emplace(day, timeline.values_at(day));
    sites.push_back({{*place, *place}});
    askers.push_back(i);
    moments.push_back(&known.at(day));
  }

  const kernels::View view = kernels::host_view(problem_, surrogate_.features.data());
  kernels::HostMemory memory;
  const kernels::Workspace workspace = kernels::tile_workspace(problem_, memory);
  kernels::Problem own;
  for (std::size_t first = 0; first < sites.size(); first += kernels::tile_points) {
    const std::size_t count = std::min<std::size_t>(kernels::tile_points, sites.size() - first);
    own.values.clear();
    own.nodes.clear();
    tiler_.append(own, kernels::Kind::data, std::span(sites).subspan(first, count));
    const kernels::Tile& tile = own.tiles.back();
    std::array<float, kernels::tile_points> found{};
    kernels::evaluate_tile(
        view, surrogate_.weights.data(), workspace,
        {kernels::Kind::data, tile.first_phase, tile.last_phase, own.values.data(), own.nodes.data()},
        std::span(moments).subspan(first, count), found.data());
    // Every law keeps c within 0 … c₀, and the default's corrections can ripple a little beyond.
    const bool bounded = surrogate_.preset != model::Preset::paper;
    for (std::size_t i = 0; i < count; ++i)
      results[askers[first + i]] = bounded ? std::clamp(found[i], 0.0F, 1.0F) : found[i];
  }
}

model::Field Predictor::field(const model::Mesh& mesh, const std::vector<double>& times_days,
                              const model::Parameters& values) const {
  return [this, &mesh, &times_days, values](std::span<const model::MeshPoint> points, std::size_t output) {
    std::vector<model::Query> queries;
    queries.reserve(points.size());
    for (const model::MeshPoint& p : points) queries.push_back({mesh.position(p), times_days[output]});
    std::vector<double> result;
    result.reserve(points.size());
    for (const auto& value : (*this)(queries, values)) result.push_back(value.value_or(0));
    return result;
  };
}

}  // namespace mesolith::pinn

#include "pinn/range_samples.hpp"

#include <numbers>

#include "base/progress.hpp"
#include "base/random.hpp"
#include "pinn/times.hpp"

namespace mesolith::pinn {
namespace {

/// A Latin hypercube, denser toward the ends.
std::vector<model::Parameters> sample_places(const model::Ranges& ranges, std::int64_t seed) {
  const int count = 4 + 5 * ranges.dimensions();
  std::vector<model::Parameters> places(count);
  base::Random random(seed, 2);
  for (int parameter = 0; parameter < model::parameter_count; ++parameter) {
    for (int i = 0; i < count && ranges.varies(parameter); ++i) {
      places[i][parameter] = std::cos(std::numbers::pi * (i + 0.5) / count);
      std::swap(places[i][parameter], places[random.below(i + 1)][parameter]);
    }
  }
  return places;
}

}  // namespace

model::SolveRequest request_in_ranges(const model::Case& input, const model::Geometry& geometry,
                                      const model::Physics& varied) {
  return {.geometry = geometry,
          .physics = varied,
          .output_days = input.times_days,
          .tolerance = 4 * input.solver_tolerance,
          .quiet = true};
}

void sample_ranges(model::TrainingRequest& request, const model::Case& input, const model::Geometry& geometry,
                   const model::Solve& solve) {
  base::Progress progress("sample the ranges");
  const model::Ranges& ranges = request.ranges;
  const std::vector<model::Parameters> places = sample_places(ranges, request.settings.seed);
  std::vector<double> days =
      TrainingTimes(request.physics, input.times_days, request.settings.preset).sample_days();
  // Over wide ranges the network's own error is the larger, so a coarser FEM serves. Its youngest fronts are
  // then wrong, and would teach that.
  const bool wide = ranges.wide(request.physics, input.times_days.back() * model::seconds_per_day);
  std::erase_if(days, [&](double day) { return wide && day < input.times_days.front() / 10; });
  for (const model::Parameters& place : places) {
    model::SolveRequest varied =
        request_in_ranges(input, geometry, ranges.varied(request.physics, ranges.values_at(place)));
    varied.sample_days = days;
    if (wide) varied.tolerance *= 4;
    model::Solution solution = solve(varied);
    request.samples.push_back(
        {.mesh = std::move(solution.mesh), .snapshots = std::move(solution.samples), .places = place});
    progress.update(static_cast<double>(request.samples.size()) / static_cast<double>(places.size()),
                    base::text(request.samples.size(), " FEM solutions"));
  }
}

}  // namespace mesolith::pinn

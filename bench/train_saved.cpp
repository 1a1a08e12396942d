// Trains a saved problem, and prints the time and the error against the FEM, then the rate of evaluation.

#include "base/progress.hpp"
#include "base/random.hpp"
#include "bench/guarded.hpp"
#include "bench/saved_problem.hpp"
#include "pinn/predictor.hpp"
#include "pinn/training.hpp"
#include "validation/comparison.hpp"

namespace mesolith::bench {
namespace {

double points_per_second(const model::Surrogate& surrogate) {
  base::Random random(1);
  const model::Point size = surrogate.physics.outline.size_mm;
  const model::Locator locator(surrogate.mesh, surrogate.physics);
  std::vector<model::Query> queries;
  while (queries.size() < 1'000'000) {
    // Scattered points that all need the network are the slowest kind.
    const model::Point p{random.uniform(0, size.x), random.uniform(0, size.y)};
    if (locator.find(p)) queries.push_back({p, random.uniform(0, surrogate.horizon_days)});
  }
  const base::Stopwatch watch;
  const auto count = static_cast<double>(pinn::Predictor(surrogate)(queries).size());
  return count / watch.seconds();
}

void run(const std::vector<std::string>& arguments) {
  auto [request, solution] = load_problem(arguments[1]);
  const bool paper = arguments[3] == "paper";
  request.settings.preset = paper ? model::Preset::paper : model::Preset::features;
  request.settings.steps = std::stoi(arguments[4]);
  if (paper) request.settings.points = model::paper_points;

  const base::Stopwatch watch;
  const auto trained =
      pinn::train(request, arguments[2] == "cuda" ? model::Device::cuda : model::Device::cpu);
  const double seconds = watch.seconds();
  const pinn::Predictor predictor(trained.surrogate);
  const model::Field field = predictor.field(solution.mesh, request.output_days, request.ranges.nominal);
  std::cout << arguments[3] << ", " << request.settings.steps << " steps on " << trained.device << ": "
            << seconds << " s, " << 100 * validation::compare(field, solution, request.physics).relative_l2
            << " % error; evaluates " << points_per_second(trained.surrogate) << " points/s\n";
}

}  // namespace
}  // namespace mesolith::bench

int main(int argc, char** argv) {
  return mesolith::bench::guarded(argc, argv, 4, "FILE cpu|cuda default|paper STEPS", mesolith::bench::run);
}

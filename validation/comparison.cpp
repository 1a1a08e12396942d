#include "validation/comparison.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "pinn/predictor.hpp"
#include "pinn/range_samples.hpp"

namespace mesolith::validation {

model::Comparison compare(const model::Field& field, const model::Solution& solution,
                          const model::Physics& physics) {
  const model::Mesh& mesh = solution.mesh;
  std::vector<model::MeshPoint> points;
  std::vector<double> weights;
  for (int cell = 0; cell < mesh.cell_count(); ++cell) {
    if (!physics.permeable(mesh.phases[cell])) continue;
    for (const auto& [at, share] : model::quadrature_rule(mesh.dimension, mesh.dimension == 3 ? 2 : 4)) {
      points.push_back({cell, at});
      weights.push_back(share * mesh.simplex(cell).measure());
    }
  }
  model::Comparison comparison;
  double pooled_error = 0;
  double pooled_norm = 0;
  for (std::size_t output = 0; output < solution.outputs.size(); ++output) {
    const std::vector<double> values = field(points, output);
    const std::vector<double> reference = analysis::fem_field(solution)(points, output);
    double error = 0;
    double norm = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double difference = values[i] - reference[i];
      error += weights[i] * difference * difference;
      norm += weights[i] * reference[i] * reference[i];
      comparison.worst_point = std::max(comparison.worst_point, std::abs(difference));
    }
    comparison.relative_l2_by_time.push_back(std::sqrt(error / norm));
    pooled_error += error;
    pooled_norm += norm;
  }
  comparison.relative_l2 = std::sqrt(pooled_error / pooled_norm);
  return comparison;
}

void compare_across_ranges(model::Comparison& comparison, const model::Surrogate& surrogate,
                           const model::Case& input, const model::Geometry& geometry,
                           const model::Solve& solve) {
  constexpr int count = 6;
  const pinn::Predictor predictor(surrogate);
  base::Random random(input.training.seed, 3);
  for (int i = 0; i < count; ++i) {
    model::Parameters places{};
    for (double& place : places) place = random.uniform(-1, 1);
    const model::Parameters values = surrogate.ranges.values_at(places);
    const model::Physics physics = surrogate.ranges.varied(surrogate.physics, values);
    const model::Solution solution = solve(pinn::request_in_ranges(input, geometry, physics));
    const model::Comparison own =
        compare(predictor.field(solution.mesh, input.times_days, values), solution, physics);
    comparison.relative_l2_across_ranges.push_back(own.relative_l2);
    comparison.worst_point = std::max(comparison.worst_point, own.worst_point);
  }
}

std::vector<std::vector<double>> at_nodes(const model::Field& field, const model::Solution& solution) {
  const std::vector<model::MeshPoint> points = points_at_nodes(solution.mesh);
  std::vector<std::vector<double>> values;
  values.reserve(solution.outputs.size());
  for (std::size_t output = 0; output < solution.outputs.size(); ++output)
    values.push_back(field(points, output));
  return values;
}

}  // namespace mesolith::validation

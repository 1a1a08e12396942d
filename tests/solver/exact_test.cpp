#include <gtest/gtest.h>

#include "analysis/profiles.hpp"
#include "model/geometry/locator.hpp"
#include "solver/solve.hpp"
#include "tests/support/sections.hpp"
#include "validation/as_section.hpp"

namespace mesolith::tests {
namespace {

using model::ReactionModel;
using model::seconds_per_day;

model::SolveRequest slab(std::vector<double> days) {
  const model::Geometry geometry{{{10, 40}}, {"mortar"}, {}};
  return {geometry, physics_with(geometry, {1}), std::move(days), {}, 4e-4};
}

/// Holds the whole field, at every output time, to an exact c / c₀ of position and time in seconds. A slab is
/// solved in one dimension and in two.
template <class Exact>
void expect_field(const model::SolveRequest& request, const Exact& exact, double tolerance = 1e-3) {
  const model::Solution solution = solver::solve(request);
  if (solution.solved_mesh().dimension == 1) expect_field(validation::as_section(request), exact, tolerance);
  for (const model::Snapshot& snapshot : solution.outputs) {
    EXPECT_LT(snapshot.balance.relative_error(), 1e-8);
    for (int cell = 0; cell < solution.mesh.cell_count(); ++cell) {
      const model::MeshPoint point{cell, {0.5, 0.2, 0.3}};
      ASSERT_NEAR(solution.mesh.value(snapshot.relative, point),
                  exact(solution.mesh.position(point), snapshot.time_days * seconds_per_day), tolerance);
    }
  }
}

double reacting_slab(model::Point p, double time_s, double rate) {
  const double reach = std::sqrt(1e-6 / rate);
  const double similarity = p.y / (2 * std::sqrt(1e-6 * time_s));
  return 0.5 * (std::exp(-p.y / reach) * std::erfc(similarity - std::sqrt(rate * time_s)) +
                std::exp(p.y / reach) * std::erfc(similarity + std::sqrt(rate * time_s)));
}

TEST(Solver, AgeingDiffusionGivesTheErrorFunction) {
  model::SolveRequest request = slab({0.1, 7, 200});
  request.physics.transport = {1e-6, 0.4, 28};
  expect_field(request, [](model::Point p, double time_s) {
    const double tau = 1e-6 * std::pow(28 * seconds_per_day, 0.4) * std::pow(time_s, 0.6) / 0.6;
    return std::erfc(p.y / (2 * std::sqrt(tau)));
  });
}

TEST(Solver, AFirstOrderReactionGivesDanckwertsSolution) {
  for (const double rate : {1e-7, 1e-4}) {
    model::SolveRequest request = slab({3, 90});
    request.physics.reaction = {ReactionModel::first_order, rate};
    expect_field(request, [&](model::Point p, double time_s) { return reacting_slab(p, time_s, rate); });
  }
}

TEST(Solver, EndlessAluminateActsAsFirstOrder) {
  model::SolveRequest request = slab({3, 90});
  request.physics.reaction = {ReactionModel::depleting, 0, 1e-15, 1e9, 3};
  expect_field(request, [](model::Point p, double time_s) { return reacting_slab(p, time_s, 1e-6); });
}

TEST(Solver, AFastDepletingReactionGivesStefansFront) {
  model::SolveRequest request = slab({90});
  request.geometry.outline.size_mm.x = request.physics.outline.size_mm.x = 1;
  request.physics.reaction = {ReactionModel::depleting, 0, 2e-6, 100, 3};
  // √π λ exp(λ²) erf λ = c₀ / (q A₀) = 1/3
  const double root = 0.388076;
  ASSERT_NEAR(std::sqrt(M_PI) * root * std::exp(root * root) * std::erf(root), 1.0 / 3, 1e-3);
  const model::Solution solution = solver::solve(request);
  const model::Locator locator(solution.mesh, request.physics);
  const double scale = 2 * std::sqrt(1e-6 * 90 * seconds_per_day);
  for (const double depth : {0.5, 1.0, 1.5, 3.0}) {
    EXPECT_NEAR(solution.mesh.value(solution.outputs[0].relative, locator.find({0.5, depth}).value()),
                std::max(0.0, 1 - std::erf(depth / scale) / std::erf(root)), 2e-3);
  }
}

TEST(Solver, TwoExposedFacesGiveTheProductSolution) {
  model::SolveRequest request = slab({10});
  request.physics.exposed_faces = {model::Face::top, model::Face::right};
  expect_field(
      request,
      [](model::Point p, double time_s) {
        const double scale = 2 * std::sqrt(1e-6 * time_s);
        return 1 - std::erf((10 - p.x) / scale) * std::erf((40 - p.y) / scale);
      },
      2e-3);
}

TEST(Solver, ALongExposureSaturatesAllButSealedPockets) {
  model::SolveRequest request = slab({1e6});
  request.geometry = {
      {{10, 40}}, {"mortar", "stone"}, {rectangle(1, {2, 2}, {8, 8}), rectangle(0, {4, 4}, {6, 6})}};
  request.physics.diffusivity_ratios = {1, 0};
  expect_field(request, [](model::Point p, double) {
    return std::max(std::abs(p.x - 5), std::abs(p.y - 5)) < 3 ? 0 : 1;
  });
}

TEST(Solver, FollowsSulfateDownAFastChannel) {
  // The channel is walled off, so it is a slab of its own, with a front 30 times as deep as the mortar's.
  model::SolveRequest request = slab({0.2});
  request.geometry = {{{10, 40}},
                      {"mortar", "wall", "channel"},
                      {rectangle(1, {9, 0}, {10, 40}), rectangle(2, {9.99, 0}, {10, 40})}};
  request.physics.diffusivity_ratios = {1, 0, 900};
  expect_field(
      request,
      [](model::Point p, double time_s) {
        return p.x > 9 && p.x < 9.99 ? 0
                                     : std::erfc(p.y / (2 * std::sqrt((p.x > 9 ? 900 : 1) * 1e-6 * time_s)));
      },
      3e-3);
}

TEST(Solver, UptakeAndPenetrationDepthMatchTheErrorFunction) {
  const model::SolveRequest request = slab({90});
  const model::Solution solution = solver::solve(request);
  const double tau = 1e-6 * 90 * seconds_per_day;
  EXPECT_NEAR(solution.outputs[0].balance.entered / (100 * 10 * 2 * std::sqrt(tau / M_PI)), 1, 1e-4);
  const model::Locator locator(solution.mesh, request.physics);
  const double depth =
      analysis::penetration_depth_mm(analysis::fem_field(solution), 0, locator, 0.05).value();
  EXPECT_NEAR(std::erfc(depth / (2 * std::sqrt(tau))), 0.05, 2e-4);
}

TEST(Solver, SampleTimesLeaveTheOutputsUnchanged) {
  for (const ReactionModel reaction : {ReactionModel::first_order, ReactionModel::depleting}) {
    model::SolveRequest request = slab({30, 90});
    request.physics.reaction = {reaction, 1e-7, 3e-8, 60, 3};
    const model::Solution plain = solver::solve(request);
    request.sample_days = {97, 45, 8};
    EXPECT_EQ(solver::solve(request).outputs[1].relative, plain.outputs[1].relative);
  }
}

}  // namespace
}  // namespace mesolith::tests

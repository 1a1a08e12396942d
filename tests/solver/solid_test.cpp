#include <gtest/gtest.h>

#include "mesh/packing/packing.hpp"
#include "model/line_means.hpp"
#include "solver/solve.hpp"
#include "tests/support/sections.hpp"
#include "validation/exact.hpp"

namespace mesolith::tests {
namespace {

double largest_difference(const model::Solution& one, const model::Physics& own, const model::Solution& other,
                          const model::Physics& others) {
  const auto mean = [](const model::Solution& solution, const model::Physics& physics, double depth_mm) {
    const model::Snapshot& last = solution.outputs.back();
    return means_along(model::Locator(solution.mesh, physics).line_at(depth_mm), solution.mesh, physics,
                       last.relative, last.dose_s)
        .relative;
  };
  double largest = 0;
  for (const double depth_mm : {0.3, 0.8, 1.5, 2.5, 4.0}) {
    const double difference = std::abs(mean(one, own, depth_mm) - mean(other, others, depth_mm));
    largest = difference <= largest || std::isnan(largest) ? largest : difference;
  }
  return largest;
}

using Change = void (*)(model::Physics&);

TEST(Solid, WithEachLawAPlainBlockGivesTheSlabsProfile) {
  constexpr double day = model::seconds_per_day;
  const std::vector<Change> laws{[](model::Physics& p) {
                                   p.binding = {model::Langmuir(), 6, 0.03};
                                 },
                                 [](model::Physics& p) {
                                   p.binding = {model::Freundlich(), 10, 0.5};
                                 },
                                 [](model::Physics& p) {
                                   p.conditions = {
                                       .history = {{0, 1}, {30 * day, 1}, {30 * day, 0.3}, {60 * day, 0.6}},
                                       .transfer_mm_s = 2e-6,
                                       .initial = 0.1};
                                 },
                                 [](model::Physics& p) {
                                   p.reaction = {model::ReactionModel::depleting, 0, 1e-8, 100, 3};
                                   p.damage = {.enabled = true, .pore_filling = 0.002};
                                 }};
  for (std::size_t law = 0; law < laws.size(); ++law) {
    const auto request_for = [&](double length_mm, double tolerance) {
      const model::Geometry geometry{{{6, 8, length_mm}}, {"mortar"}};
      model::SolveRequest request{geometry, physics_with(geometry, {1}), {60}, {}, tolerance, true};
      laws[law](request.physics);
      return request;
    };
    const model::SolveRequest block = request_for(6, 3e-3);
    const model::SolveRequest slab = request_for(0, 2e-4);
    const model::Solution solved = solver::solve(block);
    EXPECT_LT(largest_difference(solved, block.physics, solver::solve(slab), slab.physics), 3e-3) << law;
    EXPECT_LT(solved.outputs[0].balance.relative_error(), 1e-6) << law;
  }
}

// The sheet lies on a layer's face, and the slab has the ITZ as a layer of its own. Each may be off by the
// tolerance.
TEST(Solid, ATightItzBetweenPermeablePhasesResistsAndStores) {
  const model::Geometry block{{{6, 8, 6}},
                              {"mortar", "stone", "itz"},
                              {{1, {}, model::polyhedron_of({{0, 1, 0}, {6, 8, 6}})}},
                              {{.inner = 1, .host = 0, .phase = 2, .thickness_mm = 0.02}}};
  const model::Geometry slab{
      {{6, 8}}, block.phase_names, {rectangle(2, {0, 0.98}, {6, 1}), rectangle(1, {0, 1}, {6, 8})}};
  const auto request_for = [](const model::Geometry& geometry) {
    model::SolveRequest request{geometry, physics_with(geometry, {1, 0.7, 0.01}), {60}, {}, 1e-3, true};
    request.physics.storage.by_phase = {1, 0.5, 1.5};
    return request;
  };
  EXPECT_LT(largest_difference(solver::solve(request_for(block)), request_for(block).physics,
                               solver::solve(request_for(slab)), request_for(slab).physics),
            2e-3);
}

TEST(Solid, TheEstimateCoversTheErrorAgainstAFinerSolution) {
  for (const int seed : {1, 2}) {
    model::Recipe recipe{{{11, 10, 11}}, seed, 0.4, {3, 5}, {0, 100}};
    recipe.boundary = seed == 1 ? model::Boundary::cast : model::Boundary::sawn;
    recipe.recycled.mass_share = 0.3;
    const model::Geometry geometry = mesh::pack(recipe).geometry;
    model::SolveRequest request{geometry, standard_physics(geometry), {60}, {}, 6e-3, true};
    const model::Solution coarse = solver::solve(request);
    request.tolerance = 1e-3;
    const model::Solution fine = solver::solve(request);
    EXPECT_LT(largest_difference(coarse, request.physics, fine, request.physics), coarse.estimate.profile);
    const model::Locator locator(coarse.mesh, request.physics);
    double error = 0;
    double size = 0;
    for (int cell = 0; cell < fine.mesh.active_cells; ++cell) {
      const model::MeshPoint centre = fine.mesh.centre_of(cell);
      const double value = fine.mesh.value(fine.outputs[0].relative, centre);
      const double other =
          coarse.mesh.value(coarse.outputs[0].relative, locator.find(fine.mesh.position(centre)).value());
      error += fine.mesh.simplex(cell).measure() * std::pow(other - value, 2);
      size += fine.mesh.simplex(cell).measure() * value * value;
    }
    EXPECT_LT(std::sqrt(error / size), coarse.estimate.relative_l2);
    EXPECT_GT(std::sqrt(error / size), coarse.estimate.relative_l2 / 5);
  }
}

// The values are from sums of multipoles, and from Crank's tables.
TEST(Solid, ExactAnswersMatchIndependentOnes) {
  EXPECT_NEAR(validation::cubic_array(0.3, 0), 0.605661, 1e-4);
  EXPECT_NEAR(validation::cubic_array(0.3, 10), 1.88774, 1e-3);
  EXPECT_NEAR(1 - validation::slab_lack(0.1), 0.356823, 1e-6);
  EXPECT_NEAR(1 - validation::cylinder_lack(0.01), 0.215474, 1e-6);
}

}  // namespace
}  // namespace mesolith::tests

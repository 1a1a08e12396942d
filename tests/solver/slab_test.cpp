#include <gtest/gtest.h>

#include <numbers>

#include "analysis/profiles.hpp"
#include "base/random.hpp"
#include "solver/solve.hpp"
#include "tests/support/sections.hpp"
#include "validation/as_section.hpp"

namespace mesolith::tests {
namespace {

using model::Face;

/// Up to three layers of any ratio and storage, lying or standing, and exposed on either or both sides.
model::SolveRequest any_slab(int seed) {
  base::Random random(seed);
  const bool level = seed % 2 == 0;
  const auto place = [&](double across, double depth) {
    return level ? model::Point{across, depth} : model::Point{depth, across};
  };
  model::Geometry geometry{{place(2, 12)}, {"matrix", "a", "b"}, {}};
  geometry.regions = {rectangle(1, place(0, random.uniform(0.5, 2)), place(2, 3)),
                      rectangle(2, place(0, 5), place(2, random.uniform(6, 11)))};
  model::Physics physics = physics_with(
      geometry, {1, std::exp(random.uniform(-2, 2)), seed % 5 == 0 ? 0 : std::exp(random.uniform(-2, 2))});
  physics.storage.by_phase = {1, random.uniform(0.5, 2), random.uniform(0.5, 2)};
  const Face near = level ? Face::bottom : Face::left;
  const Face far = level ? Face::top : Face::right;
  physics.exposed_faces = std::array{std::vector{near}, std::vector{far}, std::vector{far, near}}[seed % 3];
  return {
      .geometry = geometry, .physics = physics, .output_days = {10, 200}, .tolerance = 1e-3, .quiet = true};
}

std::vector<double> profile_of(const model::Solution& solution, const model::SolveRequest& request) {
  model::Case input{.times_days = request.output_days};
  for (int i = 0; i < 400; ++i) input.depths_mm.push_back(12 * std::pow((i + 0.5) / 400, 2));
  std::vector<double> values;
  for (const auto& row :
       analysis::profiles(analysis::fem_field(solution), {solution.mesh, request.physics}, input, 1))
    values.push_back(row.concentration_mol_m3.value_or(-1));
  return values;
}

void expect_profiles_near(const std::vector<double>& found, const std::vector<double>& expected,
                          double tolerance) {
  for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected.at(i), tolerance) << i;
}

TEST(Slab, AgreesWithTheSameSlabAsASection) {
  for (int seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    const model::SolveRequest request = any_slab(seed);
    const model::Solution line = solver::solve(request);
    ASSERT_EQ(line.solved_mesh().dimension, 1);
    model::SolveRequest section = validation::as_section(request);
    section.tolerance = 1e-4;
    const model::Solution plane = solver::solve(section);
    ASSERT_EQ(plane.solved_mesh().dimension, 2);
    expect_profiles_near(profile_of(line, request), profile_of(plane, section), line.estimate.profile + 1e-4);
    EXPECT_NEAR(line.outputs[1].balance.entered / plane.outputs[1].balance.entered, 1, 1e-3);
    for (int cell = 0; cell < line.mesh.cell_count(); ++cell)
      ASSERT_GT(signed_area(line.mesh.simplex(cell).corners()), 0);
    EXPECT_NEAR(phase_measures(line.mesh, 3)[1], phase_measures(plane.mesh, 4)[1], 1e-9);
  }
}

/// The true error is taken from a solution with a target 20 times as tight.
TEST(Slab, ItsEstimateIsHonestUnderEveryLaw) {
  constexpr model::Reaction depleting{model::ReactionModel::depleting, 0, 3e-7, 300, 3};
  const std::vector<std::function<void(model::Physics&)>> changes{
      [](model::Physics& p) {
        p.transport = {1e-6, 0.4, 28};
      },
      [&](model::Physics& p) { p.reaction = depleting; },
      [&](model::Physics& p) {
        p.reaction = depleting, p.damage = {true, 3e-4};
      },
      [](model::Physics& p) {
        p.binding = {model::Langmuir(), 40, 0.5};
      },
      [](model::Physics& p) {
        p.binding = {model::Freundlich(), 30, 0.4};
      },
      [](model::Physics& p) { p.conditions = {.transfer_mm_s = 3e-7, .initial = 0.05}; },
      [](model::Physics& p) {
        p.conditions.history = {{0, 1}, {5e5, 1}, {5e5, 0}, {1e7, 0.2}, {1e7, 1}, {2e7, 0.5}};
      }};
  for (int seed = 0; seed < 4 * std::ssize(changes); ++seed) {
    SCOPED_TRACE(seed);
    model::SolveRequest request = any_slab(seed);
    changes[seed % changes.size()](request.physics);
    const model::Solution solution = solver::solve(request);
    EXPECT_LE(solution.estimate.profile, request.tolerance);
    request.tolerance /= 20;
    expect_profiles_near(profile_of(solution, request), profile_of(solver::solve(request), request),
                         solution.estimate.profile);
  }
}

/// The cells' errors line up along a straight front, so a profile does not average them out.
TEST(Section, ItsEstimateIsHonestAtAStraightFront) {
  for (const int seed : {4, 8, 31, 54, 114, 162, 210, 253}) {
    for (int law = 0; law < 3; ++law) {
      SCOPED_TRACE(base::text("seed ", seed, ", law ", law));
      model::SolveRequest request = any_slab(seed);
      if (law < 2)
        request.physics.reaction = {model::ReactionModel::depleting, 0, law == 0 ? 3e-7 : 3e-8, 300, 3};
      if (law == 2) request.physics.binding = {model::Langmuir(), 40, 0.5};
      const model::SolveRequest section = validation::as_section(request);
      const model::Solution plane = solver::solve(section);
      EXPECT_LE(plane.estimate.profile, request.tolerance);
      request.tolerance /= 20;
      expect_profiles_near(profile_of(plane, section), profile_of(solver::solve(request), request),
                           plane.estimate.profile);
    }
  }
}

TEST(Slab, ASharpFrontIsSolvedAtTheLoosestTolerance) {
  const model::Geometry geometry{{{10, 100}}, {"mortar"}, {}};
  model::SolveRequest request{.geometry = geometry,
                              .physics = physics_with(geometry, {5}),
                              .output_days = {30, 365, 3650},
                              .tolerance = 0.05};
  request.physics.reaction = {model::ReactionModel::depleting, 0, 5e-6, 100, 3};
  // Stefan's front, at the root of √π λ exp(λ²) erf(λ) = c₀ / (q A₀) = 1/3.
  constexpr double lambda = 0.3882;
  const double entered_mm =
      2 * std::sqrt(5e-6 * 3650 * model::seconds_per_day / std::numbers::pi) / std::erf(lambda);
  EXPECT_NEAR(solver::solve(request).outputs.back().balance.entered / (10 * 100 * entered_mm), 1, 0.01);
}

/// The slow phase's skin is about 0.03 mm thick.
TEST(Section, ASlowPhaseTakesFlatCellsAndAgreesWithTheSlab) {
  model::SolveRequest request = any_slab(6);
  request.physics.diffusivity_ratios = {1, 1e-4, 1};
  request.geometry.regions = {rectangle(1, {0, 1}, {2, 3})};
  request.output_days = {100};
  const model::SolveRequest section = validation::as_section(request);
  const model::Solution plane = solver::solve(section);
  const model::Solution line = solver::solve(request);
  int flat = 0;
  for (int cell = 0; cell < plane.mesh.active_cells; ++cell) {
    const model::Simplex triangle = plane.mesh.simplex(cell);
    flat += static_cast<int>(
        triangle.measure() <
        0.05 * std::pow(std::max(triangle.side(0).measure(), triangle.side(1).measure()), 2));
  }
  EXPECT_GT(flat, 100);
  expect_profiles_near(profile_of(plane, section), profile_of(line, request), 2e-3);
}

TEST(Slab, IsNoneIfAnythingVariesAcrossIt) {
  model::SolveRequest sides = any_slab(6);
  model::SolveRequest short_layer = sides;
  sides.physics.exposed_faces = {Face::left};
  short_layer.geometry.regions[0] = rectangle(1, {0, 1}, {1.99, 3});
  for (const model::SolveRequest& request : {sides, short_layer})
    EXPECT_EQ(solver::solve(request).solved_mesh().dimension, 2);
}

}  // namespace
}  // namespace mesolith::tests

#include <gtest/gtest.h>

#include <functional>

#include "analysis/profiles.hpp"
#include "model/geometry/locator.hpp"
#include "solver/solve.hpp"
#include "solver/steady.hpp"
#include "tests/support/sections.hpp"
#include "validation/as_section.hpp"
#include "validation/exact.hpp"

namespace mesolith::tests {
namespace {

using model::seconds_per_day;

constexpr double diffusivity = 1e-6;
constexpr double surface = 100;
using Profile = std::function<double(double depth_mm, double time_s)>;

class Extension : public testing::Test {
 protected:
  /// Holds c / c₀ to the exact profile at every output time, and the mass balance to 1e-8, in two dimensions
  /// and in one.
  void expect_profile(const Profile& exact, double deepest = 6) {
    expect_profile_of(validation::as_section(request), 2, exact, deepest);
    expect_profile_of(request, 1, exact, deepest);
  }

  void expect_profile_of(const model::SolveRequest& variant, int dimension, const Profile& exact,
                         double deepest) {
    solution = solver::solve(variant);
    ASSERT_EQ(solution.solved_mesh().dimension, dimension);
    const model::Locator locator(solution.mesh, variant.physics);
    for (const model::Snapshot& snapshot : solution.outputs) {
      EXPECT_LT(snapshot.balance.relative_error(), 1e-8);
      for (int i = 0; i < 60; ++i) {
        const double depth = deepest * (i + 0.5) / 60;
        ASSERT_NEAR(solution.mesh.value(snapshot.relative, locator.find({0.4, depth}).value()),
                    exact(depth, snapshot.time_days * seconds_per_day), 1e-3)
            << dimension << "D, " << depth << " mm, day " << snapshot.time_days;
      }
    }
  }

  model::SolveRequest request{{{{1, 30}}, {"mortar"}, {}},
                              {{{1, 30}}, {diffusivity}, {}, {1}, {model::Face::bottom}, surface},
                              {30},
                              {},
                              5e-4};
  model::Physics& physics = request.physics;
  model::Solution solution;
};

double step_response(double depth, double time_s) {
  return time_s > 0 ? std::erfc(depth / (2 * std::sqrt(diffusivity * time_s))) : 0;
}

/// An explicit finite-volume solution in one dimension, in mol/m³, that shares no code with the FEM.
struct Line {
  static constexpr double width = 0.02;
  static constexpr int cells = 400;
  std::function<double(double)> sorbed = [](double) { return 0; };
  std::function<double(double depth)> aluminate = [](double) { return 0; };
  std::function<double(double reacted)> ratio = [](double) { return 1; };
  std::function<double(double depth)> storage = [](double) { return 1; };
  std::vector<double> c = std::vector<double>(cells);
  std::vector<double> reacted = c;

  Profile solve(double time_s, double step_s) {
    std::vector<double> levels;
    std::vector<double> totals;
    for (int i = 0; i <= 4000; ++i) {
      levels.push_back(surface * std::pow(i / 3999.0, 3));
      totals.push_back(levels.back() + sorbed(levels.back()));
    }
    std::vector<double> total(cells);
    std::vector<double> flux(cells + 1);
    for (long step = std::lround(time_s / step_s); step > 0; --step) {
      for (int i = 0; i < cells; ++i) {
        flux[i] = i == 0 ? 2 * ratio(reacted[0]) * (surface - c[0])
                         : ratio((reacted[i - 1] + reacted[i]) / 2) * (c[i - 1] - c[i]);
      }
      for (int i = 0; i < cells; ++i) {
        const double taken = step_s * 3e-8 * c[i] * (aluminate((i + 0.5) * width) - reacted[i]);
        reacted[i] += taken / 3;
        total[i] +=
            step_s * diffusivity * (flux[i] - flux[i + 1]) / (width * width) / storage((i + 0.5) * width) -
            taken;
        const auto at = std::upper_bound(totals.begin() + 1, totals.end() - 1, total[i]) - totals.begin();
        c[i] = std::lerp(levels[at - 1], levels[at],
                         (total[i] - totals[at - 1]) / (totals[at] - totals[at - 1]));
      }
    }
    return [this](double depth, double) {
      const double place = depth / width - 0.5;
      const int cell = static_cast<int>(place);
      return std::lerp(c[cell], c[cell + 1], place - cell) / surface;
    };
  }
};

TEST_F(Extension, ASurfaceTransferCoefficientGivesCranksSolution) {
  physics.conditions.transfer_mm_s = 8e-7;
  request.output_days = {2, 30};
  expect_profile([](double depth, double time_s) {
    const double reach = std::sqrt(diffusivity * time_s);
    return step_response(depth, time_s) -
           std::exp(0.8 * depth + 0.64 * reach * reach) * std::erfc(depth / (2 * reach) + 0.8 * reach);
  });
}

TEST_F(Extension, DailyCyclesAddUpAsStepsDo) {
  for (int day = 0; day < 12; ++day) {
    for (const auto& [time, level] : {std::pair{0.0, 1.0}, {0.625, 1}, {0.625, 0}, {1, 0}}) {
      physics.conditions.history.push_back({(day + time) * seconds_per_day, level});
    }
  }
  request.output_days = {5.7, 11.625, 12};
  expect_profile(
      [](double depth, double time_s) {
        double sum = 0;
        for (int day = 0; day < 12; ++day) {
          sum += step_response(depth, time_s - day * seconds_per_day) -
                 step_response(depth, time_s - (day + 0.625) * seconds_per_day);
        }
        return sum;
      },
      2);
}

TEST_F(Extension, ADelayedRampGivesTheSecondIntegralOfErfc) {
  physics.conditions.history = {{0, 0}, {10 * seconds_per_day, 0}, {30 * seconds_per_day, 1}};
  request.output_days = {5, 17, 30};
  expect_profile([](double depth, double time_s) {
    const double since = time_s - 10 * seconds_per_day;
    if (since <= 0) return 0.0;
    const double z = depth / (2 * std::sqrt(diffusivity * since));
    return since / (20 * seconds_per_day) *
           ((1 + 2 * z * z) * std::erfc(z) - 2 * z * std::exp(-z * z) / std::sqrt(M_PI));
  });
}

TEST_F(Extension, AnInitialConcentrationWashesOutAndReactsEvenInSealedPockets) {
  request.geometry = {{{1, 30}}, {"mortar", "stone"}, {rectangle(1, {0, 20}, {1, 21})}};
  physics.diffusivity_ratios = {1, 0};
  physics.conditions.initial = 1;
  physics.conditions.history = {{0, 0}, {30 * seconds_per_day, 0}};
  physics.reaction = {model::ReactionModel::first_order, 3e-7};
  const auto exact = [](double depth, double time_s) {
    return std::exp(-3e-7 * time_s) * (1 - step_response(depth, time_s));
  };
  expect_profile(exact);
  EXPECT_NEAR(solution.mesh.value(solution.outputs[0].relative,
                                  model::Locator(solution.mesh, physics).find({0.5, 25}).value()),
              exact(25, 30 * seconds_per_day), 5e-4);
}

TEST_F(Extension, LinearBindingSlowsTheClock) {
  physics.binding = {model::LinearBinding(), 3};
  expect_profile([](double depth, double time_s) { return step_response(depth, time_s / 4); });
}

TEST_F(Extension, LangmuirBindingMatchesFiniteVolumes) {
  physics.binding = {model::Langmuir(), 12, 0.08};
  Line line{[](double c) { return 12 * c / (1 + 0.08 * c); }};
  expect_profile(line.solve(30 * seconds_per_day, 100));
}

TEST_F(Extension, FreundlichBindingMatchesFiniteVolumes) {
  physics.binding = {model::Freundlich(), 40, 0.36};
  Line line{[](double c) { return 40 * std::pow(c, 0.36); }};
  expect_profile(line.solve(30 * seconds_per_day, 100));
}

TEST_F(Extension, AluminateByPhaseMatchesFiniteVolumes) {
  request.geometry = {{{1, 30}}, {"rich", "poor"}, {rectangle(1, {0, 0}, {1, 1})}};
  physics.diffusivity_ratios = {1, 1};
  physics.reaction = {model::ReactionModel::depleting, 0, 3e-8, 200, 3};
  physics.aluminate_shares.by_phase = {1, 0.1};
  Line line;
  line.aluminate = [](double depth) { return depth < 1 ? 20 : 200; };
  expect_profile(line.solve(30 * seconds_per_day, 100));
}

TEST_F(Extension, StorageByPhaseMatchesFiniteVolumesWithBindingAndReaction) {
  request.geometry = {{{1, 30}}, {"dense", "porous"}, {rectangle(1, {0, 0.4}, {1, 1})}};
  physics.diffusivity_ratios = {1, 1};
  physics.storage.by_phase = {1, 2.5};
  physics.reaction = {model::ReactionModel::depleting, 0, 3e-8, 30, 3};
  physics.binding = {model::Langmuir(), 2, 0.08};
  Line line{[](double c) { return 2 * c / (1 + 0.08 * c); }};
  line.aluminate = [](double) { return 30; };
  line.storage = [](double depth) { return depth > 0.4 && depth < 1 ? 2.5 : 1; };
  expect_profile(line.solve(30 * seconds_per_day, 100));
}

TEST_F(Extension, LinearBindingBesideAReactionNeedsNoSteps) {
  physics.binding = {model::LinearBinding(), 3};
  physics.reaction = {model::ReactionModel::first_order, 8e-7};
  expect_profile([](double depth, double time_s) {
    return validation::half_space({diffusivity / 4}, 2e-7, depth, time_s);
  });
  EXPECT_EQ(solution.time_steps, 0);
}

TEST_F(Extension, DamageMatchesFiniteVolumes) {
  physics.reaction = {model::ReactionModel::depleting, 0, 3e-8, 400, 3};
  physics.damage = {true, 1.72e-4, 0.02, 1e-4, 0.16, 2.3, 8};
  const auto strain = [](double reacted) { return std::max(0.0, 0.18 * (1.72e-4 * reacted - 0.02) / 3); };
  const auto softening = [&](double reacted) {
    return strain(reacted) > 1e-4
               ? 16.0 / 9 * 0.16 * std::pow(1 - 1e-4 / strain(reacted), 2.3) * strain(reacted) / 0.003
               : 0;
  };
  Line line;
  line.aluminate = [](double) { return 400; };
  line.ratio = [&](double reacted) { return 1 + 8 * (1 - std::exp(-softening(reacted))); };
  expect_profile(line.solve(30 * seconds_per_day, 36), 3);
  double mean_softening = 0;
  double mean_strain = 0;
  for (const double reacted : line.reacted) {
    mean_softening += softening(reacted) * Line::width / 30;
    mean_strain += strain(reacted) * Line::width / 30;
  }
  EXPECT_GT(mean_softening, 0.002);
  const model::SpecimenDamage found = analysis::specimen_damage(solution, physics)[0];
  EXPECT_NEAR(-std::log(found.modulus_retention) / mean_softening, 1, 0.01);
  EXPECT_NEAR(found.expansion / mean_strain, 1, 0.01);
}

TEST_F(Extension, ADiscGivesTheBesselSeries) {
  request.geometry.outline = physics.outline = {{12, 12}, model::Shape::disc};
  physics.exposed_faces = {model::Face::rim};
  solution = solver::solve(request);
  const model::Case input{.times_days = {30}, .depths_mm = {0, 1, 3, 6}};
  for (const auto& row :
       analysis::profiles(analysis::fem_field(solution), {solution.mesh, physics}, input, 1)) {
    double exact = 1;
    for (const double root : {2.4048256, 5.5200781, 8.6537279, 11.7915344}) {
      exact -= 2 * std::exp(-root * root * diffusivity * 30 * seconds_per_day / 36) *
               std::cyl_bessel_j(0, root * (1 - row.depth_mm / 6)) / (root * std::cyl_bessel_j(1, root));
    }
    EXPECT_NEAR(row.concentration_mol_m3.value(), exact, 5e-4) << row.depth_mm;
  }
}

TEST(EffectiveDiffusivity, LayersAddInSeriesAndInParallel) {
  const model::Geometry layers{{{7, 10}}, {"a", "b"}, {rectangle(1, {0, 3}, {7, 5})}};
  const auto ratios = solver::effective_ratios(layers, {1, 4}, 5e-4);
  EXPECT_NEAR(ratios.at(0).ratio, 1 / (0.8 + 0.2 / 4), 1e-9);
  EXPECT_NEAR(ratios.at(1).ratio, 0.8 + 0.2 * 4, 1e-9);
  EXPECT_NEAR(solver::effective_ratios(layers, {1, 0}, 5e-4)[0].ratio, 0, 1e-9);
}

}  // namespace
}  // namespace mesolith::tests

#pragma once

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "pinn/design.hpp"
#include "pinn/training.hpp"
#include "pinn/training_problem.hpp"
#include "tests/support/layered_section.hpp"

namespace mesolith::tests {

/// `laws` adds all that the FEM solves to the default.
enum class Design { plain, paper, parametric, laws };
using StepCase = std::tuple<Design, model::ReactionModel>;

/// One training step for each design and reaction, with no parameter at zero.
class StepFixture : public testing::TestWithParam<StepCase> {
 protected:
  StepFixture() {
    const auto [design, reaction] = GetParam();
    request =
        layered_request(design == Design::paper ? model::Preset::paper : model::Preset::features, reaction);
    request.physics.storage.by_phase = {1, 1.4, 1};
    if (design == Design::parametric) add_ranges(request);
    if (design == Design::laws) add_laws(request);
    request.settings.points = 131;
    request.settings.interface_weight = 1.5;
    if (request.physics.depleting()) request.physics.exposed_faces.push_back(model::Face::left);
    surrogate = pinn::untrained_surrogate(request);
    problem = pinn::training_problem(request, surrogate);
    // The last sample lies after the jump.
    for (kernels::Moment& moment : problem.moments) {
      if (design == Design::laws && moment.sample == 2) problem.moments[1] = moment;
    }
    parameters = pinn::initial_parameters(problem, 3);
    base::Random random(5);
    for (const kernels::Layer& layer : std::span(problem.shape.layers).first(problem.shape.layer_count)) {
      for (int i = 0; i < layer.inputs * layer.output_stride; ++i) {
        if (i % layer.output_stride < layer.outputs)
          parameters[layer.offset + i] += static_cast<float>(random.uniform(-0.15, 0.15));
      }
    }
    for (float& value : std::span(parameters).subspan(problem.shape.weight_count))
      value = static_cast<float>(random.uniform(-0.03, 0.03));
  }

  [[nodiscard]] pinn::FirstStep step_on(pinn::MakeTrainer make) const {
    return pinn::first_step(make, problem, parameters);
  }

  void expect_same(const pinn::FirstStep& found, const pinn::FirstStep& reference) const {
    EXPECT_LT(pinn::gradient_mismatch(problem, found.gradient, reference.gradient), 2e-4);
    for (int term = 0; term < model::loss_count; ++term) {
      EXPECT_NEAR(found.losses[term], reference.losses[term], 1e-7 + 1e-3 * std::abs(reference.losses[term]))
          << model::loss_names[term];
    }
  }

  model::TrainingRequest request;
  model::Surrogate surrogate;
  kernels::Problem problem;
  std::vector<float> parameters;
};

inline auto every_step_case() {
  using enum model::ReactionModel;
  return testing::Combine(testing::Values(Design::plain, Design::paper, Design::parametric, Design::laws),
                          testing::Values(none, first_order, depleting));
}

inline std::string step_case_name(const testing::TestParamInfo<StepCase>& info) {
  constexpr std::array names{"default", "paper", "parametric", "laws"};
  return std::string(names[static_cast<int>(std::get<0>(info.param))]) + "_" +
         std::string(model::reaction_names[static_cast<int>(std::get<1>(info.param))]);
}

}  // namespace mesolith::tests

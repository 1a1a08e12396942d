#include "pinn/design.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "pinn/history.hpp"
#include "pinn/modes.hpp"
#include "pinn/times.hpp"

namespace mesolith::pinn {

void check_trainable(const model::Physics& physics, const model::Ranges& ranges,
                     const model::TrainingSettings& settings) {
  const bool paper = settings.preset == model::Preset::paper;
  if (paper && ranges.dimensions() > 0)
    throw base::InputError("the paper preset does not take [ranges]; the default does");
  if (paper && physics.outline.solid())
    throw base::InputError("the paper preset does not take a solid; the default does");
  // The losses evaluate these laws, and any other is refused.
  const std::array basic{physics.transport.traits().key, physics.reaction.traits().key,
                         physics.storage.traits().key};
  const std::array further{physics.binding.traits().key, physics.conditions.traits().key,
                           physics.aluminate_shares.traits().key, physics.damage.traits().key};
  for (const model::LawTraits& law : physics.laws()) {
    if (std::ranges::count(basic, law.key) > 0) continue;
    if (std::ranges::count(further, law.key) == 0)
      throw base::InputError("the PINN does not take ", law.key, "; `mesolith solve` does");
    if (paper) throw base::InputError("the paper preset does not take ", law.key, "; the default does");
  }
}

model::Surrogate untrained_surrogate(const model::TrainingRequest& request) {
  const model::Physics& physics = request.physics;
  const TrainingTimes times(physics, request.output_days, request.settings.preset);
  model::Surrogate surrogate{
      .preset = request.settings.preset,
      .physics = physics,
      .mesh = request.mesh,
      .horizon_days = times.horizon_days(),
      .clock_power = times.clock_power(),
      .mean_ratio = mean_ratio(request.mesh, physics),
      .ranges = request.ranges,
      // A sheet has the field of its host, so in a solid all phases share an output.
      .phase_outputs =
          request.settings.uses(model::Ingredient::phase_outputs) && !physics.outline.solid() ? 1 : 0,
      .hidden_layers = 4,
      .hidden_units = 50};
  if (surrogate.preset == model::Preset::paper) return surrogate;
  // Over wide ranges, fronts move too far for corrections to follow, so the features must stretch them
  // through the layers. Without samples, such a network would learn to hide steps between the points of the
  // quadrature.
  const bool coupled = request.ranges.wide(physics, request.output_days.back() * model::seconds_per_day) &&
                       !request.samples.empty() && !request.settings.physics_only;
  surrogate.feature_inputs = coupled ? 1 : 0;
  surrogate.hidden_layers = coupled ? 3 : 2;
  surrogate.hidden_units = coupled ? 24 : 12;
  surrogate.youngest_days = times.youngest_days();
  const std::size_t jumps = physics.conditions.jumps(surrogate.horizon_days * model::seconds_per_day).size();
  if (jumps <= kernels::most_jump_fronts) surrogate.jump_fronts = static_cast<int>(jumps);
  if (!remaining_exposure(surrogate).steady()) {
    // Closer ages would make the interpolation between them swing.
    const double log_span = std::log(surrogate.horizon_days / surrogate.youngest_days);
    surrogate.history_fronts = std::min(kernels::most_history_fronts, 3 + static_cast<int>(log_span / 0.95));
  }
  surrogate.feature_banks = feature_banks(surrogate);
  return surrogate;
}

kernels::Schedule schedule_of(const model::Surrogate& surrogate, std::int64_t steps) {
  if (surrogate.preset == model::Preset::paper) return {.steps = steps};
  if (surrogate.feature_inputs != 0) {
    return {.steps = steps,
            .weight_rate = 2.5e-2F,
            .feature_rate = 1e-2F,
            .square_memory = 0.99F,
            .epsilon = 1e-6F,
            .anneals = true};
  }
  // A short memory of squares follows gradients that shrink steadily.
  return {.steps = steps,
          .weight_rate = 5e-3F,
          .feature_rate = 2e-3F,
          .mean_memory = 0.8F,
          .square_memory = 0.98F,
          .epsilon = 1e-6F,
          .lead = 0.3F,
          .anneals = true};
}

std::vector<float> initial_parameters(const kernels::Problem& problem, std::int64_t seed) {
  std::vector<float> parameters(problem.parameter_count());
  base::Random random(seed, 1);
  for (const kernels::Layer& layer : std::span(problem.shape.layers).first(problem.shape.layer_count)) {
    // Small outputs start the default near the solution for plain mortar.
    const double gain =
        &layer == &problem.shape.last() && problem.constants.design != model::Preset::paper ? 0.1 : 1;
    const double limit = gain * std::sqrt(6.0 / (layer.inputs - 1 + layer.outputs));
    for (int input = 0; input + 1 < layer.inputs; ++input) {
      for (int output = 0; output < layer.outputs; ++output) {
        parameters[layer.offset + input * layer.output_stride + output] =
            static_cast<float>(random.uniform(-limit, limit));
      }
    }
  }
  return parameters;
}

}  // namespace mesolith::pinn

#include "pinn/training.hpp"

#include <algorithm>
#include <iostream>

#include "base/errors.hpp"
#include "base/progress.hpp"
#include "base/random.hpp"
#include "kernels/device/tensors.hpp"
#include "pinn/design.hpp"
#include "pinn/training_problem.hpp"

namespace mesolith::pinn {
namespace {

using kernels::Problem;

constexpr int steps_per_record = 50;

bool all_finite(const auto& numbers) {
  return std::ranges::all_of(numbers, [](auto number) { return std::isfinite(number); });
}

void check_gpu_against_cpu(const Problem& problem, std::vector<float> parameters) {
  // Features start at zero, which would hide a fault in reading them.
  base::Random random(0);
  for (float& feature : std::span(parameters).subspan(problem.shape.weight_count)) {
    feature = static_cast<float>(random.uniform(-0.1, 0.1));
  }
  const double mismatch =
      gradient_mismatch(problem, first_step(kernels::cuda_trainer, problem, parameters).gradient,
                        first_step(kernels::cpu_trainer, problem, parameters).gradient);
  if (!(mismatch < 2e-3)) {
    throw base::SystemError("the GPU's gradient differs from the CPU's by ", mismatch,
                            " in the start-up check; train with --device cpu");
  }
}

model::LossRecord record_of(std::int64_t step, const kernels::LossSums& sums, std::int64_t steps) {
  model::LossRecord record{step, {}};
  // The default's weak residual has a sign, which lets sampling noise cancel over the steps.
  for (int term = 0; term < model::loss_count; ++term) {
    record.terms[term] = std::abs(sums[term]) / static_cast<double>(steps);
  }
  return record;
}

}  // namespace

kernels::TrainingState fresh_state(std::vector<float> parameters) {
  parameters.resize(3 * parameters.size());
  return {0, std::move(parameters)};
}

FirstStep first_step(MakeTrainer make, const Problem& problem, const std::vector<float>& parameters) {
  // With next to no memory, Adam's first moment is the gradient itself.
  const auto trainer = make(problem, {.mean_memory = 1e-9F}, fresh_state(parameters));
  const kernels::LossSums losses = trainer->advance(1);
  const std::vector<float> numbers = trainer->state().numbers;
  return {{numbers.begin() + std::ssize(parameters), numbers.end() - std::ssize(parameters)}, losses};
}

double gradient_mismatch(const Problem& problem, std::span<const float> gradient,
                         std::span<const float> reference) {
  const kernels::Shape& shape = problem.shape;
  double worst = 0;
  int end = problem.parameter_count();
  for (int block = shape.layer_count; block >= 0; --block) {
    const int begin = block == shape.layer_count ? shape.weight_count : shape.layers[block].offset;
    double difference = 0;
    double size = 0;
    for (int i = begin; i < end; ++i) {
      difference += std::pow(gradient[i] - reference[i], 2);
      size += std::pow(reference[i], 2);
    }
    if (std::isnan(difference)) return difference;
    if (difference > 0) worst = std::max(worst, std::sqrt(difference / size));
    end = begin;
  }
  return worst;
}

model::TrainingResult train(const model::TrainingRequest& request, model::Device device,
                            const std::function<void(const model::Checkpoint&)>& keep) {
  const bool on_gpu = kernels::choose_device(device) == model::Device::cuda;
  base::Progress progress("train");
  model::TrainingResult result{untrained_surrogate(request), {}, kernels::device_name(on_gpu)};
  const Problem problem = training_problem(request, result.surrogate);
  std::vector<float> parameters = initial_parameters(problem, request.settings.seed);
  if (on_gpu) check_gpu_against_cpu(problem, parameters);

  kernels::TrainingState state = fresh_state(parameters);
  if (request.start.state.size() == state.numbers.size()) {
    state = {request.start.step, request.start.state};
    result.losses = request.start.losses;
  } else if (request.start.step > 0) {
    std::cerr << "The checkpoint's network has another mesh, so training starts over.\n";
  }
  const auto trainer = (on_gpu ? kernels::cuda_trainer : kernels::cpu_trainer)(
      problem, schedule_of(result.surrogate, request.settings.steps), state);
  const std::int64_t steps = request.settings.steps;
  const std::int64_t steps_per_checkpoint =
      steps_per_record * std::clamp<std::int64_t>(steps / (10 * steps_per_record), 1, 20);
  for (std::int64_t step = state.steps_done; step < steps;) {
    const auto count = static_cast<int>(std::min<std::int64_t>(steps_per_record, steps - step));
    step += count;
    result.losses.push_back(record_of(step, trainer->advance(count), count));
    const bool kept = step % steps_per_checkpoint == 0 || step == steps;
    if (kept) state = trainer->state();
    if (!all_finite(result.losses.back().terms) || (kept && !all_finite(state.numbers)))
      throw base::NumericalError("training gave a NaN by step ", step);
    if (keep && kept && step < steps) keep({step, state.numbers, result.losses});
    progress.update(
        static_cast<double>(step) / static_cast<double>(steps),
        base::text("step ", step, " on ", result.device, ", residual ", result.losses.back().terms[0]));
  }

  parameters = std::move(state.numbers);
  result.surrogate.features = kernels::node_features(problem, parameters.data());
  result.surrogate.weights.assign(parameters.begin(), parameters.begin() + problem.shape.weight_count);
  return result;
}

}  // namespace mesolith::pinn

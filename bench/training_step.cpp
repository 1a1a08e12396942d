// Times whole training steps on a saved problem: forward, backward and Adam. It prints the time as JSON, and
// saves as raw arrays all that a peer needs to take the same step.

#include <hwy/targets.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <utility>

#include "base/errors.hpp"
#include "base/progress.hpp"
#include "bench/guarded.hpp"
#include "bench/saved_problem.hpp"
#include "kernels/device/tensors.hpp"
#include "pinn/design.hpp"
#include "pinn/training.hpp"
#include "pinn/training_problem.hpp"

namespace mesolith::bench {
namespace {

using Floats = std::vector<float>;
using kernels::Kind;
using kernels::Rows;
using kernels::tile_points;

/// The host waits for a GPU once in so many steps, as training does, and so do the peers.
constexpr int steps_per_wait = 50;

double median_step_seconds(kernels::Trainer& trainer, int steps) {
  std::vector<double> rounds;
  for (const base::Stopwatch total; rounds.size() < 3 || total.seconds() < 1;) {
    const base::Stopwatch watch;
    if (!std::isfinite(trainer.advance(steps)[0])) throw base::NumericalError("the benchmark gave a NaN");
    rounds.push_back(watch.seconds() / steps);
  }
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

/// One point, in the order of `Points` in step_peers.py.
void add_point(Floats& table, const kernels::Problem& problem, const kernels::Task& task, int point) {
  const auto given = [&](int row) { return task.values[row * tile_points + point]; };
  const bool paper = problem.constants.design == model::Preset::paper;
  table.insert(table.end(), {given(Rows::weight), given(Rows::flux_share), given(Rows::penalty),
                             task.targets == nullptr ? 0 : task.targets[point]});
  for (int side = 0; side < 2; ++side) {
    const float phase = given(Rows::phase + side);
    table.insert(table.end(),
                 {kernels::Outputs::phases + phase, problem.materials[static_cast<int>(phase)].ratio});
  }
  for (int row = 0; row < 21; ++row) table.push_back(!paper || row < 4 ? given(Rows::place + row) : 0);
  for (int row = 0; row < 12; ++row)
    table.push_back(
        paper ? 0
              : static_cast<float>(
                    task.nodes[(task.kind == Kind::interface ? row : row % 6) * tile_points + point]));
}

void add_moment(Floats& table, const kernels::Moment& moment) {
  table.insert(table.end(),
               {moment.length_mm, moment.spread_mm2, moment.kinetics.rate, moment.inputs[0].value,
                moment.inputs[0].slope, moment.scale.value, moment.scale.slope});
  for (const kernels::Trend& weight : moment.corrections.items[0].weights)
    table.insert(table.end(), {weight.value, weight.slope});
}

void save_step(const std::filesystem::path& folder, const kernels::Problem& problem, const Floats& parameters,
               const Floats& gradient) {
  const auto save = [&](const std::string& name, const Floats& values) {
    std::ofstream(folder / name, std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()),
               std::ssize(values) * std::streamsize{sizeof(float)});
  };
  save("parameters", parameters);
  save("gradient", gradient);
  const kernels::Constants& constants = problem.constants;
  save("constants", {constants.horizon_tau_mm2, constants.mean_ratio, constants.data_weight,
                     constants.per_mm[0], constants.per_mm[1]});
  Floats table;
  for (const kernels::Layer& layer : std::span(problem.shape.layers).first(problem.shape.layer_count)) {
    for (const int number : {layer.offset, layer.inputs, layer.outputs, layer.output_stride})
      table.push_back(static_cast<float>(number));
  }
  save("layers", std::exchange(table, {}));
  for (int row = 0; row < problem.expansion.rows(); ++row) {
    for (int at = problem.expansion.starts[row]; at < problem.expansion.starts[row + 1]; ++at) {
      const auto [column, value] = problem.expansion.entries[at];
      table.insert(table.end(), {static_cast<float>(row), static_cast<float>(column), value});
    }
  }
  save("expansion", std::exchange(table, {}));
  const kernels::View view = kernels::host_view(problem, nullptr);
  int number = 0;
  for (const kernels::Batch& batch : problem.batches) {
    Floats moments;
    for (int i = 0; i < batch.tiles_per_step; ++i) {
      const kernels::Task task = task_of(view, 1, number++);
      if (i % batch.tiles_per_moment == 0) add_moment(moments, *task.moment);
      for (int point = 0; point < tile_points; ++point) add_point(table, problem, task, point);
    }
    save(base::text("points", static_cast<int>(batch.kind)), std::exchange(table, {}));
    save(base::text("moments", static_cast<int>(batch.kind)), moments);
  }
}

void run(const std::vector<std::string>& arguments) {
  model::TrainingRequest request = load_problem(arguments[1]).request;
  if (request.physics.depleting() || !request.physics.every_law_is(&model::LawTraits::modal))
    throw base::InputError("the peers take a first-order reaction and no further law");
  const bool on_gpu = arguments[2] == "cuda";
  // Better targets have lower bits.
  if (arguments[2] == "avx2") hwy::DisableTargets(HWY_AVX2 - 1);
  request.settings.preset = arguments[3] == "paper" ? model::Preset::paper : model::Preset::features;
  request.settings.points = std::stoi(arguments[4]);
  const kernels::Problem problem = pinn::training_problem(request, pinn::untrained_surrogate(request));
  Floats parameters = pinn::initial_parameters(problem, 1);
  for (int i = problem.shape.weight_count; i < problem.parameter_count(); ++i)
    parameters[i] = 0.01F * std::sin(static_cast<float>(i));
  kernels::choose_device(on_gpu ? model::Device::cuda : model::Device::cpu);
  const pinn::MakeTrainer make = on_gpu ? kernels::cuda_trainer : kernels::cpu_trainer;
  save_step(arguments[5], problem, parameters, pinn::first_step(make, problem, parameters).gradient);
  const int steps = on_gpu ? steps_per_wait : 5;
  std::cout << R"({"device": ")" << kernels::device_name(on_gpu) << R"(", "points": )"
            << std::ranges::find(problem.batches, Kind::interior, &kernels::Batch::kind)->tiles_per_step *
                   tile_points
            << R"(, "steps_per_wait": )" << steps << R"(, "seconds": )"
            << median_step_seconds(*make(problem, {}, pinn::fresh_state(parameters)), steps) << "}\n";
}

}  // namespace
}  // namespace mesolith::bench

int main(int argc, char** argv) {
  return mesolith::bench::guarded(argc, argv, 5, "FILE cpu|avx2|cuda default|paper INTERIOR_POINTS FOLDER",
                                  mesolith::bench::run);
}

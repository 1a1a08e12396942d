#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <string_view>
#include <vector>

#include "model/geometry/mesh.hpp"
#include "model/ranges.hpp"
#include "model/solution.hpp"

namespace mesolith::model {

/// `features` is the default design; `paper` is the sulfate paper's network.
enum class Preset : int { features, paper };
constexpr std::array<std::string_view, 2> preset_names{"default", "paper"};

enum class Device : int { automatic, cpu, cuda };
constexpr std::array<std::string_view, 3> device_names{"auto", "cpu", "cuda"};

/// Parts of the default design that can be left out, to see what they buy.
enum class Ingredient : int { features, multiscale_bases, phase_outputs, weighted_sampling };
constexpr std::array<std::string_view, 4> ingredient_names{"features", "multiscale_bases", "phase_outputs",
                                                           "weighted_sampling"};

struct TrainingSettings {
  Preset preset = Preset::features;
  bool physics_only = false;
  std::int64_t seed = 1;
  std::int64_t steps = 1200;
  /// Interior points a step. The default's whole quadrature is repeated until it has about as many.
  std::int64_t points = 16'384;
  /// Divides the edge lengths of the default's mesh.
  std::optional<double> refinement;
  double interface_weight = 1;
  std::vector<Ingredient> without;

  [[nodiscard]] bool uses(Ingredient part) const {
    return std::count(without.begin(), without.end(), part) == 0;
  }
  MESOLITH_FIELDS(preset, physics_only, seed, steps, points, refinement, interface_weight, without)
};

constexpr double usual_pinn_tolerance = 0.01;
/// Ranges and a history each leave more to learn.
constexpr int range_steps = 1800;
constexpr int history_steps = 2400;
constexpr int paper_steps = 15'000;
constexpr int paper_points = 2048;

/// Training runs this far past the last output time, so that this time too lies between samples.
constexpr double horizon_margin = 1.08;

/// A trained network with all that is needed to evaluate it.
struct Surrogate {
  Preset preset = Preset::features;
  Physics physics;
  Mesh mesh;
  double horizon_days = 0;
  /// The network's clock is (τ / τ at the horizon) to this power.
  double clock_power = 0.5;
  /// The diffusivity ratio that scales depth.
  double mean_ratio = 1;
  Ranges ranges;
  /// 0 if all phases share one output.
  int phase_outputs = 1;
  int feature_banks = 1;
  /// 1 if the features are also inputs of the layers.
  int feature_inputs = 1;
  /// The age of the thinnest front that the network resolves. It is 0 in the models of 0.2.0, whose features
  /// correct nothing directly.
  double youngest_days = 0;
  /// If the exposure has few jumps, each starts a front of its own.
  int jump_fronts = 0;
  /// Its other changes are shared among fronts of so many fixed ages, from `youngest_days` to the horizon.
  int history_fronts = 0;
  int hidden_layers = 0;
  int hidden_units = 0;
  std::vector<float> weights;
  /// By bank, then by active node, then by feature.
  std::vector<float> features;

  MESOLITH_FIELDS(preset, physics, mesh, horizon_days, clock_power, mean_ratio, ranges, phase_outputs,
                  feature_banks, feature_inputs, youngest_days, jump_fronts, history_fronts, hidden_layers,
                  hidden_units, weights, features)
};

enum class Loss : int { residual, initial, boundary, interface_value, interface_flux, aluminate, data };
constexpr int loss_count = 7;
constexpr std::array<std::string_view, loss_count> loss_names{
    "residual", "initial", "boundary", "interface_value", "interface_flux", "aluminate", "data"};

/// The default's form fixes the initial and the surface value, and sealed faces are natural to its weak
/// residual.
constexpr bool holds_by_construction(Loss loss, Preset preset) {
  return preset == Preset::features && (loss == Loss::initial || loss == Loss::boundary);
}

struct LossRecord {
  std::int64_t step = 0;
  std::array<double, loss_count> terms{};
};

/// All that is needed to go on from a step. Step 0 is a fresh start.
struct Checkpoint {
  std::int64_t step = 0;
  /// The parameters, then Adam's two moments.
  std::vector<float> state;
  std::vector<LossRecord> losses;

  MESOLITH_FIELDS(step, state, losses)
};

/// The FEM's fields away from the output times, at one place in the ranges.
struct SampleSet {
  Mesh mesh;
  std::vector<Snapshot> snapshots;
  Parameters places{};

  MESOLITH_FIELDS(mesh, snapshots, places)
};

/// Gives c / c₀ at some points, for each of several times. It shows a mesher where the field bends.
using Guide = std::function<std::vector<std::vector<double>>(std::span<const Point>)>;

struct TrainingRequest {
  Physics physics;
  /// The network's own mesh.
  Mesh mesh;
  std::vector<double> output_days;
  TrainingSettings settings;
  Ranges ranges;
  /// Empty for physics-only training.
  std::vector<SampleSet> samples;
  Checkpoint start;

  MESOLITH_FIELDS(physics, mesh, output_days, settings, ranges, samples, start)
};

struct TrainingResult {
  Surrogate surrogate;
  std::vector<LossRecord> losses;
  std::string device;

  MESOLITH_FIELDS(surrogate, losses, device)
};

}  // namespace mesolith::model

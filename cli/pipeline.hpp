#pragma once

#include "cli/output.hpp"
#include "io/case_reader.hpp"
#include "model/training.hpp"

namespace mesolith::cli {

/// All make the section. From `train` on, all solve it and train a network.
enum class Command : int { pack, diffusivity, solve, train, run, invert };
constexpr std::array<const char*, 6> command_names{"pack", "diffusivity", "solve", "train", "run", "invert"};

struct RunOptions {
  io::CaseSource source;
  /// The readings, for `invert`.
  io::Path readings;
  model::Device device = model::Device::automatic;
};

/// Throws NumericalError, after writing every file, if the PINN misses its tolerance.
void run_case(Command command, const CommonOptions& common, RunOptions options);

}  // namespace mesolith::cli

#pragma once

#include <limits>
#include <span>

#include "model/learning/layers.hpp"

namespace mesolith::ml {

struct Regime {
  int batch = 8;
  int epochs = 200;
  /// Epochs without a better validation loss before training stops and the best weights return.
  int patience = 25;
  double rate = 1e-3;
  /// The rate falls in a straight line to 0.
  bool anneal = false;
  double weight_decay = 0;
  float huber = std::numeric_limits<float>::max();
};

struct NetworkJob {
  std::vector<model::LayerDesign> layers;
  Regime regime;
  std::uint64_t seed = 1;
  std::vector<int> training;
  /// With none, all epochs are run.
  std::vector<int> validation;
};

struct TrainedNetwork {
  std::vector<float> weights;
  double validation_loss = std::numeric_limits<double>::infinity();
  int epochs = 0;
};

/// Trains all jobs in step, with one launch an epoch for them all on a GPU. A job's result does not depend on
/// the others. Throws NumericalError on a NaN, and SystemError if the GPU disagrees with the CPU.
std::vector<TrainedNetwork> train_together(const model::Sequences& data, std::span<const NetworkJob> jobs,
                                           bool on_gpu);

/// The same, but on the CPU each job has a thread to itself, whose cache then holds its weights.
std::vector<TrainedNetwork> train_networks(const model::Sequences& data, std::span<const NetworkJob> jobs,
                                           bool on_gpu);

}  // namespace mesolith::ml

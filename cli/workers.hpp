#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "jobs/worker.hpp"
#include "model/training.hpp"

/// The front program's side of its workers. Each starts loading its libraries at once.
namespace mesolith::cli {

class Fem {
 public:
  /// Ranks that give the same `team` solve together; that name tells them from ranks at other work.
  explicit Fem(int threads, const std::optional<std::string>& team = {})
      : threads_(threads), across_ranks_(team) {
    jobs::Worker& worker = worker_.emplace(team ? "mesolith-fem-mpi" : "mesolith-fem", threads);
    if (!team) return;
    worker.send(*team);
    leads_ = worker.receive<bool>();
  }

  /// Whether this process is to make the requests. Any other only waits in `finish`.
  [[nodiscard]] bool leads() const { return leads_; }

  /// `keep` is told the progress after each refinement.
  model::Solution solve(const model::SolveRequest& request,
                        const std::function<void(const model::SolveProgress&)>& keep = {}) {
    return ask<model::Solution>(model::FemTask::solve, request, keep);
  }
  /// This must outlive it.
  model::Solve solver() {
    return [this](const model::SolveRequest& request) { return solve(request); };
  }
  /// Waits throw base::OutOfTime past it.
  void limit_time(const base::Deadline& deadline) { worker_.value().limit_time(deadline); }
  std::vector<model::EffectiveRatio> effective_ratios(const model::SolveRequest& request) {
    return ask<std::vector<model::EffectiveRatio>>(model::FemTask::effective_diffusivity, request);
  }
  std::vector<model::Check> verify() { return ask<std::vector<model::Check>>(model::FemTask::verify, {}); }
  /// Frees the worker's memory. A rank must be let end by itself.
  void finish() {
    if (across_ranks_) worker_.value().finish();
    worker_.reset();
  }

 private:
  template <class Reply>
  Reply ask(model::FemTask task, const model::SolveRequest& request,
            const std::function<void(const model::SolveProgress&)>& keep = {}) {
    // A worker ends with its first error.
    if (std::exchange(failed_, true)) worker_.emplace("mesolith-fem", threads_);
    jobs::Worker& worker = worker_.value();
    worker.send(task);
    worker.send(request);
    auto reply = worker.receive_after<Reply, model::SolveProgress>(keep);
    failed_ = false;
    return reply;
  }

  int threads_;
  bool across_ranks_;
  bool leads_ = true;
  std::optional<jobs::Worker> worker_;
  bool failed_ = false;
};

class Trainer {
 public:
  static constexpr const char* program = "mesolith-pinn";

  Trainer(int threads, model::Device wanted) : worker_(program, threads) { ask_for(wanted); }
  Trainer(const jobs::SharedWorker& shared, model::Device wanted) : worker_(shared) { ask_for(wanted); }

  model::TrainingResult train(const model::TrainingRequest& request,
                              const std::function<void(const model::Checkpoint&)>& keep) {
    device();
    worker_.send(request);
    return worker_.receive_after<model::TrainingResult>(keep);
  }

  /// The one that the worker has settled on.
  model::Device device() {
    if (!device_) device_ = worker_.receive<model::Device>();
    return *device_;
  }

 private:
  void ask_for(model::Device wanted) {
    worker_.send(wanted);
    // Waiting now is worth it only where the answer can be a refusal.
    if (wanted == model::Device::cuda) device();
  }

  jobs::Worker worker_;
  std::optional<model::Device> device_;
};

/// A run starts those that it needs, unless an earlier run of the same process left them.
struct Workers {
  std::optional<Fem> fem;
  std::optional<Trainer> trainer;
};

}  // namespace mesolith::cli

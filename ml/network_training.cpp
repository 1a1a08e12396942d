#include "ml/network_training.hpp"

#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "kernels/device/tensors.hpp"
#include "kernels/table/stack.hpp"

namespace mesolith::ml {
namespace {

using kernels::Buffer;
using kernels::StackTask;

/// The sequences where the kernels can read them.
class PlacedData {
 public:
  PlacedData(const model::Sequences& data, bool on_gpu) : view_(kernels::view_of(data)) {
    if (!on_gpu) return;
    const auto place = [&]<class Item>(const std::vector<Item>& items) {
      return buffers_.emplace_back(items, true).template as<const Item>();
    };
    view_ = {data.constants,     data.window,       data.advance,     place(data.constant_values),
             place(data.series), place(data.first), place(data.last), place(data.targets),
             place(data.weights)};
  }
  [[nodiscard]] const kernels::SequenceView& view() const { return view_; }

 private:
  kernels::SequenceView view_;
  std::vector<Buffer> buffers_;
};

/// Networks meet the host after an epoch, or after this many passes, which bounds the memory of their tasks.
constexpr int most_passes = 64;

/// One job. Each epoch passes through its shuffled training rows, and then its validation rows.
class Trainee {
 public:
  Trainee(const NetworkJob& job, const model::Sequences& data, const PlacedData& placed, bool on_gpu)
      : job_(job),
        data_(data),
        placed_(placed),
        stack_(kernels::stack_of(job.layers, data)),
        placed_stack_(std::vector{stack_}, on_gpu),
        workspace_(stack_.workspace_size * sizeof(float), on_gpu),
        outputs_(data.targets.size() * sizeof(float), on_gpu),
        state_(3 * stack_.weight_count * sizeof(float), on_gpu),
        gradient_(stack_.weight_count * sizeof(float), on_gpu),
        random_(job.seed, 1),
        order_(job.training) {
    const std::vector<float> weights = kernels::initial_weights(stack_, job.seed);
    state_.assign(std::as_bytes(std::span(weights)));
    base::shuffle(order_, random_);
  }

  [[nodiscard]] bool finished() const {
    return result_.epochs == job_.regime.epochs || stale_ == job_.regime.patience;
  }
  [[nodiscard]] const TrainedNetwork& result() const { return result_; }

  /// Those that need nothing from the host.
  std::vector<StackTask> next_passes() {
    std::vector<StackTask> passes;
    while (passes.size() < most_passes && !epoch_over()) {
      if (trained_ < order_.size()) {
        passes.push_back(pass_over(take(order_, trained_, job_.regime.batch), gradient_.as<float>()));
        passes.back().update = next_update();
      } else {
        passes.push_back(pass_over(take(job_.validation, validated_, kernels::most_batch_rows), nullptr));
      }
      passes.back().seed = static_cast<std::uint32_t>(random_.bits());
    }
    return passes;
  }

  void after_passes() {
    if (epoch_over()) end_epoch();
  }

  /// Runs one pass on the GPU and on the CPU, and changes no weight.
  void check_against_cpu() const {
    std::size_t taken = 0;
    StackTask task = pass_over(take(order_, taken, job_.regime.batch), gradient_.as<float>());
    const Buffer placed_task(std::vector{task}, true);
    kernels::run_on_gpu(placed_task.as<StackTask>(), 1, 1);
    const std::vector<float> weights = state_.floats(stack_.weight_count);
    const std::vector<float> found = gradient_.floats(stack_.weight_count);
    std::vector<float> workspace(stack_.workspace_size);
    std::vector<float> expected(found.size());
    task = {&stack_,         kernels::view_of(data_),
            weights.data(),  workspace.data(),
            expected.data(), nullptr,
            task.huber,      task.seed,
            task.batch};
    kernels::run_on_cpu(task);
    double error = 0;
    double size = 1e-30;
    for (std::size_t i = 0; i < found.size(); ++i) {
      error += std::pow(found[i] - expected[i], 2);
      size += std::pow(expected[i], 2);
    }
    if (!(error <= 1e-4 * size))
      throw base::SystemError("the GPU's gradient differs from the CPU's; use --device cpu");
  }

 private:
  static std::span<const int> take(std::span<const int> rows, std::size_t& taken, std::size_t most) {
    const std::span<const int> some = rows.subspan(taken, std::min(most, rows.size() - taken));
    taken += some.size();
    return some;
  }

  [[nodiscard]] bool epoch_over() const {
    return trained_ == order_.size() && validated_ == job_.validation.size();
  }

  [[nodiscard]] StackTask pass_over(std::span<const int> rows, float* gradient) const {
    return {.stack = placed_stack_.as<kernels::Stack>(),
            .data = placed_.view(),
            .weights = state_.as<float>(),
            .workspace = workspace_.as<float>(),
            .gradient = gradient,
            .outputs = outputs_.as<float>(),
            .huber = job_.regime.huber,
            .batch = kernels::batch_of(rows, data_)};
  }

  kernels::StackUpdate next_update() {
    const Regime& regime = job_.regime;
    const double progress =
        (result_.epochs + static_cast<double>(trained_) / static_cast<double>(order_.size())) / regime.epochs;
    const double rate = regime.rate * (regime.anneal ? 1 - progress : 1);
    return {state_.as<float>(), kernels::AdamStep::at({}, ++steps_, static_cast<float>(rate)),
            static_cast<float>(1 - rate * regime.weight_decay)};
  }

  void end_epoch() {
    trained_ = validated_ = 0;
    ++result_.epochs;
    base::shuffle(order_, random_);
    if (job_.validation.empty()) {
      if (finished()) result_.weights = state_.floats(stack_.weight_count);
    } else {
      const std::vector<float> outputs = outputs_.floats(std::ssize(data_.targets));
      double loss = 0;
      for (const int row : job_.validation)
        loss += std::pow(outputs[row] - data_.targets[row], 2) / static_cast<double>(job_.validation.size());
      stale_ = loss < result_.validation_loss ? 0 : stale_ + 1;
      if (stale_ == 0) result_ = {state_.floats(stack_.weight_count), loss, result_.epochs};
    }
    const auto finite = [](float number) { return std::isfinite(number); };
    if (finished() &&
        (result_.weights.empty() || !std::ranges::all_of(state_.floats(3 * stack_.weight_count), finite)))
      throw base::NumericalError("a network's training gave a NaN");
  }

  const NetworkJob& job_;
  const model::Sequences& data_;
  const PlacedData& placed_;
  kernels::Stack stack_;
  Buffer placed_stack_, workspace_, outputs_;
  /// The weights, and then Adam's two moments.
  Buffer state_;
  Buffer gradient_;
  base::Random random_;
  std::vector<int> order_;
  /// Rows of this epoch.
  std::size_t trained_ = 0, validated_ = 0;
  std::int64_t steps_ = 0;
  int stale_ = 0;
  TrainedNetwork result_;
};

}  // namespace

std::vector<TrainedNetwork> train_together(const model::Sequences& data, std::span<const NetworkJob> jobs,
                                           bool on_gpu) {
  const PlacedData placed(data, on_gpu);
  std::vector<Trainee> trainees;
  trainees.reserve(jobs.size());
  std::vector<Trainee*> active;
  for (const NetworkJob& job : jobs) active.push_back(&trainees.emplace_back(job, data, placed, on_gpu));
  if (on_gpu && !active.empty()) active[0]->check_against_cpu();
  const Buffer placed_tasks(on_gpu ? jobs.size() * most_passes * sizeof(StackTask) : 0, on_gpu);
  std::vector<StackTask> tasks;
  while (!active.empty()) {
    tasks.clear();
    for (Trainee* trainee : active) {
      std::vector<StackTask> passes = trainee->next_passes();
      if (on_gpu) passes.resize(most_passes);
      tasks.insert(tasks.end(), passes.begin(), passes.end());
    }
    if (on_gpu) {
      placed_tasks.assign(std::as_bytes(std::span(tasks)));
      kernels::run_on_gpu(placed_tasks.as<StackTask>(), static_cast<int>(active.size()), most_passes);
    } else {
      for (const StackTask& task : tasks) kernels::run_on_cpu(task);
    }
    for (Trainee* trainee : active) trainee->after_passes();
    std::erase_if(active, [](const Trainee* trainee) { return trainee->finished(); });
  }
  std::vector<TrainedNetwork> results(jobs.size());
  std::transform(trainees.begin(), trainees.end(), results.begin(),
                 [](const Trainee& trainee) { return trainee.result(); });
  return results;
}

std::vector<TrainedNetwork> train_networks(const model::Sequences& data, std::span<const NetworkJob> jobs,
                                           bool on_gpu) {
  if (on_gpu) return train_together(data, jobs, true);
  std::vector<TrainedNetwork> results(jobs.size());
  base::parallel_for(static_cast<int>(jobs.size()),
                     [&](int i) { results[i] = train_together(data, jobs.subspan(i, 1), false)[0]; });
  return results;
}

}  // namespace mesolith::ml

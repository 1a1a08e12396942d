#pragma once

#include <gtest/gtest.h>
#include <ucontext.h>

#include <functional>
#include <limits>

#include "kernels/device/host_memory.hpp"
#include "kernels/pinn/gpu_step.hpp"

/// The interfaces of `kernels/device/runtime.hpp` on the host.
namespace mesolith::tests {

/// Runs one block, with a coroutine for each thread. Each thread goes as far as it can before the next
/// starts, so a missing barrier shows as a wrong result, in one order of the threads or in the other.
class HostThreads {
 public:
  struct Block {
    HostThreads& threads;
    int own, block, blocks;

    [[nodiscard]] int thread() const { return own; }
    [[nodiscard]] int index() const { return block; }
    [[nodiscard]] int count() const { return blocks; }
    [[nodiscard]] float* shared() const { return threads.shared_.data(); }
    void barrier() const { threads.meet(own, threads.block_gate_, kernels::block_threads); }
    [[nodiscard]] kernels::Features swapped(const kernels::Features& values, int mask) const {
      Gate& gate = threads.warp_gates_[own / kernels::warp_threads];
      // A thread can be one shuffle ahead of its partner.
      auto& offers = threads.offers_[gate.openings % 2];
      offers[own] = values;
      threads.meet(own, gate, kernels::warp_threads);
      return offers[own ^ mask];
    }
    static void add(unsigned long long& sum, unsigned long long amount) { sum += amount; }
  };

  void run(const std::function<void(const Block&)>& kernel, int block, int blocks, int shared_floats,
           bool backward) {
    // Shared memory begins with whatever was there.
    shared_.assign(shared_floats, std::numeric_limits<float>::quiet_NaN());
    std::array<bool, kernels::block_threads> started{};
    std::array<bool, kernels::block_threads> ended{};
    int running = 0;
    entry = [&] {
      const int own = running;
      kernel({*this, own, block, blocks});
      ended[own] = true;
      ++progress_;
    };
    for (long before = progress_ - 1; before != progress_;) {
      before = progress_;
      for (int turn = 0; turn < kernels::block_threads; ++turn) {
        running = backward ? kernels::block_threads - 1 - turn : turn;
        if (ended[running]) continue;
        if (!std::exchange(started[running], true)) start(running);
        swapcontext(&scheduler_, &contexts_[running]);
      }
    }
    if (std::ranges::count(ended, false) > 0) throw std::logic_error("some threads never reached a barrier");
  }

 private:
  struct Gate {
    int waiting = 0;
    long openings = 0;
  };

  void start(int thread) {
    ucontext_t& context = contexts_[thread];
    getcontext(&context);
    context.uc_stack = {.ss_sp = &stacks_[thread * stack_bytes], .ss_size = stack_bytes};
    context.uc_link = &scheduler_;
    makecontext(
        &context, [] { entry(); }, 0);
  }

  void meet(int thread, Gate& gate, int size) {
    ++progress_;
    const long opening = gate.openings;
    if (++gate.waiting == size) gate = {0, opening + 1};
    do {
      swapcontext(&contexts_[thread], &scheduler_);
    } while (gate.openings == opening);
  }

  static constexpr std::size_t stack_bytes = 1 << 16;
  static inline std::function<void()> entry;

  std::vector<char> stacks_ = std::vector<char>(kernels::block_threads * stack_bytes);
  std::vector<ucontext_t> contexts_ = std::vector<ucontext_t>(kernels::block_threads);
  ucontext_t scheduler_{};
  std::vector<float> shared_;
  Gate block_gate_;
  std::array<Gate, kernels::block_threads / kernels::warp_threads> warp_gates_;
  std::array<std::array<kernels::Features, kernels::block_threads>, 2> offers_{};
  long progress_ = 0;
};

/// A GPU that runs three blocks at once. The small one has no room for a workspace in shared memory.
template <bool small>
class HostRuntime : public kernels::HostMemory {
 public:
  static inline int launches_recorded = 0;

  static void copy(void* target, const void* source, std::size_t bytes) {
    std::memcpy(target, source, bytes);
  }
  static int most_shared_floats() { return small ? 8000 : 58'000; }
  template <class Kernel>
  static int prepare(int shared_floats) {
    EXPECT_LE(shared_floats, most_shared_floats());
    return 3;
  }
  static void prepare_gemm() {}

  template <class Kernel>
  void launch(const Kernel& kernel, int blocks, int shared_floats) {
    EXPECT_GT(blocks, 0) << "CUDA refuses an empty grid";
    graph_.emplace_back([=, this] {
      for (int block = blocks - 1; block >= 0; --block)
        threads_.run(kernel, block, blocks, shared_floats, small);
    });
  }

  void gemm(const kernels::Gemm& g) {
    EXPECT_GE(g.lda, g.transpose_a ? g.k : g.m);
    EXPECT_GE(g.ldb, g.transpose_b ? g.n : g.k);
    EXPECT_GE(g.ldc, g.m);
    graph_.emplace_back([g] {
      for (int i = 0; i < g.m * g.n; ++i) {
        const int row = i % g.m;
        const int column = i / g.m;
        float& result = g.c[column * g.ldc + row];
        double sum = g.beta == 0 ? 0 : g.beta * result;
        for (int k = 0; k < g.k; ++k) {
          sum += g.a[g.transpose_a ? row * g.lda + k : k * g.lda + row] *
                 g.b[g.transpose_b ? k * g.ldb + column : column * g.ldb + k];
        }
        result = static_cast<float>(sum);
      }
    });
  }

  void record(const auto& launches) {
    launches();
    launches_recorded = static_cast<int>(graph_.size());
  }
  void replay() {
    for (const auto& node : graph_) node();
  }

 private:
  HostThreads threads_;
  std::vector<std::function<void()>> graph_;
};

}  // namespace mesolith::tests

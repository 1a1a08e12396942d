#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/device/gpu.hpp"
#include "model/training.hpp"

/// What the table networks take from LibTorch: memory on a device, and the optimiser. Copies share their
/// tensors.
namespace mesolith::kernels {

class Buffer {
 public:
  /// Filled with zeros.
  Buffer(std::size_t bytes, bool on_gpu);
  template <class Item>
  Buffer(const std::vector<Item>& items, bool on_gpu) : Buffer(std::span(items).size_bytes(), on_gpu) {
    assign(std::as_bytes(std::span(items)));
  }

  void assign(std::span<const std::byte> bytes) const;
  template <class Item>
  [[nodiscard]] Item* as() const {
    return static_cast<Item*>(data());
  }
  [[nodiscard]] std::vector<float> floats(long count) const;

 private:
  [[nodiscard]] void* data() const;

  struct State;
  std::shared_ptr<State> state_;
};

/// Parameters, their gradient and their moments, updated by the fused AdamW.
class Adam {
 public:
  /// The parameters up to each end share a learning rate.
  Adam(std::span<const float> parameters, std::span<const long> group_ends, bool on_gpu);

  /// Both point to the device's memory.
  [[nodiscard]] float* parameters() const;
  [[nodiscard]] float* gradient() const;
  /// `square_memory` is β₂.
  void step(std::span<const double> rates, double square_memory, double weight_decay) const;
  [[nodiscard]] std::vector<float> parameters_on_host() const;
  [[nodiscard]] std::vector<float> gradient_on_host() const;
  [[nodiscard]] bool finite() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// On all threads. Gradients underflow, and denormal numbers would slow every step.
void flush_denormals();

/// Whether both the kernels and LibTorch can use a GPU.
Gpu usable_gpu();

/// Settles `automatic`. Throws SystemError if a GPU is asked for and none can be used.
model::Device choose_device(model::Device wanted);

/// LibTorch's version and BLAS, and the GPU or why there is none.
std::string describe_library();

/// With the GPU's name or the CPU's SIMD level.
std::string device_name(bool on_gpu);

}  // namespace mesolith::kernels

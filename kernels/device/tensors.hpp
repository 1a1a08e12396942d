#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/device/gpu.hpp"
#include "model/training.hpp"

/// What the networks take from LibTorch: devices, and memory on them.
namespace mesolith::kernels {

/// Copies share their memory.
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

#include "kernels/device/tensors.hpp"

#include <ATen/Context.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/api/include/torch/version.h>

#include <iostream>

#include "base/errors.hpp"

namespace mesolith::kernels {

struct Buffer::State {
  at::Tensor words;
};

Buffer::Buffer(std::size_t bytes, bool on_gpu)
    : state_(std::make_shared<State>(State{at::zeros({static_cast<long>(bytes / sizeof(float)) + 1},
                                                     at::TensorOptions(on_gpu ? at::kCUDA : at::kCPU))})) {}

void Buffer::assign(std::span<const std::byte> bytes) const {
  if (bytes.empty()) return;
  const at::Tensor source =
      at::from_blob(const_cast<std::byte*>(bytes.data()), {std::ssize(bytes)}, at::kByte);
  state_->words.view(at::kByte).slice(0, 0, source.numel()).copy_(source);
}

void* Buffer::data() const { return state_->words.data_ptr(); }

std::vector<float> Buffer::floats(long count) const {
  const at::Tensor copy = state_->words.slice(0, 0, count).cpu();
  return {copy.data_ptr<float>(), copy.data_ptr<float>() + count};
}

void flush_denormals() {
#pragma omp parallel
  at::Context::setFlushDenormal(true);
}

Gpu usable_gpu() {
  Gpu gpu = find_gpu();
  if (gpu.usable && !at::hasCUDA()) return {false, "this LibTorch cannot use " + gpu.description};
  return gpu;
}

model::Device choose_device(model::Device wanted) {
  if (wanted == model::Device::cpu) return wanted;
  const Gpu gpu = usable_gpu();
  if (wanted == model::Device::cuda && !gpu.usable) {
    throw base::SystemError("--device cuda needs a GPU, and none can be used: ", gpu.description);
  }
  if (!gpu.usable)
    std::cerr << "--device auto takes the CPU, since no GPU can be used: " + gpu.description + "\n";
  return gpu.usable ? model::Device::cuda : model::Device::cpu;
}

std::string describe_library() {
  const Gpu gpu = usable_gpu();
  return base::text("LibTorch ", TORCH_VERSION, at::hasMKL() ? " with MKL as its BLAS" : "",
                    gpu.usable ? "; GPU: " : "; no GPU: ", gpu.description);
}

std::string device_name(bool on_gpu) {
  return on_gpu ? "cuda (" + usable_gpu().description + ")" : "cpu (" + simd_name() + ")";
}

}  // namespace mesolith::kernels

#include "kernels/device/tensors.hpp"

#include <ATen/Context.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/api/include/torch/version.h>

#include <iostream>

#include "base/errors.hpp"

namespace mesolith::kernels {
namespace {

at::TensorOptions on(bool gpu) { return {gpu ? at::kCUDA : at::kCPU}; }

std::vector<float> on_host(const at::Tensor& tensor) {
  const at::Tensor copy = tensor.cpu();
  return {copy.data_ptr<float>(), copy.data_ptr<float>() + copy.numel()};
}

void copy_into(const at::Tensor& target, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  const at::Tensor source =
      at::from_blob(const_cast<std::byte*>(bytes.data()), {std::ssize(bytes)}, at::kByte);
  target.view(-1).view(at::kByte).slice(0, 0, source.numel()).copy_(source);
}

/// A run of parameters with one learning rate.
struct Group {
  at::Tensor values, gradient, mean, square;
};

}  // namespace

struct Buffer::State {
  at::Tensor words;
};

Buffer::Buffer(std::size_t bytes, bool on_gpu)
    : state_(std::make_shared<State>(
          State{at::zeros({static_cast<long>(bytes / sizeof(float)) + 1}, on(on_gpu))})) {}

void Buffer::assign(std::span<const std::byte> bytes) const { copy_into(state_->words, bytes); }

void* Buffer::data() const { return state_->words.data_ptr(); }

std::vector<float> Buffer::floats(long count) const { return on_host(state_->words.slice(0, 0, count)); }

struct Adam::State {
  /// Three rows: the parameters and the two moments.
  at::Tensor rows;
  at::Tensor gradient, steps;
  std::vector<Group> groups;
};

Adam::Adam(std::span<const float> parameters, std::span<const long> group_ends, bool on_gpu) {
  const auto count = std::ssize(parameters);
  state_ = std::make_shared<State>(
      State{at::zeros({3, count}, on(on_gpu)), at::zeros({count}, on(on_gpu)), at::zeros({}, on(on_gpu))});
  copy_into(state_->rows, std::as_bytes(parameters));
  long first = 0;
  for (const long last : group_ends) {
    const at::Tensor rows = state_->rows.slice(1, first, last);
    state_->groups.push_back({rows[0], state_->gradient.slice(0, first, last), rows[1], rows[2]});
    first = last;
  }
}

float* Adam::parameters() const { return state_->rows.data_ptr<float>(); }

float* Adam::gradient() const { return state_->gradient.data_ptr<float>(); }

void Adam::step(std::span<const double> rates, double square_memory, double weight_decay) const {
  state_->steps.add_(1);
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const auto& [values, gradient, mean, square] = state_->groups[i];
    if (values.numel() == 0) continue;
    at::_fused_adamw_({values}, {gradient}, {mean}, {square}, {}, {state_->steps}, rates[i], 0.9,
                      square_memory, weight_decay, 1e-8, false, false);
  }
}

std::vector<float> Adam::parameters_on_host() const { return on_host(state_->rows[0]); }

std::vector<float> Adam::gradient_on_host() const { return on_host(state_->gradient); }

bool Adam::finite() const { return std::isfinite(state_->rows.sum().item<float>()); }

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

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <memory>
#include <vector>

#include "base/errors.hpp"
#include "kernels/device/gpu.hpp"
#include "kernels/pinn/gpu_trainer.hpp"
#include "kernels/table/stack_pass.hpp"

namespace mesolith::kernels {
namespace {

void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess)
    throw base::SystemError("CUDA failed to ", action, ": ", cudaGetErrorString(status));
}

void check(cublasStatus_t status, const char* action) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw base::SystemError("cuBLAS failed to ", action, ": ", cublasGetStatusString(status));
  }
}

/// The block of `runtime.hpp`.
struct CudaBlock {
  [[nodiscard]] __device__ static int thread() { return static_cast<int>(threadIdx.x); }
  [[nodiscard]] __device__ static int index() { return static_cast<int>(blockIdx.x); }
  [[nodiscard]] __device__ static int count() { return static_cast<int>(gridDim.x); }
  [[nodiscard]] __device__ static float* shared() {
    extern __shared__ float memory[];
    return memory;
  }
  __device__ static void barrier() { __syncthreads(); }
  [[nodiscard]] __device__ static Features swapped(Features values, int mask) {
    for (float& value : values) value = __shfl_xor_sync(~0U, value, mask);
    return values;
  }
  __device__ static void add(unsigned long long& sum, unsigned long long amount) { atomicAdd(&sum, amount); }
};

template <class Kernel>
__global__ void __launch_bounds__(block_threads) run_kernel(const __grid_constant__ Kernel kernel) {
  kernel(CudaBlock());
}

template <class Handle, auto destroy>
struct Destroy {
  void operator()(Handle handle) const { destroy(handle); }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<Handle, destroy>>;

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, 0), "describe the GPU");
  return value;
}

/// The runtime of `runtime.hpp`. Each has a stream of its own, so the trainings of one process run side by
/// side.
class CudaRuntime {
 public:
  CudaRuntime() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
    stream_.reset(stream);
  }

  template <class Item>
  Item* allocate(std::size_t count) {
    const std::size_t bytes = (count + 1) * sizeof(Item);
    void* block = nullptr;
    check(cudaMalloc(&block, bytes), "allocate memory");
    blocks_.emplace_back(block);
    check(cudaMemsetAsync(block, 0, bytes, stream_.get()), "clear memory");
    return static_cast<Item*>(block);
  }

  void copy(void* target, const void* source, std::size_t bytes) const {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream_.get()), "copy memory");
    check(cudaStreamSynchronize(stream_.get()), "finish its work");
  }

  static int most_shared_floats() {
    return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / static_cast<int>(sizeof(float));
  }

  template <class Kernel>
  static int prepare(int shared_floats) {
    // The limit holds for the whole process, so it is set to the most that any training can ask.
    check(cudaFuncSetAttribute(run_kernel<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               most_shared_floats() * static_cast<int>(sizeof(float))),
          "reserve shared memory");
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, run_kernel<Kernel>, block_threads,
                                                        shared_floats * sizeof(float)),
          "fit a kernel");
    return std::max(blocks, 1) * device_attribute(cudaDevAttrMultiProcessorCount);
  }

  template <class Kernel>
  void launch(const Kernel& kernel, int blocks, int shared_floats) {
    run_kernel<<<blocks, block_threads, shared_floats * sizeof(float), stream_.get()>>>(kernel);
    check(cudaGetLastError(), "launch a kernel");
  }

  /// cuBLAS is slow to start, and cannot do so while a graph is recorded.
  void prepare_gemm() {
    constexpr std::size_t workspace_bytes = 32 << 20;
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle), "start");
    blas_.reset(handle);
    check(cublasSetStream(handle, stream_.get()), "take a stream");
    check(cublasSetWorkspace(handle, allocate<char>(workspace_bytes), workspace_bytes), "take memory");
  }

  void gemm(const Gemm& call) {
    const float one = 1;
    check(cublasSgemm(blas_.get(), call.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                      call.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N, call.m, call.n, call.k, &one, call.a,
                      call.lda, call.b, call.ldb, &call.beta, call.c, call.ldc),
          "multiply");
  }

  template <class Launches>
  void record(const Launches& launches) {
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed), "record a step");
    launches();
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(stream_.get(), &graph), "record a step");
    const Owned<cudaGraph_t, cudaGraphDestroy> recorded(graph);
    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiateWithFlags(&ready, graph, 0), "prepare a step");
    graph_.reset(ready);
  }

  void replay() { check(cudaGraphLaunch(graph_.get(), stream_.get()), "launch a step"); }

 private:
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  std::vector<Owned<void*, cudaFree>> blocks_;
  Owned<cublasHandle_t, cublasDestroy> blas_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

/// One block runs one network's passes.
struct StackBlock {
  [[nodiscard]] __device__ static int member() { return static_cast<int>(threadIdx.x); }
  [[nodiscard]] __device__ static int size() { return static_cast<int>(blockDim.x); }
  __device__ static void wait() { __syncthreads(); }
};

constexpr int team_threads = 512;

__global__ void __launch_bounds__(team_threads) run_stack(const StackTask* tasks, int passes) {
  const StackTask* first = tasks + static_cast<long>(blockIdx.x) * passes;
  for (const StackTask* task = first; task < first + passes && task->stack != nullptr; ++task)
    StackPass<ThreadTeam<StackBlock>>(*task).run();
}

}  // namespace

void run_on_gpu(const StackTask* tasks, int networks, int passes) {
  run_stack<<<networks, team_threads>>>(tasks, passes);
  check(cudaGetLastError(), "launch a network");
}

Gpu find_gpu() {
  cudaDeviceProp properties{};
  cudaError_t status = cudaGetDeviceProperties(&properties, 0);
  // This fails on a GPU older than any that the kernels were compiled for.
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, run_kernel<BeginStep>);
  if (status == cudaSuccess) return {true, properties.name};
  cudaGetLastError();
  return {false, cudaGetErrorString(status)};
}

std::unique_ptr<Trainer> cuda_trainer(const Problem& problem, const Schedule& schedule,
                                      const TrainingState& start) {
  return std::make_unique<GpuTrainer<CudaRuntime>>(problem, schedule, start);
}

}  // namespace mesolith::kernels

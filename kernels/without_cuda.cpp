#include "kernels/backend.hpp"
#include "kernels/stack.hpp"
#include "model/errors.hpp"

// Takes the place of cuda_backend.cu where there is no CUDA toolkit.
namespace mesolith::kernels {

Gpu find_gpu() { return {false, "Mesolith was built without CUDA"}; }

std::unique_ptr<Backend> cuda_backend(const Problem& /*problem*/) {
  throw model::SystemError(find_gpu().description);
}

void run_on_gpu(const StackTask* /*tasks*/, int /*count*/) {
  throw model::SystemError(find_gpu().description);
}

}  // namespace mesolith::kernels

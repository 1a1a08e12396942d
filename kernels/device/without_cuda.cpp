#include "base/errors.hpp"
#include "kernels/device/gpu.hpp"
#include "kernels/pinn/trainer.hpp"
#include "kernels/table/stack.hpp"

// Takes the place of cuda_backend.cu where there is no CUDA toolkit.
namespace mesolith::kernels {

Gpu find_gpu() { return {false, "Mesolith was built without CUDA"}; }

std::unique_ptr<Trainer> cuda_trainer(const Problem& /*problem*/, const Schedule& /*schedule*/,
                                      const TrainingState& /*start*/) {
  throw base::SystemError(find_gpu().description);
}

void run_on_gpu(const StackTask* /*tasks*/, int /*networks*/, int /*passes*/) {
  throw base::SystemError(find_gpu().description);
}

}  // namespace mesolith::kernels

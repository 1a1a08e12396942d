add_library(mesolith_kernels pinn/cpu_trainer.cpp pinn/problem.cpp device/product.cpp table/radial.cpp pinn/shape.cpp table/stack.cpp table/stack_cpu.cpp pinn/tiles.cpp)
target_link_libraries(mesolith_kernels PUBLIC mesolith_model OpenMP::OpenMP_CXX hwy::hwy)
# Otherwise a loop with a comparison of floats stays scalar.
target_compile_options(mesolith_kernels PRIVATE -fno-trapping-math)

# Apart from the rest, so that the front program loads no CUDA library.
if(MESOLITH_HAS_CUDA)
  add_library(mesolith_gpu device/cuda_backend.cu)
  # PyTorch brings its own cuBLASLt. Naming the toolkit's has it loaded first, so the pair comes from one place.
  # It must precede CUDA::cublas, which names it too: mold heeds only the first mention.
  target_link_libraries(mesolith_gpu PRIVATE -Wl,--push-state,--no-as-needed,${CUDA_cublasLt_LIBRARY},--pop-state CUDA::cublas)
else()
  add_library(mesolith_gpu device/without_cuda.cpp)
endif()
target_link_libraries(mesolith_gpu PUBLIC mesolith_model)

add_library(mesolith_tensors device/tensors.cpp)
target_link_libraries(mesolith_tensors PUBLIC mesolith_kernels mesolith_gpu PRIVATE LibTorch::LibTorch)

add_library(mesolith_pinn bases.cpp design.cpp guides.cpp history.cpp inversion.cpp modes.cpp predictor.cpp range_samples.cpp sites.cpp tiling.cpp
  timeline.cpp times.cpp training_problem.cpp)
target_link_libraries(mesolith_pinn PUBLIC mesolith_kernels)

# Only training needs LibTorch.
add_library(mesolith_training training.cpp)
target_link_libraries(mesolith_training PUBLIC mesolith_pinn mesolith_tensors)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(mesolith_benchmark name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

mesolith_benchmark(training_step mesolith_training)
mesolith_benchmark(table_networks mesolith_networks)
mesolith_benchmark(train_saved mesolith_training mesolith_validation)
if(NOT MESOLITH_PINN_ONLY)
  mesolith_benchmark(same_mesh mesolith_verification mesolith_io mesolith_solver_libraries)
  mesolith_benchmark(save_problem mesolith_solver mesolith_pinn mesolith_io)
endif()

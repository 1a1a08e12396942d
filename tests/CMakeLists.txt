find_package(GTest REQUIRED)
include(GoogleTest)

function(mesolith_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE MESOLITH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # Two tests run at once, so their threads must not spin, just as the workers' do not.
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600 ENVIRONMENT GOMP_SPINCOUNT=1000 ENVIRONMENT_MODIFICATION OPENBLAS_NUM_THREADS=set:1)
endfunction()

mesolith_tests(pinn_tests
  SOURCES kernels/autograd_test.cpp kernels/gpu_trainer_test.cpp kernels/stack_test.cpp
    ml/network_training_test.cpp pinn/inversion_test.cpp pinn/sites_test.cpp pinn/timeline_test.cpp pinn/training_test.cpp
  LIBRARIES mesolith_networks mesolith_training mesolith_validation LibTorch::LibTorch)

if(NOT MESOLITH_PINN_ONLY)
  find_package(PNG REQUIRED)
  find_package(HDF5 REQUIRED COMPONENTS CXX)
  find_library(SUITESPARSE_CONFIG_LIBRARY suitesparseconfig REQUIRED)
  mesolith_tests(core_tests
    SOURCES io/case_test.cpp io/forms_test.cpp io/fuzz_test.cpp io/readers_test.cpp io/table_test.cpp mesh/packing_test.cpp
      mesh/sections_test.cpp mesh/solids_test.cpp mesh/triangulation_test.cpp model/freundlich_test.cpp model/laws_test.cpp
    LIBRARIES mesolith_jobs mesolith_mesh)
  mesolith_tests(solver_tests
    SOURCES solver/assembler_test.cpp solver/linear_solver_test.cpp solver/estimate_test.cpp solver/exact_test.cpp
      solver/extensions_test.cpp solver/slab_test.cpp solver/solid_test.cpp
      analysis/life_samples_test.cpp analysis/specimens_test.cpp analysis/study_test.cpp
    LIBRARIES mesolith_analysis mesolith_solver mesolith_validation mesolith_solver_libraries ${SUITESPARSE_CONFIG_LIBRARY})
  mesolith_tests(learning_tests
    SOURCES analysis/fib_test.cpp ml/learning_test.cpp ml/scoring_test.cpp ml/shapley_test.cpp
    LIBRARIES mesolith_learning mesolith_analysis)
  mesolith_tests(program_tests
    SOURCES cli/accuracy_test.cpp cli/behaviour_test.cpp cli/cluster_test.cpp cli/features_test.cpp
      cli/fitting_test.cpp cli/folders_test.cpp cli/lab_test.cpp cli/learning_test.cpp cli/life_test.cpp
      cli/network_test.cpp cli/released_test.cpp cli/report_test.cpp cli/sections_test.cpp
      cli/solids_test.cpp cli/storage_test.cpp cli/tables_test.cpp
    LIBRARIES mesolith_io mesolith_gpu mesolith_analysis PNG::PNG ${HDF5_LIBRARIES})
  target_include_directories(program_tests SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
  target_compile_definitions(program_tests PRIVATE MESOLITH_PROGRAM="$<TARGET_FILE:mesolith>"
    MESOLITH_BUILD_DIR="${PROJECT_BINARY_DIR}" MESOLITH_CMAKE="${CMAKE_COMMAND}")
  add_dependencies(program_tests mesolith)
endif()

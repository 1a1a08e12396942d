find_package(deal.II 9.4 REQUIRED HINTS $ENV{DEAL_II_DIR})
if(DEAL_II_VERSION VERSION_LESS 9.5)
  include(${DEAL_II_TARGET_CONFIG})
else()
  set(DEAL_II_TARGET_RELEASE dealii::dealii_release)
endif()
if(NOT DEAL_II_WITH_METIS OR NOT DEAL_II_PETSC_WITH_MUMPS OR NOT DEAL_II_PETSC_WITH_HYPRE)
  message(FATAL_ERROR "Mesolith needs deal.II with METIS, and with a PETSc that has MUMPS and hypre.")
endif()
find_path(CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(CHOLMOD_LIBRARY cholmod REQUIRED)
find_library(AMD_LIBRARY amd REQUIRED)

# Private to the solver and to the tests and benchmarks of its insides.
add_library(mesolith_solver_libraries INTERFACE)
target_include_directories(mesolith_solver_libraries SYSTEM INTERFACE ${CHOLMOD_INCLUDE_DIR} ${DEAL_II_INCLUDE_DIRS})
target_link_libraries(mesolith_solver_libraries
  INTERFACE ${DEAL_II_TARGET_RELEASE} Eigen3::Eigen ${CHOLMOD_LIBRARY} ${AMD_LIBRARY} OpenMP::OpenMP_CXX)

add_library(mesolith_solver
  distributed.cpp recorder.cpp solve.cpp steady.cpp system.cpp
  adaptive/aligned_errors.cpp adaptive/estimator.cpp adaptive/refinement.cpp
  core/algebra.cpp core/assembler.cpp core/cholesky_inverse.cpp core/linear_solver.cpp core/ordering.cpp
  core/petsc_inverse.cpp core/sheets.cpp core/space.cpp core/subtrees.cpp core/two_level_inverse.cpp
  time/implicit_step.cpp time/krylov.cpp time/modal.cpp time/stepping.cpp)
target_link_libraries(mesolith_solver PUBLIC mesolith_mesh PRIVATE mesolith_solver_libraries)

add_library(mesolith_validation comparison.cpp exact.cpp)
target_link_libraries(mesolith_validation PUBLIC mesolith_profiles mesolith_pinn)

if(NOT MESOLITH_PINN_ONLY)
  # Apart from the rest, since it needs the FEM and so runs in the FEM's worker.
  add_library(mesolith_verification solid_checks.cpp verification.cpp)
  target_link_libraries(mesolith_verification PUBLIC mesolith_validation mesolith_solver)
endif()

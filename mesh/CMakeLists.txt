set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
set(CGAL_DATA_DIR "")
find_package(CGAL REQUIRED)
find_package(GEOS 3.10 CONFIG REQUIRED)

add_library(mesolith_mesh
  mesher.cpp sizing.cpp line/slab.cpp solid/box.cpp
  packing/compaction.cpp packing/convex.cpp packing/gradation.cpp packing/packing.cpp packing/particle.cpp
  packing/placement.cpp
  plane/contours.cpp plane/feature_mesh.cpp plane/grading.cpp plane/itz.cpp plane/noding.cpp plane/outlines.cpp plane/quadratic.cpp
  plane/section_mesher.cpp plane/tracing.cpp plane/triangulation.cpp)
target_link_libraries(mesolith_mesh PUBLIC mesolith_model PRIVATE CGAL::CGAL GEOS::geos_c)

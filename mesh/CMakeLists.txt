set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
set(CGAL_DATA_DIR "")
find_package(CGAL REQUIRED)
find_package(GEOS 3.10 CONFIG REQUIRED)

find_path(TETGEN_INCLUDE_DIR tetgen.h REQUIRED)
find_library(TETGEN_LIBRARY tet REQUIRED)

add_library(mesolith_mesh
  feature_mesh.cpp mesher.cpp quadratic.cpp sizing.cpp line/slab.cpp
  packing/compaction.cpp packing/convex.cpp packing/gradation.cpp packing/layers.cpp packing/packing.cpp
  packing/particle.cpp packing/placement.cpp packing/separation.cpp packing/solid_particle.cpp
  plane/contours.cpp plane/grading.cpp plane/itz.cpp plane/noding.cpp plane/outlines.cpp plane/section_mesher.cpp
  plane/tracing.cpp plane/triangulation.cpp
  solid/bodies.cpp solid/box.cpp solid/coatings.cpp solid/cutting.cpp solid/face_triangles.cpp solid/plane_slice.cpp solid/solid_mesher.cpp
  solid/surfaces.cpp solid/tetrahedralisation.cpp)
target_include_directories(mesolith_mesh SYSTEM PRIVATE ${TETGEN_INCLUDE_DIR})
target_link_libraries(mesolith_mesh PUBLIC mesolith_model PRIVATE CGAL::CGAL GEOS::geos_c ${TETGEN_LIBRARY})

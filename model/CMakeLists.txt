add_library(mesolith_model
  basis.cpp case.cpp key_range.cpp line_means.cpp material_keys.cpp physics.cpp ranges.cpp
  geometry/box_tree.cpp geometry/element.cpp geometry/locator.cpp geometry/locator_depths.cpp geometry/mesh.cpp
  geometry/outline.cpp geometry/polyhedron.cpp
  laws/binding.cpp laws/damage.cpp laws/exposure.cpp laws/porosity.cpp laws/reaction.cpp laws/temperature.cpp
  laws/transport.cpp learning/dataset.cpp)
target_link_libraries(mesolith_model PUBLIC mesolith_base)

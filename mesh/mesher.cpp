#include "mesh/mesher.hpp"

#include "mesh/line/slab.hpp"
#include "mesh/plane/contours.hpp"
#include "mesh/plane/section_mesher.hpp"
#include "mesh/solid/solid_mesher.hpp"

namespace mesolith::mesh {

std::unique_ptr<Mesher> mesher_of(const model::Geometry& geometry, const model::Physics& physics) {
  if (geometry.outline.solid()) return std::make_unique<SolidMesher>(geometry, physics);
  return std::make_unique<SectionMesher>(geometry, physics);
}

std::unique_ptr<Mesher> mesher_for(const model::SolveRequest& request) {
  const model::Physics& physics = request.physics;
  if (physics.outline.solid()) return mesher_of(request.geometry, physics);
  auto section = std::make_unique<SectionMesher>(request.geometry, physics);
  if (std::optional<Layers> layers = layers_of(section->triangles(), physics))
    return slab_mesher(std::move(*layers), physics);
  const std::vector<model::Polygon> contours = skin_contours(*section, request);
  return contours.empty() ? std::move(section)
                          : std::make_unique<SectionMesher>(request.geometry, physics, contours);
}

}  // namespace mesolith::mesh

#include "mesh/plane/contours.hpp"

#include <geos_c.h>

#include "mesh/sizing.hpp"

namespace mesolith::mesh {
namespace {

/// One phase's region, in GEOS.
class Region {
 public:
  Region(const Triangles& triangles, int phase) {
    std::vector<GEOSGeometry*> pieces;
    for (int i = 0; i < triangles.count(); ++i) {
      if (triangles.phases[i] != phase) continue;
      const auto [a, b, c, unused] = triangles.simplex(i).points;
      const std::array ring{a.x, a.y, b.x, b.y, c.x, c.y, a.x, a.y};
      GEOSCoordSequence* points = GEOSCoordSeq_copyFromBuffer_r(geos(), ring.data(), 4, 0, 0);
      pieces.push_back(
          GEOSGeom_createPolygon_r(geos(), GEOSGeom_createLinearRing_r(geos(), points), nullptr, 0));
    }
    const Shape all =
        own(GEOSGeom_createCollection_r(geos(), GEOS_GEOMETRYCOLLECTION, pieces.data(), pieces.size()));
    region_ = own(GEOSUnaryUnion_r(geos(), all.get()));
  }

  /// The closed lines at a depth inside it.
  [[nodiscard]] std::vector<model::Polygon> rings_at(double depth_mm) const {
    const Shape inner = own(
        GEOSBufferWithStyle_r(geos(), region_.get(), -depth_mm, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, 2));
    const Shape lines = own(GEOSBoundary_r(geos(), inner.get()));
    std::vector<model::Polygon> rings;
    for (int i = 0; i < GEOSGetNumGeometries_r(geos(), lines.get()); ++i) {
      const GEOSGeometry* line = GEOSGetGeometryN_r(geos(), lines.get(), i);
      // A ring repeats its first point.
      model::Polygon ring(std::max(0, GEOSGeomGetNumPoints_r(geos(), line) - 1));
      for (std::size_t j = 0; j < ring.size(); ++j)
        GEOSCoordSeq_getXY_r(geos(), GEOSGeom_getCoordSeq_r(geos(), line), j, &ring[j].x, &ring[j].y);
      if (!ring.empty()) rings.push_back(std::move(ring));
    }
    return rings;
  }

 private:
  using Shape = std::shared_ptr<GEOSGeometry>;

  [[nodiscard]] GEOSContextHandle_t geos() const { return context_.get(); }
  [[nodiscard]] Shape own(GEOSGeometry* shape) const {
    if (shape == nullptr) throw base::NumericalError("GEOS could not offset the outline of a slow phase");
    return {shape, [context = geos()](GEOSGeometry* owned) { GEOSGeom_destroy_r(context, owned); }};
  }

  std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> context_{GEOS_init_r(), GEOS_finish_r};
  Shape region_;
};

}  // namespace

std::vector<model::Polygon> skin_contours(const SectionMesher& section, const model::SolveRequest& request) {
  const model::Physics& physics = request.physics;
  const Triangles& triangles = section.triangles();
  const double usual = section.mean_ratio();
  const double reach_mm = 6 * front_lengths(physics, usual, request.output_days).last_mm;
  const auto within_reach = [&](model::Point p) { return physics.depth_mm(p) < reach_mm; };
  // Quadratic cells of this share of a front's length hold an error function to the tolerance.
  const double spacing = std::min(1.0, 8 * std::cbrt(request.tolerance));
  std::vector<model::Polygon> contours;
  for (int phase = 0; phase < std::ssize(physics.diffusivity_ratios); ++phase) {
    const double ratio = physics.diffusivity_ratios[phase];
    if (ratio == 0 || ratio > usual / 100 || std::ranges::count(triangles.phases, phase) == 0) continue;
    const FrontLengths fronts = front_lengths(physics, ratio, request.output_days);
    const Region region(triangles, phase);
    for (double depth = 0; depth < 5 * fronts.last_mm;) {
      depth += std::max(spacing * fronts.scale_mm(depth, HUGE_VAL), 100 * model::snap_distance_mm);
      for (model::Polygon& ring : region.rings_at(depth)) {
        if (std::ranges::any_of(ring, within_reach)) contours.push_back(std::move(ring));
      }
    }
  }
  return contours;
}

}  // namespace mesolith::mesh

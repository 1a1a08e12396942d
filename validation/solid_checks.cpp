#include "validation/solid_checks.hpp"

#include <numbers>

#include "mesh/solid/bodies.hpp"
#include "model/case.hpp"
#include "solver/solve.hpp"
#include "solver/steady.hpp"
#include "validation/exact.hpp"

namespace mesolith::validation {
namespace {

using model::Check;
using model::Geometry;

constexpr double tolerance = model::solid_tolerance;
constexpr double sphere_fraction = 0.3;
const double sphere_radius = std::cbrt(0.75 * sphere_fraction / std::numbers::pi);

/// In the middle of the unit cube, with a sphere's volume.
model::Region ball(int phase, double fraction) {
  model::Polyhedron body = mesh::convex_hull(mesh::spread_over_sphere(800));
  const double scale = std::cbrt(fraction / signed_volume(body));
  for (model::Point& vertex : body.vertices) vertex = model::Point{0.5, 0.5, 0.5} + scale * vertex;
  return {phase, {}, body};
}

Check sphere_array(const char* name, std::vector<model::Region> regions, std::vector<model::Coating> coatings,
                   const std::vector<double>& ratios, double exact) {
  const Geometry cell{{{1, 1, 1}}, {"matrix", "sphere", "shell"}, std::move(regions), std::move(coatings)};
  return {name, std::abs(solver::effective_ratios(cell, ratios, tolerance / 2)[0].ratio / exact - 1),
          tolerance};
}

Check bare_spheres(const char* name, double ratio) {
  return sphere_array(name, {ball(1, sphere_fraction)}, {}, {1, ratio, 1},
                      cubic_array(sphere_fraction, ratio));
}

/// A coated sphere acts as a plain one of some other ratio.
Check coated_spheres() {
  const double core = std::pow(1.05, -3);
  return sphere_array("spheres_coated", {ball(2, sphere_fraction / core), ball(1, sphere_fraction)}, {},
                      {1, 0, 10}, cubic_array(sphere_fraction / core, 10 * 2 * (1 - core) / (2 + core)));
}

/// The same with a sheet, whose ratio is 10 or 0.01, and against the true layer. Its thickness is to the
/// radius as 50 µm is to 5 mm.
Check sheeted_spheres(const char* name, double own, double shell) {
  const double core = std::pow(1.01, -3);
  const double contrast = core * (own - shell) / (own + 2 * shell);
  return sphere_array(name, {ball(1, sphere_fraction)},
                      {{.inner = 1, .host = 0, .phase = 2, .thickness_mm = 0.01 * sphere_radius}},
                      {1, own, shell},
                      cubic_array(sphere_fraction / core, shell * (1 + 2 * contrast) / (1 - contrast)));
}

/// Through all faces of a body that is 20 mm wide and high. What it still lacks is a product over its
/// directions.
Check crank_uptake(const char* name, model::Shape shape) {
  const model::Outline outline{{20, 20, 20}, shape};
  constexpr double diffusivity = 1e-5;
  const model::SolveRequest request{.geometry = {outline, {"mortar"}},
                                    .physics = {outline, {diffusivity}, {}, {1}, outline.faces(), 1},
                                    .output_days = {2, 12},
                                    .tolerance = tolerance};
  Check check{name, 0, tolerance};
  for (const model::Snapshot& snapshot : solver::solve(request).outputs) {
    const double fourier = diffusivity * snapshot.time_days * model::seconds_per_day / 100;
    const double lack =
        slab_lack(fourier) * (outline.round() ? cylinder_lack(fourier) : std::pow(slab_lack(fourier), 2));
    check.include(std::abs(snapshot.balance.entered / outline.measure() / (1 - lack) - 1));
  }
  return check;
}

}  // namespace

std::vector<Check> solid_checks() {
  return {bare_spheres("spheres_impermeable", 0),
          bare_spheres("spheres_permeable", 10),
          coated_spheres(),
          sheeted_spheres("spheres_open_itz", 0, 10),
          sheeted_spheres("spheres_tight_itz", 5, 0.01),
          crank_uptake("uptake_cube", model::Shape::rectangle),
          crank_uptake("uptake_cylinder", model::Shape::cylinder)};
}

}  // namespace mesolith::validation

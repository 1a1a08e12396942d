#include "solver/steady.hpp"

#include "base/errors.hpp"
#include "base/progress.hpp"

#include "solver/adaptive/refinement.hpp"
#include "solver/core/assembler.hpp"

namespace mesolith::solver {
namespace {

using model::Face;

Vector steady_field(const System& system, const Vector& load) {
  const Vector held = system.space.on_exposed_face(0);
  LinearSolver solver = system.solver(1e-6);
  Sparse matrix = system.stiffness;
  solver.prepare(matrix);
  return held + solver.solve(load - system.stiffness * held);
}

model::EffectiveRatio effective_ratio(const model::Geometry& geometry, const model::Physics& physics,
                                      double tolerance) {
  const Face face = physics.exposed_faces.front();
  base::Progress progress(base::text("steady flow from the ", model::face_names[static_cast<int>(face)]));
  const std::unique_ptr<mesh::Mesher> mesher = mesh::mesher_of(geometry, physics);
  if (!mesher->joins_faces()) return {};
  const double extent = physics.outline.extent_mm(face);
  mesher->grade({.first_mm = extent, .last_mm = extent}, {});
  Refinement refinement(*mesher, tolerance, tolerance);
  while (true) {
    const System system(refinement.next_space(2 * extent), physics);
    const Vector zero = Vector::Zero(system.size());
    const State state{
        .relative = steady_field(system, zero), .dose = zero, .storage = zero, .reaction = zero};
    const MeshErrors errors = mesh_errors(system, {&state, 1}, {});
    const bool accepted = refinement.accept(errors);
    progress.update(refinement.share_done(), base::text(system.size(), " unknowns"));
    if (!accepted) continue;
    // Under a unit difference the energy equals the flow, and the error of the one is that of the other.
    const double flow = state.relative.dot(system.stiffness * state.relative);
    return {.ratio = std::max(0.0, flow) * extent / physics.outline.face_measure(face),
            .relative_error = errors.worst()};
  }
}

}  // namespace

double steady_error(const model::Mesh& mesh, const model::Physics& physics, const Function& source,
                    const Function& exact) {
  const Space space(mesh, physics);
  const Scalar load = [&](const QuadraturePoint& p) { return source(p.position()); };
  const Vector field = steady_field(System(space, physics), assemble_load(space, {&load, 1}));
  return std::sqrt(integrate(
      space, [&](const QuadraturePoint& p) { return std::pow(p.value_of(field) - exact(p.position()), 2); }));
}

std::vector<model::EffectiveRatio> effective_ratios(const model::Geometry& geometry,
                                                    const std::vector<double>& diffusivity_ratios,
                                                    double tolerance) {
  if (geometry.outline.round())
    throw base::InputError("the effective diffusivity needs a rectangle or a block, with opposite faces");
  const auto between_faces = [&](Face from, Face to) {
    return effective_ratio(
        geometry,
        {.outline = geometry.outline, .diffusivity_ratios = diffusivity_ratios, .exposed_faces = {from, to}},
        tolerance);
  };
  std::vector ratios{between_faces(Face::bottom, Face::top), between_faces(Face::left, Face::right)};
  if (geometry.outline.solid()) ratios.push_back(between_faces(Face::front, Face::back));
  return ratios;
}

}  // namespace mesolith::solver

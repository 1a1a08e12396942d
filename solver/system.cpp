#include "solver/system.hpp"

#include "solver/core/assembler.hpp"
#include "solver/core/sheets.hpp"

namespace mesolith::solver {

System::System(const Space& elements, const model::Physics& laws) : space(elements), physics(laws) {
  const Scalar one = [](const QuadraturePoint&) { return 1.0; };
  const Scalar ratio = [&](const QuadraturePoint& p) { return physics.diffusivity_ratios[p.phase]; };
  const Scalar storage = [&](const QuadraturePoint& p) { return physics.storage.of(p.phase); };
  const Scalar reactive = [&](const QuadraturePoint& p) {
    return storage(p) * physics.aluminate_shares.of(p.phase);
  };
  const bool transfers = physics.conditions.transfer_mm_s > 0;

  Sparse plain_mass;
  std::vector<Form> forms;
  std::vector<Sparse*> targets;
  const auto want = [&](Sparse& matrix, const Term& term) {
    forms.push_back({term});
    targets.push_back(&matrix);
  };
  want(stiffness, {.diffusion = ratio});
  want(mass, {.mass = storage});
  if (physics.storage.traits().active) want(plain_mass, {.mass = one});
  if (physics.aluminate_shares.traits().active) want(uneven_mass, {.mass = reactive});
  if (transfers) want(surface_mass, {.surface = one});
  std::vector<Sparse> matrices = assemble(space, forms);
  for (std::size_t i = 0; i < targets.size(); ++i) targets[i]->swap(matrices[i]);
  surface_mass.prune(0.0);
  if (space.mesh().has_barriers()) {
    const Sparse barriers = barrier_matrix(space.mesh(), physics);
    stiffness += barriers;
    // They keep one pattern.
    for (Sparse* matrix : {&mass, &uneven_mass}) {
      if (matrix->size() > 0) *matrix += 0 * barriers;
    }
  }

  const Vector ones = Vector::Ones(space.size());
  const Sparse& unweighted = plain_mass.size() > 0 ? plain_mass : mass;
  measures = space.completed(unweighted.diagonal());
  measures *= space.sum(space.times(unweighted, ones)) / space.sum(measures);
  capacities = space.times(mass, ones);
  // What should be 0 comes out as rounding, of either sign.
  capacities =
      (capacities.array().abs() < 1e-10 * space.completed(mass.diagonal()).array()).select(0, capacities);
  sorbing_weights = capacities.cwiseMax(0);
  if (space.mesh().dimension == 3) sorbing_weights *= space.sum(capacities) / space.sum(sorbing_weights);
  free = transfers ? ones : space.off_exposed_faces();
}

Sparse System::damaged_stiffness(const Vector& dose) const {
  const model::Mesh& mesh = space.mesh();
  // Cracks open only where the dose is high, and between the nodes it stays under twice their largest.
  std::vector<int> cracked;
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    const double largest = dose(mesh.nodes_of(cell)).cwiseAbs().maxCoeff();
    if (physics.strain_at(mesh.phases[cell], 2 * largest) > physics.damage.threshold_strain)
      cracked.push_back(cell);
  }
  const Scalar gain = [&](const QuadraturePoint& p) {
    return physics.ratio_at(p.phase, p.value_of(dose)) - physics.diffusivity_ratios[p.phase];
  };
  Sparse matrix = stiffness;
  add_cells(matrix, space, {{.diffusion = gain}}, cracked);
  return matrix;
}

LinearSolver System::solver(double accuracy) const {
  return {space, free, choice_for(space, physics.every_law_is(&model::LawTraits::symmetric), accuracy)};
}

}  // namespace mesolith::solver

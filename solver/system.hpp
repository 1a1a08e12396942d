#pragma once

#include "solver/core/linear_solver.hpp"

namespace mesolith::solver {

/// The operators of θ ∂(c + b)/∂τ = ∇·(r ∇c) − θ R / D on a space. The space and the physics must outlive it.
struct System {
  System(const Space& elements, const model::Physics& laws);

  const Space& space;
  const model::Physics& physics;
  /// ∫ r ∇φᵢ·∇φⱼ, without damage.
  Sparse stiffness;
  /// ∫ θ φᵢ φⱼ, in the same pattern.
  Sparse mass;
  /// The same, weighted by each phase's share of aluminate; empty if all are alike.
  Sparse uneven_mass;
  /// ∫ φᵢ φⱼ over the exposed faces, in a pattern of its own; empty unless they have a transfer coefficient.
  Sparse surface_mass;
  /// ∫ θ φᵢ, which is 0 at a triangle's corners and negative at a tetrahedron's.
  Vector capacities;
  /// The same in all, but none negative. An isotherm is integrated at the nodes with these.
  Vector sorbing_weights;
  /// Each node's share of the active length, area or volume. All are positive, so they give a norm.
  Vector measures;
  /// 0 at nodes whose value is prescribed, 1 elsewhere.
  Vector free;

  [[nodiscard]] Eigen::Index size() const { return free.size(); }
  [[nodiscard]] const Sparse& reactive_mass() const { return uneven_mass.size() > 0 ? uneven_mass : mass; }
  /// The stiffness with the damage that a dose has caused.
  [[nodiscard]] Sparse damaged_stiffness(const Vector& dose) const;
  /// For any matrix with the stiffness's pattern. The accuracy counts only if it iterates.
  [[nodiscard]] LinearSolver solver(double accuracy) const;
  [[nodiscard]] bool iterates() const { return choice_for(space, true, 0).multigrid; }
  /// L2
  [[nodiscard]] double norm(const auto& x) const { return std::sqrt(space.dot(measures, x.cwiseAbs2())); }
};

}  // namespace mesolith::solver

#pragma once

#include <functional>

#include "solver/core/space.hpp"

/// The one assembler: for lines, triangles and tetrahedra, for any number of fields, and for any mixture of
/// terms.
namespace mesolith::solver {

/// A quadrature point, as a coefficient sees it.
struct QuadraturePoint {
  const model::Mesh& mesh;
  int cell = 0;
  /// The cell's, or that of a sheet on it.
  int phase = 0;
  /// Of the cell's nodes.
  std::span<const double> shapes;

  [[nodiscard]] model::Point position() const;
  /// Of one among so many fields.
  [[nodiscard]] double value_of(const Vector& values, int field = 0, int fields = 1) const;
};

using Scalar = std::function<double(const QuadraturePoint&)>;

/// How the field u = `column` enters the equation of the field `row`, whose test function is φ. An empty
/// coefficient is 0.
struct Term {
  int row = 0;
  int column = 0;
  /// ∫ a ∇φ·∇u
  Scalar diffusion;
  /// −∫ u v·∇φ, which is not symmetric.
  std::function<model::Point(const QuadraturePoint&)> velocity;
  /// ∫ a φ u
  Scalar mass;
  /// ∫ a φ u over the exposed faces.
  Scalar surface;
};

using Form = std::vector<Term>;

/// A matrix for each form, from one pass over the cells. All have the same pattern.
std::vector<Sparse> assemble(const Space& space, std::span<const Form> forms, int fields = 1);

/// Adds some cells' part of a form to such a matrix, without its terms on faces.
void add_cells(Sparse& matrix, const Space& space, const Form& form, std::span<const int> cells);

/// ∫ f φ, with a source f for each field.
Vector assemble_load(const Space& space, std::span<const Scalar> sources);

/// ∫ f
double integrate(const Space& space, const Scalar& function);

}  // namespace mesolith::solver

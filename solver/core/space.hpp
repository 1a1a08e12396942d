#pragma once

#include <mpi.h>

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "model/geometry/mesh.hpp"
#include "solver/core/algebra.hpp"

namespace mesolith::solver {

/// What deal.II finds at one cell's quadrature points, whose rule is exact to degree 4.
template <int dim>
struct CellValues {
  static constexpr int nodes = model::nodes_per_cell(dim);
  static constexpr int points = std::array{3, 6, 14}[dim - 1];
  /// A row for each shape function, and a column for each point.
  using Table = Eigen::Matrix<double, nodes, points>;

  Table shapes;
  std::array<Table, dim> gradients;
  /// The length, area or volume that each point stands for.
  Eigen::Vector<double, points> weights;
};

/// The same on an exposed face of a cell, for all of that cell's shape functions.
struct FaceValues {
  int cell = 0;
  Eigen::MatrixXd shapes;
  Vector weights;
};

/// Quadratic elements on a mesh's active cells, in one process or shared among ranks. deal.II holds the
/// triangulation, the unknowns and the constraints, and maps the element to each cell and face.
///
/// A vector has a value for each node, or with several fields, all values of one node after another.
class Space {
 public:
  /// With a `team`, each of its ranks must bring the same mesh, with cells enough for all. Throws
  /// NumericalError for a flat or inverted cell.
  Space(model::Mesh mesh, const model::Physics& physics, MPI_Comm team = MPI_COMM_NULL);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  ~Space();

  /// The given mesh, with its active nodes numbered as the unknowns. In a team it has this rank's own cells
  /// and a layer of others', so the rows of its own nodes assemble whole.
  [[nodiscard]] const model::Mesh& mesh() const { return mesh_; }
  [[nodiscard]] Eigen::Index size() const { return mesh_.active_nodes; }
  /// 1 at the nodes of one of the physics' exposed faces, and 0 elsewhere.
  [[nodiscard]] Vector on_exposed_face(int face) const;
  /// 0 at the nodes of any exposed face, and 1 elsewhere.
  [[nodiscard]] Vector off_exposed_faces() const;

  /// It holds until the calling thread asks for another cell.
  template <int dim>
  [[nodiscard]] const CellValues<dim>& cell_values(int cell) const;
  [[nodiscard]] std::vector<FaceValues> exposed_face_values() const;

  /// MPI_COMM_NULL in one process.
  [[nodiscard]] MPI_Comm team() const { return team_; }
  /// A rank's own nodes come first, and the rest are ghosts of other ranks' nodes.
  [[nodiscard]] Eigen::Index own_nodes() const { return own_nodes_; }
  [[nodiscard]] Eigen::Index nodes_of_all_ranks() const { return nodes_of_all_ranks_; }
  /// A node's number among those of all ranks.
  [[nodiscard]] int global_node(int node) const;
  /// On a team's first rank: the owner of each active cell of the given mesh.
  [[nodiscard]] const std::vector<int>& cell_ranks() const { return cell_ranks_; }
  /// On a team's first rank: one field by the given mesh's nodes.
  [[nodiscard]] Vector gathered(const Vector& values) const;

  /// Gives the ghosts their owners' values. This and all below span the ranks.
  [[nodiscard]] Vector completed(Vector values) const;
  [[nodiscard]] Vector times(const Sparse& matrix, const Vector& x) const { return completed(matrix * x); }
  [[nodiscard]] double sum(const auto& values) const {
    double total = values.head(own_part(values.size())).sum();
    add_up({&total, 1});
    return total;
  }
  [[nodiscard]] double dot(const auto& a, const auto& b) const { return sum(a.cwiseProduct(b)); }
  /// Of each column with x.
  [[nodiscard]] Vector dots(const auto& columns, const Vector& x) const {
    const Eigen::Index own = own_part(x.size());
    Vector totals = columns.topRows(own).transpose() * x.head(own);
    add_up({totals.data(), static_cast<std::size_t>(totals.size())});
    return totals;
  }

  /// Replaces each value by its sum over the ranks.
  void add_up(std::span<double> values) const;
  [[nodiscard]] Sparse sum_of_ranks(const Sparse& matrix) const;
  [[nodiscard]] double sum_of_earlier_ranks(double value) const;

 private:
  class Grid;
  template <int dim>
  class GridOf;
  struct Exchange;

  [[nodiscard]] Eigen::Index own_part(Eigen::Index values) const {
    return values == size() ? own_nodes_ : values / size() * own_nodes_;
  }

  model::Mesh mesh_;
  MPI_Comm team_;
  Eigen::Index own_nodes_;
  Eigen::Index nodes_of_all_ranks_;
  std::vector<std::vector<int>> exposed_nodes_;
  std::vector<int> cell_ranks_;
  std::unique_ptr<Exchange> exchange_;
  std::unique_ptr<Grid> grid_;
};

/// Calls body<dim>(), so that a loop over cells can be compiled for its dimension.
template <class Body>
decltype(auto) for_dimension(int dimension, const Body& body) {
  if (dimension == 1) return body.template operator()<1>();
  if (dimension == 2) return body.template operator()<2>();
  return body.template operator()<3>();
}

/// Threads share out `integrate(cell, local)`. `add(cell, local)` follows in the cells' order, one at a time,
/// so sums do not depend on the number of threads.
template <class Local, class Integrate, class Add>
void for_each_cell(std::span<const int> cells, const Local& blank, const Integrate& integrate,
                   const Add& add) {
  constexpr std::ptrdiff_t batch = 128;
#pragma omp parallel if (std::ssize(cells) > 8 * batch)
  {
    std::vector<Local> locals(std::min(batch, std::ssize(cells)), blank);
#pragma omp for ordered schedule(static, 1)
    for (std::ptrdiff_t first = 0; first < std::ssize(cells); first += batch) {
      const std::span<const int> some = cells.subspan(first, std::min(batch, std::ssize(cells) - first));
      for (std::size_t i = 0; i < some.size(); ++i) integrate(some[i], locals[i]);
#pragma omp ordered
      for (std::size_t i = 0; i < some.size(); ++i) add(some[i], locals[i]);
    }
  }
}

}  // namespace mesolith::solver

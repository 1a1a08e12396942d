#include "solver/core/space.hpp"

#include <deal.II/base/multithread_info.h>
#include <deal.II/base/partitioner.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/distributed/fully_distributed_tria.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_simplex_p.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/grid/grid_tools.h>
#include <deal.II/grid/tria_description.h>
#include <deal.II/lac/affine_constraints.h>
#include <deal.II/lac/la_parallel_vector.h>
#include <omp.h>

#include <numeric>

#include "base/errors.hpp"
#include "solver/core/ordering.hpp"
#include "solver/solve.hpp"

namespace mesolith::solver {
namespace {

namespace mpi = dealii::Utilities::MPI;
using Dof = dealii::types::global_dof_index;

/// It orders a cell's unknowns as the mesh orders its nodes.
template <int dim>
const dealii::FiniteElement<dim>& element() {
  static const std::conditional_t<dim == 1, dealii::FE_Q<dim>, dealii::FE_SimplexP<dim>> quadratic(2);
  return quadratic;
}

template <int dim>
const dealii::Mapping<dim>& mapping() {
  return dealii::ReferenceCells::get_simplex<dim>().template get_default_linear_mapping<dim>();
}

template <int dim>
dealii::Quadrature<dim> quadrature() {
  if constexpr (dim <= 1) {
    return dealii::QGauss<dim>(3);
  } else {
    return dealii::QWitherdenVincentSimplex<dim>(2, /*use_odd_order=*/false);
  }
}

template <int dim>
dealii::Point<dim> point_of(model::Point p) {
  const std::array coordinates{p.x, p.y, p.z};
  dealii::Point<dim> point;
  for (int axis = 0; axis < dim; ++axis) point[axis] = coordinates[axis];
  return point;
}

/// deal.II's release build takes an inverted cell without a word, and then gives wrong answers.
template <int dim>
void check_cells(const model::Mesh& mesh) {
  if (mesh.active_cells <= 0) throw base::NumericalError("the mesh has no active cells");
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    const std::span<const int> nodes = mesh.nodes_of(cell);
    const model::Point origin = mesh.nodes[nodes[0]];
    dealii::Tensor<2, dim> edges;
    for (int i = 0; i < dim; ++i) edges[i] = point_of<dim>(mesh.nodes[nodes[i + 1]] - origin);
    if (!(determinant(edges) > 0))
      throw base::NumericalError("the mesh has a flat or inverted cell at (", origin.x, ", ", origin.y, ", ",
                                 origin.z, ") mm");
  }
}

/// The boundary id of an exposed face is 1 + its index, and that of any other boundary is 0.
template <int dim>
void fill(dealii::Triangulation<dim>& triangulation, const model::Mesh& mesh, const model::Physics& physics) {
  std::vector<dealii::Point<dim>> vertices;
  std::vector<int> node_of;
  std::vector<int> vertex_of(mesh.active_nodes, -1);
  std::vector<dealii::CellData<dim>> cells(mesh.active_cells, dealii::CellData<dim>(dim + 1));
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    for (int corner = 0; corner <= dim; ++corner) {
      const int node = mesh.nodes_of(cell)[corner];
      if (vertex_of[node] < 0) {
        vertex_of[node] = vertices.size();
        vertices.push_back(point_of<dim>(mesh.nodes[node]));
        node_of.push_back(node);
      }
      cells[cell].vertices[corner] = vertex_of[node];
    }
  }
  triangulation.create_triangulation(vertices, cells, {});
  for (const auto& cell : triangulation.active_cell_iterators()) {
    for (int side = 0; side <= dim; ++side) {
      if (cell->neighbor_index(side) >= 0) continue;
      model::Point sum;
      for (int corner = 0; corner < dim; ++corner)
        sum = sum + mesh.nodes[node_of[cell->face(side)->vertex_index(corner)]];
      cell->face(side)->set_boundary_id(1 + physics.exposed_face_at((1.0 / dim) * sum));
    }
  }
}

}  // namespace

/// Passes ghosts' values between ranks.
struct Space::Exchange {
  std::shared_ptr<const mpi::Partitioner> layout;
  dealii::LinearAlgebra::distributed::Vector<double> values;
  /// By node, its number in the given mesh.
  std::vector<int> given_nodes;
};

class Space::Grid {
 public:
  virtual ~Grid() = default;
  [[nodiscard]] virtual std::vector<FaceValues> exposed_face_values() const = 0;
};

template <int dim>
class Space::GridOf : public Grid {
 public:
  /// It numbers the space's nodes anew, and finds the exposed ones.
  GridOf(Space& space, const model::Physics& physics) : by_thread_(omp_get_max_threads()) {
    check_cells<dim>(space.mesh_);
    if (space.team_ == MPI_COMM_NULL) {
      fill(*(triangulation_ = std::make_unique<dealii::Triangulation<dim>>()), space.mesh_, physics);
    } else {
      partition(space, physics);
    }
    handler_.reinit(*triangulation_);
    handler_.distribute_dofs(element<dim>());
    std::vector<Dof> dofs;
    std::vector<Dof> of_cell(CellValues<dim>::nodes);
    for (const auto& cell : handler_.active_cell_iterators()) {
      if (cell->is_artificial()) continue;
      cells_.push_back(cell->index());
      cell->get_dof_indices(of_cell);
      dofs.insert(dofs.end(), of_cell.begin(), of_cell.end());
    }
    const std::vector<Dof> dof_of_node =
        space.team_ == MPI_COMM_NULL ? number_for_factoring(space.mesh_, dofs) : keep_own_part(space, dofs);
    for (std::size_t face = 0; face < physics.exposed_faces.size(); ++face) {
      dealii::AffineConstraints<double> constraints;
      dealii::DoFTools::make_zero_boundary_constraints(handler_, face + 1, constraints);
      std::vector<int>& nodes = space.exposed_nodes_.emplace_back();
      for (int node = 0; node < std::ssize(dof_of_node); ++node) {
        if (constraints.is_constrained(dof_of_node[node])) nodes.push_back(node);
      }
    }
  }

  [[nodiscard]] const CellValues<dim>& cell_values(int cell) const {
    std::unique_ptr<Workspace>& workspace = by_thread_.at(omp_get_thread_num());
    if (!workspace) workspace = std::make_unique<Workspace>();
    auto& [source, values] = *workspace;
    source.reinit(iterator_of(cell));
    for (int q = 0; q < values.points; ++q) values.weights[q] = source.JxW(q);
    for (int i = 0; i < values.nodes; ++i) {
      // A shape function's values and gradients lie side by side for all points.
      const double* shapes = &source.shape_value(i, 0);
      const dealii::Tensor<1, dim>* gradients = &source.shape_grad(i, 0);
      for (int q = 0; q < values.points; ++q) {
        values.shapes(i, q) = shapes[q];
        for (int axis = 0; axis < dim; ++axis) values.gradients[axis](i, q) = gradients[q][axis];
      }
    }
    return values;
  }

  [[nodiscard]] std::vector<FaceValues> exposed_face_values() const override {
    dealii::FEFaceValues<dim> source(mapping<dim>(), element<dim>(), quadrature<dim - 1>(),
                                     dealii::update_values | dealii::update_JxW_values);
    std::vector<FaceValues> faces;
    for (int cell = 0; cell < std::ssize(cells_); ++cell) {
      for (int side = 0; side <= dim; ++side) {
        const auto id = iterator_of(cell)->face(side)->boundary_id();
        if (id == 0 || id == dealii::numbers::internal_face_boundary_id) continue;
        source.reinit(iterator_of(cell), side);
        const Eigen::Index points = source.n_quadrature_points;
        faces.push_back({.cell = cell,
                         .shapes = Eigen::MatrixXd::NullaryExpr(
                             CellValues<dim>::nodes, points,
                             [&](Eigen::Index i, Eigen::Index q) { return source.shape_value(i, q); }),
                         .weights = Vector::Map(source.get_JxW_values().data(), points)});
      }
    }
    return faces;
  }

 private:
  struct Workspace {
    dealii::FEValues<dim> source{
        mapping<dim>(), element<dim>(), quadrature<dim>(),
        dealii::update_values | dealii::update_gradients | dealii::update_JxW_values};
    CellValues<dim> values;
  };

  [[nodiscard]] typename dealii::Triangulation<dim>::cell_iterator iterator_of(int cell) const {
    return {triangulation_.get(), 0, cells_[cell]};
  }

  /// The first rank has METIS cut the mesh, and each rank keeps its piece.
  void partition(Space& space, const model::Physics& physics) {
    const auto ranks = static_cast<int>(mpi::n_mpi_processes(space.team_));

    const auto share_out = [&](dealii::Triangulation<dim>& whole, const MPI_Comm&, unsigned) {
      dealii::GridTools::partition_triangulation(ranks, whole);
      for (const auto& cell : whole.active_cell_iterators())
        space.cell_ranks_.push_back(cell->subdomain_id());
    };
    triangulation_ = std::make_unique<dealii::parallel::fullydistributed::Triangulation<dim>>(space.team_);
    triangulation_->create_triangulation(
        dealii::TriangulationDescription::Utilities::create_description_from_triangulation_in_groups<dim,
                                                                                                     dim>(
            [&](dealii::Triangulation<dim>& whole) { fill(whole, space.mesh_, physics); }, share_out,
            space.team_, ranks));
  }

  /// Puts the unknowns in an order that a plane's factors, or a solid's sweeps, can take as it is. Returns
  /// each node's unknown.
  static std::vector<Dof> number_for_factoring(model::Mesh& mesh, const std::vector<Dof>& dofs) {
    const std::vector<int> old_nodes(mesh.connectivity.begin(), mesh.connectivity.begin() + dofs.size());
    const std::vector<model::Point> old_positions(mesh.nodes.begin(), mesh.nodes.begin() + mesh.active_nodes);
    if (std::ranges::max(dofs) + 1 != old_positions.size())
      throw base::NumericalError("the mesh's nodes do not match its cells");
    std::ranges::copy(dofs, mesh.connectivity.begin());
    for (std::size_t i = 0; i < dofs.size(); ++i) mesh.nodes[dofs[i]] = old_positions[old_nodes[i]];
    const std::vector<int> node_of = dim == 3 ? spatial_order(mesh) : elimination_order(mesh);
    std::vector<Dof> dof_of_node(mesh.active_nodes);
    for (std::size_t i = 0; i < dofs.size(); ++i) {
      const int node = mesh.connectivity[i] = node_of[dofs[i]];
      mesh.nodes[node] = old_positions[old_nodes[i]];
      dof_of_node[node] = dofs[i];
    }
    return dof_of_node;
  }

  /// Cuts the space's mesh down to this rank's cells. Returns each node's unknown.
  std::vector<Dof> keep_own_part(Space& space, const std::vector<Dof>& dofs) const {
    std::vector<Dof> sorted = dofs;
    std::ranges::sort(sorted);
    dealii::IndexSet relevant(handler_.n_dofs());
    relevant.add_indices(sorted.begin(), std::unique(sorted.begin(), sorted.end()));
    space.exchange_ = std::make_unique<Exchange>();
    auto& [layout, values, given_nodes] = *space.exchange_;
    layout = std::make_shared<mpi::Partitioner>(handler_.locally_owned_dofs(), relevant, space.team_);
    values.reinit(layout);
    space.own_nodes_ = layout->locally_owned_size();

    const model::Mesh whole = std::move(space.mesh_);
    const auto nodes = static_cast<int>(relevant.n_elements());
    model::Mesh& part = space.mesh_ = {.dimension = dim,
                                       .nodes = std::vector<model::Point>(nodes),
                                       .active_cells = static_cast<int>(cells_.size()),
                                       .active_nodes = nodes};
    given_nodes.resize(nodes);
    std::vector<Dof> dof_of_node(nodes);
    auto dof = dofs.begin();
    for (int cell = 0; cell < part.active_cells; ++cell) {
      const auto given_cell = static_cast<int>(iterator_of(cell)->id().get_coarse_cell_id());
      part.phases.push_back(whole.phases[given_cell]);
      for (const model::Sheet& sheet : whole.sheets_of(given_cell))
        part.sheets.emplace_back(sheet).cell = cell;
      for (const int given_node : whole.nodes_of(given_cell)) {
        const int node = part.connectivity.emplace_back(layout->global_to_local(*dof));
        part.nodes[node] = whole.nodes[given_nodes[node] = given_node];
        dof_of_node[node] = *dof++;
      }
    }
    return dof_of_node;
  }

  std::unique_ptr<dealii::Triangulation<dim>> triangulation_;
  dealii::DoFHandler<dim> handler_;
  /// By the mesh's active cell, its index in the triangulation.
  std::vector<int> cells_;
  mutable std::vector<std::unique_ptr<Workspace>> by_thread_;
};

std::string describe_library() { return "deal.II " DEAL_II_PACKAGE_VERSION; }

Space::Space(model::Mesh mesh, const model::Physics& physics, MPI_Comm team)
    : mesh_(std::move(mesh)),
      team_(team),
      own_nodes_(mesh_.active_nodes),
      nodes_of_all_ranks_(mesh_.active_nodes) {
  // OpenMP has the cores that this process was granted, and deal.II would start threads of its own beside
  // them.
  if (dealii::MultithreadInfo::n_threads() > 1) dealii::MultithreadInfo::set_thread_limit(1);
  for_dimension(mesh_.dimension, [&]<int dim> { grid_ = std::make_unique<GridOf<dim>>(*this, physics); });
}

Space::~Space() = default;

Vector Space::on_exposed_face(int face) const {
  Vector marks = Vector::Zero(size());
  marks(exposed_nodes_.at(face)).setOnes();
  return completed(marks);
}

Vector Space::off_exposed_faces() const {
  Vector marks = Vector::Ones(size());
  for (const std::vector<int>& nodes : exposed_nodes_) marks(nodes).setZero();
  return completed(marks);
}

template <int dim>
const CellValues<dim>& Space::cell_values(int cell) const {
  return static_cast<const GridOf<dim>&>(*grid_).cell_values(cell);
}

template const CellValues<1>& Space::cell_values(int) const;
template const CellValues<2>& Space::cell_values(int) const;
template const CellValues<3>& Space::cell_values(int) const;

std::vector<FaceValues> Space::exposed_face_values() const { return grid_->exposed_face_values(); }

int Space::global_node(int node) const { return exchange_ ? exchange_->layout->local_to_global(node) : node; }

Vector Space::gathered(const Vector& values) const {
  Vector own = Vector::Zero(nodes_of_all_ranks_);
  for (Eigen::Index node = 0; node < own_nodes_; ++node) own[exchange_->given_nodes[node]] = values[node];
  Vector all(mpi::this_mpi_process(team_) == 0 ? own.size() : 0);
  MPI_Reduce(own.data(), all.data(), own.size(), MPI_DOUBLE, MPI_SUM, 0, team_);
  return all;
}

Vector Space::completed(Vector values) const {
  if (!exchange_) return values;
  auto by_field = values.reshaped(values.size() / size(), size());
  for (auto field : by_field.rowwise()) {
    for (const auto& [first, last] : exchange_->layout->import_indices()) {
      for (Eigen::Index node = first; node < last; ++node)
        exchange_->values.local_element(node) = field[node];
    }
    exchange_->values.update_ghost_values();
    for (Eigen::Index node = own_nodes_; node < size(); ++node)
      field[node] = exchange_->values.local_element(node);
  }
  return values;
}

Sparse Space::sum_of_ranks(const Sparse& matrix) const {
  if (!exchange_) return matrix;
  using Entry = Eigen::Triplet<double>;
  std::vector<Entry> own;
  for (int row = 0; row < matrix.rows(); ++row) {
    for (Sparse::InnerIterator entry(matrix, row); entry; ++entry)
      own.emplace_back(row, entry.index(), entry.value());
  }
  const auto bytes = static_cast<int>(own.size() * sizeof(Entry));
  std::vector<int> sizes(mpi::n_mpi_processes(team_));
  MPI_Allgather(&bytes, 1, MPI_INT, sizes.data(), 1, MPI_INT, team_);
  std::vector<int> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  std::vector<Entry> entries(starts.back() / sizeof(Entry));
  MPI_Allgatherv(own.data(), bytes, MPI_BYTE, entries.data(), sizes.data(), starts.data(), MPI_BYTE, team_);
  return matrix_of(matrix.rows(), matrix.cols(), entries);
}

double Space::sum_of_earlier_ranks(double value) const {
  double total = value;
  if (exchange_) MPI_Scan(&value, &total, 1, MPI_DOUBLE, MPI_SUM, team_);
  return total - value;
}

void Space::add_up(std::span<double> values) const {
  if (exchange_) MPI_Allreduce(MPI_IN_PLACE, values.data(), values.size(), MPI_DOUBLE, MPI_SUM, team_);
}

}  // namespace mesolith::solver

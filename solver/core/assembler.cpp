#include "solver/core/assembler.hpp"

#include <algorithm>

#include "base/statistics.hpp"
#include "solver/core/sheets.hpp"

namespace mesolith::solver {
namespace {

int fields_of(const Sparse& matrix, const Space& space) {
  return static_cast<int>(matrix.rows() / space.size());
}

template <class Values>
QuadraturePoint point_of(const Space& space, int cell, const Values& values, Eigen::Index q) {
  return {.mesh = space.mesh(),
          .cell = cell,
          .phase = space.mesh().phases[cell],
          .shapes = {values.shapes.col(q).data(), static_cast<std::size_t>(values.shapes.rows())}};
}

/// Each point's weight times the coefficient there.
template <class Values>
auto weighted(const Scalar& coefficient, const Space& space, int cell, const Values& values) {
  auto weights = values.weights;
  for (Eigen::Index q = 0; q < weights.size(); ++q)
    weights[q] *= coefficient(point_of(space, cell, values, q));
  return weights;
}

/// One term on one cell, and where that goes among a matrix's values.
template <int dim>
struct Block {
  static constexpr int nodes = CellValues<dim>::nodes;

  Eigen::Matrix<double, nodes, nodes> entries;
  Eigen::Matrix<int, nodes, nodes> slots;

  using Table = typename CellValues<dim>::Table;

  void add(const Table& tests, const auto& weights, const Table& trials) {
    entries += Table(tests * weights.asDiagonal()).lazyProduct(trials.transpose());
  }

  void add_sheet(const Term& term, const Space& space, const model::Sheet& sheet, const SheetValues& values) {
    const auto excess = [&](const Scalar& coefficient, bool of_gradients) {
      const auto at = [&](const QuadraturePoint& host) {
        return values.excess(coefficient({host.mesh, host.cell, sheet.phase, host.shapes}), coefficient(host),
                             of_gradients);
      };
      return weighted(std::ref(at), space, sheet.cell, values);
    };
    if (term.mass) add(values.shapes, excess(term.mass, false), values.shapes);
    if (!term.diffusion) return;
    const auto weights = excess(term.diffusion, true);
    for (int axis = 0; axis < 2; ++axis) add(values.gradients[axis], weights, values.gradients[axis]);
  }

  void integrate(const Term& term, const Space& space, int cell, const CellValues<dim>& values) {
    entries.setZero();
    if (term.mass) add(values.shapes, weighted(term.mass, space, cell, values), values.shapes);
    if (term.diffusion) {
      const auto weights = weighted(term.diffusion, space, cell, values);
      for (const Table& gradients : values.gradients) add(gradients, weights, gradients);
    }
    if (!term.velocity) return;
    Eigen::Matrix<double, CellValues<dim>::points, 3> flows;
    for (int q = 0; q < values.points; ++q) {
      const model::Point flow = -values.weights[q] * term.velocity(point_of(space, cell, values, q));
      flows.row(q) << flow.x, flow.y, flow.z;
    }
    for (int axis = 0; axis < dim; ++axis) add(values.gradients[axis], flows.col(axis), values.shapes);
  }

  void locate(const Term& term, const Sparse& pattern, int fields, std::span<const int> cell_nodes) {
    for (int i = 0; i < nodes; ++i) {
      for (int j = 0; j < nodes; ++j)
        slots(i, j) =
            slot_of(pattern, fields * cell_nodes[i] + term.row, fields * cell_nodes[j] + term.column);
    }
  }

  void add_to(Sparse& matrix) const {
    for (int i = 0; i < entries.size(); ++i) matrix.valuePtr()[slots(i)] += entries(i);
  }
};

/// A term with the matrix that it adds to.
struct Target {
  const Term* term;
  Sparse* matrix;
};

template <int dim>
void add_cell_terms(const Space& space, const std::vector<Target>& targets, std::span<const int> cells) {
  using Blocks = std::vector<Block<dim>>;
  const Sparse& pattern = *targets.front().matrix;
  const int fields = fields_of(pattern, space);
  const auto integrate = [&](int cell, Blocks& blocks) {
    const CellValues<dim>& values = space.cell_values<dim>(cell);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      blocks[i].integrate(*targets[i].term, space, cell, values);
      // With one field, all terms of a cell go to the same places.
      if (i > 0 && fields == 1) {
        blocks[i].slots = blocks[0].slots;
      } else {
        blocks[i].locate(*targets[i].term, pattern, fields, space.mesh().nodes_of(cell));
      }
    }
    if constexpr (dim == 3) {
      for (const model::Sheet& sheet : space.mesh().sheets_of(cell)) {
        const SheetValues on_sheet(space.mesh(), sheet);
        for (std::size_t i = 0; i < targets.size(); ++i)
          blocks[i].add_sheet(*targets[i].term, space, sheet, on_sheet);
      }
    }
  };
  for_each_cell(cells, Blocks(targets.size()), integrate, [&](int /*cell*/, const Blocks& blocks) {
    for (std::size_t i = 0; i < targets.size(); ++i) blocks[i].add_to(*targets[i].matrix);
  });
}

template <int dim>
void add_face_terms(const Space& space, const std::vector<Target>& targets) {
  for (const auto& [term, matrix] : targets) {
    if (!term->surface) continue;
    for (const FaceValues& face : space.exposed_face_values()) {
      Block<dim> block;
      block.entries = face.shapes * weighted(term->surface, space, face.cell, face).asDiagonal() *
                      face.shapes.transpose();
      block.locate(*term, *matrix, fields_of(*matrix, space), space.mesh().nodes_of(face.cell));
      block.add_to(*matrix);
    }
  }
}

}  // namespace

model::Point QuadraturePoint::position() const {
  model::Point sum;
  for (std::size_t i = 0; i < shapes.size(); ++i) sum = sum + shapes[i] * mesh.nodes[mesh.nodes_of(cell)[i]];
  return sum;
}

double QuadraturePoint::value_of(const Vector& values, int field, int fields) const {
  const std::span<const int> nodes = mesh.nodes_of(cell);
  double sum = 0;
  for (std::size_t i = 0; i < shapes.size(); ++i) sum += shapes[i] * values[fields * nodes[i] + field];
  return sum;
}

std::vector<Sparse> assemble(const Space& space, std::span<const Form> forms, int fields) {
  const model::Mesh& mesh = space.mesh();
  std::vector<int> unknowns;
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    for (const int node : mesh.nodes_of(cell)) {
      for (int field = 0; field < fields; ++field) unknowns.push_back(fields * node + field);
    }
  }
  std::vector<Sparse> matrices(
      forms.size(),
      pattern_of(unknowns, fields * model::nodes_per_cell(mesh.dimension), fields * space.size()));
  std::vector<Target> targets;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    for (const Term& term : forms[i]) targets.push_back({&term, &matrices[i]});
  }
  for_dimension(mesh.dimension, [&]<int dim> {
    add_cell_terms<dim>(space, targets, base::counting(mesh.active_cells));
    add_face_terms<dim>(space, targets);
  });
  return matrices;
}

void add_cells(Sparse& matrix, const Space& space, const Form& form, std::span<const int> cells) {
  std::vector<Target> targets;
  targets.reserve(form.size());
  for (const Term& term : form) targets.push_back({&term, &matrix});
  for_dimension(space.mesh().dimension, [&]<int dim> { add_cell_terms<dim>(space, targets, cells); });
}

Vector assemble_load(const Space& space, std::span<const Scalar> sources) {
  Eigen::MatrixXd load = Eigen::MatrixXd::Zero(std::ssize(sources), space.size());
  for_dimension(space.mesh().dimension, [&]<int dim> {
    for (int cell = 0; cell < space.mesh().active_cells; ++cell) {
      const CellValues<dim>& values = space.cell_values<dim>(cell);
      for (int field = 0; field < load.rows(); ++field)
        load(field, space.mesh().nodes_of(cell)) +=
            (values.shapes * weighted(sources[field], space, cell, values)).transpose();
    }
  });
  return space.completed(load.reshaped());
}

// The shape functions add up to 1.
double integrate(const Space& space, const Scalar& function) {
  return space.sum(assemble_load(space, {&function, 1}));
}

}  // namespace mesolith::solver

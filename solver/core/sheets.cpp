#include "solver/core/sheets.hpp"

namespace mesolith::solver {
namespace {

using Column = Eigen::Map<const Eigen::Vector<double, CellValues<3>::nodes>>;

}  // namespace

SheetValues::SheetValues(const model::Mesh& mesh, const model::Sheet& sheet)
    : CellValues(), room_(mesh.room_in(sheet.cell)) {
  const model::Simplex cell = mesh.simplex(sheet.cell);
  const std::array<model::Point, 4> slopes = cell.gradients();
  const model::Simplex side = cell.side(sheet.side);
  const model::Point first = unit(side.edge_to(1));
  const model::Point second = unit(vector_product(vector_product(first, side.edge_to(2)), first));
  const std::array rates{model::Simplex::rates_along(slopes, first),
                         model::Simplex::rates_along(slopes, second)};
  shapes.setZero();
  weights.setZero();
  for (Table& table : gradients) table.setZero();
  const double volume = mesh.volume_of(sheet);
  int q = 0;
  for (const model::QuadraturePoint& point : model::quadrature_rule(2, 4)) {
    const model::CornerWeights at = model::on_side(3, sheet.side, point.at);
    shapes.col(q) = Column(model::shape_values(3, at).data());
    for (int axis = 0; axis < 2; ++axis)
      gradients[axis].col(q) = Column(model::shape_slopes(3, at, rates[axis]).data());
    weights[q++] = point.weight * volume;
  }
}

Barrier::Barrier(const model::Mesh& mesh, const model::Physics& physics, const model::Sheet& sheet) {
  // The host that it displaces is still counted in the cell.
  const double own = physics.diffusivity_ratios[sheet.phase];
  const double conductance = own / sheet.thickness_mm /
                             std::max(1 - own / physics.diffusivity_ratios[mesh.phases[sheet.cell]], 1e-3);
  const model::Simplex side = mesh.simplex(sheet.cell).side(sheet.side);
  const std::span<const model::QuadraturePoint> rule = model::quadrature_rule(2, 4);
  for (FaceValues& face : sides) {
    face = {&face == sides.data() ? sheet.cell : sheet.cell_behind,
            Eigen::MatrixXd(CellValues<3>::nodes, rule.size()), Vector(rule.size())};
    for (int q = 0; q < std::ssize(rule); ++q) {
      face.shapes.col(q) =
          Column(model::shape_values(3, mesh.simplex(face.cell).weights_at(side.at(rule[q].at))).data());
      face.weights[q] = conductance * side.measure() * rule[q].weight;
    }
  }
}

Sparse barrier_matrix(const model::Mesh& mesh, const model::Physics& physics) {
  std::vector<Eigen::Triplet<double>> entries;
  for (const model::Sheet& sheet : mesh.sheets) {
    if (sheet.cell_behind < 0) continue;
    const auto [here, behind] = Barrier(mesh, physics, sheet).sides;
    std::vector<int> nodes(mesh.nodes_of(here.cell).begin(), mesh.nodes_of(here.cell).end());
    std::ranges::copy(mesh.nodes_of(behind.cell), std::back_inserter(nodes));
    Eigen::MatrixXd jumps(nodes.size(), here.weights.size());
    jumps << here.shapes, -behind.shapes;
    const Eigen::MatrixXd local = jumps * here.weights.asDiagonal() * jumps.transpose();
    // Nodes off the sheet have only rounding there.
    const auto on_sheet = [&](int i) { return jumps.row(i).norm() > 1e-3; };
    for (int i = 0; i < local.rows(); ++i) {
      for (int j = 0; j < local.cols() && on_sheet(i); ++j) {
        if (on_sheet(j)) entries.emplace_back(nodes[i], nodes[j], local(i, j));
      }
    }
  }
  return matrix_of(mesh.active_nodes, mesh.active_nodes, entries);
}

}  // namespace mesolith::solver

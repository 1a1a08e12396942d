#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/geometry/simplex.hpp"
#include "model/physics.hpp"

namespace mesolith::model {

/// A point of a mesh in local coordinates.
struct MeshPoint {
  int cell = 0;
  CornerWeights at{};
};

/// A solid's ITZ is too thin for cells of its own, and lies on a side of a cell, whose phase it displaces
/// there. It stores, reacts and conducts along itself as its own phase does.
struct Sheet {
  int cell = 0;
  int side = 0;
  int phase = 0;
  /// If it resists the flow into an active cell behind it, that cell, which then has nodes of its own.
  int cell_behind = -1;
  double thickness_mm = 0;
};

/// Quadratic lines, triangles or tetrahedra over the whole specimen. The active cells, which the species can
/// reach, and their nodes come first. Active cells share nodes only through common sides, so nothing leaks
/// where two aggregates touch.
struct Mesh {
  int dimension = 2;
  std::vector<Point> nodes;
  /// The nodes of each cell in turn.
  std::vector<int> connectivity;
  /// By cell.
  std::vector<int> phases;
  int active_cells = 0;
  int active_nodes = 0;
  /// In the order of their cells.
  std::vector<Sheet> sheets;

  [[nodiscard]] int cell_count() const { return static_cast<int>(phases.size()); }
  [[nodiscard]] std::span<const int> nodes_of(int cell) const {
    const auto count = static_cast<std::size_t>(nodes_per_cell(dimension));
    return {connectivity.data() + count * cell, count};
  }
  std::span<int> nodes_of(int cell) {
    const auto count = static_cast<std::size_t>(nodes_per_cell(dimension));
    return {connectivity.data() + count * cell, count};
  }
  [[nodiscard]] std::span<const Sheet> sheets_of(int cell) const {
    return std::ranges::equal_range(sheets, cell, {}, &Sheet::cell);
  }

  [[nodiscard]] bool has_barriers() const {
    return std::ranges::any_of(sheets, [](const Sheet& sheet) { return sheet.cell_behind >= 0; });
  }

  [[nodiscard]] Simplex simplex(int cell) const {
    Simplex corners{dimension};
    for (int corner = 0; corner <= dimension; ++corner)
      corners.points[corner] = nodes[nodes_of(cell)[corner]];
    return corners;
  }
  [[nodiscard]] double volume_of(const Sheet& sheet) const {
    return sheet.thickness_mm * simplex(sheet.cell).side(sheet.side).measure();
  }
  /// A cell's volume over that of all its sheets.
  [[nodiscard]] double room_in(int cell) const {
    double taken = 0;
    for (const Sheet& sheet : sheets_of(cell)) taken += volume_of(sheet);
    return simplex(cell).measure() / taken;
  }
  [[nodiscard]] MeshPoint centre_of(int cell) const {
    MeshPoint centre{cell};
    std::fill_n(centre.at.begin(), dimension + 1, 1.0 / (dimension + 1));
    return centre;
  }
  [[nodiscard]] Point position(const MeshPoint& p) const { return simplex(p.cell).at(p.at); }
  /// A field holds a value per active node, and is 0 in every other cell.
  [[nodiscard]] double value(std::span<const double> field, const MeshPoint& p) const;
  [[nodiscard]] Point gradient(std::span<const double> field, const MeshPoint& p) const;

  MESOLITH_FIELDS(dimension, nodes, connectivity, phases, active_cells, active_nodes, sheets)
};

/// A side of the active cells, as each of its two cells knows it. `other_cell` is −1 on their boundary.
struct Facet {
  int cell = -1;
  int side = 0;
  int other_cell = -1;
  int other_side = 0;
  bool exposed = false;
};

std::vector<Facet> active_facets(const Mesh& mesh, const Physics& physics);

/// For side i of cell k, at k · (dimension + 1) + i: the same number of the side that meets it, or −1.
/// `corners` has `stride` numbers for each cell, its corners first.
std::vector<int> facing_sides(int dimension, std::span<const int> corners, int stride);

/// One for each active node. It lies a hair inside a cell, so that a node where two aggregates touch is found
/// on its own side.
std::vector<MeshPoint> points_at_nodes(const Mesh& mesh);

/// The length, area or volume of each phase.
std::vector<double> phase_measures(const Mesh& mesh, int phase_count);

/// The diffusivity ratio averaged over the permeable phases.
double mean_ratio(const Mesh& mesh, const Physics& physics);

}  // namespace mesolith::model

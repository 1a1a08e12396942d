#pragma once

#include "mesh/cells.hpp"

/// Ways to make tetrahedra finer. Each keeps the old vertices' numbers, and leaves the neighbours to be
/// found.
namespace mesolith::mesh {

/// Halves edges, each given by its two vertices. Any set of edges leaves whole sides facing each other.
void halve_edges(Tetrahedra& cells, std::vector<std::array<int, 2>> edges);

/// Cuts the cells along ascending levels of a depth, which is given at the vertices. That leaves flat cells,
/// which resolve a thin front with few unknowns.
void cut_at_levels(Tetrahedra& cells, std::span<const double> depths, std::span<const double> levels);

void find_neighbours(Tetrahedra& cells);

}  // namespace mesolith::mesh

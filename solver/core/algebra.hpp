#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <span>

namespace mesolith::solver {

using Vector = Eigen::VectorXd;
/// By rows, which is the product that Eigen threads and the layout that PETSc takes.
using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

inline std::span<const double> span_of(const Vector& x) {
  return {x.data(), static_cast<std::size_t>(x.size())};
}

/// A square matrix of zeros that couples the unknowns of each cell. `unknowns` has `per_cell` of them for
/// each cell in turn.
Sparse pattern_of(std::span<const int> unknowns, int per_cell, Eigen::Index size);

/// Entries at one place add up.
Sparse matrix_of(Eigen::Index rows, Eigen::Index columns, std::span<const Eigen::Triplet<double>> entries);

/// a x + b y, for matrices of one pattern. That is then read only once.
Vector sum_of_products(const Sparse& a, const Vector& x, const Sparse& b, const Vector& y);

/// Where an entry of the pattern lies among a matrix's values.
inline int slot_of(const Sparse& pattern, int row, int column) {
  int slot = pattern.outerIndexPtr()[row];
  while (pattern.innerIndexPtr()[slot] != column) ++slot;
  return slot;
}

}  // namespace mesolith::solver

#include "solver/core/algebra.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace mesolith::solver {

Sparse pattern_of(std::span<const int> unknowns, int per_cell, Eigen::Index size) {
  // The cells around unknown i are cells[starts[i]] … cells[starts[i + 1] − 1].
  std::vector<int> starts(size + 2);
  for (const int unknown : unknowns) ++starts[unknown + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> cells(unknowns.size());
  for (int cell = 0; cell < std::ssize(unknowns) / per_cell; ++cell) {
    for (const int unknown : unknowns.subspan(cell * per_cell, per_cell)) cells[starts[unknown + 1]++] = cell;
  }

  std::vector<int> seen_by(size);
  const auto for_each_pair = [&](const auto& visit) {
    std::ranges::fill(seen_by, -1);
    for (int column = 0; column < size; ++column) {
      for (int at = starts[column]; at < starts[column + 1]; ++at) {
        for (const int row : unknowns.subspan(cells[at] * per_cell, per_cell)) {
          if (std::exchange(seen_by[row], column) != column) visit(row, column);
        }
      }
    }
  };
  // Columns come in ascending order, so each row fills up sorted.
  Sparse matrix(size, size);
  const std::span rows(matrix.outerIndexPtr(), size + 1);
  for_each_pair([&](int row, int /*column*/) { ++rows[row + 1]; });
  std::partial_sum(rows.begin(), rows.end(), rows.begin());
  matrix.resizeNonZeros(rows.back());
  std::vector<int> next(rows.begin(), rows.end());
  for_each_pair([&](int row, int column) { matrix.innerIndexPtr()[next[row]++] = column; });
  matrix.coeffs().setZero();
  return matrix;
}

Sparse matrix_of(Eigen::Index rows, Eigen::Index columns, std::span<const Eigen::Triplet<double>> entries) {
  Sparse matrix(rows, columns);
  if (rows > 0 && columns > 0) matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

Vector sum_of_products(const Sparse& a, const Vector& x, const Sparse& b, const Vector& y) {
  Vector sums(a.rows());
  const int* starts = a.outerIndexPtr();
  const int* columns = a.innerIndexPtr();
#pragma omp parallel for if (a.rows() > 4000)
  for (Eigen::Index row = 0; row < a.rows(); ++row) {
    double sum = 0;
    for (int slot = starts[row]; slot < starts[row + 1]; ++slot)
      sum += a.valuePtr()[slot] * x[columns[slot]] + b.valuePtr()[slot] * y[columns[slot]];
    sums[row] = sum;
  }
  return sums;
}

}  // namespace mesolith::solver

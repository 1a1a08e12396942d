#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "solver/core/linear_solver.hpp"

namespace mesolith::solver {
namespace {

/// Gauss and Seidel's sweeps over the first rows of a symmetric matrix. Those are cut into runs that threads
/// sweep side by side, and the result does not depend on how many threads there are.
class Sweeps {
 public:
  Sweeps(const Sparse& matrix, Eigen::Index rows)
      : matrix_(matrix), rows_(rows), inverse_diagonal_(rows), spans_(rows) {
    for_each_run([&](int begin, int end) {
      for (int row = begin; row < end; ++row) {
        const int* first = columns_ + starts_[row];
        const int* last = columns_ + starts_[row + 1];
        const auto slot = [&](int column) {
          return static_cast<int>(std::lower_bound(first, last, column) - columns_);
        };
        spans_[row] = {slot(begin), slot(row), slot(end)};
        // What other runs do meanwhile is damped, or the sweeps could diverge.
        double diagonal = values_[slot(row)];
        for (int at = starts_[row]; at < starts_[row + 1]; ++at)
          diagonal += columns_[at] < begin || columns_[at] >= end ? std::abs(values_[at]) / 2 : 0;
        inverse_diagonal_[row] = 1 / diagonal;
      }
    });
  }

  /// From zero.
  [[nodiscard]] Vector forward(const Vector& load) const {
    Vector x = Vector::Zero(load.size());
    for_each_run([&](int begin, int end) {
      for (int row = begin; row < end; ++row)
        x[row] = (load[row] - sum(spans_[row].begin, spans_[row].diagonal, x)) * inverse_diagonal_[row];
    });
    return x;
  }

  /// What that leaves of the load. The entries that it has used already are not read again.
  [[nodiscard]] Vector left_by_forward(const Vector& x) const {
    Vector left(rows_);
    for_each_run([&](int begin, int end) {
      for (int row = begin; row < end; ++row)
        left[row] = x[row] / inverse_diagonal_[row] - sum(starts_[row], spans_[row].begin, x) -
                    sum(spans_[row].diagonal, starts_[row + 1], x);
    });
    return left;
  }

  [[nodiscard]] Vector backward(const Vector& load, const Vector& before) const {
    Vector x = before;
    for_each_run([&](int begin, int end) {
      for (int row = end - 1; row >= begin; --row) {
        const Span& own = spans_[row];
        x[row] += (load[row] - sum(starts_[row], own.begin, before) - sum(own.end, starts_[row + 1], before) -
                   sum(own.begin, own.end, x)) *
                  inverse_diagonal_[row];
      }
    });
    return x;
  }

 private:
  /// The slots of a row's entries within its own run.
  struct Span {
    int begin, diagonal, end;
  };

  void for_each_run(const auto& body) const {
    constexpr int runs = 16;
#pragma omp parallel for schedule(dynamic)
    for (int run = 0; run < runs; ++run)
      body(static_cast<int>(rows_ * run / runs), static_cast<int>(rows_ * (run + 1) / runs));
  }

  [[nodiscard]] double sum(int from, int to, const Vector& x) const {
    double total = 0;
    for (int at = from; at < to; ++at) total += values_[at] * x[columns_[at]];
    return total;
  }

  const Sparse& matrix_;
  Eigen::Index rows_;
  const int* starts_ = matrix_.outerIndexPtr();
  const int* columns_ = matrix_.innerIndexPtr();
  const double* values_ = matrix_.valuePtr();
  Vector inverse_diagonal_;
  std::vector<Span> spans_;
};

/// The free nodes' values of the linear elements, which have an unknown at each free corner of all ranks.
Sparse linear_elements(const Space& space, const Vector& free) {
  const model::Mesh& mesh = space.mesh();
  Vector numbers = Vector::Constant(space.size(), -1);
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    for (const int node : mesh.nodes_of(cell).first(4)) numbers[node] = free[node] - 1;
  }
  auto own = numbers.head(space.own_nodes());
  const auto count = static_cast<double>((own.array() == 0).count());
  double next = space.sum_of_earlier_ranks(count);
  for (double& number : own) number += number == 0 ? next++ : 0;
  numbers = space.completed(numbers);

  std::vector<Eigen::Triplet<double>> entries;
  Vector waiting = free;
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    const std::span<const int> nodes = mesh.nodes_of(cell);
    for (int i = 0; i < std::ssize(nodes); ++i) {
      if (std::exchange(waiting[nodes[i]], 0) == 0) continue;
      for (const int corner : i < 4 ? std::array{i, i} : model::simplex_edges[i - 4]) {
        if (numbers[nodes[corner]] >= 0)
          entries.emplace_back(nodes[i], static_cast<int>(numbers[nodes[corner]]), 0.5);
      }
    }
  }
  double total = count;
  space.add_up({&total, 1});
  return matrix_of(space.size(), static_cast<Eigen::Index>(total), entries);
}

class TwoLevelInverse : public Inverse {
 public:
  TwoLevelInverse(const Space& space, const Vector& free, double accuracy)
      : space_(space),
        accuracy_(accuracy),
        linear_(linear_elements(space, free)),
        restriction_(linear_.topRows(space.own_nodes()).transpose()) {}

  bool prepare(const Sparse& matrix) override {
    matrix_ = matrix;
    sweeps_.emplace(matrix_, space_.own_nodes());
    return coarse_->prepare(
        space_.sum_of_ranks(restriction_ * (matrix_.topRows(space_.own_nodes()) * linear_)));
  }

  [[nodiscard]] Vector solve(const Vector& load) const override {
    constexpr int most_iterations = 2000;
    Vector x = Vector::Zero(load.size());
    Vector left = load;
    Vector direction = cycle(left);
    double energy = space_.dot(left, direction);
    const double goal = accuracy_ * accuracy_ * energy;
    for (int iteration = 0; energy > goal; ++iteration) {
      if (iteration == most_iterations)
        throw base::NumericalError(
            "the FEM's iteration did not converge; the diffusivity ratios may span too wide a range");
      const Vector response = matrix_ * direction;
      const double step = energy / space_.dot(direction, response);
      x += step * direction;
      left -= step * response;
      const Vector correction = cycle(left);
      const double before = std::exchange(energy, space_.dot(left, correction));
      direction = correction + energy / before * direction;
    }
    return x;
  }

 private:
  /// The sweeps remove what varies within cells, and the linear elements the rest.
  [[nodiscard]] Vector cycle(const Vector& load) const {
    const Sweeps& sweeps = sweeps_.value();
    Vector x = space_.completed(sweeps.forward(load));
    Vector coarse_load = restriction_ * sweeps.left_by_forward(x);
    space_.add_up({coarse_load.data(), static_cast<std::size_t>(coarse_load.size())});
    x += linear_ * coarse_->solve(coarse_load);
    return space_.completed(sweeps.backward(load, x));
  }

  const Space& space_;
  double accuracy_;
  Sparse linear_, restriction_, matrix_;
  std::optional<Sweeps> sweeps_;
  std::unique_ptr<Inverse> coarse_ = cholesky_inverse(/*ordered=*/false);
};

}  // namespace

std::unique_ptr<Inverse> two_level_inverse(const Space& space, const Vector& free, double accuracy) {
  return std::make_unique<TwoLevelInverse>(space, free, accuracy);
}

}  // namespace mesolith::solver

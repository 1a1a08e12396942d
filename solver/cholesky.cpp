#include "solver/cholesky.hpp"

#include <Eigen/CholmodSupport>
#include <utility>

#include "model/errors.hpp"

namespace mesolith::solver {
namespace {

class SerialFactors : public Factors {
 public:
  SerialFactors() {
    factors_.cholmod().print = 0;
    // Nested dissection takes longer to find than it saves on plane meshes of this size.
    factors_.cholmod().nmethods = 1;
    factors_.cholmod().method[0].ordering = CHOLMOD_AMD;
  }
  bool factor(const Sparse& matrix) override {
    if (!std::exchange(ordered_, true)) factors_.analyzePattern(matrix);
    factors_.factorize(matrix);
    return factors_.info() == Eigen::Success;
  }
  [[nodiscard]] Vector solve(const Vector& load) const override { return factors_.solve(load); }

 private:
  bool ordered_ = false;
  Eigen::CholmodSimplicialLLT<Sparse> factors_;
};

}  // namespace

Cholesky::Cholesky(Vector free, const Sharing* sharing)
    : free_(std::move(free)),
      factors_(sharing != nullptr ? sharing->factors() : std::make_unique<SerialFactors>()) {}

void Cholesky::factor(Sparse matrix) {
  matrix.makeCompressed();
  for (Eigen::Index column = 0; column < matrix.cols(); ++column) {
    for (Sparse::InnerIterator entry(matrix, column); entry; ++entry) {
      if (free_[column] * free_[entry.row()] == 0) entry.valueRef() = entry.row() == column ? 1 : 0;
    }
  }
  if (!factors_->factor(matrix)) {
    throw model::NumericalError(
        "the FEM matrix could not be factored; the diffusivity ratios may span too wide a range");
  }
}

}  // namespace mesolith::solver

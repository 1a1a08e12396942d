#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/pinn/problem.hpp"
#include "model/geometry/locator.hpp"
#include "model/results.hpp"
#include "pinn/tiling.hpp"
#include "pinn/timeline.hpp"

namespace mesolith::pinn {

/// Evaluates a trained network, which must outlive it. It needs no tensor library.
class Predictor {
 public:
  /// Throws InputError if the weights or the features do not fit the network.
  explicit Predictor(const model::Surrogate& surrogate);

  /// c / c₀ for each query, or nothing in an impermeable phase. Throws InputError for values outside its
  /// ranges.
  [[nodiscard]] std::vector<std::optional<double>> operator()(std::span<const model::Query> queries,
                                                              const model::Parameters& values) const;
  [[nodiscard]] std::vector<std::optional<double>> operator()(std::span<const model::Query> queries) const {
    return (*this)(queries, surrogate_.ranges.nominal);
  }

  /// The network on any mesh of its section. The mesh and the times must outlive the field.
  [[nodiscard]] model::Field field(const model::Mesh& mesh, const std::vector<double>& times_days,
                                   const model::Parameters& values) const;

 private:
  void evaluate(const Timeline& timeline, std::span<const model::Query> queries,
                std::optional<double>* results) const;

  const model::Surrogate& surrogate_;
  kernels::Problem problem_;
  Tiler tiler_;
  model::Locator locator_;
};

}  // namespace mesolith::pinn

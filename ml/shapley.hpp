#pragma once

#include "ml/encoding.hpp"

namespace mesolith::ml {

/// Up to this many players, every coalition is evaluated.
constexpr int most_exact_players = 10;

struct Attribution {
  /// The mean prediction over the background. With a row's values it sums to the row's prediction.
  double base = 0;
  /// Rows by players: the columns, then the climate as one player if there is any.
  Matrix values;
  bool exact = true;
};

/// Interventional Shapley values: an absent player takes its value from each background row in turn. With
/// many players they are estimated from pairs of opposite random orders.
Attribution shapley_values(const std::function<Vector(const model::Dataset&)>& predict,
                           const model::Dataset& background, const model::Dataset& data, std::uint64_t seed);

}  // namespace mesolith::ml

#pragma once

#include <map>

#include "ml/encoding.hpp"

namespace mesolith::ml {

/// Grows trees with XGBoost on the calling thread, from a base score of 0. The settings are XGBoost's own.
model::Trees grow_trees(const Matrix& inputs, const Vector& targets, const Vector& weights, int rounds,
                        std::map<std::string, std::string> settings);

}  // namespace mesolith::ml

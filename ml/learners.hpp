#pragma once

#include "ml/encoding.hpp"

namespace mesolith::ml {

/// Fits a regressor to some of the rows that it was made for. `final` is false for the fits of inner
/// validation.
using Learner = std::function<model::Regressor(const model::Dataset&, bool final)>;

/// The backbone with three corrections: a Gaussian process, boosted trees and a committee of networks. For
/// carbonation the last gives way to trees that follow age, and only upwards.
Learner default_learner(const model::Dataset& data, std::uint64_t seed, bool on_gpu);

/// Any other method. It fits its scaling, and chooses when to stop, from the rows given alone.
model::Regressor fit_rival(model::Method method, const model::Dataset& data,
                           const model::LearningOptions& options, bool on_gpu);

}  // namespace mesolith::ml

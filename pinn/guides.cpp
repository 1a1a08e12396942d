#include "pinn/guides.hpp"

#include <algorithm>
#include <memory>

#include "pinn/predictor.hpp"

namespace mesolith::pinn {
namespace {

using Fields = std::vector<std::vector<double>>;

/// A few show the field as well as many.
std::vector<double> some_of(const std::vector<double>& days) {
  constexpr std::size_t most = 8;
  std::vector<double> some;
  const std::size_t count = std::min(most, days.size());
  some.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    some.push_back(days[i * (days.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
  return some;
}

}  // namespace

model::Guide sample_guide(const model::TrainingRequest& request) {
  const auto locators = std::make_shared<std::vector<model::Locator>>();
  for (const model::SampleSet& set : request.samples) locators->emplace_back(set.mesh, request.physics);
  return [&request, locators](std::span<const model::Point> points) {
    Fields fields;
    for (std::size_t i = 0; i < request.samples.size(); ++i) {
      const model::SampleSet& set = request.samples[i];
      const std::vector<std::optional<model::MeshPoint>> found = (*locators)[i].find(points);
      for (const double day : some_of(request.output_days)) {
        const auto nearest = std::ranges::min_element(
            set.snapshots, {},
            [&](const model::Snapshot& snapshot) { return std::abs(snapshot.time_days - day); });
        std::vector<double>& field = fields.emplace_back(points.size());
        std::ranges::transform(found, field.begin(), [&](const auto& point) {
          return point ? set.mesh.value(nearest->relative, *point) : 0;
        });
      }
    }
    return fields;
  };
}

model::TrainingRequest pilot_of(model::TrainingRequest request) {
  request.settings.steps = 1 + request.settings.steps / 5;
  request.start = {};
  return request;
}

model::Guide network_guide(const model::Surrogate& surrogate, const std::vector<double>& output_days) {
  return [predictor = std::make_shared<Predictor>(surrogate),
          &output_days](std::span<const model::Point> points) {
    Fields fields;
    std::vector<model::Query> queries(points.size());
    for (const double day : some_of(output_days)) {
      std::ranges::transform(points, queries.begin(), [&](model::Point point) {
        return model::Query{point, day};
      });
      std::ranges::transform((*predictor)(queries), fields.emplace_back(points.size()).begin(),
                             [](std::optional<double> value) { return value.value_or(0); });
    }
    return fields;
  };
}

}  // namespace mesolith::pinn

#include "model/ranges.hpp"

namespace mesolith::model {

int Ranges::dimensions() const {
  int count = 0;
  for (int i = 0; i < parameter_count; ++i) count += varies(i) ? 1 : 0;
  return count;
}

Parameters Ranges::values_at(const Parameters& places) const {
  Parameters values = nominal;
  for (int i = 0; i < parameter_count; ++i) {
    if (!varies(i)) continue;
    const double share = (places[i] + 1) / 2;
    values[i] = i == ageing ? std::lerp(low[i], high[i], share) : low[i] * std::pow(high[i] / low[i], share);
  }
  return values;
}

Parameters Ranges::places_of(const Parameters& values) const {
  Parameters places{};
  for (int i = 0; i < parameter_count; ++i) {
    if (!varies(i)) continue;
    const double share = i == ageing ? (values[i] - low[i]) / (high[i] - low[i])
                                     : std::log(values[i] / low[i]) / std::log(high[i] / low[i]);
    places[i] = 2 * share - 1;
  }
  return places;
}

Physics Ranges::varied(Physics physics, const Parameters& values) const {
  // Factors, since the physics may already carry one for temperature.
  const auto factor = [&](Parameter i) { return varies(i) ? values[i] / nominal[i] : 1; };
  physics.transport.diffusivity_mm2_s *= factor(diffusivity);
  if (varies(ageing)) physics.transport.ageing_exponent = values[ageing];
  for (const int phase : itz_phases) physics.diffusivity_ratios[phase] *= factor(itz_factor);
  physics.reaction.rate_per_s *= factor(rate);
  physics.reaction.rate_m3_mol_s *= factor(rate);
  physics.surface_mol_m3 *= factor(concentration);
  return physics;
}

std::vector<Physics> Ranges::corners(const Physics& physics) const {
  std::vector<Physics> all;
  for (int corner = 0; corner < (dimensions() > 0 ? 1 << parameter_count : 1); ++corner) {
    Parameters places{};
    for (int i = 0; i < parameter_count; ++i) places[i] = (corner >> i) % 2 == 0 ? -1 : 1;
    all.push_back(varied(physics, values_at(places)));
  }
  return all;
}

bool Ranges::wide(const Physics& physics, double time_s) const {
  const auto [shortest, longest] = front_range_mm(corners(physics), time_s, 1);
  return dimensions() > 2 || longest > 1.8 * shortest;
}

std::array<double, 2> front_range_mm(const std::vector<Physics>& variants, double time_s, double ratio) {
  std::array range{std::numeric_limits<double>::max(), 0.0};
  for (const Physics& physics : variants) {
    const double front = physics.front_length_mm(time_s, ratio);
    range = {std::min(range[0], front), std::max(range[1], front)};
  }
  return range;
}

}  // namespace mesolith::model

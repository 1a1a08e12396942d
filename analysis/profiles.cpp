#include "analysis/profiles.hpp"

#include <utility>

namespace mesolith::analysis {

namespace {

/// `row_at` is given an output's index and a line.
template <class RowAt>
std::vector<model::ProfileRow> by_time_and_depth(const model::Locator& locator, const model::Case& input,
                                                 const RowAt& row_at) {
  std::vector<model::ProfileRow> rows(input.times_days.size() * input.depths_mm.size());
  for (std::size_t depth = 0; depth < input.depths_mm.size(); ++depth) {
    const model::LineRule line = locator.line_at(input.depths_mm[depth]);
    for (std::size_t output = 0; output < input.times_days.size(); ++output) {
      model::ProfileRow& row = rows[output * input.depths_mm.size() + depth] = row_at(output, line);
      row.time_days = input.times_days[output];
      row.depth_mm = input.depths_mm[depth];
    }
  }
  return rows;
}

}  // namespace

Field fem_field(const model::Solution& solution) {
  return [&solution](std::span<const model::MeshPoint> points, std::size_t output) {
    std::vector<double> values;
    values.reserve(points.size());
    for (const auto& p : points) values.push_back(solution.mesh.value(solution.outputs[output].relative, p));
    return values;
  };
}

model::ProfileRow fem_row(const model::Solution& solution, std::size_t output, const model::Physics& physics,
                          const model::LineRule& line) {
  const model::Snapshot& snapshot = solution.outputs[output];
  return row_of(means_along(line, solution.mesh, physics, snapshot.relative, snapshot.dose_s), line,
                physics.surface_mol_m3);
}

std::vector<model::ProfileRow> fem_profiles(const model::Solution& solution, const model::Physics& physics,
                                            const model::Locator& locator, const model::Case& input) {
  return by_time_and_depth(locator, input, [&](std::size_t output, const model::LineRule& line) {
    return fem_row(solution, output, physics, line);
  });
}

std::vector<model::SpecimenDamage> specimen_damage(const model::Solution& solution,
                                                   const model::Physics& physics) {
  const model::Mesh& mesh = solution.mesh;
  std::vector<model::SpecimenDamage> rows;
  for (const model::Snapshot& snapshot : solution.outputs) {
    double expansion = 0;
    double softening = 0;
    for (int cell = 0; cell < mesh.active_cells; ++cell) {
      const double share = mesh.simplex(cell).measure() / physics.outline.measure();
      for (const auto& [at, weight] : model::quadrature_rule(mesh.dimension, 4)) {
        const double strain = physics.strain_at(mesh.phases[cell], mesh.value(snapshot.dose_s, {cell, at}));
        expansion += weight * share * strain;
        softening += weight * share * physics.damage.softening(strain);
      }
    }
    rows.push_back({snapshot.time_days, std::exp(-softening), expansion});
  }
  return rows;
}

std::vector<model::ProfileRow> profiles(const Field& field, const model::Locator& locator,
                                        const model::Case& input, double surface_mol_m3) {
  return by_time_and_depth(locator, input, [&](std::size_t output, const model::LineRule& line) {
    std::optional<double> mean = line_mean(field, output, line);
    if (mean) *mean *= surface_mol_m3;
    return model::ProfileRow{.concentration_mol_m3 = mean, .permeable_share = line.permeable_share};
  });
}

std::vector<double> depths_up_to(double deepest_mm) {
  constexpr int steps = 60;
  std::vector<double> depths(steps + 1);
  for (int i = 0; i <= steps; ++i) depths[i] = deepest_mm * std::pow(static_cast<double>(i) / steps, 1.5);
  return depths;
}

std::optional<double> penetration_depth_mm(const Field& field, std::size_t output,
                                           const model::Locator& locator, double threshold_fraction) {
  const auto mean_at = [&](double depth) { return line_mean(field, output, locator.line_at(depth)); };
  const auto reached = [&](double depth, bool if_impermeable = false) {
    const std::optional<double> mean = mean_at(depth);
    return mean ? *mean > threshold_fraction : if_impermeable;
  };
  const double extent = locator.deepest_line_mm();
  double deep = extent * 1e-6;
  // Nothing crosses the threshold while the profile still has all but the value at the face.
  const double at_face = mean_at(deep).value_or(NAN);
  const auto as_at_face = [&](double depth) {
    return std::abs(mean_at(depth).value_or(NAN) - at_face) < 0.05 * (at_face - threshold_fraction);
  };
  while (deep < extent / 100 && as_at_face(1.5 * deep)) deep *= 1.5;
  // Steps of 3 % of the depth find the first crossing at any scale, and halving then pins it down.
  // A solid's planes cost more than lines, and their means are smoother.
  const double step = locator.dimension() == 3 ? 1.2 : 1.03;
  const auto deepen = [&] { return std::exchange(deep, std::min(extent, step * deep)); };
  // A face that is being washed holds less than the depths behind it.
  while (!reached(deep)) {
    if (deepen() == extent) return 0;
  }
  double shallow = deep;
  // Where lines shrink to a point, one aggregate can fill them, and that is no end of the front.
  while (reached(deep, locator.lines_shrink())) {
    shallow = deepen();
    if (shallow == extent) return std::nullopt;
  }
  for (int halving = 0; halving < (locator.dimension() == 3 ? 12 : 16); ++halving)
    (reached((shallow + deep) / 2) ? shallow : deep) = (shallow + deep) / 2;
  return (shallow + deep) / 2;
}

}  // namespace mesolith::analysis

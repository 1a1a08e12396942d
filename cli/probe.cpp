#include "cli/probe.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "io/fields/stored.hpp"
#include "io/report/csv_output.hpp"
#include "io/tables/table.hpp"
#include "pinn/predictor.hpp"

namespace mesolith::cli {
namespace {

using Values = std::vector<std::optional<double>>;

class Points {
 public:
  /// Throws InputError for one outside the specimen.
  Points(const io::Path& path, const io::TableOptions& options, const model::Outline& outline)
      : path_(path), solid_(outline.solid()) {
    for (const auto& [row, values] :
         solid_ ? io::read_numbers(path, {"x_mm", "y_mm", "z_mm", "time_days"}, options, {.unmeasured = true})
                : io::read_numbers(path, {"x_mm", "y_mm", "time_days"}, options, {.unmeasured = true})) {
      const model::Point p{values[0], values[1], solid_ ? values[2] : 0};
      rows_.push_back(row);
      queries_.push_back({p, values.back()});
      if (!outline.contains(p))
        refuse(rows_.size() - 1, "(", spelled(p, ", "), ") lies outside the ",
               spelled(outline.size_mm, " × "), " mm ", outline.name());
    }
  }

  [[nodiscard]] const std::vector<model::Query>& queries() const { return queries_; }

  template <class... Parts>
  [[noreturn]] void refuse(std::size_t i, const Parts&... parts) const {
    throw base::InputError(path_.string(), ": row ", rows_[i], ": ", parts...);
  }

  [[nodiscard]] std::string csv(Values relative, double surface_mol_m3) const {
    for (auto& value : relative) {
      if (value) *value *= surface_mol_m3;
    }
    return io::probe_csv(queries_, solid_, relative);
  }

 private:
  [[nodiscard]] std::string spelled(model::Point p, const char* between) const {
    return base::text(p.x, between, p.y, solid_ ? base::text(between, p.z) : "");
  }

  io::Path path_;
  bool solid_;
  std::vector<int> rows_;
  std::vector<model::Query> queries_;
};

std::string probe_fem(const model::Results& results, const Points& points) {
  std::vector<double> days;
  days.reserve(results.solution.outputs.size());
  for (const model::Snapshot& snapshot : results.solution.outputs) days.push_back(snapshot.time_days);
  const model::Locator locator(results.solution.mesh, results.physics);
  Values values;
  for (const model::Query& query : points.queries()) {
    const auto distance = [&](double day) { return std::abs(day / query.time_days - 1); };
    const auto nearest = std::min_element(days.begin(), days.end(),
                                          [&](double a, double b) { return distance(a) < distance(b); });
    // A time that was printed to six digits still finds its snapshot.
    if (nearest == days.end() || !(distance(*nearest) < 1e-5)) {
      points.refuse(values.size(), "time_days = ", query.time_days, " was not stored; the stored times are ",
                    base::comma_list(days));
    }
    const auto place = locator.find(query.position);
    const auto& field = results.solution.outputs[nearest - days.begin()].relative;
    values.push_back(place ? std::optional(results.solution.mesh.value(field, *place)) : std::nullopt);
  }
  return points.csv(std::move(values), results.physics.surface_mol_m3);
}

model::Parameters values_of(model::Parameters values, const std::vector<std::string>& settings) {
  const auto& names = model::parameter_names;
  for (const std::string& setting : settings) {
    const auto [key, text] = io::assignment_of(setting, "--set");
    const auto name = std::find(names.begin(), names.end(), key);
    if (name == names.end())
      throw base::InputError("--set ", setting,
                             ": write name=number, with one of: ", base::comma_list(names));
    values[name - names.begin()] = io::number_of(text).value_or(NAN);
  }
  return values;
}

std::string probe_pinn(const model::Surrogate& surrogate, const Points& points,
                       const std::vector<std::string>& settings) {
  for (std::size_t i = 0; i < points.queries().size(); ++i) {
    const double day = points.queries()[i].time_days;
    if (day >= 0 && day <= surrogate.horizon_days) continue;
    points.refuse(i, "time_days = ", day, " is outside the trained range of 0 to ", surrogate.horizon_days,
                  " days");
  }
  const model::Parameters values = values_of(surrogate.ranges.nominal, settings);
  return points.csv(pinn::Predictor(surrogate)(points.queries(), values),
                    surrogate.ranges.varied(surrogate.physics, values).surface_mol_m3);
}

}  // namespace

std::string probe(const ProbeOptions& options, const io::TableOptions& table) {
  const auto& [folder, points, method, settings] = options;
  const bool fem = method == Method::fem;
  if (fem && !settings.empty())
    throw base::InputError("--set is for --method pinn; the FEM's results are for one case");
  const io::Path file = folder / (fem ? "results.h5" : "model.h5");
  if (!std::filesystem::exists(file)) {
    throw base::InputError(file.string(), " is missing; `mesolith ", fem ? "solve" : "train", "` writes it");
  }
  if (fem) {
    const model::Results results = io::read_results(file);
    return probe_fem(results, Points(points, table, results.physics.outline));
  }
  const model::Surrogate surrogate = io::read_surrogate(file);
  return probe_pinn(surrogate, Points(points, table, surrogate.physics.outline), settings);
}

}  // namespace mesolith::cli

#include <fmt/format.h>

#include "analysis/calibration.hpp"
#include "base/statistics.hpp"
#include "cli/fitting.hpp"
#include "cli/section.hpp"
#include "cli/workers.hpp"
#include "io/case/case_writer.hpp"
#include "io/case/geometry_file.hpp"
#include "io/report/csv_output.hpp"
#include "io/report/report.hpp"
#include "io/tables/measurements.hpp"
#include "model/material_keys.hpp"

namespace mesolith::cli {
namespace {

using analysis::Calibration;
using analysis::CalibrationProblem;
using analysis::Unknown;
using base::InputError;

constexpr std::size_t most_sets = 50;

/// The matrix alone.
model::Geometry slab_of(model::Case& input, Json& summary) {
  input.recipe.aggregate_fraction = 0;
  model::Geometry geometry = make_section(input, summary);
  summary.erase("packing");
  geometry.regions.clear();
  geometry.coatings.clear();
  if (geometry.outline.solid()) geometry.outline = {{geometry.outline.size_mm.x, geometry.outline.size_mm.y}};
  for (auto& [name, entry] : input.phases) entry.itz = entry.inner_itz = std::nullopt;
  geometry.phase_names.resize(1);
  input.source = {"geometry.json"};
  return geometry;
}

/// The relative error is the sulfate paper's: |simulated − measured| / measured, averaged at each depth.
void write_residuals(const CalibrationProblem& problem, const Calibration& found, Output& output,
                     io::Page& page) {
  io::Sheet residuals{{"row", "exposure", "time_days", "depth_mm", "measured", "simulated", "residual",
                       "relative_error_pct"}};
  std::map<double, std::vector<double>> by_depth;
  std::vector<double> misfits;
  io::Series points{"", io::Mark::points};
  for (std::size_t set = 0; set < problem.sets.size(); ++set) {
    for (std::size_t i = 0; i < found.simulated[set].size(); ++i) {
      const model::Reading& reading = problem.sets[set].readings[i];
      const double misfit = misfits.emplace_back(reading.misfit(found.simulated[set][i]));
      const double relative = reading.value > 0 ? 100 * std::abs(misfit) / reading.value : NAN;
      residuals.add({reading.row, problem.sets[set].name, reading.time_days, reading.depth_mm(),
                     reading.value, found.simulated[set][i], misfit, relative});
      if (reading.value > 0) by_depth[reading.depth_mm()].push_back(relative);
      points.x.push_back(reading.depth_mm());
    }
  }
  io::Sheet errors{{"depth_mm", "readings", "mean_relative_error_pct", "largest_relative_error_pct"}};
  for (const auto& [depth, values] : by_depth)
    errors.add({depth, values.size(), base::mean_of(values), base::quantile_of(values, 1)});
  output.write("residuals.csv", residuals);
  output.write("errors_by_depth.csv", errors);
  output.summary["fit"]["rms_misfit"] = base::root_mean_square(points.y = misfits);
  page.chart({"Simulated less measured",
              "depth (mm)",
              std::string(model::basis_labels[static_cast<int>(problem.basis)]),
              {points}});
  page.table(errors);
}

void draw_fit(const CalibrationProblem& problem, const Calibration& found, std::size_t set, io::Page& page) {
  const model::Solution& solution = found.solutions[set];
  model::Case input = problem.case_of(set, found.fit.values);
  input.times_days = {solution.outputs.back().time_days};
  const model::Physics physics = physics_of(input, problem.geometry);
  std::vector<model::ProfileRow> measured;
  double deepest = 0;
  for (const model::Reading& reading : problem.sets[set].readings) {
    measured.push_back({reading.time_days, reading.depth_mm(), reading.value});
    deepest = std::max(deepest, reading.to_mm);
  }
  const model::Locator locator(solution.mesh, physics);
  std::vector<model::Reading> places;
  for (const double depth : analysis::depths_up_to(deepest)) {
    if (!locator.line_at(depth).points.empty()) places.push_back({.from_mm = depth, .to_mm = depth});
  }
  const analysis::Gauge gauge(solution.mesh, physics, problem.basis, places);
  std::vector<model::ProfileRow> fitted;
  for (std::size_t time = 0; time < solution.outputs.size(); ++time) {
    for (std::size_t i = 0; i < places.size(); ++i)
      fitted.push_back({solution.outputs[time].time_days, places[i].from_mm,
                        gauge.value(i, solution, time, physics, input)});
  }
  io::Chart chart{"Profiles " + problem.sets[set].name, "depth (mm)",
                  std::string(model::basis_labels[static_cast<int>(problem.basis)])};
  io::add_profiles(chart, fitted, io::Mark::line, "fitted");
  io::add_profiles(chart, measured, io::Mark::points, "measured");
  page.chart(chart);
  if (set > 0 || problem.geometry.regions.empty()) return;
  io::add_section(page, problem.geometry);
  io::add_maps(page, {problem.geometry.phase_names, physics, solution}, locator);
}

std::string write_estimates(const CalibrationProblem& problem, const analysis::Fit& fit, Output& output,
                            io::Page& page) {
  std::vector<model::Estimate> estimates;
  io::Sheet correlations{{"parameter"}};
  Json& record = output.summary["fit"];
  for (std::size_t i = 0; i < fit.values.size(); ++i) {
    const Unknown& unknown = problem.unknowns[i];
    const auto at = [&](double side) { return unknown.value_of(fit.values[i] + side * fit.half_width(i)); };
    estimates.push_back({unknown.key, at(0), at(-1), at(1)});
    record["parameters"][unknown.key] = {
        {"value", at(0)}, {"low", at(-1)}, {"high", at(1)}, {"scale", unknown.scale}};
    correlations.header.push_back(unknown.key);
    correlations.add({unknown.key});
    for (std::size_t j = 0; j < fit.values.size(); ++j)
      correlations.rows.back().emplace_back(fit.correlation(i, j));
  }
  record["basis"] = model::basis_names[static_cast<int>(problem.basis)];
  record["covariance"] = fit.covariance;
  record["freedom"] = fit.freedom;
  std::string lines = headlines(output.summary);
  output.summary["warnings"] = Json::array();
  for (const analysis::Doubt& doubt : doubts_of(fit, problem.unknowns)) {
    output.summary["warnings"].push_back(doubt.text);
    page.warning(doubt.text);
    lines += doubt.text + "\n";
  }
  output.write("fit.csv", io::fit_sheet(estimates));
  output.write("correlations.csv", correlations);
  page.heading("Fitted values, with 95 % intervals");
  page.table(io::fit_sheet(estimates));
  page.heading("Their correlations");
  page.table(correlations);
  return lines;
}

}  // namespace

void calibrate(const CommonOptions& common, CalibrateOptions options) {
  options.source.seed = common.seed;
  model::Case input = io::read_case(options.source);
  auto [basis, sets] = io::read_measurements(options.readings, common.table, input);
  // This refuses a basis that the case lacks a key for, before any solve.
  unit_of(basis, input);
  Output output({.commands = {"calibrate"},
                 .names = {"fit.csv", "correlations.csv", "residuals.csv", "errors_by_depth.csv",
                           "case.fitted.toml", "case.resolved.toml", "geometry.json", "report.html"}},
                common, options.source.file.stem().string() + "-calibrate");
  Fem fem(common.threads);
  if (sets.size() > most_sets)
    throw InputError(options.readings.string(), " has more than the limit of ", most_sets, " exposures");
  output.summary["seed"] = input.recipe.seed;
  output.summary["readings"] = options.readings.string();
  CalibrationProblem problem{
      options.slab ? slab_of(input, output.summary) : make_section(input, output.summary), basis, sets};
  add_unknowns(problem, input, options.keys);
  std::vector<model::Case> cases;
  for (const model::ReadingSet& set : sets) {
    io::CaseSource source = options.source;
    source.overrides.insert(source.overrides.end(), set.overrides.begin(), set.overrides.end());
    cases.push_back(io::read_case(source));
    cases.back().depths_mm.clear();
  }
  const auto with_numbers = [&](model::Case changed, const std::vector<double>& numbers) {
    for (std::size_t i = 0; i < numbers.size(); ++i)
      *model::numeric_key(changed, problem.unknowns[i].key).value = problem.unknowns[i].value_of(numbers[i]);
    return changed;
  };
  problem.case_of = [&](std::size_t set, const std::vector<double>& numbers) {
    return with_numbers(cases[set], numbers);
  };
  const Calibration found = analysis::calibrate(problem, fem.solver());

  io::Page page("calibration of " + options.source.file.stem().string());
  const std::string lines = write_estimates(problem, found.fit, output, page);
  output.summary["fit"]["solves"] = found.solves;
  output.summary["fit"]["slab"] = options.slab;
  const std::string fitted = io::resolved_case(with_numbers(input, found.fit.values));
  io::write_text(output.file("case.fitted.toml"), fitted);
  io::write_text(output.file("case.resolved.toml"), io::resolved_case(input));
  io::write_geometry(output.file("geometry.json"), problem.geometry);
  page.heading("Against the readings");
  for (std::size_t set = 0; set < std::min<std::size_t>(sets.size(), 6); ++set)
    draw_fit(problem, found, set, page);
  write_residuals(problem, found, output, page);
  io::add_assumptions(page);
  output.report(page, fitted);
  output.finish(lines);
}

}  // namespace mesolith::cli

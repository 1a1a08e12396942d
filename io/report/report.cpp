#include "io/report/report.hpp"

#include <fmt/format.h>

#include <map>

#include "base/parallel.hpp"

namespace mesolith::io {
namespace {

constexpr int map_columns = 800;
constexpr std::size_t most_curves = 6;

/// The box around all that has over 0.2 % of c₀. One far longer than it is thick is cut to its middle.
model::Box wet_box(const model::Results& results) {
  const model::Mesh& mesh = results.solution.mesh;
  const model::Point size = results.physics.outline.size_mm;
  model::Box box{size, {0, 0}};
  for (int node = 0; node < mesh.active_nodes; ++node) {
    if (results.solution.outputs.back().relative[node] < 0.002) continue;
    const model::Point p = mesh.nodes[node];
    box = {{std::min(box.low.x, p.x), std::min(box.low.y, p.y)},
           {std::max(box.high.x, p.x), std::max(box.high.y, p.y)}};
  }
  if (!(box.low.x < box.high.x && box.low.y < box.high.y)) return {{0, 0}, size};
  const model::Point extent = box.high - box.low;
  const model::Point excess{std::max(0.0, extent.x - 4.5 * extent.y) / 2,
                            std::max(0.0, extent.y - 4 * extent.x) / 2};
  return {box.low + excess, box.high - excess};
}

}  // namespace

void add_section(Page& page, const model::Geometry& geometry) {
  const model::Point size = geometry.outline.size_mm;
  Chart chart{.title = "The section, by phase",
              .x_label = "x (mm)",
              .y_label = "y (mm)",
              .frame = {0, size.x, 0, size.y}};
  const auto add = [&](int phase, const model::Polygon& polygon) {
    Series& series = chart.series.emplace_back(Series{geometry.phase_names[phase], Mark::area, phase - 1});
    for (const model::Point p : polygon) {
      series.x.push_back(p.x);
      series.y.push_back(p.y);
    }
  };
  model::Polygon outline{{0, 0}, {size.x, 0}, size, {0, size.y}};
  if (geometry.outline.disc()) {
    outline.clear();
    for (const model::Side& side : geometry.outline.sides(model::Face::rim)) outline.push_back(side.start);
  }
  add(0, outline);
  for (const model::Region& region : geometry.regions) add(region.phase, region.polygon);
  page.chart(chart);
}

void add_maps(Page& page, const model::Results& results, const model::Locator& locator) {
  const model::Box box = wet_box(results);
  const double middle_mm = results.physics.outline.size_mm.z / 2;
  const model::Point extent = box.high - box.low;
  const int rows = std::clamp(static_cast<int>(map_columns * extent.y / extent.x), 1, map_columns);
  std::vector<std::optional<model::MeshPoint>> places(static_cast<std::size_t>(rows) * map_columns);
  base::parallel_for(rows, [&](int row) {
    for (int column = 0; column < map_columns; ++column)
      places[row * map_columns + column] =
          locator.find({box.low.x + extent.x * (column + 0.5) / map_columns,
                        box.high.y - extent.y * (row + 0.5) / rows, middle_mm});
  });
  const double surface = results.physics.surface_mol_m3;
  const model::Snapshot& last = results.solution.outputs.back();
  const auto draw = [&](const char* name, const std::vector<double>& nodes, bool difference) {
    Raster raster{map_columns,
                  {},
                  0,
                  difference ? 1e-9 : surface,
                  difference ? "difference (mol/m³)" : "concentration (mol/m³)"};
    for (const auto& place : places) {
      raster.values.push_back(place ? surface * results.solution.mesh.value(nodes, *place) : NAN);
      if (difference) raster.low = -(raster.high = std::fmax(raster.high, std::abs(raster.values.back())));
    }
    page.chart({.title = fmt::format("{} at {} days{}; grey is impermeable", name, last.time_days,
                                     middle_mm > 0 ? fmt::format(", at z = {} mm", middle_mm) : ""),
                .x_label = "x (mm)",
                .y_label = "y (mm)",
                .frame = {box.low.x, box.high.x, box.low.y, box.high.y},
                .raster = raster});
  };
  draw("FEM", last.relative, false);
  if (results.pinn.empty()) return;
  std::vector<double> error = results.pinn.back();
  draw("PINN", error, false);
  for (std::size_t node = 0; node < error.size(); ++node) error[node] -= last.relative[node];
  draw("PINN minus FEM", error, true);
}

void add_profiles(Chart& chart, std::span<const model::ProfileRow> rows, Mark mark,
                  const std::string& method) {
  std::map<double, std::multimap<double, double>> curves;
  for (const model::ProfileRow& row : rows)
    curves[row.time_days].emplace(row.depth_mm, row.concentration_mol_m3.value_or(NAN));
  const std::size_t stride = (curves.size() + most_curves - 1) / most_curves;
  std::size_t left = curves.size();
  int colour = 0;
  for (const auto& [day, curve] : curves) {
    if (--left % stride != 0) continue;
    Series& series =
        chart.series.emplace_back(Series{fmt::format("{}, {} days", method, day), mark, colour++});
    for (const auto& [depth, value] : curve) {
      series.x.push_back(depth);
      series.y.push_back(value);
    }
  }
}

void add_losses(Page& page, const Sheet& losses) {
  Chart chart{.title = "Training losses", .x_label = "step", .y_label = "loss (–)", .log_y = true};
  for (std::size_t term = 1; term < losses.header.size(); ++term) {
    Series& series =
        chart.series.emplace_back(Series{losses.header[term], Mark::line, static_cast<int>(term) - 1});
    for (const std::vector<Cell>& row : losses.rows) {
      series.x.push_back(row[0].number);
      series.y.push_back(row[term].number);
    }
  }
  page.chart(chart);
}

void add_assumptions(Page& page) {
  page.heading("Assumptions");
  page.paragraph(
      "The specimen is saturated. A section is plane, and in a solid the ITZs are conducting sheets. "
      "Concentrations are per m³ "
      "of pore solution, and a "
      "profile is their mean over the permeable part of each line or plane. Under Inputs, every key that the "
      "case "
      "left out stands with its "
      "default; the defaults for porosity, ITZ thickness, attached mortar and the phases' ratios are assumed "
      "values, not measured ones.");
}

Series failure_curve(std::vector<double> years, const std::string& label, int colour, double horizon_years) {
  std::sort(years.begin(), years.end());
  horizon_years = std::min(horizon_years, 1.1 * years[years.size() * 199 / 200]);
  Series curve{label, Mark::line, colour};
  for (int i = 0; i <= 200; ++i) {
    curve.x.push_back(horizon_years * i / 200);
    curve.y.push_back(
        100.0 *
        static_cast<double>(std::upper_bound(years.begin(), years.end(), curve.x.back()) - years.begin()) /
        static_cast<double>(years.size()));
  }
  return curve;
}

}  // namespace mesolith::io

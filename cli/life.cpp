#include <fmt/format.h>

#include <deque>
#include <mutex>

#include "cli/fitting.hpp"
#include "cli/section.hpp"
#include "cli/workers.hpp"
#include "io/case_writer.hpp"
#include "io/geometry_file.hpp"
#include "io/report.hpp"
#include "io/settings.hpp"
#include "model/parallel.hpp"
#include "model/statistics.hpp"
#include "validation/calibration.hpp"

namespace mesolith::cli {
namespace {

using model::InputError;

/// What `calibrate` found, or nothing.
struct Fitted {
  std::vector<validation::Unknown> unknowns;
  validation::Fit fit;
  model::Basis basis = model::Basis::pore_mol;
  bool slab = false;
};

Fitted read_fitted(const io::Path& folder, model::Case& input) {
  Fitted fitted;
  if (folder.empty()) return fitted;
  try {
    const Json summary = Json::parse(io::read_text(folder / "summary.json"));
    const Json& record = summary.at("fit");
    fitted.fit = {.covariance = record.at("covariance"), .freedom = record.at("freedom")};
    fitted.slab = record.at("slab");
    fitted.basis =
        static_cast<model::Basis>(std::find(model::basis_names.begin(), model::basis_names.end() - 1,
                                            record.at("basis").get<std::string>()) -
                                  model::basis_names.begin());
    for (const auto& item : record.at("parameters").items()) {
      const io::NumericKey key = io::numeric_key(input, item.key());
      fitted.unknowns.push_back({key.name, item.value().at("scale"), key.range.low, key.range.high});
      fitted.fit.values.push_back(fitted.unknowns.back().number_of(*key.value = item.value().at("value")));
    }
  } catch (const Json::exception& error) {
    throw InputError(folder.string(), " does not hold the results of `calibrate`: ", error.what());
  }
  for (const std::string& doubt : doubts_of(fitted.fit, fitted.unknowns)) {
    if (doubt.starts_with("The data"))
      throw InputError("no life follows from ", folder.string(), ". ", doubt);
  }
  return fitted;
}

std::string years_text(double years, double horizon) {
  return std::isinf(years) ? fmt::format("over {}", horizon) : io::Cell(years).shown(3);
}

}  // namespace

double Limit::draw_cover(model::Random& random) const {
  double cover = 0;
  while (cover <= cover_mm.value() / 10)
    cover = cover_mm.value() + cover_deviation_mm * model::standard_normal(random);
  return cover;
}

io::Series failure_curve(std::vector<double> years, const std::string& label, int colour,
                         double horizon_years) {
  std::sort(years.begin(), years.end());
  horizon_years = std::min(horizon_years, 1.1 * years[years.size() * 199 / 200]);
  io::Series curve{label, io::Mark::line, colour};
  for (int i = 0; i <= 200; ++i) {
    curve.x.push_back(horizon_years * i / 200);
    curve.y.push_back(
        100.0 *
        static_cast<double>(std::upper_bound(years.begin(), years.end(), curve.x.back()) - years.begin()) /
        static_cast<double>(years.size()));
  }
  return curve;
}

void assess_life(const CommonOptions& common, LifeOptions options) {
  options.source.seed = common.seed;
  model::Case input = io::read_case(options.source);
  Output output("life", common, options.source.file.stem().string() + "-life");
  const Fitted fitted = read_fitted(options.calibration, input);
  const model::Basis basis = options.basis.value_or(fitted.basis);
  const bool random_sections = input.source.generated() && input.recipe.aggregate_fraction > 0;
  Json unused;
  const model::Geometry given = input.source.generated() ? model::Geometry() : make_section(input, unused);
  if (fitted.slab && (random_sections || !given.regions.empty()))
    throw InputError("values fitted on a plain slab do not hold among aggregates; use ",
                     (options.calibration / "case.fitted.toml").string(), " as the case");
  const int samples = random_sections || !fitted.unknowns.empty() || options.limit.cover_deviation_mm > 0
                          ? options.samples
                          : 1;

  io::Sheet sheet{{"sample", "years", "cover_mm", "section_seed"},
                  std::vector<std::vector<io::Cell>>(samples)};
  for (const validation::Unknown& unknown : fitted.unknowns) sheet.header.push_back(unknown.key);
  std::vector<double> lives(samples);
  model::Progress progress("life");
  model::Progress::silence_later_ones();
  std::deque<Fem> fems;
  for (int i = 0; i < std::min(common.threads, samples); ++i) fems.emplace_back(1);
  std::atomic<int> next = 0;
  std::mutex reporting;
  model::parallel_for(static_cast<int>(fems.size()), [&](int worker) {
    for (int sample = next++; sample < samples; sample = next++) {
      model::Random random(common.seed.value_or(1), sample);
      model::Case drawn = input;
      drawn.recipe.seed += sample;
      const double cover = options.limit.draw_cover(random);
      std::vector<io::Cell>& cells = sheet.rows[sample] = {
          sample + 1, 0, cover, random_sections ? static_cast<double>(drawn.recipe.seed) : NAN};
      const std::vector<double> numbers =
          fitted.unknowns.empty() ? std::vector<double>() : fitted.fit.draw(random);
      for (std::size_t i = 0; i < numbers.size(); ++i)
        cells.emplace_back(*io::numeric_key(drawn, fitted.unknowns[i].key).value =
                               fitted.unknowns[i].value_of(numbers[i]));
      Json packing;
      const model::Geometry geometry = drawn.source.generated() ? make_section(drawn, packing) : given;
      lives[sample] = validation::years_to_threshold(
          drawn, geometry, basis, cover, options.limit.threshold.value(), options.horizon_years,
          [&](const model::SolveRequest& request) { return fems[worker].solve(request); });
      cells[1] = std::isinf(lives[sample]) ? io::Cell("beyond") : io::Cell(lives[sample]);
      const std::lock_guard lock(reporting);
      progress.update((sample + 1.0) / samples, model::text("sample ", sample + 1));
    }
  });

  io::Sheet quantiles{{"probability_pct", "years"}};
  for (const int percent : {5, 10, 25, 50, 75, 90, 95}) {
    const double years = model::quantile_of(lives, percent / 100.0);
    quantiles.add({percent, std::isinf(years) ? io::Cell("beyond") : io::Cell(years)});
  }
  const auto at = [&](double share) {
    return years_text(model::quantile_of(lives, share), options.horizon_years);
  };
  const std::string verdict =
      fmt::format("Years until {} = {} at {} mm: median {}, and 5 % to 95 % from {} to {}, in {} samples.\n",
                  model::basis_names[static_cast<int>(basis)], options.limit.threshold.value(),
                  options.limit.cover_mm.value(), at(0.5), at(0.05), at(0.95), samples);
  output.summary["life"] = {{"basis", model::basis_names[static_cast<int>(basis)]},
                            {"threshold", options.limit.threshold.value()},
                            {"cover_mm", options.limit.cover_mm.value()},
                            {"cover_deviation_mm", options.limit.cover_deviation_mm},
                            {"horizon_years", options.horizon_years},
                            {"samples", samples},
                            {"random_sections", random_sections},
                            {"calibration", options.calibration.string()}};
  output.write("life.csv", quantiles);
  output.write("samples.csv", sheet);
  const std::string resolved = io::resolved_case(input);
  io::write_text(output.file("case.resolved.toml"), resolved);
  if (!input.source.generated()) io::write_geometry(output.file("geometry.json"), given);
  io::Page page("service life of " + options.source.file.stem().string());
  page.paragraph(verdict);
  page.chart({"Lives that have ended",
              "exposure (years)",
              "share of the samples (%)",
              {failure_curve(lives, "", 0, options.horizon_years)}});
  page.table(quantiles);
  io::add_assumptions(page);
  page.paragraph(
      "A life ends when the mean along the line at the cover reaches the threshold; single points reach it "
      "sooner. The model's own error is not counted.");
  output.report(page, resolved);
  output.finish(verdict);
}

}  // namespace mesolith::cli

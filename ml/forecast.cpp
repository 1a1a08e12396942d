#include "ml/forecast.hpp"

#include "ml/prediction.hpp"

namespace mesolith::ml {
namespace {

using model::Dataset;
using model::Prediction;
using model::Role;

constexpr int curve_points = 25;

/// Each row `count` times.
Dataset repeated(const Dataset& data, int count) {
  std::vector<int> rows;
  for (int row = 0; row < data.rows(); ++row) rows.insert(rows.end(), count, row);
  return data.subset(rows);
}

void raise_to(Prediction& later, const Prediction& earlier) {
  later = {std::max(later.value, earlier.value), std::max(later.low, earlier.low),
           std::max(later.high, earlier.high), later.outside};
}

}  // namespace

std::vector<Curve> strength_curves(const model::LearnedModel& learned, const Dataset& data, Role over) {
  const int age = data.column_of(Role::age);
  const int cycles = data.column_of(Role::cycles);
  const int moving = data.column_of(over);
  Dataset rows = repeated(data, curve_points);
  std::vector<Curve> curves(data.rows());
  for (int row = 0; row < rows.rows(); ++row) {
    const double share = (row % curve_points) / (curve_points - 1.0);
    // Strength changes fastest early.
    rows.at(row, moving) = over == Role::age
                               ? std::lerp(learned.lowest[age], learned.highest[age], share * share)
                               : share * learned.highest[cycles];
    if (over == Role::age && cycles >= 0) rows.at(row, cycles) = 0;
    if (over == Role::cycles && learned.age_by_cycles.size() == 2)
      rows.at(row, age) =
          std::max(0.0, learned.age_by_cycles[0] + learned.age_by_cycles[1] * rows.at(row, cycles));
    curves[row / curve_points].ages.push_back(age >= 0 ? rows.at(row, age) : NAN);
    curves[row / curve_points].cycles.push_back(cycles >= 0 ? rows.at(row, cycles) : NAN);
  }
  const std::vector<Prediction> points = predict(learned, rows);
  for (int row = 0; row < rows.rows(); ++row) curves[row / curve_points].points.push_back(points[row]);
  return curves;
}

Forecast forecast_depths(const model::LearnedModel& learned, const Dataset& data, int horizon_years) {
  const int age = data.column_of(Role::age);
  Dataset rows = repeated(data, horizon_years);
  for (int row = 0; row < rows.rows(); ++row) rows.at(row, age) = row % horizon_years + 1;
  const std::vector<Prediction> points = predict(learned, rows);
  Forecast forecast{predict(learned, data)};
  for (int row = 0; row < data.rows(); ++row) {
    const auto first = points.begin() + static_cast<long>(row) * horizon_years;
    std::vector<Prediction>& years = forecast.years.emplace_back(first, first + horizon_years);
    for (int year = 1; year < horizon_years; ++year) {
      const double growth = learned.regressor.method != model::Method::blend && year >= learned.highest[age]
                                ? std::sqrt(1 + 1.0 / year)
                                : 1;
      const Prediction& last = years[year - 1];
      raise_to(years[year], {growth * last.value, last.low, growth * last.high});
    }
    const int past = std::min(horizon_years, static_cast<int>(data.at(row, age)));
    if (past > 0) raise_to(forecast.present[row], years[past - 1]);
  }
  return forecast;
}

double years_to_reach(std::span<const Prediction> years, double Prediction::*depth, double cover_mm,
                      double factor) {
  double before = 0;
  for (std::size_t year = 0; year < years.size(); ++year) {
    const double after = std::pow(factor * years[year].*depth, 2);
    // The square of the depth is nearly linear in time.
    if (after >= cover_mm * cover_mm && after > before)
      return static_cast<double>(year) + (cover_mm * cover_mm - before) / (after - before);
    before = after;
  }
  return std::isnan(cover_mm * factor) ? NAN : HUGE_VAL;
}

}  // namespace mesolith::ml

#include "model/laws/exposure.hpp"

#include "base/errors.hpp"
#include "model/setting.hpp"
#include "model/units.hpp"

namespace mesolith::model {
namespace {

using namespace key_words;

double largest_outside_mol_m3(const Exposure& exposure, double molar_mass_g_mol) {
  if (!exposure.history_days.empty()) return std::ranges::max(exposure.history_mol_m3);
  if (exposure.na2so4_mass_pct) return sodium_sulfate_mol_m3(*exposure.na2so4_mass_pct);
  if (exposure.concentration_kg_m3) return 1000 * *exposure.concentration_kg_m3 / molar_mass_g_mol;
  return exposure.concentration_mol_m3.value_or(0);
}

/// In mol/m³ as yet, and repeated to the last output time if it is a cycle.
std::vector<Knot> history_of(const Exposure& exposure, double last_days) {
  constexpr double most_knots = 200'000;
  const std::vector<double>& days = exposure.history_days;
  if (!exposure.history_repeats && days.back() < last_days) {
    throw base::InputError("the exposure's history ends at ", days.back(),
                           " days, before the last output at ", last_days,
                           "; extend it, or set exposure.history_repeats = true");
  }
  const double cycles = std::ceil(last_days / days.back());
  if (cycles * static_cast<double>(days.size()) > most_knots) {
    throw base::InputError("the exposure's history has more than the limit of ", most_knots, " points up to ",
                           last_days, " days; over so many cycles, use its mean concentration");
  }
  std::vector<Knot> knots;
  for (int cycle = 0; cycle < cycles; ++cycle) {
    for (std::size_t i = 0; i < days.size(); ++i) {
      // Written so that a cycle's end and the next one's start are the very same number.
      knots.push_back(
          {(cycle + days[i] / days.back()) * days.back() * seconds_per_day, exposure.history_mol_m3[i]});
    }
  }
  return knots;
}

}  // namespace

double Conditions::outside_at(double time_s) const {
  if (history.size() < 2) return history.empty() ? 1 : history[0].relative;
  const auto end =
      std::ranges::lower_bound(history.begin() + 1, history.end() - 1, time_s * same_time, {}, &Knot::time_s);
  const Knot start = *(end - 1);
  return std::lerp(start.relative, end->relative,
                   std::min(1.0, (time_s - start.time_s) / (end->time_s - start.time_s)));
}

bool Conditions::steady() const {
  return std::ranges::all_of(
      history, [&](const Knot& knot) { return std::abs(knot.relative - history[0].relative) < 1e-12; });
}

std::vector<Knot> Conditions::jumps(double before_s) const {
  std::vector<Knot> found;
  for (std::size_t first = 0, last = 0; first < history.size(); first = ++last) {
    const double time_s = history[first].time_s;
    while (last + 1 < history.size() && history[last + 1].time_s == time_s) ++last;
    const double rise = history[last].relative - history[first].relative;
    if (rise != 0 && time_s > 0 && time_s < before_s * same_time) found.push_back({time_s, rise});
  }
  return found;
}

double Conditions::shortest_age_s(const std::vector<double>& output_days) const {
  const double last_s = output_days.back() * seconds_per_day;
  std::vector<double> starts{0};
  for (const Knot& jump : jumps(last_s)) starts.push_back(jump.time_s);
  double shortest = last_s;
  for (std::size_t i = 1; i < starts.size(); ++i) shortest = std::min(shortest, starts[i] - starts[i - 1]);
  for (const double day : output_days) {
    const double time_s = day * seconds_per_day;
    shortest = std::min(shortest, time_s - *(std::ranges::lower_bound(starts, time_s * same_time) - 1));
  }
  for (std::size_t i = 1; i < history.size() && history[i - 1].time_s < last_s; ++i) {
    const double span = history[i].time_s - history[i - 1].time_s;
    if (span > 0)
      shortest = std::min(shortest, span / std::abs(history[i].relative - history[i - 1].relative));
  }
  return shortest;
}

double Exposure::largest_mol_m3(double molar_mass_g_mol) const {
  const double largest = std::max(largest_outside_mol_m3(*this, molar_mass_g_mol), initial_mol_m3);
  if (largest == 0) throw base::InputError("the exposure's concentration and the initial one are both 0");
  return largest;
}

Conditions Exposure::conditions(double molar_mass_g_mol, double last_days) const {
  const double outside = largest_outside_mol_m3(*this, molar_mass_g_mol);
  const double unit = largest_mol_m3(molar_mass_g_mol);
  Conditions result{.transfer_mm_s = transfer_mm_s.value_or(0), .initial = initial_mol_m3 / unit};
  if (!history_days.empty()) {
    result.history = history_of(*this, last_days);
  } else if (outside < initial_mol_m3) {
    result.history = {{0, outside}, {last_days * seconds_per_day, outside}};
  }
  for (Knot& knot : result.history) knot.relative /= unit;
  return result;
}

std::vector<Face> Exposure::faces_of(const Outline& outline) const {
  const std::vector<Face> valid = outline.faces();
  for (const Face face : faces) {
    if (std::ranges::count(valid, face) > 0) continue;
    throw base::InputError("exposure.faces has ", face_names[static_cast<int>(face)], ", which a ",
                           outline.name(), " lacks");
  }
  return faces.empty() ? std::vector{valid.front()} : faces;
}

// clang-format off
std::vector<Setting> Exposure::keys() {
  constexpr Range concentration{0, 1e5};
  const bool listed = !history_mol_m3.empty();
  return {
    {"exposure.faces", some_of(face_names, faces), any, optional, always,
     "If absent, the bottom or a disc's rim. Depths are measured from the first."},
    {"exposure.concentration_mol_m3", &concentration_mol_m3, concentration, optional, always,
     "Outside those faces. Give this or one of the next four."},
    {"exposure.concentration_kg_m3", &concentration_kg_m3, {0, 2000}, optional, always, "Of the species."},
    {"exposure.na2so4_mass_pct", &na2so4_mass_pct, {0, 16}, optional, always,
     "Mass % of Na₂SO₄ in solution at 20 °C."},
    {"exposure.history_file", &history_file, any, optional, always,
     "A table of `time_days` and `concentration_mol_m3`."},
    {"exposure.history_mol_m3", &history_mol_m3, concentration, optional, always, "The same as a list."},
    {"exposure.history_days", &history_days, {0, 1e6}, required, listed,
     "That list's times, from 0. A time given twice makes a jump."},
    {"exposure.history_repeats", &history_repeats, any, optional, listed, "The history is one cycle."},
    {"exposure.transfer_mm_s", &transfer_mm_s, up_to(1e3), optional, always,
     "h in flux = h (outside − c). If absent, faces take the outside value."},
    {"exposure.initial_mol_m3", &initial_mol_m3, concentration, optional, always, "c at the start."},
  };
}
// clang-format on

}  // namespace mesolith::model

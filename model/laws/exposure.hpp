#pragma once

#include <optional>
#include <string>

#include "base/archive.hpp"
#include "model/geometry/outline.hpp"
#include "model/laws/law.hpp"

namespace mesolith::model {

/// A corner of the piecewise linear concentration outside the exposed faces. Two at one time make a jump.
struct Knot {
  double time_s = 0;
  /// c / c₀
  double relative = 1;
};

/// An output at the time of a jump comes before it. This factor keeps it there, however the two were rounded.
constexpr double same_time = 1 - 1e-12;

/// What the specimen holds at the start, and what its exposed faces meet: c = outside, or a flux h (outside −
/// c).
struct Conditions {
  /// From time 0 to the last output at least, or empty for c₀ throughout.
  std::vector<Knot> history;
  /// h, or 0 where faces are held at the outside concentration.
  double transfer_mm_s = 0;
  /// c / c₀ at the start.
  double initial = 0;

  /// Whether the concentration outside is the same throughout.
  [[nodiscard]] bool steady() const;
  /// c / c₀ there, just before any jump at that time.
  [[nodiscard]] double outside_at(double time_s) const;
  /// Each jump after the start and before that time, with its rise as `relative`.
  [[nodiscard]] std::vector<Knot> jumps(double before_s) const;
  /// The least time that a front has to grow: from the start or a jump to the next jump or output, or while
  /// the steepest ramp would change by c₀.
  [[nodiscard]] double shortest_age_s(const std::vector<double>& output_days) const;

  /// Plain immersion of an empty specimen is what every solver takes, so that counts as not active.
  [[nodiscard]] LawTraits traits() const {
    const std::string_view key = initial > 0         ? "exposure.initial_mol_m3"
                                 : !history.empty()  ? "exposure.history_mol_m3"
                                 : transfer_mm_s > 0 ? "exposure.transfer_mm_s"
                                                     : "";
    return {.key = key, .active = !key.empty(), .linear = true, .symmetric = true, .bounded = true};
  }
  MESOLITH_FIELDS(history, transfer_mm_s, initial)
};

/// The exposure as a case gives it.
struct Exposure {
  /// Empty for the bottom of a rectangle or the rim of a disc.
  std::vector<Face> faces;
  /// The concentration outside is given by one of these five.
  std::optional<double> concentration_mol_m3;
  std::optional<double> concentration_kg_m3;
  std::optional<double> na2so4_mass_pct;
  std::optional<std::string> history_file;
  std::vector<double> history_mol_m3;
  std::vector<double> history_days;
  bool history_repeats = false;
  std::optional<double> transfer_mm_s;
  double initial_mol_m3 = 0;

  /// c₀: the largest concentration outside or at the start. Throws InputError if it is 0.
  [[nodiscard]] double largest_mol_m3(double molar_mass_g_mol) const;
  /// Throws InputError for a history that ends too early, or repeats too often.
  [[nodiscard]] Conditions conditions(double molar_mass_g_mol, double last_days) const;
  /// Throws InputError for a face that the outline lacks.
  [[nodiscard]] std::vector<Face> faces_of(const Outline& outline) const;

  std::vector<Setting> keys();
};

}  // namespace mesolith::model

#pragma once

#include <algorithm>
#include <vector>

#include "model/geometry/outline.hpp"
#include "model/laws/binding.hpp"
#include "model/laws/damage.hpp"
#include "model/laws/exposure.hpp"
#include "model/laws/porosity.hpp"
#include "model/laws/reaction.hpp"
#include "model/laws/transport.hpp"

namespace mesolith::model {

/// The laws that hold in one specimen, and what they give together at a point. There `relative` is c / c₀,
/// and `dose_s` is ∫ c / c₀ dt, which fixes all that the point remembers.
struct Physics {
  Outline outline;
  Transport transport;
  /// Its aluminate is the largest of any phase.
  Reaction reaction;
  /// By phase; 0 is impermeable.
  std::vector<double> diffusivity_ratios;
  /// Profiles are measured from the first.
  std::vector<Face> exposed_faces;
  /// c₀, the largest concentration outside or at the start, and the unit of all relative ones.
  double surface_mol_m3 = 0;
  Conditions conditions;
  Storage storage;
  AluminateShares aluminate_shares;
  Binding binding;
  Damage damage;
  double mortar_porosity = Porosity().mortar;

  MESOLITH_FIELDS(outline, transport, reaction, diffusivity_ratios, exposed_faces, surface_mol_m3, conditions,
                  storage, aluminate_shares, binding, damage, mortar_porosity)

  /// Of each member that is a law, and is active.
  [[nodiscard]] std::vector<LawTraits> laws() const;
  [[nodiscard]] bool every_law_is(bool LawTraits::*trait) const { return std::ranges::all_of(laws(), trait); }

  [[nodiscard]] bool permeable(int phase) const { return diffusivity_ratios[phase] > 0; }
  [[nodiscard]] bool depleting() const { return reaction.depleting(); }
  [[nodiscard]] Kinetics<double> kinetics() const { return reaction.kinetics(surface_mol_m3); }
  /// b / c₀
  template <class Real>
  [[nodiscard]] Real sorbed_at(Real relative) const {
    return binding.sorbed(relative, surface_mol_m3);
  }
  /// The strain if nothing restrained it.
  [[nodiscard]] double strain_at(int phase, double dose_s) const;
  /// The phase's diffusivity ratio, which damage raises.
  [[nodiscard]] double ratio_at(int phase, double dose_s) const {
    return diffusivity_ratios[phase] *
           (damage.enabled ? damage.diffusivity_factor(strain_at(phase, dose_s)) : 1);
  }
  /// Free and bound species together, in the phase's own pores and in units of c₀.
  [[nodiscard]] double total_at(int phase, double relative, double dose_s) const {
    return relative + sorbed_at(relative) + aluminate_shares.of(phase) * kinetics().reacted(dose_s);
  }

  /// The distance to the nearest exposed face.
  [[nodiscard]] double depth_mm(Point p) const;
  /// Of the shallowest of some points.
  [[nodiscard]] double depth_mm(std::span<const Point> points) const;
  /// The exposed faces' length in a section, or their area on a solid.
  [[nodiscard]] double exposed_measure() const;
  /// The index of the exposed face that holds the centre of an edge or a cell's face, or −1.
  [[nodiscard]] int exposed_face_at(Point centre) const;

  /// An estimate of how far the species has gone in a uniform material of the given diffusivity ratio.
  [[nodiscard]] double front_length_mm(double time_s, double ratio) const;
};

}  // namespace mesolith::model

#include "model/physics.hpp"

#include <algorithm>

namespace mesolith::model {

std::vector<LawTraits> Physics::laws() const {
  std::vector<LawTraits> active;
  const auto take = [&]<class Member>(const Member& member) {
    if constexpr (Law<Member>) {
      if (member.traits().active) active.push_back(member.traits());
    }
  };
  visit_fields([&](const auto&... members) { (take(members), ...); });
  return active;
}

double Physics::strain_at(int phase, double dose_s) const {
  const double reacted_mol_m3 =
      aluminate_shares.of(phase) * reaction.aluminate_mol_m3 * (1 - kinetics().aluminate_left(dose_s));
  return damage.free_strain(reacted_mol_m3, storage.of(phase) * mortar_porosity);
}

double Physics::depth_mm(Point p) const {
  double depth = std::numeric_limits<double>::max();
  for (const Face face : exposed_faces) depth = std::min(depth, outline.depth_mm(face, p));
  return depth;
}

double Physics::depth_mm(std::span<const Point> points) const {
  double depth = std::numeric_limits<double>::max();
  for (const Point p : points) depth = std::min(depth, depth_mm(p));
  return depth;
}

double Physics::exposed_measure() const {
  double measure = 0;
  for (const Face face : exposed_faces) measure += outline.face_measure(face);
  return measure;
}

int Physics::exposed_face_at(Point centre) const {
  // Nodes lie on a rectangle's faces to rounding, but only within the snap distance of any others.
  const double tolerance =
      outline.round() || outline.solid() ? 2 * snap_distance_mm : 1e-15 * norm(outline.size_mm);
  for (int face = 0; face < std::ssize(exposed_faces); ++face) {
    if (outline.depth_mm(exposed_faces[face], centre) <= tolerance) return face;
  }
  return -1;
}

double Physics::front_length_mm(double time_s, double ratio) const {
  const double retardation = 1 + kinetics().retardation(time_s) + sorbed_at(1.0);
  return std::sqrt(ratio * transport.tau_mm2(time_s) / retardation);
}

}  // namespace mesolith::model

#pragma once

#include "mesh/packing/particle.hpp"

namespace mesolith::mesh {

/// The space that particles are packed in: a mould, or a box whose opposite faces join, as one tile of a
/// larger body.
struct Container {
  model::Outline outline;
  bool periodic = false;

  /// The container with its area or volume changed by a factor. All but a disc change in height alone, as
  /// under a press.
  [[nodiscard]] Container scaled(double factor) const {
    const Point size = outline.size_mm;
    return {
        {outline.disc() ? std::sqrt(factor) * size : Point{size.x, factor * size.y, size.z}, outline.shape},
        periodic};
  }

  /// Calls visit(contact) for each wall and a corner of a particle.
  template <class Visit>
  void visit_walls(const Point& corner, const Visit& visit) const {
    const Point size = outline.size_mm;
    if (periodic) return;
    if (outline.round()) {
      Point inward = 0.5 * size - corner;
      if (outline.solid()) inward.y = 0;
      visit(Contact{size.x / 2 - norm(inward), unit(inward), corner});
      if (outline.disc()) return;
    }
    const bool box = !outline.round();
    if (box) visit(Contact{corner.x, {1, 0}, corner});
    visit(Contact{corner.y, {0, 1}, corner});
    if (box) visit(Contact{size.x - corner.x, {-1, 0}, corner});
    visit(Contact{size.y - corner.y, {0, -1}, corner});
    if (!box || !outline.solid()) return;
    visit(Contact{corner.z, {0, 0, 1}, corner});
    visit(Contact{size.z - corner.z, {0, 0, -1}, corner});
  }

  /// The shifts at which a particle stands again, no shift first.
  [[nodiscard]] std::vector<Point> images() const {
    std::vector<Point> shifts;
    const Point size = outline.size_mm;
    for (const int z : {0, -1, 1}) {
      for (const int x : {0, -1, 1}) {
        for (const int y : {0, -1, 1}) shifts.push_back({x * size.x, y * size.y, z * size.z});
      }
    }
    shifts.resize(periodic ? (outline.solid() ? 27 : 9) : 1);
    return shifts;
  }

  /// Brings a particle's centre back into a periodic box.
  void wrap(auto& particle) const {
    if (!periodic) return;
    const Point size = outline.size_mm;
    const Point centre = particle.centre();
    const auto back = [](double place, double length) {
      return length > 0 ? -length * std::floor(place / length) : 0;
    };
    particle.move({back(centre.x, size.x), back(centre.y, size.y), back(centre.z, size.z)});
  }
};

}  // namespace mesolith::mesh

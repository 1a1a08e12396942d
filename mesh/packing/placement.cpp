#include "mesh/packing/placement.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/statistics.hpp"
#include "mesh/packing/solid_particle.hpp"

namespace mesolith::mesh {
namespace {

/// The residual-space method: centres are drawn only from grid squares, or cubes, that no particle is known
/// to cover.
template <class Grain>
class ResidualSpace {
 public:
  ResidualSpace(const std::vector<Grain>& particles, const Container& container, double clearance_mm)
      : particles_(particles), container_(container), clearance_mm_(clearance_mm) {
    const Point size_mm = container.outline.size_mm;
    // About 16 squares per particle bounds the memory, whatever the spread of sizes.
    const double each = model::Outline{size_mm}.measure() / static_cast<double>(16 * particles.size() + 256);
    const double spacing = solid ? std::cbrt(each) : std::sqrt(each);
    const auto count = [&](double length) {
      return std::max(1, static_cast<int>(std::ceil(length / spacing)));
    };
    columns_ = count(size_mm.x);
    rows_ = count(size_mm.y);
    layers_ = count(size_mm.z);
    square_mm_ = {size_mm.x / columns_, size_mm.y / rows_, size_mm.z / layers_};
    nearby_.resize(static_cast<std::size_t>(columns_) * rows_ * layers_);
    free_ = base::counting(static_cast<int>(nearby_.size()));
  }

  /// Moves the particle with this index to a free place and records it there.
  bool place(Grain& particle, int index, base::Random& random) {
    for (int attempt = 0; attempt < 3000 && !free_.empty(); ++attempt) {
      const int pick = random.below(static_cast<int>(free_.size()));
      const int row = free_[pick] / columns_ % rows_;
      const int layer = free_[pick] / columns_ / rows_;
      const Point centre{(free_[pick] % columns_ + random.uniform()) * square_mm_.x,
                         (row + random.uniform()) * square_mm_.y,
                         solid ? (layer + random.uniform()) * square_mm_.z : 0};
      const auto& others = nearby_[free_[pick]];
      if (std::any_of(others.begin(), others.end(), [&](int i) { return particles_[i].contains(centre); })) {
        free_[pick] = free_.back();
        free_.pop_back();
        continue;
      }
      particle.move(centre - particle.centre(), Grain::random_turn(random));
      if (!fits(particle)) continue;
      for (const int square : squares_under(particle)) nearby_[square].push_back(index);
      return true;
    }
    return false;
  }

 private:
  static constexpr bool solid = Grain::dimension == 3;

  /// Overlaps across the faces of a periodic box are left for compaction to remove.
  [[nodiscard]] bool fits(const Grain& particle) const {
    bool inside = true;
    for (const Point corner : particle.corners()) {
      container_.visit_walls(corner,
                             [&](const Contact& wall) { inside = inside && wall.gap >= clearance_mm_; });
    }
    if (!inside) return false;
    for (const int square : squares_under(particle)) {
      for (const int other : nearby_[square]) {
        if (particle.contact(particles_[other], clearance_mm_).gap < clearance_mm_) return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::vector<int> squares_under(const Grain& particle) const {
    const model::Box box = model::bounds(particle.corners()).grown(clearance_mm_);
    const auto indices = [&](double Point::*axis, int count) {
      const auto at = [&](Point p) {
        return count > 1 ? std::clamp(static_cast<int>(p.*axis / square_mm_.*axis), 0, count - 1) : 0;
      };
      return std::array{at(box.low), at(box.high)};
    };
    const std::array columns = indices(&Point::x, columns_);
    const std::array rows = indices(&Point::y, rows_);
    const std::array layers = indices(&Point::z, layers_);
    std::vector<int> squares;
    for (int layer = layers[0]; layer <= layers[1]; ++layer) {
      for (int row = rows[0]; row <= rows[1]; ++row) {
        for (int column = columns[0]; column <= columns[1]; ++column)
          squares.push_back((layer * rows_ + row) * columns_ + column);
      }
    }
    return squares;
  }

  const std::vector<Grain>& particles_;
  Container container_;
  double clearance_mm_;
  int columns_ = 0;
  int rows_ = 0;
  int layers_ = 0;
  Point square_mm_;
  std::vector<int> free_;
  std::vector<std::vector<int>> nearby_;
};

}  // namespace

template <class Grain>
double place_loosely(std::vector<Grain>& particles, const Container& container, double clearance_mm,
                     base::Random& random) {
  // Random placement reaches this share for any gradation.
  constexpr double loose_fraction = Grain::dimension == 2 ? 0.42 : 0.27;
  double measure = 0;
  for (const Grain& particle : particles) measure += particle.measure();
  double factor = std::max(1.01, measure / loose_fraction / container.outline.measure());
  const auto count = static_cast<int>(particles.size());
  int placed = 0;
  for (int enlargement = 0; enlargement < 6; ++enlargement, factor *= 1.25) {
    ResidualSpace<Grain> space(particles, container.scaled(factor), clearance_mm);
    placed = 0;
    while (placed < count && space.place(particles[placed], placed, random)) ++placed;
    if (placed == count) return factor;
  }
  throw base::InputError("a particle of ", particles[placed].size_mm(),
                         " mm with its ITZ finds no room in a ", container.outline.size_mm.x,
                         " mm wide specimen; lower geometry.aggregate_fraction, ",
                         "geometry.sieves_mm or geometry.itz_thickness_mm");
}

template double place_loosely(std::vector<Particle>&, const Container&, double, base::Random&);
template double place_loosely(std::vector<SolidParticle>&, const Container&, double, base::Random&);

}  // namespace mesolith::mesh

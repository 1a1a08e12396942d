#include "mesh/packing/particle.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "mesh/packing/convex.hpp"

namespace mesolith::mesh {

Particle::Particle(Kind kind, const model::Aggregate& aggregate, base::Random& random) : kind_(kind) {
  const double roundness = 1 - aggregate.angularity;
  const auto choices = static_cast<int>(std::min(4.0, 1 + std::round(6 * roundness)));
  count_ = std::lround(4 + 8 * std::pow(roundness, 3)) + random.below(choices);
  const double elongation = random.uniform(1, 2 * aggregate.elongation - 1);
  const double sector = 2 * std::numbers::pi / static_cast<double>(count_);
  const double start = random.uniform(0, sector);
  for (std::size_t i = 0; i < count_; ++i) {
    const double angle = start + sector * (static_cast<double>(i) + random.uniform(-0.3, 0.3));
    corners_[i] = {elongation * std::cos(angle), std::sin(angle)};
  }
  for (std::size_t i = 0; i < count_; ++i) {
    normals_[i] = outward_normal(corners_[i], corners_[(i + 1) % count_]);
    radius_ = std::max(radius_, norm(corners_[i]));
  }
  area_ = model::signed_area(corners());
  size_mm_ = least_width(outline());
  resize(1);
}

void Particle::resize(double least_width_mm) {
  const double scale = least_width_mm / size_mm_;
  for (Point& corner : std::span(corners_).first(count_)) corner = between(centre_, corner, scale);
  size_mm_ = least_width_mm;
  area_ *= scale * scale;
  radius_ *= scale;
}

void Particle::move(Point shift, Point turn) {
  // The rational form of a rotation is exact, and cheaper than a sine and a cosine.
  const double scale = 1 / (1 + turn.z * turn.z / 4);
  const double cosine = 2 * scale - 1;
  const double sine = turn.z * scale;
  const auto turned = [&](Point p) { return Point{cosine * p.x - sine * p.y, sine * p.x + cosine * p.y}; };
  for (std::size_t i = 0; i < count_; ++i) {
    corners_[i] = centre_ + shift + turned(corners_[i] - centre_);
    normals_[i] = turned(normals_[i]);
  }
  centre_ = centre_ + shift;
}

Point Particle::random_turn(base::Random& random) {
  return {0, 0, 2 * std::tan(std::numbers::pi * random.uniform(-0.5, 0.5))};
}

bool Particle::contains(Point p) const {
  for (std::size_t i = 0; i < count_; ++i) {
    if (dot(normals_[i], p - corners_[i]) > 0) return false;
  }
  return true;
}

Contact Particle::contact_on_own_edges(const Particle& other, double enough) const {
  Contact best{std::numeric_limits<double>::lowest(), {}, {}};
  for (std::size_t i = 0; i < count_ && best.gap < enough; ++i) {
    // An edge that has the other centre further behind it than the best gap cannot do better.
    if (dot(normals_[i], other.centre_ - corners_[i]) <= best.gap) continue;
    Contact nearest{std::numeric_limits<double>::max(), normals_[i], {}};
    for (const Point corner : other.corners()) {
      const double gap = dot(normals_[i], corner - corners_[i]);
      if (gap < nearest.gap) nearest = {gap, normals_[i], corner};
    }
    if (nearest.gap > best.gap) best = nearest;
  }
  return best;
}

Contact Particle::contact(const Particle& other, double enough, Point shift, Point /*axis*/) const {
  if (shift != Point()) {
    Particle image = other;
    image.move(shift);
    return contact(image, enough);
  }
  const Point apart = other.centre_ - centre_;
  const double reach = radius_ + other.radius_ + enough;
  if (dot(apart, apart) >= reach * reach) return {enough, {}, {}};
  const Contact own = contact_on_own_edges(other, enough);
  if (own.gap >= enough) return own;
  const Contact theirs = other.contact_on_own_edges(*this, enough);
  return own.gap >= theirs.gap ? own : Contact{theirs.gap, -1 * theirs.normal, theirs.point};
}

}  // namespace mesolith::mesh

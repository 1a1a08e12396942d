#include "mesh/packing/solid_particle.hpp"

#include <numbers>

#include "mesh/packing/convex.hpp"
#include "mesh/solid/bodies.hpp"

namespace mesolith::mesh {
namespace {

std::vector<Point> scattered_on_sphere(int count, base::Random& random) {
  std::vector<Point> points = spread_over_sphere(count);
  for (Point& p : points)
    p = unit(p + 0.9 / std::sqrt(count) *
                     Point{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)});
  return points;
}

/// For corners that are longest along x.
double least_square_hole(std::span<const Point> corners) {
  constexpr int turns = 30;
  double least = HUGE_VAL;
  for (int turn = 0; turn < turns; ++turn) {
    const double angle = std::numbers::pi / 2 * turn / turns;
    const Point side{0, std::cos(angle), std::sin(angle)};
    least = std::min(least, std::max(width_along(corners, side), width_along(corners, {0, -side.z, side.y})));
  }
  return least;
}

}  // namespace

SolidParticle::SolidParticle(Kind kind, const model::Aggregate& aggregate, base::Random& random)
    : kind_(kind) {
  const double roundness = 1 - aggregate.angularity;
  const int count = static_cast<int>(std::lround(6 + 14 * roundness * roundness)) +
                    random.below(1 + static_cast<int>(4 * std::sqrt(roundness)));
  const Point axes{random.uniform(1, 2 * aggregate.elongation - 1), 1,
                   1 / random.uniform(1, 2 * aggregate.flatness - 1)};
  body_.vertices = scattered_on_sphere(count, random);
  move({}, random_turn(random));
  for (Point& corner : body_.vertices) {
    corner = {axes.x * corner.x, axes.y * corner.y, axes.z * corner.z};
    radius_ = std::max(radius_, norm(corner));
  }
  body_ = convex_hull(body_.vertices);
  volume_ = signed_volume(body_);
  size_mm_ = least_square_hole(corners());
  resize(1);
}

void SolidParticle::resize(double size_mm) {
  const double scale = size_mm / size_mm_;
  for (Point& corner : body_.vertices) corner = between(centre_, corner, scale);
  size_mm_ = size_mm;
  volume_ *= scale * scale * scale;
  area_ = std::cbrt(volume_ * volume_);
  radius_ *= scale;
}

void SolidParticle::move(Point shift, Point turn) {
  // Cayley's form of a rotation is exact, and cheaper than a sine and a cosine.
  const double scale = 1 / (1 + dot(turn, turn) / 4);
  for (Point& corner : body_.vertices) {
    const Point across = vector_product(turn, corner - centre_);
    corner = corner + shift + scale * (across + 0.5 * vector_product(turn, across));
  }
  centre_ = centre_ + shift;
}

// A point in the four-dimensional ball gives a quaternion with no preferred direction.
Point SolidParticle::random_turn(base::Random& random) {
  while (true) {
    const Point axis{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    const double real = random.uniform(1e-6, 1);
    if (dot(axis, axis) + real * real < 1) return 2 / real * axis;
  }
}

bool SolidParticle::contains(Point p) const {
  const std::vector<Point>& at = body_.vertices;
  return norm(p - centre_) < radius_ && std::ranges::all_of(body_.faces, [&](const std::vector<int>& face) {
           return dot(vector_product(at[face[1]] - at[face[0]], at[face[2]] - at[face[0]]),
                      p - at[face[0]]) <= 0;
         });
}

Contact SolidParticle::contact(const SolidParticle& other, double enough, Point shift, Point axis) const {
  const Point apart = other.centre_ + shift - centre_;
  const double reach = radius_ + other.radius_ + enough;
  if (dot(apart, apart) >= reach * reach) return {enough, axis, {}};
  return separation(corners(), other.corners(), shift, axis == Point() ? unit(apart) : axis, enough);
}

}  // namespace mesolith::mesh

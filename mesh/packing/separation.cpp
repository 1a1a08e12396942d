#include "mesh/packing/separation.hpp"

#include <array>

namespace mesolith::mesh {
namespace {

/// A corner of the first body, and the way from it to a corner of the second.
struct Link {
  Point from, way;
  double weight = 0;
};

Point furthest(std::span<const Point> corners, Point direction) {
  const Point* best = corners.data();
  double reach = dot(*best, direction);
  for (const Point& corner : corners.subspan(1)) {
    const double own = dot(corner, direction);
    best = own > reach ? &corner : best;
    reach = std::max(reach, own);
  }
  return *best;
}

/// Up to four links, weighted to give the shortest way that they span. This is Wolfe's method.
class Links {
 public:
  explicit Links(Link first) : links_{first} { links_[0].weight = 1; }

  [[nodiscard]] Point blend(Point Link::*part) const {
    Point sum;
    for (int i = 0; i < count_; ++i) sum = sum + links_[i].weight * (links_[i].*part);
    return sum;
  }

  /// False if the links then span no shorter way, for rounding.
  bool add(Link link) {
    links_[count_++] = link;
    while (true) {
      const std::array<double, 4> wanted = free_weights();
      // The weights move toward those until the first of them is used up.
      double share = 1;
      int spent = -1;
      for (int i = 0; i < count_; ++i) {
        if (wanted[i] > 0) continue;
        const double own = links_[i].weight / (links_[i].weight - wanted[i]);
        if (!(own > 0)) return false;
        if (own <= share) share = own, spent = i;
      }
      for (int i = 0; i < count_; ++i) links_[i].weight += share * (wanted[i] - links_[i].weight);
      if (spent < 0) return count_ < 4;
      links_[spent] = links_[--count_];
    }
  }

 private:
  /// Those that give the shortest way if they may be negative.
  [[nodiscard]] std::array<double, 4> free_weights() const {
    const Point start = links_[0].way;
    if (count_ == 1) return {1};
    const Point first = links_[1].way - start;
    if (count_ == 2) {
      const double along = -dot(start, first) / dot(first, first);
      return {1 - along, along};
    }
    const Point second = links_[2].way - start;
    const Point normal = vector_product(first, second);
    const Point third = count_ == 4 ? links_[3].way - start : normal;
    const double scale = -1 / dot(normal, third);
    const double u = scale * dot(start, vector_product(second, third));
    const double v = scale * dot(start, vector_product(third, first));
    const double w = count_ == 4 ? scale * dot(start, normal) : 0;
    return {1 - u - v - w, u, v, w};
  }

  std::array<Link, 4> links_;
  int count_ = 1;
};

}  // namespace

// Gilbert, Johnson and Keerthi's search needs bodies that are apart, so overlapping ones are first drawn
// apart along the given axis.
Contact separation(std::span<const Point> first, std::span<const Point> second, Point shift, Point axis,
                   double enough) {
  const auto link_along = [&](Point direction) {
    const Point from = furthest(first, direction);
    return Link{from, furthest(second, -1 * direction) + shift - from};
  };
  Link link = link_along(axis);
  Contact best{dot(link.way, axis), axis, link.from};
  if (best.gap >= enough) return best;
  const double room = std::max(enough, -best.gap);
  const Point drawn = (room - best.gap) * axis;
  link.way = link.way + drawn;
  Links links(link);
  for (int round = 0; round < 16; ++round) {
    const Point way = links.blend(&Link::way);
    const Point direction = unit(way);
    link = link_along(direction);
    const double gap = dot(link.way, direction);
    if (gap > best.gap) best = {gap, direction};
    best.point = links.blend(&Link::from);
    link.way = link.way + drawn;
    if (best.gap >= enough || dot(way - link.way, direction) < 1e-3 * room || !links.add(link)) break;
  }
  return best;
}

}  // namespace mesolith::mesh

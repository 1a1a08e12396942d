#include "mesh/packing/compaction.hpp"

#include <algorithm>
#include <utility>

#include "mesh/packing/solid_particle.hpp"
#include "model/geometry/box_tree.hpp"

namespace mesolith::mesh {
namespace {

/// Removes overlaps by position-based rigid-body corrections, one contact at a time.
template <class Grain>
class Mould {
 public:
  Mould(std::vector<Grain>& particles, const Container& container, double clearance_mm, double slack_mm)
      : particles_(particles),
        container_(container),
        aim_mm_(clearance_mm + slack_mm),
        slack_mm_(slack_mm),
        margin_mm_((Grain::dimension == 2 ? 0.25 : 0.4) * particles.back().size_mm()),
        travel_(particles.size()),
        moved_in_(particles.size()) {}

  /// Sweeps until no contact is more than `excess_mm` closer than the clearance. Gives up once the overlaps
  /// have stopped shrinking.
  bool relax(double excess_mm, const base::Deadline& deadline) {
    constexpr int patience = 150;
    find_pairs();
    std::fill(moved_in_.begin(), moved_in_.end(), sweep_);
    double earlier = std::numeric_limits<double>::max();
    for (int count = 1;; ++count) {
      deadline.check();
      sweep();
      // With no excess, the last sweep moves nothing, so that every contact is known to hold.
      if (worst_mm_ == 0 || worst_mm_ < excess_mm) return true;
      if (count % patience != 0) continue;
      if (window_mm_ > 0.93 * earlier) return false;
      earlier = std::exchange(window_mm_, 0.0);
    }
  }

 private:
  /// Two particles that may touch before the next search, the second of them shifted.
  struct Pair {
    int a;
    int b;
    Point shift;
    /// The last one that was tried.
    Point axis;
    /// They cannot be too close until their travels add up to this.
    double safe_travel = 0;
  };

  Contact contact_of(Pair& pair, double enough) const {
    const Contact contact = particles_[pair.a].contact(particles_[pair.b], enough, pair.shift, pair.axis);
    pair.axis = contact.normal;
    // A polygon's gap is along an edge's normal, and may close faster than it travels.
    if (Grain::dimension == 3)
      pair.safe_travel = travel_[pair.a] + travel_[pair.b] + contact.gap - (aim_mm_ - slack_mm_);
    return contact;
  }

  void find_pairs() {
    for (Grain& particle : particles_) container_.wrap(particle);
    std::vector<model::Box> boxes;
    boxes.reserve(particles_.size());
    for (const Grain& p : particles_) boxes.push_back(model::bounds(p.corners()).grown(margin_mm_ + aim_mm_));
    const model::BoxTree tree(boxes);
    const double near = 2 * margin_mm_ + aim_mm_;
    pairs_.clear();
    std::fill(travel_.begin(), travel_.end(), 0.0);
    std::vector<std::vector<Pair>> found(boxes.size());
    for (const Point shift : container_.images()) {
#pragma omp parallel for schedule(dynamic, 64) if (Grain::dimension == 3)
      for (int a = 0; a < std::ssize(boxes); ++a) {
        tree.search({boxes[a].low - shift, boxes[a].high - shift}, [&](int b) {
          Pair pair{a, b, shift};
          if (a < b && contact_of(pair, near).gap < near) found[a].push_back(pair);
        });
      }
      for (std::vector<Pair>& own : found) {
        pairs_.insert(pairs_.end(), own.begin(), own.end());
        own.clear();
      }
    }
  }

  void sweep() {
    if (*std::max_element(travel_.begin(), travel_.end()) > margin_mm_) find_pairs();
    worst_mm_ = 0;
    const int previous = sweep_++;
    for (Pair& pair : pairs_) {
      if (std::max(moved_in_[pair.a], moved_in_[pair.b]) < previous ||
          travel_[pair.a] + travel_[pair.b] < pair.safe_travel)
        continue;
      const Contact on_a = contact_of(pair, aim_mm_ - slack_mm_);
      if (!too_close(on_a.gap)) continue;
      const Contact on_b{on_a.gap, on_a.normal, on_a.point - pair.shift};
      const double impulse = (aim_mm_ - on_a.gap) / (give(pair.a, on_a) + give(pair.b, on_b));
      push(pair.a, on_a, -impulse);
      push(pair.b, on_b, impulse);
    }
    for (int i = 0; i < std::ssize(particles_); ++i) {
      if (moved_in_[i] < previous) continue;
      for (const Point& corner : particles_[i].corners()) {
        container_.visit_walls(corner, [&](const Contact& wall) { keep_inside(i, wall); });
      }
    }
  }

  bool too_close(double gap) {
    const double lack = aim_mm_ - slack_mm_ - gap;
    if (lack <= 0) return false;
    worst_mm_ = std::max(worst_mm_, lack);
    window_mm_ += lack;
    return true;
  }

  void keep_inside(int i, const Contact& wall) {
    if (too_close(wall.gap)) push(i, wall, (aim_mm_ - wall.gap) / give(i, wall));
  }

  /// Mass grows with size and not with area, or small particles would take too long to shift large ones.
  [[nodiscard]] double mass(int i) const { return particles_[i].size_mm(); }
  [[nodiscard]] double inertia(int i) const { return 0.3 * mass(i) * particles_[i].area(); }
  [[nodiscard]] Point lever(int i, const Contact& contact) const {
    return vector_product(contact.point - particles_[i].centre(), contact.normal);
  }
  /// How far the contact point moves per unit impulse.
  [[nodiscard]] double give(int i, const Contact& contact) const {
    return 1 / mass(i) + dot(lever(i, contact), lever(i, contact)) / inertia(i);
  }

  void push(int i, const Contact& contact, double impulse) {
    constexpr double over_relaxation = 1.5;
    const double shift = over_relaxation * impulse / mass(i);
    const Point torque = over_relaxation * impulse * lever(i, contact);
    const Point turn{torque.x / inertia(i), torque.y / inertia(i), torque.z / inertia(i)};
    particles_[i].move(shift * contact.normal, turn);
    travel_[i] += std::abs(shift) + norm(turn) * particles_[i].radius();
    moved_in_[i] = sweep_;
  }

  std::vector<Grain>& particles_;
  Container container_;
  double aim_mm_;
  double slack_mm_;
  double margin_mm_;
  std::vector<Pair> pairs_;
  std::vector<double> travel_;
  std::vector<int> moved_in_;
  int sweep_ = 0;
  double worst_mm_ = 0;
  double window_mm_ = 0;
};

}  // namespace

template <class Grain>
double compact(std::vector<Grain>& particles, const Container& container, double factor, double clearance_mm,
               const base::Deadline& deadline) {
  struct Pace {
    /// Of each step.
    double squeeze;
    /// As shares of the smallest particle: what a step may leave, and how much more than the clearance a push
    /// aims for.
    double overlap, slack;
  };
  // Polyhedra have more room to evade each other than polygons.
  constexpr Pace pace = Grain::dimension == 2 ? Pace{0.98, 0.03, 0.006} : Pace{0.95, 0.15, 0.015};
  const double smallest = particles.back().size_mm();
  while (factor > 1) {
    // Every particle sinks in proportion to its height, as under a press on a uniform body. A lid that pushed
    // on the top layer alone would leave the top denser than the bottom.
    const double next = std::max(1.0, pace.squeeze * factor);
    const Point from = container.scaled(factor).outline.size_mm;
    const Point to = container.scaled(next).outline.size_mm;
    for (Grain& particle : particles) {
      particle.move({particle.centre().x * (to.x / from.x - 1), particle.centre().y * (to.y / from.y - 1)});
    }
    Mould<Grain> mould(particles, container.scaled(next), clearance_mm, pace.slack * smallest);
    if (!mould.relax(next == 1 ? 0 : pace.overlap * smallest, deadline)) return factor;
    factor = next;
  }
  return factor;
}

template double compact(std::vector<Particle>&, const Container&, double, double, const base::Deadline&);
template double compact(std::vector<SolidParticle>&, const Container&, double, double, const base::Deadline&);

}  // namespace mesolith::mesh

#include "model/geometry/locator.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace mesolith::model {
namespace {

std::vector<int> permeable_cells(const Mesh& mesh, const Physics& physics) {
  std::vector<int> cells;
  for (int cell = 0; cell < mesh.cell_count(); ++cell) {
    if (physics.permeable(mesh.phases[cell])) cells.push_back(cell);
  }
  return cells;
}

std::vector<Box> boxes_of(const Mesh& mesh, const std::vector<int>& cells) {
  std::vector<Box> boxes;
  boxes.reserve(cells.size());
  for (const int cell : cells) boxes.push_back(bounds(mesh.simplex(cell).corners()).grown(snap_distance_mm));
  return boxes;
}

}  // namespace

Locator::Locator(const Mesh& mesh, const Physics& physics)
    : mesh_(mesh),
      outline_(physics.outline),
      faces_(physics.exposed_faces),
      cells_(permeable_cells(mesh, physics)),
      tree_(boxes_of(mesh, cells_)) {}

std::vector<std::optional<MeshPoint>> Locator::find(std::span<const Point> points) const {
  std::vector<std::optional<MeshPoint>> found(points.size());
#pragma omp parallel for schedule(dynamic, 1024)
  for (std::size_t i = 0; i < points.size(); ++i) found[i] = find(points[i]);
  return found;
}

std::optional<MeshPoint> Locator::find(Point p) const {
  std::optional<MeshPoint> best;
  double best_distance = snap_distance_mm;
  tree_.search({p, p}, [&](int item) {
    if (best_distance == 0) return;
    const Simplex simplex = mesh_.simplex(cells_[item]);
    const std::array<Point, 4> gradients = simplex.gradients();
    CornerWeights weights = Simplex::rates_along(gradients, p - simplex.points[0]);
    weights[0] += 1;
    // Beyond the side that it is furthest from.
    double distance = 0;
    for (int corner = 0; corner <= simplex.dimension && distance <= best_distance; ++corner) {
      if (weights[corner] < 0)
        distance = std::max(distance, -std::exchange(weights[corner], 0) / norm(gradients[corner]));
    }
    if (distance > best_distance) return;
    const double total = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) weight /= total;
    best = MeshPoint{cells_[item], weights};
    best_distance = distance;
  });
  return best;
}

}  // namespace mesolith::model

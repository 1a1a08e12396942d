#include "mesh/solid/solid_mesher.hpp"

#include "base/statistics.hpp"
#include "mesh/quadratic.hpp"
#include "mesh/solid/cutting.hpp"
#include "mesh/solid/tetrahedralisation.hpp"

namespace mesolith::mesh {
namespace {

constexpr int levels_mark = -2;
constexpr double level_unit_mm = 1e-6;

}  // namespace

SolidMesher::SolidMesher(const model::Geometry& geometry, model::Physics physics)
    : physics_(std::move(physics)), coatings_(geometry.coatings), cells_(tetrahedralise(geometry)) {
  find_neighbours(cells_);
}

model::Mesh SolidMesher::quadratic(double reach_mm) const {
  return make_quadratic(cells_, physics_, reach_mm, coatings_);
}

bool SolidMesher::joins_faces() const { return mesh::joins_faces(cells_, physics_, coatings_); }

std::vector<double> SolidMesher::depths() const {
  std::vector<double> depths(cells_.vertices.size());
  std::ranges::transform(cells_.vertices, depths.begin(),
                         [&](model::Point p) { return physics_.depth_mm(p); });
  return depths;
}

void SolidMesher::split(const std::vector<int>& numbers) {
  if (numbers.empty()) return;
  if (numbers[0] == levels_mark) {
    std::vector<double> levels;
    for (const int level : std::span(numbers).subspan(1)) levels.push_back(level * level_unit_mm);
    cut_at_levels(cells_, depths(), levels);
  } else {
    std::vector<std::array<int, 2>> edges;
    for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) edges.push_back({numbers[i], numbers[i + 1]});
    halve_edges(cells_, std::move(edges));
  }
  find_neighbours(cells_);
  splits_.insert(splits_.end(), numbers.begin(), numbers.end());
  splits_.push_back(-1);
}

bool SolidMesher::replay(const std::vector<int>& splits) {
  for (auto first = splits.begin(); first < splits.end();) {
    const std::vector<int> numbers(first, std::find(first, splits.end(), -1));
    const auto known = [&](int vertex) { return vertex >= 0 && vertex < std::ssize(cells_.vertices); };
    const bool levels = !numbers.empty() && numbers[0] == levels_mark && std::ranges::is_sorted(numbers);
    if (!levels && !std::ranges::all_of(numbers, known))
      throw base::InputError("the checkpoint's mesh does not fit this specimen");
    split(numbers);
    first += std::min(std::ssize(numbers) + 1, splits.end() - first);
  }
  return true;
}

void SolidMesher::grade(FrontLengths fronts, Grading grading) {
  if (fronts.first_mm < 1000 * level_unit_mm)
    throw base::InputError("a front only ", fronts.first_mm,
                           " mm deep is under a solid's limit of 1 µm; check the units of the diffusivity "
                           "and the reaction rate, or drop the earliest of output.times_days");
  // The cells that the exposed faces now have set the depths at which levels are worth their cells.
  const std::vector<double> depth_of = depths();
  double volume = 0;
  double height = 0;
  for (int cell = 0; cell < cells_.count(); ++cell) {
    const auto& [a, b, c, d] = cells_.corners[cell];
    const auto [top, bottom] = std::minmax({depth_of[a], depth_of[b], depth_of[c], depth_of[d]});
    if (top > fronts.last_mm || !physics_.permeable(cells_.phases[cell])) continue;
    volume += cells_.simplex(cell).measure();
    height += cells_.simplex(cell).measure() * (bottom - top);
  }
  std::vector<int> levels{levels_mark};
  for (double depth = 0; depth < 2.5 * fronts.last_mm;) {
    const double spacing = 0.5 * grading.size * fronts.scale_mm(depth, HUGE_VAL);
    if (spacing * volume > 0.4 * height || depth + spacing > 2000) break;
    levels.push_back(static_cast<int>((depth += spacing) / level_unit_mm));
  }

  if (levels.size() > 1) split(levels);
}

void SolidMesher::refine(const model::Mesh& mesh, const Cuts& cuts) {
  // A mesh has numbers of its own, so its corners are found by their positions.
  const auto place_of = [](model::Point p) { return std::array{p.x, p.y, p.z}; };
  const auto place = [&](int vertex) { return place_of(cells_.vertices[vertex]); };
  std::vector<int> vertices = base::counting(cells_.vertices.size());
  std::ranges::sort(vertices, {}, place);
  std::vector<bool> taken(mesh.active_nodes);
  std::vector<int> ends;
  for (int cell = 0; cell < mesh.active_cells; ++cell) {
    // Halving an edge also cuts all other cells around it.
    if (cuts.parts[cell] < 1.5) continue;
    const int wanted = cuts.parts[cell] < 4 ? 1 : (cuts.parts[cell] < 8 ? 2 : 3);
    const std::span<const int> nodes = mesh.nodes_of(cell);
    std::array edges{0, 1, 2, 3, 4, 5};
    std::ranges::sort(edges, std::greater(), [&](int edge) { return cuts.along_edges[nodes[4 + edge]]; });
    for (const int edge : std::span(edges).first(wanted)) {
      if (taken[nodes[4 + edge]]) continue;
      taken[nodes[4 + edge]] = true;
      for (const int corner : model::simplex_edges[edge])
        ends.push_back(*std::ranges::lower_bound(vertices, place_of(mesh.nodes[nodes[corner]]), {}, place));
    }
  }
  split(ends);
}

}  // namespace mesolith::mesh

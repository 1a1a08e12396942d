#include "mesh/solid/cutting.hpp"

#include <map>
#include <utility>

#include "model/geometry/mesh.hpp"

namespace mesolith::mesh {
namespace {

using Corners = Tetrahedra::Corners;
using Loop = std::vector<int>;

/// Cuts cells into slabs between levels.
class Slicer {
 public:
  Slicer(Tetrahedra& cells, std::span<const double> depths, std::span<const double> levels)
      : cells_(cells), depths_(depths), levels_(levels) {
    // A vertex near a level counts as on it, since a cut so close would leave a sliver.
    for (const double depth : depths) {
      const auto next = static_cast<int>(std::ranges::lower_bound(levels, depth) - levels.begin());
      const auto near = [&](int level) {
        return level >= 0 && level < std::ssize(levels) &&
               std::abs(depth - levels[level]) < 0.3 * (levels[level] - (level > 0 ? levels[level - 1] : 0));
      };
      bands_.push_back(near(next - 1) ? 2 * next - 1 : (near(next) ? 2 * next + 1 : 2 * next));
    }
  }

  void add(const Corners& cell, int phase) {
    const auto [top, bottom] =
        std::minmax({bands_[cell[0]], bands_[cell[1]], bands_[cell[2]], bands_[cell[3]]});
    const auto next_level = [](int band) { return band + 1 + band % 2; };
    if (next_level(top) >= bottom) return add_cell(cell, phase);
    for (int from = top; from < bottom; from = next_level(from)) {
      const int to = next_level(from);
      std::vector<Loop> faces;
      faces.reserve(6);
      for (int side = 0; side < 4; ++side) faces.push_back(part_of_side(cell, side, from, to));
      if (from > top) faces.push_back(cap(cell, from));
      if (to < bottom) faces.push_back(cap(cell, to));
      fill(faces, phase);
    }
  }

 private:
  int crossing(int a, int b, int band) {
    const auto [entry, fresh] =
        crossings_.try_emplace({std::min(a, b), std::max(a, b), band}, cells_.vertices.size());
    if (fresh)
      cells_.vertices.push_back(between(cells_.vertices[a], cells_.vertices[b],
                                        (levels_[band / 2] - depths_[a]) / (depths_[b] - depths_[a])));
    return entry->second;
  }

  Loop part_of_side(const Corners& cell, int side, int from, int to) {
    Loop loop;
    for (int i = 0; i < 3; ++i) {
      const int a = cell[model::side_nodes(3, side)[i]];
      const int b = cell[model::side_nodes(3, side)[(i + 1) % 3]];
      if (bands_[a] >= from && bands_[a] <= to) loop.push_back(a);
      for (const int band : bands_[a] < bands_[b] ? std::array{from, to} : std::array{to, from}) {
        if ((bands_[a] - band) * (bands_[b] - band) < 0) loop.push_back(crossing(a, b, band));
      }
    }
    return loop;
  }

  Loop cap(const Corners& cell, int band) {
    Loop loop;
    for (const int a : cell) {
      if (bands_[a] == band) loop.push_back(a);
      for (const int b : cell) {
        if (bands_[a] < band && bands_[b] > band) loop.push_back(crossing(a, b, band));
      }
    }
    if (loop.size() == 4) std::swap(loop[2], loop[3]);
    return loop;
  }

  /// Each face is a fan from its lowest vertex, so both its slabs agree on it. The slab is a cone from its
  /// own.
  void fill(std::vector<Loop>& faces, int phase) {
    std::erase_if(faces, [](const Loop& face) { return face.size() < 3; });
    for (Loop& face : faces) std::ranges::rotate(face, std::ranges::min_element(face));
    const int apex = std::ranges::min(faces)[0];
    for (const Loop& face : faces) {
      for (std::size_t i = 2; i < face.size() && face[0] != apex; ++i)
        add_cell({apex, face[0], face[i - 1], face[i]}, phase);
    }
  }

  void add_cell(const Corners& corners, int phase) {
    cells_.corners.push_back(corners);
    cells_.phases.push_back(phase);
    if (cells_.simplex(cells_.count() - 1).measure() < 0)
      std::swap(cells_.corners.back()[0], cells_.corners.back()[1]);
  }

  Tetrahedra& cells_;
  std::span<const double> depths_, levels_;
  /// By vertex: 2 i + 1 on level i, and the even numbers between.
  std::vector<int> bands_;
  /// By the ends of an edge and a band.
  std::map<std::array<int, 3>, int> crossings_;
};

}  // namespace

void halve_edges(Tetrahedra& cells, std::vector<std::array<int, 2>> edges) {
  for (std::array<int, 2>& edge : edges) std::ranges::sort(edge);
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  const auto first_middle = static_cast<int>(cells.vertices.size());
  std::vector<bool> is_end(first_middle + edges.size());
  for (const auto& [a, b] : edges) {
    cells.vertices.push_back(between(cells.vertices[a], cells.vertices[b], 0.5));
    is_end[a] = is_end[b] = true;
  }
  // Each cell halves its longest edge first, so two cells cut their common side alike.
  const auto halve = [&](int cell) {
    const Corners corners = cells.corners[cell];
    std::tuple longest{0.0, -1L, std::array{0, 0}};
    for (const std::array<int, 2>& ends : model::simplex_edges) {
      const auto [a, b] = std::minmax(corners[ends[0]], corners[ends[1]]);
      if (!is_end[a] || !is_end[b]) continue;
      const auto found = std::ranges::equal_range(edges, std::array{a, b});
      if (!found.empty())
        longest = std::max(
            longest, {norm(cells.vertices[a] - cells.vertices[b]), found.begin() - edges.begin(), ends});
    }
    const auto [length, edge, ends] = longest;
    if (edge < 0) return false;
    cells.corners.emplace_back(corners)[ends[0]] = first_middle + static_cast<int>(edge);
    cells.corners[cell][ends[1]] = first_middle + static_cast<int>(edge);
    cells.phases.push_back(int{cells.phases[cell]});
    return true;
  };
  for (int cell = 0; cell < cells.count();) cell += halve(cell) ? 0 : 1;
}

void cut_at_levels(Tetrahedra& cells, std::span<const double> depths, std::span<const double> levels) {
  const std::vector<Corners> corners = std::exchange(cells.corners, {});
  const std::vector<int> phases = std::exchange(cells.phases, {});
  Slicer slicer(cells, depths, levels);
  for (std::size_t cell = 0; cell < corners.size(); ++cell) slicer.add(corners[cell], phases[cell]);
}

void find_neighbours(Tetrahedra& cells) {
  const std::vector<int> facing =
      model::facing_sides(3, {cells.corners[0].data(), 4 * cells.corners.size()}, 4);
  cells.neighbours.resize(cells.corners.size());
  for (std::size_t side = 0; side < facing.size(); ++side)
    cells.neighbours[side / 4][side % 4] = facing[side] < 0 ? -1 : facing[side] / 4;
}

}  // namespace mesolith::mesh

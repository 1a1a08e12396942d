#include "mesh/quadratic.hpp"

#include <algorithm>

#include "mesh/mesher.hpp"

namespace mesolith::mesh {
namespace {

int index_in(const auto& values, int value) {
  return static_cast<int>(std::ranges::find(values, value) - values.begin());
}

/// Which cells the species can reach, and through which sides.
template <int dimension>
struct Paths {
  const Cells<dimension>& cells;
  const model::Physics& physics;
  std::span<const model::Coating> coatings;

  /// The one that lies in a cell, against its neighbour.
  [[nodiscard]] const model::Coating* coating(int cell, int neighbour) const {
    if (cells.phases[cell] == cells.phases[neighbour] || !physics.permeable(cells.phases[cell]))
      return nullptr;
    const auto found = std::ranges::find_if(coatings, [&](const model::Coating& own) {
      return own.host == cells.phases[cell] && own.inner == cells.phases[neighbour];
    });
    return found == coatings.end() ? nullptr : &*found;
  }

  /// Whether the coating between two cells has less than this share of its host's diffusivity.
  [[nodiscard]] bool tighter(int cell, int neighbour, double share) const {
    return std::ranges::any_of(
        std::array{coating(cell, neighbour), coating(neighbour, cell)}, [&](const model::Coating* own) {
          return own != nullptr &&
                 physics.diffusivity_ratios[own->phase] <= share * physics.diffusivity_ratios[own->host];
        });
  }

  [[nodiscard]] bool touches_exposed_face(int cell) const {
    for (int side = 0; side <= dimension; ++side) {
      if (cells.neighbours[cell][side] < 0 &&
          physics.exposed_face_at(cells.simplex(cell).side(side).centre()) >= 0)
        return true;
    }
    return false;
  }

  /// In breadth-first order from the exposed faces, which keeps neighbours close in memory.
  [[nodiscard]] std::vector<int> active(double reach_mm) const {
    std::vector<int> found;
    std::vector<bool> seen(cells.count());
    const auto visit = [&](int cell) {
      if (seen[cell] || !physics.permeable(cells.phases[cell])) return;
      seen[cell] = true;
      if (physics.depth_mm(cells.simplex(cell).corners()) < reach_mm) found.push_back(cell);
    };
    for (int cell = 0; cell < cells.count(); ++cell) {
      if (touches_exposed_face(cell)) visit(cell);
    }
    std::size_t next = 0;
    const auto spread = [&] {
      while (next < found.size()) {
        const int cell = found[next++];
        for (const int neighbour : cells.neighbours[cell]) {
          if (neighbour >= 0 && !tighter(cell, neighbour, 0)) visit(neighbour);
        }
      }
    };
    spread();
    // Sealed pockets that hold the species from the start still react.
    for (int cell = 0; cell < cells.count() && physics.conditions.initial > 0 && !found.empty(); ++cell) {
      visit(cell);
      spread();
    }
    return found;
  }
};

/// Gives nodes to cells. Two cells share a node only if a chain of neighbours of their own sort (active, out
/// of reach or impermeable) joins them around it.
template <int dimension>
class Numbering {
 public:
  /// `sources` lists the cells in the mesh's order.
  Numbering(const Paths<dimension>& paths, const std::vector<int>& sources, model::Mesh& mesh)
      : paths_(paths), cells_(paths.cells), sources_(sources), mesh_(mesh), cell_of_(cells_.count()) {
    for (int cell = 0; cell < cells_.count(); ++cell) cell_of_[sources_[cell]] = cell;
    mesh_.connectivity.assign(cells_.corners.size() * model::nodes_per_cell(dimension), -1);
  }

  void number(int cell) {
    const std::span<int> nodes = mesh_.nodes_of(cell);
    for (int corner = 0; corner <= dimension; ++corner) {
      if (nodes[corner] < 0) spread(cell, cells_.corners[sources_[cell]][corner]);
    }
    for (int edge = 0; edge < model::edges_per_cell(dimension); ++edge) {
      const auto [a, b] = model::simplex_edges[edge];
      nodes[dimension + 1 + edge] = middle_of(std::minmax(nodes[a], nodes[b]));
    }
  }

  void add_sheets(int cell) {
    const int source = sources_[cell];
    for (int side = 0; side <= dimension; ++side) {
      const int neighbour = cells_.neighbours[source][side];
      const model::Coating* coating = neighbour < 0 ? nullptr : paths_.coating(source, neighbour);
      if (coating == nullptr) continue;
      const bool barrier =
          std::max(cell, cell_of_[neighbour]) < mesh_.active_cells && resists(source, neighbour);
      mesh_.sheets.push_back(
          {cell, side, coating->phase, barrier ? cell_of_[neighbour] : -1, coating->thickness_mm});
    }
  }

 private:
  /// Each corner's node begins a list of the middles of its edges to later corners.
  struct Link {
    int far_end, next;
  };

  int add_node(model::Point p, Link link) {
    mesh_.nodes.push_back(p);
    links_.push_back(link);
    return static_cast<int>(mesh_.nodes.size()) - 1;
  }

  int middle_of(std::pair<int, int> ends) {
    const auto [near, far] = ends;
    for (int middle = links_[near].next; middle >= 0; middle = links_[middle].next) {
      if (links_[middle].far_end == far) return middle;
    }
    const int middle = add_node(between(mesh_.nodes[near], mesh_.nodes[far], 0.5), {far, links_[near].next});
    return links_[near].next = middle;
  }

  /// Any other ITZ resists less than a ninth of its own thickness of its host would.
  [[nodiscard]] bool resists(int source, int neighbour) const {
    return paths_.tighter(source, neighbour, 0.9);
  }

  [[nodiscard]] std::pair<bool, bool> sort_of(int source) const {
    return {cell_of_[source] < mesh_.active_cells, paths_.physics.permeable(cells_.phases[source])};
  }

  /// Gives a new node to all cells that are joined to one around a vertex.
  void spread(int first, int vertex) {
    const int node = add_node(cells_.vertices[vertex], {-1, -1});
    const auto take = [&](int source) {
      int& own = mesh_.nodes_of(cell_of_[source])[index_in(cells_.corners[source], vertex)];
      if (own < 0) waiting_.push_back(source);
      own = node;
    };
    take(sources_[first]);
    while (!waiting_.empty()) {
      const int source = waiting_.back();
      waiting_.pop_back();
      for (int side = 0; side <= dimension; ++side) {
        const int neighbour = cells_.neighbours[source][side];
        if (neighbour >= 0 && cells_.corners[source][model::corner_opposite(dimension, side)] != vertex &&
            sort_of(neighbour) == sort_of(source) && !resists(source, neighbour))
          take(neighbour);
      }
    }
  }

  const Paths<dimension>& paths_;
  const Cells<dimension>& cells_;
  const std::vector<int>& sources_;
  model::Mesh& mesh_;
  std::vector<int> cell_of_;
  /// By node.
  std::vector<Link> links_;
  std::vector<int> waiting_;
};

}  // namespace

template <int dimension>
model::Mesh make_quadratic(const Cells<dimension>& cells, const model::Physics& physics, double reach_mm,
                           std::span<const model::Coating> coatings) {
  const Paths<dimension> paths{cells, physics, coatings};
  std::vector<int> sources = paths.active(reach_mm);
  if (sources.empty()) throw sealed_error();
  model::Mesh mesh{.dimension = dimension, .active_cells = static_cast<int>(sources.size())};
  std::vector<bool> active(cells.count());
  for (const int cell : sources) active[cell] = true;
  for (int cell = 0; cell < cells.count(); ++cell) {
    if (!active[cell]) sources.push_back(cell);
  }
  Numbering<dimension> numbering(paths, sources, mesh);
  for (int cell = 0; cell < cells.count(); ++cell) {
    numbering.number(cell);
    if (!coatings.empty()) numbering.add_sheets(cell);
    mesh.phases.push_back(cells.phases[sources[cell]]);
    if (cell < mesh.active_cells) mesh.active_nodes = static_cast<int>(mesh.nodes.size());
  }
  return mesh;
}

template <int dimension>
bool joins_faces(const Cells<dimension>& cells, const model::Physics& physics,
                 std::span<const model::Coating> coatings) {
  model::Physics from = physics;
  model::Physics to = physics;
  from.exposed_faces = {physics.exposed_faces.at(0)};
  to.exposed_faces = {physics.exposed_faces.at(1)};
  return std::ranges::any_of(Paths<dimension>{cells, from, coatings}.active(HUGE_VAL), [&](int cell) {
    return Paths<dimension>{cells, to, coatings}.touches_exposed_face(cell);
  });
}

template model::Mesh make_quadratic(const Cells<2>&, const model::Physics&, double,
                                    std::span<const model::Coating>);
template model::Mesh make_quadratic(const Cells<3>&, const model::Physics&, double,
                                    std::span<const model::Coating>);
template bool joins_faces(const Cells<2>&, const model::Physics&, std::span<const model::Coating>);
template bool joins_faces(const Cells<3>&, const model::Physics&, std::span<const model::Coating>);

}  // namespace mesolith::mesh

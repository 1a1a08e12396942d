#include "mesh/line/slab.hpp"

#include <map>
#include <ranges>

#include "base/errors.hpp"

namespace mesolith::mesh {
namespace {

using model::Face;
using model::Point;

/// The coordinate that runs through the layers.
double Point::*depth_axis(const model::Physics& physics) {
  return is_level(physics.exposed_faces.front()) ? &Point::y : &Point::x;
}

class SlabMesher : public Mesher {
 public:
  SlabMesher(Layers layers, const model::Physics& physics)
      : physics_(on_line(physics)), cells_(std::move(layers)) {}

  [[nodiscard]] const model::Physics& physics() const override { return physics_; }
  [[nodiscard]] int cell_count() const override { return static_cast<int>(cells_.phases.size()); }

  [[nodiscard]] model::Mesh quadratic(double reach_mm) const override {
    const std::vector<bool> active = active_cells(reach_mm);
    model::Mesh mesh{.dimension = 1};
    const auto add_node = [&](double x) {
      mesh.nodes.push_back({x});
      return static_cast<int>(mesh.nodes.size()) - 1;
    };
    for (const bool wanted : {true, false}) {
      for (int cell = 0, end = -1; cell < cell_count(); ++cell) {
        if (active[cell] != wanted) continue;
        const double from = cells_.bounds_mm[cell];
        const double to = cells_.bounds_mm[cell + 1];
        const bool joined = cell > 0 && active[cell - 1] == wanted && permeable(cell - 1) == permeable(cell);
        const int start = joined ? end : add_node(from);
        end = add_node(to);
        mesh.connectivity.insert(mesh.connectivity.end(), {start, end, add_node((from + to) / 2)});
        mesh.phases.push_back(cells_.phases[cell]);
      }
      if (!wanted) break;
      mesh.active_cells = mesh.cell_count();
      mesh.active_nodes = static_cast<int>(mesh.nodes.size());
    }
    return mesh;
  }

  void grade(FrontLengths fronts, Grading grading) override {
    if (fronts.first_mm < 100 * model::snap_distance_mm)
      throw base::InputError(
          "a front only ", fronts.first_mm,
          " mm deep is too thin to resolve; check the units of the diffusivity and the reaction rate, "
          "or drop the earliest of output.times_days");
    // Cells on a line cost little, so they start at half the size, which often saves a round.
    const auto too_long = [&](int cell) {
      return permeable(cell) &&
             cells_.bounds_mm[cell + 1] - cells_.bounds_mm[cell] >
                 grading.size / 2 * fronts.scale_mm(depth_mm(cell), physics_.outline.size_mm.x / 4);
    };
    for (int before = 0; before != cell_count();) {
      before = cell_count();
      cut([&](int cell) { return too_long(cell) ? 2 : 1; });
    }
  }

  void refine(const model::Mesh& mesh, const Cuts& cuts) override {
    const std::vector<double>& parts = cuts.parts;
    std::map<double, double> parts_from;
    for (int cell = 0; cell < mesh.active_cells; ++cell)
      parts_from[mesh.nodes[mesh.nodes_of(cell)[0]].x] = parts[cell];
    cut([&](int cell) {
      return std::max(1, static_cast<int>(std::ceil(parts_from[cells_.bounds_mm[cell]] - 0.05)));
    });
  }

 private:
  [[nodiscard]] bool permeable(int cell) const { return physics_.permeable(cells_.phases[cell]); }
  [[nodiscard]] double depth_mm(int cell) const {
    return std::min(physics_.depth_mm({cells_.bounds_mm[cell]}),
                    physics_.depth_mm({cells_.bounds_mm[cell + 1]}));
  }

  [[nodiscard]] std::vector<bool> active_cells(double reach_mm) const {
    const auto open = [&](int cell) { return permeable(cell) && depth_mm(cell) < reach_mm; };
    std::vector<bool> active(cell_count());
    for (const Face face : physics_.exposed_faces) {
      const int step = face == Face::left ? 1 : -1;
      for (int cell = step > 0 ? 0 : cell_count() - 1; cell >= 0 && cell < cell_count() && open(cell);
           cell += step)
        active[cell] = true;
    }
    if (std::count(active.begin(), active.end(), true) == 0) throw sealed_error();
    for (int cell = 0; cell < cell_count() && physics_.conditions.initial > 0; ++cell)
      active[cell] = open(cell);
    return active;
  }

  /// Each cell into equal parts.
  template <class PartsOf>
  void cut(const PartsOf& parts_of) {
    Layers finer{.bounds_mm = {0}};
    for (int cell = 0; cell < cell_count(); ++cell) {
      const int parts = parts_of(cell);
      for (int part = 1; part <= parts; ++part) {
        finer.bounds_mm.push_back(
            std::lerp(cells_.bounds_mm[cell], cells_.bounds_mm[cell + 1], static_cast<double>(part) / parts));
        finer.phases.push_back(cells_.phases[cell]);
      }
    }
    cells_ = std::move(finer);
  }

  model::Physics physics_;
  Layers cells_;
};

}  // namespace

std::optional<Layers> layers_of(const Triangles& triangles, const model::Physics& physics) {
  if (physics.outline.disc() || any_adjoin(physics.exposed_faces)) return std::nullopt;
  const auto axis = depth_axis(physics);
  // By where it begins, each layer's phase.
  std::map<double, int> starts;
  for (int i = 0; i < triangles.count(); ++i) {
    const auto corners = triangles.simplex(i).points;
    for (int edge = 0; edge < 3; ++edge) {
      const int neighbour = triangles.neighbours[i][edge];
      if (neighbour >= 0 && triangles.phases[neighbour] == triangles.phases[i]) continue;
      const double place = corners[edge].*axis;
      const bool along_layers = place == corners[(edge + 1) % 3].*axis;
      if (neighbour >= 0 && !along_layers) return std::nullopt;
      if (along_layers && corners[(edge + 2) % 3].*axis > place) starts[place] = triangles.phases[i];
    }
  }
  Layers layers;
  for (const auto& [place, phase] : starts) {
    layers.bounds_mm.push_back(place);
    layers.phases.push_back(phase);
  }
  layers.bounds_mm.push_back(physics.outline.size_mm.*axis);
  return layers;
}

model::Physics on_line(model::Physics physics) {
  physics.outline.size_mm = {physics.outline.size_mm.*depth_axis(physics)};
  for (Face& face : physics.exposed_faces)
    face = face == Face::bottom || face == Face::left ? Face::left : Face::right;
  return physics;
}

std::unique_ptr<Mesher> slab_mesher(Layers layers, const model::Physics& physics) {
  return std::make_unique<SlabMesher>(std::move(layers), physics);
}

double value_on_line(const model::Mesh& line, std::span<const double> field, double x_mm) {
  const auto end_mm = [&](int cell, int end) { return line.nodes[line.nodes_of(cell)[end]].x; };
  const auto cells = std::views::iota(0, line.active_cells);
  const auto found = std::ranges::partition_point(cells, [&](int cell) { return end_mm(cell, 1) < x_mm; });
  if (found == cells.end() || end_mm(*found, 0) > x_mm) return 0;
  const double share = (x_mm - end_mm(*found, 0)) / (end_mm(*found, 1) - end_mm(*found, 0));
  return line.value(field, {*found, {1 - share, share}});
}

model::Mesh strip_of(const model::Mesh& line, const model::Physics& physics) {
  const bool level = is_level(physics.exposed_faces.front());
  const Point size = physics.outline.size_mm;
  model::Mesh strip{.active_cells = (strip_nodes - 1) * line.active_cells,
                    .active_nodes = strip_nodes * line.active_nodes};
  for (const Point node : line.nodes) {
    for (int i = 0; i < strip_nodes; ++i) {
      const double share = i / (strip_nodes - 1.0);
      strip.nodes.push_back(level ? Point{share * size.x, node.x} : Point{node.x, (1 - share) * size.y});
    }
  }
  // Two triangles of a box, by their nodes' places across the slab, and the line's node at their depth:
  // start, end or middle.
  constexpr std::array<std::array<int, 2>, 12> places{{{0, 0},
                                                       {2, 0},
                                                       {2, 1},
                                                       {1, 0},
                                                       {2, 2},
                                                       {1, 2},  //
                                                       {0, 0},
                                                       {2, 1},
                                                       {0, 1},
                                                       {1, 2},
                                                       {1, 1},
                                                       {0, 2}}};
  for (int cell = 0; cell < line.cell_count(); ++cell) {
    for (int first = 0; first < strip_nodes - 1; first += 2) {
      for (const auto& [across, along] : places)
        strip.connectivity.push_back(strip_nodes * line.nodes_of(cell)[along] + first + across);
      strip.phases.insert(strip.phases.end(), 2, line.phases[cell]);
    }
  }
  return strip;
}

}  // namespace mesolith::mesh

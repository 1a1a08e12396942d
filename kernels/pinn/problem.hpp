#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/pinn/moment.hpp"

/// A training problem as flat single-precision arrays, which the CPU and the GPU read alike. Geometry has
/// been worked out for each point, so the kernels know of a mesh only its dimension and its nodes per cell.
namespace mesolith::kernels {

/// Points go through the network this many at a time: a warp, or a few SIMD vectors.
constexpr int tile_points = 32;

/// Where a point lies, and so which loss it feeds.
enum class Kind : int { interior, interface, wall, exposed, initial, data };

/// A tile's values are rows of `tile_points` numbers.
struct Rows {
  /// The volume or area that a point stands for; for the paper, its share of its kind. 0 fills a tile.
  static constexpr int weight = 0;
  /// Which of the permeable phases lies here, and in the next row, across an interface.
  static constexpr int phase = 1;
  /// Nitsche's weight of this side's flux, and his penalty in 1/mm.
  static constexpr int flux_share = 3;
  static constexpr int penalty = 4;
  /// From here on, each design has rows of its own.
  static constexpr int place = 5;
};

struct Tile {
  /// The range of its points' phases.
  int first_phase, last_phase;
  /// Where its rows begin among the values and the nodes.
  std::int64_t values, nodes;
};

/// The tiles of one kind. Steps take them in turn, and the moments too, and both start over at their end.
struct Batch {
  Kind kind;
  int first_tile, tiles;
  int first_moment, moments;
  int tiles_per_moment;
  int tiles_per_step;
};

/// A permeable phase.
struct Material {
  float ratio;
  /// θ
  float storage;
  /// As a share of the reaction's.
  float aluminate;
  bool itz;
};

/// A sparse matrix's entry.
struct Entry {
  int column;
  float value;
};

struct SparseRows {
  std::vector<int> starts{0};
  std::vector<Entry> entries;
  [[nodiscard]] int rows() const { return static_cast<int>(starts.size()) - 1; }
};

struct Constants {
  model::Preset design = model::Preset::features;
  int dimension = 0;
  int cell_nodes = 0;
  /// Of the mesh.
  int nodes = 0;

  /// 0 if all phases share the first one's output.
  int phase_outputs = 1;
  bool depleting = false;
  model::Binding binding;
  model::Damage damage;
  float aluminate_mol_m3 = 0;
  float mortar_porosity = 0;

  float mean_ratio = 1;
  float horizon_tau_mm2 = 0;
  /// Turns a coordinate into a share of the specimen's size.
  std::array<float, 3> per_mm{};
  float interface_weight = 1;
  float data_weight = 100;
  /// The half width in c / c₀ over which the slope of a curved isotherm is taken.
  float isotherm_span = 0.02F;
  /// The tiles that have targets come first.
  int target_tiles = 0;

  /// The FEM gives c, and for the depleting reaction also its mean.
  [[nodiscard]] MESOLITH_POINTWISE int target_rows() const { return depleting ? 2 : 1; }
};

/// A target for a point that the FEM's mesh lacks.
constexpr float no_target = -9;

struct Problem {
  Constants constants;
  Shape shape;
  std::vector<Material> materials;
  std::vector<Batch> batches;
  std::vector<Tile> tiles;
  std::vector<float> values;
  /// For each side of a tile, a row for each node of its points' cells.
  std::vector<int> nodes;
  std::vector<Moment> moments;
  /// [sample][tile][target row][point]
  std::vector<float> targets;
  /// Features at the nodes = `expansion` × the trained coefficients; `contraction` is its transpose.
  SparseRows expansion;
  SparseRows contraction;

  /// The weights, then the coefficients of the features.
  [[nodiscard]] int parameter_count() const {
    return shape.weight_count + contraction.rows() * feature_count;
  }
  [[nodiscard]] int feature_values() const { return expansion.rows() * feature_count; }
  [[nodiscard]] int tiles_per_step() const {
    int count = 0;
    for (const Batch& batch : batches) count += batch.tiles_per_step;
    return count;
  }
};

/// The constants, shape and materials, which are all that evaluation needs.
Problem problem_of(const model::Surrogate& surrogate);

/// A problem's arrays, wherever they now lie.
struct View {
  Constants constants;
  Shape shape;
  const Material* materials = nullptr;
  const Batch* batches = nullptr;
  const Tile* tiles = nullptr;
  const float* values = nullptr;
  const int* nodes = nullptr;
  const Moment* moments = nullptr;
  const float* targets = nullptr;
  /// [bank][node][feature]
  const float* features = nullptr;
};

/// `place` maps a vector to the address of its items, for example by uploading them.
template <class Place>
View view_of(const Problem& problem, const float* features, const Place& place) {
  return {problem.constants,        problem.shape,
          place(problem.materials), place(problem.batches),
          place(problem.tiles),     place(problem.values),
          place(problem.nodes),     place(problem.moments),
          place(problem.targets),   features};
}

inline View host_view(const Problem& problem, const float* features) {
  return view_of(problem, features, [](const auto& items) { return items.data(); });
}

/// One tile at one moment.
struct Task {
  Kind kind;
  int first_phase, last_phase;
  const float* values;
  const int* nodes;
  const Moment* moment;
  /// Null if the FEM gave none.
  const float* targets;
};

/// A step's tasks are numbered through all batches.
MESOLITH_POINTWISE Task task_of(const View& view, std::int64_t step, int number) {
  const Batch* batch = view.batches;
  for (; number >= batch->tiles_per_step; ++batch) number -= batch->tiles_per_step;
  const std::int64_t turn = step * batch->tiles_per_step + number;
  const std::int64_t index = batch->first_tile + turn % batch->tiles;
  const Tile& tile = view.tiles[index];
  const Moment& moment = view.moments[batch->first_moment + turn / batch->tiles_per_moment % batch->moments];
  const Constants& constants = view.constants;
  const bool sampled = moment.sample >= 0 && index < constants.target_tiles;
  const std::int64_t target = std::int64_t{moment.sample} * constants.target_tiles + index;
  return {batch->kind,
          tile.first_phase,
          tile.last_phase,
          view.values + tile.values,
          view.nodes + tile.nodes,
          &moment,
          sampled ? view.targets + target * constants.target_rows() * tile_points : nullptr};
}

}  // namespace mesolith::kernels

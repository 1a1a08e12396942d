#pragma once

#include <map>

#include "model/training.hpp"

namespace mesolith::tests {

/// A training request on a 6 × 4 mm section with two permeable layers and an impermeable block. It is meshed
/// here, so that the PINN's checks need no CGAL. Its samples are synthetic, and solve nothing.
inline model::TrainingRequest layered_request(model::Preset preset, model::ReactionModel reaction) {
  constexpr int columns = 6;
  constexpr int rows = 8;
  model::TrainingRequest request;
  request.physics = {{{6, 4}},  {3e-7, 0.2, 28},       {reaction, 2e-7, 3e-9, 150, 3},
                     {1, 3, 0}, {model::Face::bottom}, 300};
  request.output_days = {30, 90};
  request.settings.preset = preset;

  model::Mesh& mesh = request.mesh;
  std::map<std::pair<int, int>, int> node_at;
  const auto add_cell = [&](std::array<std::array<int, 2>, 3> corners, int phase) {
    for (int i = 0; i < model::nodes_per_cell(2); ++i) {
      const auto& a = corners[i % 3];
      const auto& b = corners[i < 3 ? i : (i + 1) % 3];
      const auto [entry, fresh] = node_at.try_emplace({a[0] + b[0], a[1] + b[1]}, mesh.nodes.size());
      if (fresh) mesh.nodes.push_back({(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 4.0});
      mesh.connectivity.push_back(entry->second);
    }

    mesh.phases.push_back(phase);
  };
  for (const bool block : {false, true}) {
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x) {
        if (block != (x >= 4 && y >= 6)) continue;
        const int phase = block ? 2 : (y >= 2 ? 1 : 0);
        add_cell({{{x, y}, {x + 1, y}, {x + 1, y + 1}}}, phase);
        add_cell({{{x, y}, {x + 1, y + 1}, {x, y + 1}}}, phase);
      }
    }
    if (block) break;
    mesh.active_cells = mesh.cell_count();
    mesh.active_nodes = static_cast<int>(mesh.nodes.size());
    node_at.clear();
  }

  request.samples = {{mesh}};
  for (const double day : {10, 45, 95}) {
    model::Snapshot& snapshot = request.samples[0].snapshots.emplace_back();
    snapshot.time_days = day;
    for (int node = 0; node < mesh.active_nodes; ++node) {
      snapshot.relative.push_back(std::exp(-30 * mesh.nodes[node].y / day));
      snapshot.dose_s.push_back(0.6 * snapshot.relative.back() * day * model::seconds_per_day);
    }
  }
  return request;
}

/// Adds all the laws that the paper lacks. The exposure jumps once, and then rises.
inline void add_laws(model::TrainingRequest& request) {
  constexpr double day = model::seconds_per_day;
  model::Physics& physics = request.physics;
  physics.conditions = {.history = {{0, 1}, {40 * day, 1}, {40 * day, 0.3}, {90 * day, 0.7}},
                        .transfer_mm_s = 1e-6,
                        .initial = 0.2};
  physics.binding = {model::Langmuir(), 4, 0.005};
  if (!physics.depleting()) return;
  physics.aluminate_shares.by_phase = {1, 0.6, 0};
  physics.damage = {.enabled = true, .pore_filling = 0.002};
}

/// Lets all five parameters vary.
inline void add_ranges(model::TrainingRequest& request) {
  const double rate = request.physics.depleting() ? 3e-9 : 2e-7;
  request.ranges = {
      {3e-7, 0.2, 1, rate, 300}, {2e-7, 0.05, 0.5, rate / 2, 100}, {9e-7, 0.3, 3, 3 * rate, 400}, {1}};
  request.samples[0].places = {0.5, -0.3, 0.9, -1, 0.2};
}

}  // namespace mesolith::tests

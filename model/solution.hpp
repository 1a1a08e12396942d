#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include "base/archive.hpp"
#include "model/geometry/geometry.hpp"
#include "model/geometry/mesh.hpp"
#include "model/physics.hpp"

namespace mesolith::model {

/// Integrals over the section of θ times a concentration in the pore solution, in mol/m³ · mm².
struct MassBalance {
  double initial = 0;
  double entered = 0;
  double dissolved = 0;
  double bound = 0;

  [[nodiscard]] double relative_error() const {
    return std::abs(initial + entered - dissolved - bound) /
           std::max({initial, std::abs(entered), dissolved + bound, 1e-300});
  }
};

/// The FEM's fields at one time, with a value per active node.
struct Snapshot {
  double time_days = 0;
  /// c / c₀.
  std::vector<double> relative;
  /// ∫ c / c₀ dt, in s. It fixes how much has reacted.
  std::vector<double> dose_s;
  MassBalance balance;

  MESOLITH_FIELDS(time_days, relative, dose_s, balance)
};

/// How far a solve's refinement has come. Replaying the splits gives the same mesh without the solves.
struct SolveProgress {
  int rounds = 0;
  /// The triangles of every split in turn, each list ending in −1.
  std::vector<int> splits;
  double reach_mm = 0;
  double step_tolerance = 0;

  MESOLITH_FIELDS(rounds, splits, reach_mm, step_tolerance)
};

struct Discretisation {
  Mesh mesh;
  double step_tolerance = 0;

  MESOLITH_FIELDS(mesh, step_tolerance)
};

struct SolveRequest {
  Geometry geometry;
  Physics physics;
  /// Ascending. The mesh is refined for these.
  std::vector<double> output_days;
  /// Further times to store. They do not change the result at the output times.
  std::vector<double> sample_days;
  double tolerance = 0;
  /// Reports no progress.
  bool quiet = false;
  /// If it has a mesh, that is used as it is, and no error is estimated.
  Discretisation fixed;
  SolveProgress start;
  /// If given, the line at this depth is followed through time, and the samples serve that alone.
  std::optional<double> traced_depth_mm;

  MESOLITH_FIELDS(geometry, physics, output_days, sample_days, tolerance, quiet, fixed, start,
                  traced_depth_mm)
};

/// Estimates of a solution's error, for the worst output time.
struct ErrorEstimate {
  /// Of any profile, as a share of c₀.
  double profile = 0;
  double relative_l2 = 0;
};

/// Which task the FEM's worker is given.
enum class FemTask : int { solve, effective_diffusivity, verify };

/// A section's steady diffusivity over that of a phase of ratio 1.
struct EffectiveRatio {
  double ratio = 0;
  double relative_error = 0;
};

/// One comparison with a known answer.
struct Check {
  std::string name;
  double error = 0;
  double tolerance = 0;

  /// Keeps the worst, and unlike std::max a NaN too.
  void include(double found) {
    if (!std::isnan(error) && !(found <= error)) error = found;
  }
  [[nodiscard]] bool passed() const { return error <= tolerance; }
  MESOLITH_FIELDS(name, error, tolerance)
};

/// Means over the permeable part of one line, in units of c₀.
struct LineMeans {
  double relative = 0;
  /// Free and bound together.
  double total = 0;
  /// θ · total, which counts each phase by its pores.
  double held = 0;
};

struct TracePoint {
  double time_days = 0;
  LineMeans means;
};

struct Solution;
/// Solves a request, in this process or in another.
using Solve = std::function<Solution(const SolveRequest&)>;

struct Solution {
  Mesh mesh;
  std::vector<Snapshot> outputs;
  std::vector<Snapshot> samples;
  ErrorEstimate estimate;
  double step_tolerance = 0;
  /// By active cell, the rank that held it; empty after a serial solve.
  std::vector<int> cell_ranks;
  /// Ascending from time 0: several points in each time step, or without steps, the samples.
  std::vector<TracePoint> trace;
  /// If the specimen varies with depth alone: the line that was solved, of which `mesh` is the drawing.
  Mesh line;
  /// Up to the last output, in the last solve.
  int time_steps = 0;

  [[nodiscard]] const Mesh& solved_mesh() const { return line.phases.empty() ? mesh : line; }
  [[nodiscard]] Discretisation discretisation() const { return {solved_mesh(), step_tolerance}; }
  MESOLITH_FIELDS(mesh, outputs, samples, estimate, step_tolerance, cell_ranks, trace, line, time_steps)
};

}  // namespace mesolith::model

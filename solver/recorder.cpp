#include "solver/recorder.hpp"

#include "base/errors.hpp"
#include "mesh/line/slab.hpp"
#include "model/line_means.hpp"

namespace mesolith::solver {

Recorder::Recorder(const model::Mesh& solved, const model::SolveRequest& request) : request_(request) {
  if (solved.dimension == 1) {
    solution_ = {.mesh = mesh::strip_of(solved, request.physics), .line = solved};
    copies_ = mesh::strip_nodes;
  } else {
    solution_.mesh = solved;
  }
  if (!request.traced_depth_mm) return;
  line_ = model::Locator(solution_.mesh, request.physics).line_at(*request.traced_depth_mm);
  if (line_.points.empty())
    throw base::InputError("the depth of ", *request.traced_depth_mm,
                           " mm lies outside the section, nearer to another exposed face, "
                           "or where no phase is permeable");
  relative_.resize(solution_.mesh.active_nodes);
  dose_s_ = relative_;
  trace(0, {.relative = Vector::Constant(solved.active_nodes, request.physics.conditions.initial),
            .dose = Vector::Zero(solved.active_nodes)});
}

void Recorder::trace(double time_s, const State& state) {
  const model::Mesh& mesh = solution_.mesh;
  for (const model::MeshPoint& p : line_.points) {
    if (p.cell >= mesh.active_cells) continue;
    for (const int node : mesh.nodes_of(p.cell)) {
      relative_[node] = state.relative[node / copies_];
      dose_s_[node] = state.dose[node / copies_];
    }
  }
  solution_.trace.push_back(
      {time_s / model::seconds_per_day, means_along(line_, mesh, request_.physics, relative_, dose_s_)});
  if (!std::isfinite(solution_.trace.back().means.total))
    throw base::NumericalError("the FEM's solution is not finite at ", solution_.trace.back().time_days,
                               " days");
}

model::Snapshot Recorder::snapshot_of(const State& state, double time_days) const {
  if (!state.relative.allFinite() || !state.dose.allFinite())
    throw base::NumericalError("the FEM's solution is not finite at ", time_days, " days");
  const auto on_section = [&](const Vector& solved) {
    std::vector<double> values(solution_.mesh.active_nodes);
    Eigen::MatrixXd::Map(values.data(), copies_, solved.size()).rowwise() = solved.transpose();
    return values;
  };
  // Amounts on a line are per mm of the slab's width.
  const model::Physics& physics = request_.physics;
  const double scale = physics.surface_mol_m3 *
                       (copies_ > 1 ? physics.outline.face_measure(physics.exposed_faces.front()) : 1);
  const auto [initial, entered, dissolved, bound] = state.balance;
  return {.time_days = time_days,
          .relative = on_section(state.relative),
          .dose_s = on_section(state.dose),
          .balance = {.initial = scale * initial,
                      .entered = scale * entered,
                      .dissolved = scale * dissolved,
                      .bound = scale * bound}};
}

model::Solution Recorder::finish(std::span<const State> states) && {
  const std::size_t outputs = request_.output_days.size();
  for (std::size_t i = 0; i < outputs; ++i)
    solution_.outputs.push_back(snapshot_of(states[i], request_.output_days[i]));
  for (std::size_t i = outputs; i < states.size(); ++i) {
    const double days = request_.sample_days[i - outputs];
    request_.traced_depth_mm ? trace(days * model::seconds_per_day, states[i])
                             : solution_.samples.push_back(snapshot_of(states[i], days));
  }
  solution_.time_steps = states[outputs - 1].steps;
  return std::move(solution_);
}

}  // namespace mesolith::solver

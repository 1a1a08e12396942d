// Solves a case, and saves what train_saved needs.

#include <sstream>
#include <utility>

#include "base/archive.hpp"
#include "bench/guarded.hpp"
#include "bench/saved_problem.hpp"
#include "io/case/case_reader.hpp"
#include "io/case/geometry_file.hpp"
#include "mesh/feature_mesh.hpp"
#include "pinn/guides.hpp"
#include "pinn/times.hpp"
#include "solver/solve.hpp"

namespace mesolith::bench {
namespace {

void run(const std::vector<std::string>& arguments) {
  const model::Case input = io::read_case({arguments[1]});
  if (!input.source.file) throw base::InputError("the case needs a geometry.file");
  const model::Geometry geometry = io::read_geometry(*input.source.file);
  const model::Physics physics = physics_of(input, geometry);

  const std::vector<double> days =
      pinn::TrainingTimes(physics, input.times_days, model::Preset::features).sample_days();
  SavedProblem saved{{.physics = physics, .output_days = input.times_days, .settings = input.training},
                     solver::solve({geometry, physics, input.times_days, days, input.solver_tolerance})};
  saved.request.samples.push_back({saved.solution.mesh, std::exchange(saved.solution.samples, {})});
  saved.request.mesh = mesh::feature_mesh(geometry, saved.request, pinn::sample_guide(saved.request));
  std::ostringstream bytes;
  base::save(bytes, saved);
  io::write_text(arguments[2], bytes.str());
}

}  // namespace
}  // namespace mesolith::bench

int main(int argc, char** argv) {
  return mesolith::bench::guarded(argc, argv, 2, "CASE.toml FILE", mesolith::bench::run);
}

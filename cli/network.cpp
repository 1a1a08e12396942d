#include "cli/network.hpp"

#include "analysis/least_squares.hpp"
#include "base/statistics.hpp"
#include "io/tables/measurements.hpp"
#include "mesh/feature_mesh.hpp"
#include "pinn/design.hpp"
#include "pinn/guides.hpp"
#include "pinn/range_samples.hpp"

namespace mesolith::cli {
namespace {

pinn::BoundedFit bounded_fit(const pinn::Misfits& misfits, int count, double least_scatter) {
  const auto all = [&](double value) { return std::vector(count, value); };
  const analysis::Fit fit = analysis::least_squares(misfits, {.start = all(0),
                                                              .low = all(-1),
                                                              .high = all(1),
                                                              .step = 0.02,
                                                              .least_scatter = least_scatter,
                                                              .settled = 1e-4});
  pinn::BoundedFit result{.values = fit.values, .rms_misfit = base::root_mean_square(fit.residuals)};
  for (int i = 0; i < count; ++i) result.half_widths.push_back(fit.half_width(i));
  return result;
}

}  // namespace

model::TrainingRequest training_request(const model::Case& input, const model::Geometry& geometry,
                                        const model::Physics& physics, const model::Ranges& ranges) {
  pinn::check_trainable(physics, ranges, input.training);
  model::TrainingRequest request{
      .physics = physics, .output_days = input.times_days, .settings = input.training, .ranges = ranges};
  request.mesh = mesh::feature_mesh(geometry, request, {});
  if (request.mesh.has_barriers())
    throw base::InputError(
        "the PINN does not take a solid with a tight ITZ between permeable phases; `mesolith solve` does");
  return request;
}

model::TrainingResult train_network(model::TrainingRequest request, const model::Geometry& geometry,
                                    Trainer& trainer,
                                    const std::function<void(const model::Checkpoint&)>& keep) {
  if (request.settings.preset == model::Preset::paper) return trainer.train(request, keep);
  if (request.samples.empty()) {
    const model::TrainingResult pilot =
        trainer.train(pinn::pilot_of(request), [](const model::Checkpoint&) {});
    request.mesh =
        mesh::feature_mesh(geometry, request, pinn::network_guide(pilot.surrogate, request.output_days));
  } else {
    request.mesh = mesh::feature_mesh(geometry, request, pinn::sample_guide(request));
  }
  return trainer.train(request, keep);
}

pinn::Inversion invert(model::Case& input, const model::Geometry& geometry, const io::Path& readings,
                       const io::TableOptions& table, Fem& fem, Trainer& trainer) {
  const auto [basis, sets] = io::read_measurements(readings, table, input);
  const std::vector<model::Reading>& rows = sets[0].readings;
  const auto is_slice = [](const model::Reading& reading) { return reading.from_mm != reading.to_mm; };
  if (basis != model::Basis::pore_mol || !sets[0].overrides.empty() || std::ranges::any_of(rows, is_slice))
    throw base::InputError(
        readings.string(),
        ": invert takes concentration_mol_m3 at single depths, under the case's own exposure; "
        "calibrate takes contents, slices and columns that set keys");
  pinn::prepare_inversion(input, geometry, rows, readings.string());
  const auto train = [&](const model::Physics& physics, const model::Ranges& ranges) {
    model::TrainingRequest request = training_request(input, geometry, physics, ranges);
    if (!input.training.physics_only) pinn::sample_ranges(request, input, geometry, fem.solver());
    return train_network(std::move(request), geometry, trainer, [](const model::Checkpoint&) {});
  };
  return pinn::invert(physics_of(input, geometry), ranges_of(input, geometry), rows,
                      {.train = train, .fit = bounded_fit});
}

}  // namespace mesolith::cli

#include "cli/pipeline.hpp"

#include "cli/network.hpp"
#include "cli/section.hpp"
#include "io/case/case_writer.hpp"
#include "io/case/geometry_file.hpp"
#include "io/fields/stored.hpp"
#include "io/fields/vtk_series.hpp"
#include "io/report/csv_output.hpp"
#include "io/report/report.hpp"
#include "jobs/signals.hpp"
#include "mesh/solid/plane_slice.hpp"
#include "pinn/predictor.hpp"
#include "pinn/range_samples.hpp"
#include "pinn/times.hpp"
#include "validation/comparison.hpp"

namespace mesolith::cli {
namespace {

/// A later stage does all that an earlier one did, so it may replace that one's results.
jobs::FolderClaim claim_of(Command command, const RunOptions& options) {
  jobs::FolderClaim claim{.commands = {command_names[static_cast<int>(command)], "pack"},
                          .names = {"geometry.json", "case.resolved.toml"}};
  const auto add = [&](io::Words names) {
    claim.names.insert(claim.names.end(), names.begin(), names.end());
  };
  if (command >= Command::solve) add({"profiles.csv", "uptake.csv"});
  if (command >= Command::solve && options.fields) add({"results.h5", "fields.pvd"});
  if (command >= Command::train) add({"model.h5", "pinn_profiles.csv", "losses.csv"});
  if (command == Command::invert) add({"fit.csv"});
  if (command == Command::run) add({"report.html"});
  if (command >= Command::solve && command != Command::invert) add({"checkpoint.h5"});
  // A member's results are its sweep's, whether or not that trained.
  if (command == Command::train || command == Command::run || options.member)
    claim.commands.insert(claim.commands.end(), {"solve", "train"});
  return claim;
}

/// One run of a case, stage by stage.
class Pipeline {
 public:
  Pipeline(Command command, const CommonOptions& common, const RunOptions& options, Workers& workers)
      : command_(command),
        common_(common),
        options_(options),
        input_(io::read_case(options.source)),
        output_(claim_of(command, options), common, options.source.file.stem()),
        fem_(workers.fem),
        trainer_(workers.trainer) {
    summary_["seed"] = input_.source.generated() ? input_.recipe.seed : input_.training.seed;
  }

  void run() {
    try {
      run_stages();
    } catch (const jobs::Stopped& stop) {
      if (identity_.empty()) throw;
      keep_checkpoint();
      throw base::SystemError(stop.what(), "; repeat the command with --resume to finish it");
    }
  }

 private:
  void run_stages() {
    if (command_ != Command::pack && !fem_) fem_.emplace(common_.threads);
    if (command_ >= Command::train && !trainer_) trainer_.emplace(common_.threads, options_.device);
    timed("geometry", &Pipeline::section);
    if (command_ == Command::diffusivity) timed("solve", &Pipeline::diffusivity);
    if (command_ >= Command::solve) prepare();
    if (command_ == Command::invert) timed("train", &Pipeline::learn);
    if (command_ >= Command::solve) timed("solve", &Pipeline::solve);
    if (request_) timed("train", &Pipeline::train);
    if (!options_.member) trainer_.reset();
    if (trained_) timed("compare", &Pipeline::compare);
    if (!options_.member && fem_) fem_->finish();
    if (command_ >= Command::solve && options_.fields) timed("write", &Pipeline::write_fields);
    finish();
  }

  void keep_checkpoint() {
    io::write_checkpoint(file("checkpoint.h5"), solve_progress_, training_progress_, identity_);
    output_.folder.keep_as_checkpoint(file("checkpoint.h5"));
  }

  void timed(const char* name, void (Pipeline::*stage)()) {
    const base::Stopwatch watch;
    (this->*stage)();
    timings_[name] = watch.seconds();
  }

  [[nodiscard]] io::Path file(const char* name) const { return output_.file(name); }

  void section() {
    geometry_ = make_section(input_, summary_);
    io::write_geometry(file("geometry.json"), geometry_);
  }

  void diffusivity() {
    model::SolveRequest request{.geometry = geometry_, .tolerance = input_.solver_tolerance};
    request.physics.diffusivity_ratios = diffusivity_ratios(input_, geometry_.phase_names);
    summary_["effective_diffusivity"] = diffusivity_summary(fem_->effective_ratios(request), input_);
  }

  /// Whatever can be refused is refused here, before the long stages.
  void prepare() {
    results_.phase_names = geometry_.phase_names;
    results_.physics = physics_of(input_, geometry_);
    if (input_.depths_mm.empty()) input_.depths_mm = default_depths_mm(results_.physics);
    if (command_ == Command::invert) return;
    const std::string section = io::read_text(file("geometry.json"));
    identity_ = io::resolved_case(input_) + section;
    if (common_.resume)
      std::tie(solve_progress_, training_progress_) = io::read_checkpoint(
          output_.folder.checkpoint(), identity_, io::resolved_as_released(input_) + section);
    if (command_ < Command::train) return;
    request_ = training_request(input_, geometry_, results_.physics, ranges_of(input_, geometry_));
    request_->start = training_progress_;
  }

  void learn() {
    pinn::Inversion inversion = invert(input_, geometry_, options_.readings, common_.table, *fem_, *trainer_);
    trained_ = std::move(inversion.trained);
    results_.physics = trained_->surrogate.physics;
    output_.write("fit.csv", io::fit_sheet(inversion.estimates));
    summary_["fit"] = fit_summary(inversion.estimates, inversion.rms_misfit_mol_m3);
  }

  void solve() {
    const model::Physics& physics = results_.physics;
    // A parametric network is sampled elsewhere, which leaves this solution unseen.
    const bool sampled = request_ && !input_.training.physics_only && request_->ranges.dimensions() == 0;
    results_.solution = fem_->solve(
        {.geometry = geometry_,
         .physics = physics,
         .output_days = input_.times_days,
         .sample_days =
             sampled ? pinn::TrainingTimes(physics, input_.times_days, input_.training.preset).sample_days()
                     : std::vector<double>(),
         .tolerance = input_.solver_tolerance,
         .start = solve_progress_},
        [&](const model::SolveProgress& progress) { solve_progress_ = progress; });
    if (sampled) request_->samples.push_back({results_.solution.mesh, std::move(results_.solution.samples)});

    locator_.emplace(results_.solution.mesh, physics);
    const model::Field field = analysis::fem_field(results_.solution);
    fem_profiles_ = analysis::fem_profiles(results_.solution, physics, *locator_, input_);
    io::write_text(file("profiles.csv"), io::profiles_csv(fem_profiles_, input_));
    io::write_text(file("uptake.csv"), io::uptake_csv(results_));
    if (physics.damage.enabled) {
      const std::vector<model::SpecimenDamage> damage = analysis::specimen_damage(results_.solution, physics);
      io::write_text(file("damage.csv"), io::damage_csv(damage));
      summary_["specimen"] = specimen_summary(damage);
      summary_["damage"] = "uncalibrated";
    }
    summary_["species"] = input_.species.value();
    summary_["surface_concentration_mol_m3"] = physics.surface_mol_m3;
    summary_["times_days"] = input_.times_days;
    summary_["phases"] = phase_summary(results_);
    summary_["fem"] = fem_summary(results_.solution);
    summary_["fem"]["penetration"] = penetration_summary(field, *locator_, input_, physics);
  }

  void train() {
    if (request_->ranges.dimensions() > 0 && !input_.training.physics_only)
      pinn::sample_ranges(*request_, input_, geometry_, fem_->solver());
    trained_ =
        train_network(std::move(*request_), geometry_, *trainer_, [&](const model::Checkpoint& checkpoint) {
          training_progress_ = checkpoint;
          keep_checkpoint();
        });
    request_.reset();
  }

  void compare() {
    const model::Physics& physics = results_.physics;
    const model::TrainingResult& trained = *trained_;
    const model::Ranges& ranges = trained.surrogate.ranges;
    const pinn::Predictor predictor(trained.surrogate);
    const model::Field field = predictor.field(results_.solution.mesh, input_.times_days, ranges.nominal);
    comparison_ = validation::compare(field, results_.solution, physics);
    if (ranges.dimensions() > 0)
      validation::compare_across_ranges(*comparison_, trained.surrogate, input_, geometry_, fem_->solver());
    results_.pinn = validation::at_nodes(field, results_.solution);
    pinn_profiles_ = analysis::profiles(field, *locator_, input_, physics.surface_mol_m3);
    io::write_text(file("pinn_profiles.csv"), io::profiles_csv(pinn_profiles_, input_));
    output_.write("losses.csv", losses_ = io::losses_sheet(trained.losses, input_.training, physics));
    io::write_surrogate(file("model.h5"), trained.surrogate);
    summary_["device"] = trained.device;
    summary_["pinn"] = pinn_summary(trained, *comparison_, input_);
    summary_["pinn"]["penetration"] = penetration_summary(field, *locator_, input_, physics);
  }

  void write_fields() {
    io::write_results(file("results.h5"), results_);
    io::write_vtk_series(output_.folder.staging(), results_);
  }

  void report(const std::string& resolved) {
    io::Page page(options_.source.file.stem().string());
    page.listing(headlines(summary_));
    if (!meets_tolerance(comparison_.value(), input_))
      page.warning("The PINN misses its tolerance: do not rely on it.");
    io::add_section(page, geometry_.outline.solid()
                              ? mesh::plane_slice(geometry_, geometry_.outline.size_mm.z / 2)
                              : geometry_);
    io::add_maps(page, results_, *locator_);
    model::Case dense = input_;
    dense.depths_mm =
        analysis::depths_up_to(*std::max_element(input_.depths_mm.begin(), input_.depths_mm.end()));
    io::Chart chart{"Profiles", "depth (mm)", "concentration in the pore solution (mol/m³)"};
    io::add_profiles(chart,
                     analysis::profiles(analysis::fem_field(results_.solution), *locator_, dense,
                                        results_.physics.surface_mol_m3),
                     io::Mark::line, "FEM");
    io::add_profiles(chart, pinn_profiles_, io::Mark::points, "PINN");
    page.chart(chart);
    io::Sheet table{{"time (days)", "depth (mm)", "FEM (mol/m³)", "PINN (mol/m³)"}};
    for (std::size_t i = 0; i < fem_profiles_.size(); ++i)
      table.add({fem_profiles_[i].time_days, fem_profiles_[i].depth_mm, fem_profiles_[i].concentration_mol_m3,
                 pinn_profiles_[i].concentration_mol_m3});
    page.table(table);
    io::add_losses(page, losses_);
    io::add_assumptions(page);
    output_.report(page, resolved);
  }

  void finish() {
    const std::string resolved = io::resolved_case(input_);
    io::write_text(file("case.resolved.toml"), resolved);
    summary_["timings_s"] = timings_;
    if (options_.member) summary_["member"] = *options_.member;
    if (command_ == Command::run) report(resolved);
    output_.finish(headlines(summary_));
    if (comparison_ && !meets_tolerance(*comparison_, input_)) {
      throw base::NumericalError(
          "the PINN misses pinn.tolerance = ", input_.pinn_tolerance.value_or(0),
          ", with a relative L2 error of ", comparison_->worst_relative_l2(), " and a worst point of ",
          comparison_->worst_point, " of c₀, which may be ", model::worst_point_allowance,
          " times as large. Its files are written, but do not rely on it. More pinn.steps or "
          "pinn.refinement may help");
    }
  }

  Command command_;
  const CommonOptions& common_;
  const RunOptions& options_;
  model::Case input_;
  Output output_;
  Json& summary_ = output_.summary;
  std::optional<Fem>& fem_;
  std::optional<Trainer>& trainer_;
  model::SolveProgress solve_progress_;
  model::Checkpoint training_progress_;
  std::optional<model::TrainingRequest> request_;
  /// What a checkpoint must have been made from.
  std::string identity_;
  std::optional<model::TrainingResult> trained_;
  model::Geometry geometry_;
  model::Results results_;
  std::optional<model::Locator> locator_;
  std::vector<model::ProfileRow> fem_profiles_;
  std::vector<model::ProfileRow> pinn_profiles_;
  std::optional<model::Comparison> comparison_;
  io::Sheet losses_;
  Json timings_;
};

}  // namespace

void run_case(Command command, const CommonOptions& common, RunOptions options, Workers& workers) {
  options.source.geometry_only = command < Command::solve;
  options.source.seed = common.seed;
  Pipeline(command, common, options, workers).run();
}

}  // namespace mesolith::cli

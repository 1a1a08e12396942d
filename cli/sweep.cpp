#include "cli/sweep.hpp"

#include <omp.h>

#include <deque>
#include <set>

#include "base/digest.hpp"
#include "cli/shipped_cases.hpp"
#include "cli/sweep_results.hpp"
#include "io/case/case_writer.hpp"
#include "io/report/report.hpp"
#include "jobs/crew.hpp"
#include "jobs/scheduler.hpp"
#include "jobs/slurm.hpp"

namespace mesolith::cli {
namespace {

namespace fs = std::filesystem;
using base::InputError;

constexpr const char* failure_name = "failure.txt";

using SharedTrainers = std::deque<jobs::SharedWorker>;

Json summary_in(const io::Path& folder) {
  const Json summary = fs::exists(folder / "summary.json")
                           ? Json::parse(io::read_text(folder / "summary.json"), nullptr, false)
                           : Json();
  return summary.is_object() ? summary : Json::object();
}

/// The members of one sweep, and their folders.
class Members {
 public:
  Members(const CommonOptions& common, const SweepOptions& options)
      : list(jobs::members_of(options.axes)), common_(common), options_(options) {}

  std::vector<jobs::Member> list;

  [[nodiscard]] io::Path folder(int i) const { return common_.output / list[i].name; }

  [[nodiscard]] io::CaseSource source(int i) const {
    io::CaseSource source = options_.run.source;
    for (std::size_t axis = 0; axis < options_.axes.size(); ++axis) {
      const std::string& value = list[i].values[axis];
      if (options_.axes[axis].key == shipped_case_key) {
        source.file = value;
        source.text = shipped_case(value);
      } else {
        source.overrides.push_back(options_.axes[axis].key + "=" + value);
      }
    }
    source.seed = common_.seed;
    return source;
  }

  /// A digest of all that the member's results depend on. Throws InputError if its case is faulty.
  [[nodiscard]] std::string identity(int i, decltype(&io::resolved_case) resolve = io::resolved_case) const {
    model::Case input = io::read_case(source(i));
    for (auto* file : {&input.source.file, &input.source.image}) {
      if (*file) *file = std::to_string(base::digest(io::read_input(**file)));
    }
    return std::to_string(
        base::digest(base::text(static_cast<int>(options_.task), options_.run.fields, resolve(input))));
  }

  /// Those among every `stride`th from `first` that have no results yet. Throws InputError if all have faulty
  /// cases, and if one has the results of another case.
  [[nodiscard]] std::vector<int> missing(int first, int stride) const {
    std::vector<int> found;
    std::exception_ptr fault;
    bool any_sound = stride > 1;
    for (int i = first; i < std::ssize(list); i += stride) {
      std::string own = "faulty";
      try {
        own = identity(i);
        any_sound = true;
      } catch (const InputError&) {
        if (!fault) fault = std::current_exception();
      }
      const Json earlier = common_.overwrite ? Json::object() : summary_in(folder(i));
      if (own != "faulty" && earlier.value("version", Json()) == "0.2.0")
        own = identity(i, io::resolved_as_released);
      if (!earlier.empty() && earlier.value("member", Json()) != own)
        throw InputError(folder(i).string(),
                         " holds the results of another case; choose another -o, or pass --overwrite");
      if (earlier.empty() || fs::exists(folder(i) / failure_name) ||
          is_outdated(earlier, io::read_case(source(i))))
        found.push_back(i);
    }
    if (fault && !any_sound) std::rethrow_exception(fault);
    return found;
  }

  void work(int place, const jobs::NextTask& next, const SharedTrainers& trainers) const {
    omp_set_num_threads(options_.member_threads);
    base::Progress::silence_later_ones();
    if (const auto gpus = jobs::granted_gpus(); !gpus.empty())
      setenv("CUDA_VISIBLE_DEVICES", gpus[place % gpus.size()].c_str(), 1);
    Workers workers;
    while (const std::optional<int> i = next()) {
      const base::Stopwatch watch;
      std::string outcome = "done";
      try {
        if (!workers.trainer && !trainers.empty())
          workers.trainer.emplace(trainers[place % trainers.size()], options_.run.device);
        run(*i, workers);
      } catch (const std::exception& error) {
        workers.trainer.reset();
        outcome = base::text("failed: ", error.what());
        fs::create_directories(folder(*i));
        io::write_text(folder(*i) / failure_name, error.what());
      }
      std::cerr << base::text(list[*i].name, " (", *i + 1, " of ", list.size(), ", ",
                              io::Cell(watch.seconds()).shown(2), " s) ", outcome, '\n');
    }
  }

  [[nodiscard]] MemberResult result(int i) const {
    MemberResult found{list[i]};
    const Json summary = summary_in(folder(i));
    if (fs::exists(folder(i) / failure_name)) found.failure = io::read_text(folder(i) / failure_name);
    if (found.failure.empty() && !summary.contains("member")) found.failure = "its process died";
    if (!found.failure.empty()) return found;
    const io::Table table(folder(i) / "profiles.csv", {}, {.own = true});
    const auto column = [&](const char* name) { return table.numbers_or_gaps(table.column(name)); };
    const std::array columns{column("time_days"), column("depth_mm"), column("concentration_mol_m3")};
    for (int row = 0; row < table.rows(); ++row)
      found.profiles.push_back({columns[0][row], columns[1][row],
                                std::isnan(columns[2][row]) ? std::nullopt : std::optional(columns[2][row])});
    found.times_days = summary.at("times_days").get<std::vector<double>>();
    for (const Json& depth : summary.at("fem").at("penetration").at("depth_mm"))
      found.penetrations_mm.push_back(depth.is_null() ? NAN : depth.get<double>());
    found.seconds = summary.at("timings_s").at("total");
    if (summary.contains("pinn")) found.pinn_error = summary.at("pinn").at("relative_l2");
    return found;
  }

 private:
  void run(int i, Workers& workers) const {
    // Results of an earlier case must not pass for this one's, should it die.
    if (fs::exists(folder(i) / "summary.json")) io::write_text(folder(i) / failure_name, "its process died");
    RunOptions run = options_.run;
    run.source = source(i);
    run.member = identity(i);
    const bool resume = !common_.overwrite && fs::exists(folder(i) / "checkpoint.h5");
    run_case(options_.task,
             {.output = folder(i),
              .overwrite = true,
              .resume = resume,
              .quiet = true,
              .seed = common_.seed,
              .threads = options_.member_threads},
             run, workers);
    fs::remove(folder(i) / failure_name);
  }

  const CommonOptions& common_;
  const SweepOptions& options_;
};

std::unique_ptr<jobs::Crew> crew_for(const CommonOptions& common, const SweepOptions& options) {
  if (jobs::launched_as_rank()) return jobs::rank_crew();
  return jobs::local_crew(std::max(1, common.threads / options.member_threads));
}

/// One for each GPU. Processes would take turns on a GPU, while the threads of one run side by side.
SharedTrainers shared_trainers(const SweepOptions& options) {
  SharedTrainers trainers;
  if (options.task != Command::train || options.run.device == model::Device::cpu || jobs::launched_as_rank())
    return trainers;
  base::Progress::silence_later_ones();
  for (const std::string& gpu : jobs::granted_gpus()) {
    setenv("CUDA_VISIBLE_DEVICES", gpu.c_str(), 1);
    trainers.emplace_back(Trainer::program, options.member_threads);
  }
  return trainers;
}

void write_array_script(const CommonOptions& common, const SweepOptions& options, int members) {
  if (common.overwrite)
    throw InputError("a job array does only what is missing, so it takes no --overwrite; choose another -o");
  jobs::ArrayJob job{
      {},
      std::min(options.array_tasks, members),
      options.member_threads,
      std::max(options.array_gpus, static_cast<int>(options.run.device == model::Device::cuda))};
  const io::Cells arguments = jobs::arguments();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] == "--array-tasks" || arguments[i] == "--gpus")
      ++i;
    else if (arguments[i] != "--slurm" && !arguments[i].starts_with("--array-tasks=") &&
             !arguments[i].starts_with("--gpus="))
      job.arguments.push_back(arguments[i]);
  }
  const io::Path file = common.output / "sweep.sbatch";
  if (fs::exists(file))
    throw InputError(file.string(), " exists, and may hold your edits; submit it, or remove it");
  fs::create_directories(common.output);
  io::write_text(file, array_script(job));
  std::cout << "Submit it with: sbatch " << file.string() << '\n';
}

/// A sweep may replace the tables of one that it includes.
bool extends_earlier(const CommonOptions& common, const Members& members) {
  const Json earlier = summary_in(common.output).value("members", Json());
  std::set<Json> names;
  for (const jobs::Member& member : members.list) names.insert(member.name);
  if (earlier.is_null()) return jobs::was_interrupted(common.output);
  return std::all_of(earlier.begin(), earlier.end(), [&](const Json& name) { return names.contains(name); });
}

}  // namespace

void sweep(const std::string& command, CommonOptions common, const SweepOptions& options,
           const SweepExtra& extra) {
  if (common.output.empty())
    common.output = "out" / io::Path(options.run.source.file.stem().string() + "-" + command);
  for (const jobs::Axis& axis : options.axes) {
    if (common.seed && axis.key.ends_with(".seed"))
      throw InputError("--seed would undo --vary ", axis.key, "; set the other seed with --set");
  }
  const Members members(common, options);
  const auto count = static_cast<int>(members.list.size());
  if (options.array_tasks > 0) {
    std::ignore = members.missing(0, 1);
    return write_array_script(common, options, count);
  }
  const std::unique_ptr<jobs::Crew> crew = crew_for(common, options);
  const SharedTrainers trainers = shared_trainers(options);
  const jobs::Shift shift = [&](int place, const jobs::NextTask& next) {
    members.work(place, next, trainers);
  };
  if (!crew->leads()) return crew->work({}, shift);
  if (!options.part.empty()) {
    int index = 0;
    int parts = 0;
    char slash = 0;
    if (!(std::istringstream(options.part) >> index >> slash >> parts) || index < 0 || index >= parts ||
        parts > count)
      throw InputError("--part ", options.part, ": write INDEX/COUNT, with an index from 0 and at most ",
                       count, " parts");
    return crew->work(members.missing(index, parts), shift);
  }

  CommonOptions own = common;
  own.overwrite = common.overwrite || extends_earlier(common, members);
  Output output({.commands = {command}, .names = {"members.csv", "sweep.csv", "sweep.h5", "report.html"}},
                own, "");
  const std::vector<int> missing = members.missing(0, 1);
  crew->work(missing, shift);
  std::vector<MemberResult> results;
  io::Cells failed;
  for (int i = 0; i < count; ++i) {
    if (!results.emplace_back(members.result(i)).failure.empty()) failed.push_back(members.list[i].name);
  }
  for (const jobs::Axis& axis : options.axes) output.summary["varied"][axis.key] = axis.values;
  output.summary["task"] = command_names[static_cast<int>(options.task)];
  output.summary["processes"] = crew->size();
  output.summary["ran"] = missing.size();
  output.summary["failed"] = failed;
  io::Page page(base::text(command, " of ", options.run.source.file.stem().string()));
  if (!failed.empty())
    page.warning(base::text(failed.size(), " of ", count, " members failed, and are left out of the means."));
  const std::string lines = extra ? extra(results, output, page) : "";
  write_sweep(options.axes, results, output, page);
  io::add_assumptions(page);
  const auto done = std::find_if(results.begin(), results.end(),
                                 [](const MemberResult& result) { return result.failure.empty(); });
  output.report(page,
                done == results.end()
                    ? ""
                    : base::text("# Those of ", done->member.name, "\n",
                                 io::read_text(common.output / done->member.name / "case.resolved.toml")));
  for (const jobs::Member& member : members.list) output.summary["members"].push_back(member.name);
  output.finish(base::text(lines, count - std::ssize(failed), " of ", count, " members are done; ",
                           missing.size(), " were run now.\n"));
  if (!failed.empty()) throw base::NumericalError(failed.size(), " members failed; members.csv says why");
}

}  // namespace mesolith::cli

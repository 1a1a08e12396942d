#include "cli/inspect.hpp"

#include <fmt/format.h>

#include "analysis/solve_size.hpp"
#include "cli/section.hpp"
#include "cli/shipped_cases.hpp"
#include "cli/workers.hpp"
#include "jobs/libraries.hpp"
#include "jobs/scheduler.hpp"
#include "kernels/device/gpu.hpp"
#include "pinn/design.hpp"

namespace mesolith::cli {

std::string write_starter(const io::Path& file, const std::string& shipped_name, bool overwrite) {
  if (std::filesystem::exists(file) && !overwrite)
    throw base::InputError(file.string(), " exists; choose another name, or pass --overwrite");
  const auto unedited = [&](const auto& shipped) { return io::read_text(file) == shipped.second; };
  if (std::filesystem::exists(file) && std::ranges::none_of(shipped_cases, unedited))
    throw base::InputError(file.string(),
                           " is no case as `init` wrote it, and may hold your edits; choose another name");
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path());
  io::write_text(file, shipped_case(shipped_name));
  return fmt::format("Wrote {0}. Edit it, and then: mesolith check {0}\n", file.string());
}

std::string check_case(const CommonOptions& common, const io::CaseSource& source) {
  // It leaves time to start and to end within 2 s.
  constexpr double most_seconds = 1.6;
  const base::Deadline deadline(most_seconds);
  model::Case input = io::read_case(source);
  Fem fem(common.threads);
  fem.limit_time(deadline);
  base::Progress::silence_later_ones();
  Json summary;
  model::Geometry geometry;
  try {
    geometry = make_section(input, summary, deadline);
  } catch (const base::OutOfTime&) {
    return fmt::format(
        "The keys of {} are valid, but its particles were not packed within {} s. `mesolith pack` shows "
        "whether they fit.\n",
        source.file.string(), most_seconds);
  }
  const model::Physics physics = physics_of(input, geometry);
  std::string lines = fmt::format("{} is valid.\n{}", source.file.string(), headlines(summary));
  lines += fmt::format("{} regions of {} phases; c₀ = {:.4g} mol/m³; a front of about {:.2g} mm at {} days\n",
                       geometry.regions.size(), geometry.phase_names.size(), physics.surface_mol_m3,
                       physics.front_length_mm(input.times_days.back() * model::seconds_per_day, 1),
                       input.times_days.back());
  const model::Ranges ranges = ranges_of(input, geometry);
  try {
    pinn::check_trainable(physics, ranges, input.training);
  } catch (const base::InputError& error) {
    lines += fmt::format("It can be solved, but not trained: {}\n", error.what());
  }
  try {
    const auto [unknowns, memory_mb, disk_mb] = analysis::expected_size(input, geometry, fem.solver());
    return lines + fmt::format(
                       "A solve will take about {:.0f} thousand unknowns, {:.0f} MB of memory and {:.0f} MB "
                       "of disk, within a factor of 2 or so.\n",
                       std::ceil(unknowns / 1e3), memory_mb, std::ceil(disk_mb));
  } catch (const base::OutOfTime&) {
    return lines + fmt::format(
                       "Its size is not known: a coarse solve did not end within {} s, and the full one will "
                       "take several times as long.\n",
                       most_seconds);
  }
}

void print_diagnosis(int threads) {
  std::cout << fmt::format("mesolith {}, built with GCC {}\nCPUs: {}, with {}\nGPUs granted: {}\n",
                           MESOLITH_VERSION, __VERSION__, threads, kernels::simd_name(),
                           jobs::granted_gpus().size())
            << jobs::loaded_libraries();
  io::Cells broken;
  for (const char* name : {"mesolith-fem", "mesolith-fem-mpi", "mesolith-pinn", "mesolith-ml"}) {
    std::cout << name << ": " << std::flush;
    try {
      std::cout << jobs::Worker(name, 1, true).receive<std::string>();
    } catch (const base::SystemError& error) {
      std::cout << error.what() << '\n';
      broken.emplace_back(name);
    }
  }
  if (!broken.empty()) throw base::SystemError(base::comma_list(broken), " cannot start");
}

}  // namespace mesolith::cli

#include "analysis/life_samples.hpp"

#include <mutex>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "mesh/packing/packing.hpp"
#include "mesh/solid/plane_slice.hpp"
#include "model/material_keys.hpp"

namespace mesolith::analysis {
namespace {

LifeSample sample_of(const LifeStudy& study, int index, const Solve& solve) {
  base::Random random(study.seed, index);
  model::Case drawn = study.input;
  drawn.recipe.seed += index;
  LifeSample sample{.cover_mm = study.cover.draw(random), .section_seed = drawn.recipe.seed};
  const std::vector<double> numbers = study.unknowns.empty() ? std::vector<double>() : study.fit.draw(random);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Unknown& unknown = study.unknowns[i];
    *numeric_key(drawn, unknown.key).value = sample.values.emplace_back(unknown.value_of(numbers[i]));
  }
  const LimitState limit{.basis = study.basis,
                         .depth_mm = sample.cover_mm,
                         .threshold = study.threshold,
                         .horizon_years = study.horizon_years};
  model::Geometry section = drawn.source.generated() ? mesh::pack(drawn.recipe).geometry : study.section;
  if (drawn.source.slice_mm) section = mesh::plane_slice(section, *drawn.source.slice_mm);
  sample.years = years_to_threshold(drawn, section, limit, solve);
  return sample;
}

}  // namespace

std::vector<LifeSample> sample_lives(const LifeStudy& study, int count, std::span<const Solve> solvers) {
  std::vector<LifeSample> samples(count);
  base::Progress progress("life");
  std::atomic<int> next = 0;
  std::mutex reporting;
  int done = 0;
  base::parallel_for(static_cast<int>(solvers.size()), [&](int worker) {
    for (int index = next++; index < count; index = next++) {
      samples[index] = sample_of(study, index, solvers[worker]);
      const std::lock_guard lock(reporting);
      ++done;
      progress.update(static_cast<double>(done) / count, base::text("sample ", done));
    }
  });
  return samples;
}

}  // namespace mesolith::analysis

#include "cli/section.hpp"

#include "base/errors.hpp"
#include "base/progress.hpp"
#include "io/case/geometry_file.hpp"
#include "io/case/image_file.hpp"
#include "mesh/packing/packing.hpp"
#include "mesh/plane/itz.hpp"
#include "mesh/plane/outlines.hpp"
#include "mesh/plane/tracing.hpp"
#include "mesh/solid/bodies.hpp"
#include "mesh/solid/coatings.hpp"
#include "mesh/solid/plane_slice.hpp"

namespace mesolith::cli {

namespace {

model::Geometry packed(const model::Recipe& recipe, Json& summary, const base::Deadline& deadline) {
  base::Progress progress("pack");
  mesh::Packing packing = mesh::pack(recipe, deadline);
  summary["packing"] = packing_summary(packing.composition, recipe);
  progress.update(1, base::text(packing.composition.particles, " particles"));
  return std::move(packing.geometry);
}

model::Geometry given(const model::Case& input) {
  model::Geometry geometry =
      input.source.file ? io::read_geometry(*input.source.file) : mesh::trace(io::read_image(input));
  const std::string source = input.source.file.value_or(input.source.image.value_or(""));
  mesh::ItzNames itzs;
  for (const auto& [name, entry] : input.phases) {
    if (entry.itz) itzs.outer[name] = *entry.itz;
    if (entry.inner_itz) itzs.inner[name] = *entry.inner_itz;
  }
  if (geometry.outline.solid()) {
    mesh::tidy_bodies(geometry, source);
    mesh::add_coatings(geometry, itzs, input.recipe.itz_thickness_mm);
  } else {
    mesh::tidy_outlines(geometry, source);
    mesh::grow_itzs(geometry, itzs.outer, input.recipe.itz_thickness_mm);
  }
  return geometry;
}

}  // namespace

model::Geometry make_section(model::Case& input, Json& summary, const base::Deadline& for_packing) {
  const bool generated = input.source.generated();
  model::Geometry geometry = generated ? packed(input.recipe, summary, for_packing) : given(input);
  if (input.source.slice_mm) geometry = mesh::plane_slice(geometry, *input.source.slice_mm);
  if (generated) return geometry;
  for (auto& [name, entry] : input.phases) {
    entry.colour.reset();
    entry.label.reset();
    // A section's file has its ITZs as regions.
    if (!geometry.outline.solid()) entry.itz = entry.inner_itz = std::nullopt;
  }
  input.source = {"geometry.json"};
  return geometry;
}

}  // namespace mesolith::cli

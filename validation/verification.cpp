#include "validation/verification.hpp"

#include <numbers>

#include "mesh/packing/packing.hpp"
#include "mesh/plane/section_mesher.hpp"
#include "mesh/solid/box.hpp"
#include "model/case.hpp"
#include "model/geometry/locator.hpp"
#include "solver/solve.hpp"
#include "solver/steady.hpp"
#include "validation/as_section.hpp"
#include "validation/exact.hpp"
#include "validation/solid_checks.hpp"

namespace mesolith::validation {
namespace {

using model::Check;
using model::Geometry;
using model::Point;
using model::ReactionModel;
using std::numbers::pi;

/// The checks run at the accuracy that users get by default.
const double tolerance = model::Case().solver_tolerance;
constexpr double diffusivity = 1e-6;
constexpr model::Transport ageing{diffusivity, 0.3, 28};

model::SolveRequest request_on(const Geometry& geometry, std::vector<double> ratios) {
  return {geometry,
          {geometry.outline, ageing, {}, std::move(ratios), {model::Face::bottom}, 367},
          {7, 90},
          {},
          tolerance};
}

/// The largest error along a line into a slab, at all output times, solved in one dimension and in two.
template <class Exact>
Check against_exact(const char* name, const model::SolveRequest& slab, const Exact& exact) {
  Check check{name, 0, 2 * tolerance};
  for (const model::SolveRequest& request : {slab, as_section(slab)}) {
    const model::Solution solution = solver::solve(request);
    const model::Locator locator(solution.mesh, request.physics);
    for (const model::Snapshot& snapshot : solution.outputs) {
      for (int i = 1; i <= 200; ++i) {
        const double depth = 0.06 * i;
        const double value = solution.mesh.value(snapshot.relative, locator.find({1.7, depth}).value());
        check.include(std::abs(value - exact(depth, snapshot.time_days * model::seconds_per_day)));
      }
    }
  }
  return check;
}

Check slab(const char* name, model::Transport transport, model::Reaction reaction) {
  model::SolveRequest request = request_on({{{5, 60}}, {"mortar"}, {}}, {1});
  request.physics.transport = transport;
  request.physics.reaction = reaction;
  const double rate = request.physics.kinetics().rate;
  return against_exact(
      name, request, [&](double depth, double time_s) { return half_space(transport, rate, depth, time_s); });
}

Check layered_slab() {
  const Geometry geometry{{{5, 100}}, {"inner", "skin"}, {{1, model::Box{{0, 0}, {5, 2}}.outline()}}};
  return against_exact("layered_slab", request_on(geometry, {9, 1}), [](double depth, double time_s) {
    return layer_on_half_space(2, 9, depth, ageing.tau_mm2(time_s));
  });
}

/// Layers that store unlike map onto ones that store alike: depths scale by √(θ / r), and only the ratio of
/// √(r θ) counts at the interface.
Check porous_skin() {
  const Geometry geometry{{{5, 100}}, {"inner", "skin"}, {{1, model::Box{{0, 0}, {5, 1}}.outline()}}};
  model::SolveRequest request = request_on(geometry, {9, 1});
  request.physics.storage.by_phase = {1, 4};
  return against_exact("layered_storage", request, [](double depth, double time_s) {
    // Stretched, the skin is 2 mm thick, and √(r θ) of the inside over that of the skin is 3/2.
    return layer_on_half_space(2, 1.5 * 1.5, depth < 1 ? 2 * depth : 2 + (depth - 1) * 1.5 / 3,
                               ageing.tau_mm2(time_s));
  });
}

/// On 0 ≤ x ≤ 2, c = a broken line + sin(πx) cos(πy) cos(πz) / r has a kink at x = 1, where r jumps from 1 to
/// 10, and a continuous flux. `mesh_of` gives a mesh with a level of fineness, whose phase is 1 beyond the
/// kink.
template <class MeshOf>
Check manufactured_order(const char* name, const MeshOf& mesh_of) {
  const model::Physics physics{.outline = {{2, 2}},
                               .diffusivity_ratios = {1, 10},
                               .exposed_faces = {model::Face::left, model::Face::right}};
  const auto wave = [](Point p) { return std::sin(pi * p.x) * std::cos(pi * p.y) * std::cos(pi * p.z); };
  const auto exact = [&](Point p) {
    return p.x < 1 ? 1 - p.x / 1.1 + wave(p) : ((2 - p.x) / 1.1 + wave(p)) / 10;
  };
  std::array<double, 2> errors{};
  std::array<double, 2> widths{};
  for (int level = 0; level < 2; ++level) {
    const model::Mesh mesh = mesh_of(physics, level);
    errors[level] = solver::steady_error(
        mesh, physics, [&](Point p) { return mesh.dimension * pi * pi * wave(p); }, exact);
    widths[level] = std::pow(mesh.cell_count(), -1.0 / mesh.dimension);
  }
  return {name, std::abs(std::log(errors[1] / errors[0]) / std::log(widths[1] / widths[0]) - 3), 0.15};
}

Check manufactured_on_section() {
  return manufactured_order("manufactured_order_3", [](const model::Physics& physics, int level) {
    mesh::SectionMesher mesher(
        {physics.outline, {"near", "far"}, {{1, model::Box{{1, 0}, {2, 2}}.outline()}}}, physics);
    mesher.grade({.first_mm = 10, .last_mm = 10}, {.size = level == 0 ? 0.2 : 0.05});
    return mesher.quadratic(10);
  });
}

Check manufactured_on_box(const char* name, int dimension) {
  return manufactured_order(name, [&](const model::Physics&, int level) {
    model::Mesh mesh = mesh::box_mesh(dimension, 2, level == 0 ? 8 : 12);
    for (int cell = 0; cell < mesh.cell_count(); ++cell) {
      const auto beyond = [&](int node) { return mesh.nodes[node].x > 1; };
      mesh.phases[cell] = std::ranges::any_of(mesh.nodes_of(cell), beyond) ? 1 : 0;
    }
    return mesh;
  });
}

/// On one mesh the sum of modes has no error in time, so it shows how that of the steps falls with their
/// number.
Check order_in_time(model::Reaction by_modes, model::Reaction by_steps) {
  model::SolveRequest request = request_on({{{5, 60}}, {"mortar"}, {}}, {1});
  request.physics.reaction = by_modes;
  request.fixed = solver::solve(request).discretisation();
  request.tolerance = 1e-8;
  const std::vector<double> exact = solver::solve(request).outputs.back().relative;
  request.physics.reaction = by_steps;
  request.tolerance = 1;
  std::array<Check, 2> levels{};
  std::array<double, 2> steps{};
  for (int level = 0; level < 2; ++level) {
    request.fixed.step_tolerance = level == 0 ? 1e-6 : 1e-9;
    const model::Solution stepped = solver::solve(request);
    for (std::size_t node = 0; node < exact.size(); ++node)
      levels[level].include(std::abs(stepped.outputs.back().relative[node] - exact[node]));
    steps[level] = stepped.time_steps;
  }
  return {"time_order_4",
          std::abs(std::log(levels[0].error / levels[1].error) / std::log(steps[1] / steps[0]) - 4), 0.3};
}

Check rayleigh(const char* name, double ratio) {
  constexpr double fraction = 0.4;
  constexpr int sides = 360;
  const double radius = std::sqrt(2 * fraction / (sides * std::sin(2 * pi / sides)));
  model::Polygon circle;
  for (int i = 0; i < sides; ++i) {
    circle.push_back(
        {0.5 + radius * std::cos(2 * pi * i / sides), 0.5 + radius * std::sin(2 * pi * i / sides)});
  }
  const double found =
      solver::effective_ratios({{{1, 1}}, {"matrix", "cylinder"}, {{1, circle}}}, {1, ratio}, tolerance)[0]
          .ratio;
  return {name, std::abs(found / square_array(fraction, ratio) - 1), tolerance};
}

/// The error is the distance from the middle of the bounds, in half widths, so 1 lies on a bound.
Check within_bounds() {
  model::Recipe recipe{{{60, 60}}, 1, 0.5, {2, 4, 6}, {0, 50, 100}, 0, model::Boundary::sawn};
  const std::vector<double> ratios{1, 0.1};
  const std::vector<model::EffectiveRatio> found =
      solver::effective_ratios(mesh::pack(recipe).geometry, ratios, 4 * tolerance);
  const double low = hashin_shtrikman({0.5, 0.5}, ratios, 0.1);
  const double high = hashin_shtrikman({0.5, 0.5}, ratios, 1);
  return {"hashin_shtrikman_bounds", std::abs(found[0].ratio + found[1].ratio - low - high) / (high - low),
          1};
}

/// What has entered through each mm of the face, in mm of solution at c₀. The solver's own mass balance holds
/// by construction, so only an exact amount is a check.
template <class Change, class Exact>
Check uptake(const char* name, const Change& change, const Exact& exact) {
  model::SolveRequest request = request_on({{{5, 60}}, {"mortar"}, {}}, {1});
  request.physics.transport = {diffusivity};
  change(request.physics);
  Check check{name, 0, 2 * tolerance};
  for (const model::SolveRequest& variant : {request, as_section(request)}) {
    for (const auto& snapshot : solver::solve(variant).outputs) {
      const double entered =
          snapshot.balance.entered / request.physics.surface_mol_m3 / request.physics.exposed_measure();
      check.include(std::abs(entered / exact(snapshot.time_days * model::seconds_per_day) - 1));
    }
  }
  return check;
}

/// Danckwerts's, with a first-order reaction.
Check reacting_uptake(const char* name, model::Reaction reaction, double rate) {
  return uptake(
      name, [&](model::Physics& physics) { physics.reaction = reaction; },
      [&](double time_s) {
        const double turns = rate * time_s;
        return std::sqrt(diffusivity / rate) *
               ((turns + 0.5) * std::erf(std::sqrt(turns)) + std::sqrt(turns / pi) * std::exp(-turns));
      });
}

/// Crank's, through a surface resistance, into a body that binds linearly and starts at a tenth of c₀.
Check transfer_uptake() {
  constexpr double storage = 5;
  constexpr double transfer_mm_s = 1e-6;
  const auto change = [](model::Physics& physics) {
    physics.binding = {model::LinearBinding(), storage - 1};
    physics.conditions.transfer_mm_s = transfer_mm_s;
    physics.conditions.initial = 0.1;
  };
  return uptake("uptake_binding_transfer", change, [](double time_s) {
    const double length = diffusivity / transfer_mm_s;
    const double z = std::sqrt(diffusivity / storage * time_s) / length;
    return 0.9 * storage * length * (std::exp(z * z) * std::erfc(z) - 1 + 2 * z / std::sqrt(pi));
  });
}

}  // namespace

std::vector<Check> verify() {
  constexpr model::Reaction first_order{ReactionModel::first_order, 5e-7};
  // So much aluminate that none runs out: the first-order answer, but reached by time steps.
  constexpr model::Reaction endless{ReactionModel::depleting, 0, 5e-20, 1e13, 3};

  std::vector checks{slab("erfc", {1e-6}, {}),
                     slab("erfc_ageing", ageing, {}),
                     slab("reacting_slab", {1e-6}, first_order),
                     slab("reacting_slab_ageing", ageing, first_order),
                     slab("reacting_slab_ageing_stepped", ageing, endless),
                     layered_slab(),
                     porous_skin(),
                     manufactured_on_box("manufactured_order_3_line", 1),
                     manufactured_on_section(),
                     manufactured_on_box("manufactured_order_3_solid", 3),
                     order_in_time(first_order, endless),
                     rayleigh("rayleigh_impermeable", 0),
                     rayleigh("rayleigh_permeable", 10),
                     within_bounds(),
                     reacting_uptake("uptake_first_order", first_order, 5e-7),
                     reacting_uptake("uptake_stepped", endless, 5e-7),
                     transfer_uptake()};
  std::ranges::move(solid_checks(), std::back_inserter(checks));
  return checks;
}

}  // namespace mesolith::validation

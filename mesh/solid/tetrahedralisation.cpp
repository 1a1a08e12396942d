#include "mesh/solid/tetrahedralisation.hpp"

#define TETLIBRARY
#include <tetgen.h>

#include <iomanip>
#include <map>

#include "base/errors.hpp"
#include "mesh/sizing.hpp"
#include "mesh/solid/surfaces.hpp"
#include "model/geometry/box_tree.hpp"

namespace mesolith::mesh {
namespace {

// TetGen deletes these arrays.
void describe(const Surfaces& surfaces, tetgenio& input) {
  input.numberofpoints = static_cast<int>(surfaces.vertices.size());
  double* coordinate = input.pointlist = new double[3 * surfaces.vertices.size()];
  for (const model::Point p : surfaces.vertices)
    coordinate = std::ranges::copy(std::array{p.x, p.y, p.z}, coordinate).out;
  input.numberoffacets = static_cast<int>(surfaces.triangles.size());
  tetgenio::facet* facet = input.facetlist = new tetgenio::facet[surfaces.triangles.size()];
  for (const auto& [a, b, c] : surfaces.triangles)
    *facet++ = {.polygonlist = new tetgenio::polygon[1]{{new int[3]{a, b, c}, 3}}, .numberofpolygons = 1};
}

/// TetGen numbers the spaces that the surfaces enclose. Each takes the phase at the centre of its largest
/// cell.
void paint(Tetrahedra& cells, const double* spaces, const model::Geometry& geometry) {
  std::map<double, int> largest;
  for (int cell = 0; cell < cells.count(); ++cell) {
    int& known = largest.try_emplace(spaces[cell], cell).first->second;
    if (cells.simplex(cell).measure() > cells.simplex(known).measure()) known = cell;
  }
  std::vector<model::Box> boxes;
  boxes.reserve(geometry.regions.size());
  for (const model::Region& region : geometry.regions) boxes.push_back(region.box());
  const model::BoxTree tree(boxes);
  cells.phases.resize(cells.count());
  for (const auto& [space, cell] : largest) {
    const model::Point centre = cells.simplex(cell).centre();
    int top = -1;
    tree.search({centre, centre}, [&](int region) {
      if (region > top && contains(geometry.regions[region].polyhedron, centre)) top = region;
    });
    cells.phases[cell] = top < 0 ? 0 : geometry.regions[top].phase;
  }
  for (int cell = 0; cell < cells.count(); ++cell)
    cells.phases[cell] = cells.phases[largest.at(spaces[cell])];
}

}  // namespace

Tetrahedra tetrahedralise(const model::Geometry& geometry) {
  tetgenio input;
  tetgenio output;
  // The estimate of the error will ask for more where it is needed.
  const double spacing_mm = std::min(
      geometry.outline.least_size_mm() / 4,
      0.45 * std::cbrt(geometry.outline.measure() / static_cast<double>(geometry.regions.size() + 1)));
  // At least, and before any memory is taken.
  double expected = 5 * geometry.outline.measure() / std::pow(spacing_mm, 3);
  for (const model::Region& region : geometry.regions)
    expected += 3.0 * static_cast<double>(region.polyhedron.faces.size());
  if (expected > most_cells(3))
    throw base::InputError("the specimen needs more than ", most_cells(3),
                           " tetrahedra; give its regions fewer faces, or make it smaller or less slender");
  describe(surfaces_of(geometry, spacing_mm), input);
  // Y keeps the surfaces' triangles. Without it, every narrow gap between particles is filled with tiny
  // cells. q and a add points inside, A numbers the spaces, and T is the share of the size below which points
  // are one.
  std::string switches =
      base::text("pYq2a", std::fixed, std::setprecision(12), std::pow(spacing_mm, 3) / 2, "zAFQT1e-11");
  try {
    ::tetrahedralize(switches.data(), &input, &output);
  } catch (int code) {
    throw base::NumericalError("TetGen could not mesh the specimen, with code ", code);
  }
  Tetrahedra cells;
  for (const double* p = output.pointlist; p < output.pointlist + 3L * output.numberofpoints; p += 3)
    cells.vertices.push_back({p[0], p[1], p[2]});
  for (const int* c = output.tetrahedronlist; c < output.tetrahedronlist + 4L * output.numberoftetrahedra;
       c += 4)
    cells.corners.push_back({c[0], c[1], c[2], c[3]});
  paint(cells, output.tetrahedronattributelist, geometry);
  return cells;
}

}  // namespace mesolith::mesh

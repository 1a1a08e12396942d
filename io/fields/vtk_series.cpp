#include "io/fields/vtk_series.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkFloatArray.h>
#include <vtkIntArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkSmartPointer.h>
#include <vtkThreshold.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>
#include <vtkZLibDataCompressor.h>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "io/fields/output_fields.hpp"

namespace mesolith::io {
namespace {

template <class Array, class ValueAt>
void add_array(vtkFieldData& data, const std::string& name, std::size_t count, int components,
               const ValueAt& value_at) {
  vtkNew<Array> array;
  array->SetName(name.c_str());
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(static_cast<vtkIdType>(count));
  for (int i = 0; i < static_cast<int>(count) * components; ++i) array->SetValue(i, value_at(i));
  data.AddArray(array);
}

void add_mesh(vtkUnstructuredGrid& grid, const model::Results& results) {
  const model::Mesh& mesh = results.solution.mesh;
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  for (const model::Point p : mesh.nodes) points->InsertNextPoint(p.x, p.y, p.z);
  grid.SetPoints(points);
  vtkNew<vtkCellArray> cells;
  cells->Use32BitStorage();
  for (int cell = 0; cell < mesh.cell_count(); ++cell) {
    cells->InsertNextCell(model::nodes_per_cell(mesh.dimension));
    for (const int node : mesh.nodes_of(cell)) cells->InsertCellPoint(node);
  }
  grid.SetCells(mesh.dimension == 3 ? VTK_QUADRATIC_TETRA : VTK_QUADRATIC_TRIANGLE, cells);

  add_array<vtkIntArray>(*grid.GetCellData(), "phase", mesh.phases.size(), 1,
                         [&](int i) { return mesh.phases[i]; });
  add_array<vtkFloatArray>(*grid.GetCellData(), "diffusivity_ratio", mesh.phases.size(), 1,
                           [&](int i) { return results.physics.diffusivity_ratios[mesh.phases[i]]; });
  // An array of text would keep meshio from opening the file.
  for (int phase = 0; phase < std::ssize(results.phase_names); ++phase) {
    std::string name = "phase:" + results.phase_names[phase];
    // VTK writes a name into its XML as it is.
    std::replace_if(
        name.begin(), name.end(),
        [](unsigned char c) { return c < ' ' || c == '<' || c == '>' || c == '&' || c == '"'; }, '_');
    add_array<vtkIntArray>(*grid.GetFieldData(), name, 1, 1, [&](int) { return phase; });
  }
}

void add_fields(vtkUnstructuredGrid& grid, const model::Results& results, std::size_t output) {
  for (const OutputField& field : output_fields(results, output)) {
    add_array<vtkFloatArray>(*grid.GetAttributes(field.on_cells ? vtkDataObject::CELL : vtkDataObject::POINT),
                             field.name, field.values.size(), 1, [&](int i) { return field.values[i]; });
  }
  grid.GetPointData()->SetActiveScalars(concentration_name);

  // The flux jumps along interfaces, so it belongs to cells. mm²/s · mol/m³ / mm = 10⁻³ mol/(m² s).
  // Concentrations are of the pores, so the porosity turns it into a flux per m² of the phase.
  const model::Mesh& mesh = results.solution.mesh;
  const model::Physics& physics = results.physics;
  const model::Snapshot& snapshot = results.solution.outputs[output];
  const double scale = -1e-3 * physics.mortar_porosity * physics.surface_mol_m3 *
                       physics.transport.diffusivity_at(snapshot.time_days * model::seconds_per_day);
  std::vector<double> flux;
  for (int cell = 0; cell < mesh.cell_count(); ++cell) {
    const model::MeshPoint centre = mesh.centre_of(cell);
    const model::Point value = scale *
                               physics.ratio_at(mesh.phases[cell], mesh.value(snapshot.dose_s, centre)) *
                               mesh.gradient(snapshot.relative, centre);
    flux.insert(flux.end(), {value.x, value.y, value.z});
  }
  add_array<vtkFloatArray>(*grid.GetCellData(), "flux_mol_m2_s", mesh.phases.size(), 3,
                           [&](int i) { return flux[i]; });
}

std::string file_name(const model::Results& results, std::size_t output) {
  return fmt::format("fields_{:03}.{}", output, results.solution.cell_ranks.empty() ? "vtu" : "pvtu");
}

/// Writes zlib's format, which every reader takes, but sooner than zlib does.
class QuickCompressor : public vtkZLibDataCompressor {
 public:
  QuickCompressor() {
    InitializeObjectBase();
    if (!deflate_) throw std::bad_alloc();
  }
  std::size_t GetMaximumCompressionSpace(std::size_t size) override {
    return libdeflate_zlib_compress_bound(deflate_.get(), size);
  }

 protected:
  std::size_t CompressBuffer(const unsigned char* data, std::size_t size, unsigned char* result,
                             std::size_t space) override {
    return libdeflate_zlib_compress(deflate_.get(), data, size, result, space);
  }

 private:
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflate_{
      libdeflate_alloc_compressor(/*compression_level=*/1), libdeflate_free_compressor};
};

void write_piece(const Path& file, vtkDataObject* grid) {
  vtkNew<vtkXMLUnstructuredGridWriter> writer;
  writer->SetInputData(grid);
  // ParaView 5.11 fails on VTK's default, appended data.
  writer->SetDataModeToBinary();
  writer->SetCompressor(vtk::TakeSmartPointer(new QuickCompressor));
  writer->WriteToOutputStringOn();
  if (writer->Write() != 1 || writer->GetErrorCode() != 0)
    throw base::SystemError("VTK cannot write ", file.string());
  write_text(file, writer->GetOutputString());
}

std::string declarations(vtkFieldData& data) {
  std::string text;
  for (int i = 0; i < data.GetNumberOfArrays(); ++i) {
    vtkDataArray* array = data.GetArray(i);
    text += fmt::format(R"(<PDataArray type="{}" Name="{}" NumberOfComponents="{}"/>)",
                        array->GetDataType() == VTK_INT ? "Int32" : "Float32", array->GetName(),
                        array->GetNumberOfComponents());
  }
  return text;
}

/// After a solve across ranks, each rank's cells make a piece, and the inactive ones go with the first.
void write_grid(const Path& folder, const model::Results& results, std::size_t output) {
  vtkNew<vtkUnstructuredGrid> grid;
  add_mesh(*grid, results);
  add_fields(*grid, results, output);
  std::vector<int> ranks = results.solution.cell_ranks;
  if (ranks.empty()) return write_piece(folder / file_name(results, output), grid);
  ranks.resize(results.solution.mesh.phases.size());
  add_array<vtkIntArray>(*grid->GetCellData(), "rank", ranks.size(), 1, [&](int i) { return ranks[i]; });
  std::string pieces;
  for (int rank = 0, last = *std::max_element(ranks.begin(), ranks.end()); rank <= last; ++rank) {
    vtkNew<vtkThreshold> extraction;
    extraction->SetInputData(grid);
    extraction->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, "rank");
    extraction->SetLowerThreshold(rank);
    extraction->SetUpperThreshold(rank);
    extraction->Update();
    const std::string name = fmt::format("fields_{:03}.{}.vtu", output, rank);
    write_piece(folder / name, extraction->GetOutput());
    pieces += fmt::format("<Piece Source=\"{}\"/>\n", name);
  }
  write_text(folder / file_name(results, output),
             fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="PUnstructuredGrid" version="0.1"><PUnstructuredGrid GhostLevel="0">
<PPointData Scalars="{}">{}</PPointData>
<PCellData>{}</PCellData>
<PPoints><PDataArray type="Float64" NumberOfComponents="3"/></PPoints>
{}</PUnstructuredGrid></VTKFile>
)",
                         concentration_name, declarations(*grid->GetPointData()),
                         declarations(*grid->GetCellData()), pieces));
}

}  // namespace

void write_vtk_series(const Path& folder, const model::Results& results) {
  const auto& outputs = results.solution.outputs;
  base::parallel_for(static_cast<int>(outputs.size()),
                     [&](int output) { write_grid(folder, results, output); });
  std::string series =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n";
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    series += fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", outputs[output].time_days,
                          file_name(results, output));
  }
  write_text(folder / "fields.pvd", series + "  </Collection>\n</VTKFile>\n");
}

}  // namespace mesolith::io

#include "io/case/stl_file.hpp"

#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>

#include "base/errors.hpp"

namespace mesolith::io {

model::Polyhedron read_stl(const Path& path) {
  admit_input(path);
  vtkObject::GlobalWarningDisplayOff();
  vtkNew<vtkSTLReader> reader;
  reader->SetFileName(path.c_str());
  reader->MergingOff();
  reader->Update();
  vtkPolyData* surface = reader->GetOutput();
  if (reader->GetErrorCode() != 0 || surface->GetNumberOfPoints() == 0)
    throw base::InputError(path.string(), " is not an STL file with triangles");
  model::Polyhedron body;
  for (int i = 0; i < surface->GetNumberOfPoints(); ++i) {
    const double* p = surface->GetPoint(i);
    if (!(norm(body.vertices.emplace_back(model::Point{p[0], p[1], p[2]})) <= 1e6))
      throw base::InputError(path.string(), " has a vertex that is not a position in mm");
    if (i % 3 == 2) body.faces.push_back({i - 2, i - 1, i});
  }
  return body;
}

}  // namespace mesolith::io

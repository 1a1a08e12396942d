find_package(tomlplusplus REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS CXX)
find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOCore IOXML)
find_package(PNG REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(PLPLOT_INCLUDE_DIR plplot.h PATH_SUFFIXES plplot REQUIRED)
find_library(PLPLOT_LIBRARY plplot REQUIRED)

add_library(mesolith_io
  case_completion.cpp case_reader.cpp case_writer.cpp chart.cpp climate.cpp column_roles.cpp csv_output.cpp
  dataset_reader.cpp delimited.cpp files.cpp geometry_file.cpp hdf5_file.cpp image_file.cpp learned_file.cpp
  output_fields.cpp page.cpp readings.cpp report.cpp settings.cpp sheet.cpp sheet_file.cpp stored.cpp table.cpp vtk_series.cpp)
target_include_directories(mesolith_io SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${HDF5_INCLUDE_DIRS} ${PLPLOT_INCLUDE_DIR})
target_link_libraries(mesolith_io PUBLIC mesolith_model nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus ${HDF5_LIBRARIES} ${VTK_LIBRARIES} ${CSV_LIBRARY} ${PLPLOT_LIBRARY} PNG::PNG
  OpenMP::OpenMP_CXX)

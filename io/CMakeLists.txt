find_package(tomlplusplus REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS CXX)
find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOCore IOXML)
find_package(PNG REQUIRED)
find_path(CGAL_STL_INCLUDE_DIR CGAL/IO/STL.h REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_path(UDUNITS_INCLUDE_DIR udunits2.h PATH_SUFFIXES udunits2 REQUIRED)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)
find_path(DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(PLPLOT_INCLUDE_DIR plplot.h PATH_SUFFIXES plplot REQUIRED)
find_library(PLPLOT_LIBRARY plplot REQUIRED)

add_library(mesolith_io
  case/case_completion.cpp case/case_reader.cpp case/case_writer.cpp report/chart.cpp tables/climate.cpp tables/climate_years.cpp tables/column_roles.cpp tables/cores.cpp
  report/csv_output.cpp tables/dataset_reader.cpp tables/delimited.cpp files.cpp gdal.cpp case/geometry_file.cpp fields/hdf5_file.cpp tables/heading.cpp tables/identifiers.cpp tables/lab_table.cpp
  case/image_file.cpp fields/learned_file.cpp ledger.cpp tables/measurements.cpp names.cpp tables/odd_values.cpp fields/output_fields.cpp report/page.cpp case/picture.cpp
  case/png_picture.cpp tables/reading_columns.cpp report/report.cpp case/settings.cpp report/sheet.cpp report/sheet_file.cpp case/sieve_sheet.cpp case/stl_file.cpp fields/stored.cpp tables/table.cpp
  tables/table_file.cpp tables/table_numbers.cpp tables/table_options.cpp case/tiff_picture.cpp tables/units.cpp fields/vtk_series.cpp tables/workbook.cpp tables/written_number.cpp)
# GDAL is linked for its headers and its folder. No symbol of it is named, so it is loaded only when needed.
set_source_files_properties(gdal.cpp PROPERTIES
  COMPILE_DEFINITIONS MESOLITH_GDAL_LIBRARY="$<TARGET_SONAME_FILE_NAME:GDAL::GDAL>")
target_include_directories(mesolith_io SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${HDF5_INCLUDE_DIRS} ${PLPLOT_INCLUDE_DIR}
  ${UDUNITS_INCLUDE_DIR} ${DEFLATE_INCLUDE_DIR} ${CGAL_STL_INCLUDE_DIR})
target_link_libraries(mesolith_io PUBLIC mesolith_model nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus ${HDF5_LIBRARIES} ${VTK_LIBRARIES} ${CSV_LIBRARY} ${PLPLOT_LIBRARY} PNG::PNG
  ${UDUNITS_LIBRARY} ${DEFLATE_LIBRARY} GDAL::GDAL ${CMAKE_DL_LIBS} OpenMP::OpenMP_CXX)

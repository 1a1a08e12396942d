#include "jobs/libraries.hpp"

#include <link.h>

#include <filesystem>
#include <regex>

namespace mesolith::jobs {

std::string loaded_libraries() {
  std::string lines;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* target) {
        static const std::regex main_ones(
            R"(lib(deal|blas\.|openblas|mkl_rt|cholmod|petsc|mpi\.|torch_c|cudart|xgboost|svm|ceres|hdf5(_serial)?\.|vtkCommonCore|plplot).*)");
        std::error_code unknown;
        const std::filesystem::path file = library->dlpi_name;
        if (std::regex_match(file.filename().string(), main_ones))
          *static_cast<std::string*>(target) += "  " + canonical(file, unknown).string() + "\n";
        return 0;
      },
      &lines);
  return lines;
}

}  // namespace mesolith::jobs

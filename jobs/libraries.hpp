#pragma once

#include <string>

namespace mesolith::jobs {

/// The files of the main libraries that this process has loaded, a line each. Their names carry their
/// versions.
std::string loaded_libraries();

}  // namespace mesolith::jobs

#include "cli/fem_service.hpp"

int main() {
  using namespace mesolith;
  return jobs::serve([](jobs::Parent& parent) { cli::serve_fem(parent, nullptr); }, solver::describe_library);
}

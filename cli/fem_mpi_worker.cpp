#include <optional>

#include "cli/fem_service.hpp"
#include "solver/distributed.hpp"

int main() {
  using namespace mesolith;
  // It outlasts `serve`, which reports any error before the other ranks are waited for.
  std::optional<solver::Team> team;
  return jobs::serve(
      [&](jobs::Parent& parent) {
        parent.send(team.emplace(parent.receive<std::string>()).leads());
        team->leads() ? cli::serve_fem(parent, team->ranks()) : team->help();
      },
      solver::describe_library);
}

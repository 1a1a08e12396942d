#include "cli/output.hpp"

#include <iostream>

namespace mesolith::cli {

Output::Output(const std::string& command, const CommonOptions& options, const io::Path& default_name)
    : folder(options.output.empty() ? "out" / default_name : options.output, options.overwrite,
             options.resume),
      summary({{"format_version", 1},
               {"version", MESOLITH_VERSION},
               {"command", command},
               {"seed", options.seed.value_or(1)},
               {"threads", options.threads},
               {"device", "cpu"}}),
      quiet_(options.quiet) {}

void Output::report(io::Page& page, const std::string& inputs) {
  page.heading("Summary");
  page.tree(summary);
  if (!inputs.empty()) {
    page.heading("Inputs");
    page.listing(inputs);
  }
  io::write_text(file("report.html"), page.html());
}

void Output::finish(const std::string& headlines) {
  summary["timings_s"]["total"] = watch_.seconds();
  summary["files"] = folder.staged();
  // A path need not be UTF-8.
  io::write_text(file("summary.json"), summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  folder.commit();
  if (!quiet_) std::cout << headlines << "Results are in " << folder.path().string() << '\n';
}

}  // namespace mesolith::cli

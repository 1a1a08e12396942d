#include "jobs/output_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <regex>

#include "model/errors.hpp"

namespace mesolith::jobs {
namespace {

namespace fs = std::filesystem;

constexpr const char* summary_name = "summary.json";
constexpr const char* checkpoint_name = "checkpoint.h5";
constexpr const char* staging_prefix = ".mesolith-staging-";

bool is_result(const std::string& name) {
  static const std::regex names(
      R"(summary\.json|case\.resolved\.toml|geometry\.json|(pinn_)?profiles\.csv|(losses|uptake|damage|fit|verification)\.csv|(results|model)\.h5|)"
      R"(fields\.pvd|fields_\d+\.vtu|report\.html)");
  return std::regex_match(name, names);
}

/// Users may well have tables of these names, so one stands in a run's way only if the run writes it too.
bool is_table(const std::string& name) {
  static const std::regex names(
      R"((metrics|predictions|groups|folds|correlations|outliers|shapley|contributions|curves|ranking|forecast|reliability|)"
      R"(synthetic_inspections|synthetic_climate|residuals|errors_by_depth|cores|life|samples|specimens|means|stages|)"
      R"(sweep|members|study|reductions)\.csv|case\.fitted\.toml|sweep\.(h5|sbatch)|fields_\d+\.(pvtu|\d+\.vtu))");
  return std::regex_match(name, names);
}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename().string());
  std::sort(names.begin(), names.end());
  return names;
}

/// What the earlier run says it wrote. A model left beside new results would answer for the wrong case.
std::vector<std::string> earlier_files(const fs::path& folder) {
  if (!fs::is_regular_file(folder / summary_name)) return {};
  const auto summary = nlohmann::json::parse(io::read_text(folder / summary_name), nullptr, false);
  std::vector<std::string> names;
  if (!summary.contains("files")) return names;
  for (const auto& name : summary["files"]) {
    if (name.is_string() && (is_result(name) || is_table(name))) names.push_back(name);
  }
  return names;
}

}  // namespace

OutputFolder::OutputFolder(io::Path path, bool overwrite, bool resume)
    : path_(std::move(path)), overwrite_(overwrite) {
  if (fs::exists(path_) && !fs::is_directory(path_))
    throw model::InputError("-o ", path_.string(), " is not a folder");
  if (resume && !fs::exists(checkpoint()))
    throw model::InputError("--resume finds no ", checkpoint().string());
  created_ = fs::create_directories(path_);
  lock_.reset(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some cluster file systems have no locks. Staging folders are unique, so runs still cannot mix their files
  // there.
  const bool locked = flock(lock_.number(), LOCK_EX | LOCK_NB) == 0;
  if (!locked && errno == EWOULDBLOCK) throw model::InputError("another run is writing to ", path_.string());
  for (const std::string& name : names_in(path_)) {
    if (locked && name.starts_with(staging_prefix)) fs::remove_all(path_ / name);
    if (is_result(name)) protect(name);
  }
  if (!overwrite && !resume && fs::exists(checkpoint())) {
    throw model::InputError(path_.string(),
                            " holds an unfinished run; pass --resume to finish it, or --overwrite");
  }
  std::string pattern = (path_ / staging_prefix).string() + "XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw model::SystemError("cannot write in ", path_.string(), ": ", std::strerror(errno));
  }
  staging_ = pattern;
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  // This fails, as it should, once the folder holds anything.
  if (created_) fs::remove(path_, ignored);
}

void OutputFolder::protect(const std::string& name) const {
  if (overwrite_ || !fs::exists(path_ / name)) return;
  throw model::InputError(path_.string(), " already holds ", name,
                          "; choose another -o, or pass --overwrite");
}

std::vector<std::string> OutputFolder::staged() const { return names_in(staging_); }

io::Path OutputFolder::checkpoint() const { return path_ / checkpoint_name; }

void OutputFolder::keep_as_checkpoint(const io::Path& staged) const { fs::rename(staged, checkpoint()); }

void OutputFolder::commit() {
  const std::vector<std::string> names = staged();
  for (const std::string& name : names) protect(name);
  const std::vector<std::string> earlier = earlier_files(path_);
  // The summary goes first and comes back last, so a folder that has one is whole.
  fs::remove(path_ / summary_name);
  for (const std::string& name : earlier) {
    if (std::count(names.begin(), names.end(), name) == 0) fs::remove(path_ / name);
  }
  for (const std::string& name : names) {
    if (name != summary_name) fs::rename(staging_ / name, path_ / name);
  }
  fs::rename(staging_ / summary_name, path_ / summary_name);
  fs::remove(checkpoint());
}

}  // namespace mesolith::jobs

#pragma once

#include <string>
#include <vector>

#include "io/files.hpp"
#include "jobs/descriptor.hpp"

namespace mesolith::jobs {

/// A run's claim on its output folder. Files are written aside and moved in only by `commit`, so a run that
/// fails leaves earlier results as they were.
class OutputFolder {
 public:
  /// Throws InputError if another run is writing there, or if it holds results and `overwrite` is not set.
  /// A checkpoint counts as a result, unless it is to be resumed.
  OutputFolder(io::Path path, bool overwrite, bool resume = false);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const io::Path& path() const { return path_; }
  [[nodiscard]] const io::Path& staging() const { return staging_; }
  /// The names staged so far, sorted. summary.json must list them, under "files".
  [[nodiscard]] std::vector<std::string> staged() const;
  /// It lies in the folder itself, so that it outlasts a run that is killed.
  [[nodiscard]] io::Path checkpoint() const;
  /// Makes a staged file the checkpoint, in one step.
  void keep_as_checkpoint(const io::Path& staged) const;
  /// Replaces the earlier run's files and any checkpoint, and leaves all others alone.
  void commit();

 private:
  void protect(const std::string& name) const;

  io::Path path_;
  bool overwrite_;
  io::Path staging_;
  bool created_ = false;
  Descriptor lock_;
};

}  // namespace mesolith::jobs

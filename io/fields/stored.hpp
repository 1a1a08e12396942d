#pragma once

#include "io/files.hpp"
#include "model/results.hpp"

/// results.h5, model.h5 and checkpoint.h5. The readers throw InputError for a damaged file or an unknown
/// version.
namespace mesolith::io {

void write_results(const Path& path, const model::Results& results);
/// Reads the physics, the mesh, and each output's time and concentration.
model::Results read_results(const Path& path);

void write_surrogate(const Path& path, const model::Surrogate& surrogate);
model::Surrogate read_surrogate(const Path& path);

/// `identity` stands for the case and the section, and reading refuses a checkpoint that has another.
void write_checkpoint(const Path& path, const model::SolveProgress& solve,
                      const model::Checkpoint& checkpoint, const std::string& identity);
/// "train" if it holds training, "solve" if only a solve, and empty if it is no checkpoint of Mesolith's.
std::string checkpoint_command(const Path& path);
/// A checkpoint of 0.2.0 must have the second identity.
std::pair<model::SolveProgress, model::Checkpoint> read_checkpoint(const Path& path,
                                                                   const std::string& identity,
                                                                   const std::string& released_identity);

}  // namespace mesolith::io

#pragma once

#include "cli/workers.hpp"
#include "io/files.hpp"
#include "io/tables/table_options.hpp"
#include "pinn/inversion.hpp"

/// Joins the PINN to the mesher, the workers and the least squares.
namespace mesolith::cli {

/// What to train for a case, with no FEM samples yet.
model::TrainingRequest training_request(const model::Case& input, const model::Geometry& geometry,
                                        const model::Physics& physics, const model::Ranges& ranges);

/// Adapts the request's mesh, and trains. The mesh follows the FEM's samples, or without any, a short first
/// training.
model::TrainingResult train_network(model::TrainingRequest request, const model::Geometry& geometry,
                                    Trainer& trainer,
                                    const std::function<void(const model::Checkpoint&)>& keep);

/// From a table of readings. The case is left with its ranges, and with the readings' times and depths among
/// its outputs.
pinn::Inversion invert(model::Case& input, const model::Geometry& geometry, const io::Path& readings,
                       const io::TableOptions& table, Fem& fem, Trainer& trainer);

}  // namespace mesolith::cli

#pragma once

#include <string>

#include "model/case.hpp"

namespace mesolith::io {

/// The case as TOML with every default spelt out. Reading it gives the same case.
std::string resolved_case(model::Case input);

/// The same, with the PINN's defaults as 0.2.0 had them. Its checkpoints and sweeps know their case by that.
std::string resolved_as_released(model::Case input);

/// Each key that the case uses, with its value as TOML.
std::vector<std::pair<std::string, std::string>> used_keys(model::Case input);

/// Every key with its range, default and meaning, as a Markdown table.
std::string key_table();

}  // namespace mesolith::io

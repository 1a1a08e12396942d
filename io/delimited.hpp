#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mesolith::io {

using Cells = std::vector<std::string>;

/// As UTF-8 with no byte order mark. Throws InputError if the bytes are not text in that encoding.
std::string decoded(std::string bytes, const std::string& encoding, const std::string& origin);

struct Split {
  /// Empty ones too, so that rows keep their numbers.
  std::vector<Cells> rows;
  /// What is wrong with the last of them, if anything.
  std::string fault;
};

Split split(std::string_view content, char separator);

}  // namespace mesolith::io

#include "io/delimited.hpp"

#include <csv.h>
#include <iconv.h>

#include <algorithm>
#include <memory>

#include "model/errors.hpp"

namespace mesolith::io {
namespace {

constexpr std::size_t most_rows = 10'000'000;
constexpr std::size_t most_columns = 2000;

/// Spreadsheets also pad with no-break spaces.
std::string trimmed(std::string_view cell) {
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view space : {" ", "\t", "\xC2\xA0"}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return std::string(cell);
}

}  // namespace

std::string decoded(std::string bytes, const std::string& encoding, const std::string& origin) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw model::InputError("--encoding ", encoding, " is unknown; `iconv -l` lists the names");
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
  std::string text(3 * bytes.size(), 0);
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter.get(), &from, &left, &to, &room);
  text.resize(text.size() - room);
  if (left > 0 || text.find('\0') != std::string::npos) {
    throw model::InputError(
        origin, ": row ", 1 + std::count(text.begin(), text.end(), '\n'), " is not ", encoding,
        " text; save it as UTF-8 CSV, or name its encoding with --encoding, such as CP1252, UTF-16 or CP949");
  }
  return text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

Split split(std::string_view content, char separator) {
  struct State {
    Split result{{{}}};
    int last_end = 0;
  } state;
  const auto on_cell = [](void* data, std::size_t size, void* target) {
    Split& result = static_cast<State*>(target)->result;
    if (result.rows.back().size() == most_columns)
      result.fault = model::text("has more than the limit of ", most_columns, " columns");
    if (result.fault.empty()) result.rows.back().push_back(trimmed({static_cast<char*>(data), size}));
  };
  const auto on_row = [](int end, void* target) {
    auto& [result, last_end] = *static_cast<State*>(target);
    if (result.fault.empty() && (end != '\n' || last_end != '\r' || !result.rows.back().empty()))
      result.rows.emplace_back();
    last_end = end;
  };
  for (const char end : {'\n', '\r'}) {
    if (static_cast<std::size_t>(std::count(content.begin(), content.end(), end)) > most_rows)
      return {{{}}, model::text("begins more than the limit of ", most_rows, " rows")};
  }
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  const bool whole =
      csv_parse(&parser, content.data(), content.size(), on_cell, on_row, &state) == content.size();
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const bool closed = csv_fini(&parser, on_cell, on_row, &state) == 0;
  csv_free(&parser);
  if (!whole || !closed) state.result.fault = "has an unclosed quote";
  return std::move(state.result);
}

}  // namespace mesolith::io

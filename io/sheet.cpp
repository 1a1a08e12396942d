#include "io/sheet.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <cmath>

#include "io/table.hpp"

namespace mesolith::io {
namespace {

void append(std::string& line, const Cell& cell) {
  std::string text = cell.shown(8);
  if (cell.content.index() == 1 && text.find_first_of("=+-@\t\r") == 0 && !number_of(text))
    text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"\t\r\n") != std::string::npos) {
    std::string quoted(2 * text.size() + 2, 0);
    quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    text = quoted;
  }
  line += text + ',';
}

}  // namespace

Cell::Cell(std::optional<double> number) : content(number.value_or(NAN)) {}

std::string Cell::shown(int digits) const {
  const double* number = std::get_if<double>(&content);
  if (number == nullptr) return std::get<std::string>(content);
  if (std::isnan(*number)) return "";
  const bool whole = std::abs(*number) < 1e15 &&
                     (*number == std::round(*number) || std::abs(*number) >= std::pow(10, digits));
  return whole ? fmt::format("{:.0f}", *number) : fmt::format("{:.{}g}", *number, digits);
}

void Sheet::add_column(const std::string& name, const Cell& value) {
  header.push_back(name);
  for (std::vector<Cell>& row : rows) row.push_back(value);
}

std::string Sheet::csv() const {
  std::string text;
  const auto add_line = [&](const auto& cells) {
    for (const auto& cell : cells) append(text, cell);
    text.back() = '\n';
  };
  add_line(header);
  for (const std::vector<Cell>& row : rows) add_line(row);
  return text;
}

}  // namespace mesolith::io

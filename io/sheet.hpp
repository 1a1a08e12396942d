#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mesolith::io {

/// A number or text. NaN stands for no value.
struct Cell {
  template <class Number>
  requires std::is_arithmetic_v<Number> Cell(Number number) : content(static_cast<double>(number)) {}
  Cell(bool truth) : content(truth ? "true" : "false") {}
  Cell(std::optional<double> number);
  Cell(std::string text) : content(std::move(text)) {}
  Cell(std::string_view text) : content(std::string(text)) {}
  Cell(const char* text) : content(text) {}

  [[nodiscard]] std::string shown(int digits) const;

  std::variant<double, std::string> content;
};

/// A table to write, as CSV or in a page.
struct Sheet {
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows;

  void add(std::vector<Cell> row) { rows.push_back(std::move(row)); }
  /// A last column with the same in every row.
  void add_column(const std::string& name, const Cell& value);
  /// Text that a spreadsheet would take for a formula gets an apostrophe before it.
  [[nodiscard]] std::string csv() const;
};

}  // namespace mesolith::io

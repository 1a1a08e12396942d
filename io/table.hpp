#pragma once

#include <optional>

#include "io/delimited.hpp"
#include "io/files.hpp"
#include "io/units.hpp"

namespace mesolith::io {

/// What the command line says about its tables.
struct TableOptions {
  std::string encoding = "UTF-8";
  /// Each is NAME=HEADER: the column with that header is read as NAME.
  std::vector<std::string> columns;
  /// Each is COLUMN=UNIT.
  std::vector<std::string> units;
  /// Leaves out rows with an empty cell in a column that is used.
  bool skip_incomplete = false;
  /// Each is COLUMN=VALUE or COLUMN!=VALUE, and keeps the rows where that holds.
  std::vector<std::string> filters;
};

std::string lower_case(std::string text);
/// Lower case, with one underscore for each run of spaces and punctuation. Names are compared in this form.
std::string plain_name(std::string_view name);
bool has_word(std::string_view name, std::string_view word);

/// Splits `left=right` at the first sign. Throws InputError, naming the option, if there is none.
std::pair<std::string, std::string> assignment_of(const std::string& text, std::string_view option);

/// Empty unless all of the text is one finite number.
std::optional<double> number_of(std::string_view text);

/// A delimited table as people save it. The header may follow title rows. Commas, semicolons or tabs
/// separate; beside the last two, numbers may have decimal commas. Every fault is an InputError with the row
/// and the column.
class Table {
 public:
  /// `expected` names help to tell the header from a title. Options that name no column of this table are
  /// refused, unless they are `shared` with another table.
  explicit Table(const Path& path, const TableOptions& options = {}, const Cells& expected = {},
                 bool shared = false);

  [[nodiscard]] int rows() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] int width() const { return static_cast<int>(names_.size()); }
  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] const std::string& name(int column) const { return names_[column]; }
  /// As a spreadsheet counts, from 1.
  [[nodiscard]] int row_number(int row) const { return row_numbers_[row]; }
  [[nodiscard]] std::string place(int row, int column) const;

  /// The first of these names that a column has, or −1.
  [[nodiscard]] int find(const Cells& names) const;
  [[nodiscard]] int column(const std::string& name) const;
  /// For a name that the user typed, which may also be how just one header begins.
  [[nodiscard]] int pick(const std::string& name) const;

  [[nodiscard]] const std::string& cell(int row, int column) const { return rows_[row][column]; }
  [[nodiscard]] bool is_number(int row, int column) const;
  /// No cell of it may be empty. Texts that differ only in letter case all take the first one's spelling.
  [[nodiscard]] Cells texts(int column) const;
  /// Converted to `unit`, or with none given, to the base of any unit that the column was given.
  [[nodiscard]] std::vector<double> numbers(int column, std::string_view unit = "") const;
  /// The same, with NaN for an empty cell.
  [[nodiscard]] std::vector<double> numbers_or_gaps(int column, std::string_view unit = "") const;
  /// The same, and refuses a value under `least`.
  [[nodiscard]] std::vector<double> numbers_from(double least, int column, std::string_view unit = "") const;

  [[nodiscard]] const Unit* given_unit(int column) const { return units_[column]; }
  void give_unit(int column, const Unit* unit) { units_[column] = unit; }

  /// Does what `skip_incomplete` says, and reports the rows on standard error. Refuses a table with no rows
  /// left.
  void require_rows(const std::vector<int>& used_columns);
  [[nodiscard]] const std::vector<int>& skipped_rows() const { return skipped_; }

 private:
  template <class Keep>
  void keep_rows(const Keep& keep);
  void apply(const TableOptions& options, bool shared);
  [[nodiscard]] std::vector<int> matches(const std::string& name) const;
  [[nodiscard]] double number(int row, int column) const;
  [[nodiscard]] double factor(int column, std::string_view unit) const;
  [[noreturn]] void lacks(const std::string& name) const;

  std::string origin_;
  char separator_ = ',';
  bool skip_incomplete_;
  /// As they are read, and as the file has them.
  Cells names_, headers_;
  std::vector<const Unit*> units_;
  std::vector<Cells> rows_;
  std::vector<int> row_numbers_, skipped_;
  /// The marks that some number shows to be decimal, and the one that the numbers read so far have.
  std::string proven_marks_;
  mutable char mark_ = 0;
};

struct NumberRow {
  int row = 0;
  std::vector<double> values;
};

/// The named columns, in the order asked for. Each is in the unit that its name ends with.
std::vector<NumberRow> read_numbers(const Path& path, const Cells& columns, const TableOptions& options = {});

}  // namespace mesolith::io

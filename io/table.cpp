#include "io/table.hpp"

#include <charconv>
#include <cmath>
#include <iostream>
#include <map>

#include "model/errors.hpp"

namespace mesolith::io {
namespace {

using model::InputError;

constexpr std::size_t most_title_rows = 50;

bool blank(const std::string& cell) { return cell.empty(); }

std::optional<double> with_either_mark(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  return number_of(cell);
}

/// 1,825 and 1.825 may each be days by the thousand.
bool may_be_thousands(std::string_view cell, std::size_t mark) {
  const std::size_t first = cell.find_first_not_of("+-");
  return mark > first && mark <= first + 3 && cell[first] != '0' && cell.size() == mark + 4 &&
         cell.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

struct Header {
  char separator = ',';
  std::size_t row = 0;
  int score = 0;
};

/// The header is the early row with the most cells of text. A cell with a stronger separator in it was split
/// wrongly.
Header find_header(std::string_view start, const Cells& expected) {
  Header best;
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<Cells> rows = split(start, separator).rows;
    for (std::size_t row = 0; row < std::min(rows.size(), most_title_rows); ++row) {
      int score = 0;
      for (const std::string& cell : rows[row]) {
        score += static_cast<int>(!cell.empty() && !with_either_mark(cell) &&
                                  cell.find_first_of(";\t") == std::string::npos);
        for (const std::string& name : expected)
          score += !name.empty() && plain_name(name) == plain_name(cell) ? 100 : 0;
      }
      if (score > best.score) best = {separator, row, score};
    }
  }
  return best;
}

}  // namespace

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const unsigned char letter : name) {
    if (letter == '%') {
      plain += plain.empty() || plain.ends_with('_') ? "pct_" : "_pct_";
    } else if (letter > 127 || std::isalnum(letter) != 0) {
      plain += static_cast<char>(std::tolower(letter));
    } else if (!plain.empty() && !plain.ends_with('_')) {
      plain += '_';
    }
  }
  if (plain.ends_with('_')) plain.pop_back();
  return plain;
}

bool has_word(std::string_view name, std::string_view word) {
  return model::text('_', plain_name(name), '_').find(model::text('_', word, '_')) != std::string::npos;
}

std::pair<std::string, std::string> assignment_of(const std::string& text, std::string_view option) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos) throw InputError(option, " ", text, ": write it as NAME=VALUE");
  return {text.substr(0, sign), text.substr(sign + 1)};
}

std::optional<double> number_of(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::abs(value) < 1e100
             ? std::optional(value)
             : std::nullopt;
}

Table::Table(const Path& path, const TableOptions& options, const Cells& expected, bool shared)
    : origin_(path.string()), skip_incomplete_(options.skip_incomplete) {
  const std::string content = decoded(read_text(path), options.encoding, origin_);
  const Header header = find_header(std::string_view(content).substr(0, 1 << 16), expected);
  separator_ = header.separator;
  auto [all, fault] = split(content, separator_);
  if (!fault.empty()) throw InputError(origin_, ": row ", all.size(), " ", fault);
  if (header.score == 0)
    throw InputError(origin_, " needs a header row, with commas, semicolons or tabs between its names");
  names_ = headers_ = all[header.row];
  units_.resize(names_.size());
  for (std::size_t row = header.row + 1; row < all.size(); ++row) {
    Cells& cells = all[row];
    if (std::all_of(cells.begin(), cells.end(), blank)) continue;
    if (std::ssize(cells) > width() && !std::all_of(cells.begin() + width(), cells.end(), blank))
      throw InputError(origin_, ": row ", row + 1,
                       " has more cells than the header; are there decimal commas?");
    cells.resize(width());
    for (const std::string& cell : cells) {
      const std::size_t mark = separator_ == ',' ? std::string::npos : cell.find_first_of(".,");
      if (mark != std::string::npos && proven_marks_.find(cell[mark]) == std::string::npos &&
          !may_be_thousands(cell, mark) && with_either_mark(cell))
        proven_marks_ += cell[mark];
    }
    rows_.push_back(std::move(cells));
    row_numbers_.push_back(static_cast<int>(row + 1));
  }
  for (const char* word : {"total", "sum", "mean", "average"}) {
    if (rows() > 1 && plain_name(rows_.back()[0]) == word)
      throw InputError(place(rows() - 1, 0), " begins a row that sums up the others; remove it");
  }
  apply(options, shared);
}

template <class Keep>
void Table::keep_rows(const Keep& keep) {
  int kept = 0;
  for (int row = 0; row < rows(); ++row) {
    if (!keep(row)) continue;
    rows_[kept].swap(rows_[row]);
    row_numbers_[kept++] = row_numbers_[row];
  }
  rows_.resize(kept);
}

void Table::apply(const TableOptions& options, bool shared) {
  for (const std::string& text : options.columns) {
    const auto [name, header] = assignment_of(text, "--column");
    if (shared && matches(header).empty()) continue;
    const int renamed = pick(header);
    // A column that had this name gives way.
    if (const int other = find({name}); other >= 0) names_[other].insert(0, "other ");
    names_[renamed] = name;
  }
  for (const std::string& text : options.filters) {
    const auto filter = assignment_of(text, "--where");
    const bool unequal = filter.first.ends_with('!');
    const int column = pick(filter.first);
    keep_rows([&](int row) { return (cell(row, column) == filter.second) != unequal; });
    if (rows_.empty()) throw InputError("--where ", text, " leaves no row of ", origin_);
  }
  for (const std::string& text : options.units) {
    const auto [name, unit] = assignment_of(text, "--unit");
    if (unit_named(unit) == nullptr) {
      Cells known;
      for (const Unit& other : units) known.emplace_back(other.name);
      throw InputError("--unit ", text, ": the units are ", model::comma_list(known));
    }
    if (!shared || !matches(name).empty()) units_[pick(name)] = unit_named(unit);
  }
}

std::string Table::place(int row, int column) const {
  const std::string& content = cell(row, column);
  return model::text(origin_, ": row ", row_number(row), ", column ", name(column), ": '",
                     content.size() > 60 ? "…" : content, "'");
}

int Table::find(const Cells& names) const {
  for (const std::string& wanted : names) {
    const auto named = [plain = plain_name(wanted)](const std::string& name) {
      return plain_name(name) == plain;
    };
    const auto found = std::find_if(names_.begin(), names_.end(), named);
    if (found == names_.end() || wanted.empty()) continue;
    if (std::count_if(found, names_.end(), named) > 1)
      throw InputError(origin_, " has two columns named ", wanted);
    return static_cast<int>(found - names_.begin());
  }
  return -1;
}

void Table::lacks(const std::string& name) const {
  throw InputError(origin_, " has no column ", name, "; its columns are ", model::comma_list(names_),
                   ". --column '", name, "=HEADER' reads another as it");
}

int Table::column(const std::string& name) const {
  const int found = find({name});
  if (found < 0) lacks(name);
  return found;
}

std::vector<int> Table::matches(const std::string& name) const {
  if (const int exact = find({name}); exact >= 0) return {exact};
  std::vector<int> found;
  for (int column = 0; column < width(); ++column) {
    if (plain_name(names_[column]).starts_with(plain_name(name) + "_")) found.push_back(column);
  }
  return found;
}

int Table::pick(const std::string& name) const {
  const std::vector<int> found = matches(name);
  if (found.empty()) lacks(name);
  if (found.size() > 1)
    throw InputError(origin_, ": both ", names_[found[0]], " and ", names_[found[1]], " begin with ", name);
  return found[0];
}

bool Table::is_number(int row, int column) const { return with_either_mark(cell(row, column)).has_value(); }

double Table::number(int row, int column) const {
  const std::string& text = cell(row, column);
  const std::size_t mark = separator_ == ',' ? std::string::npos : text.find_first_of(".,");
  const std::optional<double> value = mark == std::string::npos ? number_of(text) : with_either_mark(text);
  if (!value) throw InputError(place(row, column), " is not a number");
  if (mark == std::string::npos) return *value;
  if (mark_ != 0 && mark_ != text[mark])
    throw InputError(place(row, column), " has another decimal mark than earlier numbers");
  mark_ = text[mark];
  const bool usual = proven_marks_.empty() && mark_ == (separator_ == ';' ? ',' : '.');
  if (!usual && proven_marks_.find(mark_) == std::string::npos)
    throw InputError(place(row, column),
                     " may have a decimal mark or a thousands separator; save the table without the latter");
  return *value;
}

double Table::factor(int column, std::string_view unit) const {
  const Unit* given = units_[column];
  const Unit* wanted = unit_named(unit);
  if (wanted == nullptr && (unit.empty() || given == nullptr)) return given != nullptr ? given->size : 1;
  if (given != nullptr && (wanted == nullptr || given->base != wanted->base))
    throw InputError(origin_, ": column ", name(column), " cannot be in ", given->name);
  // The last word of the file's own header counts, as in "depth in mm" and "28 day strength (psi)".
  const std::string plain = plain_name(headers_[column]);
  const std::string word = model::text(' ', plain.substr(plain.rfind('_') + 1), ' ');
  for (const Unit& stated : units) {
    if (given != nullptr || stated.base != wanted->base ||
        (stated.words.find(word) == std::string_view::npos &&
         !(stated.name == "psi" && has_word(plain, "psi"))))
      continue;
    if (&stated != wanted && stated.base == "MPa") {
      throw InputError(origin_, ": row ", rows() > 0 ? row_number(0) : 1, " on, column ", name(column),
                       " is in ", stated.name, " by its header, and ", unit,
                       " is needed; convert it with --unit '", name(column), "=", stated.name, "'");
    }
    given = &stated;
  }
  return given != nullptr ? given->size / wanted->size : 1;
}

Cells Table::texts(int column) const {
  Cells result;
  std::map<std::string, std::string> spellings;
  for (int row = 0; row < rows(); ++row) {
    if (cell(row, column).empty())
      throw InputError(place(row, column), " is empty; fill it, or pass --skip-incomplete");
    result.push_back(spellings.emplace(lower_case(cell(row, column)), cell(row, column)).first->second);
  }
  return result;
}

std::vector<double> Table::numbers_or_gaps(int column, std::string_view unit) const {
  const double scale = factor(column, unit);
  std::vector<double> values(rows());
  for (int row = 0; row < rows(); ++row)
    values[row] = cell(row, column).empty() ? NAN : scale * number(row, column);
  return values;
}

std::vector<double> Table::numbers(int column, std::string_view unit) const {
  return numbers_from(std::numeric_limits<double>::lowest(), column, unit);
}

std::vector<double> Table::numbers_from(double least, int column, std::string_view unit) const {
  std::vector<double> values = numbers_or_gaps(column, unit);
  for (int row = 0; row < rows(); ++row) {
    if (std::isnan(values[row]))
      throw InputError(place(row, column), " is empty; fill it, or pass --skip-incomplete");
    if (values[row] < least)
      throw InputError(place(row, column), least > 0 ? " must be above 0" : " cannot be negative");
  }
  return values;
}

void Table::require_rows(const std::vector<int>& used_columns) {
  keep_rows([&](int row) {
    const auto empty = [&](int column) { return column >= 0 && cell(row, column).empty(); };
    const bool skipped = skip_incomplete_ && std::any_of(used_columns.begin(), used_columns.end(), empty);
    if (skipped) skipped_.push_back(row_number(row));
    return !skipped;
  });
  if (!skipped_.empty())
    std::cerr << origin_ << ": left out incomplete rows " << model::comma_list(skipped_) << '\n';
  if (rows_.empty())
    throw InputError(origin_, " has no ", skipped_.empty() ? "" : "complete ", "rows below its header");
}

std::vector<NumberRow> read_numbers(const Path& path, const Cells& columns, const TableOptions& options) {
  Table table(path, options, columns);
  std::vector<int> places;
  for (const std::string& column : columns) places.push_back(table.find({column}));
  if (std::count(places.begin(), places.end(), -1) > 0)
    throw InputError(path.string(), " needs a header row with the columns ", model::comma_list(columns));
  if (table.rows() > 0) table.require_rows(places);
  std::vector<NumberRow> result(table.rows());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::vector<double> values = table.numbers(places[i], columns[i].substr(columns[i].rfind('_') + 1));
    for (int row = 0; row < table.rows(); ++row) {
      result[row].row = table.row_number(row);
      result[row].values.push_back(values[row]);
    }
  }
  return result;
}

}  // namespace mesolith::io

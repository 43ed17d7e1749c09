#include "cobeq/base/csv.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <fstream>
#include <utility>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq {
namespace {

constexpr size_t mostRowsAboveHeader = 100;
constexpr size_t longestCsvRow = size_t{64} << 20;

bool isBlankCell(const std::string& cell) { return trim(cell).empty(); }

size_t filledCellsOf(const CsvRow& row) {
  return row.cells.size() - std::ranges::count_if(row.cells, isBlankCell);
}

/// Without the marks between its groups of three; nothing if the groups are not of three.
std::optional<std::string> ungrouped(std::string whole, char point) {
  for (const std::string_view mark :
       {point == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"}) {
    replaceAll(whole, mark, "\n");
  }
  const size_t first = whole.find('\n');
  if (first != std::string::npos) {
    if (first < 1 || first > 3 || whole[0] == '0' || (whole.size() - first) % 4 != 0) return {};
    for (size_t at = first; at < whole.size(); ++at) {
      if ((whole[at] == '\n') != ((at - first) % 4 == 0)) return {};
    }
    std::erase(whole, '\n');
  }
  return allDigits(whole) ? std::optional(whole) : std::nullopt;
}

}  // namespace

std::string plainHeading(std::string_view name) {
  std::string letters = upperCase(trim(name));
  std::erase_if(letters, [](char c) { return c == '-' || c == '_' || c == ' '; });
  return letters;
}

class CsvReader::Rows {
 public:
  Rows(const std::string& file, char separator, bool isStrict)
      : file_(file), stream_(file, std::ios::binary) {
    if (!stream_ || std::filesystem::is_directory(file)) {
      throw InputError(
          {file},
          "cannot read the file: " + std::generic_category().message(stream_ ? EISDIR : errno),
          "check the path and its permissions");
    }
    csv_init(&parser_, isStrict ? CSV_STRICT | CSV_STRICT_FINI : 0);
    csv_set_delim(&parser_, separator);
    csv_set_space_func(&parser_, [](unsigned char) { return 0; });
  }
  ~Rows() { csv_free(&parser_); }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  /// The next row that is not empty.
  std::optional<CsvRow> next() {
    std::optional<CsvRow> row = nextOfAll();
    while (row && filledCellsOf(*row) == 0) row = nextOfAll();
    return row;
  }

  std::optional<CsvRow> nextOfAll() {
    while (ready_.empty() && !hasEnded_) readBlock();
    if (ready_.empty()) return std::nullopt;
    CsvRow row = std::move(ready_.front());
    ready_.pop_front();
    return row;
  }

  /// Titles need not be CSV at all.
  void startAt(uint32_t line) { firstLine_ = line; }

 private:
  static void onCell(void* text, size_t size, void* self) {
    static_cast<Rows*>(self)->row_.cells.emplace_back(
        size == 0 ? std::string_view() : std::string_view(static_cast<char*>(text), size));
  }

  static void onRow(int /*end*/, void* self) {
    auto& rows = *static_cast<Rows*>(self);
    rows.ready_.push_back(std::exchange(rows.row_, {}));
    rows.rowSize_ = 0;
  }

  [[noreturn]] void failForQuotes() const {
    throw InputError({file_, row_.line}, "a double quote in this row is out of place or not closed",
                     "put the whole cell in quotes, and write a quote inside it twice");
  }

  void readBlock() {
    std::string block(size_t{1} << 16, '\0');
    stream_.read(block.data(), static_cast<std::streamsize>(block.size()));
    block.resize(stream_.gcount());
    std::string_view rest = block;
    if (std::exchange(isAtStart_, false)) {
      if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
      if (rest.find('\0') != std::string_view::npos) {
        throw InputError({file_}, "this is no UTF-8 text; it may be UTF-16 or a workbook",
                         "save it as CSV UTF-8");
      }
    }
    while (!rest.empty()) {
      const std::string_view line =
          rest.substr(0, std::min(rest.find_first_of("\r\n"), rest.size() - 1) + 1);
      rest.remove_prefix(line.size());
      const bool endsCrLf = line == "\n" && last_ == '\r';
      if (line_ >= firstLine_) parse(line);
      last_ = line.back();
      if (!endsCrLf && (last_ == '\r' || last_ == '\n')) ++line_;
    }
    if (!block.empty()) return;
    if (stream_.bad()) throw InputError({file_}, "cannot read the file to its end");
    hasEnded_ = true;
    if (csv_fini(&parser_, onCell, onRow, this) != 0) failForQuotes();
  }

  void parse(std::string_view line) {
    if (rowSize_ == 0 && (line == "\n" || line == "\r")) return;
    if (rowSize_ == 0) row_.line = line_;
    rowSize_ += line.size();
    if (rowSize_ > longestCsvRow) {
      throw InputError({file_, row_.line},
                       fmt::format("this row has more than {} MiB", longestCsvRow >> 20));
    }
    if (csv_parse(&parser_, line.data(), line.size(), onCell, onRow, this) != line.size()) {
      failForQuotes();
    }
  }

  std::string file_;
  std::ifstream stream_;
  csv_parser parser_{};
  std::deque<CsvRow> ready_;
  CsvRow row_;
  size_t rowSize_ = 0;
  uint32_t line_ = 1;
  uint32_t firstLine_ = 1;
  char last_ = 0;
  bool isAtStart_ = true;
  bool hasEnded_ = false;
};

CsvReader::CsvReader(const std::filesystem::path& path, std::span<const std::string> names)
    : file_(path.string()) {
  std::vector<std::string> wanted = mapped(names, plainHeading);
  std::ranges::sort(wanted);
  const auto isWanted = [&](const std::string& cell) {
    return std::ranges::binary_search(wanted, plainHeading(cell));
  };
  ptrdiff_t most = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    Rows rows(file_, separator, false);
    for (size_t count = 0; count < mostRowsAboveHeader; ++count) {
      std::optional<CsvRow> row = rows.next();
      if (!row) break;
      const ptrdiff_t found = std::ranges::count_if(row->cells, isWanted);
      if (found <= most) continue;
      most = found;
      separator_ = separator;
      header_ = std::move(*row);
    }
  }
  if (most == 0) {
    throw InputError({file_}, "the file has no header row",
                     fmt::format("start it with a row that names its columns, such as {}",
                                 join(names.first(std::min<size_t>(names.size(), 4)), ",")));
  }
  Rows above(file_, separator_, false);
  for (auto row = above.next(); row && row->line < header_.line; row = above.next()) {
    if (filledCellsOf(*row) < filledCellsOf(header_)) continue;
    throw InputError(
        positionOf(*row),
        fmt::format("this row is above the header on line {}, and has enough cells to be data",
                    header_.line),
        "move the header to the top if the file was sorted, or delete this row if it is a title");
  }
  rows_ = std::make_unique<Rows>(file_, separator_, true);
  rows_->startAt(header_.line);
  rows_->next();
}

CsvReader::~CsvReader() = default;

std::vector<size_t> CsvReader::columnsNamed(std::string_view name) const {
  const std::string plain = plainHeading(name);
  std::vector<size_t> exact;
  std::vector<size_t> alike;
  for (size_t column = 0; column < header_.cells.size(); ++column) {
    if (trim(header_.cells[column]) == name) exact.push_back(column);
    if (plainHeading(header_.cells[column]) == plain) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

std::optional<CsvRow> CsvReader::next() {
  std::optional<CsvRow> row = nextUnchecked();
  if (row) check(*row);
  return row;
}

std::optional<CsvRow> CsvReader::nextOfAll() {
  const auto isBlankLine = [&](const CsvRow& row) {
    return header_.cells.size() > 1 && row.cells.size() <= 1 && filledCellsOf(row) == 0;
  };
  std::optional<CsvRow> row = rows_->nextOfAll();
  while (row && isBlankLine(*row)) row = rows_->nextOfAll();
  if (row) check(*row);
  return row;
}

std::optional<CsvRow> CsvReader::nextUnchecked() {
  std::optional<CsvRow> row = rows_->next();
  while (row && row->cells == header_.cells) row = rows_->next();
  return row;
}

void CsvReader::check(CsvRow& row) const {
  std::vector<std::string>& cells = row.cells;
  while (cells.size() > header_.cells.size() && isBlankCell(cells.back())) cells.pop_back();
  if (cells.size() > header_.cells.size()) {
    throw InputError(
        positionOf(row),
        fmt::format("this row has {} cells, and the header has {}", cells.size(),
                    header_.cells.size()),
        "put double quotes around a cell that holds the separator, such as a decimal comma");
  }
  for (const std::string& cell : cells) {
    const bool isAscii = std::ranges::all_of(cell, [](unsigned char c) { return c < 0x80; });
    if (isAscii || convertEncoding(cell, "UTF-8", "UTF-16LE")) continue;
    throw InputError(positionOf(row), "this row is not UTF-8", "save the file as CSV UTF-8");
  }
}

std::optional<Decimal> numberInCell(std::string_view cell, char point) {
  cell = trim(cell);
  bool isNegative = true;
  if (cell.starts_with('(') && cell.ends_with(')')) {
    cell = cell.substr(1, cell.size() - 2);
  } else if (cell.starts_with('-') || cell.starts_with("\u2212")) {
    cell.remove_prefix(cell.starts_with('-') ? 1 : 3);
  } else if (cell.ends_with('-')) {
    cell.remove_suffix(1);
  } else {
    isNegative = false;
    if (cell.starts_with('+')) cell.remove_prefix(1);
  }
  const std::array<char, 3> ends{point, 'e', 'E'};
  const size_t stop = std::min(cell.find_first_of(ends.data(), 0, ends.size()), cell.size());
  const auto whole = ungrouped(std::string(cell.substr(0, stop)), point);
  if (!whole) return std::nullopt;
  std::string rest(cell.substr(stop));
  if (rest.starts_with(point)) rest[0] = '.';
  return Decimal::parse((isNegative ? "-" : "") + *whole + rest);
}

bool hasLostDigits(std::string_view cell) {
  if (cell.find("E+") == std::string_view::npos) return false;
  auto number = numberInCell(cell, '.');
  if (!number) number = numberInCell(cell, ',');
  // Spreadsheets turn to this form at twelve digits.
  return number && number->scale < 0 && number->units.digitCount() - number->scale >= 12;
}

void DecimalPoint::learn(std::string_view cell, const Position& position) {
  if (cell.find_first_of(".,") == std::string_view::npos) return;
  const bool withPoint = numberInCell(cell, '.').has_value();
  if (withPoint == numberInCell(cell, ',').has_value()) return;
  const char point = withPoint ? '.' : ',';
  if (point_ && point != *point_) {
    throw InputError(position,
                     fmt::format("{} has another decimal point than {}", trim(cell), witness_),
                     "write all numbers with the same point, and without marks between thousands");
  }
  if (!point_) witness_ = fmt::format("{} on line {}", trim(cell), position.line);
  point_ = point;
}

std::optional<Decimal> DecimalPoint::read(std::string_view cell, const Position& position) const {
  auto withPoint = numberInCell(cell, '.');
  if (point_ == '.' || cell.find_first_of(".,") == std::string_view::npos) return withPoint;
  auto withComma = numberInCell(cell, ',');
  if (point_ == ',' || !withPoint) return withComma;
  // Where the decimal point is a comma, spreadsheets do not separate cells with one.
  if (!withComma || (separator_ == ',' && cell.find(',') == std::string_view::npos))
    return withPoint;
  throw InputError(position,
                   fmt::format("{} may be {} or {}, and no other number tells which", trim(cell),
                               withPoint->toString(), withComma->toString()),
                   "save the file with commas between cells, a decimal point, and no marks "
                   "between thousands");
}

}  // namespace cobeq

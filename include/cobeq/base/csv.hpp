// Reading CSV as spreadsheets and people save it, a row at a time. Failures are InputErrors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/diagnostic.hpp"

namespace cobeq {

/// In upper case, and without spaces, hyphens and underscores.
std::string plainHeading(std::string_view name);

struct CsvRow {
  std::vector<std::string> cells;  ///< UTF-8, with their spaces.
  uint32_t line = 0;               ///< Where it starts.
};

/// The separator is a comma, a semicolon, a tab or a bar, and a row has at most 64 MiB.
class CsvReader {
 public:
  /// The header is the row among the first hundred that has most of `names`, and that decides the
  /// separator. Rows above it are titles. Throws if no row has any.
  CsvReader(const std::filesystem::path& path, std::span<const std::string> names);
  ~CsvReader();
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  char separator() const { return separator_; }
  const CsvRow& header() const { return header_; }
  /// The columns that are headed exactly so; if there are none, those that are when letter case,
  /// spaces, hyphens and underscores are ignored.
  std::vector<size_t> columnsNamed(std::string_view name) const;
  /// Skips empty rows and repeats of the header. A row may be shorter than the header, and one
  /// that is longer is an error.
  std::optional<CsvRow> next();
  /// As `next`, for a file that a program has written: each row is data, and only blank lines are
  /// skipped.
  std::optional<CsvRow> nextOfAll();
  /// The two halves of `next`, for a reader that goes on after a bad row. Threads may `check`.
  std::optional<CsvRow> nextUnchecked();
  void check(CsvRow& row) const;
  Position positionOf(const CsvRow& row) const { return {file_, row.line}; }

 private:
  class Rows;

  std::string file_;
  char separator_ = ',';
  CsvRow header_;
  std::unique_ptr<Rows> rows_;
};

/// A number in a cell, which may group its digits, and may have a minus sign behind it or
/// parentheses around it. `point` is `.` or `,`. Nothing if it is no number with that point.
std::optional<Decimal> numberInCell(std::string_view cell, char point);

/// Whether it is written as a spreadsheet shows a long number, without all its digits: 1.23E+15.
bool hasLostDigits(std::string_view cell);

/// The decimal point of one file, learnt from its numbers, since 1,234 can be read in two ways.
class DecimalPoint {
 public:
  explicit DecimalPoint(char separator) : separator_(separator) {}

  /// Throws if `cell` has the other point than an earlier one.
  void learn(std::string_view cell, const Position& position);
  /// Nothing if it is no number. Throws if it has two readings, and no cell has told which.
  std::optional<Decimal> read(std::string_view cell, const Position& position) const;

 private:
  char separator_;
  std::optional<char> point_;
  std::string witness_;
};

}  // namespace cobeq

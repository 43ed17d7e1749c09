// What the program takes its inputs for: dates, and numbers that may hold something else.
#pragma once

#include <compare>
#include <map>
#include <set>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/front/program/request.hpp"

namespace cobeq::search {

struct Span {
  program::RegionId region;
  uint32_t offset = 0;
  uint32_t size = 0;

  bool overlaps(const Span& other) const {
    return region == other.region && offset < other.offset + other.size &&
           other.offset < offset + size;
  }
  bool contains(const Span& other) const {
    return region == other.region && offset <= other.offset &&
           other.offset + other.size <= offset + size;
  }
  auto operator<=>(const Span&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// All that a place can reach: every row, if it has a subscript.
Span reachOf(const program::Place& place);

/// A place, or its item in the first row of any table.
Span firstRowOf(const program::Program& program, program::PlaceId place);
/// No keyboard has it.
inline bool isControl(const storage::CodePage& codePage, char byte) {
  return static_cast<uint8_t>(byte) < codePage.of(' ') || static_cast<uint8_t>(byte) == UINT8_MAX;
}

/// What the program does with a field, or with a copy of it.
struct Hint {
  std::vector<storage::Bytes> texts;  ///< The values that it is tested for, or that it declares.
  std::vector<Decimal> numbers;
  std::set<Decimal> thresholds;
  program::Column column;
  std::string dateLayout;   ///< If it is read in parts, and a month or a day comes first.
  int room = INT16_MAX;     ///< The whole digits of the narrowest number that it is moved to.
  bool takesBlank = false;  ///< It is tested for spaces or zero.
  bool isLookedUp = false;  ///< In a constant table, some of whose keys are its values.
  bool isComputed = false;
  bool isKey = false;          ///< Of a file.
  bool breaksControl = false;  ///< It is compared with an earlier value of its own.
};

/// `MM`, `DD`, `YY`, `CC` or `YYYY`, if its name and size are those of such a part of a date.
std::string partOfDate(const std::string& name, uint32_t size, bool isText = false);

/// Receivers and their senders.
using Copies = std::vector<std::pair<Span, Span>>;
std::map<Span, Hint> findHints(const analysis::Decision& decision, const Copies& copies);

struct Usage {
  const program::Program* program = nullptr;
  /// Eight digits that reach a date function, meet a date, or are named as one; in their first row.
  std::set<Span> dates;
  /// What the program tests for NUMERIC, and what it moves there.
  std::set<Span> testedNumeric;

  /// Text that is moved to a number, and text that NUMVAL reads.
  std::set<Span> digits;
  std::set<Span> amounts;
  std::set<Span> numbers;  ///< The zoned numbers that are read, whose bytes a text may share.
  /// For each subscript and DEPENDING ON item, the rows of its smallest table.
  std::map<Span, uint32_t> rows;
  std::map<Span, Hint> hints;  ///< In the first row.

  bool holdsDigits(const Span& span) const;
  bool isDate(program::ExprId expr) const;
};

Usage findUsage(const analysis::Decision& decision);

}  // namespace cobeq::search

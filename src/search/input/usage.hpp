// What the program takes its inputs for: dates, and numbers that may hold something else.
#pragma once

#include <compare>
#include <map>
#include <set>

#include "cobeq/analysis/decision.hpp"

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

struct Usage {
  /// Eight digits that reach a date function, meet a date, or are named as one; in their first row.
  std::set<Span> dates;
  /// What the program tests for NUMERIC, and what it moves there.
  std::set<Span> testedNumeric;

  /// Text that is moved to a number, and text that NUMVAL reads.
  std::set<Span> digits;
  std::set<Span> amounts;
  /// For each subscript and DEPENDING ON item, the rows of its smallest table.
  std::map<Span, uint32_t> rows;
  /// The literals that each number is ordered against, in its first row.
  std::map<Span, std::set<Decimal>> thresholds;

  bool isDate(const program::Program& program, program::ExprId expr) const;
};

Usage findUsage(const analysis::Decision& decision);

}  // namespace cobeq::search

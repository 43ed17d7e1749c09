// Other values for a cell: those that fixtures have, those that the program names, and any between.
#pragma once

#include <map>
#include <random>

#include "cases/case_runner.hpp"

namespace cobeq::search {

/// The same on every machine, which the library's distributions are not.
class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  size_t below(size_t count) { return random_() % count; }
  bool chance(size_t percent) { return below(100) < percent; }
  int64_t between(int64_t low, int64_t high) {
    return high <= low ? low : low + static_cast<int64_t>(random_() % (high - low + 1));
  }
  /// From 1 to `most`, with each number of digits as likely as another.
  int64_t ofAnySize(int64_t most);
  template <class Range>
  const auto& anyOf(const Range& range) {
    return range[below(range.size())];
  }

 private:
  std::mt19937_64 random_;
};

class ValueDrawer {
 public:
  ValueDrawer(const CaseRunner& runner, Dice& dice);

  /// Each returns whether it has changed the input. `kind` is the worst class that is wanted.
  bool change(Case& input, const Cell& cell, FixtureClass kind);
  /// All dates and years but `kept` move together, so that the days between them stay.
  bool shiftDates(Case& input, int64_t days, const Cell* kept = nullptr);

 private:
  struct Known {
    std::vector<storage::Bytes> values;
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
  };

  int64_t number(const Case& input, const Cell& cell, const Known& known);
  int64_t unusualNumber(const Cell& cell, bool isExtreme);
  int64_t day(const Case& input, const Cell& cell, const Known& known);
  std::string text(const Case& input, const Cell& cell);
  std::string withOtherTime(const Case& input, const Cell& cell);
  bool spoil(Case& input, const Cell& cell);
  std::optional<int64_t> numberOfOtherCell(const Case& input, const Cell& cell);

  const CaseRunner& runner_;
  Dice& dice_;
  std::map<std::pair<uint32_t, uint32_t>, Known> known_;  ///< By `Cell::kin`.
};

}  // namespace cobeq::search

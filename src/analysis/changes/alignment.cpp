#include "changes/alignment.hpp"

#include <algorithm>
#include <unordered_map>

namespace cobeq::analysis::outlining {
namespace {

// The tables of the dynamic programme have at most these many rows and columns.
constexpr uint32_t longestEqualSide = 1000;
constexpr uint32_t longestScoredSide = 300;

}  // namespace

void Alignment::pair(uint32_t older, uint32_t newer) {
  newerOf_[older] = newer;
  olderOf_[newer] = older;
}

Alignment Alignment::inStep(size_t size) {
  Alignment alignment(size, size);
  for (uint32_t at = 0; at < size; ++at) alignment.pair(at, at);
  return alignment;
}

std::vector<Alignment::Gap> Alignment::gaps() const {
  std::vector<Gap> all;
  Gap gap{};
  for (uint32_t at = 0; at <= newerOf_.size(); ++at) {
    const bool isEnd = at == newerOf_.size();
    if (!isEnd && newerOf_[at] == unpaired) continue;
    gap.olderEnd = at;
    gap.newerEnd = isEnd ? olderOf_.size() : newerOf_[at];
    if (gap.cells() > 0) all.push_back(gap);
    gap.olderBegin = at + 1;
    gap.newerBegin = gap.newerEnd + 1;
  }
  return all;
}

/// Patience diff: the longest rising run of the keys that each side has once.
void Alignment::pairUnique(Gap gap, std::span<const uint64_t> older,
                           std::span<const uint64_t> newer) {
  struct Seen {
    uint32_t inOlder = 0, inNewer = 0, place = 0;
  };
  std::unordered_map<uint64_t, Seen> seen;
  for (uint32_t at = gap.olderBegin; at < gap.olderEnd; ++at) ++seen[older[at]].inOlder;
  for (uint32_t at = gap.newerBegin; at < gap.newerEnd; ++at) {
    ++seen[newer[at]].inNewer;
    seen[newer[at]].place = at;
  }
  const auto placeOf = [&](uint32_t at) { return seen[older[at]].place; };
  std::vector<uint32_t> ends;
  std::vector<uint32_t> before(gap.olderEnd - gap.olderBegin, unpaired);
  for (uint32_t at = gap.olderBegin; at < gap.olderEnd; ++at) {
    const Seen& key = seen[older[at]];
    if (older[at] == 0 || key.inOlder != 1 || key.inNewer != 1) continue;
    const size_t length = std::ranges::lower_bound(ends, key.place, {}, placeOf) - ends.begin();
    if (length > 0) before[at - gap.olderBegin] = ends[length - 1];
    ends.resize(std::max(ends.size(), length + 1));
    ends[length] = at;
  }
  for (uint32_t at = ends.empty() ? unpaired : ends.back(); at != unpaired;
       at = before[at - gap.olderBegin])
    pair(at, placeOf(at));
}

/// A gap that is too large for one table is halved along its diagonal.
void Alignment::pairInGap(Gap gap, const Score& score, uint32_t longestSide) {
  if (gap.cells() == 0) return;
  const uint32_t rows = gap.olderEnd - gap.olderBegin;
  const uint32_t columns = gap.newerEnd - gap.newerBegin;
  if (gap.cells() > uint64_t{longestSide} * longestSide) {
    const uint32_t row = gap.olderBegin + rows / 2;
    const uint32_t column = gap.newerBegin + columns / 2;
    pairInGap({gap.olderBegin, row, gap.newerBegin, column}, score, longestSide);
    pairInGap({row, gap.olderEnd, column, gap.newerEnd}, score, longestSide);
    return;
  }
  std::vector<uint32_t> table(size_t{rows + 1} * (columns + 1));
  const auto best = [&](uint32_t row, uint32_t column) -> uint32_t& {
    return table[size_t{row} * (columns + 1) + column];
  };
  const auto worth = [&](uint32_t row, uint32_t column) {
    const uint32_t own = score(gap.olderBegin + row, gap.newerBegin + column);
    return own == 0 ? 0 : own + best(row + 1, column + 1);
  };
  for (uint32_t row = rows; row-- > 0;) {
    for (uint32_t column = columns; column-- > 0;)
      best(row, column) =
          std::max({worth(row, column), best(row + 1, column), best(row, column + 1)});
  }
  for (uint32_t row = 0, column = 0; best(row, column) > 0;) {
    if (worth(row, column) == best(row, column)) {
      pair(gap.olderBegin + row++, gap.newerBegin + column++);
    } else if (best(row + 1, column) == best(row, column)) {
      ++row;
    } else {
      ++column;
    }
  }
}

void Alignment::pairEqual(std::span<const uint64_t> older, std::span<const uint64_t> newer) {
  const auto isEqual = [&](uint32_t a, uint32_t b) {
    return older[a] != 0 && older[a] == newer[b];
  };
  for (Gap gap : gaps()) {
    while (gap.cells() > 0 && isEqual(gap.olderBegin, gap.newerBegin))
      pair(gap.olderBegin++, gap.newerBegin++);
    while (gap.cells() > 0 && isEqual(gap.olderEnd - 1, gap.newerEnd - 1))
      pair(--gap.olderEnd, --gap.newerEnd);
    if (gap.cells() > uint64_t{longestEqualSide} * longestEqualSide) pairUnique(gap, older, newer);
  }
  for (const Gap gap : gaps()) pairInGap(gap, isEqual, longestEqualSide);
}

void Alignment::pairBest(const Score& score) {
  for (const Gap gap : gaps()) pairInGap(gap, score, longestScoredSide);
}

}  // namespace cobeq::analysis::outlining

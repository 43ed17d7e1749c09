// Gives each region addresses in one space, and finds the bytes that nothing can change.
#pragma once

#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::prove {

/// Addresses from `begin` to `end - 1`.
struct Extent {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool overlaps(const Extent& other) const { return begin < other.end && other.begin < end; }
  bool contains(const Extent& other) const { return begin <= other.begin && other.end <= end; }
};

enum class Start : uint8_t {
  Constant,  ///< Nothing writes it.
  Fresh,     ///< Every call starts with it.
  Followed,  ///< A later call starts with what the earlier one left, which an invariant bounds.
  Unknown,   ///< Likewise, but nothing is known of that.
};

/// Bytes that a VALUE clause gives.
struct ValueRun {
  Extent extent;
  Start start = Start::Constant;
};

struct Home {
  Extent extent;
  std::vector<ValueRun> values;  ///< Without those that the decision's caller can replace.
  bool isVisible = false;
  bool outlivesCall = false;
  bool isRebound = false;  ///< By SET ADDRESS OF, so that it can lie anywhere.
};

struct Layout {
  Store<program::RegionId, Home> homes;
  uint32_t size = 1;  ///< A power of two.
  /// The program takes an address, through which code that is not at hand can write.
  bool usesPointers = false;
  /// Statements are in a copybook that was not found. They may write or perform anything.
  bool hasUnknownCode = false;
  bool isCalledAgain = false;    ///< In the storage that the last call left.
  std::vector<Extent> followed;  ///< In order.
  std::vector<Extent> shared;    ///< See `sharedBytes`.
  /// The lasting storage of each program that is compiled apart, and that others can so call too.
  std::vector<std::pair<program::UnitId, Extent>> ofCallees;
};

/// Throws GaveUp if the regions are too large.
Layout layOut(const analysis::Decision& decision);

}  // namespace cobeq::prove

// Pairs the elements of two sequences in their order.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace cobeq::analysis::outlining {

inline constexpr uint32_t unpaired = UINT32_MAX;

/// Each step adds pairs between those that it has, so the surest evidence goes first.
class Alignment {
 public:
  /// The worth of pairing two elements; 0 if they must not be paired.
  using Score = std::function<uint32_t(uint32_t older, uint32_t newer)>;

  Alignment(size_t older, size_t newer) : newerOf_(older, unpaired), olderOf_(newer, unpaired) {}

  /// Each with the one at its own place.
  static Alignment inStep(size_t size);

  /// A longest common subsequence. The key 0 pairs with nothing.
  void pairEqual(std::span<const uint64_t> older, std::span<const uint64_t> newer);
  void pairBest(const Score& score);

  uint32_t newerOf(uint32_t older) const { return newerOf_[older]; }
  uint32_t olderOf(uint32_t newer) const { return olderOf_[newer]; }

 private:
  struct Gap {
    uint32_t olderBegin, olderEnd, newerBegin, newerEnd;

    uint64_t cells() const { return uint64_t{olderEnd - olderBegin} * (newerEnd - newerBegin); }
  };

  std::vector<Gap> gaps() const;
  void pair(uint32_t older, uint32_t newer);
  void pairUnique(Gap gap, std::span<const uint64_t> older, std::span<const uint64_t> newer);
  void pairInGap(Gap gap, const Score& score, uint32_t longestSide);

  std::vector<uint32_t> newerOf_;
  std::vector<uint32_t> olderOf_;
};

}  // namespace cobeq::analysis::outlining

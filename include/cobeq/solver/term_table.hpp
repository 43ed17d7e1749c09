// Finds a term that has been made before, so that equal terms have one id.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace cobeq::solver {

template <class TermId>
class TermTable {
 public:
  /// Of an operator, with any index that it has, and its operands.
  static uint64_t hashOf(uint64_t head, TermId a, TermId b, TermId c) {
    return scramble(uint64_t{a.index} << 32 | b.index) + (uint64_t{c.index} << 8 ^ head);
  }

  /// None if no term with that hash `matches`.
  template <class Matches>
  TermId find(uint64_t hash, const Matches& matches) const {
    const uint32_t key = scramble(hash);
    for (size_t at = key;; ++at) {
      const Slot& slot = slots_[at & (slots_.size() - 1)];
      if (!slot.id || (slot.key == key && matches(slot.id))) return slot.id;
    }
  }

  void add(uint64_t hash, TermId id) {
    if (2 * ++count_ > slots_.size()) {
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
        if (slot.id) place(slot);
      }
    }
    place({static_cast<uint32_t>(scramble(hash)), id});
  }

  void clear() {
    std::ranges::fill(slots_, Slot());
    count_ = 0;
  }

 private:
  struct Slot {
    uint32_t key = 0;
    TermId id;
  };

  /// The low bits, which choose the slot, depend on all of the word.
  static uint64_t scramble(uint64_t word) {
    word = (word ^ word >> 32) * 0x9E3779B97F4A7C15U;
    return word ^ word >> 32;
  }

  void place(const Slot& slot) {
    size_t at = slot.key;
    while (slots_[at & (slots_.size() - 1)].id) ++at;
    slots_[at & (slots_.size() - 1)] = slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  size_t count_ = 0;
};

}  // namespace cobeq::solver

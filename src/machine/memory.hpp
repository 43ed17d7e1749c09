// All storage as one row of bytes. Each knows whether anything has set it, and may be shadowed by
// a term: its own, or that of the number that it is a part of.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <vector>

#include "cobeq/front/storage/format.hpp"
#include "cobeq/solver/tracked.hpp"

namespace cobeq::machine {

using solver::Tracked;
using storage::ByteView;

struct Extent {
  uint32_t address = 0;
  uint32_t size = 0;
};

/// A symbolic number as it was written. It splits into bytes only when another view reads it.
struct Cell {
  const storage::Format* format = nullptr;
  Tracked units;
  Tracked valid = 1;  ///< If false, the item holds spaces.
};

/// Bytes as one number in base 256.
Integer packedValue(ByteView bytes);

class Memory {
 public:
  explicit Memory(const storage::Dialect& dialect) : dialect_(dialect) {}

  /// Adds storage with these first contents, and returns its address.
  uint32_t allocate(ByteView bytes, const std::vector<bool>& isSet);
  /// Of all that was allocated. Spare storage starts here.
  uint32_t size() const { return firstBytes_.size(); }
  /// Adds spare storage, to be written in full, until the next reset. It invalidates all views.
  Extent grow(uint32_t size);
  uint32_t spareSize() const { return spareSize_; }
  /// Gives up all spare storage but so many of its first bytes.
  void shrink(uint32_t spareSize) { spareSize_ = spareSize; }
  void reset(solver::Terms* terms, std::function<Tracked(uint32_t)> lazyTerms = {});
  /// Gives bytes their first contents.
  void restore(Extent extent);

  /// A point to which writes can be undone. Terms are not undone.
  struct Checkpoint {
    size_t writes = 0;
    uint32_t spareSize = 0;
  };
  /// From here on, each write keeps what it replaces.
  Checkpoint checkpoint();
  /// Returns a hash of the bytes that had changed, with their places, but for those of `ignored`.
  uint64_t changesSince(const Checkpoint& checkpoint, Extent ignored) const;
  void undo(const Checkpoint& checkpoint);
  void dropCheckpoints();
  /// Writes that may yet be undone, whether or not there is a checkpoint.
  struct Attempt {
    bool keptWrites = false;
    Checkpoint start;
  };
  Attempt attempt() { return {keepsWrites_, checkpoint()}; }
  void settle(const Attempt& attempt, bool stands) {
    if (!stands) undo(attempt.start);
    if (!attempt.keptWrites) dropCheckpoints();
  }

  ByteView view(Extent extent) const { return {bytes_.data() + extent.address, extent.size}; }
  /// Equal only for bytes that are set alike.
  ByteView flagsOf(Extent extent) const { return {flags_.data() + extent.address, extent.size}; }
  [[gnu::always_inline]] bool isSet(Extent extent) const { return !hasFlag(extent, unset); }
  bool isSymbolic(Extent extent) const { return terms_ != nullptr && hasFlag(extent, shadowed); }
  bool hasTerms() const { return terms_ != nullptr; }
  [[gnu::always_inline]] bool isSetAndConcrete(Extent extent) const {
    return !hasFlag(extent, unset | shadowed);
  }

  /// Bytes to be written in full: they become set and concrete.
  [[gnu::always_inline]] storage::ByteSpan overwrite(Extent extent) {
    touch(extent);
    if (!isSetAndConcrete(extent)) std::memset(flags_.data() + extent.address, 0, extent.size);
    return {bytes_.data() + extent.address, extent.size};
  }
  /// Copies bytes with their shadows, as if through a buffer.
  void copy(uint32_t to, uint32_t from, uint32_t size);
  void setByte(uint32_t address, const Tracked& byte);
  /// Shadows bytes with the lazy terms from `first` on.
  void shadowLazily(Extent extent, uint32_t first);
  /// Changes how a byte is spelled, and not whether it is set or what number it is a part of.
  void respell(uint32_t address, uint8_t byte) {
    touch({address, 1});
    bytes_[address] = static_cast<char>(byte);
  }
  /// Changes whether bytes count as set, and neither their values nor their terms.
  void mark(Extent extent, bool isSet);
  /// Shadows bytes that already hold the cell's value.
  void shadow(uint32_t address, Cell cell);

  Tracked byteAt(uint32_t address);
  /// The cell that is exactly these bytes.
  const Cell* cellAt(Extent extent) const;
  /// The cell that these bytes start with.
  const Cell* cellFrom(Extent extent) const;
  bool holdsCell(Extent extent) const;
  /// The number that bytes spell which are all digits now.
  Tracked digitsAt(Extent extent);
  /// Whether they are all digits.
  Tracked areDigits(Extent extent);
  /// Up to `packLimit` bytes as one number in base 256.
  Tracked packedAt(Extent extent);
  static constexpr uint32_t packLimit = 15;

 private:
  static constexpr uint32_t pageSize = 256;
  static constexpr uint8_t unset = 1;
  static constexpr uint8_t shadowed = 2;

  /// A lookup or an 88-level compares one item hundreds of times in a row.
  struct Reading {
    uint32_t size = 0;
    std::array<uint32_t, packLimit> shadows{};
    std::array<char, packLimit> bytes{};
    Tracked value;
  };
  /// Whether `last` is a reading of these contents. If not, it awaits their value.
  bool recalls(Reading& last, Extent extent) const;
  Tracked gatherDigits(Extent extent);

  /// Looks at eight bytes at a time, for which `flags_` has room at its end.
  [[gnu::always_inline]] bool hasFlag(Extent extent, uint8_t flags) const {
    const uint64_t wanted = flags * uint64_t{0x0101010101010101};
    const char* at = flags_.data() + extent.address;
    for (uint32_t left = extent.size;; left -= 8, at += 8) {
      uint64_t word = 0;
      std::memcpy(&word, at, 8);
      word &= wanted;
      if (word != 0) {
        const int before = std::endian::native == std::endian::little ? std::countr_zero(word)
                                                                      : std::countl_zero(word);
        return static_cast<uint32_t>(before / 8) < left;
      }
      if (left <= 8) return false;
    }
  }
  [[gnu::always_inline]] void touch(Extent extent) {
    if (keepsWrites_) keepWrite(extent);
    const uint32_t page = extent.address / pageSize;
    if (isDirty_[page] == 0 || (extent.address + extent.size) / pageSize != page)
      touchPages(extent);
  }
  void touchPages(Extent extent);
  void keepWrite(Extent extent);
  uint32_t shadowAt(uint32_t address) const {
    return (flags_[address] & shadowed) != 0 ? shadows_[address] : 0;
  }
  const Cell* cellOf(uint32_t address) const;
  Tracked byteOfCell(const Cell& cell, uint32_t index, uint8_t byte) const;

  const storage::Dialect& dialect_;
  storage::Bytes bytes_;
  std::string flags_;
  storage::Bytes firstBytes_;
  std::string firstFlags_;
  uint32_t spareSize_ = 0;
  std::vector<uint32_t> shadows_;  ///< Only those of `shadowed` bytes mean anything.
  std::vector<Cell> cells_;
  solver::Terms* terms_ = nullptr;
  std::function<Tracked(uint32_t)> lazyTerms_;
  /// What each write since the first checkpoint has replaced: its bytes, then their flags.
  struct Write {
    Extent extent;
    size_t offset = 0;  ///< In `replaced_`.
  };
  std::vector<Write> writes_;
  std::string replaced_;
  bool keepsWrites_ = false;
  /// Only the pages that a run wrote are reset, so that a big table costs nothing.
  std::vector<uint8_t> isDirty_;
  std::vector<uint32_t> dirtyPages_;
  Reading lastPacked_;
  Reading lastDigits_;
};

}  // namespace cobeq::machine

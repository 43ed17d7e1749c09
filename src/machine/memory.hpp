// All storage as one row of bytes. Each knows whether anything has set it, and may be shadowed by
// a term: its own, or that of the number that it is a part of.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cobeq/solver/tracked.hpp"
#include "cobeq/storage/format.hpp"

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

class Memory {
 public:
  explicit Memory(const storage::Dialect& dialect) : dialect_(dialect) {}

  /// Adds storage with these first contents, and returns its address.
  uint32_t allocate(ByteView bytes, const std::vector<bool>& isSet);
  uint32_t size() const { return bytes_.size(); }
  void reset(solver::Terms* terms);
  void restore(Extent extent);

  ByteView view(Extent extent) const { return {bytes_.data() + extent.address, extent.size}; }
  bool isSet(Extent extent) const;
  bool isSymbolic(Extent extent) const { return terms_ != nullptr && hasShadow(extent); }

  /// Bytes to be written in full: they become set and concrete.
  storage::ByteSpan overwrite(Extent extent);
  /// Copies bytes with their shadows, as if through a buffer.
  void copy(uint32_t to, uint32_t from, uint32_t size);
  void setByte(uint32_t address, const Tracked& byte);
  /// Shadows bytes that already hold the cell's value.
  void shadow(uint32_t address, Cell cell);

  Tracked byteAt(uint32_t address);
  /// The cell that is exactly these bytes.
  const Cell* cellAt(Extent extent) const;
  bool holdsCell(Extent extent) const;
  /// The number that bytes spell which are all digits now.
  Tracked digitsAt(Extent extent);
  /// Whether they are all digits.
  Tracked areDigits(Extent extent);
  /// Up to `packLimit` bytes as one number in base 256.
  Tracked packedAt(Extent extent);
  static constexpr uint32_t packLimit = 15;

 private:
  bool hasShadow(Extent extent) const;
  void touch(Extent extent);
  const Cell* cellOf(uint32_t address) const;
  Tracked byteOfCell(const Cell& cell, uint32_t index, uint8_t byte) const;

  const storage::Dialect& dialect_;
  storage::Bytes bytes_;
  std::string unset_;
  storage::Bytes firstBytes_;
  std::string firstUnset_;
  std::vector<uint32_t> shadows_;
  std::vector<Cell> cells_;
  solver::Terms* terms_ = nullptr;
  /// Only the pages that a run wrote are reset, so that a big table costs nothing.
  std::vector<uint8_t> isDirty_;
  std::vector<uint32_t> dirtyPages_;
  /// A lookup or an 88-level compares one item hundreds of times in a row.
  struct {
    storage::Bytes bytes;
    std::vector<uint32_t> shadows;
    Tracked value;
  } lastPacked_;
};

}  // namespace cobeq::machine

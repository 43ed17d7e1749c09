// A whole input as a row of cells, each a number, a date or a text that can be changed by itself.
#pragma once

#include <memory>
#include <optional>

#include "input/sites.hpp"

namespace cobeq::search {

enum class CellKind : uint8_t { Number, Date, Text };

struct Cell {
  Site site;  ///< Of a date in parts: that of the first.
  CellKind kind = CellKind::Text;
  uint32_t at = 0;  ///< In a case's bytes.
  uint32_t size = 0;
  bool isNumeric = false;  ///< Its bytes have its slot's format; else they are characters.
  std::string calendar;
  /// Cells with the same link hold one key, and change together. 0 for none.
  uint32_t link = 0;
  bool isFrozen = false;  ///< The shape of its record depends on it.

  const Slot& slot() const { return *site.slot; }
  const Meaning& meaning() const { return *site.slot->meaning; }
  /// What the same field has in common in all rows of its tables and files.
  std::pair<uint32_t, uint32_t> kin() const;
  bool isSamePlace(const Cell& other) const;
};

/// All of an input that no cell has.
struct Frame {
  const program::Program* program = nullptr;
  Fixed fixed;
  /// With earlier calls: the `$` keys of `given` but for the clock, which have no cells.
  formats::Object sequence;
  std::vector<Cell> cells;
  uint64_t hash = 0;  ///< Of its records, replies and earlier calls.
};

class Case {
 public:
  /// Nothing if the machine refuses `given`.
  static std::optional<Case> of(const Space& space, machine::Machine& machine,
                                const formats::Object& given);

  const Frame& frame() const { return *frame_; }
  const std::vector<Cell>& cells() const { return frame_->cells; }
  /// The cell at the same place; else one of the same slot; else null.
  const Cell* counterpartOf(const Cell& other) const;
  /// A key has changed, so that the records may be out of order or no longer unique.
  bool isUnsettled() const { return isUnsettled_; }
  Fixed fixed() const;

  storage::ByteView bytes(const Cell& cell) const {
    return storage::ByteView(bytes_).substr(cell.at, cell.size);
  }
  storage::ByteView allBytes() const { return bytes_; }
  /// A number's units, or a date's day number. Nothing for text, and for bytes that are neither.
  std::optional<int64_t> number(const Cell& cell) const;
  /// Without trailing spaces.
  std::string text(const Cell& cell) const;
  /// As `given` has it. A date in parts is one string.
  formats::Value value(const Cell& cell) const;

  /// Each returns whether the cell has changed. It does not if the value does not fit.
  bool setBytes(const Cell& cell, storage::ByteView bytes);
  bool setNumber(const Cell& cell, int64_t number);
  bool setText(const Cell& cell, std::string_view text);

 private:
  /// Its digits or characters, all of them.
  std::string spelling(const Cell& cell) const;
  std::optional<storage::Bytes> encoded(const Cell& cell, std::string_view spelling) const;
  void linkKeys(Frame& frame) const;

  std::shared_ptr<const Frame> frame_;
  storage::Bytes bytes_;
  bool isUnsettled_ = false;
};

/// Its key in `given`, with the way into a file or a reply.
std::string keyOf(const analysis::Decision& decision, const Cell& cell, bool withRow = true);

}  // namespace cobeq::search

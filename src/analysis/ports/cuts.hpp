// The ways in which a program cuts a record into fields: by the record's own items, and by those of
// the storage that it is copied or passed to.
#pragma once

#include <cstdint>
#include <vector>

#include "flow/usage.hpp"
#include "interface/views.hpp"

namespace cobeq::analysis {

/// An elementary item in one row of its tables, or a table that is taken whole.
struct Slot {
  program::ItemId item;
  std::vector<uint32_t> rows;  ///< Of the tables that lie in the record.
  uint32_t offset = 0;         ///< From the record's start.
  uint32_t size = 0;
  bool isWholeTable = false;
  bool isUsed = false;  ///< The program names it, and it is more than a buffer.

  uint32_t end() const { return offset + size; }
  bool operator==(const Slot&) const = default;
};

struct Cut {
  std::vector<Slot> slots;   ///< In order. What lies between them is FILLER.
  bool hasCaptions = false;  ///< It has edited numbers, or FILLER with text.
};

/// Storage that crosses the seam.
struct Area {
  ByteRange range;
  program::ItemId item;     ///< What the request names, if it names anything.
  bool isOnlyItem = false;  ///< No other view of it counts.
  bool isReceived = false;
  bool isSent = false;
  bool isFileRecord = false;
  std::vector<program::PlaceId> keys;
};

struct Cuts {
  std::vector<Cut> all;  ///< At least one; the most used first.
  bool isForPeople = false;
  std::vector<Image> images;
};

class Cutter {
 public:
  static constexpr size_t mostCuts = 12;
  /// A table that would give a record more keys is one text.
  static constexpr size_t keysOfTable = 500;

  Cutter(const program::Program& program, const Usage& usage)
      : program_(program), usage_(usage), views_(program, usage, {}) {}

  Cuts cutsOf(const Area& area);
  /// The elementary items of every view, which overlap.
  std::vector<Slot> slotsOfAllViews(const ByteRange& range) const;

 private:
  /// A region laid over the record.
  struct Frame {
    int64_t shift = 0;  ///< Where the region's first byte falls.
    uint32_t from = 0;
    uint32_t to = 0;
    program::ItemId focus;
    bool isOnlyFocus = false;
    std::vector<uint32_t> rows;
    const Area* area = nullptr;
  };

  /// How another record cuts the bytes from `from` to `to - 1`.
  struct Borrowed {
    Cut cut;
    uint32_t from = 0;
    uint32_t to = 0;
    bool mayBeText = false;  ///< The bytes may as well come from a text field that lies over these.
  };

  enum class Fit : uint8_t { Adds, FillsGap, Repeats, Differs };

  std::vector<Cut> ofViews(std::vector<program::ItemId> views, const Frame& frame);
  std::vector<Cut> ofItem(program::ItemId id, const Frame& frame);
  std::vector<Cut> ofRow(program::ItemId id, const Frame& frame);
  void addAllViews(program::ItemId id, const Frame& frame, std::vector<Slot>& slots) const;
  std::vector<Borrowed> borrow(const Area& area, Cuts& cuts);
  void place(const Borrowed& other, const Area& area, const Cut& own, std::vector<Cut>& cuts) const;
  Fit fitOf(const Borrowed& other, const Cut& cut, const Area& area, const Cut& own) const;
  bool splits(const Cut& coarse, const Cut& fine, bool mayFillGaps) const;
  bool clash(const Cut& one, const Cut& other, const Area* area) const;
  bool comesFromOutside(const ByteRange& range) const;
  bool isText(const Slot& slot) const;
  bool hasBinary(const Cut& cut) const;

  const program::Program& program_;
  const Usage& usage_;
  Views views_;
};

}  // namespace cobeq::analysis

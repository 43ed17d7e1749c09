// From the storage that crosses the seam to Shapes: layouts with their parts, keys and blanks.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "cobeq/analysis/ports.hpp"
#include "ports/cuts.hpp"

namespace cobeq::analysis {

/// Text of at least this size that the program never names is padding.
inline constexpr uint32_t shortestPadding = 1024;

/// The formats that fields need and that no item has. Each is added to the program once.
class AddedFormats {
 public:
  explicit AddedFormats(program::Program& program) : program_(program) {}

  program::FormatId text(uint32_t size) {
    program::FormatId& format = bySize_[size];
    if (!format) format = program_.formats.add(storage::textFormat(size));
    return format;
  }

  /// Signed and packed, with 15 digits before the point.
  program::FormatId number(int scale) { return packed(15 + scale, scale); }

  program::FormatId packed(int digits, int scale) {
    program::FormatId& format = byDigits_[{digits, scale}];
    if (format) return format;
    const std::string whole = digits > scale ? "9(" + std::to_string(digits - scale) + ")" : "";
    const std::string decimals = scale > 0 ? "V" + std::string(scale, '9') : "";
    const storage::Clauses clauses{"S" + whole + decimals, storage::Usage::Packed};
    format = program_.formats.add(std::get<0>(storage::makeFormat(clauses, program_.dialect())));
    return format;
  }

 private:
  program::Program& program_;
  std::map<uint32_t, program::FormatId> bySize_;
  std::map<std::pair<int, int>, program::FormatId> byDigits_;
};

class Shaper {
 public:
  Shaper(const program::Program& program, const Usage& usage, AddedFormats& formats)
      : program_(program), usage_(usage), formats_(formats), cutter_(program, usage) {}

  /// The layouts of an area, whose seats go to `shape`. Each has parts for all bytes but pointers.
  std::vector<Layout> layoutsOf(const Area& area, Shape& shape);
  /// Nothing if the area has no fields that are named as BMS names them.
  std::optional<Layout> mapOf(const Area& area, Shape& shape);
  /// Nothing unless the item is an SQL VARCHAR.
  std::optional<Layout> varcharOf(const Area& area, Shape& shape);
  /// An item as one value, in the format that a place gives it.
  Layout scalarOf(const Area& area, program::FormatId format, Shape& shape);
  Layout lineOf(uint32_t size);
  Layout numberOf(int scale);

  /// Gives the shape its form, and its parts their keys.
  void finish(Shape& shape, bool isReceived) const;

 private:
  Part partOf(const Slot& slot, const Area& area);
  Part gapOf(uint32_t from, uint32_t to, const Area& area);
  Layout layoutOf(const Cut& cut, const Area& area);
  void addBlank(Layout& layout, uint32_t size) const;
  bool isExamined(const Area& area, uint32_t offset, uint32_t size) const;

  const program::Program& program_;
  const Usage& usage_;
  AddedFormats& formats_;
  Cutter cutter_;
};

/// Its position in the shape, which may have had it already.
uint32_t addLayout(const program::Program& program, Shape& shape, Layout layout);

/// A place's bytes, in the first row of its tables. A slice's length counts if it is constant.
Area areaOf(const program::Program& program, program::PlaceId place);

}  // namespace cobeq::analysis

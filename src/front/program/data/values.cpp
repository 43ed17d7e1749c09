// What storage holds at the start: VALUE clauses, and GnuCOBOL's defaults where there is none.
#include <algorithm>

#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "data/declare.hpp"
#include "lower/operands.hpp"

namespace cobeq::program {
namespace {

using storage::Bytes;
using storage::Category;

Bytes repeatTo(const Bytes& pattern, size_t size) {
  Bytes bytes = pattern;
  while (bytes.size() < size) bytes += bytes;
  bytes.resize(size);
  return bytes;
}

/// The literal's characters from the left, with neither editing nor JUSTIFIED.
Bytes textBytes(const UnitContext& unit, const Expr& literal, const storage::Format& format) {
  const storage::CodePage& codePage = unit.dialect.codePage;
  const bool repeats = literal.kind == ExprKind::Repeat || literal.kind == ExprKind::Zero;
  Bytes bytes = literal.bytes;
  Bytes space(1, static_cast<char>(codePage.of(' ')));
  if (format.category == Category::National) {
    space = Bytes("\0 ", 2);
    if (!literal.national) bytes.clear();
    for (const unsigned char byte : literal.national ? Bytes() : literal.bytes) {
      const char32_t character = repeats && byte == 255 ? 0xFFFF : codePage.toUnicode[byte];
      bytes += {static_cast<char>(character >> 8), static_cast<char>(character & 255)};
    }
  }
  if (repeats) return repeatTo(bytes, format.size);
  if (bytes.size() < format.size) bytes += repeatTo(space, format.size - bytes.size());
  bytes.resize(format.size);
  return bytes;
}

Bytes editedBytes(const UnitContext& unit, const Expr& literal, storage::Format format) {
  // By IBM's manual, BLANK WHEN ZERO does not act on a VALUE.
  if (unit.dialect.isIbm()) format.blankWhenZero = false;
  if (literal.kind == ExprKind::Zero && !format.blankWhenZero)
    return textBytes(unit, literal, format);
  Bytes bytes(format.size, '\0');
  storage::editNumber(format, unit.dialect, literal.number, literal.number.units.sign() < 0, bytes);
  return bytes;
}

Bytes valueBytes(const UnitContext& unit, const Expr& literal, const storage::Format& format) {
  const bool isNumber = literal.kind == ExprKind::Number || literal.kind == ExprKind::Zero;
  Bytes bytes(format.size, '\0');
  if (literal.kind == ExprKind::Address) return bytes;
  if (isNumber && format.category == Category::NumericEdited)
    return editedBytes(unit, literal, format);
  if (isNumber && format.isNumeric()) {
    if (literal.kind == ExprKind::Zero) return storage::initializedBytes(format, unit.dialect);
    return numberBytes(unit, format, literal.number);
  }
  if (isNumber && format.category == Category::Float) {
    if (storage::encodeFloat(format, unit.dialect, literal.number, bytes)) return bytes;
    throw NotModelled{"the VALUE " + literal.text + " is too large for its item"};
  }
  const bool isText = classOf(format) == OperandClass::Text;
  const bool fits = literal.kind == ExprKind::Number ? isText && literal.number.scale == 0
                                                     : isText || literal.kind == ExprKind::Repeat ||
                                                           format.usage == storage::Usage::Display;
  if (!fits) throw NotModelled{"the VALUE " + literal.text + " is not of its item's category"};
  return textBytes(unit, literal, format);
}

class Painter {
 public:
  Painter(UnitContext& unit, RegionId region) : unit_(unit), region_(region) {}

  void paint(ItemId id) {
    const Item& item = unit_.program.items[id];
    if (item.redefines) return warnOfValues(id);
    if (item.hasValue) {
      paintValue(id);
    } else if (item.children.empty()) {
      put(id, storage::initializedBytes(unit_.formatOf(id), unit_.dialect), false);
    } else {
      for (size_t at = 0; at < unit_.program.items[id].children.size(); ++at) {
        paint(unit_.program.items[id].children[at]);
      }
    }
    Region& region = unit_.program.regions[region_];
    const Item& painted = unit_.program.items[id];
    copyRows(region.initial, region.isSet, painted.offset, painted);
  }

 private:
  void put(ItemId id, const Bytes& bytes, bool isSet) {
    Region& region = unit_.program.regions[region_];
    const uint32_t offset = unit_.program.items[id].offset;
    std::ranges::copy(bytes, region.initial.begin() + offset);
    std::fill_n(region.isSet.begin() + offset, bytes.size(), isSet);
  }

  void paintValue(ItemId id) {
    unit_.doubt.reset();
    try {
      put(id, program::valueBytes(unit_, id), true);
    } catch (const NotModelled& cause) {
      unit_.doubt = cause.reason;
    }
    if (!unit_.doubt) return;
    const Item& whole = unit_.program.items[outermostTableOf(unit_.program, id)];
    DoubtfulValues& doubts = unit_.context.doubts[region_];
    doubts.anywhere.include(whole.offset, whole.offset + whole.extent());
    if (unit_.doubt->empty()) return;
    doubts.here.include(whole.offset, whole.offset + whole.extent());
    if (doubts.reason.empty()) doubts.reason = *unit_.doubt;
  }

  void warnOfValues(ItemId id) {
    for (uint32_t at = id.index; at < unit_.facts(id).end; ++at) {
      const syntax::DataEntry* entry = unit_.facts(ItemId(at)).entry;
      if (entry == nullptr || entry->values.empty()) continue;
      return unit_.warn(entry->tokens, "a VALUE under REDEFINES has no effect",
                        "Give the VALUE to the item that is redefined.");
    }
  }

  UnitContext& unit_;
  RegionId region_;
};

}  // namespace

void applyValues(UnitContext& unit, ItemId record) {
  const RegionId id = unit.program.items[record].region;
  const Region& region = unit.program.regions[id];
  if (region.external || (region.section != Section::Working && region.section != Section::Local)) {
    return;
  }
  Painter(unit, id).paint(record);
}

void copyRows(Bytes& image, std::vector<bool>& mask, uint64_t offset, const Item& table) {
  const uint64_t rowSize = table.size;
  const uint64_t extent = table.extent();
  if (extent == rowSize) return;
  char* bytes = image.data() + offset;
  for (uint64_t done = rowSize; done < extent; done *= 2) {
    std::copy_n(bytes, std::min(done, extent - done), bytes + done);
  }
  const auto first = mask.begin() + static_cast<ptrdiff_t>(offset);
  const auto second = first + static_cast<ptrdiff_t>(rowSize);
  if (std::find(first, second, !*first) == second) {
    std::fill(second, first + static_cast<ptrdiff_t>(extent), static_cast<bool>(*first));
    return;
  }
  for (uint64_t at = offset + rowSize; at < offset + extent; ++at) mask[at] = mask[at - rowSize];
}

Bytes numberBytes(const UnitContext& unit, const storage::Format& format, const Decimal& value) {
  Integer units = value.cutTo(format.scale).units;
  if (!format.isSigned) units = units.abs();
  const storage::UnitRange range = storage::storedRange(format);
  if (units < range.low || units > range.high) {
    units = format.fillsBytes
                ? floorModulo(units - range.low, range.high - range.low + 1) + range.low
                : units % (range.high + 1);
  }
  Bytes bytes(format.size, '\0');
  storage::encodeNumber(format, unit.dialect, units, bytes);
  return bytes;
}

Bytes valueBytes(UnitContext& unit, ItemId item) {
  const Expr literal = literalOf(unit, unit.facts(item).entry->values.front().low);
  return valueBytes(unit, literal, unit.formatOf(item));
}

std::optional<Bytes> movedBytes(UnitContext& unit, const Expr& literal,
                                const storage::Format& format) {
  if (format.isNumeric() && format.usage != storage::Usage::Index) {
    const bool isNumber = literal.kind == ExprKind::Number || literal.kind == ExprKind::Zero;
    const Decimal stored = literal.number.cutTo(format.scale);
    const storage::UnitRange range = storage::pictureRange(format);
    if (!isNumber || stored != literal.number || stored.units < range.low ||
        stored.units > range.high) {
      return std::nullopt;
    }
    return numberBytes(unit, format, literal.number);
  }
  const bool isPlainText =
      (format.category == Category::Alphanumeric || format.category == Category::Alphabetic) &&
      !format.justified;
  if (!isPlainText || literal.national || literal.kind == ExprKind::Number ||
      literal.kind == ExprKind::Address) {
    return std::nullopt;
  }
  return textBytes(unit, literal, format);
}

}  // namespace cobeq::program

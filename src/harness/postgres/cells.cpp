#include "postgres/cells.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "gnucobol/compile/listing.hpp"

namespace cobeq::harness::postgres {
namespace {

// These never change, but only the server's own headers name them.
constexpr Oid dateType = 1082;
constexpr Oid timeType = 1083;
constexpr Oid timestampType = 1114;

std::string enclosed(std::string text, const std::string& quote) {
  replaceAll(text, quote, quote + quote);
  return quote + text + quote;
}

}  // namespace

std::string withoutNuls(std::string_view bytes) {
  std::string text(bytes);
  std::ranges::replace(text, '\0', '\1');
  return text;
}

bool hasControlBytes(const Cell& cell) {
  return cell && std::ranges::any_of(*cell, [](char c) { return static_cast<uint8_t>(c) < ' '; });
}

std::string quotedName(std::string_view name) { return enclosed(withoutNuls(name), "\""); }
std::string quotedText(std::string_view bytes) { return enclosed(withoutNuls(bytes), "'"); }

Cell cellOf(const analysis::Buffer& buffer, const storage::Format& format,
            const storage::Dialect& dialect) {
  if (buffer.isNull) return std::nullopt;
  if (!format.isNumeric()) return withoutNuls(buffer.bytes);
  if (buffer.bytes.size() == format.size) {
    const storage::DecodedNumber number = storage::decodeNumber(format, dialect, buffer.bytes);
    if (number.valid) return Decimal{number.units, format.scale}.toString();
  }
  throw Silence("a host variable holds no valid number, so PostgreSQL cannot be given it");
}

bool isWhollySet(const analysis::Buffer& buffer) {
  return std::count(buffer.isSet.begin(), buffer.isSet.end(), false) == 0;
}

bool isMomentType(Oid type) {
  return type == dateType || type == timeType || type == timestampType;
}

void respellMoments(Rows& rows) {
  constexpr std::string_view shape = "0000-00-00-00.00.00.000000";
  for (Cells& cells : rows.all) {
    for (size_t at = 0; at < cells.size(); ++at) {
      Cell& cell = cells[at];
      if (!cell || !isMomentType(rows.types[at])) continue;
      std::ranges::replace(*cell, ':', '.');
      std::ranges::replace(*cell, ' ', '-');
      if (rows.types[at] == timestampType)
        *cell += shape.substr(std::min(cell->size(), shape.size()));
    }
  }
}

std::string wordsOfCells(const Cells& cells) {
  const auto words = [](const Cell& cell) {
    if (!cell) return std::string("NULL");
    if (hasControlBytes(cell)) return "X'" + upperCase(toHex(*cell)) + "'";
    return Decimal::parse(*cell) ? *cell : gnucobol::fromLatin1(quotedText(*cell));
  };
  return "(" + join(mapped(cells, words), ", ") + ")";
}

}  // namespace cobeq::harness::postgres

#include "cobeq/front/storage/editing.hpp"

#include <algorithm>
#include <cassert>

#include "gnucobol_editing.hpp"

namespace cobeq::storage {
namespace {

/// What each symbol of a numeric-edited PICTURE does.
struct Layout {
  std::string_view symbols;
  char suppressor = 0;  ///< Z, *, or the symbol that floats.
  bool floats = false;
  /// The suppressor's first place, which holds no digit if it floats.
  size_t suppressFrom = std::string::npos;

  explicit Layout(const Format& format) : symbols(format.symbols) {
    for (const char symbol : {'Z', '*', '$', '+', '-'}) {
      const bool canFloat = symbol != 'Z' && symbol != '*';
      if (std::ranges::count(symbols, symbol) > (canFloat ? 1 : 0)) {
        suppressor = symbol;
        floats = canFloat;
        suppressFrom = symbols.find(symbol);
      }
    }
  }

  bool holdsDigit(size_t at) const {
    return symbols[at] == '9' || (symbols[at] == suppressor && !(floats && at == suppressFrom));
  }
};

std::string_view fixedText(const char& symbol, bool negative) {
  switch (symbol) {
    case '+':
      return negative ? "-" : "+";
    case '-':
      return negative ? "-" : " ";
    case 'C':
      return negative ? "CR" : "  ";
    case 'D':
      return negative ? "DB" : "  ";
    case 'B':
      return " ";
    case 'V':
    case 'P':
      return "";
    default:
      return {&symbol, 1};
  }
}

/// The printed form in ASCII, spelled as `Format::symbols` spells points and currency.
std::string printByStandard(const Format& format, const Decimal& value, bool negative) {
  const Layout layout(format);
  std::string digits =
      std::string(format.digits, '0') + value.cutTo(format.scale).units.abs().toString();
  digits.erase(0, digits.size() - format.digits);
  const bool isZero = digits.find_first_not_of('0') == std::string::npos;
  const char padding = layout.suppressor == '*' ? '*' : ' ';

  std::string text;
  size_t next = 0;
  bool significant = false;
  for (size_t at = 0; at < layout.symbols.size(); ++at) {
    const char& symbol = layout.symbols[at];
    const char digit = layout.holdsDigit(at) ? digits[next++] : '0';
    const bool isPoint = symbol == '.' || symbol == 'V' || (symbol == 'P' && format.scale > 0);
    if (!significant && (symbol == '9' || digit != '0' || isPoint)) {
      significant = true;
      if (layout.floats && !text.empty()) text.back() = fixedText(layout.suppressor, negative)[0];
    }
    if (!significant && at >= layout.suppressFrom && symbol != 'P') {
      text.append(symbol == 'C' || symbol == 'D' ? 2 : 1, padding);
    } else if (layout.holdsDigit(at)) {
      text += digit;
    } else {
      text += fixedText(symbol, negative);
    }
  }
  if (isZero && (format.blankWhenZero || layout.symbols.find('9') == std::string::npos)) {
    const bool stars = padding == '*' && !format.blankWhenZero;
    for (char& character : text) character = !stars ? ' ' : character == '.' ? '.' : '*';
  }
  return text;
}

Bytes currencyOf(const Format& format, const Dialect& dialect) {
  return dialect.codePage.encode(format.currency).value_or("");
}

}  // namespace

void editNumber(const Format& format, const Dialect& dialect, const Decimal& value, bool negative,
                ByteSpan out) {
  assert(format.category == Category::NumericEdited && out.size() == format.size);
  const std::string text = dialect.isIbm() ? printByStandard(format, value, negative)
                                           : printLikeGnuCobol(format, value, negative);
  Bytes bytes;
  for (char character : text) {
    if (format.decimalComma && (character == '.' || character == ',')) {
      character = character == '.' ? ',' : '.';
    }
    if (character == '$') {
      bytes += currencyOf(format, dialect);
    } else {
      bytes += static_cast<char>(dialect.codePage.of(character));
    }
  }
  // A currency string that is not printed leaves its other characters to the padding.
  if (bytes.size() < out.size()) {
    const char padding = text.find('*') == std::string::npos ? ' ' : '*';
    bytes.insert(0, out.size() - bytes.size(), static_cast<char>(dialect.codePage.of(padding)));
  }
  std::copy_n(bytes.begin(), out.size(), out.begin());
}

Places placesForArithmetic(const Format& format, const Dialect& dialect) {
  Places places{format.digits, format.scale};
  const std::string_view symbols = format.symbols;
  if (dialect.isIbm() || symbols.empty()) return places;
  // Until it has counted one digit, GnuCOBOL takes each run of them to start with the symbol
  // itself.
  const size_t firstPair = symbols.find("$$");
  const size_t end = firstPair == std::string::npos ? symbols.size() : firstPair + 1;
  places.digits -= std::max<int>(0, std::ranges::count(symbols.substr(0, end), '$') - 1);
  if (const size_t point = symbols.find_first_of(".V");
      point != std::string::npos && Layout(format).floats) {
    places.scale -= static_cast<int>(std::ranges::count(symbols.substr(point), '$'));
  }
  return places;
}

void editText(const Format& format, const Dialect& dialect, ByteView text, ByteSpan out) {
  assert(format.category == Category::AlphanumericEdited && out.size() == format.size);
  size_t next = 0;
  for (size_t at = 0; at < out.size(); ++at) {
    const char symbol = format.symbols[at];
    if (symbol == '0' || symbol == '/') {
      out[at] = static_cast<char>(dialect.codePage.of(symbol));
    } else if (symbol != 'B' && next < text.size()) {
      out[at] = text[next++];
    } else {
      out[at] = static_cast<char>(dialect.codePage.of(' '));
    }
  }
}

bool isEditedNegative(const Format& format, const Dialect& dialect, ByteView bytes) {
  // GnuCOBOL takes DB as positive.
  if (!dialect.isIbm()) return bytes.find_first_of("-C") != std::string::npos;
  const std::string text = dialect.codePage.decode(bytes);
  return format.isSigned &&
         (text.find('-') != std::string::npos || text.ends_with("CR") || text.ends_with("DB"));
}

Decimal deEdit(const Format& format, const Dialect& dialect, ByteView bytes) {
  Decimal value{0, format.scale};
  if (dialect.isIbm()) {
    const Layout layout(format);
    const size_t currencyAt = layout.symbols.find('$');
    const int zero = dialect.codePage.of('0');
    size_t offset = 0;
    for (size_t at = 0; at < layout.symbols.size(); ++at) {
      if (layout.holdsDigit(at)) {
        const int digit = static_cast<uint8_t>(bytes[offset]) - zero;
        value.units = value.units * 10 + (digit >= 0 && digit <= 9 ? digit : 0);
      }
      offset += at == currencyAt ? currencyOf(format, dialect).size()
                                 : fixedText(layout.symbols[at], false).size();
    }
  } else {
    value = deEditLikeGnuCobol(format, bytes);
    if (value.cutTo(format.scale) == value) value = value.cutTo(format.scale);
  }
  if (isEditedNegative(format, dialect, bytes)) value.units = -value.units;
  return value;
}

}  // namespace cobeq::storage

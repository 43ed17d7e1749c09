#include "gnucobol_editing.hpp"

#include <algorithm>

namespace cobeq::storage {
namespace {

bool isAmong(char symbol, std::string_view symbols) {
  return symbols.find(symbol) != std::string::npos;
}

/// A PICTURE's printed positions, each with the digit that GnuCOBOL lines up under it. Signs and
/// currency symbols get digits too, so a digit that is cut off can still end zero suppression.
struct Cells {
  std::string symbols;
  std::string digits;
  size_t fractionStart = std::string::npos;
  size_t leadEnd = 0;  ///< Signs and currency symbols from here on are taken as trailing.
};

Cells lineUp(const Format& format, const Decimal& value) {
  Cells cells;
  for (const char symbol : format.symbols) {
    if (!isAmong(symbol, "VP")) cells.symbols += symbol;
    if (isAmong(symbol, "V.")) cells.fractionStart = cells.symbols.size();
  }
  cells.leadEnd = std::min(cells.symbols.find_first_of("9Z*"), cells.symbols.size());
  int scale = format.symbols.find('P') != std::string::npos ? format.scale : 0;
  int count = 0;
  for (size_t at = 0; at < cells.symbols.size(); ++at) {
    if (!isAmong(cells.symbols[at], "9Z*+-$")) continue;
    ++count;
    const bool trails = at > cells.leadEnd && isAmong(cells.symbols[at], "+-$");
    if (trails || (at >= cells.fractionStart && format.symbols.find('P') == std::string::npos))
      ++scale;
  }
  const std::string digits = std::string(count, '0') + value.cutTo(scale).units.abs().toString();
  size_t next = digits.size() - count;
  for (const char symbol : cells.symbols) {
    cells.digits += isAmong(symbol, "9Z*+-$") ? digits[next++] : '0';
  }
  return cells;
}

char signFor(char symbol, bool negative) { return negative ? '-' : symbol == '+' ? '+' : ' '; }

/// All but the leading sign and currency. A B that is not suppressed stays B for now.
std::string printDigits(const Cells& cells, size_t significant, bool negative) {
  std::string text;
  const size_t firstStar = cells.symbols.find('*');
  for (size_t at = 0; at < cells.symbols.size(); ++at) {
    const char symbol = cells.symbols[at];
    const char padding = at >= firstStar ? '*' : ' ';
    if (isAmong(symbol, "CD")) {
      text += !negative ? "  " : symbol == 'C' ? "CR" : "DB";
    } else if (isAmong(symbol, "+-$") && at > cells.leadEnd) {
      text += symbol == '$' ? '$' : signFor(symbol, negative);
    } else if (isAmong(symbol, "0/.")) {
      text += symbol;
    } else if (at < significant || (at == 0 && isAmong(symbol, "+-$"))) {
      text += at >= cells.fractionStart ? '0' : padding;
    } else {
      text += isAmong(symbol, "B,") ? symbol : cells.digits[at];
    }
  }
  return text;
}

void placeLeadingSymbols(const Cells& cells, size_t significant, bool negative, std::string& text) {
  const std::string_view lead = std::string_view(cells.symbols).substr(0, cells.leadEnd);
  const size_t first = lead.find_first_of("+-$");
  if (first == std::string::npos) return;
  const size_t second = lead.find_first_of(lead[first] == '$' ? "+-" : "$");
  // Of two symbols, the first is printed as it is written, whatever the value's sign.
  if (second != std::string::npos)
    text[lead.find_first_not_of(lead[first], first) - 1] = lead[first];
  const auto isShown = [significant](size_t at) { return at == 0 || at < significant; };
  if (!isShown(first)) return;
  const auto printed = [&](size_t at) {
    return lead[at] == '$' ? '$' : signFor(lead[at], negative);
  };
  const bool floats = std::ranges::count(lead, lead[first]) > 1 ||
                      (second != std::string::npos && std::ranges::count(lead, lead[second]) > 1);
  if (!floats) {
    const size_t at = second != std::string::npos ? second : first;
    text[at] = isShown(at) ? printed(at) : '\0';
    return;
  }
  const size_t end = std::min(cells.symbols.find_first_of("CD"),
                              cells.symbols.find_first_of("+-$", cells.leadEnd));
  const size_t blank = std::string_view(text).substr(0, end).rfind(' ');
  text[blank == std::string::npos ? 0 : blank] = printed(isShown(second) ? second : first);
}

}  // namespace

std::string printLikeGnuCobol(const Format& format, const Decimal& value, bool negative) {
  const Cells cells = lineUp(format, value);
  const size_t firstNonZero = cells.digits.find_first_not_of('0');
  const size_t significant = std::min(firstNonZero, cells.symbols.find('9'));
  std::string text(format.size, ' ');
  if (firstNonZero == std::string::npos && format.blankWhenZero) return text;
  if (significant == std::string::npos) {
    if (cells.symbols.find('*') == std::string::npos) return text;
    text.assign(format.size, '*');
    if (const size_t point = cells.symbols.find('.'); point != std::string::npos) text[point] = '.';
    return text;
  }
  negative &= firstNonZero != std::string::npos;
  text = printDigits(cells, significant, negative);
  placeLeadingSymbols(cells, significant, negative, text);
  for (size_t at = 0; at < cells.symbols.size(); ++at) {
    if (cells.symbols[at] == 'B' && text[at] == 'B') text[at] = ' ';
    if (format.decimalComma && at >= cells.fractionStart && text[at] == ',') text[at] = '0';
  }
  text.resize(format.size, '0');
  return text;
}

/// It reads every digit that it sees, inserted zeros included.
Decimal deEditLikeGnuCobol(const Format& format, ByteView bytes) {
  Decimal value;
  bool inFraction = false;
  for (const char byte : bytes) {
    inFraction |= byte == (format.decimalComma ? ',' : '.');
    if (byte < '0' || byte > '9') continue;
    value.units = value.units * 10 + (byte - '0');
    value.scale += inFraction ? 1 : 0;
  }
  if (value.scale > 0) return value;
  if (format.symbols.find('P') != std::string::npos) return {value.units, format.scale};
  for (const char symbol : format.symbols) {
    inFraction |= symbol == 'V';
    if (inFraction && isAmong(symbol, "90Z*")) ++value.scale;
  }
  return value;
}

}  // namespace cobeq::storage

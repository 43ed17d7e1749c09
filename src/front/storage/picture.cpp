#include "picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "cobeq/base/text.hpp"

namespace cobeq::storage {
namespace {

constexpr size_t pictureLengthLimit = 255;
constexpr uint64_t itemSizeLimit = 999'999'999;
constexpr uint64_t editedSizeLimit = 32'767;
constexpr int digitLimit = 38;

/// Why a PICTURE is wrong; it reads after the PICTURE.
using Fault = std::optional<std::string>;

struct Run {
  char symbol;
  uint64_t count;
};

/// Takes one symbol from the front of `rest`, in the spelling of `Format::symbols`; 0 if none.
char takeSymbol(std::string_view& rest, const Clauses& clauses) {
  const auto take = [&rest](std::string_view spelling) {
    if (spelling.empty() || !rest.starts_with(spelling)) return false;
    rest.remove_prefix(spelling.size());
    return true;
  };
  if (take("CR")) return 'C';
  if (take("DB")) return 'D';
  const bool isWide = clauses.currency.size() > 1 && (clauses.currency[0] & 0x80) != 0;
  if (isWide && take(clauses.currency)) return '$';
  if (take(upperCase({&clauses.currencySymbol, 1}))) return '$';
  if (take(".")) return clauses.decimalComma ? ',' : '.';
  if (take(",")) return clauses.decimalComma ? '.' : ',';
  const char symbol = rest[0];
  if (std::string_view("ABEGNPSUVXZ90/+-*").find(symbol) == std::string::npos) return 0;
  rest.remove_prefix(1);
  return symbol;
}

Fault readRuns(std::string_view rest, const Clauses& clauses, std::vector<Run>& runs) {
  while (!rest.empty()) {
    const char symbol = takeSymbol(rest, clauses);
    if (symbol == 0) {
      if (rest[0] == '(') return "has a count that follows no symbol";
      if ((rest[0] & 0x80) != 0) return "has a character that no CURRENCY SIGN clause names";
      return fmt::format("has '{}', which is no PICTURE symbol", rest[0]);
    }
    uint64_t count = 1;
    if (rest.starts_with('(')) {
      const size_t close = rest.find(')');
      if (close == std::string::npos) return "has a parenthesis that is not closed";
      const auto written = Integer::parse(rest.substr(1, close - 1));
      if (!written || written->sign() <= 0) return "has a count that is not a positive integer";
      if (*written > itemSizeLimit) return fmt::format("has a count above {}", itemSizeLimit);
      count = written->toInt64();
      rest.remove_prefix(close + 1);
    }
    runs.push_back({symbol, count});
  }
  return std::nullopt;
}

uint64_t countOf(const std::vector<Run>& runs, std::string_view symbols) {
  uint64_t count = 0;
  for (const Run& run : runs)
    count += symbols.find(run.symbol) != std::string::npos ? run.count : 0;
  return count;
}

int countOf(std::string_view text, std::string_view symbols) {
  return static_cast<int>(std::ranges::count_if(
      text, [symbols](char c) { return symbols.find(c) != std::string::npos; }));
}

std::string spellOut(const std::vector<Run>& runs) {
  std::string symbols;
  for (const Run& run : runs) symbols.append(run.count, run.symbol);
  return symbols;
}

/// The sign or currency symbol that is written more than once; 0 if none is.
char floatingSymbol(std::string_view symbols) {
  for (const char symbol : {'$', '+', '-'}) {
    if (std::ranges::count(symbols, symbol) > 1) return symbol;
  }
  return 0;
}

/// Only the digit positions, as `9` or `Z`, with `P` and the point as `V`.
std::string digitSkeleton(std::string_view symbols) {
  const char floating = floatingSymbol(symbols);
  std::string skeleton;
  for (size_t index = 0; index < symbols.size(); ++index) {
    const char symbol = symbols[index];
    if (symbol == '9' || symbol == 'P') skeleton += symbol;
    if (symbol == 'V' || symbol == '.') skeleton += 'V';
    const bool floats = symbol == floating && index != symbols.find(floating);
    if (symbol == 'Z' || symbol == '*' || floats) skeleton += 'Z';
  }
  return skeleton;
}

Fault checkEditing(std::string_view symbols) {
  const auto has = [symbols](std::string_view any) {
    return symbols.find_first_of(any) != std::string::npos;
  };
  if (has("S")) return "has S among editing symbols; an edited sign is +, -, CR or DB";
  if (int{has("+")} + int{has("-")} + countOf(symbols, "CD") > 1) return "has more than one sign";
  const char floating = floatingSymbol(symbols);
  if (int{has("Z")} + int{has("*")} + int{countOf(symbols, "$") > 1} +
          int{countOf(symbols, "+-") > 1} >
      1) {
    return "has more than one of Z, * and a floating symbol";
  }
  const size_t last = symbols.find_last_not_of("PV");
  if (has("CD") && symbols.find_first_of("CD") != last) return "has CR or DB before its end";
  const std::string digitSymbols = floating != 0 ? std::string{'9', floating} : "9Z*";
  for (const char fixed : {'$', '+', '-'}) {
    const size_t at = symbols.find(fixed);
    if (fixed != floating && at > symbols.find_first_of(digitSymbols) &&
        at < symbols.find_last_of(digitSymbols)) {
      return "has a sign or currency symbol among its digits";
    }
  }
  return std::nullopt;
}

Fault measureDigits(std::string_view symbols, Format& format) {
  std::string skeleton = digitSkeleton(symbols);
  if (countOf(skeleton, "V") > 1) return "has more than one decimal point";
  format.digits = countOf(skeleton, "9Z");
  if (format.digits == 0) return "has no position for a digit or a character";
  if (countOf(skeleton, "9ZP") > digitLimit) {
    return fmt::format("has more than {} digits", digitLimit);
  }
  if (skeleton.find('Z', skeleton.find('9')) != std::string::npos)
    return "suppresses zeros after a 9";
  const int scaling = countOf(skeleton, "P");
  const std::string zeros(scaling, 'P');
  const size_t point = skeleton.find('V');
  if (scaling == 0) {
    format.scale = point == std::string::npos ? 0 : static_cast<int>(skeleton.size() - point - 1);
  } else if (skeleton.starts_with(point == std::string::npos ? zeros : "V" + zeros)) {
    format.scale = scaling + format.digits;
  } else if (skeleton.ends_with(point == std::string::npos ? zeros : zeros + "V")) {
    format.scale = -scaling;
  } else {
    return "has P away from the end of its digits that is nearest the decimal point";
  }
  return std::nullopt;
}

Fault describeNumber(const std::string& symbols, bool blankWhenZero, Format& format) {
  const bool edited = symbols.find_first_not_of("S9VP") != std::string::npos;
  if (Fault fault = edited ? checkEditing(symbols) : std::nullopt) return fault;
  if (symbols.find('S', 1) != std::string::npos) return "has S after its start";
  if (Fault fault = measureDigits(symbols, format)) return fault;
  format.isSigned = symbols.find_first_of("S+-CD") != std::string::npos;
  format.size = symbols.size() - countOf(symbols, "SVP") + countOf(symbols, "CD");
  format.category = edited || blankWhenZero ? Category::NumericEdited : Category::Numeric;
  if (format.isNumeric()) return std::nullopt;
  if (symbols[0] == 'S') return "has S, so it cannot be BLANK WHEN ZERO";
  format.symbols = symbols;
  return std::nullopt;
}

Fault describe(const std::vector<Run>& runs, bool blankWhenZero, Format& format) {
  uint64_t size = 0;
  for (const Run& run : runs) size += run.count;
  const auto isOnly = [&](std::string_view symbols) { return countOf(runs, symbols) == size; };
  if (countOf(runs, "E") > 0) return "is external floating point, which is not modelled";
  if (countOf(runs, "U") > 0) return "is UTF-8, which is not modelled";
  if (countOf(runs, "NG") > 0) {
    if (!isOnly("NGB0/")) return "mixes N or G with other symbols";
    if (!isOnly("NG")) return "is national-edited, which is not modelled";
    if (2 * size > itemSizeLimit) return fmt::format("is larger than {} bytes", itemSizeLimit);
    format.category = Category::National;
    format.size = 2 * size;
    return std::nullopt;
  }
  const bool isText = countOf(runs, "AX") > 0;
  const uint64_t limit = isText && isOnly("AX9") ? itemSizeLimit : editedSizeLimit;
  if (size > limit) {
    return isOnly("S9VP") ? fmt::format("has more than {} digits", digitLimit)
                          : fmt::format("is larger than {} bytes", limit);
  }
  if (!isText) return describeNumber(spellOut(runs), blankWhenZero, format);
  if (!isOnly("AX9B0/")) return "mixes A or X with symbols that only a number can have";
  format.size = size;
  format.category = isOnly("A")     ? Category::Alphabetic
                    : isOnly("AX9") ? Category::Alphanumeric
                                    : Category::AlphanumericEdited;
  if (format.category == Category::AlphanumericEdited) format.symbols = spellOut(runs);
  return std::nullopt;
}

}  // namespace

std::variant<Format, FormatError> parsePicture(const Clauses& clauses) {
  if (clauses.picture.size() > pictureLengthLimit) {
    return FormatError{fmt::format("a PICTURE is longer than {} characters", pictureLengthLimit)};
  }
  Format format;
  format.picture = upperCase(clauses.picture);
  std::vector<Run> runs;
  Fault fault = readRuns(format.picture, clauses, runs);
  if (!fault) fault = describe(runs, clauses.blankWhenZero, format);
  if (fault) return FormatError{fmt::format("PICTURE {} {}", format.picture, *fault)};
  return format;
}

}  // namespace cobeq::storage

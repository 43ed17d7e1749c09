// The functions on characters and bytes, and those on UTF-8 and UTF-16 text.
#include <algorithm>
#include <bit>
#include <bitset>
#include <vector>

#include "cobeq/base/text.hpp"
#include "intrinsics/family.hpp"

namespace cobeq::core::intrinsics {
namespace {

using storage::Bytes;

Result asciiResult(std::string_view text, const Context& context) {
  return textResult(context.dialect->codePage.encode(text).value_or(""));
}

template <char from, char to>
Result changeCase(Arguments arguments, const Context& context) {
  const bool national = arguments[0].national;
  const std::u32string characters = charactersOf(arguments[0], context);
  Bytes bytes = arguments[0].bytes;
  for (size_t at = 0; at < characters.size(); ++at) {
    if (national && characters[at] >= 128) {
      return outside("has a national character beyond ASCII, whose case is not modelled");
    }
    if (characters[at] < from || characters[at] >= from + 26) continue;
    const auto letter = static_cast<char>(characters[at] - from + to);
    bytes[national ? 2 * at + 1 : at] = national ? letter : context.dialect->codePage.of(letter);
  }
  return textResult(std::move(bytes), national);
}

template <bool leading, bool trailing>
Result trim(Arguments arguments, const Context& context) {
  const std::u32string characters = charactersOf(arguments[0], context);
  const size_t width = arguments[0].national ? 2 : 1;
  if (characters.find_first_not_of(' ') == std::string::npos)
    return textResult("", arguments[0].national);
  const size_t first = leading ? characters.find_first_not_of(' ') : 0;
  const size_t end = trailing ? characters.find_last_not_of(' ') + 1 : characters.size();
  return textResult(arguments[0].bytes.substr(first * width, (end - first) * width),
                    arguments[0].national);
}

/// GnuCOBOL's CHAR and ORD ignore the program's collating sequence.
const std::array<uint8_t, 256>* ordinalsOf(const Context& context) {
  return context.dialect->isIbm() ? context.collation : nullptr;
}

Result character(Arguments arguments, const Context& context) {
  const int64_t ordinal = integerOf(arguments[0]);
  if (ordinal < 1 || ordinal > 256) return outside("is not from 1 to 256");
  int64_t byte = ordinal - 1;
  if (const auto* ordinals = ordinalsOf(context)) {
    byte = std::ranges::find(*ordinals, byte) - ordinals->begin();
    if (byte == 256) return outside("is past the end of the collating sequence");
  }
  return textResult(Bytes(1, static_cast<char>(byte)));
}

Result ordinal(Arguments arguments, const Context& context) {
  if (arguments[0].bytes.empty()) return outside("is empty");
  const auto byte = static_cast<uint8_t>(arguments[0].bytes[0]);
  const auto* ordinals = ordinalsOf(context);
  return integerResult((ordinals != nullptr ? (*ordinals)[byte] : byte) + 1);
}

Result hexOf(Arguments arguments, const Context& context) {
  return asciiResult(upperCase(toHex(arguments[0].bytes)), context);
}

Result hexToCharacters(Arguments arguments, const Context& context) {
  auto bytes = fromHex(context.dialect->codePage.decode(arguments[0].bytes));
  return bytes ? textResult(std::move(*bytes)) : outside("is not pairs of hexadecimal digits");
}

Result bitOf(Arguments arguments, const Context& context) {
  std::string bits;
  for (const char byte : arguments[0].bytes) bits += std::bitset<8>(byte).to_string();
  return asciiResult(bits, context);
}

Result bitsToCharacters(Arguments arguments, const Context& context) {
  const std::string bits = context.dialect->codePage.decode(arguments[0].bytes);
  if (bits.size() % 8 != 0 || bits.find_first_not_of("01") != std::string::npos) {
    return outside("is not groups of eight binary digits");
  }
  Bytes bytes;
  for (size_t at = 0; at < bits.size(); at += 8) {
    bytes += static_cast<char>(std::bitset<8>(bits, at, 8).to_ulong());
  }
  return textResult(std::move(bytes));
}

/// The name by which iconv knows the CCSID in the second argument, or the dialect's code page.
std::string encodingOf(Arguments arguments, const Context& context) {
  const storage::CodePage& page = context.dialect->codePage;
  if (arguments.size() < 2) return page.isEbcdic ? "IBM" + page.name : page.name;
  const int64_t ccsid = integerOf(arguments[1]);
  return ccsid == 1208 ? "UTF-8" : (ccsid < 100 ? "IBM0" : "IBM") + std::to_string(ccsid);
}

template <bool toNational>
Result convert(Arguments arguments, const Context& context) {
  if (arguments[0].national == toNational) return outside("is already of the class asked for");
  const std::string encoding = encodingOf(arguments, context);
  auto bytes = convertEncoding(arguments[0].bytes, toNational ? encoding : "UTF-16BE",
                               toNational ? "UTF-16BE" : encoding);
  if (!bytes) return outside("has a character, or is a code page, that cannot be converted");
  return textResult(std::move(*bytes), toNational);
}

/// Where each character of UTF-8 or UTF-16 text starts, and last where the valid text ends.
std::vector<size_t> characterStarts(const IntrinsicValue& text) {
  std::vector<size_t> starts{0};
  for (size_t at = 0; at < text.bytes.size(); starts.push_back(at)) {
    const auto lead = static_cast<uint8_t>(text.bytes[at]);
    const size_t width =
        text.national ? (lead >> 2 == 0x36 ? 4 : 2) : std::max(1, std::countl_one(lead));
    const std::string_view encoded = std::string_view(text.bytes).substr(at, width);
    const bool isPlain = text.national ? lead >> 3 != 0x1B && encoded.size() == 2 : lead < 0x80;
    if (!isPlain && !convertEncoding(encoded, text.national ? "UTF-16BE" : "UTF-8", "UTF-32BE")) {
      break;
    }
    at += width;
  }
  return starts;
}

Result reverse(Arguments arguments, const Context&) {
  const Bytes& bytes = arguments[0].bytes;
  if (!arguments[0].national) return textResult(Bytes(bytes.rbegin(), bytes.rend()));
  const std::vector<size_t> starts = characterStarts(arguments[0]);
  if (starts.back() != bytes.size()) return outside("is not valid Unicode");
  Bytes reversed;
  for (size_t index = starts.size() - 1; index > 0; --index) {
    reversed.append(bytes, starts[index - 1], starts[index] - starts[index - 1]);
  }
  return textResult(std::move(reversed), true);
}

Result unicodeValid(Arguments arguments, const Context&) {
  const size_t end = characterStarts(arguments[0]).back();
  if (end == arguments[0].bytes.size()) return integerResult(0);
  return integerResult(end / (arguments[0].national ? 2 : 1) + 1);
}

enum class Question : uint8_t { Length, Position, Width, Supplementary, Substring };

template <Question question>
Result ofUnicode(Arguments arguments, const Context&) {
  const IntrinsicValue& text = arguments[0];
  const std::vector<size_t> starts = characterStarts(text);
  if (starts.back() != text.bytes.size()) return outside("is not valid Unicode");
  const auto count = static_cast<int64_t>(starts.size()) - 1;
  if (question == Question::Length) return integerResult(count);
  if (question == Question::Supplementary) {
    const auto wide = std::ranges::adjacent_find(starts, [](auto a, auto b) { return b - a == 4; });
    return integerResult(wide == starts.end() ? 0 : *wide / (text.national ? 2 : 1) + 1);
  }
  const int64_t first = integerOf(arguments[1]);
  const bool exists = first >= 1 && first <= count;
  if (question == Question::Position) return integerResult(exists ? starts[first - 1] + 1 : 0);
  if (question == Question::Width) {
    return integerResult(exists ? starts[first] - starts[first - 1] : 0);
  }
  const int64_t length = integerOf(arguments[2]);
  if (!exists || length < 0 || length > count - first + 1) return outside("is past the text's end");
  const size_t start = starts[first - 1];
  return textResult(text.bytes.substr(start, starts[first - 1 + length] - start), text.national);
}

}  // namespace

std::span<const Intrinsic> textFunctions() {
  constexpr ResultKind text = ResultKind::Text;
  constexpr ResultKind integer = ResultKind::Integer;
  static constexpr Intrinsic table[] = {
      {"BIT-OF", text, 1, 1, "T", bitOf},
      {"BIT-TO-CHAR", text, 1, 1, "T", bitsToCharacters},
      {"CHAR", text, 1, 1, "I", character},
      {"DISPLAY-OF", text, 1, 2, "TI", convert<false>},
      {"HEX-OF", text, 1, 1, "T", hexOf},
      {"HEX-TO-CHAR", text, 1, 1, "T", hexToCharacters},
      {"LOWER-CASE", text, 1, 1, "T", changeCase<'A', 'a'>},
      {"NATIONAL-OF", text, 1, 2, "TI", convert<true>},
      {"ORD", integer, 1, 1, "T", ordinal},
      {"REVERSE", text, 1, 1, "T", reverse},
      {"TRIM", text, 1, 1, "T", trim<true, true>},
      {"TRIM-LEADING", text, 1, 1, "T", trim<true, false>},
      {"TRIM-TRAILING", text, 1, 1, "T", trim<false, true>},
      {"ULENGTH", integer, 1, 1, "T", ofUnicode<Question::Length>},
      {"UPOS", integer, 2, 2, "TI", ofUnicode<Question::Position>},
      {"UPPER-CASE", text, 1, 1, "T", changeCase<'a', 'A'>},
      {"USUBSTR", text, 3, 3, "TI", ofUnicode<Question::Substring>},
      {"USUPPLEMENTARY", integer, 1, 1, "T", ofUnicode<Question::Supplementary>},
      {"UVALID", integer, 1, 1, "T", unicodeValid},
      {"UWIDTH", integer, 2, 2, "TI", ofUnicode<Question::Width>},
  };
  return table;
}

}  // namespace cobeq::core::intrinsics

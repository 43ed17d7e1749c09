#include "cobeq/front/storage/dialect.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "cobeq/base/text.hpp"

namespace cobeq::storage {
namespace {

constexpr uint8_t ebcdicSubstitute = 0x3F;

char32_t characterAt(std::string_view utf32, size_t index) {
  char32_t character = 0;
  for (const char byte : utf32.substr(4 * index, 4)) {
    character = character << 8 | static_cast<uint8_t>(byte);
  }
  return character;
}

std::optional<CodePage> loadCodePage(const std::string& name, const std::string& iconvName) {
  Bytes everyByte(256, '\0');
  std::iota(everyByte.begin(), everyByte.end(), '\0');
  const auto utf32 = convertEncoding(everyByte, iconvName, "UTF-32BE");
  if (!utf32 || utf32->size() != 4 * everyByte.size()) return std::nullopt;
  CodePage page{.name = name};
  page.fromAscii.fill(ebcdicSubstitute);
  for (size_t byte = 0; byte < 256; ++byte) {
    const char32_t character = characterAt(*utf32, byte);
    page.toUnicode[byte] = character;
    if (character < 128) page.fromAscii[character] = static_cast<uint8_t>(byte);
  }
  page.isEbcdic = page.of('0') == 0xF0;
  return page;
}

CodePage builtInCodePage(std::string_view name) {
  const auto page = findCodePage(name);
  assert(page && "the C library's iconv lacks a code page");
  return page.value_or(CodePage{});
}

}  // namespace

std::optional<Bytes> CodePage::encode(std::string_view utf8) const {
  Bytes bytes;
  bytes.reserve(utf8.size());
  for (const char ascii : utf8) {
    if (static_cast<uint8_t>(ascii) >= 128) break;
    if (toUnicode[of(ascii)] != static_cast<char32_t>(ascii)) return std::nullopt;
    bytes.push_back(static_cast<char>(of(ascii)));
  }
  if (bytes.size() == utf8.size()) return bytes;
  const auto rest = convertEncoding(utf8.substr(bytes.size()), "UTF-8", "UTF-32BE");
  if (!rest) return std::nullopt;
  for (size_t index = 0; index < rest->size() / 4; ++index) {
    const auto* const found = std::ranges::find(toUnicode, characterAt(*rest, index));
    if (found == toUnicode.end()) return std::nullopt;
    bytes.push_back(static_cast<char>(found - toUnicode.begin()));
  }
  return bytes;
}

std::string CodePage::decode(ByteView bytes) const {
  std::string text;
  text.reserve(bytes.size());
  for (const char byte : bytes) {
    const char32_t character = toUnicode[static_cast<uint8_t>(byte)];
    if (character >= 128) break;
    text.push_back(static_cast<char>(character));
  }
  if (text.size() == bytes.size()) return text;
  const std::string iconvName = isEbcdic ? "IBM" + name : name;
  return text + convertEncoding(bytes.substr(text.size()), iconvName, "UTF-8").value_or("");
}

std::optional<CodePage> findCodePage(std::string_view name) {
  std::string word = upperCase(name);
  std::erase_if(word, [](char c) { return c == '-' || c == '_'; });
  if (word == "LATIN1" || word == "ISO88591") return loadCodePage("latin1", "latin1");
  for (const std::string_view prefix : {"IBM", "CP", "CCSID"}) {
    if (word.starts_with(prefix)) word.erase(0, prefix.size());
  }
  if (!allDigits(word)) return std::nullopt;
  word.erase(0, word.find_first_not_of('0'));
  if (word.size() < 3) word.insert(0, 3 - word.size(), '0');
  auto page = loadCodePage(word, "IBM" + word);
  if (!page || !page->isEbcdic) return std::nullopt;
  return page;
}

Bytes toLatin1(const CodePage& codePage, ByteView bytes) {
  constexpr uint8_t highValue = 0xFF;
  Bytes result(bytes);
  for (char& byte : result) {
    const char32_t character = codePage.toUnicode[static_cast<uint8_t>(byte)];
    if (static_cast<uint8_t>(byte) == highValue || character > highValue) continue;
    // The character that Latin-1 has at HIGH-VALUE trades places with it.
    byte = static_cast<char>(character == highValue ? codePage.toUnicode[highValue] : character);
  }
  return result;
}

Dialect ibmDialect() {
  static const CodePage page = builtInCodePage("037");
  return {.compiler = Compiler::Ibm, .codePage = page};
}

Dialect gnuCobolDialect() {
  static const CodePage page = builtInCodePage("latin1");
  return {.compiler = Compiler::GnuCobol, .codePage = page};
}

}  // namespace cobeq::storage

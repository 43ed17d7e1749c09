#include "gnucobol/compile/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <map>
#include <set>

#include "cobeq/base/text.hpp"

namespace cobeq::harness::gnucobol {
namespace {

bool isSpace(char character) { return character == ' ' || character == '\t'; }

bool isSeparator(std::string_view text, size_t at) {
  if (text[at] == '(' || text[at] == ')') return true;
  return text[at] == '.' && (at + 1 == text.size() || isSpace(text[at + 1]));
}

size_t endOfWord(std::string_view text, size_t at) {
  if (isSeparator(text, at)) return at + 1;
  for (; at < text.size() && !isSpace(text[at]) && !isSeparator(text, at); ++at) {
    if (text[at] != '\'' && text[at] != '"') continue;
    at = text.find(text[at], at + 1);
    if (at == std::string_view::npos) return text.size();
  }
  return at;
}

}  // namespace

bool Word::is(std::string_view upper) const {
  return std::ranges::equal(text, upper, [](char written, char wanted) {
    return std::toupper(static_cast<unsigned char>(written)) == wanted;
  });
}

bool startsAt(const Listing& listing, size_t at, std::initializer_list<std::string_view> words) {
  return std::ranges::all_of(
      words, [&](std::string_view word) { return at < listing.size() && listing[at++].is(word); });
}

bool isAnyAt(const Listing& listing, size_t at, std::initializer_list<std::string_view> words) {
  return at < listing.size() &&
         std::ranges::any_of(words, [&](std::string_view word) { return listing[at].is(word); });
}

bool isExecAt(const Listing& listing, size_t at) {
  return isAnyAt(listing, at, {"EXEC", "EXECUTE"}) &&
         isAnyAt(listing, at + 1, {"SQL", "CICS", "DLI"});
}

size_t findWords(const Listing& listing, size_t from,
                 std::initializer_list<std::string_view> words) {
  while (from < listing.size() && !startsAt(listing, from, words)) ++from;
  return std::min(from, listing.size());
}

void appendWords(Listing& listing, std::string_view text, const source::File* file, uint32_t line) {
  for (size_t at = 0; at < text.size();) {
    if (isSpace(text[at])) {
      ++at;
      continue;
    }
    const size_t end = endOfWord(text, at);
    listing.push_back(
        {std::string(text.substr(at, end - at)), file, line, at == 0 || isSpace(text[at - 1])});
    at = end;
  }
}

std::string toLatin1(std::string_view utf8) {
  std::string latin1;
  latin1.reserve(utf8.size());
  for (size_t at = 0; at < utf8.size(); ++at) {
    const auto byte = static_cast<uint8_t>(utf8[at]);
    if (byte < 0x80) {
      latin1 += utf8[at];
    } else if ((byte == 0xC2 || byte == 0xC3) && at + 1 < utf8.size()) {
      latin1 += static_cast<char>(byte << 6 | (utf8[at + 1] & 0x3F));
    } else if (byte >= 0xC0) {
      latin1 += '?';
    }
  }
  return latin1;
}

std::string fromLatin1(std::string_view latin1) {
  return convertEncoding(latin1, "ISO-8859-1", "UTF-8").value_or("");
}

Preprocessed print(const Listing& listing) {
  Preprocessed result;
  std::map<const source::File*, size_t> numbers;
  const source::File* file = nullptr;
  uint32_t line = 0;
  for (const Word& word : listing) {
    // cobc reads some pairs of words as one, across line ends but not across a directive.
    if (word.file != nullptr && (word.file != file || word.line < line)) {
      const auto [number, isNew] = numbers.emplace(word.file, numbers.size());
      if (isNew) result.files.push_back(word.file);
      if (!result.text.empty()) result.text += '\n';
      result.text += fmt::format("#line {} \"f{}\"\n ", word.line, number->second);
      file = word.file;
      line = word.line;
    }
    for (; word.file != nullptr && line < word.line; ++line) result.text += "\n ";
    if (word.spaced) result.text += ' ';
    result.text += word.text;
    if (word.file == nullptr || word.text == ".") result.text += ' ';
  }
  result.text += '\n';
  return result;
}

Diagnostics errorsIn(const std::string& messages, const Preprocessed& preprocessed) {
  constexpr std::string_view marker = ": error: ";
  Diagnostics errors;
  std::set<std::string> seen;
  for (const std::string& text : splitWords(messages, "\n")) {
    const size_t at = text.find(marker);
    if (at == std::string::npos || !seen.insert(text).second) continue;
    Diagnostic error{.message = "cobc: " + fromLatin1(text.substr(at + marker.size()))};
    size_t number = 0;
    uint32_t line = 0;
    if (std::sscanf(text.c_str(), "f%zu:%u", &number, &line) == 2 &&
        number < preprocessed.files.size()) {
      const source::File& file = *preprocessed.files[number];
      error.position = {file.path.string(), line};
      if (line >= 1 && line <= file.lineCount()) error.sourceLine = file.line(line);
    }
    errors.push_back(std::move(error));
  }
  return errors;
}

}  // namespace cobeq::harness::gnucobol

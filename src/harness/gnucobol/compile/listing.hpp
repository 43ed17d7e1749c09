// A source after COPY and REPLACE, as a list of words that can be edited and handed to cobc.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/front/source/sources.hpp"

namespace cobeq::harness::gnucobol {

/// A word, a literal, a parenthesis or a separator period; or all the text of one insertion.
struct Word {
  std::string text;                    ///< In Latin-1, and in the case that it was written in.
  const source::File* file = nullptr;  ///< Null for an insertion, which joins the line before it.
  uint32_t line = 0;
  bool spaced = true;
  /// Its place among the source file's tokens, if that is known.
  std::optional<uint32_t> token;

  /// In any letter case.
  bool is(std::string_view upper) const;
};

using Listing = std::vector<Word>;

/// Whether `words` stand in the listing from `at` on.
bool startsAt(const Listing& listing, size_t at, std::initializer_list<std::string_view> words);
/// Whether the word at `at` is one of `words`.
bool isAnyAt(const Listing& listing, size_t at, std::initializer_list<std::string_view> words);
bool isExecAt(const Listing& listing, size_t at);
/// The first such place from `from` on; else the listing's size.
size_t findWords(const Listing& listing, size_t from,
                 std::initializer_list<std::string_view> words);

/// Appends the words of one line of preprocessed text.
void appendWords(Listing& listing, std::string_view text, const source::File* file, uint32_t line);

/// A character that Latin-1 lacks becomes `?`, so that columns stay where they are.
std::string toLatin1(std::string_view utf8);
std::string fromLatin1(std::string_view latin1);

/// The text of a `.i` file, which cobc compiles without preprocessing it again.
struct Preprocessed {
  std::string text;
  std::vector<const source::File*> files;  ///< The text calls them `f0`, `f1`, ...
};

Preprocessed print(const Listing& listing);

/// The errors among what cobc said about `preprocessed`, at the user's files and lines.
Diagnostics errorsIn(const std::string& messages, const Preprocessed& preprocessed);

}  // namespace cobeq::harness::gnucobol

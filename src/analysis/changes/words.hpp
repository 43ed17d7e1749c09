// The lines of an outline as words, and what can be told from their text.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cobeq/formats/outline.hpp"

namespace cobeq::analysis::outlining {

/// Numbers the words of both versions, from 1. It keeps views of their text.
class Vocabulary {
 public:
  uint32_t numberOf(std::string_view word);
  std::string_view word(uint32_t number) const { return words_[number]; }
  size_t size() const { return words_.size(); }

 private:
  std::unordered_map<std::string_view, uint32_t> numbers_;
  std::vector<std::string_view> words_{""};
};

struct WordedLine {
  std::string_view text;  ///< Without its leading spaces.
  std::vector<uint32_t> words;
  uint32_t parent = 0;    ///< The line that it is nested in, or `unpaired`.
  uint32_t declared = 0;  ///< The name that a data entry declares; 0 for FILLER.
};

struct WordedPart {
  const formats::OutlinePart* part = nullptr;
  uint32_t name = 0;
  std::vector<uint32_t> section;
  std::vector<WordedLine> lines;
};

WordedPart wordedPart(const formats::OutlinePart& part, Vocabulary& vocabulary);

/// Names, literals with their quotes, and signs.
std::vector<std::string_view> wordsOfLine(std::string_view text);

/// Empty for a FILLER.
std::string_view nameInEntry(std::string_view entry);

/// Where the VALUE clause of a data entry starts, and its value; both at the end if it has none.
struct ValueClause {
  size_t clause = 0;
  size_t value = 0;
};
ValueClause valueClauseOf(std::string_view entry);

}  // namespace cobeq::analysis::outlining

// Replacing text words, for COPY's REPLACING phrase and the REPLACE statement.
#pragma once

#include <span>
#include <vector>

#include "copy/reading.hpp"

namespace cobeq::source {

enum class Part : uint8_t { Whole, Leading, Trailing };

struct Replacement {
  Part part = Part::Whole;
  std::vector<Token> from;  ///< Not empty, and without separator commas.
  std::vector<Token> to;
};

inline bool isSeparator(const Token& word) { return word.isSymbol(",") || word.isSymbol(";"); }

/// Moves `words` to the end of `out`. At each word the first replacement that matches is made,
/// and what it puts is not looked at again.
void replace(Reading& reading, std::span<const Replacement> replacements, std::span<Token> words,
             std::vector<Token>& out);

}  // namespace cobeq::source

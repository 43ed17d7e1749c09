// What a reviewer types: COBOL, in which the pages' names, words and amounts may stand.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::ledger {

struct TypedPiece {
  /// Other is what must stay as it is: a comment, an EXEC block, a literal with a prefix.
  enum class Kind : uint8_t { Space, Word, Number, Literal, Symbol, Other };
  enum class Place : uint8_t { Open, Subscript, Arguments };

  Kind kind = Kind::Other;
  std::string text;
  Place place = Place::Open;
};

/// Joined, they are the text again.
std::vector<TypedPiece> piecesOfTyped(std::string_view text);

/// Plain COBOL stays as it is. Throws an InputError at `option` for what could mean two things.
std::string cobolOfTyped(const analysis::Decision& decision, std::string_view text,
                         const std::string& option);

}  // namespace cobeq::ledger

// Data references as text, for keys and the configuration: `AMOUNT OF CLAIM-IN`, `RATE(2, 5)`.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::program {

struct Reference {
  ItemId item;
  /// From 1, outermost first: one for each table that the item is in, or none at all.
  std::vector<uint32_t> subscripts;
  uint32_t offset = 0;  ///< In the item's region, with all tables at their maximum.
};

struct ReferenceError {
  enum class Kind : uint8_t { Malformed, Unknown, Ambiguous, BadSubscript };
  Kind kind = Kind::Unknown;
  std::string message;
  std::string advice;  ///< The nearest name, or the references that are unambiguous.
};

/// Takes any letter case, OF or IN, and commas or spaces between subscripts. Looks among the items
/// of `unit`, and among those of the other units only if that has none of the name.
std::variant<Reference, ReferenceError> findReference(const Program& program, std::string_view text,
                                                      UnitId unit = UnitId(0));

/// The item's name, qualified only as far as its unit needs, with any subscripts. An item without
/// a name is `FILLER`.
std::string referenceText(const Program& program, ItemId item,
                          std::span<const uint32_t> subscripts = {});

/// The item and those of its groups that have an OCCURS clause, outermost first.
std::vector<ItemId> tablesOf(const Program& program, ItemId item);

/// The paragraphs and sections of `unit` that `NAME` or `NAME OF SECTION` can mean, in any case.
std::vector<ParagraphId> findParagraphs(const Program& program, std::string_view text,
                                        UnitId unit = UnitId(0));

}  // namespace cobeq::program

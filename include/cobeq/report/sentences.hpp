// A rule's conditions and actions as English, for a reader who knows no COBOL.
//
// Where a value or a test stands for a COBOL name, that name follows as an aside in brackets:
// `avgBalance is less than 1500.00 [WS-BASIC-MINIMUM]`.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::report {

/// What a decision's COBOL names stand for.
struct Glossary {
  using Meanings = std::map<std::string, std::string, std::less<>>;

  Meanings keys;        ///< Of the fields that have an alias.
  Meanings constants;   ///< Their values.
  Meanings conditions;  ///< The test of each 88-level.
  formats::Trees trees;
  /// For a path condition that ends in AT END or INVALID KEY: its statement, or nothing if several
  /// have it.
  std::map<std::vector<std::string>, std::string> statements;

  /// Text, if the inventory has no tree of it.
  formats::Tree treeOf(std::string_view cobol) const;
  /// Values, if the inventory has its meaning.
  formats::Tree meaningOf(std::string_view conditionName) const;
};

Glossary glossaryOf(const formats::Suite& suite, const formats::Inventory& inventory);

/// Any text that names fields, with their keys and with the values of constants.
std::string namesInWords(const Glossary& glossary, std::string_view cobol);
std::string valueInWords(const Glossary& glossary, const formats::Tree& value);
std::string conditionInWords(const Glossary& glossary, const formats::Tree& condition);
std::string actionInWords(const Glossary& glossary, const formats::Tree& statement);
/// These four take texts of the inventory, and word their trees.
std::string conditionInWords(const Glossary& glossary, std::string_view cobol);
/// A path condition. Neighbours that test the same thing become one: `age is at least 18 and at
/// most 64`. One that the next implies is left out. An `or` is in parentheses unless each line
/// `standsAlone`.
std::vector<std::string> conditionsInWords(const Glossary& glossary,
                                           std::span<const std::string> when,
                                           bool standsAlone = false);
std::string actionInWords(const Glossary& glossary, std::string_view statement);
/// `Do nothing` if there is no statement.
std::vector<std::string> actionsInWords(const Glossary& glossary,
                                        std::span<const std::string> then);

/// Parts that alternate: text, an aside with the space before it, text, and so on.
std::vector<std::string> splitAtAsides(std::string_view words);
std::string withoutAsides(std::string_view words);

}  // namespace cobeq::report

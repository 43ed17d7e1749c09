// A condition in words, with what a table needs to put it in a column.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/report/sentences.hpp"

namespace cobeq::report {

/// Each is beside its opposite.
enum class Relation : uint8_t { Is, IsNot, Below, AtLeast, Above, AtMost };

inline Relation oppositeOf(Relation relation) {
  return static_cast<Relation>(static_cast<uint8_t>(relation) ^ 1U);
}
/// 1 for a lower bound, -1 for an upper one, and else 0.
int directionOf(Relation relation);

struct Comparison {
  std::string subject;
  Relation relation = Relation::Is;
  std::string object;
  std::string value;  ///< The literal that the object is, or is a constant for.
  std::string cobolSubject;
};

/// `at least 18`.
std::string predicateOf(const Comparison& comparison);

/// A condition in words. Only a single test has a `comparison`.
struct Clause {
  std::string words;
  std::optional<Comparison> comparison;
  std::string_view joinedBy;       ///< `and` or `or`, if it has several parts.
  std::vector<std::string> names;  ///< Of the items that it reads. Only `addClauses` gives them.
};

void addNames(const Glossary& glossary, const formats::Tree& tree, std::vector<std::string>& names);
/// Adds one for each part that must hold.
void addClauses(const Glossary& glossary, const formats::Tree& condition, bool holds,
                std::vector<Clause>& clauses);
/// An AT END or INVALID KEY of that statement, or its NOT form, with the name of the file.
std::optional<Clause> outcomeOfFile(std::string_view statement, std::string_view outcome);

}  // namespace cobeq::report

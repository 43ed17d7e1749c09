// Conditions as English, with each NOT carried down to the tests that it turns over.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/report/sentences.hpp"
#include "wording/pieces.hpp"

namespace cobeq::report {
namespace {

/// Each is beside its opposite.
enum class Relation : uint8_t { Is, IsNot, Below, AtLeast, Above, AtMost };

Relation oppositeOf(Relation relation) {
  return static_cast<Relation>(static_cast<uint8_t>(relation) ^ 1U);
}

struct Comparison {
  std::string subject;
  Relation relation = Relation::Is;
  std::string object;
};

/// A condition in words. Only a single test has a `comparison`.
struct Clause {
  std::string words;
  std::optional<Comparison> comparison;
  std::string_view joinedBy;  ///< `and` or `or`, if it has several parts.
};

std::string predicateOf(const Comparison& comparison) {
  constexpr std::array<std::string_view, 6> words{"",          "not ",       "less than ",
                                                  "at least ", "more than ", "at most "};
  return std::string(words.at(static_cast<size_t>(comparison.relation))) + comparison.object;
}

Clause clauseOf(Comparison comparison, bool holds) {
  if (!holds) comparison.relation = oppositeOf(comparison.relation);
  std::string words = comparison.subject + " is " + predicateOf(comparison);
  return {std::move(words), std::move(comparison)};
}

std::optional<Clause> comparisonIn(const Glossary& glossary, Pieces pieces, bool holds) {
  constexpr std::array<std::string_view, 6> signs{"=", "<>", "<", ">=", ">", "<="};
  const auto sign = std::ranges::find_first_of(pieces, signs);
  if (sign == pieces.end() || sign == pieces.begin()) return std::nullopt;
  const bool isNegated = *(sign - 1) == "NOT";
  const auto names = [&](Pieces side) { return namesInWords(glossary, join(side, " ")); };
  return clauseOf({names({pieces.begin(), sign - (isNegated ? 1 : 0)}),
                   static_cast<Relation>(std::ranges::find(signs, *sign) - signs.begin()),
                   names({sign + 1, pieces.end()})},
                  holds != isNegated);
}

std::optional<Clause> classTestIn(const Glossary& glossary, Pieces pieces, bool holds) {
  const std::vector<Pieces> sides = splitAt(pieces, "IS");
  if (sides.size() != 2 || sides[1].empty()) return std::nullopt;
  const std::string& name = sides[1].back();
  const std::string kind = name == "NUMERIC"            ? "a valid number"
                           : name == "ALPHABETIC"       ? "all letters or spaces"
                           : name == "ALPHABETIC-UPPER" ? "all capitals or spaces"
                           : name == "ALPHABETIC-LOWER" ? "all small letters or spaces"
                                                        : "of the class " + name;
  return Clause{fmt::format("{} is {}{}", namesInWords(glossary, join(sides[0], " ")),
                            holds == (sides[1].front() != "NOT") ? "" : "not ", kind)};
}

std::optional<Clause> phraseIn(Pieces pieces, bool holds) {
  static const std::map<std::string_view, std::pair<const char*, const char*>> phrases{
      {"ON SIZE ERROR",
       {"the result does not fit its field, or the divisor is zero", "the result fits its field"}},
      {"ON OVERFLOW", {"the text does not fit", "the text fits"}},
      {"ON EXCEPTION", {"the request fails", "the request does not fail"}},
      {"AT END", {"there are no more records", "a record is read"}},
      {"INVALID KEY", {"the key is missing, repeated or out of order", "the key is accepted"}},
      {"AT END-OF-PAGE", {"the page is full", "the page is not full"}},
      {"NO EARLIER WHEN", {"no earlier case applies", "an earlier case applies"}},
      {"TRUE", {"always", "never"}},
      {"FALSE", {"never", "always"}}};
  if (const auto found = phrases.find(join(pieces, " ")); found != phrases.end()) {
    return Clause{holds ? found->second.first : found->second.second};
  }
  if (!holds || pieces.size() < 4 || pieces.front() != "SEARCH") return std::nullopt;
  return Clause{
      fmt::format("no row of {} matches", join(pieces.subspan(1, pieces.size() - 3), " "))};
}

/// An 88-level, perhaps qualified or with subscripts.
Clause conditionNameIn(const Glossary& glossary, Pieces pieces, bool holds) {
  const std::string whole = join(pieces, " ");
  const auto meaning = glossary.conditions.find(whole.substr(0, whole.find_first_of(" (")));
  const std::vector<std::string> test =
      piecesOf(meaning == glossary.conditions.end() ? "" : meaning->second);
  const std::vector<Pieces> sides = splitAt(test, "=");
  if (sides.size() != 2) {
    return {namesInWords(glossary, whole) + (holds ? " holds" : " does not hold")};
  }
  std::vector<std::string> values;
  for (const Pieces value : splitAt(sides[1], "OR")) {
    const std::vector<Pieces> ends = splitAt(value, "THRU");
    const std::string low = namesInWords(glossary, join(ends.front(), " "));
    values.push_back(ends.size() == 1 ? low
                                      : fmt::format("{} to {}", low,
                                                    namesInWords(glossary, join(ends[1], " "))));
  }
  const std::string subscripts = whole.substr(std::min(whole.find('('), whole.size()));
  const std::string subject = namesInWords(glossary, join(sides[0], " ") + subscripts);
  if (values.size() == 1) {
    if (splitAt(sides[1], "THRU").size() > 1) values[0].insert(0, "from ");
    return clauseOf({subject, Relation::Is, fmt::format("{} [{}]", values[0], meaning->first)},
                    holds);
  }
  return {fmt::format("{} is {} of {} [{}]", subject, holds ? "one" : "none", join(values, ", "),
                      meaning->first)};
}

bool haveOneSubject(const Clause& a, const Clause& b) {
  return a.comparison && b.comparison && a.comparison->subject == b.comparison->subject;
}

/// Parts that follow each other with the same subject name it once.
Clause joinedClauses(const std::vector<Clause>& parts, std::string_view word) {
  Clause whole{.joinedBy = word};
  for (size_t at = 0; at < parts.size(); ++at) {
    const Clause& part = parts[at];
    if (at > 0) whole.words += fmt::format(" {} ", word);
    if (at > 0 && part.comparison && haveOneSubject(parts[at - 1], part)) {
      whole.words += predicateOf(*part.comparison);
    } else {
      const bool mixes = !part.joinedBy.empty() && part.joinedBy != word;
      whole.words += mixes ? "(" + part.words + ")" : part.words;
    }
  }
  return whole;
}

Clause clauseIn(const Glossary& glossary, Pieces pieces, bool holds) {
  if (pieces.empty()) return {};
  for (const std::string_view word : {"OR", "AND"}) {
    const std::vector<Pieces> runs = splitAt(pieces, word);
    if (runs.size() == 1) continue;
    std::vector<Clause> parts;
    parts.reserve(runs.size());
    for (const Pieces run : runs) parts.push_back(clauseIn(glossary, run, holds));
    return joinedClauses(parts, (word == "OR") == holds ? "or" : "and");
  }
  const std::string& first = pieces.front();
  if (first == "NOT") return clauseIn(glossary, pieces.subspan(1), !holds);
  if (pieces.size() == 1 && first.starts_with('(') && first.ends_with(')')) {
    return clauseIn(glossary, piecesOf(first.substr(1, first.size() - 2)), holds);
  }
  if (auto clause = phraseIn(pieces, holds)) return *clause;
  if (auto clause = comparisonIn(glossary, pieces, holds)) return *clause;
  if (auto clause = classTestIn(glossary, pieces, holds)) return *clause;
  return conditionNameIn(glossary, pieces, holds);
}

int directionOf(Relation relation) {
  if (relation == Relation::Is || relation == Relation::IsNot) return 0;
  return relation == Relation::Below || relation == Relation::AtMost ? -1 : 1;
}

/// Of two tests of one subject, and only where their objects are values.
bool impliesEarlier(const Comparison& later, const Comparison& earlier) {
  const std::string value = withoutAsides(later.object);
  const std::string earlierValue = withoutAsides(earlier.object);
  const std::optional<Decimal> number = Decimal::parse(value);
  const std::optional<Decimal> earlierNumber = Decimal::parse(earlierValue);
  if (later.relation == Relation::Is && earlier.relation == Relation::IsNot) {
    if (number && earlierNumber) return *number != *earlierNumber;
    return value.starts_with('\'') && earlierValue.starts_with('\'') && value != earlierValue;
  }
  const int direction = directionOf(later.relation);
  if (!number || !earlierNumber || direction == 0 || direction != directionOf(earlier.relation)) {
    return false;
  }
  return direction < 0 ? *number < *earlierNumber : *number > *earlierNumber;
}

/// Two ends of a range, or two values that the subject has not.
bool goTogether(const Clause& a, const Clause& b) {
  if (!a.comparison || !b.comparison || !haveOneSubject(a, b)) return false;
  const Relation first = a.comparison->relation;
  const Relation second = b.comparison->relation;
  return directionOf(first) * directionOf(second) < 0 ||
         (first == Relation::IsNot && second == Relation::IsNot);
}

}  // namespace

std::string conditionInWords(const Glossary& glossary, std::string_view cobol) {
  return clauseIn(glossary, piecesOf(cobol), true).words;
}

std::vector<std::string> conditionsInWords(const Glossary& glossary,
                                           std::span<const std::string> when) {
  std::vector<Clause> clauses;
  for (const std::string& cobol : when) {
    Clause clause = clauseIn(glossary, piecesOf(cobol), true);
    const auto implies = [&](const Clause& earlier) {
      return clause.comparison && earlier.comparison && haveOneSubject(clause, earlier) &&
             impliesEarlier(*clause.comparison, *earlier.comparison);
    };
    while (!clauses.empty() && implies(clauses.back())) clauses.pop_back();
    clauses.push_back(std::move(clause));
  }
  std::vector<std::string> lines;
  for (auto first = clauses.begin(); first != clauses.end();) {
    auto end = first + 1;
    while (end != clauses.end() && goTogether(*(end - 1), *end)) ++end;
    std::vector<Clause> run(first, end);
    if (run.size() == 2 && run[1].comparison && directionOf(run[1].comparison->relation) > 0) {
      std::swap(run[0], run[1]);
    }
    // Beside other conditions, an `or` must not seem to reach over them.
    const bool standsAlone = clauses.size() == 1;
    lines.push_back(standsAlone ? run[0].words : joinedClauses(run, "and").words);
    first = end;
  }
  return lines;
}

}  // namespace cobeq::report

// Conditions as English, with each NOT carried down to the tests that it turns over.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "wording/clauses.hpp"

namespace cobeq::report {
namespace {

using formats::Tree;
using formats::TreeKind;

Clause clauseOf(Comparison comparison, bool holds) {
  if (!holds) comparison.relation = oppositeOf(comparison.relation);
  std::string words = comparison.subject + " is " + predicateOf(comparison);
  return {std::move(words), std::move(comparison)};
}

Clause comparisonOf(const Glossary& glossary, const Tree& relation, bool holds) {
  const auto& signs = formats::relationSigns;
  const std::string object = toCobol(relation.parts[1]);
  const auto constant = glossary.constants.find(object);
  return clauseOf({valueInWords(glossary, relation.parts[0]),
                   static_cast<Relation>(std::ranges::find(signs, relation.text) - signs.begin()),
                   namesInWords(glossary, object),
                   constant == glossary.constants.end() ? object : constant->second,
                   toCobol(relation.parts[0])},
                  holds);
}

Clause classTestOf(const Glossary& glossary, const Tree& test, bool holds) {
  const std::string& name = test.text;
  const std::string kind = name == "NUMERIC"            ? "a valid number"
                           : name == "ALPHABETIC"       ? "all letters or spaces"
                           : name == "ALPHABETIC-UPPER" ? "all capitals or spaces"
                           : name == "ALPHABETIC-LOWER" ? "all small letters or spaces"
                                                        : "of the class " + name;
  return {
      fmt::format("{} is {}{}", valueInWords(glossary, test.parts[0]), holds ? "" : "not ", kind)};
}

Clause unexplained(const Glossary& glossary, const Tree& condition, bool holds) {
  return {valueInWords(glossary, condition) + (holds ? " holds" : " does not hold")};
}

Clause outcomeOf(const Glossary& glossary, const Tree& outcome, bool holds) {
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
  if (!outcome.parts.empty())
    return {fmt::format("{} row of {} matches", holds ? "no" : "a", toCobol(outcome.parts))};
  const auto found = phrases.find(outcome.text);
  if (found == phrases.end()) return unexplained(glossary, outcome, holds);
  return {holds ? found->second.first : found->second.second};
}

/// An 88-level, perhaps qualified or with subscripts.
Clause conditionNameOf(const Glossary& glossary, const Tree& named, bool holds) {
  const std::string name = named.text.substr(0, named.text.find(' '));
  const Tree meaning = glossary.meaningOf(name);
  if (meaning.kind != TreeKind::Values) return unexplained(glossary, named, holds);
  std::vector<std::string> values;
  for (const Tree& value : std::span(meaning.parts).subspan(1)) {
    values.push_back(value.kind != TreeKind::Range
                         ? valueInWords(glossary, value)
                         : valueInWords(glossary, value.parts[0]) + " to " +
                               valueInWords(glossary, value.parts[1]));
  }
  const std::string subject =
      valueInWords(glossary, {TreeKind::Reference, toCobol(meaning.parts[0]), named.parts});
  if (values.size() > 1) {
    return {fmt::format("{} is {} of {} [{}]", subject, holds ? "one" : "none", join(values, ", "),
                        name)};
  }
  const Tree& only = meaning.parts[1];
  const char* from = only.kind == TreeKind::Range ? "from " : "";
  return clauseOf({subject, Relation::Is, fmt::format("{}{} [{}]", from, values[0], name),
                   only.text, toCobol(meaning.parts[0])},
                  holds);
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

Clause clauseIn(const Glossary& glossary, const Tree& condition, bool holds) {
  switch (condition.kind) {
    case TreeKind::And:
    case TreeKind::Or: {
      const auto parts = mapped(condition.parts,
                                [&](const Tree& part) { return clauseIn(glossary, part, holds); });
      return joinedClauses(parts, (condition.kind == TreeKind::Or) == holds ? "or" : "and");
    }
    case TreeKind::Not:
      return clauseIn(glossary, condition.parts[0], !holds);
    case TreeKind::Relation:
      return comparisonOf(glossary, condition, holds);
    case TreeKind::Class:
      return classTestOf(glossary, condition, holds);
    case TreeKind::ConditionName:
      return conditionNameOf(glossary, condition, holds);
    case TreeKind::Outcome:
      return outcomeOf(glossary, condition, holds);
    default:
      return unexplained(glossary, condition, holds);
  }
}

/// Of two tests of one subject, and only where their objects are values.
bool impliesEarlier(const Comparison& later, const Comparison& earlier) {
  const std::optional<Decimal> number = Decimal::parse(later.value);
  const std::optional<Decimal> earlierNumber = Decimal::parse(earlier.value);
  if (later.relation == Relation::Is && earlier.relation == Relation::IsNot) {
    if (number && earlierNumber) return *number != *earlierNumber;
    return later.value.starts_with('\'') && earlier.value.starts_with('\'') &&
           later.value != earlier.value;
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

std::string predicateOf(const Comparison& comparison) {
  constexpr std::array<std::string_view, 6> words{"",          "not ",       "less than ",
                                                  "at least ", "more than ", "at most "};
  return std::string(words.at(static_cast<size_t>(comparison.relation))) + comparison.object;
}

int directionOf(Relation relation) {
  if (relation == Relation::Is || relation == Relation::IsNot) return 0;
  return relation == Relation::Below || relation == Relation::AtMost ? -1 : 1;
}

void addNames(const Glossary& glossary, const Tree& tree, std::vector<std::string>& names) {
  const std::string name = tree.text.substr(0, tree.text.find(' '));
  if (tree.kind == TreeKind::Reference) names.push_back(name);
  if (tree.kind == TreeKind::ConditionName) addNames(glossary, glossary.meaningOf(name), names);
  for (const Tree& part : tree.parts) addNames(glossary, part, names);
}

void addClauses(const Glossary& glossary, const Tree& condition, bool holds,
                std::vector<Clause>& clauses) {
  if (condition.kind == TreeKind::Not)
    return addClauses(glossary, condition.parts[0], !holds, clauses);
  if (condition.kind != (holds ? TreeKind::And : TreeKind::Or))
    return addNames(glossary, condition,
                    clauses.emplace_back(clauseIn(glossary, condition, holds)).names);
  for (const Tree& part : condition.parts) addClauses(glossary, part, holds, clauses);
}

std::optional<Clause> outcomeOfFile(std::string_view statement, std::string_view outcome) {
  const std::vector<std::string> words = splitWords(statement);
  if (words.size() < 2 || !isOneOf(words[0], "READ RETURN START DELETE WRITE REWRITE"))
    return std::nullopt;
  const bool isRaised = !outcome.starts_with("NOT ");
  const std::string& name = words[1];
  if (outcome.ends_with("AT END"))
    return Clause{name + (isRaised ? " has no more records" : " has a further record")};
  if (!outcome.ends_with("INVALID KEY")) return std::nullopt;
  if (words[0].ends_with("WRITE"))
    return Clause{fmt::format("the key of {} is {}", name, isRaised ? "refused" : "accepted")};
  return Clause{fmt::format("{} has {} record with that key", name, isRaised ? "no" : "a")};
}

std::string conditionInWords(const Glossary& glossary, const Tree& condition) {
  return clauseIn(glossary, condition, true).words;
}

std::string conditionInWords(const Glossary& glossary, std::string_view cobol) {
  return conditionInWords(glossary, glossary.treeOf(cobol));
}

std::vector<std::string> conditionsInWords(const Glossary& glossary,
                                           std::span<const std::string> when, bool standsAlone) {
  std::vector<Clause> clauses;
  for (const std::string& cobol : when) {
    const bool isPhrase = cobol.ends_with("AT END") || cobol.ends_with("INVALID KEY");
    const auto statement =
        isPhrase ? glossary.statements.find({when.data(), &cobol + 1}) : glossary.statements.end();
    const auto named = statement != glossary.statements.end()
                           ? outcomeOfFile(statement->second, cobol)
                           : std::nullopt;
    Clause clause = named ? *named : clauseIn(glossary, glossary.treeOf(cobol), true);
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
    const bool isBare = run.size() == 1 && (standsAlone || clauses.size() == 1);
    lines.push_back(isBare ? run[0].words : joinedClauses(run, "and").words);
    first = end;
  }
  return lines;
}

}  // namespace cobeq::report

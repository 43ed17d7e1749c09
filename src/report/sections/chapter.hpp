// The sections of a decision. Each adds its blocks to the document, and none if it has nothing to
// say; render.cpp puts them in order.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "assess/groups.hpp"
#include "cobeq/report/render.hpp"
#include "cobeq/report/sentences.hpp"
#include "render/document.hpp"

namespace cobeq::report {

std::string anchorOfChapter(size_t number);

/// One decision's part of the report.
struct Chapter {
  Chapter(const Assessment& assessment, size_t number);

  std::string anchorOf(std::string_view rule) const;
  std::string anchorOf(const std::string& file, uint32_t line) const;
  /// Null if the inventory has no such rule.
  const RuleVerdict* verdictOf(std::string_view rule) const;
  /// Links, with a run of numbers as `R3–R9`, and after `most` of them only a count.
  Text ruleList(std::span<const std::string> ids, size_t most = SIZE_MAX) const;
  Text rule(const std::string& id) const { return ruleList({&id, 1}); }
  /// For a reader to whom its number says nothing: its business name, or else its condition.
  Text ruleInWords(const std::string& id) const;
  /// A sentence of ours, with those words after each rule's number.
  std::string withRulesInWords(std::string_view words) const;
  std::vector<std::string> rulesThatAre(Verdict verdict) const;
  std::string anchorOfFixture(size_t index) const;
  std::string anchorOfCause(std::string_view id) const;
  /// `line 12`, with the file unless it is the decision's source.
  Text place(const std::string& file, std::span<const uint32_t> lines) const;

  const Assessment& assessment;
  const Dossier& dossier;
  Glossary glossary;
  std::string anchor;
  std::map<std::string_view, size_t> indexOfRule;
  std::map<std::string_view, size_t> indexOfFixture;
  std::map<std::string_view, std::vector<std::string>> rulesOfFixture;
  std::map<std::string_view, const Failure*> failureOfFixture;  ///< The new system's.
};

/// Its badge, with any proviso or gap.
Text verdictInWords(const RuleVerdict& rule);
/// Each on a line of its own, with `and` between.
Text conditionLines(std::span<const std::string> conditions);
Text actionLines(const Glossary& glossary, std::span<const std::string> then);

void addPicture(Document& document, const Chapter& chapter);
void addChanges(Document& document, const Chapter& chapter);
void addCauses(Document& document, const Chapter& chapter);
void addDifferences(Document& document, const Chapter& chapter);
void addParallelRuns(Document& document, const Chapter& chapter);
void addUnreachable(Document& document, const Chapter& chapter);
void addGaps(Document& document, const Chapter& chapter);
void addClasses(Document& document, const Chapter& chapter);
void addTables(Document& document, const Chapter& chapter);
void addPairs(Document& document, const Chapter& chapter);
void addBasis(Document& document, const Chapter& chapter);
void addOutcomes(Document& document, const Chapter& chapter);
void addRules(Document& document, const Chapter& chapter);
void addFixtures(Document& document, const Chapter& chapter);
void addBoundaries(Document& document, const Chapter& chapter);
void addMutationScore(Document& document, const Chapter& chapter);
void addFindings(Document& document, const Chapter& chapter);
void addLedger(Document& document, const Chapter& chapter);
void addListings(Document& document, const Chapter& chapter);

/// Links to the rule's failures and other fixtures.
Text fixturesOfRule(const Chapter& chapter, const RuleVerdict& result);
/// Of all causes and fixtures, or else of the fixtures of the classes up to `harshest`.
Largest largestOf(const Chapter& chapter);
Largest largestOfFixtures(const Chapter& chapter, formats::FixtureClass harshest);
Traffic trafficOf(const Dossier& dossier);
/// The rules whose own condition the entry changes by amending another's: the other arm of its IF,
/// or the WHEN OTHER of its EVALUATE.
std::vector<std::string> otherArmsOf(const formats::Inventory& inventory,
                                     const ledger::EntryStanding& standing);
/// A row for each amendment and adoption in force: rule, before, after, and who, when and why.
Table changesOf(const Chapter& chapter, bool isBrief);
/// A row for each cause that stands, the worst first.
Table causesOf(const Chapter& chapter, bool isBrief);
/// Those two without rows.
Table changeTable();
Table causeTable();
/// Its id, its subject in words and its place, and then `sides`.
Row rowOfBoundary(const Chapter& chapter, const formats::Boundary& boundary, Text sides);

}  // namespace cobeq::report

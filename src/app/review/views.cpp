#include "views.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "cobeq/analysis/trees.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/report/parallel_run.hpp"
#include "cobeq/report/render.hpp"
#include "cobeq/report/sentences.hpp"
#include "fixture_views.hpp"
#include "form_views.hpp"
#include "messages.hpp"

namespace cobeq::review {
namespace {

using formats::listOf;
using formats::Members;
using formats::Object;
using report::Assessment;
using report::Glossary;

Glossary glossaryIn(const Assessment& assessment) {
  return report::glossaryOf(assessment.dossier.suite, assessment.dossier.inventory);
}

/// Of anything that has a `when` and a `then`.
template <class Rule>
Object wordsOfRule(const Glossary& glossary, const Rule& rule) {
  return Members()
      .add("when", conditionsInWords(glossary, rule.when))
      .add("then", actionsInWords(glossary, rule.then))
      .take();
}

/// Of a rule that the stored inventory may lack.
template <class Rule>
Object wordsOfNewRule(Glossary& glossary, const Rule& rule) {
  analysis::addTrees(glossary.trees, {rule.when, rule.then});
  return wordsOfRule(glossary, rule);
}

/// The end of its path condition, with as many tests as its own IF joins.
std::string mainConditionOf(const Glossary& glossary, const formats::InventoryRule& rule) {
  const bool isElse = rule.arm.kind == formats::ArmKind::Else;
  const size_t tests =
      split(rule.arm.statement + rule.arm.condition, isElse ? " OR " : " AND ").size();
  const auto own = std::span(rule.when).last(std::min(tests, rule.when.size()));
  return report::withoutAsides(join(conditionsInWords(glossary, own), " and "));
}

Object listedRule(const Assessment& assessment, const Glossary& glossary, size_t at,
                  bool hasFinding) {
  const formats::InventoryRule& rule = assessment.dossier.inventory.rules[at];
  const report::RuleVerdict& result = assessment.rules[at];
  const auto kindOfEntry = [&](size_t entry) {
    return nameOf(assessment.dossier.history[entry].entry.kind);
  };
  return Members()
      .add("id", rule.id)
      .add("name", result.name)
      .add("verdict", nameOf(result.verdict))
      .add("proviso", result.needsValidData ? "for valid data"
                      : result.gaps.empty() ? ""
                                            : "with a gap")
      .add("paragraph", rule.paragraph.empty() ? rule.program : rule.paragraph)
      .add("technical", rule.isTechnical)
      .add("fixtureClass", nameOfClass(result))
      .add("hasFinding", hasFinding)
      .add("decided", listOf(result.entries, kindOfEntry))
      .add("words", wordsOfRule(glossary, rule))
      .add("main", mainConditionOf(glossary, rule))
      .add("cobol", (rule.when.empty() ? "" : rule.when.back() + " ") + join(rule.then, " "))
      .take();
}

std::span<const std::string> linesOfFile(const report::Dossier& dossier, const std::string& file) {
  const auto text = std::ranges::find(dossier.texts, file, &report::SourceText::name);
  return text == dossier.texts.end() ? std::span<const std::string>() : text->lines;
}

/// The rule's lines, and a few around each.
formats::Value excerptOfRule(std::span<const std::string> lines,
                             const formats::InventoryRule& rule) {
  constexpr uint32_t around = 4;
  std::set<uint32_t> numbers;
  for (const uint32_t own : rule.lines) {
    const size_t last = std::min<size_t>(own + around, lines.size());
    for (uint32_t line = std::max(own, around + 1) - around; line <= last; ++line) {
      numbers.insert(line);
    }
  }
  return listOf(numbers, [&](uint32_t line) {
    return Members()
        .add("number", line)
        .add("text", trimTrailingSpaces(lines[line - 1]))
        .add("own", std::ranges::binary_search(rule.lines, line))
        .take();
  });
}

/// Empty for a suite without classes.
formats::List viewOfClasses(const Assessment& assessment) {
  formats::List classes;
  if (!formats::hasClasses(assessment.dossier.suite)) return classes;
  for (const formats::FixtureClass one : formats::fixtureClasses) {
    const report::ClassTotals& totals = assessment.totals.fixtures.classes[one];
    const bool isExcluded = std::ranges::count(assessment.excludedClasses, one,
                                               &report::ExcludedClass::fixtureClass) > 0;
    classes.push_back({Members()
                           .add("name", nameOf(one))
                           .add("meaning", report::meaningOf(one))
                           .add("rules", assessment.totals.rulesByClass[one])
                           .add("fixtures", totals.fixtures)
                           .add("passed", totals.passed)
                           .add("failed", totals.failed)
                           .add("excluded", isExcluded)
                           .take()});
  }
  return classes;
}

Object viewOfRun(Glossary& glossary, const ledger::ModelRun& run) {
  const auto viewOfStep = [&](const ledger::PathStep& step) {
    return Members()
        .add("rule", step.rule)
        .add("times", step.times)
        .add("words", wordsOfNewRule(glossary, step))
        .take();
  };
  const auto viewOfSum = [](const formats::Provenance& one) {
    return Members().add("key", one.key).add("steps", one.steps).take();
  };
  return Members()
      .add("problem", run.problem)
      .add("expect", run.expect)
      .add("path", listOf(run.path, viewOfStep))
      .add("arithmetic", listOf(run.arithmetic, viewOfSum))
      .take();
}

Object viewOfGroup(const formats::DifferenceGroup& group, const ledger::History& history) {
  const ledger::GroupStanding standing = standingOf(group, history);
  Members members;
  members.add("id", group.id)
      .add("rule", group.rule)
      .add("text", report::describe(group))
      .add("examples",
           listOf(group.examples, [](const auto& one) { return report::describe(one); }))
      .add("state", nameOf(standing.state));
  if (standing.entry != nullptr) members.add("entry", standing.entry->number);
  return members.take();
}

Object viewOfTraffic(const report::Dossier& dossier) {
  const auto viewOfParallelRun = [&](const formats::ParallelRun& run) {
    return Members()
        .add("label", run.label)
        .add("headline", report::headline(run))
        .add("stale", run.isStale)
        .add("groups",
             listOf(run.groups, [&](const auto& one) { return viewOfGroup(one, dossier.history); }))
        .take();
  };
  const auto viewOfCategory = [](const ledger::Category& one) {
    return Members().add("name", one.name).add("meaning", one.meaning).take();
  };
  const ledger::TriageGate gate = gateOf(dossier.parallelRuns, dossier.history);
  return Members()
      .add("obstacles", gate.obstacles)
      .add("owner", gate.owner)
      .add("monthEnd", report::monthEndInWords(gate))
      .add("categories", listOf(ledger::categories, viewOfCategory))
      .add("runs", listOf(dossier.parallelRuns, viewOfParallelRun))
      .take();
}

}  // namespace

Object viewOfDecision(const Assessment& assessment) {
  const report::Dossier& dossier = assessment.dossier;
  Glossary glossary = glossaryIn(assessment);
  std::set<std::string_view> withFindings;
  for (const formats::Finding& finding : dossier.inventory.findings)
    withFindings.insert(finding.rule);
  formats::List rules;
  for (size_t at = 0; at < assessment.rules.size(); ++at) {
    const bool hasFinding = withFindings.contains(dossier.inventory.rules[at].id);
    rules.push_back({listedRule(assessment, glossary, at, hasFinding)});
  }
  formats::List verdicts;
  for (const report::Verdict verdict : report::verdictsForReaders) {
    verdicts.push_back({Members()
                            .add("name", nameOf(verdict))
                            .add("meaning", meaningOf(verdict, assessment.totals))
                            .add("count", assessment.totals.count(verdict))
                            .take()});
  }
  const report::FixtureTotals& fixtures = assessment.totals.fixtures;
  const auto viewOfEntry = [&](const ledger::EntryStanding& one) {
    Object entry = toObject(one);
    formats::removeKey(entry, "summary");
    entry.emplace_back("summary", formats::text(summaryForPage(glossary, one.entry)));
    return entry;
  };
  return Members()
      .add("name", dossier.suite.decision)
      .add("headline", headline(assessment.totals))
      .add("target", dossier.run ? dossier.run->target : "")
      .add("build", dossier.run ? dossier.run->build : "")
      .add("conclusion", report::conclusionOf(assessment).text())
      .add("limits", listOf(assessment.limits, &report::Limit::sentence))
      .add("warnings", warningsOf(assessment))
      .add("failures", assessment.run.failures.size())
      .add("refuted", assessment.mainframe.failures.size())
      .add("verdicts", formats::Value{std::move(verdicts)})
      .add("classes", formats::Value{viewOfClasses(assessment)})
      .add("tables", fixtures.tables.rows == 0 ? "" : report::rowsInWords(fixtures.tables))
      .add("pairs", fixtures.pairs.pairs() == 0 ? "" : report::pairsInWords(fixtures.pairs))
      .add("rules", formats::Value{std::move(rules)})
      .add("traffic", viewOfTraffic(dossier))
      .add("ledger", listOf(dossier.history, viewOfEntry))
      .take();
}

Object viewOfRule(const Assessment& assessment, size_t rule) {
  const report::Dossier& dossier = assessment.dossier;
  const Glossary glossary = glossaryIn(assessment);
  const formats::InventoryRule& own = dossier.inventory.rules[rule];
  const report::RuleVerdict& result = assessment.rules[rule];
  const std::span<const std::string> lines = linesOfFile(dossier, own.file);
  std::vector<std::string> findings;
  for (const formats::Finding& finding : dossier.inventory.findings) {
    if (finding.rule == own.id) findings.push_back(finding.text);
  }
  Members members;
  members.add("reason", result.reason)
      .add("gaps", listOf(result.gaps, &report::Gap::text))
      .add("confirmed", wordsOf(result.venue))
      .add("file", own.file)
      .add("source", excerptOfRule(lines, own))
      .add("findings", findings)
      .addIfAny("start", viewOfWhatIfStart(assessment, rule));
  addFixturesOfRule(assessment, glossary, rule, members);
  if (own.legacy) members.add("legacy", wordsOfRule(glossary, *own.legacy));
  return members.take();
}

Object viewOfWhatIf(const Assessment& assessment, const ledger::WhatIf& result) {
  Glossary glossary = glossaryIn(assessment);
  return Members()
      .add("legacy", viewOfRun(glossary, result.legacy))
      .add("decided", viewOfRun(glossary, result.decided))
      .add("entries", result.entries)
      .add("exclusions", result.exclusions)
      .take();
}

Object viewOfEffect(const Assessment& assessment, const ledger::Effect& effect) {
  Glossary glossary = glossaryIn(assessment);
  const auto viewOfChange = [&](const ledger::FixtureChange& change) {
    Members members;
    if (change.before) members.add("before", membersOfFixture(glossary, *change.before).take());
    if (change.after) members.add("after", membersOfFixture(glossary, *change.after).take());
    return members.take();
  };
  const auto viewOfRules = [&](const ledger::RuleChange& change) {
    Members members;
    members.add("id", change.after.id)
        .add("after", wordsOfNewRule(glossary, change.after))
        .add("status", nameOf(change.after.status));
    if (change.before) members.add("before", wordsOfNewRule(glossary, *change.before));
    return members.take();
  };
  return Members()
      .add("summary", summaryForPage(glossary, effect.entry))
      .add("notes", effect.entry.notes)
      .add("proved",
           effect.reach ? ledger::provedInWords(effect.reach->proof) : std::vector<std::string>())
      .add("reach", effect.reach ? restInWords(*effect.reach) : std::vector<std::string>())
      .add("verdicts", ledger::toValue(effect.verdicts))
      .add("rules", listOf(effect.rules, viewOfRules))
      .add("fixtures", listOf(effect.fixtures, viewOfChange))
      .add("unchanged", effect.unchanged)
      .add("warnings",
           listOf(effect.warnings, [](const std::string& one) { return messageForPage(one); }))
      .take();
}

}  // namespace cobeq::review

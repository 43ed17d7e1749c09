#include "assess/gaps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

/// “What was compared, and how” has them all.
constexpr size_t mostFieldsNamed = 8;

void addOpenSides(const formats::Boundary& boundary, std::vector<Gap>& gaps) {
  for (const formats::BoundarySide& side : boundary.sides) {
    const bool isOnlyNear = side.reason.kind == formats::ReasonKind::OnlyNear;
    if (side.status != formats::SideStatus::Unreached && !isOnlyNear) continue;
    if (const auto excluded = formats::excludedClassOf(side.reason)) {
      const std::string_view name = formats::nameOf(*excluded);
      gaps.push_back(
          {Gap::Kind::Boundary,
           fmt::format("the side “{}” of the boundary {} ({}) is not tested, since the {} fixtures "
                       "are excluded",
                       side.name, boundary.id, boundary.text, name),
           fmt::format("a side of a boundary is not tested, since the {} fixtures are excluded",
                       name)});
      continue;
    }
    gaps.push_back({Gap::Kind::Boundary,
                    fmt::format("no fixture is {}on the side “{}” of the boundary {} ({})",
                                isOnlyNear ? "right " : "", side.name, boundary.id, boundary.text),
                    "a side of a boundary was not reached, so a mistake at that limit would pass"});
  }
}

void addOtherGaps(const formats::InventoryRule& rule, RuleVerdict& result) {
  if (const size_t open = result.fixtures.size() - result.confirmation.current.passed; open != 0) {
    result.gaps.push_back({Gap::Kind::Confirmation,
                           "the legacy program has not confirmed " + shareOfFixtures(open, result),
                           "the legacy program has not confirmed some of the expected values"});
  }
  if (rule.setsRemoved.empty()) return;
  const std::string text =
      fmt::format("what it does to {} is not compared", fewOf(rule.setsRemoved, mostFieldsNamed));
  result.gaps.push_back({Gap::Kind::RemovedOutput, text, text});
}

Limit limitOfExclusion(const ExcludedClass& excluded, const FixtureTotals& totals) {
  std::vector<std::string> lost;
  if (!excluded.rules.empty())
    lost.push_back(
        fmt::format("{} ({})", counted(excluded.rules.size(), "rule"), fewOf(excluded.rules)));
  if (const size_t sides = excluded.sides.size(); sides != 0)
    lost.push_back(counted(sides, "side") + (sides == 1 ? " of a boundary" : " of boundaries"));
  return {Limit::Kind::ExcludedClass,
          fmt::format("{} excluded the class {} ({}){}. Reason: {}", excluded.signOff.reviewer,
                      formats::nameOf(excluded.fixtureClass),
                      counted(totals.classes[excluded.fixtureClass].excluded, "fixture"),
                      lost.empty() ? "" : ", which leaves untested " + enumerated(lost, "and"),
                      asSentence(excluded.signOff.reason))};
}

void addLimitsOfFixtures(const Assessment& assessment, std::vector<Limit>& limits) {
  const FixtureTotals& totals = assessment.totals.fixtures;
  for (const ExcludedClass& excluded : assessment.excludedClasses)
    limits.push_back(limitOfExclusion(excluded, totals));
  std::vector<std::string> open;
  if (const size_t rows = totals.tables.rowsUnused(); rows != 0)
    open.push_back(counted(rows, "row") + " that no fixture uses");
  if (const size_t cells = totals.tables.cellsOpen(); cells != 0)
    open.push_back(counted(cells, "cell") + " that no fixture shows");
  if (open.empty()) return;
  limits.push_back(
      {Limit::Kind::Tables, fmt::format("In the constant tables, a mistake would pass in {}.",
                                        enumerated(open, "and in"))});
}

std::vector<Limit> limitsOf(const Dossier& dossier) {
  using Kind = Limit::Kind;
  const formats::Inventory& inventory = dossier.inventory;
  std::vector<Limit> limits;
  const auto addNames = [&](Kind kind, const char* lead, const std::vector<std::string>& names) {
    if (names.empty()) return;
    limits.push_back({kind, fmt::format("{}: {}.", lead, fewOf(names, mostFieldsNamed))});
  };
  if (const std::string part = partInWords(dossier.suite.origin); !part.empty()) {
    limits.push_back({Kind::Part, fmt::format("Only one part of the program was tested, its {}. "
                                              "The rest was not.",
                                              part)});
  }
  const auto asMain = std::ranges::find(inventory.findings, formats::FindingKind::MainProgram,
                                        &formats::Finding::kind);
  if (asMain != inventory.findings.end())
    limits.push_back({Kind::MainProgram, asSentence(asMain->text)});
  addNames(Kind::RemovedOutputs,
           "The configuration removes outputs, so any value of these would pass",
           inventory.removedOutputs);
  addNames(Kind::RemovedInputs,
           "The configuration removes inputs, on the word that no caller relies on what it passes "
           "in them, or on getting that back",
           inventory.removedInputs);
  const std::set<std::string> masked = maskedKeysOf(dossier.suite);
  addNames(Kind::Masked, "The configuration masks outputs, so any value of these would pass",
           {masked.begin(), masked.end()});
  if (!inventory.assumptions.empty()) {
    limits.push_back(
        {Kind::Assumptions, fmt::format("Inputs that break the configuration's {} were not tested.",
                                        counted(inventory.assumptions.size(), "assumption"))});
  }
  if (!dossier.suite.hazards.empty()) {
    limits.push_back({Kind::Hazards,
                      "For some inputs the legacy program has no known result, so "
                      "nothing was compared for them."});
  }
  if (dossier.mutation && dossier.mutation->counts.missed != 0) {
    limits.push_back({Kind::MissedFaults,
                      fmt::format("The fixtures miss {}.",
                                  counted(dossier.mutation->counts.missed, "seeded fault"))});
  }
  if (formats::isFirstLook(inventory))
    limits.push_back({Kind::FirstLook, "A first look does not list or test all boundaries."});
  if (std::ranges::any_of(dossier.parallelRuns,
                          [](const auto& run) { return run.isStale || run.isUnfinished; }))
    limits.push_back({Kind::ParallelRun, "A parallel run is stale or unfinished."});
  return limits;
}

}  // namespace

std::string_view nameOf(Gap::Kind kind) {
  constexpr std::array<std::string_view, 3> names{"boundary", "confirmation", "removed output"};
  return names.at(static_cast<size_t>(kind));
}

std::string shareOfFixtures(size_t part, const RuleVerdict& result) {
  return fmt::format("{} of its {}", part, counted(result.fixtures.size(), "fixture"));
}

std::string partInWords(const formats::Origin& origin) {
  if (!origin.paragraph.empty()) return "paragraph " + origin.paragraph;
  return origin.entry.empty() ? "" : "entry point " + origin.entry;
}

std::set<std::string> maskedKeysOf(const formats::Suite& suite) {
  std::set<std::string> keys;
  for (const formats::Normalisation& one : suite.normalisations) {
    if (one.kind == formats::NormalisationKind::Mask)
      keys.insert(one.fields.begin(), one.fields.end());
  }
  return keys;
}

void findGaps(Assessment& assessment) {
  const formats::Inventory& inventory = assessment.dossier.inventory;
  std::map<std::string_view, std::vector<const formats::Boundary*>> boundaries;
  for (const formats::Boundary& one : inventory.boundaries) boundaries[one.rule].push_back(&one);
  for (size_t at = 0; at < assessment.rules.size(); ++at) {
    RuleVerdict& result = assessment.rules[at];
    if (std::ranges::count(unprovenVerdicts, result.verdict) > 0) continue;
    for (const formats::Boundary* boundary : boundaries[inventory.rules[at].id])
      addOpenSides(*boundary, result.gaps);
    addOtherGaps(inventory.rules[at], result);
  }
  assessment.limits = limitsOf(assessment.dossier);
  addLimitsOfFixtures(assessment, assessment.limits);
}

}  // namespace cobeq::report

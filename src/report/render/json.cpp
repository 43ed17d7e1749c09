#include "assess/groups.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/report/render.hpp"
#include "cobeq/report/sentences.hpp"
#include "render/data_formats.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::listOf;
using formats::Members;
using formats::Object;

Object writeClassTotals(const Totals& totals, formats::FixtureClass one) {
  const auto& [fixtures, passed, failed, excluded] = totals.fixtures.classes[one];
  return Members()
      .add("rules", totals.rulesByClass[one])
      .add("fixtures", fixtures)
      .add("passed", passed)
      .add("failed", failed)
      .add("excluded", excluded)
      .take();
}

Object writeTableTotals(const formats::TableTotals& totals) {
  if (totals.tables == 0) return {};
  return Members()
      .add("tables", totals.tables)
      .add("fixtures", totals.fixtures)
      .add("rows", totals.rows)
      .add("rowsUsed", totals.rowsUsed)
      .add("rowsWithSameKey", totals.rowsWithSameKey)
      .add("rowsPastLimit", totals.rowsPastLimit)
      .add("rowsExcluded", totals.rowsExcluded)
      .add("cells", totals.cells)
      .add("cellsShown", totals.cellsShown)
      .take();
}

Object writePairTotals(const formats::PairTotals& totals) {
  if (totals.pairs() == 0) return {};
  return Members()
      .add("shown", totals.shown)
      .add("impossible", totals.impossible)
      .add("notShown", totals.notShown)
      .add("unreached", totals.unreached)
      .take();
}

Members membersOf(const Totals& totals) {
  Members verdicts;
  for (size_t i = 0; i < totals.verdicts.size(); ++i) {
    verdicts.add(nameOf(static_cast<Verdict>(i)), totals.verdicts.at(i));
  }
  Members members;
  members.add("rules", totals.rules)
      .add("verdicts", verdicts.take())
      .add("technical", totals.technical)
      .add("technicalEqual", totals.technicalEqual)
      .add("rulesWithPassingFixture", totals.rulesWithPassingFixture)
      .add("boundaries", totals.boundaries)
      .add("boundariesExercised", totals.boundariesExercised)
      .add("boundariesPassed", totals.boundariesPassed)
      .addIfAny("unreachableForValidData", totals.forValidData)
      .addIfAny("equalWithGaps", totals.equalWithGaps)
      .add("classes",
           formats::objectByClass([&](auto one) { return writeClassTotals(totals, one); }))
      .addIfAny("unclassified", totals.fixtures.unclassified)
      .addIfAny("tables", writeTableTotals(totals.fixtures.tables))
      .addIfAny("pairs", writePairTotals(totals.fixtures.pairs));
  return members;
}

Members membersOf(const Standing& standing) {
  Members members;
  members.add("passed", standing.current.passed)
      .add("failed", standing.current.failed)
      .add("skipped", standing.current.skipped)
      .add("withoutResult", standing.withoutResult);
  return members;
}

formats::Value checkValue(const formats::Suite& suite,
                          const std::optional<formats::Evidence>& evidence, const Check& check) {
  if (!evidence) return {};
  const auto writeFailure = [&](const Failure& failure) {
    const formats::Fixture& fixture = suite.fixtures[failure.fixture];
    return Members()
        .add("fixture", fixture.id)
        .add("rule", fixture.rule)
        .addIfAny("class", formats::hasClasses(suite) ? formats::nameOf(fixture.fixtureClass) : "")
        .addIfAny("classReason", fixture.classReason)
        .addIfAny("table", fixture.table)
        .addIfAny("cause", failure.result.cause)
        .add("differences", toValue(failure.result.differences))
        .take();
  };
  return {membersOf(check.standing)
              .add("target", evidence->target)
              .addIfAny("build", evidence->build)
              .addIfAny("partial", evidence->partial)
              .add("notes", evidence->notes)
              .add("failures", listOf(check.failures, writeFailure))
              .take()};
}

formats::Value groupsValue(const auto& groups) {
  return listOf(groups, [](const auto& group) {
    return Members().add("text", group.first).add("fixtures", group.second).take();
  });
}

formats::Value mutationValue(const std::optional<formats::MutationScore>& score) {
  if (!score) return {};
  return {Members()
              .add("caught", score->counts.caught)
              .add("equivalent", score->counts.equivalent)
              .add("missed", score->counts.missed)
              .take()};
}

formats::Value fuzzValue(const std::optional<formats::FuzzRun>& run) {
  if (!run) return {};
  return {Members()
              .add("target", run->target)
              .addIfAny("build", run->build)
              .add("seed", run->seed)
              .add("classes", formats::namesOfClasses(run->classes))
              .add("runs", run->runs)
              .add("different", run->different)
              .addIfAny("stale", run->isStale)
              .addIfAny("unfinished", run->isUnfinished)
              .take()};
}

Object writeSignOff(const SignOff& signOff) {
  return Members()
      .addIfAny("reviewer", signOff.reviewer)
      .addIfAny("date", signOff.date)
      .addIfAny("reason", signOff.reason)
      .take();
}

Object writeExcludedClass(const ExcludedClass& excluded) {
  return Members()
      .add("class", formats::nameOf(excluded.fixtureClass))
      .add("signOff", writeSignOff(excluded.signOff))
      .add("rules", excluded.rules)
      .add("sides", excluded.sides)
      .take();
}

Object writeText(const std::vector<std::string>& when, const std::vector<std::string>& then) {
  return Members().add("when", when).add("then", then).take();
}

Object writeGap(const Gap& gap) {
  return Members().add("kind", nameOf(gap.kind)).add("text", gap.text).take();
}

Object writeConclusion(const Conclusion& conclusion) {
  return Members()
      .add("state", nameOf(conclusion.state))
      .add("text", conclusion.text())
      .add("supportsSignOff", conclusion.supportsSignOff())
      .take();
}

Object writeRule(const Glossary& glossary, const formats::InventoryRule& rule,
                 const RuleVerdict& result) {
  return Members()
      .add("id", rule.id)
      .addIfAny("name", result.name)
      .addIfAny("class", std::string(rule.isTechnical ? "technical" : ""))
      .addIfAny("fixtureClass", nameOfClass(result))
      .add("verdict", nameOf(result.verdict))
      .addIfAny("reason", result.reason)
      .addIfAny("validData", result.needsValidData)
      .addIfAny("gaps", listOf(result.gaps, writeGap))
      .addIfAny("signOff", writeSignOff(result.signOff))
      .add("when", rule.when)
      .add("then", rule.then)
      .addIfAny("legacy", rule.legacy ? writeText(rule.legacy->when, rule.legacy->then) : Object())
      .add("words",
           writeText(conditionsInWords(glossary, rule.when), actionsInWords(glossary, rule.then)))
      .add("file", rule.file)
      .add("lines", rule.lines)
      .add("fixtures", result.fixtures)
      .addIfAny("amendedFixtures", result.amendedFixtures)
      .add("run", membersOf(result.run).take())
      .add("confirm", membersOf(result.confirmation).take())
      .add("mainframe", membersOf(result.mainframe).take())
      .add("confirmedOn", nameOf(result.venue))
      .addIfAny("causes", result.causes)
      .add("freshInputs", result.freshInputs)
      .take();
}

}  // namespace

Object jsonOfDecision(const Assessment& assessment) {
  const Dossier& dossier = assessment.dossier;
  const formats::Origin& origin = dossier.suite.origin;
  const Glossary glossary = glossaryOf(dossier.suite, dossier.inventory);
  formats::List rules;
  rules.reserve(assessment.rules.size());
  for (size_t i = 0; i < assessment.rules.size(); ++i) {
    rules.push_back({writeRule(glossary, dossier.inventory.rules[i], assessment.rules[i])});
  }
  const std::optional<formats::AmendmentProof>& proof = dossier.inventory.amendmentProof;
  const auto writeEntry = [](const ledger::EntryStanding& one) { return toObject(one); };
  return Members()
      .add("decision", dossier.suite.decision)
      .add("source", dossier.suite.source)
      .add("sourceHash", origin.sourceHash)
      .add("changedFiles", fileNamesOf(dossier.source.changed))
      .add("missingFiles", fileNamesOf(dossier.source.missing))
      .addIfAny("paragraph", origin.paragraph)
      .addIfAny("entry", origin.entry)
      .addIfAny("removedInputs", dossier.inventory.removedInputs)
      .addIfAny("removedOutputs", dossier.inventory.removedOutputs)
      .add("conclusion", writeConclusion(conclusionOf(assessment)))
      .add("limits", listOf(assessment.limits, &Limit::sentence))
      .addIfAny("excludedClasses", listOf(assessment.excludedClasses, writeExcludedClass))
      .add("warnings", warningsOf(assessment))
      .add("editedFixtures", assessment.editedFixtures)
      .add("dialect", origin.dialect.name)
      .add("assumptions", dossier.inventory.assumptions)
      .add("normalisations", toValue(dossier.suite.normalisations))
      .addIfAny("normalisationsChanged", dossier.hasOtherNormalisations)
      .add("fixtures", dossier.suite.fixtures.size())
      .add("totals", membersOf(assessment.totals).take())
      .add("run", checkValue(dossier.suite, dossier.run, assessment.run))
      .add("confirm", checkValue(dossier.suite, dossier.confirmation, assessment.confirmation))
      .add("mainframe", checkValue(dossier.suite, dossier.mainframe, assessment.mainframe))
      .add("causes", toValue(assessment.causes))
      .add("fuzz", fuzzValue(dossier.fuzzRun))
      .add("mainframeGaps", groupsValue(assessment.mainframeGaps))
      .add("stubs", groupsValue(stubsOf(dossier.suite)))
      .add("restsOn", groupsValue(workingRulesOf(dossier.suite)))
      .add("platform", groupsValue(platformReasonsOf(dossier.suite)))
      .add("mutation", mutationValue(dossier.mutation))
      .addIfAny("parallelRun", dossier.parallelRuns.empty()
                                   ? Object()
                                   : summaryOfTriage(dossier.parallelRuns, dossier.history))
      .add("ledger", listOf(dossier.history, writeEntry))
      .addIfAny("amendmentProof", proof ? toValue(*proof) : formats::Value{Object()})
      .add("rules", formats::Value{std::move(rules)})
      .add("boundaries", toValue(dossier.inventory.boundaries))
      .addIfAny("tables", toValue(dossier.inventory.tables))
      .addIfAny("openPairs", toValue(dossier.inventory.openPairs))
      .add("findings", toValue(dossier.inventory.findings))
      .add("hazards", toValue(dossier.suite.hazards))
      .take();
}

Object toJson(const Totals& totals) { return membersOf(totals).take(); }

Object jsonWithoutDecisions(const Overview& overview) {
  return Members()
      .add("formatVersion", 1)
      .add("conclusion", writeConclusion(overview.conclusion))
      .add("totals", toJson(overview.totals))
      .addIfAny("estate", estateMembers(overview))
      .add("decisions", formats::Value{formats::List()})
      .take();
}

}  // namespace cobeq::report

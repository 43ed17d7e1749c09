#include "cobeq/app/commands/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "causes.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/report/failures.hpp"
#include "cobeq/report/gates.hpp"
#include "cobeq/report/junit.hpp"
#include "cobeq/target/compare.hpp"
#include "targets.hpp"

namespace cobeq::commands {
namespace {

/// All that can be wrong with the suites is found before the target is asked anything.
std::vector<project::SuiteRun> prepareRuns(const RunOptions& options, const Console& console) {
  std::vector<project::SuiteRun> runs;
  for (project::LoadedSuite& loaded : project::loadSuites(options.suites)) {
    ledger::refuseOtherNormalisations(loaded);
    ledger::refuseLaggingSuite(loaded);
    formats::SourceState source = project::sourceStateOf(loaded);
    console.diagnoseAll(project::changesOfSource(loaded, source, Severity::Warning));
    for (std::string& warning : warningsOfTolerances(loaded.suite)) {
      console.diagnose({Severity::Warning, {loaded.path.string()}, std::move(warning)});
    }
    console.diagnoseAll(project::warningsOfAge(loaded));
    std::optional<formats::Inventory> inventory = project::loadInventory(loaded);
    if (inventory && formats::isFirstLook(*inventory))
      console.diagnose(project::firstLookWarning(loaded.path));
    runs.push_back({.whole = std::move(loaded),
                    .inventory = std::move(inventory),
                    .source = std::move(source)});
  }
  project::chooseFixtures(options.choice, runs);
  return runs;
}

/// No answer passes a fixture that was edited, since its values are no longer the COBOL's.
void addHandEdits(project::SuiteRun& run, const Console& console) {
  const ledger::HandEdits edits =
      ledger::handEditsOf(run.whole.suite, run.inventory ? &*run.inventory : nullptr);
  console.diagnoseAll(edits.diagnostics(run.whole.path));
  for (formats::FixtureResult& result : run.evidence.results) {
    if (!edits.changed.contains(result.id)) continue;
    result.status = formats::Status::Failed;
    result.cause = "the fixture was edited by hand, so no answer passes it";
  }
  for (const Diagnostic& diagnostic : edits.diagnostics({})) {
    if (diagnostic.severity == Severity::Warning)
      run.evidence.notes.push_back("In this suite, " + diagnostic.message + ".");
  }
}

std::string describeTally(const std::string& name, const formats::Tally& tally) {
  std::string line =
      fmt::format("{}: {} of {} fixtures passed", name, tally.passed, tally.fixtures());
  if (tally.failed != 0) line += fmt::format(", {} failed", tally.failed);
  if (tally.skipped != 0) line += fmt::format(", {} skipped", tally.skipped);
  return line + "\n";
}

using ClassTallies = formats::ByClass<formats::Tally>;

/// Adds nothing of a suite without classes.
void addByClass(const project::SuiteRun& run, ClassTallies& tallies) {
  if (!formats::hasClasses(run.whole.suite)) return;
  const auto fixtures = formats::indexById(run.whole.suite.fixtures);
  for (const formats::FixtureResult& result : run.evidence.results)
    tallies[fixtures.at(result.id)->fixtureClass].add(result.status);
}

std::string describeByClass(const ClassTallies& tallies) {
  std::vector<std::string> parts;
  for (const formats::FixtureClass one : formats::fixtureClasses) {
    const formats::Tally& tally = tallies[one];
    if (tally.fixtures() != 0)
      parts.push_back(fmt::format("{} of {} {}", tally.passed, tally.fixtures(), nameOf(one)));
  }
  return parts.empty() ? "" : fmt::format("  passed by class: {}\n", join(parts, ", "));
}

/// `classes`, and the number of the fixtures that have none.
void addClasses(const ClassTallies& tallies, size_t fixtures, formats::Object& summary) {
  summary.emplace_back(
      "classes",
      formats::Value{formats::objectByClass([&](auto one) { return toSummary(tallies[one]); })});
  for (const formats::Tally& tally : tallies.all) fixtures -= tally.fixtures();
  if (fixtures != 0) summary.emplace_back("unclassified", formats::asValue(fixtures));
}

std::string describeCoverage(const std::optional<report::SuiteCoverage>& coverage) {
  return fmt::format("  {}\n", coverage ? coverage->summary()
                                        : "without the inventory as it was generated, it is not "
                                          "known how many rules the fixtures cover");
}

void addCoverage(const report::SuiteCoverage& coverage, formats::Object& summary) {
  std::ranges::move(formats::Members()
                        .add("rules", coverage.rules)
                        .add("covered", coverage.covered)
                        .add("unreachable", coverage.unreachable)
                        .addIfAny("unreachableForValidData", coverage.forValidData)
                        .add("unreached", coverage.unreached())
                        .addIfAny("excluded", coverage.excluded)
                        .take(),
                    std::back_inserter(summary));
}

std::string describeSuiteRun(const project::SuiteRun& run, bool isCobol) {
  const formats::Evidence& evidence = run.evidence;
  formats::Tally tally;
  tally.add(evidence);
  ClassTallies byClass;
  addByClass(run, byClass);
  std::string text = describeTally(evidence.decision, tally) + describeByClass(byClass);
  std::map<std::string_view, size_t> skipped;
  for (const formats::FixtureResult& result : evidence.results) {
    if (result.status != formats::Status::Skipped) continue;
    ++skipped[isCobol ? std::string_view("only a mainframe can tell") : result.cause];
  }
  for (const auto& [cause, count] : skipped)
    text += fmt::format("  {} skipped: {}\n", count, cause);
  if (run.part) {
    text += fmt::format("  a partial run: {} of the suite's {} fixtures\n", tally.fixtures(),
                        run.whole.suite.fixtures.size());
  }
  for (const std::string& note : evidence.notes) text += fmt::format("  {}\n", note);
  if (tally.failed == 0) return text;
  return text + fmt::format("  every difference is in {}\n",
                            evidencePath(run.whole.path, evidence.kind).string());
}

/// One fixture by itself is told in full.
std::string describeFailures(const project::SuiteRun& run) {
  const std::vector<formats::Cause>& causes = run.evidence.causes;
  if (causes.empty()) return {};
  if (run.evidence.results.size() == 1 && !causes.front().isTested)
    return report::explainFailures(run.whole, run.evidence);
  return report::explainCauses(run.whole, run.inventory.value_or(formats::Inventory()), causes,
                               "fixture");
}

std::string describeGate(const report::CoverageGate& gate, size_t mostNamed) {
  std::string text = gate.summary() + "\n";
  const size_t missing = gate.isMet() ? 0 : gate.missing.size();
  for (size_t at = 0; at < std::min(missing, mostNamed); ++at)
    text += fmt::format("  {}\n", gate.missing[at]);
  if (missing > mostNamed) text += fmt::format("  and {} more\n", missing - mostNamed);
  if (const std::string classes = gate.summaryByClass(); !classes.empty())
    text += fmt::format("  by class: {}\n", classes);
  return text;
}

formats::Object summaryOfGate(const report::CoverageGate& gate) {
  const auto ofClass = [&](formats::FixtureClass one) {
    const auto& [passed, inScope] = gate.classes[one];
    return formats::Members().add("passed", passed).add("of", inScope).take();
  };
  return formats::Members()
      .add("gate", gate.name())
      .add("least", formats::Value{formats::Number{gate.leastPercent.toString()}})
      .add("passed", gate.passed)
      .add("of", gate.inScope)
      .add("met", gate.isMet())
      .add("classes", formats::objectByClass(ofClass))
      .take();
}

report::TestSuite testsOfRun(const project::SuiteRun& run) {
  const formats::Evidence& evidence = run.evidence;
  report::TestSuite tests{evidence.decision, {{"target", evidence.target}}};
  if (!evidence.build.empty()) tests.properties.emplace_back("build", evidence.build);
  if (!evidence.partial.empty()) tests.properties.emplace_back("partial", evidence.partial);
  const bool hasClasses = formats::hasClasses(run.whole.suite);
  ClassTallies byClass;
  addByClass(run, byClass);
  for (const formats::FixtureClass one : formats::fixtureClasses) {
    for (const auto& [key, count] : hasClasses ? toSummary(byClass[one]) : formats::Object())
      tests.properties.emplace_back(fmt::format("{}.{}", nameOf(one), key), toJsonLine(count));
  }
  const auto fixtures = formats::indexById(run.whole.suite.fixtures);
  std::map<std::string, std::string> details = report::explainEachFailure(run.whole, evidence);
  for (const formats::FixtureResult& result : evidence.results) {
    const bool hasCause = !result.cause.empty() || result.differences.empty();
    tests.cases.push_back({result.id, result.status,
                           hasCause ? result.cause : target::describe(result.differences.front()),
                           std::move(details[result.id])});
    const formats::Fixture& fixture = *fixtures.at(result.id);
    report::Properties& properties = tests.cases.back().properties;
    if (hasClasses) properties.emplace_back("class", nameOf(fixture.fixtureClass));
    if (!fixture.table.empty()) properties.emplace_back("table", fixture.table);
  }
  return tests;
}

/// What fails the command must fail in the file too, which may be all that a CI server shows.
void writeJunit(const std::filesystem::path& path, std::span<const project::SuiteRun> runs,
                std::span<const report::CoverageGate> gates, const std::string& otherFault) {
  std::vector<report::TestSuite> suites;
  for (const project::SuiteRun& run : runs) {
    if (!run.isLeftOut()) suites.push_back(testsOfRun(run));
  }
  report::TestSuite own{"cobeq gates"};
  for (const report::CoverageGate& gate : gates) {
    own.cases.push_back({gate.name(),
                         gate.isMet() ? formats::Status::Passed : formats::Status::Failed,
                         gate.summary(), describeGate(gate, SIZE_MAX)});
  }
  if (!otherFault.empty())
    own.cases.push_back({"fixtures checked", formats::Status::Failed, otherFault});
  if (!own.cases.empty()) suites.push_back(std::move(own));
  writeFile(path, toJunit(suites));
}

/// Why a run without a failure is no success; empty if it is one.
std::string faultOfTally(const formats::Tally& tally, bool isCobol) {
  if (tally.fixtures() == 0) return "there is no fixture to check";
  // A fixture that a compiled target skips has still been held to GnuCOBOL's answer.
  if (tally.failed != 0 || tally.skipped == 0 || (isCobol && tally.passed != 0)) return {};
  return fmt::format("{} of {} fixtures were skipped", tally.skipped, tally.fixtures());
}

void refuseJunitName(const std::filesystem::path& path) {
  const std::string extension = lowerCase(path.extension().string());
  if (extension == ".json" || extension == ".jsonl" || extension == ".csv" ||
      std::filesystem::is_directory(path)) {
    throw InputError({path.string()}, "--junit names the XML file to write, and this is none",
                     "choose a name such as cobeq-junit.xml");
  }
}

}  // namespace

Outcome run(const RunOptions& options, const Console& console) {
  checkTarget(options.target);
  refuseJunitName(options.junit);
  const bool isCobol = !options.target.cobol.empty();
  std::vector<project::SuiteRun> runs = prepareRuns(options, console);
  std::vector<report::CoverageGate> gates =
      report::gatesOf(options.leastRuleCoverage, options.leastBoundaryCoverage, runs);
  const std::vector<target::LiveTarget> targets = askTarget(options.target, runs, console);

  Outcome outcome;
  std::string totals;
  formats::Tally all;
  formats::List causes;
  ClassTallies byClass;
  std::optional<report::SuiteCoverage> covered = report::SuiteCoverage();
  for (project::SuiteRun& run : runs) {
    if (!run.isLeftOut()) {
      run.evidence.build = options.build;
      if (run.part) run.evidence.partial = project::describeChoice(options.choice);
      addHandEdits(run, console);
      // The results are safe before the experiments, which may be interrupted.
      const std::filesystem::path file = evidencePath(run.whole.path, run.evidence.kind);
      writeEvidence(file, run.evidence);
      const std::string note = addCauses(run, targets[&run - runs.data()], options, console);
      if (!run.evidence.causes.empty()) writeEvidence(file, run.evidence);
      addToSummary(run.evidence.decision, run.evidence.causes, causes);
      all.add(run.evidence);
      addByClass(run, byClass);
      outcome.text += describeFailures(run);
      totals += describeSuiteRun(run, isCobol) + (note.empty() ? "" : "  " + note + "\n");
    }
    const std::optional<report::SuiteCoverage> own = report::countCoverage(run, gates);
    if (!run.isLeftOut()) totals += describeCoverage(own);
    if (!own) covered.reset();
    if (own && covered) covered->add(*own);
  }
  outcome.text += totals;
  if (runs.size() > 1)
    outcome.text +=
        describeTally("In all", all) + describeByClass(byClass) + describeCoverage(covered);
  for (const report::CoverageGate& gate : gates) outcome.text += describeGate(gate, 10);

  const bool isPartial =
      std::ranges::any_of(runs, [](const project::SuiteRun& run) { return run.part.has_value(); });
  outcome.summary = toSummary(all);
  addClasses(byClass, all.fixtures(), outcome.summary);
  if (covered) addCoverage(*covered, outcome.summary);
  if (isPartial) outcome.summary.emplace_back("partial", formats::Value{true});
  if (!gates.empty()) outcome.summary.emplace_back("gates", formats::listOf(gates, summaryOfGate));

  outcome.summary.emplace_back("causes", formats::Value{std::move(causes)});

  const std::string fault = faultOfTally(all, isCobol);
  if (all.fixtures() == 0) {
    console.diagnose(
        {Severity::Error, {}, fault, "the inventory says why `cobeq generate` reached no rule"});
  }
  if (!options.junit.empty()) writeJunit(options.junit, runs, gates, fault);
  if (all.failed != 0 || !fault.empty() ||
      !std::ranges::all_of(gates, &report::CoverageGate::isMet))
    outcome.status = ExitStatus::Differs;
  return outcome;
}

}  // namespace cobeq::commands

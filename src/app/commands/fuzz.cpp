#include "cobeq/app/commands/fuzz.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "causes.hpp"
#include "cobeq/base/interruption.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/ledger/triage.hpp"
#include "cobeq/report/failures.hpp"
#include "cobeq/target/symptoms.hpp"
#include "parallel_run.hpp"
#include "targets.hpp"

namespace cobeq::commands {
namespace {

using formats::Cause;

std::vector<formats::FixtureClass> classesToFuzz(const FuzzOptions& options,
                                                 const ModelledSuite& modelled) {
  std::vector<formats::FixtureClass> classes = options.classes.empty()
                                                   ? std::vector{formats::FixtureClass::Ordinary}
                                                   : formats::classesNamed(options.classes);
  for (const formats::FixtureClass one : classes) {
    const auto entry = modelled.decided.excludedClasses.find(one);
    if (entry == modelled.decided.excludedClasses.end()) continue;
    throw InputError(
        {modelled.stored.path.string()},
        fmt::format("entry {} of the ledger has excluded the class {}", entry->second, nameOf(one)),
        "leave it out of --class, or withdraw the entry");
  }
  return classes;
}

class SuiteFuzzer {
 public:
  SuiteFuzzer(const std::filesystem::path& file, const FuzzOptions& options, const Console& console)
      : options_(options),
        console_(console),
        modelled_(file, console, true),
        model_(liveModelOf(modelled_.stored.suite, modelled_.decided)),
        classes_(classesToFuzz(options, modelled_)),
        earlier_(formats::readFuzzRun(modelled_.stored.path)),
        target_(liveTargetOf(options.target, modelled_.stored, console, true)) {
    console.diagnoseAll(project::warningsOfAge(modelled_.stored));
  }

  /// Returns the run with only the causes of its own classes.
  formats::FuzzRun run(std::string& text) {
    const int runs =
        options_.runs.value_or(options_.target.batch.empty() ? defaultRuns : defaultRunsOfBatch);
    const auto goesOn = [] { return !Interruption::hasCome(); };
    search::Fuzzed fuzzed =
        search::fuzz(model_, target_,
                     {static_cast<uint64_t>(runs), options_.seed, classes_, options_.literals,
                      !options_.target.seeksNoCauses, console_.progress, goesOn});
    formats::FuzzRun& run = fuzzed.run;
    describeSetting(run);
    std::vector<Cause> carried = run.isUnfinished ? std::vector<Cause>() : askEarlierCauses(fuzzed);
    search::CauseOptions limits = causeOptionsOf(options_.target, console_);
    limits.goesOn = goesOn;
    search::FoundCauses found = causesOf(modelled_.stored, modelled_.inventory, modelled_.decided,
                                         target_, fuzzed.sample.all(), limits, 'F');
    target_.finish();
    run.causes = std::move(found.causes);
    keepEarlierConditions(run.causes);
    // No fixture fails for these, so without a rule they would leave every rule equal.
    for (Cause& cause : run.causes) {
      if (cause.rules.empty() && !cause.fires.empty()) cause.rules = {cause.fires.back()};
    }
    text += report::explainCauses(modelled_.stored, modelled_.inventory, run.causes, "input");
    text += describe(fuzzed, found.requests, carried.size());
    if (keepEvidence(run, std::move(carried)))
      text += fmt::format("  the evidence is in {}\n",
                          formats::fuzzRunPath(modelled_.stored.path).string());
    first = fuzzed.firstDifferent;
    return std::move(run);
  }

  uint64_t first = 0;  ///< The number of the first input that has differed.

 private:
  void describeSetting(formats::FuzzRun& run) const {
    const formats::Suite& suite = modelled_.stored.suite;
    run.decision = suite.decision;
    run.target = target_.name;
    run.build = options_.build;
    run.basis = basisOf(suite, modelled_.decided.ledger);
    run.entries = suite.ledger.entries;
    run.seed = options_.seed;
    run.classes = classes_;
    run.notes.insert(run.notes.end(), target_.notes.begin(), target_.notes.end());
  }

  /// No difference is forgotten for another seed or fewer runs. One that is still there joins the
  /// failures; if it is of another class, it is returned.
  std::vector<Cause> askEarlierCauses(search::Fuzzed& fuzzed) {
    std::vector<formats::Object> givens;
    std::vector<Cause> carried;
    for (size_t at = 0; earlier_ && at < earlier_->causes.size(); ++at)
      givens.insert(givens.end(), {earlier_->causes[at].after, earlier_->causes[at].given});
    const std::vector<formats::Fixture> fixtures = fixturesOf(model_, givens);
    for (size_t at = 0; earlier_ && at < earlier_->causes.size(); ++at) {
      const Cause& cause = earlier_->causes[at];
      const formats::Fixture* before = &fixtures[2 * at];
      const formats::Fixture* own = before + 1;
      if (own->expect.empty() || modelled_.decided.excludedClasses.contains(cause.fixtureClass))
        continue;
      if (!cause.after.empty() && !before->expect.empty()) target_.judge({&before, 1});
      formats::FixtureResult result = target_.judge({&own, 1}).front();
      if (result.status == formats::Status::Passed) continue;
      if (result.status == formats::Status::Skipped ||
          std::ranges::count(classes_, cause.fixtureClass) == 0) {
        carried.push_back(cause);
      } else {
        ++fuzzed.run.different;
        ++fromEarlier_;
        fuzzed.sample.insist({own->given, std::move(result), 1, cause.after});
      }
    }
    return carried;
  }

  /// With too few requests for experiments, what was known of the same answer still holds.
  void keepEarlierConditions(std::vector<Cause>& causes) const {
    for (size_t at = 0; earlier_ && at < earlier_->causes.size(); ++at) {
      const Cause& old = earlier_->causes[at];
      for (Cause& cause : causes) {
        if (cause.isTested || cause.given != old.given || cause.differences != old.differences ||
            cause.fault != old.fault)
          continue;
        Cause known = old;
        std::tie(known.id, known.count) = std::pair(cause.id, cause.count);
        cause = std::move(known);
      }
    }
  }

  /// An interrupted run only ever adds differences. Returns whether it has written the file.
  bool keepEvidence(formats::FuzzRun run, std::vector<Cause> carried) {
    if ((run.isUnfinished || run.runs == 0) && run.causes.empty()) return false;
    if (run.isUnfinished && earlier_) {
      carried = std::exchange(earlier_->causes, std::move(run.causes));
      earlier_->different += run.different;
      earlier_->notes.push_back(
          fmt::format("a later run against {} found differences before it was interrupted",
                      run.build.empty() ? run.target : run.build));
      run = *earlier_;
    }
    for (Cause& cause : carried) {
      cause.id = fmt::format("F{}", run.causes.size() + 1);
      run.causes.push_back(std::move(cause));
    }
    writeFuzzRun(modelled_.stored.path, run);
    return true;
  }

  std::string describe(const search::Fuzzed& fuzzed, uint64_t requests, size_t carried) const {
    const formats::FuzzRun& run = fuzzed.run;
    const uint64_t fresh = run.different - fromEarlier_;
    std::string text =
        fmt::format("{}: {}{} of {} differed ({}; seed {})\n", run.decision,
                    fromEarlier_ == 0
                        ? ""
                        : counted(fromEarlier_, "input") + " of earlier causes still failed, and ",
                    fresh == 0 ? "none" : std::to_string(fresh), counted(run.runs, "fresh input"),
                    join(formats::namesOfClasses(run.classes), ", "), run.seed);
    const auto addLine = [&](const std::string& line) { text += fmt::format("  {}\n", line); };
    if (run.isUnfinished) addLine("it was interrupted, so it shows no agreement");
    if (carried != 0)
      addLine("still open from an earlier run, in other classes: " + counted(carried, "cause"));
    addLine(fmt::format("they fired {} of {}", run.rules.size(),
                        counted(modelled_.inventory.rules.size(), "rule")));
    if (!options_.literals.empty())
      addLine(fmt::format("--literals gave {} that the COBOL does not have",
                          counted(fuzzed.literals, "value")));
    std::ranges::for_each(run.notes, addLine);
    if (requests != 0)
      addLine("the search for causes made " + counted(requests, "further request"));
    if (!run.causes.empty()) addLine("`cobeq keep` adds the causes' inputs to the suite");
    return text;
  }

  const FuzzOptions& options_;
  const Console& console_;
  ModelledSuite modelled_;
  search::LiveModel model_;
  std::vector<formats::FixtureClass> classes_;
  std::optional<formats::FuzzRun> earlier_;
  target::LiveTarget target_;
  uint64_t fromEarlier_ = 0;
};

}  // namespace

Outcome fuzz(const FuzzOptions& options, const Console& console) {
  const TargetOptions& target = options.target;
  if (!target.command.empty() + !target.url.empty() + !target.cobol.empty() +
          !target.batch.empty() !=
      1) {
    throw InputError({}, "fuzz needs one live target",
                     "give one of --command CMD, --url URL, --batch CMD and --cobol SOURCE");
  }
  checkTarget(target);
  const Interruption interruption;
  Outcome outcome;
  uint64_t runs = 0;
  uint64_t different = 0;
  uint64_t first = 0;
  formats::List causes;
  for (const std::filesystem::path& file : project::suiteFiles(options.suites)) {
    if (Interruption::hasCome()) break;
    SuiteFuzzer fuzzer(file, options, console);
    const formats::FuzzRun run = fuzzer.run(outcome.text);
    if (first == 0 && fuzzer.first != 0) first = runs + fuzzer.first;
    runs += run.runs;
    different += run.different;
    addToSummary(run.decision, run.causes, causes);
    if (run.runs != 0 || run.isUnfinished) continue;
    outcome.status = ExitStatus::Differs;
    console.diagnose(
        {Severity::Error,
         {file.string()},
         "no fresh input was compared",
         "fresh inputs are made from the suite's fixtures, so it needs some of these classes"});
  }
  if (different != 0 || Interruption::hasCome()) outcome.status = ExitStatus::Differs;
  outcome.summary = formats::Members()
                        .add("runs", runs)
                        .add("different", different)
                        .addIfAny("firstDifferent", first)
                        .add("seed", options.seed)
                        .addIfAny("interrupted", Interruption::hasCome())
                        .add("causes", formats::Value{std::move(causes)})
                        .take();
  return outcome;
}

}  // namespace cobeq::commands

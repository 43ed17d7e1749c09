#include "cobeq/harness/gnucobol.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "gnucobol/judge.hpp"

namespace cobeq::harness::gnucobol {
namespace {

/// Large enough to hide the driver's start, and small enough to spread hangs over the threads.
constexpr size_t batchSize = 64;

/// By the name of a request: how its text differs from the suite's.
using ChangedSql = std::map<std::string, std::string>;

struct Bench {
  const analysis::Decision& decision;
  const Areas& areas;
  const Build& built;
  const Judge& judge;
  const ConfirmSettings& settings;
  const std::vector<Trial>& trials;
};

/// Runs each trial that has held so far, and replaces its judgement.
void tryAll(const Bench& bench, const std::filesystem::path& program,
            Judgement (Judge::*judgeBy)(const Trial&, const Observation&) const,
            std::vector<Judgement>& judgements) {
  std::vector<size_t> chosen;
  std::vector<const Input*> inputs;
  for (size_t index = 0; index < bench.trials.size(); ++index) {
    if (!bench.trials[index].isRunnable() || !judgements[index].holds()) continue;
    chosen.push_back(index);
    inputs.push_back(&bench.trials[index].input);
  }
  const size_t batches = (chosen.size() + batchSize - 1) / batchSize;
  parallelFor(batches, bench.settings.threads, [&](size_t number, size_t) {
    const size_t first = number * batchSize;
    const Batch batch{bench.decision,
                      bench.areas,
                      bench.built.callees,
                      program,
                      fmt::format("{}-run{}", program.string(), number),
                      bench.settings.processorSeconds,
                      std::span(inputs).subspan(first, std::min(batchSize, inputs.size() - first))};
    run(batch, [&](size_t offset, const Observation& seen) {
      const size_t index = chosen[first + offset];
      judgements[index] = (bench.judge.*judgeBy)(bench.trials[index], seen);
    });
  });
}

formats::FixtureResult resultOf(const formats::Fixture& fixture, const Trial& trial,
                                Judgement judgement) {
  formats::FixtureResult result{.id = fixture.id,
                                .cause = std::move(judgement.cause),
                                .differences = std::move(judgement.differences)};
  if (!trial.fault.empty()) result.cause = trial.fault;
  if (result.cause.empty() && result.differences.empty()) {
    result.status = trial.reservation.empty() ? formats::Status::Passed : formats::Status::Skipped;
    result.cause = trial.reservation;
  } else if (result.cause.empty() && fixture.platform &&
             (fixture.platform->onlySpelling || !trial.reservation.empty())) {
    result.cause = "GnuCOBOL does not give the answer that the fixture keeps for it";
  }
  return result;
}

std::optional<storage::CodePage> codePageOf(const formats::Suite& suite) {
  const formats::DialectRecord& dialect = suite.origin.dialect;
  if (dialect.name != "ibm") return std::nullopt;
  std::optional<storage::CodePage> codePage = storage::findCodePage(dialect.codePage);
  if (!codePage) {
    throw InputError({}, "the suite names an unknown code page, " + dialect.codePage,
                     "generate it again");
  }
  return codePage;
}

/// What stands in for the real thing, among all that the decision can reach.
std::vector<std::string> notesOnStubs(const analysis::Decision& decision,
                                      std::span<const Trial> trials) {
  std::vector<std::string> stubbed;
  std::vector<std::string> failed;
  for (const analysis::PortId id : decision.ports->all.ids()) {
    const analysis::Port& port = decision.ports->all[id];
    const auto answersFor = [&](const Trial& trial) {
      return trial.isRunnable() && !trial.input.back().staged.replies[id].empty();
    };
    if (port.command->service != program::Service::File) {
      stubbed.push_back(port.name);
    } else if (std::ranges::any_of(trials, answersFor)) {
      failed.push_back(port.name);
    }
  }
  std::vector<std::string> own;
  for (const program::Unit& unit : decision.program->units) {
    if (unit.isBuiltIn && decision.connected[unit.entries.front().start]) own.push_back(unit.name);
  }
  std::vector<std::string> notes;
  const auto add = [&](const char* what, const std::vector<std::string>& names) {
    if (!names.empty()) notes.push_back(fmt::format("{}: {}.", what, join(names, ", ")));
  };
  add("These requests were stubs, which gave the fixtures' replies", stubbed);
  add("The files were real, but these requests had statuses injected", failed);
  add("These services were cobeq's own COBOL", own);
  return notes;
}

/// The first of the fixture's SQL statements that `changed` has, in words; else empty.
std::string changedSqlIn(const formats::Fixture& fixture, const ChangedSql& changed) {
  const formats::Value* calls = formats::find(fixture.expect, "$calls");
  if (calls == nullptr || calls->as<formats::List>() == nullptr) return "";
  for (const formats::Value& call : *calls->as<formats::List>()) {
    const auto* members = call.as<formats::Object>();
    const formats::Value* name = members != nullptr ? formats::find(*members, "call") : nullptr;
    if (name == nullptr || name->as<std::string>() == nullptr) continue;
    const auto found = changed.find(*name->as<std::string>());
    if (found != changed.end()) return found->second;
  }
  return "";
}

/// No stub can tell what the database would answer to another text.
ChangedSql changedSqlOf(const formats::Suite& suite, const analysis::Decision& target) {
  ChangedSql changed;
  for (const formats::SqlStatement& now : describeSql(target)) {
    const auto then = std::ranges::find(suite.sql, now.call, &formats::SqlStatement::call);
    if (then == suite.sql.end() || std::ranges::count(suite.sql, now) > 0) continue;
    changed.emplace(now.call, fmt::format("the text of {} has changed, so the database may answer "
                                          "otherwise: it was `{}`, and is `{}`",
                                          now.call, then->text, now.text));
  }
  return changed;
}

/// Evidence with its notes and its results, which have no hashes yet.
formats::Evidence tryFixtures(const Compiler& compiler, const formats::Suite& suite,
                              const analysis::Decision& decision, const ConfirmSettings& settings,
                              bool isTarget) {
  const std::optional<storage::CodePage> codePage = codePageOf(suite);
  const Keys keys(suite, decision);
  const Areas areas = areasOf(decision);
  const Setting setting{decision, areas, keys, codePage ? &*codePage : nullptr, isTarget};
  std::vector<Trial> trials;
  trials.reserve(suite.fixtures.size());
  for (const formats::Fixture& fixture : suite.fixtures)
    trials.push_back(trialOf(fixture, setting));

  settings.progress("building " + suite.decision);
  const ScratchFolder scratch;
  const bool checksRules = settings.checksRules && !isTarget;
  const Build built =
      build({compiler, decision, areas, scratch.path(), settings.threads, checksRules});

  settings.progress(fmt::format("running {} fixtures of {}", trials.size(), suite.decision));
  const Judge judge(suite, setting, settings.processorSeconds);
  const Bench bench{decision, areas, built, judge, settings, trials};
  std::vector<Judgement> judgements(trials.size());
  tryAll(bench, built.plain, &Judge::ofAnswer, judgements);
  if (checksRules) tryAll(bench, built.probed, &Judge::ofRules, judgements);

  formats::Evidence evidence{.decision = suite.decision, .notes = built.notes};
  std::ranges::move(notesOnStubs(decision, trials), std::back_inserter(evidence.notes));
  for (size_t index = 0; index < trials.size(); ++index) {
    evidence.results.push_back(
        resultOf(suite.fixtures[index], trials[index], std::move(judgements[index])));
  }
  return evidence;
}

std::string describeCompiler(const Compiler& compiler, const analysis::Decision& decision) {
  return fmt::format("GnuCOBOL {} {}", compiler.version,
                     join(referenceFlags(decision.program->dialect()), " "));
}

void bind(formats::Evidence& evidence, const formats::Suite& suite, formats::EvidenceKind kind,
          std::string target) {
  evidence.kind = kind;
  evidence.target = std::move(target);
  const std::vector<std::string> hashes = bindingsOf(suite, kind, evidence.target);
  for (size_t index = 0; index < hashes.size(); ++index)
    evidence.results[index].hash = hashes[index];
}

}  // namespace

formats::Evidence confirm(const Compiler& compiler, const formats::Suite& suite,
                          const analysis::Decision& decision, const ConfirmSettings& settings) {
  formats::Evidence evidence = tryFixtures(compiler, suite, decision, settings, false);
  const auto unlisted = std::ranges::count_if(
      suite.fixtures, [](const formats::Fixture& fixture) { return !listsItsRules(fixture); });
  if (unlisted > 0) {
    evidence.notes.push_back(
        fmt::format("Fixtures without `fires` were not held to a list of rules: {}.", unlisted));
  }
  bind(evidence, suite, formats::EvidenceKind::Confirm, describeCompiler(compiler, decision));
  return evidence;
}

formats::Evidence runTarget(const Compiler& compiler, const formats::Suite& suite,
                            const analysis::Decision& target, const std::string& name,
                            const ConfirmSettings& settings) {
  formats::Evidence evidence = tryFixtures(compiler, suite, target, settings, true);
  const ChangedSql changed = changedSqlOf(suite, target);
  for (size_t index = 0; index < suite.fixtures.size(); ++index) {
    const formats::Fixture& fixture = suite.fixtures[index];
    formats::FixtureResult& result = evidence.results[index];
    if (std::string cause = changedSqlIn(fixture, changed); !cause.empty()) {
      result.status = formats::Status::Failed;
      result.cause = std::move(cause);
    } else if (result.status == formats::Status::Passed &&
               target::comparesNothing(fixture.expect, suite.normalisations)) {
      result.status = formats::Status::Skipped;
      result.cause = "the normalisations leave out all that it expects";
    }
  }
  if (suite.sql.empty() && !describeSql(target).empty()) {
    evidence.notes.emplace_back("The suite has no `sql`, so no statement's text was compared.");
  }
  bind(evidence, suite, formats::EvidenceKind::Run,
       name + " under " + describeCompiler(compiler, target));
  return evidence;
}

}  // namespace cobeq::harness::gnucobol

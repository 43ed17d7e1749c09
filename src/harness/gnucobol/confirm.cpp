#include "cobeq/harness/gnucobol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "gnucobol/exchange.hpp"
#include "postgres/witness.hpp"

namespace cobeq::harness::gnucobol {

struct KeptBuild {
  ScratchFolder scratch;
  std::optional<Build> built;
  std::optional<postgres::Witness> witness;  ///< If the tables answer any SQL.
};

std::shared_ptr<KeptBuild> newKeptBuild() { return std::make_shared<KeptBuild>(); }

namespace {

/// Large enough to hide the driver's start, and small enough to spread hangs over the threads.
constexpr size_t batchSize = 64;

/// By the name of a request: how its text differs from the suite's.
using ChangedSql = std::map<std::string, std::string>;

using formats::FixtureResult;

struct Bench {
  const Setting& setting;
  const Build& built;
  const Judge& judge;
  const ConfirmSettings& settings;
  const std::vector<Trial>& trials;
  std::vector<postgres::Deposition>& depositions;
};

bool isRunnable(const Trial& trial) { return trial.refusal.empty() && !trial.expect.empty(); }

/// One that z/OS raises, such as S0C7, and that the program has not asked for.
bool expectsSystemAbend(const formats::Object& expect) {
  if (!memberAs<std::string>(expect, "$abend").starts_with('S')) return false;
  const formats::Value* calls = formats::find(expect, "$calls");
  return calls == nullptr ||
         formats::toJsonLine(*calls).find("\"CICS ABEND\"") == std::string::npos;
}

/// The trial, with the grounds of its reservation.
Trial groundedTrialOf(const formats::Fixture& fixture, const Setting& setting) {
  Trial trial = trialOf(fixture, setting);
  if (trial.isKeptAnswer && fixture.platform) {
    const std::vector<std::string>& reasons = fixture.platform->reasons;
    if (!reasons.empty()) trial.reservation += ": " + join(reasons, "; ");
  } else if (setting.foreignPage && expectsSystemAbend(fixture.expect)) {
    trial.reservation = "it expects an abend, which only a mainframe raises";
    trial.expect.clear();
  } else if (trial.expect.empty()) {
    trial.refusal = "it expects nothing";
  } else if (!trial.reservation.empty()) {
    trial.reservation += ": " + join(fixture.restsOn, "; ");
  }
  return trial;
}

/// The stubs give what the tables answer. Returns what PostgreSQL needs to check that.
postgres::Deposition addScript(const ConfirmSettings& settings, Trial& trial) {
  auto script = settings.scripts(trial.given);
  if (const auto* problem = std::get_if<std::string>(&script)) {
    trial.refusal = *problem;
    return {};
  }
  analysis::Script& own = trial.script.emplace(std::get<analysis::Script>(std::move(script)));
  postgres::Deposition deposition = postgres::depositionOf(trial, settings.scripts);
  for (size_t at = 0; at < trial.calls.size(); ++at)
    trial.calls[at].staged.replies = own.replies.at(at);
  return deposition;
}

/// A generated fixture lists none if its run ends before any rule fires.
bool listsItsRules(const formats::Fixture& fixture) {
  return !fixture.fires.empty() || !fixture.seal.empty();
}

std::string firesDifference(const formats::Fixture& fixture, const Trial& trial,
                            const std::vector<std::string>& fired) {
  const bool isKept = trial.isKeptAnswer && fixture.platform;
  std::vector<std::string> listed = isKept ? fixture.platform->fires : fixture.fires;
  const bool listsAll = isKept ? !listed.empty() : listsItsRules(fixture);
  if (!isKept && !listsAll && !fixture.rule.empty()) listed = {fixture.rule};
  const auto outside = [](const std::vector<std::string>& rules,
                          const std::vector<std::string>& others) {
    const std::set<std::string_view> known(others.begin(), others.end());
    std::vector<std::string> left;
    std::ranges::copy_if(rules, std::back_inserter(left),
                         [&](const std::string& rule) { return !known.contains(rule); });
    return join(left, ", ");
  };
  std::vector<std::string> parts;
  if (const std::string missed = outside(listed, fired); !missed.empty()) {
    parts.push_back("did not fire " + missed + ", which the fixture lists");
  }
  if (const std::string extra = outside(fired, listed); !extra.empty() && listsAll) {
    parts.push_back("fired " + extra + ", which the fixture does not list");
  }
  return parts.empty() ? "" : "the legacy program " + join(parts, ", and ");
}

std::string whyNoAnswer(const Bench& bench, const Run& run) {
  const program::Program& program = bench.setting.program;
  const std::string subject = bench.setting.isTarget ? "the target" : "the legacy program";
  const std::string message = fromLatin1(trim(run.message));
  switch (run.ending) {
    case Ending::Refused:
      return subject + " reached " + message + ", which cobeq does not carry out";
    case Ending::Flooded:
      return subject + " wrote without end, and was stopped";
    case Ending::Hung:
      return fmt::format("{} did not end within {} s of processor time", subject,
                         bench.settings.processorSeconds);
    case Ending::Crashed:
      return subject + " crashed: " + message;
    case Ending::Misfit: {
      const program::ItemId item = bench.setting.areas.all.at(run.code).item;
      return fmt::format("{} has {} bytes under GnuCOBOL, and {} in the model",
                         referenceText(program, item), message, program.items[item].size);
    }
    default:
      return "GnuCOBOL stopped " + subject + ": " + message.substr(0, message.find('\n'));
  }
}

/// The build with probes must give the same answer, by the rules that the fixture lists.
FixtureResult resultOfRun(const Bench& bench, size_t index, const Run& run, bool isProbed) {
  const Trial& trial = bench.trials[index];
  const Answer answer = run.hasAnswered() ? bench.judge.answerOf(trial, run.seen, trial.expect)
                                          : Answer{whyNoAnswer(bench, run)};
  FixtureResult result =
      resultOf(answer, bench.judge.compare(trial, trial.expect, answer), trial.reservation);
  if (!isProbed) return result;
  if (result.status == formats::Status::Failed) {
    result.cause = "the plain build answered as expected, but not the one with probes" +
                   (result.cause.empty() ? "" : ": " + result.cause);
    return result;
  }
  std::string cause = firesDifference(bench.setting.suite.fixtures[index], trial,
                                      firedRules(bench.setting.decision, run.probes));
  return resultOf({std::move(cause)}, {}, trial.reservation);
}

/// Runs each trial that has not failed so far, and replaces its result.
void tryAll(const Bench& bench, bool isProbed, std::vector<FixtureResult>& results) {
  const std::filesystem::path& program = isProbed ? bench.built.probed : bench.built.plain;
  std::vector<size_t> chosen;
  std::vector<const Trial*> trials;
  for (size_t index = 0; index < bench.trials.size(); ++index) {
    if (!isRunnable(bench.trials[index]) || results[index].status == formats::Status::Failed)
      continue;
    chosen.push_back(index);
    trials.push_back(&bench.trials[index]);
  }
  const size_t batches = (chosen.size() + batchSize - 1) / batchSize;
  parallelFor(batches, bench.settings.threads, [&](size_t number, size_t) {
    const size_t first = number * batchSize;
    const Batch batch{bench.setting.decision,
                      bench.setting.areas,
                      bench.built.callees,
                      program,
                      fmt::format("{}-run{}", program.string(), number),
                      bench.settings.processorSeconds,
                      std::span(trials).subspan(first, std::min(batchSize, trials.size() - first))};
    run(batch, [&](size_t offset, const Run& one) {
      const size_t index = chosen[first + offset];
      results[index] = resultOfRun(bench, index, one, isProbed);
      if (isProbed) return;
      bench.depositions[index].abends = one.seen.abend.has_value();
      if (!one.hasAnswered()) bench.depositions[index].script = nullptr;
    });
  });
}

/// Fails each fixture for which PostgreSQL answers otherwise than the model. Returns the notes.
std::vector<std::string> hearWitness(const Bench& bench, postgres::Witness& witness,
                                     std::vector<FixtureResult>& results) {
  const std::vector<postgres::Testimony> testimonies =
      witness.hearAll(bench.depositions, bench.settings.threads);
  for (size_t index = 0; index < results.size(); ++index) {
    FixtureResult& result = results[index];
    if (testimonies[index].kind != postgres::Testimony::Kind::Disagrees ||
        (result.status == formats::Status::Failed && !result.cause.empty()))
      continue;
    result.status = formats::Status::Failed;
    result.cause = testimonies[index].text;
  }
  return witness.notesOn(testimonies);
}

/// What stands in for the real thing, among all that the decision can reach.
std::vector<std::string> notesOnStubs(const analysis::Decision& decision,
                                      std::span<const Trial> trials) {
  std::vector<std::string> stubbed;
  std::vector<std::string> modelled;
  std::vector<std::string> failed;
  for (const analysis::PortId id : decision.ports->all.ids()) {
    const analysis::Port& port = decision.ports->all[id];
    const auto answersFor = [&](const Trial& trial) {
      return isRunnable(trial) && !trial.calls.back().staged.replies[id].empty();
    };
    if (port.isOfTables) {
      if (!postgres::isTableSql(port)) modelled.push_back(port.name);
    } else if (port.command->service != program::Service::File) {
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
  add("These requests were answered by the model's tables", modelled);
  add("The files were real, but these requests had statuses injected", failed);
  add("These services were cobeq's own COBOL", own);
  return notes;
}

/// The first of the fixture's SQL statements that `changed` has, in words; else empty.
std::string changedSqlIn(const formats::Fixture& fixture, const ChangedSql& changed) {
  for (const formats::Value& call : memberAs<formats::List>(fixture.expect, "$calls")) {
    const auto found = changed.find(memberAs<std::string>(call, "call"));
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
  const Setting setting(suite, decision, reachableAreas(decision), isTarget);
  const std::shared_ptr<KeptBuild> kept = settings.kept ? settings.kept : newKeptBuild();
  if (!kept->witness && std::ranges::any_of(decision.ports->all, postgres::isTableSql))
    kept->witness.emplace(decision);
  std::vector<Trial> trials = mapped(
      suite.fixtures, [&](const auto& fixture) { return groundedTrialOf(fixture, setting); });
  std::vector<postgres::Deposition> depositions;
  std::vector<FixtureResult> results;
  const bool hasTables = std::ranges::any_of(decision.ports->all, &analysis::Port::isOfTables);
  for (Trial& trial : trials) {
    depositions.push_back(hasTables && isRunnable(trial) ? addScript(settings, trial)
                                                         : postgres::Deposition());
    results.push_back(resultOf({trial.refusal}, {}, trial.reservation));
  }

  const bool checksRules = settings.checksRules && !isTarget;
  if (!kept->built) {
    settings.progress("building " + suite.decision);
    kept->built = build(
        {compiler, decision, setting.areas, kept->scratch.path(), settings.threads, checksRules});
  }
  const Build& built = *kept->built;

  settings.progress(fmt::format("running {} fixtures of {}", trials.size(), suite.decision));
  const Judge judge(setting);
  const Bench bench{setting, built, judge, settings, trials, depositions};
  tryAll(bench, false, results);
  if (checksRules) tryAll(bench, true, results);
  const std::vector<std::string> heard =
      kept->witness ? hearWitness(bench, *kept->witness, results) : std::vector<std::string>();

  for (size_t index = 0; index < results.size(); ++index) {
    const formats::Fixture& fixture = suite.fixtures[index];
    FixtureResult& result = results[index];
    result.id = fixture.id;
    if (result.status == formats::Status::Failed && result.cause.empty() && fixture.platform &&
        (fixture.platform->onlySpelling || !trials[index].reservation.empty())) {
      result.cause = "GnuCOBOL does not give the answer that the fixture keeps for it";
    }
  }
  formats::Evidence evidence{
      .decision = suite.decision, .notes = built.notes, .results = std::move(results)};
  std::ranges::move(notesOnStubs(decision, trials), std::back_inserter(evidence.notes));
  std::ranges::copy(heard, std::back_inserter(evidence.notes));
  return evidence;
}

std::string describeCompiler(const Compiler& compiler, const analysis::Decision& decision) {
  return fmt::format("{} {} {}", formats::gnuCobolTarget, compiler.version,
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

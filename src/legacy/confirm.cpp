#include "cobeq/legacy/confirm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "judge.hpp"

namespace cobeq::legacy {
namespace {

/// Large enough to hide the driver's start, and small enough to spread hangs over the threads.
constexpr size_t batchSize = 64;

struct Bench {
  const decision::Decision& decision;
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

suite::FixtureResult resultOf(const suite::Fixture& fixture, const Trial& trial,
                              Judgement judgement) {
  suite::FixtureResult result{.id = fixture.id,
                              .cause = std::move(judgement.cause),
                              .differences = std::move(judgement.differences)};
  if (!trial.fault.empty()) result.cause = trial.fault;
  if (result.cause.empty() && result.differences.empty()) {
    result.status = trial.reservation.empty() ? suite::Status::Passed : suite::Status::Skipped;
    result.cause = trial.reservation;
  } else if (result.cause.empty() && fixture.platform && !trial.reservation.empty()) {
    result.cause = "GnuCOBOL does not give the answer that the fixture keeps for it";
  }
  return result;
}

std::optional<storage::CodePage> codePageOf(const suite::Suite& suite) {
  const suite::DialectRecord& dialect = suite.origin.dialect;
  if (dialect.name != "ibm") return std::nullopt;
  std::optional<storage::CodePage> codePage = storage::findCodePage(dialect.codePage);
  if (!codePage) {
    throw InputError({}, "the suite names an unknown code page, " + dialect.codePage,
                     "generate it again");
  }
  return codePage;
}

}  // namespace

suite::Evidence confirm(const Compiler& compiler, const suite::Suite& suite,
                        const decision::Decision& decision, const ConfirmSettings& settings) {
  const std::optional<storage::CodePage> codePage = codePageOf(suite);
  const Keys keys(suite, decision);
  const Areas areas = areasOf(decision);
  std::vector<Trial> trials;
  trials.reserve(suite.fixtures.size());
  for (const suite::Fixture& fixture : suite.fixtures) {
    trials.push_back(trialOf(fixture, decision, keys, codePage ? &*codePage : nullptr));
    for (const decision::Assignment& assignment : trials.back().input.assignments) {
      if (areas.holding(assignment)) continue;
      trials.back().fault = "the driver cannot put its input into " +
                            decision.program->regions[assignment.region].name;
    }
  }

  settings.progress("building " + suite.decision);
  const ScratchFolder scratch;
  const Build built =
      build({compiler, decision, areas, scratch.path(), settings.threads, settings.checksRules});

  settings.progress(fmt::format("running {} fixtures of {}", trials.size(), suite.decision));
  const Judge judge(decision, areas, keys, settings.processorSeconds);
  const Bench bench{decision, areas, built, judge, settings, trials};
  std::vector<Judgement> judgements(trials.size());
  tryAll(bench, built.plain, &Judge::ofAnswer, judgements);
  if (settings.checksRules) tryAll(bench, built.probed, &Judge::ofRules, judgements);

  suite::Evidence evidence{
      .kind = suite::EvidenceKind::Confirm,
      .decision = suite.decision,
      .target = fmt::format("GnuCOBOL {} {}", compiler.version,
                            join(referenceFlags(decision.program->dialect()), " ")),
      .notes = built.notes};
  const auto unlisted = std::ranges::count_if(
      suite.fixtures, [](const suite::Fixture& fixture) { return fixture.fires.empty(); });
  if (unlisted > 0) {
    evidence.notes.push_back(
        fmt::format("Fixtures without `fires` were not held to a list of rules: {}.", unlisted));
  }
  const std::vector<std::string> hashes = bindingsOf(suite, evidence.kind, evidence.target);
  for (size_t index = 0; index < trials.size(); ++index) {
    evidence.results.push_back(
        resultOf(suite.fixtures[index], trials[index], std::move(judgements[index])));
    evidence.results.back().hash = hashes[index];
  }
  return evidence;
}

}  // namespace cobeq::legacy

#include "parallel_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/replay/secrecy.hpp"
#include "cobeq/report/parallel_run.hpp"

namespace cobeq::commands {
namespace {

formats::Inventory inventoryOfSound(const project::LoadedSuite& stored, const Console& console) {
  ledger::refuseOtherNormalisations(stored);
  ledger::refuseLaggingSuite(stored);
  std::optional<formats::Inventory> inventory = project::loadInventory(stored);
  if (!inventory) {
    throw InputError({stored.path.string()}, "the suite's inventory is missing",
                     "keep rules/ beside fixtures/, or write both again with `cobeq generate`");
  }
  for (std::string& warning : warningsOfTolerances(stored.suite))
    console.diagnose({Severity::Warning, {stored.path.string()}, std::move(warning)});
  return std::move(*inventory);
}

std::string endingOf(const std::filesystem::path& path) {
  return lowerCase(path.extension().string());
}

void writeRunReport(const std::filesystem::path& path, const formats::ParallelRun& run,
                    const ledger::History& history) {
  if (endingOf(path) == ".json") return writeParallelRun(path, run);
  writeFile(path, endingOf(path) == ".md" ? report::toMarkdown(run, history)
                                          : report::toHtml(run, history));
}

formats::Object summaryOfRun(const formats::ParallelRun& run, const ledger::History& history,
                             bool holds) {
  formats::Members counts;
  for (const auto& [name, count] : run.counts) counts.add(name, count);
  if (!run.rules.empty()) {
    counts.add("rules", run.rules.size())
        .add("rulesHit",
             std::ranges::count_if(run.rules, [](const auto& one) { return one.hits > 0; }));
  }
  formats::Object summary = counts.add("holds", holds).take();
  std::ranges::move(toObject(run, history), std::back_inserter(summary));
  formats::removeKey(summary, "counts");
  return summary;
}

}  // namespace

ModelledSuite::ModelledSuite(const std::filesystem::path& argument, const Console& console,
                             bool otherDialect)
    : stored(project::loadOnlySuite(argument)),
      inventory(inventoryOfSound(stored, console)),
      decided(ledger::applyLedgerOf(stored, otherDialect)),
      model{stored.suite, decided.legacy.request.wanted, decided.legacy.decision,
            decided.amended ? &decided.amended->decision : nullptr, decided.reach} {
  const std::string& configuration = stored.suite.origin.configuration;
  if (!configuration.empty() && decided.legacy.request.configuration.empty()) {
    throw InputError(
        {stored.path.string()},
        fmt::format(
            "the suite's configuration, {}, is missing, so its sensitive fields are not known",
            configuration),
        "restore it, or write the suite again with `cobeq generate`");
  }
  for (const auto& [rule, entry] : decided.exclusions) model.excluded.insert(rule);
  model.legacyInputs = [this](const formats::Object& given) {
    return ledger::legacyInputsOf(decided, given);
  };
}

replay::RecordedFile recordedFileOf(const RecordedFileOptions& file,
                                    const std::string& formatOption, const ModelledSuite* modelled,
                                    const source::ReadOptions& read) {
  replay::RecordedFile recorded{file.path, file.format, formatOption};
  if (file.layout.empty()) return recorded;
  if (modelled != nullptr) {
    const auto& program = modelled->model.decided().program;
    recorded.layout = replay::layoutNamed(
        file.layout, program, modelled->decided.legacy.request.read, program->dialect());
    return recorded;
  }
  // With no program to say otherwise, an EBCDIC file is taken in its own code page.
  storage::Dialect dialect = storage::ibmDialect();
  const auto page = storage::findCodePage(file.format.substr(file.format.find(':') + 1));
  if (page && page->isEbcdic) dialect.codePage = *page;
  recorded.layout = replay::layoutNamed(file.layout, nullptr, read, dialect);
  return recorded;
}

replay::Handling handlingOf(const ParallelRunOptions& options, int jobs, const Console& console) {
  replay::Handling handling = options.handling;
  handling.sensitive = splitNames(handling.sensitive);
  handling.threads = std::min(threadCount(jobs), threadCount(0));
  handling.diagnose = console.diagnose;
  handling.progress = console.progress;
  for (const std::string& pair : options.names) {
    const size_t sign = pair.rfind('=');
    if (sign == std::string::npos || sign == 0 || sign + 1 == pair.size())
      throw InputError({}, fmt::format("--map cannot be `{}`", pair), "write NAME=FIELD");
    handling.names.emplace_back(pair.substr(0, sign), pair.substr(sign + 1));
  }
  return handling;
}

void checkOutputs(const ParallelRunOptions& options, const ModelledSuite* modelled,
                  std::vector<std::filesystem::path> read,
                  std::vector<std::filesystem::path> written) {
  if (!options.label.empty()) formats::checkLabel(options.label);
  const std::string ending = endingOf(options.output);
  if (!options.output.empty() && ending != ".html" && ending != ".md" && ending != ".json") {
    throw InputError({options.output.string()}, "cobeq writes no report of this kind",
                     "name a .html, .md or .json file");
  }
  read.push_back(options.inputs.path);
  if (modelled != nullptr) read.push_back(modelled->stored.path);
  written.insert(written.end(), {options.handling.list, options.output});
  for (const std::filesystem::path& output : written) {
    std::error_code absent;
    const auto isIt = [&](const auto& input) {
      return std::filesystem::equivalent(input, output, absent);
    };
    const bool isSpecial = std::filesystem::exists(output, absent) &&
                           !std::filesystem::is_regular_file(output, absent);
    if (!isSpecial && std::ranges::none_of(read, isIt)) continue;
    throw InputError({output.string()},
                     isSpecial ? "this is no plain file" : "writing this would replace an input",
                     "choose another name");
  }
}

formats::ParallelRun keepRun(formats::ParallelRun& run, const ParallelRunOptions& options,
                             const ModelledSuite* modelled) {
  run.label = options.label.empty() ? run.command : options.label;
  if (!options.build.empty()) run.facts.emplace_back("Build", options.build);
  if (modelled != nullptr) run.basis = basisOf(modelled->stored.suite, modelled->decided.ledger);
  formats::ParallelRun kept = options.keepsValues ? run : withoutValues(run);
  if (modelled != nullptr)
    writeParallelRun(formats::parallelRunPath(modelled->stored.path, run.label), kept);
  return kept;
}

void hideCredentials(const target::Credentials& credentials, formats::DifferenceGroup& group) {
  const formats::DifferenceGroup whole = group;
  for (formats::GroupExample& example : group.examples) {
    if (!example.actual) continue;
    credentials.hideIn(*example.actual);
    // Only a key that is not expected is of the target's making.
    if (!example.expected) credentials.hideIn(group.field);
  }
  constexpr auto actual = &formats::GroupExample::actual;
  if (group.field == whole.field &&
      std::ranges::equal(group.examples, whole.examples, {}, actual, actual))
    return;
  // The id is a hash of what was hidden, against which guesses could be tried.
  group.id = "G" + sha256(group.id + replay::newNonce()).substr(0, group.id.size() - 1);
}

void markUnfinished(formats::ParallelRun& run) {
  run.isUnfinished = true;
  run.facts.emplace_back("Unfinished", "the run stopped before its end, or is still going");
}

void beginRun(formats::ParallelRun empty, const ParallelRunOptions& options,
              const ModelledSuite* modelled) {
  markUnfinished(empty);
  keepRun(empty, options, modelled);
}

Outcome concludeRun(formats::ParallelRun run, const ParallelRunOptions& options,
                    const ModelledSuite* modelled, bool hasNewSystem) {
  const formats::ParallelRun kept = keepRun(run, options, modelled);
  const ledger::History history =
      modelled != nullptr
          ? ledger::readHistory(modelled->stored.suite, modelled->inventory, modelled->stored.path)
          : ledger::History();
  if (!options.output.empty()) writeRunReport(options.output, kept, history);
  Outcome outcome{.text = report::toPlainText(run, history)};
  size_t blocking = 0;
  for (const formats::DifferenceGroup& group : run.groups) {
    if (standingOf(group, history).passes()) continue;
    ++blocking;
    outcome.status =
        std::max(outcome.status, group.kind == formats::GroupKind::BadRecord ? ExitStatus::BadInput
                                                                             : ExitStatus::Differs);
  }
  if (run.compared == 0 && (hasNewSystem || run.counts.front().second == 0)) {
    outcome.status = std::max(outcome.status, ExitStatus::Differs);
    outcome.text += "No record was compared.\n";
  }
  if (modelled != nullptr) {
    outcome.text += fmt::format(
        "Wrote {}\n", formats::parallelRunPath(modelled->stored.path, run.label).string());
    if (blocking > 0) outcome.text += "`cobeq triage` gives a group its category.\n";
  }
  outcome.summary = summaryOfRun(run, history, outcome.status == ExitStatus::Holds);
  return outcome;
}

}  // namespace cobeq::commands

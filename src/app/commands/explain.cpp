// `cobeq explain`.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/app/commands/suites.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/what_if.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::commands {
namespace {

/// `text` is a JSON object, or the name of a file that holds one.
formats::Object objectIn(const std::string& text, const std::string& option) {
  const bool isInline = trim(text).starts_with('{');
  const formats::Value value =
      formats::parseJson(isInline ? text : readFile(text), isInline ? option : text);
  if (const auto* members = value.as<formats::Object>()) return *members;
  throw InputError({isInline ? option : text}, "this is not a JSON object", R"(write {"KEY": 1})");
}

formats::Object givenOfOptions(const ExplainOptions& options, const project::LoadedSuite& stored) {
  if (options.given.empty() == options.fixture.empty())
    throw InputError({}, "explain needs one input", "give either --given JSON or --fixture ID");
  if (options.fixture.empty()) return objectIn(options.given, "--given");
  for (const formats::Fixture& fixture : stored.suite.fixtures) {
    if (fixture.id == options.fixture) return fixture.given;
  }
  for (const auto* list : {&stored.suite.superseded, &stored.suite.excluded}) {
    for (const formats::RetiredFixture& retired : *list) {
      if (retired.fixture.id == options.fixture) return retired.fixture.given;
    }
  }
  throw InputError({stored.path.string()}, "the suite has no fixture " + options.fixture,
                   "check its id");
}

/// With `keys`, only the arithmetic of those.
std::string textOfRun(const ledger::ModelRun& run, const char* title, const formats::Object& keys) {
  std::string text = fmt::format("{}\n", title);
  for (const ledger::PathStep& step : run.path) {
    text += fmt::format("  {} at {}:{}{}{}\n", step.rule, step.file, step.line,
                        step.when.empty() ? "" : ", since " + join(step.when, " AND "),
                        step.times > 1 ? fmt::format(" ({} times)", step.times) : "");
  }
  if (!run.problem.empty()) return text + fmt::format("  has no known result: {}\n", run.problem);
  for (const auto& [key, value] : run.expect) {
    if (!keys.empty() && formats::find(keys, key) == nullptr) continue;
    text += fmt::format("  {} = {}\n", key, formats::toJsonLine(value));
    for (const formats::Provenance& one : run.arithmetic) {
      if (one.key != key && !(key.starts_with('$') && one.key.starts_with(key))) continue;
      for (const std::string& step : one.steps) text += fmt::format("    {}\n", step);
    }
  }
  return text;
}

void refuseUnknownKeys(const formats::Object& observed, const formats::Suite& suite) {
  std::vector<std::string> keys;
  for (const formats::FieldRecord& field : suite.fields) {
    if (field.isOutput) keys.push_back(field.key);
  }
  for (const auto& [key, value] : observed) {
    if ((key.starts_with('$') && !target::isUnknownAnswerKey(key)) ||
        std::ranges::count(keys, key) > 0)
      continue;
    const auto near = nearestName(key, keys);
    throw InputError({"--observed"}, fmt::format("{} has no output {}", suite.decision, key),
                     near ? fmt::format("did you mean {}?", *near) : "leave it out");
  }
}

}  // namespace

Outcome explain(const ExplainOptions& options, const Console& /*console*/) {
  const project::LoadedSuite stored = project::loadOnlySuite(options.suite);
  ledger::refuseLaggingSuite(stored);
  const ledger::AppliedLedger decided = ledger::applyLedgerOf(stored);
  const ledger::WhatIf result =
      ledger::whatIfOf(decided, stored.suite, givenOfOptions(options, stored));
  const formats::Object observed =
      options.observed.empty() ? formats::Object() : objectIn(options.observed, "--observed");
  refuseUnknownKeys(observed, stored.suite);
  Outcome outcome{.summary = summaryOf(result),
                  .text = textOfRun(result.legacy, "The legacy program:", observed)};
  if (result.decided.expect != result.legacy.expect)
    outcome.text += textOfRun(result.decided, "As decided:", observed);
  ledger::Judgement judgement{.entries = result.entries};
  if (!options.observed.empty()) {
    judgement = ledger::judgementOf(result, observed, stored.suite);
    const size_t unseen = std::ranges::count_if(result.decided.expect, [&](const auto& one) {
      return formats::find(observed, one.first) == nullptr;
    });
    if (unseen > 0) outcome.text += fmt::format("Outputs that were not observed: {}\n", unseen);
    outcome.text += judgement.text + "\n";
    outcome.summary.insert(outcome.summary.begin(), {"verdict", formats::text(judgement.verdict)});
  }
  formats::List signOffs;
  for (const uint32_t number : judgement.entries) {
    const ledger::Entry& entry = decided.entry(number);
    outcome.text +=
        fmt::format("  entry {}: {}\n    by {} on {}: {}\n", number, ledger::summaryOf(entry),
                    entry.reviewer, entry.date(), entry.reason);
    signOffs.push_back({ledger::toObject(ledger::EntryStanding{entry})});
  }
  outcome.summary.emplace_back("decisions", formats::Value{std::move(signOffs)});
  if (!judgement.holds) outcome.status = ExitStatus::Differs;
  return outcome;
}

}  // namespace cobeq::commands

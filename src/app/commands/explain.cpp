#include "cobeq/app/commands/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/app/commands/decided.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/machine/journal.hpp"
#include "cobeq/target/compare.hpp"
#include "regenerate.hpp"

namespace cobeq::commands {
namespace {

PathStep stepOf(const analysis::Decision& decision, analysis::RuleId id) {
  formats::InventoryRule rule = analysis::describeRule(decision, id);
  const program::ArmId arm = decision.rules[id].arm;
  return {rule.id,
          arm ? decision.program->arms[arm].outcome : std::vector<std::string>(),
          std::move(rule.then),
          rule.file,
          rule.lines.empty() ? 0 : rule.lines.front(),
          0};
}

std::vector<formats::Provenance> arithmeticOf(const machine::Machine& model,
                                              const machine::Journal& journal) {
  const program::Program& program = *model.decision().program;
  std::vector<analysis::Field> fields = model.effectFields();
  const size_t effects = fields.size();
  std::ranges::copy_if(model.decision().interface.outputs, std::back_inserter(fields),
                       [&](const analysis::Field& field) {
                         return model.outcome().ending == machine::Ending::Finished &&
                                model.isSet(field);
                       });
  std::vector<formats::Provenance> all;
  for (size_t at = 0; at < fields.size(); ++at) {
    machine::Derivation derivation = journal.derivationOf(fields[at]);
    if (derivation.statements.empty() || (at < effects && !derivation.isComputed)) continue;
    const source::Location last = program.statements[derivation.statements.back()].lines.front();
    all.push_back({.key = fields[at].key,
                   .file = program.sources->fileOf(last).path.filename().string(),
                   .lines = {static_cast<uint32_t>(last.line)},
                   .steps = std::move(derivation.steps)});
  }
  return all;
}

ModelRun modelRunOf(const analysis::Decision& decision, const formats::Object& given) {
  machine::Machine model(decision);
  machine::Journal journal(model);
  PlainAnswer answer = plainAnswer(model, given, &journal);
  ModelRun run{answer.problem, std::move(answer.expect), std::move(answer.unset)};
  std::map<analysis::RuleId, size_t> places;
  for (const analysis::RuleId id : answer.entered) {
    const auto [place, isNew] = places.emplace(id, run.path.size());
    if (isNew) run.path.push_back(stepOf(decision, id));
    ++run.path[place->second].times;
  }
  if (run.problem.empty()) run.arithmetic = arithmeticOf(model, journal);
  return run;
}

bool entersAny(const ModelRun& run, const std::set<std::string>& rules) {
  return std::ranges::any_of(run.path,
                             [&](const PathStep& step) { return rules.contains(step.rule); });
}

void addAdoption(const Decided& decided, const formats::Suite& suite, const formats::Object& given,
                 WhatIf& result) {
  if (decided.adoptions.empty() || result.decided.expect != result.legacy.expect) return;
  formats::Suite one{.origin = suite.origin,
                     .fields = suite.fields,
                     .fixtures = {{.given = given, .expect = result.decided.expect}}};
  applyAdoptions(decided, one);
  if (!one.fixtures.front().isAdopted) return;
  result.decided.expect = one.fixtures.front().expect;
  const std::string binding = bindingsOf(one, formats::EvidenceKind::Mainframe, "").front();
  for (const uint32_t number : decided.adoptions) {
    if (std::ranges::count(decided.entry(number).adoptions, binding, &formats::Adoption::binding) >
        0)
      result.entries = {number};
  }
}

WhatIf whatIfOf(const Decided& decided, const formats::Suite& suite, const formats::Object& given) {
  machine::Machine model(decided.model().decision);
  if (const auto problem = machine::loadGiven(model, given))
    throw InputError({}, "the input is refused: " + *problem, "the suite lists the fields");
  WhatIf result{modelRunOf(decided.legacy.decision, legacyInputsOf(decided, given))};
  result.decided = decided.amended ? modelRunOf(decided.amended->decision, given) : result.legacy;
  for (const auto& [number, rules] : decided.reach) {
    if (result.decided.expect != result.legacy.expect &&
        (entersAny(result.legacy, rules) || entersAny(result.decided, rules)))
      result.entries.push_back(number);
  }
  addAdoption(decided, suite, given, result);
  std::set<uint32_t> exclusions;
  for (const PathStep& step : result.decided.path) {
    if (decided.exclusions.contains(step.rule)) exclusions.insert(decided.exclusions.at(step.rule));
  }
  result.exclusions.assign(exclusions.begin(), exclusions.end());
  return result;
}

formats::Object objectOfRun(const ModelRun& run) {
  const auto ofStep = [](const PathStep& step) {
    return formats::Members()
        .add("rule", step.rule)
        .add("when", step.when)
        .add("then", step.then)
        .add("file", step.file)
        .add("line", step.line)
        .add("times", step.times)
        .take();
  };
  const auto ofOutput = [](const formats::Provenance& one) {
    return formats::Members()
        .add("key", one.key)
        .add("file", one.file)
        .add("lines", one.lines)
        .add("steps", one.steps)
        .take();
  };
  return formats::Members()
      .addIfAny("problem", run.problem)
      .add("expect", run.expect)
      .addIfAny("unset", run.unset)
      .add("path", formats::listOf(run.path, ofStep))
      .add("arithmetic", formats::listOf(run.arithmetic, ofOutput))
      .take();
}

/// `text` is a JSON object, or the name of a file that holds one.
formats::Object objectIn(const std::string& text, const std::string& option) {
  const bool isInline = trim(text).starts_with('{');
  const formats::Value value =
      formats::parseJson(isInline ? text : readFile(text), isInline ? option : text);
  if (const auto* members = value.as<formats::Object>()) return *members;
  throw InputError({isInline ? option : text}, "this is not a JSON object", R"(write {"KEY": 1})");
}

formats::Object givenOfOptions(const ExplainOptions& options, const LoadedSuite& stored) {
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
std::string textOfRun(const ModelRun& run, const char* title, const formats::Object& keys) {
  std::string text = fmt::format("{}\n", title);
  for (const PathStep& step : run.path) {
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

struct Judgement {
  std::string verdict;
  std::string text;
  ExitStatus status = ExitStatus::Holds;
  std::vector<uint32_t> entries;
};

/// Only the outputs that were observed are compared.
std::vector<formats::Difference> differencesFrom(const ModelRun& run,
                                                 const formats::Object& observed,
                                                 const formats::Suite& suite) {
  formats::Object expect = run.expect;
  std::erase_if(expect,
                [&](const auto& one) { return formats::find(observed, one.first) == nullptr; });
  if (expect.empty()) expect = run.expect;
  return target::compare(expect, observed, target::kindsOf(suite), suite.normalisations);
}

Judgement judgementOf(const WhatIf& result, const formats::Object& observed,
                      const formats::Suite& suite) {
  const auto fits = [&](const ModelRun& run) {
    return run.problem.empty() && differencesFrom(run, observed, suite).empty();
  };
  if (fits(result.legacy) && fits(result.decided))
    return {"legacy", "The output is the legacy behaviour."};
  if (fits(result.decided))
    return {"decided", "The output is a decided difference:", ExitStatus::Holds, result.entries};
  if (!result.exclusions.empty()) {
    return {"excluded", "The output is not held to the legacy, since a rule is out of scope:",
            ExitStatus::Holds, result.exclusions};
  }
  if (fits(result.legacy)) {
    return {"superseded",
            "The output is the legacy behaviour, which was superseded:", ExitStatus::Differs,
            result.entries};
  }
  if (!result.decided.problem.empty())
    return {"unknown", "The output cannot be judged, since no result is known.",
            ExitStatus::Differs};
  std::string text = "The output is a regression:";
  for (const formats::Difference& difference : differencesFrom(result.decided, observed, suite))
    text += "\n  " + target::describe(difference);
  return {"regression", text, ExitStatus::Differs};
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

WhatIf whatIf(const std::filesystem::path& suiteFile, const formats::Object& given) {
  const LoadedSuite stored = loadOnlySuite(suiteFile);
  return whatIfOf(decidedOfSuite(stored), stored.suite, given);
}

formats::Object summaryOf(const WhatIf& result) {
  return formats::Members()
      .add("legacy", objectOfRun(result.legacy))
      .add("decided", objectOfRun(result.decided))
      .add("entries", result.entries)
      .add("exclusions", result.exclusions)
      .take();
}

Outcome explain(const ExplainOptions& options, const Console& /*console*/) {
  const LoadedSuite stored = loadOnlySuite(options.suite);
  refuseLaggingSuite(stored);
  const Decided decided = decidedOfSuite(stored);
  const WhatIf result = whatIfOf(decided, stored.suite, givenOfOptions(options, stored));
  const formats::Object observed =
      options.observed.empty() ? formats::Object() : objectIn(options.observed, "--observed");
  refuseUnknownKeys(observed, stored.suite);
  Outcome outcome{.summary = summaryOf(result),
                  .text = textOfRun(result.legacy, "The legacy program:", observed)};
  if (result.decided.expect != result.legacy.expect)
    outcome.text += textOfRun(result.decided, "As decided:", observed);
  Judgement judgement{.entries = result.entries};
  if (!options.observed.empty()) {
    judgement = judgementOf(result, observed, stored.suite);
    const size_t unseen = std::ranges::count_if(result.decided.expect, [&](const auto& one) {
      return formats::find(observed, one.first) == nullptr;
    });
    if (unseen > 0) outcome.text += fmt::format("Outputs that were not observed: {}\n", unseen);
    outcome.text += judgement.text + "\n";
    outcome.summary.insert(outcome.summary.begin(), {"verdict", formats::text(judgement.verdict)});
  }
  formats::List signOffs;
  for (const uint32_t number : judgement.entries) {
    const formats::LedgerEntry& entry = decided.entry(number);
    outcome.text +=
        fmt::format("  entry {}: {}\n    by {} on {}: {}\n", number, formats::summaryOf(entry),
                    entry.reviewer, entry.date(), entry.reason);
    signOffs.push_back({formats::toObject({entry})});
  }
  outcome.summary.emplace_back("decisions", formats::Value{std::move(signOffs)});
  outcome.status = judgement.status;
  return outcome;
}

}  // namespace cobeq::commands

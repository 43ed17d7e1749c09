#include "cobeq/ledger/what_if.hpp"

#include <algorithm>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/machine/journal.hpp"
#include "cobeq/target/compare.hpp"
#include "derive/earlier_suite.hpp"

namespace cobeq::ledger {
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
    const machine::Derivation derivation = journal.derivationOf(fields[at]);
    if (derivation.statements.empty() || (at < effects && !derivation.isComputed)) continue;
    const source::Location last = program.statements[derivation.statements.back()].lines.front();
    all.push_back({.key = fields[at].key,
                   .file = program.sources->fileOf(last).path.filename().string(),
                   .lines = {static_cast<uint32_t>(last.line)}});
    setSteps(all.back(), journal.show(derivation.steps));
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

void addAdoption(const AppliedLedger& decided, const formats::Suite& suite,
                 const formats::Object& given, WhatIf& result) {
  if (decided.adoptions.empty() || result.decided.expect != result.legacy.expect) return;
  formats::Suite one{.origin = suite.origin,
                     .fields = suite.fields,
                     .fixtures = {{.given = given, .expect = result.decided.expect}}};
  applyAdoptions(decided, one);
  if (!one.fixtures.front().isAdopted) return;
  result.decided.expect = one.fixtures.front().expect;
  const std::string binding = bindingsOf(one, formats::EvidenceKind::Mainframe, "").front();
  for (const uint32_t number : decided.adoptions) {
    if (std::ranges::count(decided.entry(number).adoptions, binding, &Adoption::binding) > 0)
      result.entries = {number};
  }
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

}  // namespace

WhatIf whatIfOf(const AppliedLedger& decided, const formats::Suite& suite,
                const formats::Object& given) {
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

WhatIf whatIf(const std::filesystem::path& suiteFile, const formats::Object& given) {
  const project::LoadedSuite stored = project::loadOnlySuite(suiteFile);
  return whatIfOf(applyLedgerOf(stored), stored.suite, given);
}

formats::Object summaryOf(const WhatIf& result) {
  return formats::Members()
      .add("legacy", objectOfRun(result.legacy))
      .add("decided", objectOfRun(result.decided))
      .add("entries", result.entries)
      .add("exclusions", result.exclusions)
      .take();
}

Judgement judgementOf(const WhatIf& result, const formats::Object& observed,
                      const formats::Suite& suite) {
  const auto fits = [&](const ModelRun& run) {
    return run.problem.empty() && differencesFrom(run, observed, suite).empty();
  };
  if (fits(result.legacy) && fits(result.decided))
    return {"legacy", "The output is the legacy behaviour."};
  if (fits(result.decided))
    return {"decided", "The output is a decided difference:", true, result.entries};
  if (!result.exclusions.empty()) {
    return {"excluded", "The output is not held to the legacy, since a rule is out of scope:", true,
            result.exclusions};
  }
  if (fits(result.legacy)) {
    return {"superseded", "The output is the legacy behaviour, which was superseded:", false,
            result.entries};
  }
  if (!result.decided.problem.empty())
    return {"unknown", "The output cannot be judged, since no result is known.", false};
  std::string text = "The output is a regression:";
  for (const formats::Difference& difference : differencesFrom(result.decided, observed, suite))
    text += "\n  " + target::describe(difference);
  return {"regression", text, false};
}

}  // namespace cobeq::ledger

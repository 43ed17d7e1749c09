#include "derive/amendments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/amend.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::ledger {
namespace {

const analysis::Rule* ruleAt(const analysis::Decision& decision, const std::string& anchor) {
  const auto found = std::ranges::find(decision.rules, anchor, &analysis::Rule::anchor);
  return found == decision.rules.end() ? nullptr : &*found;
}

program::Amendment amendmentOf(const analysis::Decision& decision, const Entry& entry) {
  const analysis::Rule& rule = *ruleAt(decision, entry.rules.front().anchor);
  program::Amendment amendment{rule.arm, actionOfRule(decision, rule), entry.then, entry.when};
  if (entry.statement > amendment.statements.size())
    throw InputError({}, fmt::format("{} has no statement {}", rule.id, entry.statement));
  if (entry.statement > 0) amendment.statements = {amendment.statements[entry.statement - 1]};
  if (!rule.arm && amendment.statements.empty()) {
    throw InputError({}, fmt::format("{} has no statement that could be amended", rule.id),
                     "check that the decision is the right paragraph");
  }
  return amendment;
}

program::AmendedBundle bundleWith(const AppliedLedger& decided,
                                  const std::vector<uint32_t>& entries) {
  const analysis::Decision& legacy = decided.legacy.decision;
  program::AmendedBundle bundle(*decided.legacy.bundle, *legacy.program);
  for (const uint32_t number : entries) bundle.apply(amendmentOf(legacy, decided.entry(number)));
  return bundle;
}

/// The source's fields stay in the interface, so that an amendment cannot make a value go
/// unchecked.
bool addLostFields(const analysis::Decision& legacy, const std::vector<analysis::Field>& had,
                   const std::vector<analysis::Field>& has, formats::Corrections& corrections) {
  std::set<std::string_view> references;
  for (const analysis::Field& field : has) references.insert(field.reference);
  const size_t before = corrections.add.size();
  for (const analysis::Field& field : had) {
    if (!references.contains(field.reference) &&
        std::holds_alternative<program::Reference>(
            program::findReference(*legacy.program, field.reference)))
      corrections.add.push_back({field.reference});
  }
  return corrections.add.size() > before;
}

project::Loaded loadAmended(const project::Loaded& legacy, const program::Bundle& bundle) {
  const analysis::Interface& had = legacy.decision.interface;
  project::Loaded amended = project::loadAgain(legacy, legacy.request, bundle);
  const analysis::Interface& has = amended.decision.interface;
  project::Request request = legacy.request;
  const bool lacksInputs =
      addLostFields(legacy.decision, had.inputs, has.inputs, request.wanted.inputs);
  const bool lacksOutputs =
      addLostFields(legacy.decision, had.outputs, has.outputs, request.wanted.outputs);
  return lacksInputs || lacksOutputs ? project::loadAgain(legacy, request, bundle) : amended;
}

/// Gives each rule of `amended` that the source has too its anchor there.
void keepAnchors(const analysis::Decision& legacy, const program::AmendedBundle& bundle,
                 analysis::Decision& amended) {
  const auto isCalculation = [](const analysis::Decision& decision, const analysis::Rule& rule) {
    return !rule.arm || decision.program->arms[rule.arm].kind == program::ArmKind::Calculation;
  };
  const Store<program::ArmId, program::ArmId> arms = bundle.armsIn(*amended.program);
  std::map<analysis::RuleId, std::string> anchors;
  for (const analysis::Rule& rule : legacy.rules) {
    if (!isCalculation(legacy, rule)) {
      if (arms[rule.arm]) anchors[amended.ruleOfArm[arms[rule.arm]]] = rule.anchor;
      continue;
    }
    for (const analysis::RuleId id : amended.rules.ids()) {
      const analysis::Rule& other = amended.rules[id];
      // The one rule of a decision without branches becomes a calculation beside an added IF.
      if (other.anchor != rule.anchor && (rule.arm || !isCalculation(amended, other))) continue;
      anchors[id] = rule.anchor;
      break;
    }
  }
  for (const analysis::RuleId id : amended.rules.ids()) {
    std::string& anchor = amended.rules[id].anchor;
    if (anchors.contains(id)) {
      anchor = anchors.at(id);
    } else {
      anchor += "/amended";
    }
  }
}

std::set<std::string> reachOf(const analysis::Decision& legacy, const Entry& entry) {
  const analysis::Rule& own = *ruleAt(legacy, entry.rules.front().anchor);
  std::set<std::string> ids{own.id};
  if (entry.when.empty()) return ids;
  const program::Program& program = *legacy.program;
  const program::Statement& branch = program.statements[program.arms[own.arm].statement];
  for (const analysis::Rule& rule : legacy.rules) {
    const program::Statement& other = program.statements[program.arms[rule.arm].statement];
    if (other.paragraph == branch.paragraph && other.tokens.begin >= branch.tokens.begin &&
        other.tokens.end <= branch.tokens.end)
      ids.insert(rule.id);
  }
  return ids;
}

std::string placeOfLine(const program::Program& program, source::Location line) {
  return fmt::format("{}:{}", program.sources->fileOf(line).path.filename().string(),
                     static_cast<uint32_t>(line.line));
}

/// Which of `action` stands at `FILE:LINE`, or at `LINE`, from 1.
uint32_t statementAt(const program::Program& program,
                     const std::vector<program::StatementId>& action, const std::string& at,
                     const std::string& rule) {
  constexpr size_t mostListed = 12;
  const std::string wanted = upperCase(std::filesystem::path(trim(at)).filename().string());
  std::vector<uint32_t> found;
  std::string listed;
  for (uint32_t index = 0; index < action.size(); ++index) {
    const program::Statement& statement = program.statements[action[index]];
    const auto isThere = [&](source::Location line) {
      const std::string place = upperCase(placeOfLine(program, line));
      return place == wanted || place.ends_with(":" + wanted);
    };
    if (std::ranges::any_of(statement.lines, isThere)) found.push_back(index + 1);
    if (index < mostListed)
      listed += fmt::format("\n    {}: {}", placeOfLine(program, statement.lines.front()),
                            statement.text);
  }
  if (found.size() == 1) return found.front();
  throw InputError({"--at"},
                   fmt::format("{} has {} at {}", rule,
                               found.empty() ? "no statement" : "several statements", at),
                   action.empty()  ? "it has none at all, so leave --at out"
                   : found.empty() ? "its statements are:" + listed
                                   : "leave --at out, and write the rule's whole action");
}

}  // namespace

std::vector<program::StatementId> actionOfRule(const analysis::Decision& decision,
                                               const analysis::Rule& rule) {
  std::vector<program::StatementId> action = analysis::statementsOf(decision, rule.arm);
  std::erase_if(action, [&](program::StatementId id) {
    return analysis::onlyChooses(decision.program->statements[id]);
  });
  return action;
}

std::string conditionOfArm(const program::Program& program, const program::Arm& arm) {
  if (arm.kind != program::ArmKind::When) {
    const auto asConjunct = [&](const std::string& one) {
      return arm.outcome.size() > 1 && one.find(" OR ") != std::string::npos ? "(" + one + ")"
                                                                             : one;
    };
    return join(mapped(arm.outcome, asConjunct), " AND ");
  }
  const syntax::SourceFile& file = *program.units[program.paragraphs[arm.paragraph].unit].file;
  uint32_t begin = arm.body.begin;
  while (!file.tokens[begin - 1].isWord("WHEN")) --begin;
  // WHENs that follow one another share their statements.
  for (uint32_t at = begin - 1; at > program.statements[arm.statement].tokens.begin; --at) {
    const auto holdsIt = [&](const program::Arm& other) {
      return other.statement == arm.statement && other.body.begin <= at && at < other.body.end;
    };
    if (std::ranges::any_of(program.arms, holdsIt)) break;
    if (file.tokens[at].isWord("WHEN")) begin = at + 1;
  }
  return file.textOf({begin, arm.body.begin});
}

void refuseRuleOfAmendment(const std::string& rule) {
  throw InputError({}, fmt::format("{} is not in the source: an amendment brought it", rule),
                   "amend the rule that holds it anew");
}

void applyAmendments(AppliedLedger& decided, const History& history,
                     const formats::Inventory& earlier) {
  const analysis::Decision& legacy = decided.legacy.decision;
  std::vector<uint32_t> entries;
  for (const EntryStanding& one : history) {
    if (one.entry.kind != EntryKind::Amend || one.state != EntryState::InForce) continue;
    entries.push_back(one.entry.number);
    decided.reach[one.entry.number] = reachOf(legacy, one.entry);
  }
  if (entries.empty()) return;
  const program::AmendedBundle bundle = bundleWith(decided, entries);
  project::Loaded amended = loadAmended(decided.legacy, bundle.bundle());
  keepAnchors(legacy, bundle, amended.decision);
  formats::Inventory known{.lastRuleNumber = legacy.lastRuleNumber};
  for (const analysis::Rule& rule : legacy.rules) known.rules.push_back({rule.id, rule.anchor});
  for (const formats::InventoryRule& rule : earlier.rules)
    known.rules.push_back({rule.id, rule.anchor});
  analysis::keepRuleIds(amended.decision, known);
  if (amended.otherDialect) amended.otherDialect->rules = amended.decision.rules;
  decided.amended = std::move(amended);
}

void completeAmendment(const AppliedLedger& decided, const formats::Inventory& inventory,
                       Entry& entry, std::vector<std::string>& warnings) {
  const analysis::Decision& legacy = decided.legacy.decision;
  const program::Program& program = *legacy.program;
  const BoundRule& wanted = entry.rules.front();
  const analysis::Rule* rule = ruleAt(legacy, wanted.anchor);
  if (rule == nullptr) refuseRuleOfAmendment(wanted.id);
  const std::vector<program::StatementId> action = actionOfRule(legacy, *rule);
  if (!entry.at.empty()) entry.statement = statementAt(program, action, entry.at, rule->id);
  const program::Amendment amendment = amendmentOf(legacy, entry);
  if (entry.statement > 0)
    entry.at = placeOfLine(program, program.statements[action[entry.statement - 1]].lines.front());
  // The history leaves out those that this one replaces, and so must the trial.
  std::vector<uint32_t> others;
  for (const auto& [number, rules] : decided.reach) {
    const Entry& other = decided.entry(number);
    if (replaces(entry, other, inventory)) {
      warnings.push_back(fmt::format("this replaces entry {}, of {}: {}", number, other.reviewer,
                                     summaryOf(other)));
    } else {
      others.push_back(number);
    }
  }
  bundleWith(decided, others).check(amendment);
  const auto texts = mapped(amendment.statements,
                            [&](program::StatementId id) { return program.statements[id].text; });
  entry.was =
      entry.when.empty() ? join(texts, " ") : conditionOfArm(program, program.arms[rule->arm]);
}

void bindRules(formats::Inventory& inventory) {
  std::multimap<std::string, std::string> meanings;
  for (const auto* names : {&inventory.constants, &inventory.conditionNames}) {
    for (const formats::Constant& name : *names)
      meanings.emplace(name.reference.substr(0, name.reference.find_first_of(" (")), name.value);
  }
  for (formats::InventoryRule& rule : inventory.rules) {
    std::vector<std::string> parts{rule.anchor, join(rule.when, "\n"), join(rule.then, "\n")};
    const auto words = splitWords(join(rule.when, " ") + " " + join(rule.then, " "), " (),:");
    for (const std::string& word : std::set(words.begin(), words.end())) {
      for (auto [next, last] = meanings.equal_range(word); next != last; ++next)
        parts.push_back(next->second);
    }
    rule.content = sha256(join(parts, "\f")).substr(0, 16);
  }
}

formats::Inventory boundInventoryOf(const analysis::Decision& decision) {
  formats::Inventory inventory = analysis::inventoryOf(decision);
  bindRules(inventory);
  return inventory;
}

void addRemovedRules(const AppliedLedger& decided, formats::Inventory& inventory) {
  if (!decided.amended) return;
  formats::Inventory source = boundInventoryOf(decided.legacy.decision);
  auto place = inventory.rules.begin();
  for (formats::InventoryRule& rule : source.rules) {
    const auto found = std::ranges::find(inventory.rules, rule.id, &formats::InventoryRule::id);
    if (found != inventory.rules.end()) {
      place = found + 1;
      continue;
    }
    rule.status = formats::RuleStatus::Unreachable;
    rule.reason = because(formats::ReasonKind::Replaced);
    place = inventory.rules.insert(place, std::move(rule)) + 1;
  }
}

}  // namespace cobeq::ledger

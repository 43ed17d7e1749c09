#include "derive/earlier_suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/value.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/project/migration.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::ledger {
namespace {

/// For each key of the earlier suite, the present one; empty if the field is gone.
using Renaming = std::map<std::string, std::string>;

Renaming renamingOf(const formats::Suite& earlier, const formats::Suite& skeleton) {
  std::map<std::string, std::string> keys;
  for (const formats::FieldRecord& field : skeleton.fields) keys[field.reference] = field.key;
  Renaming renaming;
  for (const formats::FieldRecord& field : earlier.fields)
    renaming[field.key] = keys[field.reference];
  return renaming;
}

/// A field that is gone keeps its key if `keepsAll`.
formats::Object renamed(const formats::Object& values, const Renaming& renaming, bool keepsAll) {
  formats::Object result;
  for (const auto& [key, value] : values) {
    const auto found = renaming.find(key);
    const bool isGone = found != renaming.end() && found->second.empty();
    if (isGone && !keepsAll) continue;
    result.emplace_back(found == renaming.end() || isGone ? key : found->second, value);
    const auto* calls = key == "$before" ? value.as<formats::List>() : nullptr;
    for (size_t at = 0; calls != nullptr && at < calls->size(); ++at) {
      if (const auto* call = (*calls)[at].as<formats::Object>())
        std::get<formats::List>(result.back().second.data)[at] = {
            renamed(*call, renaming, keepsAll)};
    }
  }
  return result;
}

/// Goes into records and lists. What only `now` has is an addition, and no change.
void listChanges(const std::string& path, const formats::Value& was, const formats::Value* now,
                 std::vector<std::string>& lines) {
  const auto* members = now != nullptr ? now->as<formats::Object>() : nullptr;
  const auto* list = now != nullptr ? now->as<formats::List>() : nullptr;
  if (const auto* old = was.as<formats::Object>();
      old != nullptr && members != nullptr && formats::find(*old, "hex") == nullptr) {
    for (const auto& [key, value] : *old)
      listChanges(fmt::format("{}.{}", path, key), value, formats::find(*members, key), lines);
  } else if (const auto* rows = was.as<formats::List>(); rows != nullptr && list != nullptr) {
    if (rows->size() != list->size())
      return lines.push_back(
          fmt::format("{} had {} entries, and now has {}", path, rows->size(), list->size()));
    for (size_t at = 0; at < rows->size(); ++at)
      listChanges(fmt::format("{}[{}]", path, at), (*rows)[at], &(*list)[at], lines);
  } else if (now == nullptr) {
    lines.push_back(
        fmt::format("{} was {}, and is no longer expected", path, target::excerptOf(was)));
  } else if (!(was == *now)) {
    lines.push_back(fmt::format("{} was {}, and is now {}", path, target::excerptOf(was),
                                target::excerptOf(*now)));
  }
}

formats::Fixture ownFixture(const formats::Value& line, const Position& place) {
  const auto* members = line.as<formats::Object>();
  const formats::Value* given = line.member("given");
  if (members == nullptr || (given != nullptr && given->as<formats::Object>() == nullptr)) {
    throw InputError(
        place, "this line is not a JSON object of inputs",
        R"(write {"FIELD": 1}, or {"id": "...", "why": "...", "given": {"FIELD": 1}})");
  }
  if (given == nullptr) return {.given = *members};
  const auto textOf = [&](const char* key) {
    const formats::Value* value = formats::find(*members, key);
    return value != nullptr && value->as<std::string>() != nullptr ? *value->as<std::string>() : "";
  };
  return {.id = textOf("id"), .why = textOf("why"), .given = *given->as<formats::Object>()};
}

/// The same however its values are spelled, and whichever fields are left to be zero or spaces.
std::string hashOfInputs(machine::Machine& model, const formats::Object& given) {
  const analysis::Decision& decision = model.decision();
  if (machine::loadGiven(model, given)) return {};
  formats::Object inputs;
  for (const analysis::Field& field : decision.interface.inputs)
    inputs.emplace_back(field.key, decode(*decision.program, field, model.bytesOf(field)));
  if (const formats::Value* calls = formats::find(given, "$before"))
    inputs.emplace_back("$before", *calls);
  if (decision.interface.readsClock)
    inputs.emplace_back(
        "$clock",
        formats::hex(model.bytesOf({.region = machine::clockRegion, .size = machine::clockSize})));
  analysis::addStaged(decision, std::get<0>(analysis::stagedOf(decision, given)), inputs);
  return sha256(formats::toJsonLine({std::move(inputs)}));
}

/// Those that the inventory lists, and that no longer bind.
void addRemoved(const project::Skeleton& earlier, std::vector<Change>& changes) {
  std::set<std::string> ids;
  for (const formats::Fixture& fixture : earlier.suite.fixtures) ids.insert(fixture.id);
  for (const formats::InventoryRule& rule : earlier.inventory.rules) {
    for (const std::string& id : rule.fixtures) {
      if (ids.insert(id).second)
        changes.push_back({rule.id, id, "it was taken out of the suite by hand"});
    }
  }
}

/// Of use only with the same source as when it was written.
bool hasOtherLegacyAnswer(const AppliedLedger& decided, machine::Machine& legacy,
                          const formats::Fixture& fixture) {
  if (!fixture.legacy && !decided.amended) return false;
  const PlainAnswer answer = plainAnswer(legacy, legacyInputsOf(decided, fixture.given));
  const formats::Object& recorded = fixture.legacy ? fixture.legacy->expect : fixture.expect;
  return !recorded.empty() && !std::ranges::is_permutation(recorded, answer.expect);
}

}  // namespace

std::string searchHashOf(const analysis::Decision& decision,
                         const formats::DecisionConfiguration& configuration) {
  const program::Program& program = *decision.program;
  std::map<std::string, std::string> paragraphs;
  for (const program::Statement& statement : program.statements) {
    const std::string name =
        statement.paragraph ? program.paragraphs[statement.paragraph].name : "";
    paragraphs[name] += statement.text + "\n";
  }
  std::vector<std::string> parts{fmt::format("{} {}", configuration.settings.effort.value_or(1),
                                             configuration.settings.tableRows.value_or(0))};
  if (configuration.settings.runsAs) parts.push_back(configuration.settings.runsAs->text);
  if (!program.dialect().options.empty()) parts.push_back(join(program.dialect().options, " "));
  for (const auto& [name, statements] : paragraphs)
    parts.push_back(fmt::format("{}.\n{}", name, statements));
  std::vector<std::string> data;
  for (const analysis::Rule& rule : decision.rules) data.push_back(rule.anchor);
  for (const program::Predicate& predicate : program.predicates) {
    if (predicate.origin == program::Origin::ConditionName) data.push_back(predicate.text);
  }
  for (const program::Item& item : program.items) {
    if (item.format && program.regions[item.region].section != program::Section::Hidden)
      data.push_back(
          fmt::format("{} {} {}", item.name, item.offset, program.formats[item.format].picture));
  }
  for (const program::Region& region : program.regions) {
    if (region.section != program::Section::Hidden) data.push_back(sha256(region.initial));
  }
  for (const analysis::Field& field : decision.interface.inputs)
    data.push_back("<" + field.reference);
  for (const analysis::Field& field : decision.interface.outputs)
    data.push_back(">" + field.reference);
  std::ranges::sort(data);
  parts.push_back(join(data, "\n"));
  for (const auto* conditions : {&configuration.assume, &configuration.properties}) {
    for (const formats::Placed& condition : *conditions) parts.push_back(condition.text);
    parts.emplace_back();
  }
  for (const formats::Balance& pair : configuration.balances)
    parts.push_back(pair.first.text + pair.second.text);
  for (const formats::DateField& date : configuration.dates)
    parts.push_back(date.field.text + date.format.text);
  for (const formats::Examples& examples : configuration.examples)
    parts.push_back(examples.field.text + formats::toJsonLine({examples.values}));
  for (const formats::WantedKey& key : configuration.keys) {
    for (const formats::Placed& column : key.columns)
      parts.push_back(key.table.text + "." + column.text);
  }
  for (const formats::Extract& extract : configuration.extracts)
    parts.push_back(extract.name.text + sha256(readFile(extract.path.text)));
  if (configuration.seeds) {
    for (const auto& [seed, place] : formats::readJsonLines(configuration.seeds->text))
      parts.push_back(formats::toJsonLine(seed));
  }
  return sha256(join(parts, "\f")).substr(0, 16);
}

project::Skeleton readEarlier(const std::filesystem::path& suiteFile) {
  project::Skeleton earlier{project::openSuite(suiteFile)};
  const std::filesystem::path path = project::inventoryFileOf(suiteFile);
  if (!std::filesystem::exists(path)) return earlier;
  earlier.inventory = project::openInventory(path);
  if (formats::isInventoryEdited(path)) earlier.inventory.sourceHash.clear();
  return earlier;
}

std::string partingOf(const project::Skeleton& earlier, const project::Skeleton& skeleton) {
  const formats::Origin& origin = skeleton.suite.origin;
  std::vector<std::string> changed;
  for (const formats::SourceFile& file : origin.files) {
    if (std::ranges::count(earlier.suite.origin.files, file) == 0)
      changed.push_back(std::filesystem::path(file.path).filename().string());
  }
  if (!changed.empty()) return fmt::format("{} changed or moved", join(changed, ", "));
  formats::Suite frame = frameOf(earlier.suite);
  frame.origin.revision = origin.revision;
  if (!(frame == skeleton.suite)) {
    return formats::isOfEarlierModel(earlier.suite)
               ? "an earlier cobeq generated it, or the options or the configuration changed"
               : "the options or the configuration changed";
  }
  return earlier.inventory.sourceHash == origin.sourceHash &&
                 earlier.inventory.ledgerHash == frame.ledger.hash
             ? ""
             : "the inventory is missing, was edited, or is another suite's";
}

formats::Fixture inPresentKeys(formats::Fixture fixture, const formats::Suite& earlier,
                               const formats::Suite& skeleton) {
  if (earlier.fields == skeleton.fields) return fixture;
  const Renaming renaming = renamingOf(earlier, skeleton);
  const bool isSealed = fixture.seal == formats::sealOf(fixture);
  fixture.given = renamed(fixture.given, renaming, false);
  fixture.expect = renamed(fixture.expect, renaming, true);
  if (fixture.legacy) {
    fixture.legacy->given = renamed(fixture.legacy->given, renaming, false);
    fixture.legacy->expect = renamed(fixture.legacy->expect, renaming, true);
  }
  if (isSealed) fixture.seal = formats::sealOf(fixture);
  return fixture;
}

std::vector<formats::Fixture> inPresentKeys(const formats::Suite& earlier,
                                            const formats::Suite& skeleton) {
  return mapped(earlier.fixtures, [&](const formats::Fixture& fixture) {
    return inPresentKeys(fixture, earlier, skeleton);
  });
}

PlainAnswer plainAnswer(machine::Machine& model, const formats::Object& given,
                        machine::Journal* journal) {
  const analysis::Decision& decision = model.decision();
  if (auto problem = machine::loadGiven(model, given)) return {std::move(*problem)};
  std::vector<program::InstructionId> path;
  const machine::Outcome& outcome = model.run({.journal = journal, .path = &path});
  PlainAnswer plain;
  if (!decision.rules[analysis::RuleId(0)].arm) plain.entered.emplace_back(0);
  for (const program::InstructionId id : path) {
    const auto* enter = std::get_if<program::Enter>(&decision.program->instructions[id].operation);
    if (enter != nullptr && decision.ruleOfArm[enter->arm])
      plain.entered.push_back(decision.ruleOfArm[enter->arm]);
  }
  if (!outcome.hasAnswer()) {
    plain.problem = machine::whyNoAnswer(*decision.program, outcome);
    return plain;
  }
  for (const analysis::RuleId rule : std::set(plain.entered.begin(), plain.entered.end()))
    plain.fires.push_back(decision.rules[rule].id);
  machine::Answer answer = machine::answerOf(model);
  plain.expect = std::move(answer.expect);
  plain.unset = std::move(answer.unset);
  if (plain.expect.empty()) plain.problem = "the run sets no output";
  return plain;
}

std::vector<std::string> changedValues(const formats::Object& was, const formats::Object& now) {
  std::vector<std::string> lines;
  if (was == now) return lines;
  for (const auto& [key, value] : was) listChanges(key, value, formats::find(now, key), lines);
  return lines;
}

void addOwnInputs(const std::filesystem::path& file, const analysis::Decision& decision,
                  const std::vector<formats::Fixture>& excluded,
                  std::vector<formats::Fixture>& fixtures) {
  machine::Machine model(decision);
  std::set<std::string> ids;
  std::map<std::string, std::set<std::string>> ownIdsByInputs;
  for (const auto* known : {&std::as_const(fixtures), &excluded}) {
    for (const formats::Fixture& fixture : *known) {
      ids.insert(fixture.id);
      if (fixture.isOwn) ownIdsByInputs[hashOfInputs(model, fixture.given)].insert(fixture.id);
    }
  }
  size_t lastNumber = 0;
  for (const auto& [value, place] : formats::readJsonLines(file)) {
    formats::Fixture fixture = ownFixture(value, place);
    PlainAnswer answer = plainAnswer(model, fixture.given);
    if (!answer.problem.empty())
      throw InputError(place, "this input has no expected value: " + answer.problem,
                       "correct it, or leave it out");
    if (!ownIdsByInputs.empty()) {
      const auto same = ownIdsByInputs.find(hashOfInputs(model, fixture.given));
      if (same != ownIdsByInputs.end() && (fixture.id.empty() || same->second.contains(fixture.id)))
        continue;
    }
    while (fixture.id.empty()) {
      std::string id = fmt::format("own-{}", ++lastNumber);
      if (!ids.contains(id)) fixture.id = std::move(id);
    }
    if (!ids.insert(fixture.id).second)
      throw InputError(place, fmt::format("the suite has a fixture {} already", fixture.id),
                       "give this one another id");
    if (fixture.why.empty()) fixture.why = "an input of the user's own";
    fixture.isOwn = true;
    fixture.expect = std::move(answer.expect);
    fixtures.push_back(std::move(fixture));
  }
}

std::vector<Change> changesOf(const project::Skeleton& earlier, const formats::Suite& skeleton,
                              const AppliedLedger& decided) {
  machine::Machine model(decided.model().decision);
  machine::Machine legacy(decided.legacy.decision);
  formats::Suite now{.origin = skeleton.origin, .fields = skeleton.fields};
  std::vector<formats::Fixture> rekeyed;
  if (earlier.suite.fields != skeleton.fields) rekeyed = inPresentKeys(earlier.suite, skeleton);
  const std::vector<formats::Fixture>& fixtures =
      rekeyed.empty() ? earlier.suite.fixtures : rekeyed;
  std::vector<std::string> problems;
  for (const formats::Fixture& fixture : fixtures) {
    const formats::Object& given = fixture.given;
    PlainAnswer answer = plainAnswer(model, given);
    now.fixtures.push_back({.given = given, .expect = std::move(answer.expect)});
    problems.push_back(std::move(answer.problem));
  }
  applyAdoptions(decided, now);
  const std::string& listedWith = earlier.inventory.sourceHash;
  const bool isListed = listedWith.empty() || listedWith == earlier.suite.origin.sourceHash;
  const HandEdits edits = handEditsOf(earlier.suite, isListed ? &earlier.inventory : nullptr);
  const bool isSameProgram = earlier.suite.origin.sourceHash == skeleton.origin.sourceHash &&
                             earlier.suite.fields == skeleton.fields;
  std::vector<Change> changes;
  for (size_t at = 0; at < problems.size(); ++at) {
    const formats::Fixture& was = fixtures[at];
    const formats::Object& expect = now.fixtures[at].expect;
    const size_t known = changes.size();
    const auto add = [&](std::string text, std::string output = {}) {
      changes.push_back({was.rule, was.id, std::move(text), std::move(output)});
    };
    if (!problems[at].empty()) {
      add("it has no expected value any more: " + problems[at]);
    } else if (was.expect != expect) {
      for (const auto& output : was.expect) {
        for (std::string& line : changedValues({output}, expect))
          add(std::move(line), output.first);
      }
    }
    if (changes.size() == known && isSameProgram && !changedValues(expect, was.expect).empty())
      add("it lacks values that the program gives");
    if (changes.size() == known && isSameProgram && hasOtherLegacyAnswer(decided, legacy, was))
      add("its legacy answer is not the source's");
    if (edits.changed.contains(was.id)) add("it was edited by hand");
    if (edits.unsealed.contains(was.id)) add("it was written by hand");
  }
  if (isListed && earlier.inventory.ledgerHash == earlier.suite.ledger.hash)
    addRemoved(earlier, changes);
  return changes;
}

void dropGenerated(std::vector<formats::Fixture>& fixtures, std::vector<Change>& changes) {
  for (const formats::Fixture& fixture : fixtures) {
    if (!fixture.isOwn)
      changes.push_back({fixture.rule, fixture.id, "it is dropped, to be chosen anew"});
  }
  std::erase_if(fixtures, [](const formats::Fixture& fixture) { return !fixture.isOwn; });
}

void addDropped(const formats::Suite& earlier, const formats::Suite& later,
                std::vector<Change>& known) {
  std::set<std::string> ids;
  for (const formats::Fixture& fixture : later.fixtures) ids.insert(fixture.id);
  for (const formats::RetiredFixture& retired : later.excluded) ids.insert(retired.fixture.id);
  for (const Change& change : known) ids.insert(change.fixture);
  for (const formats::Fixture& fixture : earlier.fixtures) {
    if (!ids.contains(fixture.id))
      known.push_back({fixture.rule, fixture.id,
                       "it is dropped: its input breaks an assumption, or takes too long"});
  }
}

void addWithdrawnProofs(const formats::Inventory& earlier, const formats::Inventory& later,
                        std::vector<Change>& changes) {
  const auto compare = [&](const auto& was, const auto& now, const std::string& rule,
                           const std::string& what) {
    constexpr auto proved = decltype(was.status)::Unreachable;
    const bool hasLapsed = was.reason.kind == formats::ReasonKind::LapsedProof;
    if ((was.status != proved && !hasLapsed) || now.status == proved) return;
    changes.push_back({rule, "",
                       fmt::format("{} was proved unreachable, and is now {}", what,
                                   formats::nameOf(now.status))});
  };
  const auto rules = formats::indexById(later.rules);
  for (const formats::InventoryRule& was : earlier.rules) {
    if (rules.contains(was.id)) compare(was, *rules.at(was.id), was.id, "the rule");
  }
  std::map<std::string, const formats::BoundarySide*> sides;
  for (const formats::Boundary& boundary : later.boundaries) {
    for (const formats::BoundarySide& side : boundary.sides) sides[sideId(boundary, side)] = &side;
  }
  for (const formats::Boundary& boundary : earlier.boundaries) {
    for (const formats::BoundarySide& was : boundary.sides) {
      const auto now = sides.find(sideId(boundary, was));
      if (now == sides.end()) continue;
      compare(was, *now->second, boundary.rule,
              fmt::format("the side {} of {}", was.name, boundary.text));
    }
  }
}

std::string describe(const std::vector<Change>& changes, const formats::Inventory& inventory) {
  constexpr size_t mostOfRule = 8;
  std::map<std::pair<size_t, std::string>, std::vector<const Change*>> byRule;
  for (const Change& change : changes) byRule[{change.rule.size(), change.rule}].push_back(&change);
  std::string text;
  for (const auto& [key, own] : byRule) {
    const auto rule = std::ranges::find(inventory.rules, key.second, &formats::InventoryRule::id);
    const bool hasCondition = rule != inventory.rules.end() && !rule->when.empty();
    text += fmt::format("  {}{}\n", key.second.empty() ? "no rule" : key.second,
                        hasCondition ? ", when " + rule->when.back() : "");
    for (size_t at = 0; at < std::min(own.size(), mostOfRule); ++at)
      text += fmt::format("    {}{}{}\n", own[at]->fixture, own[at]->fixture.empty() ? "" : ": ",
                          own[at]->text);
    if (own.size() > mostOfRule)
      text += fmt::format("    and {} more, which --json lists\n", own.size() - mostOfRule);
  }
  return text;
}

std::string describeByOutput(const std::vector<Change>& changes) {
  constexpr size_t mostShown = 8;
  std::vector<const Change*> examples;
  std::map<std::string_view, std::set<std::string_view>> fixtures;
  std::set<std::string_view> all;
  for (const Change& change : changes) {
    if (change.output.empty()) continue;
    if (!fixtures.contains(change.output)) examples.push_back(&change);
    fixtures[change.output].insert(change.fixture);
    all.insert(change.fixture);
  }
  std::string text;
  if (!all.empty())
    text = fmt::format("  expected values change in {}:\n", counted(all.size(), "fixture"));
  for (const Change* one : std::span(examples).first(std::min(examples.size(), mostShown))) {
    const size_t others = fixtures[one->output].size() - 1;
    text += fmt::format("    {}: {}{}\n", one->fixture, one->text,
                        others == 0 ? "" : fmt::format(" (it changes in {} more)", others));
  }
  if (examples.size() > mostShown)
    text +=
        fmt::format("    and {} more outputs, which --json lists\n", examples.size() - mostShown);
  size_t others = 0;
  for (const Change& change : changes) {
    if (change.output.empty() && ++others <= mostShown)
      text += fmt::format("  {}: {}\n", change.fixture.empty() ? change.rule : change.fixture,
                          change.text);
  }
  if (others > mostShown)
    text += fmt::format("  and {} more, which --json lists\n", others - mostShown);
  return text;
}

}  // namespace cobeq::ledger

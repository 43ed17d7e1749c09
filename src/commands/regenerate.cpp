#include "regenerate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/suite/json_lines.hpp"
#include "cobeq/suite/origin.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::commands {
namespace {

/// For each key of the earlier suite, the present one; empty if the field is gone.
using Renaming = std::map<std::string, std::string>;

Renaming renamingOf(const suite::Suite& earlier, const suite::Suite& skeleton) {
  std::map<std::string, std::string> keys;
  for (const suite::FieldRecord& field : skeleton.fields) keys[field.reference] = field.key;
  Renaming renaming;
  for (const suite::FieldRecord& field : earlier.fields)
    renaming[field.key] = keys[field.reference];
  return renaming;
}

/// A field that is gone keeps its key if `keepsAll`.
suite::Object renamed(const suite::Object& values, const Renaming& renaming, bool keepsAll) {
  suite::Object result;
  for (const auto& [key, value] : values) {
    const auto found = renaming.find(key);
    const bool isGone = found != renaming.end() && found->second.empty();
    if (isGone && !keepsAll) continue;
    result.emplace_back(found == renaming.end() || isGone ? key : found->second, value);
    const auto* calls = key == "$before" ? value.as<suite::List>() : nullptr;
    for (size_t at = 0; calls != nullptr && at < calls->size(); ++at) {
      if (const auto* call = (*calls)[at].as<suite::Object>())
        std::get<suite::List>(result.back().second.data)[at] = {renamed(*call, renaming, keepsAll)};
    }
  }
  return result;
}

/// The model's answer, or why it has none.
std::variant<suite::Object, std::string> modelAnswer(machine::Machine& model,
                                                     const suite::Object& given) {
  if (auto problem = machine::loadGiven(model, given)) return std::move(*problem);
  const machine::Outcome& outcome = model.run();
  if (!outcome.hasAnswer()) return machine::whyNoAnswer(*model.decision().program, outcome);
  suite::Object expect = machine::answerOf(model).expect;
  if (expect.empty()) return std::string("the run sets no output");
  return expect;
}

/// Goes into records and lists. What only `now` has is an addition, and no change.
void listChanges(const std::string& path, const suite::Value& was, const suite::Value* now,
                 std::vector<std::string>& lines) {
  const auto* members = now != nullptr ? now->as<suite::Object>() : nullptr;
  const auto* list = now != nullptr ? now->as<suite::List>() : nullptr;
  if (const auto* old = was.as<suite::Object>();
      old != nullptr && members != nullptr && suite::find(*old, "hex") == nullptr) {
    for (const auto& [key, value] : *old)
      listChanges(path.empty() ? key : fmt::format("{}.{}", path, key), value,
                  suite::find(*members, key), lines);
  } else if (const auto* rows = was.as<suite::List>(); rows != nullptr && list != nullptr) {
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

suite::Fixture ownFixture(const suite::Value& line, const Position& place) {
  const auto* members = line.as<suite::Object>();
  const suite::Value* given = members != nullptr ? suite::find(*members, "given") : nullptr;
  if (members == nullptr || (given != nullptr && given->as<suite::Object>() == nullptr)) {
    throw InputError(
        place, "this line is not a JSON object of inputs",
        R"(write {"FIELD": 1}, or {"id": "...", "why": "...", "given": {"FIELD": 1}})");
  }
  if (given == nullptr) return {.given = *members};
  const auto textOf = [&](const char* key) {
    const suite::Value* value = suite::find(*members, key);
    return value != nullptr && value->as<std::string>() != nullptr ? *value->as<std::string>() : "";
  };
  return {.id = textOf("id"), .why = textOf("why"), .given = *given->as<suite::Object>()};
}

bool isPartOf(const suite::Object& given, const suite::Object& whole) {
  return std::ranges::all_of(
      given, [&](const auto& member) { return std::ranges::count(whole, member) > 0; });
}

}  // namespace

std::string searchHashOf(const decision::Decision& decision,
                         const suite::DecisionConfiguration& configuration) {
  const program::Program& program = *decision.program;
  std::map<std::string, std::string> paragraphs;
  for (const program::Statement& statement : program.statements) {
    const std::string name =
        statement.paragraph ? program.paragraphs[statement.paragraph].name : "";
    paragraphs[name] += statement.text + "\n";
  }
  std::vector<std::string> parts{fmt::format("{} {}", configuration.settings.effort.value_or(1),
                                             configuration.settings.tableRows.value_or(0))};
  for (const auto& [name, statements] : paragraphs)
    parts.push_back(fmt::format("{}.\n{}", name, statements));
  std::vector<std::string> data;
  for (const decision::Rule& rule : decision.rules) data.push_back(rule.anchor);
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
  for (const decision::Field& field : decision.interface.inputs)
    data.push_back("<" + field.reference);
  for (const decision::Field& field : decision.interface.outputs)
    data.push_back(">" + field.reference);
  std::ranges::sort(data);
  parts.push_back(join(data, "\n"));
  for (const auto* conditions : {&configuration.assume, &configuration.properties}) {
    for (const suite::Placed& condition : *conditions) parts.push_back(condition.text);
    parts.emplace_back();
  }
  for (const suite::Balance& pair : configuration.balances)
    parts.push_back(pair.first.text + pair.second.text);
  for (const suite::DateField& date : configuration.dates)
    parts.push_back(date.field.text + date.format.text);
  for (const suite::Examples& examples : configuration.examples)
    parts.push_back(examples.field.text + suite::toJsonLine({examples.values}));
  for (const suite::Extract& extract : configuration.extracts)
    parts.push_back(extract.name.text + sha256(readFile(extract.path.text)));
  return sha256(join(parts, "\f")).substr(0, 16);
}

std::optional<Skeleton> readEarlier(const std::filesystem::path& out, const std::string& name) {
  if (!std::filesystem::exists(suite::suitePath(out, name))) return std::nullopt;
  Skeleton earlier{suite::readSuite(suite::suitePath(out, name))};
  if (std::filesystem::exists(suite::inventoryPath(out, name)))
    earlier.inventory = suite::readInventory(suite::inventoryPath(out, name));
  return earlier;
}

std::string partingOf(const Skeleton& earlier, const Skeleton& skeleton) {
  const suite::Origin& origin = skeleton.suite.origin;
  std::vector<std::string> changed;
  for (const suite::SourceFile& file : origin.files) {
    if (std::ranges::count(earlier.suite.origin.files, file) == 0)
      changed.push_back(std::filesystem::path(file.path).filename().string());
  }
  if (!changed.empty()) return fmt::format("{} changed or moved", join(changed, ", "));
  suite::Suite frame = earlier.suite;
  frame.fixtures.clear();
  frame.superseded.clear();
  frame.excluded.clear();
  frame.hazards.clear();
  if (!(frame == skeleton.suite)) return "the options or the configuration changed";
  return earlier.inventory.sourceHash == origin.sourceHash
             ? ""
             : "the inventory is missing, or is another suite's";
}

std::vector<suite::Fixture> carriedOver(const suite::Suite& earlier, const suite::Suite& skeleton) {
  const Renaming renaming = renamingOf(earlier, skeleton);
  std::vector<suite::Fixture> fixtures;
  fixtures.reserve(earlier.fixtures.size());
  for (const suite::Fixture& fixture : earlier.fixtures) {
    fixtures.push_back({.id = fixture.id,
                        .rule = fixture.rule,
                        .why = fixture.why,
                        .keptFor = fixture.keptFor,
                        .given = renamed(fixture.given, renaming, false)});
    fixtures.back().isOwn = fixture.isOwn;
  }
  return fixtures;
}

void addOwnInputs(const std::filesystem::path& file, const decision::Decision& decision,
                  std::vector<suite::Fixture>& fixtures) {
  machine::Machine model(decision);
  std::set<std::string> ids;
  for (const suite::Fixture& fixture : fixtures) ids.insert(fixture.id);
  const size_t known = fixtures.size();
  for (const auto& [value, place] : suite::readJsonLines(file)) {
    suite::Fixture fixture = ownFixture(value, place);
    const auto answer = modelAnswer(model, fixture.given);
    if (const auto* problem = std::get_if<std::string>(&answer))
      throw InputError(place, "this input has no expected value: " + *problem,
                       "correct it, or leave it out");
    const auto isSame = [&](const suite::Fixture& old) {
      return old.isOwn && (fixture.id.empty() || fixture.id == old.id) &&
             isPartOf(fixture.given, old.given) && modelAnswer(model, old.given) == answer;
    };
    if (std::any_of(fixtures.begin(), fixtures.begin() + known, isSame)) continue;
    for (size_t number = 1; fixture.id.empty(); ++number) {
      if (!ids.contains(fmt::format("own-{}", number))) fixture.id = fmt::format("own-{}", number);
    }
    if (!ids.insert(fixture.id).second)
      throw InputError(place, fmt::format("the suite has a fixture {} already", fixture.id),
                       "give this one another id");
    if (fixture.why.empty()) fixture.why = "an input of the user's own";
    fixture.isOwn = true;
    fixtures.push_back(std::move(fixture));
  }
}

std::vector<Change> changesOf(const suite::Suite& earlier, const suite::Inventory& inventory,
                              const suite::Suite& skeleton, const decision::Decision& decision) {
  const Renaming renaming = renamingOf(earlier, skeleton);
  machine::Machine model(decision);
  std::vector<Change> changes;
  std::set<std::string> ids;
  for (const suite::Fixture& fixture : earlier.fixtures) {
    ids.insert(fixture.id);
    std::vector<std::string> lines;
    if (!fixture.seal.empty() && fixture.seal != suite::sealOf(fixture))
      lines.emplace_back("it was edited by hand");
    const auto answer = modelAnswer(model, renamed(fixture.given, renaming, false));
    if (const auto* expect = std::get_if<suite::Object>(&answer)) {
      const suite::Value now{*expect};
      listChanges("", {renamed(fixture.expect, renaming, true)}, &now, lines);
      // With the same source, a value that is only now expected was taken out of the suite.
      if (lines.empty() && earlier.origin.searchHash == skeleton.origin.searchHash &&
          !std::ranges::is_permutation(renamed(fixture.expect, renaming, true), *expect))
        lines.emplace_back("it lacks values that the program gives");
    } else {
      lines.push_back("it has no expected value any more: " + std::get<std::string>(answer));
    }
    for (std::string& line : lines) changes.push_back({fixture.rule, fixture.id, std::move(line)});
  }
  for (const suite::InventoryRule& rule : inventory.rules) {
    for (const std::string& id : rule.fixtures) {
      if (ids.insert(id).second)
        changes.push_back({rule.id, id, "it was taken out of the suite by hand"});
    }
  }
  return changes;
}

void dropGenerated(std::vector<suite::Fixture>& fixtures, std::vector<Change>& changes) {
  for (const suite::Fixture& fixture : fixtures) {
    if (!fixture.isOwn)
      changes.push_back({fixture.rule, fixture.id, "it is dropped, to be chosen anew"});
  }
  std::erase_if(fixtures, [](const suite::Fixture& fixture) { return !fixture.isOwn; });
}

void addDropped(const suite::Suite& earlier, const suite::Suite& later,
                std::vector<Change>& known) {
  std::set<std::string> ids;
  for (const suite::Fixture& fixture : later.fixtures) ids.insert(fixture.id);
  for (const Change& change : known) ids.insert(change.fixture);
  for (const suite::Fixture& fixture : earlier.fixtures) {
    if (!ids.contains(fixture.id))
      known.push_back({fixture.rule, fixture.id,
                       "it is dropped: its input breaks an assumption, or takes too long"});
  }
}

std::string describe(const std::vector<Change>& changes, const suite::Inventory& inventory) {
  constexpr size_t mostOfRule = 8;
  std::map<std::pair<size_t, std::string>, std::vector<const Change*>> byRule;
  for (const Change& change : changes) byRule[{change.rule.size(), change.rule}].push_back(&change);
  std::string text;
  for (const auto& [key, own] : byRule) {
    const auto rule = std::ranges::find(inventory.rules, key.second, &suite::InventoryRule::id);
    const bool hasCondition = rule != inventory.rules.end() && !rule->when.empty();
    text += fmt::format("  {}{}\n", key.second.empty() ? "no rule" : key.second,
                        hasCondition ? ", when " + rule->when.back() : "");
    for (size_t at = 0; at < std::min(own.size(), mostOfRule); ++at)
      text += fmt::format("    {}: {}\n", own[at]->fixture, own[at]->text);
    if (own.size() > mostOfRule)
      text += fmt::format("    and {} more, which --json lists\n", own.size() - mostOfRule);
  }
  return text;
}

}  // namespace cobeq::commands

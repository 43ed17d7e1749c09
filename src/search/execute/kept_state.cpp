#include "execute/kept_state.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"

namespace cobeq::search {
namespace {

constexpr size_t mostInputs = 40;
constexpr size_t mostPairs = 12;
constexpr uint64_t stepsForPairs = 30'000'000;

std::vector<std::string> changedKeys(const formats::Object& alone, const formats::Object& after) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : after) {
    const formats::Value* other = formats::find(alone, key);
    if (!alone.empty() && (other == nullptr || !(*other == value))) keys.push_back(key);
  }
  return keys;
}

/// The last call by itself, on the tables as the earlier calls leave them.
formats::Object lastCallOf(machine::Machine& model, formats::Object given) {
  formats::List calls = memberAs<formats::List>(given, "$before");
  formats::removeKey(given, "$before");
  const analysis::Ports* ports = model.decision().ports.get();
  const auto* last = calls.empty() ? nullptr : calls.back().as<formats::Object>();
  if (ports == nullptr || ports->tables.empty() || last == nullptr) return given;
  formats::Object earlier = *last;
  calls.pop_back();
  earlier.emplace_back("$before", formats::Value{std::move(calls)});
  for (const auto& member : given) {
    if (isOneOf(member.first, "$tables $files") && !formats::find(earlier, member.first))
      earlier.push_back(member);
  }
  const formats::Object left = finishedAnswerOf(model, earlier);
  for (auto& [kind, value] : given) {
    auto* stores =
        isOneOf(kind, "$tables $files") ? std::get_if<formats::Object>(&value.data) : nullptr;
    for (auto& [name, rows] :
         stores != nullptr ? std::span(*stores) : std::span<formats::Object::value_type>()) {
      if (const formats::Value* own = formats::find(memberAs<formats::Object>(left, kind), name))
        rows = *own;
    }
  }
  return given;
}

/// The keys of the answer that the earlier calls change, other than through the tables.
std::vector<std::string> changedByEarlierCalls(machine::Machine& model,
                                               const formats::Object& given) {
  if (formats::find(given, "$before") == nullptr) return {};
  const formats::Object single = finishedAnswerOf(model, lastCallOf(model, given));
  return changedKeys(single, finishedAnswerOf(model, given));
}

bool addsTo(std::set<std::string>& shown, const std::vector<std::string>& keys) {
  const size_t known = shown.size();
  shown.insert(keys.begin(), keys.end());
  return shown.size() > known;
}

struct Single {
  Input input;
  formats::Object given;
  formats::Object expect;
};

std::vector<Single> singlesOf(Runner& runner, const std::vector<Choice>& choices,
                              uint64_t meanSteps) {
  const uint64_t stepsOfPair = 2 * meanSteps + 200 * runner.context().space.slots().size();
  size_t most = mostInputs;
  while (most > 4 && most * most * stepsOfPair > stepsForPairs) --most;
  std::vector<const Choice*> plain;
  for (const Choice& choice : choices) {
    if (choice.grade <= Grade::Doubtful && !choice.hasEarlierCalls()) plain.push_back(&choice);
  }
  std::vector<Single> singles;
  for (const Choice* choice : spreadOver(plain, most)) {
    const Runner::Pin pin(runner, choice->fixed.get());
    const formats::Object given = runner.givenOf(choice->input);
    singles.push_back({choice->input, given, finishedAnswerOf(runner.machine(), given)});
  }
  return singles;
}

}  // namespace

formats::Object finishedAnswerOf(machine::Machine& model, const formats::Object& given,
                                 std::vector<program::InstructionId>* path) {
  constexpr uint64_t stepLimit = 1'000'000;
  if (machine::loadGiven(model, given, {.stepLimit = stepLimit}) ||
      model.run({.path = path, .stepLimit = stepLimit}).ending != machine::Ending::Finished)
    return {};
  return machine::answerOf(model).expect;
}

void addPairsOfCalls(Crew& crew, uint64_t meanSteps, std::vector<Choice>& choices) {
  Runner& first = crew.first();
  if (first.context().decision.interface.state.empty()) return;
  std::set<std::string> shown;
  size_t pairs = 0;
  for (const Choice& choice : choices) {
    if (choice.hasEarlierCalls() &&
        addsTo(shown, changedByEarlierCalls(first.machine(), choice.fixed->given)))
      ++pairs;
  }
  const std::vector<Single> singles = singlesOf(first, choices, meanSteps);
  const auto laterOf = [&](size_t pair) -> const Single& { return singles[pair / singles.size()]; };
  const auto givenOf = [&](size_t pair) {
    formats::Object given = laterOf(pair).given;
    formats::Object earlier = singles[pair % singles.size()].given;
    // Only one call may give a file's records.
    for (const char* key : {"$files", "$tables"}) {
      if (formats::find(given, key) != nullptr) formats::removeKey(earlier, key);
    }
    given.emplace_back("$before", formats::Value{formats::List{{std::move(earlier)}}});
    return given;
  };
  std::vector<std::vector<std::string>> changed(singles.size() * singles.size());
  crew.forEach(changed.size(), [&](size_t at, Runner& runner) {
    changed[at] = changedKeys(laterOf(at).expect, finishedAnswerOf(runner.machine(), givenOf(at)));
    if (!changed[at].empty()) changed[at] = changedByEarlierCalls(runner.machine(), givenOf(at));
  });
  for (size_t at = 0; at < changed.size() && pairs < mostPairs; ++at) {
    if (std::ranges::all_of(changed[at], [&](const auto& key) { return shown.contains(key); }))
      continue;
    Choice choice{.input = laterOf(at).input, .fixed = fixedOf(first.machine(), givenOf(at))};
    const Runner::Pin pin(first, choice.fixed.get());
    choice.grade = first.gradeOf(choice.input);
    if (levelOf(choice.grade) > Grade::Unlikely) continue;
    addsTo(shown, changed[at]);
    choices.push_back(std::move(choice));
    ++pairs;
  }
}

void noteState(Runner& runner, const formats::Suite& suite, formats::Inventory& inventory) {
  constexpr size_t mostNamed = 4;
  std::set<std::string> shown;
  for (const formats::Fixture& fixture : suite.fixtures) {
    if (formats::find(fixture.given, "$before") == nullptr) continue;
    std::vector<std::string> changed = changedByEarlierCalls(runner.machine(), fixture.given);
    if (!addsTo(shown, changed)) continue;
    changed.resize(std::min(changed.size(), mostNamed));
    const formats::InventoryRule& rule =
        *std::ranges::find(inventory.rules, fixture.rule, &formats::InventoryRule::id);
    inventory.findings.push_back(
        {formats::FindingKind::State, say(Says::EarlierCall, {join(changed, ", "), fixture.id}),
         rule.id, rule.file, rule.lines.empty() ? 0 : rule.lines.front(), fixture.given});
  }
}

}  // namespace cobeq::search

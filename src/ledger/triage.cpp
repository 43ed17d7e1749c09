#include "cobeq/ledger/triage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/project/migration.hpp"

namespace cobeq::ledger {
namespace {

template <class Test>
const Entry* lastTriage(const History& history, Test fits) {
  const auto found = std::find_if(history.rbegin(), history.rend(), [&](const EntryStanding& one) {
    return one.entry.kind == EntryKind::Triage && one.state == EntryState::InForce &&
           fits(one.entry);
  });
  return found == history.rend() ? nullptr : &found->entry;
}

std::string obstacleOf(GroupState state, size_t count) {
  const std::string groups = count == 1 ? "1 group is" : fmt::format("{} groups are", count);
  return groups + (state == GroupState::Open    ? " not triaged"
                   : state == GroupState::ToFix ? " to be fixed"
                                                : " triaged but not signed off");
}

formats::Object groupWithStanding(const formats::DifferenceGroup& group, const History& history) {
  const GroupStanding standing = standingOf(group, history);
  formats::Object members = toObject(group);
  members.emplace_back("state", formats::asValue(nameOf(standing.state)));
  if (standing.entry == nullptr) return members;
  members.emplace_back("triage", formats::asValue(formats::Members()
                                                      .add("entry", standing.entry->number)
                                                      .add("category", standing.entry->category)
                                                      .add("reviewer", standing.entry->reviewer)
                                                      .add("date", standing.entry->date())
                                                      .add("reason", standing.entry->reason)
                                                      .take()));
  return members;
}

}  // namespace

std::string basisOf(const formats::Suite& suite, const Ledger& ledger) {
  formats::Suite frame{
      .origin = suite.origin, .fields = suite.fields, .fixtures = {formats::Fixture()}};
  frame.recordFields = suite.recordFields;
  frame.normalisations = suite.normalisations;
  frame.paths = suite.paths;
  std::vector<std::string> parts = bindingsOf(frame, formats::EvidenceKind::Run, "");
  for (const Entry& entry : ledger) {
    const bool changesAnswers = entry.kind == EntryKind::Amend ||
                                (entry.kind == EntryKind::Exclude && !entry.rules.empty()) ||
                                entry.kind == EntryKind::Adopt;
    if (changesAnswers && std::ranges::count(ledger, entry.number, &Entry::withdraws) == 0)
      parts.push_back(entry.hash);
  }
  return sha256(join(parts, "\n"));
}

std::vector<formats::ParallelRun> readParallelRuns(const formats::Suite& suite,
                                                   const std::filesystem::path& suiteFile) {
  const std::vector<std::filesystem::path> paths = formats::parallelRunFiles(suiteFile);
  if (paths.empty()) return {};
  const std::string basis = basisOf(suite, readLedger(ledgerPath(suiteFile)));
  std::vector<formats::ParallelRun> runs;
  for (const std::filesystem::path& path : paths) {
    formats::ParallelRun& run = runs.emplace_back(project::openParallelRun(path));
    run.isStale = run.basis != basis;
  }
  return runs;
}

const Category* categoryNamed(std::string_view name) {
  const auto* const found = std::ranges::find(categories, name, &Category::name);
  return found == categories.end() ? nullptr : found;
}

std::string_view nameOf(GroupState state) {
  constexpr std::array<std::string_view, 5> names{"decided", "open", "to fix", "to sign off",
                                                  "accepted"};
  return names.at(static_cast<size_t>(state));
}

GroupStanding standingOf(const formats::DifferenceGroup& group, const History& history) {
  if (group.kind == formats::GroupKind::Decided) return {GroupState::Decided};
  const Entry* entry = lastTriage(
      history, [&](const Entry& one) { return std::ranges::count(one.groups, group.id) > 0; });
  if (entry == nullptr) return {};
  const Category* category = categoryNamed(entry->category);
  if (category == nullptr || !category->passes) return {GroupState::ToFix, entry};
  const Entry* signOff = inForce(history, EntryKind::SignOff);
  const bool isSignedOff = signOff != nullptr && signOff->number > entry->number;
  return {isSignedOff ? GroupState::Accepted : GroupState::ToSignOff, entry};
}

TriageGate gateOf(std::span<const formats::ParallelRun> runs, const History& history) {
  TriageGate gate;
  if (const auto* named = lastTriage(history, [](const auto& one) { return !one.owner.empty(); }))
    gate.owner = named->owner;
  std::map<GroupState, size_t> blocking;
  bool hasCompared = false;
  for (const formats::ParallelRun& run : runs) {
    hasCompared = hasCompared || run.compared > 0;
    if (run.isStale) gate.obstacles.push_back(fmt::format("the run `{}` is stale", run.label));
    if (run.isUnfinished)
      gate.obstacles.push_back(fmt::format("the run `{}` is unfinished", run.label));
    for (const formats::DifferenceGroup& group : run.groups) {
      const GroupStanding standing = standingOf(group, history);
      if (!standing.passes()) ++blocking[standing.state];
    }
    for (const formats::DateRange& range : run.dates) {
      if (range.isBusinessDate && !range.first.empty() && !run.isStale && run.compared > 0)
        gate.coversMonthEnd = gate.coversMonthEnd.value_or(false) || range.atMonthEnd > 0;
    }
  }
  for (const auto& [state, count] : blocking) {
    gate.obstacles.push_back(obstacleOf(state, count));
    gate.blockingGroups += count;
  }
  if (!hasCompared) gate.obstacles.emplace_back("no record was compared with a new system");
  return gate;
}

formats::Object toObject(const formats::ParallelRun& run, const History& history) {
  formats::Object members = toObject(run);
  std::ranges::find(members, "groups", &formats::Object::value_type::first)->second =
      formats::listOf(run.groups, [&](const formats::DifferenceGroup& one) {
        return groupWithStanding(one, history);
      });
  members.emplace_back("stale", formats::Value{run.isStale});
  return members;
}

formats::Object summaryOfTriage(std::span<const formats::ParallelRun> runs,
                                const History& history) {
  const TriageGate gate = gateOf(runs, history);
  formats::List all;
  for (const formats::ParallelRun& run : runs) all.push_back({toObject(run, history)});
  return formats::Members()
      .add("met", gate.isMet())
      .add("obstacles", gate.obstacles)
      .add("owner", gate.owner)
      .add("monthEnd",
           gate.coversMonthEnd ? formats::Value{*gate.coversMonthEnd} : formats::Value())
      .add("runs", formats::Value{std::move(all)})
      .take();
}

}  // namespace cobeq::ledger

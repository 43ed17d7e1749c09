#include "schedule/agenda.hpp"

#include <algorithm>

#include "cobeq/base/mixed.hpp"

namespace cobeq::search {

using program::InstructionId;

Agenda::Agenda(const Context& context, const Pool& pool)
    : context_(context), pool_(pool), tries_(context.plan.goals.size()) {
  for (const GoalId id : context.plan.goals.ids()) open_.push_back(id);
}

/// None unless a run has been at a test that leads to the site, in its arm, or in one that calls
/// it.
InstructionId Agenda::gateOf(InstructionId site) const {
  const auto isVisited = [&](InstructionId id) { return !pool_.visitors[id].isEmpty(); };
  const std::vector<InstructionId>& sources = stepsInto(context_.influence, site);
  if (const auto source = std::ranges::find_if(sources, isVisited); source != sources.end())
    return *source;
  for (site = context_.decision.dominator[site]; site && !isVisited(site);
       site = context_.decision.dominator[site]) {
    if (std::holds_alternative<program::Enter>(context_.program.instructions[site].operation))
      return {};
  }
  return site;
}

std::optional<Need> Agenda::needOf(GoalId id) const {
  const Goal& goal = context_.plan.goals[id];
  const Progress& progress = pool_.progress[id];
  if (!pool_.wanted.has(id) || !goal.impossible.empty()) return std::nullopt;
  const bool isRule = goal.purpose == Purpose::Rule;
  if (pool_.visitors[goal.site].isEmpty())
    return isRule && gateOf(goal.site) ? std::optional(Need::Rule) : std::nullopt;
  const Shortlist& meeting = pool_.meeting(id, goal);
  const bool isBreach = std::holds_alternative<AtBreach>(goal.aim);
  const bool isOwed = goal.purpose <= Purpose::Boundary || isBreach;
  const bool isTest = isBreach || (isOwed && std::holds_alternative<AtTest>(goal.aim));
  if (!progress.witness && !meeting.isEmpty() &&
      pool_.samples[meeting.best()].grade > Grade::Unconfirmable) {
    // A hazard without a result is a finding, and no fixture.
    if (std::holds_alternative<AtHazard>(goal.aim) || (!isRule && context_.isFirstLook))
      return std::nullopt;
    return isRule ? Need::Ending : isTest ? Need::Test : Need::Extra;
  }
  if (context_.isFirstLook) {
    // A side counts only as a way to further rules.
    const bool leadsOn = (~pool_.covered[goal.site].tiers.front() & (ranOnce | wasTrue)) != 0;
    return isBreach || (isTest && leadsOn && meeting.isEmpty()) ? std::optional(Need::Test)
                                                                : std::nullopt;
  }
  if (progress.merit.shows) return isOwed ? Need::Cleaning : Need::Extra;
  if (isOwed) return !meeting.isEmpty() ? Need::Showing : isTest ? Need::Test : Need::Edge;
  // A field of another width mostly survives because no value comes near its limit.
  const bool isOfWidth = goal.message.kind == Says::Wider || goal.message.kind == Says::Narrower;
  return goal.purpose == Purpose::Mutant && !isOfWidth ? Need::Mutant : Need::Extra;
}

uint32_t Agenda::triesOf(GoalId goal, Strategy strategy) const {
  return tries_[goal].counts[static_cast<size_t>(strategy)];
}

bool Agenda::applies(Strategy strategy, GoalId id) const {
  constexpr uint32_t mostSolves = 8;
  constexpr uint32_t mostRepairs = 2;
  const Tries& tries = tries_[id];
  const Goal& goal = context_.plan.goals[id];
  const Shortlist& meeting = pool_.meeting(id, goal);
  switch (strategy) {
    case Strategy::Splice:
      return !context_.space.supplies().isEmpty && !meeting.isEmpty() &&
             pool_.samples[meeting.best()].grade == Grade::NoAnswer &&
             tries.tails != context_.tails.version();
    case Strategy::Follow:
      return tries.hasNewLead;
    case Strategy::Solve:
      return triesOf(id, strategy) < mostSolves;
    case Strategy::Repair:
      return tries.need == Need::Rule && triesOf(id, strategy) < mostRepairs;
    case Strategy::Cheap:
    case Strategy::Pursue:
      break;
  }
  return true;
}

size_t Agenda::refresh() {
  for (std::vector<GoalId>& queue : queues_) queue.clear();
  isSorted_ = {};
  std::erase_if(open_,
                [&](GoalId id) { return !pool_.wanted.has(id) && pool_.progress[id].witness; });
  for (const GoalId id : open_) {
    const std::optional<Need> need = needOf(id);
    if (!need) continue;
    const InstructionId gate =
        need == Need::Rule ? gateOf(context_.plan.goals[id].site) : InstructionId();
    if (tries_[id].need != need || tries_[id].gate != gate)
      tries_[id] = {.need = need, .gate = gate};
    for (size_t at = 0; at < strategies; ++at) {
      const auto strategy = static_cast<Strategy>(at);
      const bool isRetry = strategy != Strategy::Splice && triesOf(id, strategy) > 0;
      if (applies(strategy, id)) queues_[Arm{*need, strategy, isRetry}.index()].push_back(id);
    }
  }
  return open_.size();
}

std::vector<GoalId> Agenda::take(Arm arm, size_t most) {
  std::vector<GoalId>& queue = queues_[arm.index()];
  if (!std::exchange(isSorted_[arm.index()], true)) {
    // Goals that lie together share a run. Otherwise they go in no order, so that the first few
    // tell what the rest will yield.
    const bool shares = arm.strategy <= Strategy::Solve;
    std::ranges::sort(queue, std::greater(), [&](GoalId id) {
      const uint32_t site = context_.plan.goals[id].site.index;
      return std::tuple(triesOf(id, arm.strategy),
                        mixed(shares ? site / 64 : id.index, arm.index()), site, id);
    });
  }
  std::vector<GoalId> taken;
  for (; !queue.empty() && taken.size() < most; queue.pop_back()) {
    const GoalId id = queue.back();
    if (needOf(id) != arm.need) continue;
    taken.push_back(id);
    ++tries_[id].counts[static_cast<size_t>(arm.strategy)];
    if (arm.strategy == Strategy::Follow) tries_[id].hasNewLead = false;
    if (arm.strategy == Strategy::Splice) tries_[id].tails = context_.tails.version();
  }
  return taken;
}

void Agenda::lead(InstructionId site, SampleId sample) {
  constexpr uint32_t reach = 24;
  const uint32_t end = std::min<size_t>(site.index + reach, pool_.visitors.size());
  for (const InstructionId near :
       IdRange<InstructionId>{site.index - std::min(site.index, reach), end}) {
    for (const auto* goals : {&pool_.wanted.during(near), &pool_.wanted.after(near)}) {
      for (const GoalId id : *goals) {
        Tries& tries = tries_[id];
        if (tries.need < Need::Showing || triesOf(id, Strategy::Solve) == 0 || tries.lead == sample)
          continue;
        tries.lead = sample;
        tries.hasNewLead = true;
      }
    }
  }
}

void Agenda::reopen(GoalId goal) { tries_[goal] = {}; }

}  // namespace cobeq::search

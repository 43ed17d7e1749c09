#include "schedule/agenda.hpp"

#include <algorithm>
#include <bit>

#include "cobeq/base/mixed.hpp"

namespace cobeq::search {

using program::InstructionId;

namespace {

Store<InstructionId, uint32_t> rulesBehindOf(const Context& context) {
  const auto& dominator = context.decision.dominator;
  Store<InstructionId, uint32_t> rules(context.program.instructions.size());
  Store<InstructionId, uint32_t> waiting(rules.size());
  for (const analysis::RuleId id : context.decision.rules.ids())
    ++rules[context.plan.goals[GoalId(id.index)].site];
  for (const InstructionId id : rules.ids()) {
    if (dominator[id]) ++waiting[dominator[id]];
  }
  for (const InstructionId leaf : rules.ids()) {
    for (InstructionId id = leaf; dominator[id] && waiting[id] == 0; id = dominator[id]) {
      waiting[id] = UINT32_MAX;
      rules[dominator[id]] += rules[id];
      --waiting[dominator[id]];
    }
  }
  return rules;
}

program::StatementId statementOf(const Context& context, analysis::RuleId rule) {
  const program::ArmId arm = context.decision.rules[rule].arm;
  return arm ? context.program.arms[arm].statement : program::StatementId();
}

bool isLongShot(const Goal& goal) {
  constexpr std::array kinds{Says::Nothing, Says::Wider, Says::DecimalMore, Says::UsesRow,
                             Says::Undeclared};
  return std::ranges::count(kinds, goal.message.kind) > 0;
}

}  // namespace

Agenda::Agenda(const Context& context, const Pool& pool)
    : context_(context),
      pool_(pool),
      tries_(context.plan.goals.size()),
      rulesBehind_(rulesBehindOf(context)),
      ofRule_(context.decision.rules.size()),
      ofStatement_(context.program.statements.size()),
      armsOf_(context.program.statements.size()) {
  for (const GoalId id : context.plan.goals.ids()) {
    const Goal& goal = context.plan.goals[id];
    open_.push_back(id);
    if (goal.purpose == Purpose::Rule) {
      if (const program::StatementId statement = statementOf(context, goal.rule))
        armsOf_[statement].push_back(id);
      continue;
    }
    const program::Instruction& instruction = context.program.instructions[goal.site];
    const bool isInTest =
        instruction.statement && std::holds_alternative<program::Branch>(instruction.operation);
    (isInTest ? ofStatement_[instruction.statement] : ofRule_[goal.rule]).push_back(id);
  }
  for (const analysis::RuleId rule : context.decision.rules.ids())
    around_.add(goalsAround(rule).size());
  isOnline_ = context.program.isUnderCics();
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
      pool_.samples[meeting.best()].grade > Grade::Worst) {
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
  if (progress.merit.shows && classOf(progress.merit.grade) > mildestFor(context_, pool_, id) &&
      (isOwed || goal.purpose == Purpose::Mutant))
    return Need::Milder;
  if (progress.merit.shows) return isOwed ? Need::Cleaning : Need::Extra;
  if (isRule) return Need::Carrier;
  if (isOwed) return !meeting.isEmpty() ? Need::Showing : isTest ? Need::Test : Need::Edge;
  // A field of another width mostly survives because no value comes near its limit.
  const bool isOfWidth = goal.message.kind == Says::Wider || goal.message.kind == Says::Narrower ||
                         goal.message.kind == Says::DecimalMore;
  const bool isMistake = goal.purpose == Purpose::Mutant || (goal.edit && !goal.edit->modernAt);
  return isMistake && !isOfWidth ? Need::Mutant : Need::Extra;
}

uint32_t Agenda::triesOf(GoalId goal, Strategy strategy) const {
  return tries_[goal].counts[static_cast<size_t>(strategy)];
}

uint32_t Agenda::tierOf(Strategy strategy, GoalId id) const {
  uint32_t tries = triesOf(id, strategy);
  if (strategy == Strategy::Splice) return 0;
  if (strategy == Strategy::Follow) return std::min(tries, 1U);
  if (strategy <= Strategy::Repair) return tries;
  const Goal& goal = context_.plan.goals[id];
  const Progress& progress = pool_.progress[id];
  // A try that came further than the one before counts for a third.
  tries -= std::min(tries, progress.climbs) * 2 / 3;
  const auto sharedBy = [&](size_t goals) { return 3 * tries / (2 + std::bit_width(goals | 1U)); };
  // Most of what is left in an online program is equivalent.
  const uint32_t online = isOnline_ ? 2 : 0;
  switch (tries_[id].need.value_or(Need::Extra)) {
    case Need::Rule:
    case Need::Ending:
      return sharedBy(rulesBehind_[goal.site]);
    case Need::Carrier:
      return sharedBy(around_[goal.rule] / 16) + online;
    case Need::Test:
    case Need::Edge:
      // A distance that no input has changed rarely will.
      return progress.advances < 2   ? 2 * tries + online
             : progress.advances < 3 ? tries
                                     : (tries + 2) / 3;
    case Need::Showing:
      return tries + online;
    case Need::Extra:
      return tries + 2 * online + (isLongShot(goal) ? 2 : 0);
    case Need::Milder:
      return tries + (goal.purpose == Purpose::Rule ? 0 : 1 + online);
    case Need::Mutant:
    case Need::Cleaning:
      break;
  }
  return tries + 2 * online;
}

bool Agenda::applies(Strategy strategy, GoalId id) const {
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
    case Strategy::Repair:
      return tries.need == Need::Rule && triesOf(id, strategy) < mostRepairs;
    case Strategy::Extend:
      return false;
    case Strategy::Solve:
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
      const Arm arm{*need, strategy, tierOf(strategy, id)};
      if (arm.tier < Arm::tiers && applies(strategy, id)) queues_[arm.index()].push_back(id);
    }
  }
  return open_.size();
}

bool Agenda::hasWork(size_t index) const {
  const Arm arm = Arm::at(index);
  if (arm.strategy != Strategy::Extend) return !queues_[index].empty();
  return arm.need == Need::Rule && context_.tails.isDialogue() && !extensions_[arm.tier].empty();
}

std::vector<GoalId> Agenda::takeExtensions(uint32_t tier, size_t most) {
  std::vector<GoalId>& queue = extensions_[tier];
  std::vector<GoalId> taken(queue.end() - std::min(most, queue.size()), queue.end());
  queue.resize(queue.size() - taken.size());
  if (tier + 1 < Arm::tiers) std::ranges::copy(taken, std::back_inserter(extensions_[tier + 1]));
  return taken;
}

std::vector<GoalId> Agenda::take(Arm arm, size_t most) {
  if (arm.strategy == Strategy::Extend) return takeExtensions(arm.tier, most);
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

void Agenda::lead(GoalId goal, SampleId sample) {
  Tries& tries = tries_[goal];
  if (tries.need < Need::Carrier || triesOf(goal, Strategy::Solve) == 0 || tries.lead == sample)
    return;
  tries.lead = sample;
  tries.hasNewLead = true;
}

void Agenda::leadAround(InstructionId site, SampleId sample) {
  constexpr uint32_t reach = 24;
  const uint32_t end = std::min<size_t>(site.index + reach, pool_.visitors.size());
  for (const InstructionId near :
       IdRange<InstructionId>{site.index - std::min(site.index, reach), end}) {
    for (const auto* goals : {&pool_.wanted.during(near), &pool_.wanted.after(near)}) {
      for (const GoalId id : *goals) lead(id, sample);
    }
  }
}

std::vector<GoalId> Agenda::goalsAround(analysis::RuleId rule) const {
  std::vector<GoalId> goals = ofRule_[rule];
  if (const program::StatementId statement = statementOf(context_, rule))
    std::ranges::copy(ofStatement_[statement], std::back_inserter(goals));
  return goals;
}

void Agenda::reopen(GoalId goal) { tries_[goal] = {}; }

void Agenda::retrySiblings(analysis::RuleId rule) {
  const program::StatementId statement = statementOf(context_, rule);
  if (!statement || context_.isFirstLook) return;
  for (const GoalId id : armsOf_[statement]) {
    if (tries_[id].need == Need::Rule) tries_[id].counts = {};
  }
}

}  // namespace cobeq::search

#include "variety/pair_watch.hpp"

#include <algorithm>
#include <bit>

#include "cobeq/base/mapped.hpp"

namespace cobeq::search {

using analysis::RuleId;

namespace {

uint64_t wordOfPair(RulePair pair) { return uint64_t{pair.first.index} << 32 | pair.second.index; }

}  // namespace

PairLedger::PairLedger(const Context& context, const Pool& pool)
    : context_(context),
      ruleAt_(context.program.instructions.size()),
      repeats_(context.program.statements.size()),
      outputs_(context.program.statements.size()) {
  for (const RuleId id : context.decision.rules.ids()) {
    const Goal& goal = context.plan.goals[GoalId(id.index)];
    if (goal.fault != Fault::OtherArm || context.decision.rules[id].isTechnical ||
        std::ranges::binary_search(context.excluded, id))
      continue;
    const program::StatementId statement = statementOf(id);
    const program::InstructionId start = context.program.statements[statement].start;
    ruleAt_[goal.site] = id;
    repeats_[statement] = start && (pool.covered[start].tiers.front() & ranTwice) != 0;
    rules_[statement];
  }
}

program::StatementId PairLedger::statementOf(RuleId rule) const {
  return context_.program.arms[context_.decision.rules[rule].arm].statement;
}

const std::vector<RuleId>& PairLedger::rivalsOf(RuleId rule) const {
  return rules_.at(statementOf(rule));
}

uint8_t PairLedger::stateOf(RulePair pair) const {
  const auto found = index_.find(wordOfPair(pair));
  return found == index_.end() ? 0 : found->second.first;
}

PairedRun PairLedger::read(const Runner& runner) const {
  constexpr size_t mostPasses = 4;
  constexpr size_t mostFirings = 400;
  constexpr size_t linksOfRun = 1200;
  PairedRun run{runner.lastSurvey().input};
  std::map<RuleId, size_t> passes;
  // For each firing, the steps of its statement's passes before and after it.
  std::vector<std::pair<int64_t, int64_t>> around;
  std::map<program::StatementId, std::pair<int64_t, size_t>> last;
  const std::span<const program::InstructionId> path = runner.path();
  for (uint32_t step = 0; step < path.size() && run.firings.size() < mostFirings; ++step) {
    const RuleId rule = ruleAt_[path[step]];
    if (!rule) continue;
    auto& [before, firing] = last.try_emplace(statementOf(rule), -1, SIZE_MAX).first->second;
    if (firing != SIZE_MAX) around[firing].second = step;
    firing = passes[rule]++ < mostPasses ? run.firings.size() : SIZE_MAX;
    if (firing != SIZE_MAX) {
      run.firings.push_back({rule, step});
      around.emplace_back(before, INT64_MAX);
    }
    before = step;
  }
  // In a long run, each rule goes only with the nearest that feed its outputs.
  const size_t reach = std::clamp<size_t>(linksOfRun / (1 + run.firings.size()), 6, 64);
  const std::vector<program::StatementId> statements =
      mapped(run.firings, [&](const Firing& one) { return statementOf(one.rule); });
  for (uint32_t first = 0; first < run.firings.size(); ++first) {
    const program::StatementId own = statements[first];
    for (uint32_t at = first + 1, linked = 0;
         outputs_[own] != 0 && at < run.firings.size() && linked < reach; ++at) {
      const program::StatementId other = statements[at];
      if (other == own || (outputs_[own] & outputs_[other]) == 0) continue;
      const bool isNext = around[at].first < run.firings[first].step;
      const bool isInPass = isNext && run.firings[at].step < around[first].second && own < other;
      if (repeats_[own] && repeats_[other] && !isInPass) continue;
      run.links.emplace_back(first, at);
      linked += isNext ? 1 : 0;
    }
  }
  return run;
}

uint8_t PairLedger::stateOf(const PairedRun& run, std::pair<uint32_t, uint32_t> link,
                            bool isHoped) const {
  const Firing* first = &run.firings[link.first];
  const Firing* second = &run.firings[link.second];
  if (second->rule < first->rule) std::swap(first, second);
  const auto shows = [&](const Firing* one) {
    return one->isTried ? one->shows
                        : isHoped && std::ranges::count(rivalsOf(one->rule), one->rule) > 0;
  };
  return bothFire | (shows(first) ? firstShows : 0) | (shows(second) ? secondShows : 0) |
         (shows(first) && shows(second) ? bothShow : 0);
}

void PairLedger::tryFaults(Runner& runner, PairedRun& run, bool findsOutputs,
                           RulePair asked) const {
  constexpr uint8_t mostMisses = 3;
  const uint64_t hash = run.input.hash() >> 8;
  std::vector<bool> isWanted(run.firings.size());
  for (size_t at = 0; at < run.firings.size() && findsOutputs; ++at)
    isWanted[at] = std::ranges::count(rivalsOf(run.firings[at].rule), run.firings[at].rule) == 0;
  for (const auto& link : run.links) {
    const RulePair pair = pairOf(run.firings[link.first].rule, run.firings[link.second].rule);
    const auto found = index_.find(wordOfPair(pair));
    const auto [known, misses] =
        found == index_.end() ? std::pair<uint8_t, uint8_t>() : found->second;
    // What has stayed hidden is tried ever less often.
    const bool isDue = misses < mostMisses || pair == asked ||
                       hash % (uint64_t{4} << std::min(misses - mostMisses, 3)) == 0;
    if (!findsOutputs && isDue && (stateOf(run, link, true) & ~known & ~bothFire) != 0)
      isWanted[link.first] = isWanted[link.second] = true;
  }
  std::vector<Trial> trials;
  for (size_t at = 0; at < run.firings.size(); ++at) {
    const Firing& firing = run.firings[at];
    if (isWanted[at])
      trials.push_back({.goal = GoalId(firing.rule.index), .step = firing.step, .isOnce = true});
  }
  runner.tryFaults(trials);
  auto trial = trials.begin();
  for (size_t at = 0; at < run.firings.size(); ++at) {
    if (!isWanted[at]) continue;
    run.firings[at].isTried = true;
    run.firings[at].shows = trial->shows;
    if (trial->shows) run.changes[run.firings[at].rule] |= trial->changed;
    ++trial;
  }
}

void PairLedger::learnOutputs(const PairedRun& run) {
  for (const auto& [rule, changed] : run.changes) {
    std::vector<RuleId>& rivals = rules_.at(statementOf(rule));
    if (std::ranges::count(rivals, rule) == 0) rivals.push_back(rule);
    outputs_[statementOf(rule)] |= changed;
  }
}

size_t PairLedger::gainOf(const PairedRun& run, bool isHoped) const {
  size_t gain = 0;
  for (const auto& link : run.links) {
    const RulePair pair = pairOf(run.firings[link.first].rule, run.firings[link.second].rule);
    const uint8_t known = stateOf(pair);
    // What has fired without showing mostly does so again.
    const int added = std::popcount<uint8_t>(stateOf(run, link, isHoped) & ~known);
    gain += isHoped && known != 0 ? std::min(added, 1) : added;
  }
  return gain;
}

std::vector<RulePair> PairLedger::add(const PairedRun& run) {
  std::vector<RulePair> added;
  for (const auto& link : run.links) {
    const RuleId first = run.firings[link.first].rule;
    const RuleId second = run.firings[link.second].rule;
    if (std::ranges::count(rivalsOf(first), first) == 0 ||
        std::ranges::count(rivalsOf(second), second) == 0)
      continue;
    const uint8_t state = stateOf(run, link, false);
    auto& [known, misses] = index_[wordOfPair(pairOf(first, second))];
    if (run.firings[link.first].isTried && run.firings[link.second].isTried && misses < 60)
      ++misses;
    if ((state & ~known) == 0) continue;
    known |= state;
    const auto place = pairs_.try_emplace(pairOf(first, second)).first;
    added.push_back(place->first);
    if (std::exchange(place->second, place->second | state) != 0) continue;
    // The later statement is reached under the earlier rule, and so could take any of its arms.
    for (const RuleId rival : rivalsOf(second)) pairs_.try_emplace(pairOf(first, rival));
  }
  return added;
}

}  // namespace cobeq::search

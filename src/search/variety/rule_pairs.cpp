// Fixtures in which two rules that feed one output fire together, and both show.
#include <algorithm>
#include <random>

#include "strategy/moves.hpp"
#include "variety/pair_watch.hpp"
#include "variety/real_values.hpp"
#include "variety/variety.hpp"

#include "cobeq/base/text.hpp"

#include "cobeq/base/mixed.hpp"

#include "cobeq/base/mapped.hpp"

namespace cobeq::search {
namespace {

using analysis::RuleId;
using formats::because;
using formats::ReasonKind;

struct Shower {
  int rank = 0;  ///< Lower if it shows the rule, and then if its values are likely.
  std::shared_ptr<const Input> input;
};

/// For each rule, a few runs that fire it, the best first.
using Showers = Store<RuleId, std::vector<Shower>>;

/// Builds one input, which starts from one open pair and takes on as many others as it can.
class PairBuilder {
 public:
  PairBuilder(Runner& runner, const PairLedger& ledger, const Showers& showers, uint64_t seed)
      : runner_(runner),
        context_(runner.context()),
        ledger_(ledger),
        showers_(showers),
        random_(seed),
        symbolic_(context_.space) {}

  std::optional<PairedRun> build(RulePair pair, uint32_t tries, int moves) {
    asked_ = pair;
    auto [held, wanted] = pair;
    if (tries % 3 == 1) std::swap(held, wanted);
    if (tries >= 3) needsLikely_ = false;
    std::optional<PairedRun> run = surveyed(anyShower(held));
    if (!run) return run;
    const auto hasBoth = [&](const PairedRun& one) {
      return std::ranges::any_of(one.links, [&](const auto& link) {
        return pairOf(one.firings[link.first].rule, one.firings[link.second].rule) == pair;
      });
    };
    if (!hasBoth(*run)) run = tries % 3 == 2 ? borrowed(*run, wanted) : ledInto(*run, held, wanted);
    if (!run || !hasBoth(*run)) return std::nullopt;
    const Duty duty{GoalId(held.index)};
    // Other values may show what these have hidden.
    if (tries > 0)
      run = surveyed(withRealValues(runner_, run->input, {&duty, 1}, {random_(), 8, true}));
    if (!run || !judge(*run)) return std::nullopt;
    PairedRun more = *run;
    for (; moves > 0; --moves) extend(more);
    const size_t gain = ledger_.gainOf(*run, false);
    if (more.input == run->input || !judge(more) || ledger_.gainOf(more, false) <= gain) return run;
    return more;
  }

  /// Unless the pairs are about a bad ending.
  void end(PairedRun& run, const JobEnding& ending) {
    std::optional<Input> input = ending.of(runner_, run.input, {});
    std::optional<PairedRun> ended = input ? surveyed(std::move(*input)) : std::nullopt;
    if (ended && judge(*ended) && 2 * ledger_.gainOf(*ended, false) >= ledger_.gainOf(run, false))
      run = std::move(*ended);
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  const Input& anyShower(RuleId rule) {
    const auto& all = showers_[rule];
    return *all[below(std::ranges::count(all, all.front().rank, &Shower::rank))].input;
  }

  std::optional<PairedRun> surveyed(Input input) {
    const Survey& survey = runner_.survey(std::move(input), std::span<const GoalId>(),
                                          {.settles = true, .stepLimit = runner_.stepLimit() / 4});
    const bool isLikely = !runner_.flaws().isUnlikely;
    if (!isOrdinary(survey.grade) || (needsLikely_.value_or(false) && !isLikely))
      return std::nullopt;
    if (!needsLikely_) needsLikely_ = isLikely;
    return ledger_.read(runner_);
  }

  /// Returns whether it adds anything.
  bool judge(PairedRun& run) {
    runner_.survey(run.input, std::span<const GoalId>());
    ledger_.tryFaults(runner_, run, false, asked_);
    return ledger_.gainOf(run, false) > 0;
  }

  /// With the values that the rule's tests read in a run that fires it.
  std::optional<PairedRun> borrowed(const PairedRun& run, RuleId rule) {
    const Input& donor = anyShower(rule);
    runner_.survey(donor, std::span<const GoalId>());
    const uint32_t step =
        runner_.coverage().firstStepAt(context_.plan.goals[GoalId(rule.index)].site);
    if (step == Coverage::never) return std::nullopt;
    std::vector<Span> sources;
    for (uint32_t at = step; at-- > 0 && isTestOf(rule, runner_.path()[at]);)
      std::ranges::copy(context_.dataFlow.sourcesOf(runner_.path(), at),
                        std::back_inserter(sources));
    Input input = run.input;
    for (const SlotAt at : context_.space.differences(input, donor)) {
      if (std::ranges::any_of(sources,
                              [&](const Span& one) { return one.overlaps(at.slot->home); }))
        input.replace(at.key(), at.slot->count, donor.within(at.key(), at.slot->count));
    }
    return surveyed(std::move(input));
  }

  bool isTestOf(RuleId rule, program::InstructionId id) const {
    const program::Instruction& instruction = context_.program.instructions[id];
    return std::holds_alternative<program::Branch>(instruction.operation) &&
           instruction.statement ==
               context_.program.arms[context_.decision.rules[rule].arm].statement;
  }

  /// Turns the tests of the wanted rule's statement, in the pass that goes with the held rule.
  std::optional<PairedRun> ledInto(const PairedRun& start, RuleId held, RuleId wanted) {
    const std::vector<RuleId>& rivals = ledger_.rivalsOf(wanted);
    std::vector<uint32_t> steps;
    for (const auto& [first, second] : start.links) {
      for (const auto& [one, other] : {std::pair(first, second), std::pair(second, first)}) {
        if (start.firings[one].rule == held &&
            std::ranges::count(rivals, start.firings[other].rule) > 0)
          steps.push_back(start.firings[other].step);
      }
    }
    return steps.empty() ? borrowed(start, wanted)
                         : ledInto(start.input, steps[below(steps.size())], wanted);
  }

  /// `step` is that of another arm of its statement.
  std::optional<PairedRun> ledInto(Input input, uint32_t step, RuleId wanted) {
    constexpr int mostTurns = 4;
    const GoalId goal(wanted.index);
    const program::InstructionId site = context_.plan.goals[goal].site;
    const Route route(context_.decision, context_.influence, site);
    for (int turns = 0; turns < mostTurns; ++turns) {
      if (symbolic_.input != input || symbolic_.original.goals.empty())
        symbolic_.trace(runner_, input, {&goal, 1}, false);
      const Trace& trace = symbolic_.original;
      while (turns == 0 && step > 0 && isTestOf(wanted, trace.path[step - 1])) --step;
      std::optional<uint32_t> best;
      for (auto event = std::ranges::lower_bound(trace.events, step, {}, &Event::step);
           event != trace.events.end() && isTestOf(wanted, event->at); ++event) {
        if (event->kind != EventKind::Test || !event->truth) continue;
        const bool helps =
            leadsTo(event->at, !event->outcome, site) && !leadsTo(event->at, event->outcome, site);
        if (helps || (leadsTo(event->at, !event->outcome, site) && below(2) == 0))
          best = event - trace.events.begin();
      }
      std::optional<Input> next =
          best ? Moves(runner_, symbolic_, goal, route, 0).turn(*best, below(64)) : std::nullopt;
      if (!next) return std::nullopt;
      std::optional<PairedRun> run = surveyed(*next);
      const std::span<const program::InstructionId> path = runner_.path();
      if (step >= path.size() || !isTestOf(wanted, path[step])) return run;
      const auto arm = std::find_if(path.begin() + step, path.end(),
                                    [&](auto id) { return !isTestOf(wanted, id); });
      if (arm == path.end() || *arm == site) return run;
      input = std::move(*next);
    }
    return std::nullopt;
  }

  /// By tests of the same statement alone.
  bool leadsTo(program::InstructionId test, bool outcome, program::InstructionId site) const {
    std::set<program::InstructionId> open;
    const auto branchAt = [&](program::InstructionId id) {
      return std::get_if<program::Branch>(&context_.program.instructions[id].operation);
    };
    open.insert(outcome ? branchAt(test)->whenTrue : branchAt(test)->whenFalse);
    for (const program::InstructionId id : open) {
      const program::Branch* branch = branchAt(id);
      if (branch == nullptr || id <= test || id > site) continue;
      open.insert({std::max(branch->whenTrue, id), std::max(branch->whenFalse, id)});
    }
    return open.contains(site);
  }

  /// Takes another arm of one statement, if the run can then show more.
  void extend(PairedRun& run) {
    std::map<std::pair<uint32_t, RuleId>, size_t> hopes;
    for (const auto& [first, second] : run.links) {
      for (const auto& [one, other] : {std::pair(first, second), std::pair(second, first)}) {
        for (const RuleId rival : ledger_.rivalsOf(run.firings[other].rule)) {
          if (rival != run.firings[other].rule &&
              ledger_.stateOf(pairOf(run.firings[one].rule, rival)) == 0)
            ++hopes[{run.firings[other].step, rival}];
        }
      }
    }
    std::erase_if(hopes, [&](const auto& hope) { return tried_.contains(hope.first.second); });
    if (hopes.empty()) return;
    for (auto& [what, hope] : hopes) hope += below(1 + 2 * hope);
    const auto [step, rule] =
        std::ranges::max_element(hopes, {}, [](const auto& hope) { return hope.second; })->first;
    tried_.insert(rule);
    std::optional<PairedRun> next = ledInto(run.input, step, rule);
    if (next && ledger_.gainOf(*next, true) > ledger_.gainOf(run, true)) run = std::move(*next);
  }

  Runner& runner_;
  const Context& context_;
  const PairLedger& ledger_;
  const Showers& showers_;
  std::mt19937_64 random_;
  SymbolicRun symbolic_;
  RulePair asked_;
  std::set<RuleId> tried_;
  std::optional<bool> needsLikely_;  ///< As its start is.
};

class PairSearch {
 public:
  PairSearch(const Context& context, Crew& crew, const Pool& pool, std::vector<Choice>& choices)
      : context_(context),
        crew_(crew),
        choices_(choices),
        ledger_(context, pool),
        showers_(context.decision.rules.size()) {}

  /// Past that work, they only show which rules fire together.
  void readChoices(uint64_t work) {
    const uint64_t end = crew_.work() + work;
    constexpr size_t inRound = 16;
    for (const bool findsOutputs : {true, false}) {
      for (size_t first = 0; first < choices_.size(); first += inRound) {
        std::vector<PairedRun> runs(std::min(inRound, choices_.size() - first));
        const bool triesFaults = findsOutputs || crew_.work() < end;
        crew_.forEach(runs.size(), [&](size_t at, Runner& runner) {
          const Choice& choice = choices_[first + at];
          if (!isOrdinary(choice.grade) || choice.isOfTable()) return;
          const Runner::Pin pin(runner, choice.fixed.get());
          runner.survey(choice.input, std::span<const GoalId>());
          runs[at] = ledger_.read(runner);
          if (triesFaults) ledger_.tryFaults(runner, runs[at], findsOutputs);
        });
        for (size_t at = 0; at < runs.size(); ++at) {
          findsOutputs ? ledger_.learnOutputs(runs[at]) : void(ledger_.add(runs[at]));
          if (canStartFrom(context_, choices_[first + at]))
            remember(runs[at], choices_[first + at].grade);
        }
      }
    }
  }

  void seek(const std::function<bool(RuleId)>& isSought, const JobEnding& ending, uint64_t work) {
    constexpr size_t inRound = 4;
    constexpr uint32_t mostTries = 6;
    const uint64_t end = crew_.work() + work;
    size_t room = roomFor(choices_, pairsKey, std::max<size_t>(choices_.size() / 2, 8));
    for (uint32_t tries = 0; tries < mostTries; ++tries) {
      std::vector<RulePair> open = openPairs(isSought, tries);
      while (!open.empty() && room > 0 && crew_.work() < end) {
        std::vector<RulePair> some;
        for (; !open.empty() && some.size() < inRound; open.pop_back()) {
          if ((ledger_.stateOf(open.back()) & bothShow) == 0) some.push_back(open.back());
        }
        std::vector<std::optional<PairedRun>> runs(some.size());
        std::vector<Grade> grades(some.size());
        crew_.forEach(some.size(), [&](size_t at, Runner& runner) {
          const uint64_t seed = mixed(mixed(some[at].first.index, some[at].second.index), tries);
          PairBuilder builder(runner, ledger_, showers_, seed);
          runs[at] = builder.build(some[at], tries, 6);
          if (runs[at]) builder.end(*runs[at], ending);
          if (runs[at]) grades[at] = runner.gradeOf(runs[at]->input);
        });
        for (size_t at = 0; at < runs.size() && room > 0; ++at)
          room -= runs[at] && isOrdinary(grades[at]) && accept(*runs[at], grades[at]) ? 1 : 0;
        crew_.report(context_.decision.name + ": pairs of rules");
      }
    }
  }

  void account(formats::Inventory& inventory) {
    constexpr size_t mostProofs = 150;
    std::vector<std::pair<RulePair, size_t>> apart;
    for (const auto& [pair, state] : ledger_.pairs()) {
      inventory.pairsShown += (state & bothShow) != 0 ? 1 : 0;
      if ((state & bothShow) != 0) continue;
      const std::string& first = context_.decision.rules[pair.first].id;
      const std::string& second = context_.decision.rules[pair.second].id;
      if (state == 0) apart.emplace_back(pair, inventory.openPairs.size());
      const std::string hidden = (state & firstShows) == 0    ? first
                                 : (state & secondShows) == 0 ? second
                                                              : "one of them";
      inventory.openPairs.push_back(
          {first, second,
           state == 0 ? formats::SideStatus::Unreached : formats::SideStatus::Exercised,
           state == 0 ? because(ReasonKind::NotTogether)
                      : because(ReasonKind::HiddenTogether, {hidden})});
    }
    apart = spreadOver(apart, mostProofs * context_.effort);
    crew_.forEach(apart.size(), [&](size_t at, Runner&) {
      const auto& [pair, index] = apart[at];
      const auto proof = context_.prover.neverTogether(context_.decision.rules[pair.first].arm,
                                                       context_.decision.rules[pair.second].arm);
      if (!proof) return;
      inventory.openPairs[index].status = formats::SideStatus::Unreachable;
      inventory.openPairs[index].reason = formats::proved(proof->reason);
    });
  }

 private:
  /// The last are taken first: those that have not fired together, of rules that both do something.
  std::vector<RulePair> openPairs(const std::function<bool(RuleId)>& isSought,
                                  uint32_t tries) const {
    std::vector<std::pair<uint64_t, RulePair>> ranked;
    const auto acts = [&](RuleId rule) {
      return context_.decision.rules[rule].then.empty() ? 0 : 1;
    };
    for (const auto& [pair, state] : ledger_.pairs()) {
      if ((state & bothShow) != 0 || showers_[pair.first].empty() ||
          showers_[pair.second].empty() || (!isSought(pair.first) && !isSought(pair.second)))
        continue;
      const uint64_t rank = (state == 0 ? 3 : 0) + acts(pair.first) + acts(pair.second);
      ranked.emplace_back(rank << 56 | mixed(pair.first.index + tries, pair.second.index) >> 8,
                          pair);
    }
    std::ranges::sort(ranked);
    return mapped(ranked, [](const auto& one) { return one.second; });
  }

  void remember(const PairedRun& run, Grade grade) {
    constexpr size_t most = 6;
    const auto input = std::make_shared<const Input>(run.input);
    for (const Firing& firing : run.firings) {
      auto& all = showers_[firing.rule];
      const int rank = (firing.shows ? 0 : 2) + (grade == Grade::Unlikely ? 1 : 0);
      if (!firing.shows && all.size() >= most && all.back().rank <= rank) continue;
      all.insert(std::ranges::lower_bound(all, rank, {}, &Shower::rank), {rank, input});
      all.resize(std::min(all.size(), most));
    }
  }

  bool accept(const PairedRun& run, Grade grade) {
    constexpr size_t mostNamed = 4;
    std::vector<RulePair> added = ledger_.add(run);
    std::ranges::sort(added);
    added.erase(std::unique(added.begin(), added.end()), added.end());
    if (added.empty()) return false;
    remember(run, grade);
    std::vector<std::string> names;
    for (const auto& [first, second] : spreadOver(added, mostNamed))
      names.push_back(context_.decision.rules[first].id + " and " +
                      context_.decision.rules[second].id);
    choices_.push_back({.input = run.input,
                        .grade = grade,
                        .about = {Says::Together, {join(names, ", ")}},
                        .rule = added.front().second});
    return true;
  }

  const Context& context_;
  Crew& crew_;
  std::vector<Choice>& choices_;
  PairLedger ledger_;
  Showers showers_;
};

}  // namespace

void addPairsOfRules(const Context& context, Crew& crew, const Pool& pool, const JobEnding& ending,
                     const std::function<bool(RuleId)>& isSought, std::vector<Choice>& choices,
                     formats::Inventory& inventory) {
  // A small program's pairs are worth more than a share of its short search.
  constexpr uint64_t leastWork = 16'000'000;
  const uint64_t work = std::max(crew.work() / 12, context.program.isUnderCics() ? 0 : leastWork);
  PairSearch search(context, crew, pool, choices);
  search.readChoices(2 * work);
  search.seek(isSought, ending, work);
  search.account(inventory);
}

}  // namespace cobeq::search

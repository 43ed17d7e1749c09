#include "emit/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "strategy/pursuit.hpp"
#include "strategy/tidy.hpp"
#include "variety/real_values.hpp"

namespace cobeq::search {
namespace {

/// A suite that would be no larger than this keeps one purpose to a fixture, which reads best.
constexpr size_t comfortableSize = 100;
/// Fixtures that are made against one state of the suite, whatever the number of threads.
constexpr size_t choicesInRound = 8;

class Selection {
 public:
  Selection(const Context& context, Crew& crew, const Pool& pool, std::vector<bool> wanted)
      : context_(context),
        goals_(context.plan.goals),
        crew_(crew),
        pool_(pool),
        owners_(goals_.size(), none),
        misses_(goals_.size()),
        wanted_(std::move(wanted)),
        due_(context.plan) {
    packs_ = std::ranges::count_if(goals_, [](const Goal& goal) {
               return goal.purpose <= Purpose::Boundary;
             }) > static_cast<int>(comfortableSize);
  }

  std::vector<Choice> run() {
    const auto isFollower = [&](const Goal& goal) {
      return goal.sibling && wanted_[goal.sibling.index];
    };
    const auto isTest = [](const Goal& goal) { return std::holds_alternative<AtTest>(goal.aim); };
    if (!context_.isFirstLook) {
      cover([&](const Goal& goal) {
        return goal.purpose == Purpose::Boundary && isTest(goal) && !isFollower(goal);
      });
      follow();
      cover([&](const Goal& goal) { return goal.boundary || goal.purpose == Purpose::Rule; });
    }
    cover([&](const Goal&) { return true; });
    return std::move(choices_);
  }

 private:
  static constexpr size_t none = SIZE_MAX;

  /// A new choice, or more duties for one.
  struct Proposal {
    Choice choice;
    std::vector<GoalId> misses;
  };

  /// How many runs one choice is worth: fewer where runs are long, or the suite is large already.
  int patience() const {
    if (context_.isFirstLook) return 0;
    const uint64_t steps = pool_.meanSteps() + 100;
    return static_cast<int>(
        std::clamp<uint64_t>(20'000 / steps, 6, choices_.size() < 400 ? 60 : 12));
  }

  /// Choices of one round can take on the same duties, so a small suite is made one by one.
  size_t roundSize() const { return std::min(1 + choices_.size() / 100, choicesInRound); }

  Duty dutyOf(GoalId id) const { return {id, pool_.progress[id].merit.shows}; }

  /// A harsh, unlikely or unconfirmable input serves only the goals that cannot do without.
  bool isGoodEnough(Grade grade, GoalId id) const {
    const Goal& goal = goals_[id];
    const Grade own = pool_.progress[id].merit.grade;
    if (classOf(grade) != classOf(own))
      return isUsable(grade) && classOf(grade) < classOf(own) && !goal.isAtLimit;
    const bool isNamed = goal.purpose <= Purpose::Boundary;
    const Grade allowed = !isNamed          ? Grade::Doubtful
                          : isOrdinary(own) ? Grade::Clean
                                            : Grade::Unlikely;
    return isUsable(grade) && (isMixed(own) || !isMixed(grade)) &&
           levelOf(grade) <= std::max(levelOf(own), allowed);
  }

  /// A choice that is there for an input's limit stays extreme.
  Grade gradeOf(Runner& runner, const Input& input, GoalId chief) const {
    return meritFor(goals_[chief], true, runner.gradeOf(input)).grade;
  }

  /// A side of a test, or a declared value that no test names. Nor does a value go with another
  /// rule's threshold, where a mistake would then count against both rules.
  bool standsAlone(const Goal& goal, const Choice& choice) const {
    const auto* value = std::get_if<AtValue>(&goal.aim);
    if (value == nullptr) return std::holds_alternative<AtTest>(goal.aim);
    const auto isAtOtherThreshold = [&](const Duty& duty) {
      const Goal& other = goals_[duty.goal];
      return other.boundary && other.rule != goal.rule &&
             context_.plan.boundaries[other.boundary].kind == BoundaryKind::Threshold;
    };
    if (goal.purpose == Purpose::Boundary && std::ranges::any_of(choice.duties, isAtOtherThreshold))
      return true;
    return value->inside && goal.purpose == Purpose::Boundary &&
           std::none_of(context_.program.predicates.begin(), context_.program.predicates.end(),
                        [&](const program::Predicate& one) {
                          return one.conditionName == value->declaredBy;
                        });
  }

  /// Gives the proposal each due goal that its input serves as it is.
  void absorb(Runner& runner, Proposal& proposal) const {
    Choice& choice = proposal.choice;
    runner.survey(choice.input, due_);
    const auto mostMisses = static_cast<uint32_t>(4 + patience() / 2);
    const uint64_t hash = choice.input.hash();
    std::vector<Trial> trials;
    for (const Reading& reading : runner.readings().all()) {
      const GoalId id = reading.goal;
      if (!reading.met || !isGoodEnough(choice.grade, id) ||
          std::ranges::count(choice.duties, id, &Duty::goal) > 0)
        continue;
      // Each side of a small suite's tests has a fixture of its own.
      if (!packs_ && goals_[id].boundary && standsAlone(goals_[id], choice)) continue;
      if (!dutyOf(id).shows || goals_[id].fault == Fault::None) {
        choice.duties.push_back(dutyOf(id));
      } else if (misses_[id] < mostMisses || hash == witnessOf(id).hash()) {
        trials.push_back({id, reading.step});
      }
    }
    runner.tryFaults(trials);
    for (const Trial& trial : trials) {
      if (trial.shows) choice.duties.push_back(dutyOf(trial.goal));
      if (!trial.shows && trial.isLive) proposal.misses.push_back(trial.goal);
    }
  }

  const Input& witnessOf(GoalId id) const {
    return pool_.samples[pool_.progress[id].witness].input;
  }

  /// Changes the choice so that it also does duties that would each need another. They are taken
  /// from the goals that are furthest from having their turn.
  void pack(Runner& runner, Choice& choice, size_t lane) const {
    constexpr size_t mostDuties = 8;
    const bool isAtLimit = goals_[choice.duties.front().goal].isAtLimit;
    // An overflow, an invalid value and a failure each have a fixture of their own.
    if (choice.duties.size() >= mostDuties || (!isOrdinary(choice.grade) && !isAtLimit)) return;
    const Grade worst = runner.survey(choice.input, due_).grade;
    std::vector<GoalId> others;
    for (const Reading& reading : runner.readings().all()) {
      const Goal& goal = goals_[reading.goal];
      const auto isRival = [&](const Duty& duty) {
        return goals_[duty.goal].boundary == goal.boundary;
      };
      if (!reading.met && goal.boundary &&
          (goal.boundary.index + lane) % std::min<size_t>(roundSize(), 2) == 0 &&
          pool_.progress[reading.goal].merit.grade <= choice.grade && goal.isAtLimit == isAtLimit &&
          isGoodEnough(choice.grade, reading.goal) && misses_[reading.goal] < 4 &&
          std::ranges::none_of(choice.duties, isRival))
        others.push_back(reading.goal);
    }
    std::ranges::sort(others);
    others = spreadOver(others, 1 + patience() / 2);
    if (others.empty()) return;
    SymbolicRun run(context_.space);
    run.trace(runner, choice.input, others, false);
    const Input start = choice.input;
    for (size_t at = 0; at < others.size() && choice.duties.size() < mostDuties; ++at) {
      for (const Input& changed : neighbours(runner, run, at)) {
        // Each change is solved from the same run, and most are of different inputs.
        Input input = choice.input;
        for (const SlotAt slot : context_.space.differences(changed, start))
          input.replace(slot.key(), slot.slot->count, changed.within(slot.key(), slot.slot->count));
        choice.duties.push_back(dutyOf(others[at]));
        if (runner.serves(input, choice.duties, faultyStepLimit(run.original.outcome.steps),
                          worst)) {
          choice.input = std::move(input);
          break;
        }
        choice.duties.pop_back();
      }
    }
  }

  Proposal propose(Runner& runner, GoalId id, size_t lane) const {
    Proposal proposal{{witnessOf(id), pool_.progress[id].merit.grade, {dutyOf(id)}}};
    if (packs_) absorb(runner, proposal);
    Choice choice = proposal.choice;
    choice.input = tidied(runner, choice.input, choice.duties, patience());
    if (packs_ && !context_.isFirstLook) pack(runner, choice, lane);
    choice.input = withRealValues(runner, choice.input, choice.duties,
                                  {id.index, std::min(2 * patience(), 48), !packs_});
    if (choice.input != proposal.choice.input) {
      choice.grade = gradeOf(runner, choice.input, id);
      const auto accepts = [&](const Duty& duty) { return isGoodEnough(choice.grade, duty.goal); };
      if (std::ranges::all_of(choice.duties, accepts)) proposal.choice = std::move(choice);
    }
    if (!packs_) absorb(runner, proposal);
    return proposal;
  }

  /// Gives a choice the duties that no other has by now.
  void accept(size_t choice, const Proposal& proposal) {
    for (const GoalId id : proposal.misses) ++misses_[id];
    for (const Duty& duty : proposal.choice.duties) {
      if (!wanted_[duty.goal.index]) continue;
      choices_[choice].duties.push_back(duty);
      owners_[duty.goal] = choice;
      wanted_[duty.goal.index] = false;
      due_.set(duty.goal, false);
    }
  }

  /// It is dropped if its first duty has gone to another.
  void add(const Proposal& proposal) {
    const Choice& choice = proposal.choice;
    if (choice.duties.empty() || !wanted_[choice.duties.front().goal.index]) return;
    const auto [known, isNew] = byInput_.try_emplace(choice.input, choices_.size());
    if (isNew) choices_.push_back({choice.input, choice.grade});
    accept(known->second, proposal);
    crew_.report(
        fmt::format("{}: choosing fixtures, {} so far", context_.decision.name, choices_.size()));
  }

  void cover(const std::function<bool(const Goal&)>& filter) {
    std::vector<GoalId> goals;
    for (const GoalId id : goals_.ids()) {
      if (wanted_[id.index] && filter(goals_[id])) goals.push_back(id);
    }
    for (const GoalId id : goals) due_.set(id, true);
    // The choices so far come first, the latest first.
    for (size_t end = goals.empty() ? 0 : choices_.size(); end > 0;) {
      std::vector<Proposal> proposals(std::min(choicesInRound, end));
      crew_.forEach(proposals.size(), [&](size_t at, Runner& runner) {
        const Choice& choice = choices_[end - 1 - at];
        proposals[at].choice = {choice.input, choice.grade, choice.duties};
        absorb(runner, proposals[at]);
      });
      for (const Proposal& proposal : proposals) accept(--end, proposal);
    }
    // Later goals lie deeper, and their witnesses often serve earlier ones too.
    while (!goals.empty()) {
      std::vector<GoalId> leaders;
      std::vector<GoalId> waiting;
      for (; !goals.empty() && leaders.size() < roundSize() && waiting.size() < 64;
           goals.pop_back()) {
        const GoalId id = goals.back();
        const auto isAlike = [&](GoalId other) {
          return pool_.progress[other].witness == pool_.progress[id].witness;
        };
        if (wanted_[id.index])
          (std::ranges::any_of(leaders, isAlike) ? waiting : leaders).push_back(id);
      }
      goals.insert(goals.end(), waiting.rbegin(), waiting.rend());
      std::vector<Proposal> proposals(leaders.size());
      crew_.forEach(leaders.size(), [&](size_t at, Runner& runner) {
        proposals[at] = propose(runner, leaders[at], at);
      });
      for (const Proposal& proposal : proposals) add(proposal);
    }
  }

  /// Of each of the goals, the input of their siblings with the one change that it needs.
  std::vector<Proposal> followersOf(Runner& runner, const Choice& start,
                                    const std::vector<GoalId>& goals) const {
    SymbolicRun run(context_.space);
    run.trace(runner, start.input, goals, false);
    std::vector<Proposal> proposals;
    for (size_t at = 0; at < goals.size(); ++at) {
      const Duty duty = dutyOf(goals[at]);
      std::vector<Input> inputs = neighbours(runner, run, at);
      // Any other code will do, and the solver's is seldom a real one.
      if (!inputs.empty() && start.grade == Grade::Clean)
        inputs.insert(inputs.begin(), withoutUnlikelyValues(context_.space, inputs.front()));
      // The run has not made the test, as of an 88-level's later value.
      if (run.original.chances[at].empty()) {
        for (const SlotAt slot : spreadOver(context_.space.differences(start.input), 8))
          inputs.emplace_back(start.input).replace(slot.key(), slot.slot->count);
      }
      inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
      for (Input& input : inputs) {
        if (context_.space.differences(start.input, input).size() > 2 ||
            !runner.serves(input, {&duty, 1}, faultyStepLimit(run.original.outcome.steps)))
          continue;
        const auto known = byInput_.find(input);
        const Grade grade =
            known != byInput_.end() ? choices_[known->second].grade : runner.gradeOf(input);
        if (!isGoodEnough(grade, duty.goal)) continue;
        proposals.push_back({{std::move(input), grade, {duty}}});
        break;
      }
    }
    return proposals;
  }

  /// The far side of each threshold.
  void follow() {
    std::vector<std::vector<GoalId>> followers(choices_.size());
    for (const GoalId id : goals_.ids()) {
      const GoalId sibling = goals_[id].sibling;
      if (wanted_[id.index] && sibling && owners_[sibling] != none)
        followers[owners_[sibling]].push_back(id);
    }
    std::vector<std::vector<Proposal>> proposals(followers.size());
    crew_.forEach(followers.size(), [&](size_t at, Runner& runner) {
      if (!followers[at].empty()) proposals[at] = followersOf(runner, choices_[at], followers[at]);
    });
    for (const std::vector<Proposal>& some : proposals) {
      for (const Proposal& proposal : some) add(proposal);
    }
  }

  const Context& context_;
  const Store<GoalId, Goal>& goals_;
  Crew& crew_;
  const Pool& pool_;
  std::vector<Choice> choices_;
  std::map<Input, size_t> byInput_;
  bool packs_ = false;
  Store<GoalId, size_t> owners_;
  Store<GoalId, uint32_t> misses_;  ///< The choices that its fault has been tried on in vain.
  std::vector<bool> wanted_;
  Wanted due_;  ///< The wanted goals that choices are being sought for.
};

}  // namespace

std::vector<bool> worthServing(const Context& context, const Pool& pool) {
  const Store<GoalId, Goal>& goals = context.plan.goals;
  std::vector<bool> wanted(goals.size());
  for (const GoalId id : goals.ids()) wanted[id.index] = pool.progress[id].merit.isUsable();
  // Of two goals for one side, the second is only in case the first cannot be met.
  for (const Boundary& boundary : context.plan.boundaries) {
    for (size_t at = 1; at < boundary.sides.size(); ++at) {
      const GoalId before = boundary.sides[at - 1];
      if (goals[before].name == goals[boundary.sides[at]].name &&
          pool.progress[before].merit.isFinal())
        wanted[boundary.sides[at].index] = false;
    }
  }
  return wanted;
}

std::vector<Choice> select(const Context& context, Crew& crew, const Pool& pool,
                           std::vector<bool> wanted) {
  return Selection(context, crew, pool, std::move(wanted)).run();
}

}  // namespace cobeq::search

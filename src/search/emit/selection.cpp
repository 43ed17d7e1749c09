#include "emit/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "strategy/pursuit.hpp"

namespace cobeq::search {
namespace {

/// A suite that would be no larger than this keeps one purpose to a fixture, which reads best.
constexpr size_t comfortableSize = 100;
/// Duties that are decided against one state of the suite, whatever the number of threads.
constexpr size_t dutiesInRound = 16;

class Selection {
 public:
  Selection(const Context& context, Crew& crew, const Pool& pool, std::vector<bool> wanted)
      : context_(context),
        goals_(context.plan.goals),
        crew_(crew),
        pool_(pool),
        owners_(goals_.size(), none),
        meeting_(goals_.size()),
        visiting_(context.program.instructions.size()),
        wanted_(std::move(wanted)) {
    packs_ = std::ranges::count_if(goals_, [](const Goal& goal) {
               return goal.purpose <= Purpose::Boundary;
             }) > static_cast<int>(comfortableSize);
  }

  std::vector<Choice> run() {
    const auto isFollower = [&](const Goal& goal) {
      return goal.sibling && wanted_[goal.sibling.index];
    };
    const auto isTest = [](const Goal& goal) { return std::holds_alternative<AtTest>(goal.aim); };
    cover([&](const Goal& goal) {
      return goal.purpose == Purpose::Boundary && isTest(goal) && !isFollower(goal);
    });
    cover([&](const Goal& goal) { return goal.boundary && !isTest(goal); });
    tidy();
    follow();
    cover([&](const Goal& goal) { return goal.purpose != Purpose::Extra; });
    cover([&](const Goal&) { return true; });
    tidy();
    return std::move(choices_);
  }

 private:
  static constexpr size_t none = SIZE_MAX;

  /// Where a goal can go: to a choice as it is, to one with another input, or to a new one.
  struct Proposal {
    size_t choice = none;
    size_t duties = 0;  ///< That the choice had.
    std::optional<Survey> survey;
    bool isExact = false;  ///< No other input will do.
  };

  /// How many runs one choice is worth: fewer where runs are long, or the suite is large already.
  size_t patience() const {
    if (context_.isFirstLook) return std::clamp<size_t>(4000 / pool_.meanSteps(), 2, 15);
    return std::clamp<size_t>(50'000 / pool_.meanSteps(), 6, choices_.size() < 400 ? 240 : 32);
  }

  Duty dutyOf(GoalId id) const { return {id, pool_.progress[id].merit.shows}; }

  /// An odd or unconfirmable input serves only the goals that cannot do without.
  bool isGoodEnough(Grade grade, GoalId id) const {
    const Grade own = pool_.progress[id].merit.grade;
    return grade <=
           (goals_[id].purpose == Purpose::Rule
                ? own
                : std::max(own,
                           goals_[id].purpose == Purpose::Boundary ? Grade::Odd : Grade::Doubtful));
  }

  static bool serves(Runner& runner, const Input& input, const std::vector<Duty>& duties) {
    return std::ranges::all_of(
        duties, [&](const Duty& duty) { return runner.meets(input, duty.goal, duty.shows); });
  }

  const std::vector<size_t>& candidatesOf(GoalId id) const {
    return std::holds_alternative<AtSite>(goals_[id].aim) ? visiting_[goals_[id].site]
                                                          : meeting_[id];
  }

  /// Looks first at the choices that are kept for the same instruction, then at the latest.
  size_t findServer(Runner& runner, GoalId id, size_t from) const {
    std::vector<size_t> order;
    for (const GoalId other : context_.plan.aimedAt[goals_[id].site]) {
      if (owners_[other] != none && order.size() < patience()) order.push_back(owners_[other]);
    }
    const std::vector<size_t>& candidates = candidatesOf(id);
    std::erase_if(order,
                  [&](size_t choice) { return std::ranges::count(candidates, choice) == 0; });
    const size_t most = patience();
    order.insert(order.end(), candidates.rbegin(),
                 candidates.rbegin() + std::min(candidates.size(), most));
    const Duty duty = dutyOf(id);
    const auto found = std::ranges::find_if(order, [&](size_t choice) {
      return choice >= from && isGoodEnough(choices_[choice].grade, id) &&
             runner.meets(choices_[choice].input, id, duty.shows);
    });
    return found == order.end() ? none : *found;
  }

  /// Changes a choice that is not settled yet, so that it does this duty as well as its own.
  std::optional<Proposal> pack(Runner& runner, GoalId id) const {
    constexpr size_t mostDuties = 8;
    const Input& witness = pool_.samples[pool_.progress[id].witness].input;
    const std::vector<size_t>& visitors = visiting_[goals_[id].site];
    size_t tries = patience() / 8;
    for (auto at = visitors.rbegin(); at != visitors.rend() && tries > 0; ++at) {
      const Choice& choice = choices_[*at];
      const auto isRival = [&](const Duty& duty) {
        return goals_[duty.goal].site == goals_[id].site &&
               goals_[duty.goal].boundary == goals_[id].boundary;
      };
      if (*at < settled_ || choice.duties.size() >= mostDuties || !isGoodEnough(choice.grade, id) ||
          std::ranges::any_of(choice.duties, isRival))
        continue;
      --tries;
      std::vector<Input> inputs{witness};
      if (!std::holds_alternative<AtSite>(goals_[id].aim))
        inputs = neighbours(runner, id, choice.input);
      for (const Input& input : inputs) {
        if (!serves(runner, input, {dutyOf(id)}) || !serves(runner, input, choice.duties)) continue;
        Survey survey = runner.survey(input, wanted_);
        const auto accepts = [&](const Duty& duty) {
          return isGoodEnough(survey.grade, duty.goal);
        };
        if (accepts(dutyOf(id)) && std::ranges::all_of(choice.duties, accepts))
          return Proposal{*at, choice.duties.size(), std::move(survey)};
      }
    }
    return std::nullopt;
  }

  Proposal propose(Runner& runner, GoalId id) const {
    if (const size_t server = findServer(runner, id, 0); server != none)
      return {server, choices_[server].duties.size()};
    if (auto packed = packs_ ? pack(runner, id) : std::nullopt) return std::move(*packed);
    const Sample& witness = pool_.samples[pool_.progress[id].witness];
    const Choice choice{witness.input, witness.grade, {dutyOf(id)}};
    return {none, 0,
            runner.survey(patience() > 100 ? tidied(runner, choice) : choice.input, wanted_)};
  }

  void record(size_t choice, const Survey& survey) {
    choices_[choice].input = survey.input;
    choices_[choice].grade = survey.grade;
    const auto note = [&](std::vector<size_t>& list) {
      const auto place = std::ranges::lower_bound(list, choice);
      if (place == list.end() || *place != choice) list.insert(place, choice);
    };
    for (const program::InstructionId id : survey.visited) note(visiting_[id]);
    for (const Reading& reading : survey.readings) {
      if (reading.met) note(meeting_[reading.goal]);
    }
  }

  /// Returns false if an earlier proposal of the round has made this one out of date.
  bool accept(GoalId id, const Proposal& proposal, size_t known) {
    size_t choice = proposal.choice;
    if (choice == none) {
      if (!proposal.isExact) choice = findServer(crew_.first(), id, known);
      const auto same = std::ranges::find(choices_, proposal.survey->input, &Choice::input);
      if (choice == none) choice = same - choices_.begin();
      if (choice == choices_.size()) {
        choices_.emplace_back();
        record(choice, *proposal.survey);
      }
    } else if (choices_[choice].duties.size() != proposal.duties) {
      if (proposal.survey || !isGoodEnough(choices_[choice].grade, id) ||
          !serves(crew_.first(), choices_[choice].input, {dutyOf(id)}))
        return false;
    } else if (proposal.survey) {
      record(choice, *proposal.survey);
    }
    choices_[choice].duties.push_back(dutyOf(id));
    owners_[id] = choice;
    wanted_[id.index] = false;
    return true;
  }

  void assign(std::vector<GoalId> due, const std::function<Proposal(Runner&, GoalId)>& proposer) {
    for (size_t start = 0; start < due.size(); start += dutiesInRound) {
      std::vector<Proposal> proposals(std::min(dutiesInRound, due.size() - start));
      crew_.forEach(proposals.size(), [&](size_t at, Runner& runner) {
        proposals[at] = proposer(runner, due[start + at]);
      });
      const size_t known = choices_.size();
      for (size_t at = 0; at < proposals.size(); ++at) {
        const GoalId id = due[start + at];
        if (!accept(id, proposals[at], known))
          accept(id, proposer(crew_.first(), id), choices_.size());
      }
      crew_.report(
          fmt::format("{}: choosing fixtures, {} so far", context_.decision.name, choices_.size()));
    }
  }

  std::vector<GoalId> due(const std::function<bool(const Goal&)>& filter) const {
    std::vector<GoalId> found;
    for (const GoalId id : goals_.ids()) {
      if (wanted_[id.index] && filter(goals_[id])) found.push_back(id);
    }
    return found;
  }

  /// Later goals lie deeper, and their witnesses often serve earlier ones too.
  void cover(const std::function<bool(const Goal&)>& filter) {
    std::vector<GoalId> goals = due(filter);
    std::ranges::reverse(goals);
    assign(goals, [&](Runner& runner, GoalId id) { return propose(runner, id); });
  }

  size_t slotsChanged(const Input& a, const Input& b) const {
    return std::ranges::count_if(context_.space.slots(), [&](const Slot& slot) {
      return context_.space.differ(slot, a, b);
    });
  }

  /// The far side of each threshold, as its sibling's input with the one change.
  void follow() {
    assign(due([&](const Goal& goal) { return goal.sibling && owners_[goal.sibling] != none; }),
           [&](Runner& runner, GoalId id) -> Proposal {
             const Input& start = choices_[owners_[goals_[id].sibling]].input;
             const Duty duty = dutyOf(id);
             for (const size_t choice : meeting_[id]) {
               const Choice& other = choices_[choice];
               if (slotsChanged(start, other.input) == 1 && isGoodEnough(other.grade, id) &&
                   serves(runner, other.input, {duty}))
                 return {choice, other.duties.size()};
             }
             for (const Input& input : neighbours(runner, id, start)) {
               if (slotsChanged(start, input) > 2 || !serves(runner, input, {duty})) continue;
               Survey survey = runner.survey(input, wanted_);
               if (isGoodEnough(survey.grade, id))
                 return {.survey = std::move(survey), .isExact = true};
             }
             return propose(runner, id);
           });
    settled_ = choices_.size();
  }

  /// Puts back the plain values of as many of `slots` as the choice's duties allow.
  void restore(Runner& runner, Choice& choice, std::span<const Slot* const> slots,
               int& tries) const {
    if (slots.empty() || tries-- <= 0) return;
    Input input = choice.input;
    const Input& plain = context_.space.plainInputs().front();
    for (const Slot* slot : slots)
      std::copy_n(plain.begin() + slot->first, slot->count, input.begin() + slot->first);
    if (serves(runner, input, choice.duties) && runner.gradeOf(input) <= choice.grade) {
      choice.input = std::move(input);
    } else if (slots.size() > 1) {
      restore(runner, choice, slots.first(slots.size() / 2), tries);
      restore(runner, choice, slots.subspan(slots.size() / 2), tries);
    }
  }

  Input tidied(Runner& runner, Choice choice) const {
    std::vector<const Slot*> changed;
    for (const Slot& slot : context_.space.slots()) {
      if (context_.space.differ(slot, choice.input, context_.space.plainInputs().front()))
        changed.push_back(&slot);
    }
    int tries = std::min<int>((context_.isFirstLook ? 0 : 8) + patience(), 80);
    restore(runner, choice, changed, tries);
    return std::move(choice.input);
  }

  void tidy() {
    std::vector<Survey> surveys(choices_.size() - settled_);
    crew_.forEach(surveys.size(), [&](size_t at, Runner& runner) {
      surveys[at] = runner.survey(tidied(runner, choices_[settled_ + at]), wanted_);
    });
    for (size_t at = 0; at < surveys.size(); ++at) record(settled_ + at, surveys[at]);
    settled_ = choices_.size();
  }

  const Context& context_;
  const Store<GoalId, Goal>& goals_;
  Crew& crew_;
  const Pool& pool_;
  std::vector<Choice> choices_;
  size_t settled_ = 0;  ///< Choices before this one have siblings, and no longer change.
  bool packs_ = false;
  Store<GoalId, size_t> owners_;
  /// The choices that met a goal or ran an instruction, with some input that they have had.
  Store<GoalId, std::vector<size_t>> meeting_;
  Store<program::InstructionId, std::vector<size_t>> visiting_;
  std::vector<bool> wanted_;
};

/// Tidying can leave two choices with one input.
std::vector<Choice> merged(std::vector<Choice> choices) {
  std::vector<Choice> distinct;
  std::map<Input, size_t> known;
  for (Choice& choice : choices) {
    const auto [place, isNew] = known.try_emplace(choice.input, distinct.size());
    if (isNew) {
      distinct.push_back(std::move(choice));
    } else {
      std::vector<Duty>& duties = distinct[place->second].duties;
      duties.insert(duties.end(), choice.duties.begin(), choice.duties.end());
    }
  }
  return distinct;
}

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
  return merged(Selection(context, crew, pool, std::move(wanted)).run());
}

}  // namespace cobeq::search

// Mutants that change how tests combine: AND and OR regrouped, one test before another, and an IF
// that becomes the ELSE of the one before it.
#include <algorithm>
#include <set>

#include "goals/plan.hpp"

namespace cobeq::search {
namespace {

using program::Branch;
using program::InstructionId;

/// The tests of one IF or WHEN, and where they lead if it holds and if not.
struct Condition {
  InstructionId first;
  InstructionId holds;  ///< Just behind the last test.
  InstructionId fails;

  IdRange<InstructionId> tests() const { return {first.index, holds.index}; }
};

const Branch* branchAt(const program::Program& program, InstructionId id) {
  return id.index < program.instructions.size()
             ? std::get_if<Branch>(&program.instructions[id].operation)
             : nullptr;
}

class LogicMutator {
 public:
  explicit LogicMutator(Planning& planning) : planning_(planning), program_(planning.program) {}

  void run() {
    std::map<InstructionId, Condition> conditions;
    for (const program::Arm& arm : program_.arms) {
      if (const auto condition = conditionOf(arm)) conditions.emplace(condition->first, *condition);
    }
    for (const auto& [first, condition] : conditions) {
      regroup(condition);
      InstructionId next = condition.fails;
      if (std::holds_alternative<program::Enter>(program_.instructions[next].operation))
        ++next.index;
      const auto later = conditions.find(next);
      if (later == conditions.end() || isTechnical(condition) || isTechnical(later->second))
        continue;
      endOf(condition) == next&& planning_.decision.connected[jumpOf(condition)]
          ? exclude(condition, later->second)
          : swap(condition, later->second);
    }
  }

 private:
  std::optional<Condition> conditionOf(const program::Arm& arm) const {
    const bool isWhen =
        arm.kind == program::ArmKind::When && program_.statements[arm.statement].verb == "EVALUATE";
    if ((!isWhen && arm.kind != program::ArmKind::Then) || !planning_.isLive(arm.enter))
      return std::nullopt;
    Condition condition{arm.enter, arm.enter, arm.enter};
    for (InstructionId id(arm.enter.index - 1);
         branchAt(program_, id) != nullptr && program_.instructions[id].statement == arm.statement;
         --id.index) {
      const Branch& branch = *branchAt(program_, id);
      condition.first = id;
      condition.fails = std::max({condition.fails, branch.whenTrue, branch.whenFalse});
    }
    return condition.fails > arm.enter ? std::optional(condition) : std::nullopt;
  }

  bool isTechnical(const Condition& condition) const {
    return planning_.decision.rules[planning_.ruleAt(condition.first)].isTechnical;
  }

  /// The one at the end of its arm.
  static InstructionId jumpOf(const Condition& condition) {
    return InstructionId(condition.fails.index - 1);
  }

  /// Where its statement ends, if that is known.
  InstructionId endOf(const Condition& condition) const {
    const auto* jump =
        std::get_if<program::Jump>(&program_.instructions[jumpOf(condition)].operation);
    return jump != nullptr ? jump->target : InstructionId();
  }

  const program::Predicate& predicateOf(InstructionId id) const {
    return program_.predicates[branchAt(program_, id)->predicate];
  }

  std::string textOf(const Condition& condition) const {
    const auto& enter = std::get<program::Enter>(program_.instructions[condition.holds].operation);
    const std::vector<std::string>& outcome = program_.arms[enter.arm].outcome;
    return outcome.empty() ? "" : outcome.back();
  }

  void add(Purpose purpose, InstructionId site, const char* kind, Message message, Edit edit) {
    planning_.add({.purpose = purpose,
                   .site = site,
                   .fault = Fault::Edited,
                   .edit = std::make_shared<Edit>(std::move(edit)),
                   .name = kind,
                   .message = std::move(message)});
  }

  /// Where an edge of a test leads once the parentheses behind that test have moved.
  InstructionId regrouped(const Condition& condition, InstructionId test,
                          InstructionId target) const {
    const auto leadsTo = [&](InstructionId id, InstructionId to) {
      return branchAt(program_, id)->whenTrue == to || branchAt(program_, id)->whenFalse == to;
    };
    const InstructionId next(test.index + 1);
    if (target >= condition.holds) {
      // `A OR B AND C` becomes `(A OR B) AND C`.
      const InstructionId other = target == condition.holds ? condition.fails : condition.holds;
      for (const InstructionId id :
           IdRange<InstructionId>{next.index, std::max(next.index, condition.holds.index - 1)}) {
        if (leadsTo(id, other) && leadsTo(id, InstructionId(id.index + 1)))
          return InstructionId(id.index + 1);
      }
      return {};
    }
    // `(A OR B) AND C` becomes `A OR B AND C`.
    const InstructionId last(target.index - 1);
    if (target == next || !leadsTo(last, target)) return {};
    return leadsTo(last, condition.fails)   ? condition.holds
           : leadsTo(last, condition.holds) ? condition.fails
                                            : InstructionId();
  }

  void regroup(const Condition& condition) {
    constexpr size_t mostOfCondition = 6;
    size_t made = 0;
    for (const InstructionId id : condition.tests()) {
      const program::Predicate& predicate = predicateOf(id);
      for (const bool outcome : {true, false}) {
        Branch changed = *branchAt(program_, id);
        InstructionId& target = outcome ? changed.whenTrue : changed.whenFalse;
        target = regrouped(condition, id, target);
        const bool isInName = target && target < condition.holds &&
                              !predicate.conditionName.empty() &&
                              predicateOf(target).conditionName == predicate.conditionName;
        if (!target || isInName || changed.whenTrue == changed.whenFalse ||
            made++ >= mostOfCondition)
          continue;
        add(Purpose::Mutant, id, "grouping",
            {Says::Regrouped,
             {predicate.text, target >= condition.holds ? "decides alone" : "does not decide"}},
            {.operations = {{id, changed}}});
      }
    }
  }

  /// The two first tests change places, and each condition fails over to what now follows it.
  void swap(const Condition& first, const Condition& second) {
    std::set<std::string> subjects;
    Edit edit;
    for (const auto& [condition, to] :
         {std::pair(&first, second.fails), std::pair(&second, second.first)}) {
      for (const InstructionId id : condition->tests()) {
        if (const program::ExprId left = predicateOf(id).left)
          subjects.insert(program::toText(program_, left));
        Branch branch = *branchAt(program_, id);
        if (branch.whenTrue == condition->fails) branch.whenTrue = to;
        if (branch.whenFalse == condition->fails) branch.whenFalse = to;
        edit.operations.emplace_back(id == first.first    ? second.first
                                     : id == second.first ? first.first
                                                          : id,
                                     branch);
      }
    }
    // The sides of its thresholds show the order of tests of one subject.
    if (subjects.size() < 2) return;
    add(Purpose::Extra, first.holds, "order", {Says::LaterTest, {textOf(first), textOf(second)}},
        std::move(edit));
  }

  std::set<program::ItemId> writtenBy(const Condition& condition) const {
    std::set<program::ItemId> items;
    for (const InstructionId id :
         IdRange<InstructionId>{condition.holds.index, condition.fails.index}) {
      for (const program::PlaceId place : program::accessesOf(program_, id).writes)
        items.insert(program_.places[place].item);
    }
    return items;
  }

  /// Two IFs in a row that both set one item no longer both do.
  void exclude(const Condition& first, const Condition& second) {
    const std::set<program::ItemId> written = writtenBy(first);
    const auto isShared = [&](program::ItemId item) { return written.contains(item); };
    if (!endOf(second) || !planning_.isLive(jumpOf(first)) ||
        std::ranges::none_of(writtenBy(second), isShared))
      return;
    add(Purpose::Mutant, jumpOf(first), "combination",
        {Says::ElseOf, {"IF " + textOf(second), textOf(first)}},
        {.operations = {{jumpOf(first), program::Jump{endOf(second)}}}});
  }

  Planning& planning_;
  const program::Program& program_;
};

}  // namespace

void planLogicMutants(Planning& planning) { LogicMutator(planning).run(); }

}  // namespace cobeq::search

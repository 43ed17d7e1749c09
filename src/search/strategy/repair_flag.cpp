#include "strategy/repair_flag.hpp"

#include <algorithm>
#include <set>

#include "strategy/moves.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

const program::Move* constantMoveAt(const program::Program& program, InstructionId id) {
  const auto* move = std::get_if<program::Move>(&program.instructions[id].operation);
  const bool isConstant = move != nullptr && !move->to.empty() &&
                          program.exprs[move->from].kind <= program::ExprKind::Zero;
  return isConstant ? move : nullptr;
}

bool setsAlike(const program::Program& program, const program::Move& a, const program::Move& b) {
  return program.exprs[a.from].bytes == program.exprs[b.from].bytes &&
         reachOf(program.places[a.to.front()]) == reachOf(program.places[b.to.front()]);
}

class FlagRepair {
 public:
  FlagRepair(Scout& scout, InstructionId setter)
      : scout_(scout), runner_(scout.runner()), context_(runner_.context()) {
    const program::Program& program = context_.program;
    const program::Move& own = *constantMoveAt(program, setter);
    for (const InstructionId id : program.instructions.ids()) {
      const program::Move* move = constantMoveAt(program, id);
      if (move == nullptr || !setsAlike(program, own, *move)) continue;
      InstructionId check = context_.decision.dominator[id];
      while (check &&
             !std::holds_alternative<program::Branch>(program.instructions[check].operation))
        check = context_.decision.dominator[check];
      if (!check) continue;
      setters_.push_back(id);
      checks_.insert(check);
    }
    runner_.charge(program.instructions.size());
  }

  void run(const Sample& start) {
    constexpr int mostRepairs = 150;
    if (!takes(start.input)) return;
    for (const InstructionId check : checks_) {
      const Shortlist& visitors = scout_.pool().visitors[check];
      if (!visitors.isEmpty()) takes(scout_.pool().samples[visitors.best()].input);
    }
    const Route route(context_.decision, context_.influence, context_.decision.start);
    SymbolicRun run(context_.space);
    Moves moves(runner_, run, GoalId(0), route, 0);
    int repairs = 0;
    while (repairs < mostRepairs && repairsOne(moves)) ++repairs;
    if (repairs < 2) return;
    scout_.visit(best_, {.keeps = true});
    scout_.markRepaired();
  }

 private:
  /// A run that leaves the checks sets no flag either, so the checks that it makes count.
  bool takes(const Input& input) {
    if (!tried_.insert(input.hash()).second) return false;
    Probe probe = scout_.visit(input);
    if (probe.grade > Grade::Worst) return false;
    const Coverage& coverage = runner_.coverage();
    std::vector<uint32_t> raised;
    int64_t score = 0;
    for (const InstructionId check : checks_) score += coverage.countAt(check);
    for (const InstructionId id : setters_) {
      for (uint32_t step = coverage.firstStepAt(id); step != Coverage::never;
           step = coverage.stepAfter(step))
        raised.push_back(step);
    }
    score -= 2 * std::ssize(raised);
    if (score <= score_) return false;
    std::ranges::sort(raised);
    best_ = std::move(probe.input);
    score_ = score;
    raised_ = std::move(raised);
    return true;
  }

  bool repairsOne(Moves& moves) {
    constexpr size_t mostStubborn = 6;
    // Those before `stubborn_` have resisted once, and a repair keeps the path before it.
    for (; stubborn_ < std::min(raised_.size(), mostStubborn); ++stubborn_) {
      moves.startBefore(best_, raised_[stubborn_], 8);
      for (const Move& move : moves.list()) {
        const std::optional<Input> input = moves.solve(move);
        if (input && takes(*input)) return true;
      }
      if (refills(moves)) return true;
    }
    return false;
  }

  /// A check of every character is not passed by changing one.
  bool refills(const Moves& moves) {
    const storage::CodePage& codePage = context_.program.dialect().codePage;
    for (const SlotAt at : moves.slots()) {
      if (at.slot->kind != SlotKind::Text) continue;
      for (const char first : {'A', '1'}) {
        std::vector<int64_t> bytes(at.slot->count, codePage.of(' '));
        for (uint32_t index = 0; index < std::min(at.slot->count, 9U); ++index)
          bytes[index] = codePage.of(static_cast<char>(first + index));
        Input input = best_;
        context_.space.set(input, at, bytes);
        if (takes(input)) return true;
      }
    }
    return false;
  }

  Scout& scout_;
  Runner& runner_;
  const Context& context_;
  std::vector<InstructionId> setters_;
  std::set<InstructionId> checks_;  ///< The test that each setter hangs on.
  std::set<uint64_t> tried_;
  Input best_;
  int64_t score_ = INT64_MIN;
  std::vector<uint32_t> raised_;  ///< The steps at which the best run sets the flag.
  size_t stubborn_ = 0;
};

}  // namespace

InstructionId flagSetterOf(Runner& runner, const Sample& start, GoalId goal) {
  const Context& context = runner.context();
  const InstructionId site = context.plan.goals[goal].site;
  std::vector<InstructionId> path;
  runner.run(start.input, {.path = &path, .stepLimit = start.steps});
  const std::vector<InstructionId>& sources = stepsInto(context.influence, site);
  const auto test = std::find_if(path.rbegin(), path.rend(), [&](InstructionId id) {
    return (id == site || std::ranges::count(sources, id) > 0) &&
           std::holds_alternative<program::Branch>(context.program.instructions[id].operation);
  });
  if (test == path.rend()) return {};
  const auto step = context.dataFlow.lastWriter(path, path.rend() - test - 1);
  const program::Move* own = step ? constantMoveAt(context.program, path[*step]) : nullptr;
  if (own == nullptr) return {};
  // The first of its kind stands for them all.
  for (const InstructionId id : context.program.instructions.ids()) {
    const program::Move* move = constantMoveAt(context.program, id);
    if (move != nullptr && setsAlike(context.program, *own, *move)) return id;
  }
  return {};
}

void repairFlag(Scout& scout, const Sample& start, InstructionId setter) {
  FlagRepair(scout, setter).run(start);
}

}  // namespace cobeq::search

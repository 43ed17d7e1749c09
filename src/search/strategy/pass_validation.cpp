#include "strategy/pass_validation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "strategy/moves.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

constexpr size_t leastAlarmSites = 8;
constexpr size_t mostAlarms = 4;
constexpr int mostRepairs = 150;
constexpr size_t mostTurns = 3000;

struct Alarm {
  std::set<InstructionId> sites;
  std::set<InstructionId> checks;  ///< The test that each site hangs on.
};

std::vector<Alarm> alarmsOf(const Context& context) {
  const program::Program& program = context.program;
  std::map<std::pair<Span, storage::Bytes>, Alarm> all;
  for (const InstructionId id : program.instructions.ids()) {
    const auto* move = std::get_if<program::Move>(&program.instructions[id].operation);
    if (move == nullptr || program.exprs[move->from].kind > program::ExprKind::Text) continue;
    InstructionId check = context.decision.dominator[id];
    while (check && !std::holds_alternative<program::Branch>(program.instructions[check].operation))
      check = context.decision.dominator[check];
    if (!check || move->to.empty()) continue;
    Alarm& alarm =
        all[{reachOf(program.places[move->to.front()]), program.exprs[move->from].bytes}];
    alarm.sites.insert(id);
    alarm.checks.insert(check);
  }
  std::vector<Alarm> alarms;
  for (auto& [key, alarm] : all) {
    if (alarm.sites.size() >= leastAlarmSites) alarms.push_back(std::move(alarm));
  }
  std::ranges::stable_sort(alarms, std::greater(),
                           [](const Alarm& one) { return one.sites.size(); });
  alarms.resize(std::min(alarms.size(), mostAlarms));
  return alarms;
}

class ValidationRepair {
 public:
  ValidationRepair(Runner& runner, const Alarm& alarm) : runner_(runner), alarm_(alarm) {}

  /// The valid input, and then those that go somewhere new when one of its tests is turned.
  std::vector<Input> run(const Pool& pool) {
    for (const InstructionId check : alarm_.checks) {
      for (const SampleId sample : pool.visitors[check].samples())
        takes(pool.samples[sample].input);
    }
    if (!best_) return {};
    const Context& context = runner_.context();
    const Route route(context.decision, context.influence, *alarm_.checks.begin());
    Moves moves(runner_, GoalId(0), route, 1);
    for (int repairs = 0; repairs < mostRepairs && repairsOne(moves);) ++repairs;
    std::vector<Input> inputs{*best_};
    std::set<InstructionId> reached;
    moves.startBefore(*best_, UINT32_MAX, mostTurns);
    for (const Move& move : moves.list()) {
      std::optional<Input> input = moves.solveQuickly(move);
      std::vector<InstructionId> path;
      if (!input || !runner_.run(*input, {.path = &path}).hasAnswer()) continue;
      const size_t known = reached.size();
      for (const InstructionId id : path) {
        if (pool.visitors[id].isEmpty()) reached.insert(id);
      }
      if (reached.size() > known) inputs.push_back(std::move(*input));
    }
    return inputs;
  }

 private:
  /// A run that leaves the validation raises no alarm either, so the checks that it makes count.
  bool takes(const Input& input) {
    std::vector<InstructionId> path;
    if (!runner_.run(input, {.path = &path}).hasAnswer()) return false;
    std::vector<uint32_t> raised;
    int64_t score = 0;
    for (uint32_t step = 0; step < path.size(); ++step) {
      score += alarm_.checks.contains(path[step]) ? 1 : 0;
      if (alarm_.sites.contains(path[step])) raised.push_back(step);
    }
    score -= 2 * std::ssize(raised);
    if ((best_ && score <= score_) || runner_.gradeOf(input) > Grade::Unconfirmable) return false;
    best_ = input;
    score_ = score;
    raised_ = std::move(raised);
    return true;
  }

  bool repairsOne(Moves& moves) {
    // Those before `stubborn_` have resisted once, and a repair keeps the path before it.
    for (; stubborn_ < raised_.size(); ++stubborn_) {
      moves.startBefore(*best_, raised_[stubborn_], 8);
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
    const storage::CodePage& codePage = runner_.context().program.dialect().codePage;
    for (const Slot* slot : runner_.slotsInUse(*best_)) {
      if (slot->kind != SlotKind::Text || !moves.dependsOn(*slot)) continue;
      for (const char first : {'A', '1'}) {
        Input input = *best_;
        for (uint32_t at = 0; at < slot->count; ++at)
          input[slot->first + at] = codePage.of(at < 9 ? static_cast<char>(first + at) : ' ');
        if (takes(input)) return true;
      }
    }
    return false;
  }

  Runner& runner_;
  const Alarm& alarm_;
  std::optional<Input> best_;
  int64_t score_ = 0;
  std::vector<uint32_t> raised_;  ///< The steps at which the best run raises the alarm.
  size_t stubborn_ = 0;
};

}  // namespace

void passingValidation(Crew& crew, Pool& pool, const std::vector<bool>& wanted) {
  const std::vector<Alarm> alarms = alarmsOf(crew.first().context());
  std::vector<std::vector<Input>> inputs(alarms.size());
  crew.forEach(alarms.size(), [&](size_t at, Runner& runner) {
    inputs[at] = ValidationRepair(runner, alarms[at]).run(pool);
  });
  for (const std::vector<Input>& some : inputs) {
    for (const Input& input : some) {
      const SampleId sample = pool.add(crew.first().survey(input, wanted));
      if (&input == &some.front()) pool.passingValidation.push_back(sample);
    }
  }
}

}  // namespace cobeq::search

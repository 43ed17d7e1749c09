// Files as a night's job gets them: several records in any mix, and a trailer that adds up.
#include <algorithm>
#include <random>
#include <unordered_set>

#include "cobeq/base/mapped.hpp"
#include "strategy/moves.hpp"
#include "variety/variety.hpp"

#include "cobeq/base/text.hpp"

#include "cobeq/base/text.hpp"

#include "cobeq/base/mixed.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

bool isOfFile(const Stream& stream) {
  return stream.kind == StreamKind::Records && stream.mostRows > 1;
}

bool hasFiles(const Context& context) {
  return !context.tails.isDialogue() &&
         std::any_of(context.space.streams().begin(), context.space.streams().end(), isOfFile);
}

std::vector<const Slot*> keysOf(const Space& space, const Stream& stream) {
  std::vector<const Slot*> keys;
  for (uint32_t first = stream.first; first < stream.end; first += space.slotOf(first).count) {
    const Slot& slot = space.slotOf(first);
    if (slot.kind != SlotKind::Choice && (slot.meaning->role == Role::Identifier ||
                                          slot.meaning->hint.isKey || slot.meaning->breaksControl))
      keys.push_back(&slot);
  }
  return keys;
}

/// What one run's neighbouring records do, as hashes. Those of records that share a key are odd.
struct Turns {
  Input input;
  std::vector<uint64_t> all;
  std::vector<std::string> sharedKeys;
  size_t records = 0;
};

class RecordMixer {
 public:
  RecordMixer(const Context& context, Crew& crew, std::vector<Choice>& choices)
      : context_(context), space_(context.space), crew_(crew), choices_(choices) {
    for (const Stream& stream : space_.streams())
      keys_.add(isOfFile(stream) ? keysOf(space_, stream) : std::vector<const Slot*>());
  }

  void run() {
    constexpr size_t triesForOne = 48;
    for (const Choice& choice : choices_) {
      if (!canStartFrom(context_, choice)) continue;
      Turns turns = turnsOf(crew_.first(), choice.input);
      seen_.insert(turns.all.begin(), turns.all.end());
      if (turns.records > 0 && choice.grade != Grade::Unlikely) starts_.push_back(choice.input);
    }
    size_t room = roomFor(choices_, recordsKey, std::clamp<size_t>(choices_.size() / 6, 8, 40));
    for (size_t round = 0, idle = 0; room > 0 && idle < 3 && !starts_.empty(); ++round) {
      std::vector<Turns> tries(triesForOne);
      crew_.forEach(tries.size(), [&](size_t at, Runner& runner) {
        tries[at] = turnsOf(runner, mixedInput(runner, mixed(round, at)));
      });
      const auto best = std::ranges::max_element(
          tries, {}, [&](const Turns& one) { return gainOf(one) * 8 / (6 + one.records); });
      const Grade grade = gainOf(*best) > 0 ? crew_.first().gradeOf(best->input) : Grade::NoAnswer;
      idle = isOrdinary(grade) ? 0 : idle + 1;
      if (idle > 0) continue;
      seen_.insert(best->all.begin(), best->all.end());
      starts_.push_back(best->input);
      const std::string shared =
          best->sharedKeys.empty() ? "" : ", some with the same " + join(best->sharedKeys, " or ");
      choices_.push_back(
          {.input = best->input,
           .grade = grade,
           .about = {Says::RecordsInTurn, {counted(best->records, "record"), shared}}});
      --room;
    }
  }

 private:
  size_t gainOf(const Turns& turns) const {
    size_t gain = 0;
    for (const uint64_t turn : turns.all) gain += seen_.contains(turn) ? 0 : 1 + turn % 2 * 3;
    return gain;
  }

  /// The records of two or three inputs, some of which take keys from the record before them.
  Input mixedInput(Runner& runner, uint64_t seed) const {
    constexpr uint32_t mostRecords = 8;
    std::mt19937_64 random(seed);
    Input input = starts_[random() % starts_.size()];
    for (size_t more = random() % 3; more > 0; --more) {
      const Input& first = starts_[random() % starts_.size()];
      runner.survey(first, std::span<const GoalId>());
      if (runner.asks().size() > size_t{8} * mostRecords) continue;
      input = joined(space_.streams(), first, runner.asks(), input, random() % 2);
    }
    std::vector<int64_t> values;
    for (const StreamId id : keys_.ids()) {
      const Stream& stream = space_.streams()[id];
      if (!isOfFile(stream) || input.countOf(stream) == 0) continue;
      while (input.countOf(stream) > mostRecords)
        input.eraseRow(stream, 1 + random() % mostRecords);
      if (const uint32_t row = random() % input.countOf(stream); random() % 3 == 0)
        input.insertRows(
            stream, row + 1, 1,
            std::vector(input.rowOf(stream, row).begin(), input.rowOf(stream, row).end()));
      const uint64_t shared = random() % 2 == 0 ? random() : uint64_t{1} << random() % 4;
      const uint64_t rows = random() | random();
      for (uint32_t row = 1; row < input.countOf(stream); ++row) {
        for (size_t at = 0; at < keys_[id].size() && (rows >> row & 1) != 0; ++at) {
          if ((shared >> at % 64 & 1) == 0) continue;
          space_.read(input, {keys_[id][at], row - 1}, values);
          space_.set(input, {keys_[id][at], row}, values);
        }
      }
    }
    return input;
  }

  /// A record's rules are those that fire before the next record of its file is read.
  Turns turnsOf(Runner& runner, Input input) const {
    const Survey& survey =
        runner.survey(std::move(input), std::span<const GoalId>(), {.settles = true});
    Turns turns{survey.input};
    if (!isOrdinary(survey.grade)) return turns;
    const std::vector<Ask> asks = runner.asks();
    for (const StreamId id : keys_.ids()) {
      std::vector<Ask> own;
      std::ranges::copy_if(asks, std::back_inserter(own), [&](const Ask& ask) {
        return ask.stream == id && isOfFile(space_.streams()[id]);
      });
      turns.records += own.size();
      std::set<program::ArmId> before;
      for (size_t at = 0; at < std::min<size_t>(own.size(), 16); ++at) {
        const size_t end = at + 1 < own.size() ? own[at + 1].step : runner.path().size();
        std::set<program::ArmId> arms =
            armsIn(runner.path().subspan(own[at].step, end - own[at].step));
        if (at > 0) addTurns(turns, id, {own[at - 1].row, own[at].row}, before, arms);
        before = std::move(arms);
      }
    }
    std::ranges::sort(turns.all);
    turns.all.erase(std::unique(turns.all.begin(), turns.all.end()), turns.all.end());
    return turns;
  }

  /// Those that do something.
  std::set<program::ArmId> armsIn(std::span<const InstructionId> path) const {
    std::set<program::ArmId> arms;
    for (const InstructionId id : path) {
      const auto* enter = std::get_if<program::Enter>(&context_.program.instructions[id].operation);
      if (enter != nullptr && !context_.program.arms[enter->arm].statements.empty())
        arms.insert(enter->arm);
    }
    return arms;
  }

  void addTurns(Turns& turns, StreamId id, std::pair<uint32_t, uint32_t> rows,
                const std::set<program::ArmId>& first,
                const std::set<program::ArmId>& second) const {
    const auto isTechnical = [&](program::ArmId arm) {
      const analysis::RuleId rule = context_.decision.ruleOfArm[arm];
      return !rule || context_.decision.rules[rule].isTechnical;
    };
    bool isOfOneKey = false;
    std::array<std::vector<int64_t>, 2> values;
    for (const Slot* key : keys_[id]) {
      space_.read(turns.input, {key, rows.first}, values[0]);
      space_.read(turns.input, {key, rows.second}, values[1]);
      if (values[0] != values[1]) continue;
      isOfOneKey = true;
      if (std::ranges::count(turns.sharedKeys, key->name) == 0)
        turns.sharedKeys.push_back(key->name);
      for (const program::ArmId arm : second) turns.all.push_back(mixed(key->first, arm.index) | 1);
    }
    for (const program::ArmId one : first) {
      for (const program::ArmId other : second) {
        if (!isTechnical(one) && !isTechnical(other))
          turns.all.push_back(mixed(one.index * 2 + (isOfOneKey ? 1 : 0), ~other.index) << 1);
      }
    }
  }

  const Context& context_;
  const Space& space_;
  Crew& crew_;
  std::vector<Choice>& choices_;
  Store<StreamId, std::vector<const Slot*>> keys_;
  std::vector<Input> starts_;
  std::unordered_set<uint64_t> seen_;
};

/// The run that ends best of those with records, and how its tests outside the loop go.
struct Guide {
  Input input;
  int64_t returnCode = 0;
  std::map<InstructionId, bool> outcomes;
};

/// A return code of 4 is a warning, as of a job that has rejected some records.
bool endsWell(int64_t returnCode) { return returnCode <= 4; }

int64_t returnCodeOf(Runner& runner, const Input& input) {
  const bool isFinished = runner.run(input).ending == machine::Ending::Finished;
  return isFinished ? runner.machine().returnCode().toInt64() : INT64_MAX;
}

std::optional<Guide> guideOf(Runner& runner, const Pool& pool) {
  const Context& context = runner.context();
  std::optional<Guide> guide;
  for (const Sample& sample : pool.samples) {
    if (!isOrdinary(sample.grade) || sample.steps > 8 * pool.meanSteps()) continue;
    const int64_t code = returnCodeOf(runner, sample.input);
    // The loop has to run more than once, to be told from the rest.
    if (!endsWell(code) || (guide && guide->returnCode <= code)) continue;
    runner.survey(sample.input, std::span<const GoalId>());
    const auto isRecord = [&](const Ask& ask) {
      return isOfFile(context.space.streams()[ask.stream]);
    };
    if (std::ranges::count_if(runner.asks(), isRecord) >= 2) guide = {sample.input, code};
  }
  if (!guide) return guide;
  Trace trace;
  runner.trace(guide->input, GoalId(0), trace);
  for (const Event& event : trace.events) {
    const bool repeats = (pool.covered[event.at].tiers.front() & ranTwice) != 0;
    if (event.kind == EventKind::Test && !repeats) guide->outcomes[event.at] = event.outcome;
  }
  return guide;
}

/// Turns each test outside the loop the guide's way, as far as the duties allow.
std::optional<Input> ledToEnd(Runner& runner, const Guide& guide, Input input,
                              std::span<const Duty> duties) {
  constexpr int mostTurns = 6;
  const Context& context = runner.context();
  const GoalId any(0);
  const Route route(context.decision, context.influence, context.decision.start);
  SymbolicRun run(context.space);
  std::set<InstructionId> turned;
  for (int turns = 0; turns < mostTurns; ++turns) {
    if (endsWell(returnCodeOf(runner, input))) break;
    run.trace(runner, input, {&any, 1}, false);
    const std::vector<Event>& events = run.original.events;
    const auto astray = std::ranges::find_if(events, [&](const Event& event) {
      const auto found = guide.outcomes.find(event.at);
      return event.kind == EventKind::Test && event.truth && found != guide.outcomes.end() &&
             found->second != event.outcome && turned.insert(event.at).second;
    });
    if (astray == events.end()) return std::nullopt;
    std::optional<Input> next = Moves(runner, run, any, route, 1).turn(astray - events.begin(), 0);
    if (next) runner.settle(*next);
    if (next && runner.serves(*next, duties)) input = std::move(*next);
  }
  return endsWell(returnCodeOf(runner, input)) && runner.serves(input, duties)
             ? std::optional(std::move(input))
             : std::nullopt;
}

void endWell(Runner& runner, const Guide& guide, Choice& choice) {
  const Space& space = runner.context().space;
  const int64_t code = returnCodeOf(runner, choice.input);
  if (code == INT64_MAX || endsWell(code)) return;
  Input longer = choice.input;
  for (const Stream& stream : space.streams()) {
    const uint32_t rows = guide.input.countOf(stream);
    if (isOfFile(stream) && rows > 0 && longer.countOf(stream) < stream.mostRows)
      longer.insertRows(stream, longer.countOf(stream), 1, guide.input.rowOf(stream, rows - 1));
  }
  runner.settle(longer);
  for (const Input* start : {&longer, &choice.input}) {
    const std::optional<Input> input = ledToEnd(runner, guide, *start, choice.duties);
    if (!input) continue;
    const Grade grade = runner.gradeOf(*input);
    if (classOf(grade) > classOf(choice.grade) ||
        isConfirmable(grade) < isConfirmable(choice.grade))
      continue;
    choice.input = *input;
    choice.grade = raisedTo(grade, classOf(choice.grade));
    return;
  }
}

}  // namespace

void addRecordsInTurn(const Context& context, Crew& crew, std::vector<Choice>& choices) {
  if (hasFiles(context)) RecordMixer(context, crew, choices).run();
}

void endJobsWell(const Context& context, Crew& crew, const Pool& pool,
                 std::vector<Choice>& choices) {
  if (!hasFiles(context) || !context.decision.interface.setsReturnCode) return;
  const std::optional<Guide> guide = guideOf(crew.first(), pool);
  if (!guide) return;
  crew.forEach(choices.size(), [&](size_t at, Runner& runner) {
    if (!choices[at].fixed) endWell(runner, *guide, choices[at]);
  });
}

}  // namespace cobeq::search

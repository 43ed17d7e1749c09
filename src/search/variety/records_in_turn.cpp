// Files as a night's job gets them: several records in any mix, some of them with one key.
#include <algorithm>
#include <random>
#include <unordered_set>

#include "cobeq/base/mixed.hpp"
#include "cobeq/base/text.hpp"
#include "variety/variety.hpp"

namespace cobeq::search {
namespace {

std::vector<const Slot*> keysOf(const Space& space, const Stream& stream) {
  std::vector<const Slot*> keys = fieldsOf(space, stream);
  std::erase_if(keys, [](const Slot* slot) {
    const Meaning& meaning = *slot->meaning;
    return meaning.role != Role::Identifier && !meaning.hint.isKey && !meaning.breaksControl;
  });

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
    size_t room = roomFor(choices_, recordsKey, std::clamp<size_t>(choices_.size() / 5, 2, 40));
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
           .about = {Says::RecordsInTurn, {cobeq::counted(best->records, "record"), shared}}});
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
      uint64_t rows = random();
      rows |= random();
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

  Turns turnsOf(Runner& runner, Input input) const {
    const Survey& survey =
        runner.survey(std::move(input), std::span<const GoalId>(), {.settles = true});
    Turns turns{survey.input};
    if (!isOrdinary(survey.grade)) return turns;
    for (const StreamId id : keys_.ids()) {
      if (!isOfFile(space_.streams()[id])) continue;
      constexpr size_t mostTurns = 16;
      const std::vector<RecordTurn> own = turnsIn(runner, id, mostTurns);
      turns.records += own.size();
      for (size_t at = 1; at < std::min(own.size(), mostTurns); ++at)
        addTurns(turns, id, {own[at - 1].row, own[at].row}, own[at - 1].arms, own[at].arms);
    }
    std::ranges::sort(turns.all);
    turns.all.erase(std::unique(turns.all.begin(), turns.all.end()), turns.all.end());
    return turns;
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

}  // namespace

void addRecordsInTurn(const Context& context, Crew& crew, std::vector<Choice>& choices) {
  if (hasFiles(context)) RecordMixer(context, crew, choices).run();
}

}  // namespace cobeq::search

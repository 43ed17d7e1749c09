// Where records count towards a threshold: those that are much like them, and do not.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "variety/variety.hpp"

namespace cobeq::search {
namespace {

/// A value for one field of a record.
struct Alteration {
  const Slot* slot = nullptr;
  std::vector<int64_t> values;
};

/// A boundary that an input meets at a record of a file.
class Threshold {
 public:
  Threshold(const Context& context, GoalId goal, StreamId file)
      : context_(context), goal_(goal), file_(file), stream_(context.space.streams()[file]) {}

  /// The row of the record in whose turn an ordinary run first meets the goal.
  std::optional<uint32_t> rowIn(Runner& runner, const Input& input) const {
    if (!isOrdinary(runner.survey(input, std::span(&goal_, 1)).grade)) return {};
    std::optional<uint32_t> row;
    for (const Reading& reading : runner.readings().all()) {
      for (const Ask& ask : runner.asks()) {
        if (reading.goal == goal_ && reading.met && ask.stream == file_ && ask.step <= reading.step)
          row = ask.row;
      }
    }
    return row;
  }

  /// With the record before `row` twice, and the first of the two altered. So a record that is
  /// counted by mistake brings the threshold to one that lies below it.
  Input withCopy(Input input, uint32_t row, const Alteration& alteration) const {
    const Space& space = context_.space;
    const uint32_t model = row - 1;

    const std::span<const Setting> settings = input.rowOf(stream_, model);
    input.insertRows(stream_, row, 1, std::vector(settings.begin(), settings.end()));
    std::vector<int64_t> values;
    for (const Slot* slot : fieldsOf(space, stream_)) {
      space.read(input, {slot, model}, values);
      space.set(input, {slot, row}, values);
      if (slot == alteration.slot) space.set(input, {slot, model}, alteration.values);
    }
    return input;
  }

  /// What the record before `row` does, if the goal is met only after `row`. Else nothing.
  std::set<program::ArmId> armsIfPassedOver(Runner& runner, const Input& input,
                                            uint32_t row) const {
    if (rowIn(runner, input) != row + 1) return {};
    return armsOf(runner, row - 1);
  }

  /// In the last survey.
  std::set<program::ArmId> armsOf(const Runner& runner, uint32_t row) const {
    for (RecordTurn& turn : turnsIn(runner, file_, row + 1)) {
      if (turn.row == row) return std::move(turn.arms);
    }
    return {};
  }

 private:
  const Context& context_;
  GoalId goal_;
  StreamId file_;
  const Stream& stream_;
};

/// The values that the choices have in the file's fields, and multiples of the model's numbers.
std::vector<Alteration> alterationsOf(const Space& space, const Stream& stream, const Input& input,
                                      uint32_t model,

                                      const std::vector<Choice>& choices) {
  constexpr size_t mostOfField = 40;
  constexpr uint32_t mostRows = 8;
  std::vector<Alteration> all;
  std::vector<int64_t> values;
  for (const Slot* slot : fieldsOf(space, stream)) {
    std::set<std::vector<int64_t>> found;
    for (const Choice& choice : choices) {
      for (uint32_t row = 0; row < std::min(choice.input.countOf(stream), mostRows); ++row) {
        space.read(choice.input, {slot, row}, values);
        found.insert(values);
      }
    }
    for (auto& one : spreadOver(std::vector(found.begin(), found.end()), mostOfField))
      all.push_back({slot, std::move(one)});
    space.read(input, {slot, model}, values);
    while (slot->kind == SlotKind::Number && values[0] > 0 &&
           Integer(values[0]) * 10 <= space.variable(slot->first).high) {
      values[0] *= 10;
      all.push_back({slot, values});
    }
  }
  return spreadOver(all, 1000);
}

std::optional<Choice> withNearMisses(const Context& context, Crew& crew, const Choice& choice,
                                     GoalId goal, StreamId file,
                                     const std::vector<Choice>& choices) {
  constexpr uint32_t mostMisses = 8;
  constexpr uint32_t mostRows = 16;
  const Threshold threshold(context, goal, file);
  const Stream& stream = context.space.streams()[file];
  Runner& runner = crew.first();
  const uint32_t row = threshold.rowIn(runner, choice.input).value_or(0);
  if (row == 0 || row > mostRows || choice.input.countOf(stream) + mostMisses > stream.mostRows)
    return {};
  std::set<program::ArmId> seen = threshold.armsOf(runner, row - 1);
  // A record counts if a copy of it meets the goal.
  if (threshold.rowIn(runner, threshold.withCopy(choice.input, row, {})) != row) return {};

  const std::vector<Alteration> alterations =
      alterationsOf(context.space, stream, choice.input, row - 1, choices);
  std::vector<std::set<program::ArmId>> arms(alterations.size());
  crew.forEach(arms.size(), [&](size_t at, Runner& own) {
    arms[at] = threshold.armsIfPassedOver(
        own, threshold.withCopy(choice.input, row, alterations[at]), row);
  });
  Input input = choice.input;
  uint32_t misses = 0;
  // Those go first that keep the longest to the way of the record that counts.
  std::vector<std::pair<ptrdiff_t, size_t>> order;
  for (size_t at = 0; at < arms.size(); ++at) {
    const auto isSeen = [&](program::ArmId arm) { return seen.contains(arm); };
    order.emplace_back(-std::ranges::count_if(arms[at], isSeen), at);
  }
  std::ranges::sort(order);
  for (const auto& [likeness, at] : order) {
    if (misses == mostMisses || std::ranges::includes(seen, arms[at])) continue;
    Input next = threshold.withCopy(input, row + misses, alterations[at]);
    if (threshold.armsIfPassedOver(runner, next, row + misses).empty() ||
        !runner.meets(next, goal, true) || !isOrdinary(runner.gradeOf(next)))
      continue;
    seen.insert(arms[at].begin(), arms[at].end());
    input = std::move(next);
    ++misses;
  }
  if (misses == 0) return {};
  return Choice{
      .input = input,
      .grade = runner.gradeOf(input),
      .about = {Says::RecordsInTurn,
                {cobeq::counted(input.countOf(stream), "record"),
                 ", with " + std::to_string(misses) + " that a threshold does not count"}},
      .rule = context.plan.goals[goal].rule};
}

}  // namespace

void addNearMisses(const Context& context, Crew& crew, std::vector<Choice>& choices) {
  constexpr size_t mostFixtures = 8;
  if (!hasFiles(context)) return;
  std::set<program::InstructionId> sites;
  std::vector<Choice> added;
  for (const Choice& choice : choices) {
    if (choice.fixed || !canStartFrom(context, choice)) continue;
    for (const Duty& duty : choice.duties) {
      const Goal& goal = context.plan.goals[duty.goal];
      if (!duty.shows || goal.purpose != Purpose::Boundary ||
          !std::holds_alternative<AtTest>(goal.aim))
        continue;
      for (const StreamId file : context.space.streams().ids()) {
        const Stream& stream = context.space.streams()[file];
        if (!isOfFile(stream) || choice.input.countOf(stream) < 2 || sites.contains(goal.site) ||
            added.size() == mostFixtures)
          continue;
        if (auto found = withNearMisses(context, crew, choice, duty.goal, file, choices)) {
          added.push_back(std::move(*found));
          sites.insert(goal.site);
        }
      }
    }
  }
  std::ranges::move(added, std::back_inserter(choices));
}

}  // namespace cobeq::search

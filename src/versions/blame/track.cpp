#include "blame/track.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "cobeq/base/mixed.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "words.hpp"

namespace cobeq::versions {
namespace {

using program::InstructionId;

constexpr uint64_t mostTrackedSteps = 200'000;

uint64_t hashOf(std::string_view text) { return std::hash<std::string_view>()(text) | 1; }

uint64_t valueOf(const program::Program& program, program::PlaceId place, storage::ByteView bytes) {
  const storage::Format& format = program.formatOf(place);
  if (format.isNumeric() && bytes.size() == format.size) {
    const storage::DecodedNumber number = storage::decodeNumber(format, program.dialect(), bytes);
    const Decimal value = Decimal{number.units, format.scale}.trimmed();
    if (number.valid) return mixed(value.units.toInt64(), value.scale);
  }
  const char space = static_cast<char>(program.dialect().codePage.of(' '));
  return hashOf(bytes.substr(0, bytes.find_last_not_of(space) + 1));
}

class Tracker {
 public:
  Tracker(const program::Program& program, const Signatures& signatures, size_t side)
      : program_(program), signatures_(signatures), side_(side) {}

  void add(InstructionId at, std::vector<machine::Touch>& touches) {
    Step step{.at = at, .caller = callerOf(at)};
    const StepId id(track_.steps.size());
    if (!touches.empty()) {
      const auto [found, isNew] = accesses_.try_emplace(at.index);
      if (isNew) found->second = program::accessesOf(program_, at);
      for (const machine::Touch& touch : touches) addRead(found->second, touch, step);
      for (const machine::Touch& touch : touches) addWrite(found->second, touch, id, step);
    }
    track_.steps.add(std::move(step));
  }

  Track take() { return std::move(track_); }

 private:
  /// Also notes which way the last step has gone, if that is a test.
  StepId callerOf(InstructionId at) {
    if (track_.steps.empty()) return {};
    const StepId lastId(track_.steps.size() - 1);
    Step& last = track_.steps[lastId];
    const program::Operation& operation = program_.instructions[last.at].operation;
    if (const auto* test = std::get_if<program::Branch>(&operation))
      last.holds = at == test->whenTrue;
    const bool calls = std::holds_alternative<program::Call>(operation);
    if (std::holds_alternative<program::Perform>(operation) ||
        (calls && at.index != last.at.index + 1))
      return lastId;
    const bool returns = std::holds_alternative<program::Return>(operation);
    if (!returns && !std::holds_alternative<program::EndParagraph>(operation)) return last.caller;
    for (StepId caller = last.caller; caller; caller = track_.steps[caller].caller) {
      if (at.index == track_.steps[caller].at.index + 1) return track_.steps[caller].caller;
    }
    return returns ? StepId() : last.caller;
  }

  Use useOf(const machine::Touch& touch, const storage::Bytes& bytes) {
    const program::Place& place = program_.places[touch.place];
    track_.homes[place.region] = touch.address - touch.offset;
    return {touch.place, touch.offset, bytes, signatures_.of(side_, place.item),
            valueOf(program_, touch.place, bytes)};
  }

  void addRead(const program::Accesses& accesses, const machine::Touch& touch, Step& step) {
    if (std::ranges::count(accesses.reads, touch.place) == 0 ||
        std::ranges::count(step.reads, touch.place, &Use::place) > 0)
      return;
    Use& use = step.reads.emplace_back(useOf(touch, touch.before));
    std::vector<StepId>& writers = track_.writers;
    if (touch.address >= writers.size()) return;
    writers.resize(std::max(writers.size(), touch.address + use.bytes.size()));
    const std::span own = std::span(writers).subspan(touch.address, use.bytes.size());
    if (std::ranges::any_of(own, [](StepId one) { return static_cast<bool>(one); }))
      use.writers.assign(own.begin(), own.end());
  }

  void addWrite(const program::Accesses& accesses, const machine::Touch& touch, StepId id,
                Step& step) {
    const bool isWhole = std::ranges::count(accesses.writes, touch.place) > 0;
    if ((!isWhole && std::ranges::count(accesses.mayWrite, touch.place) == 0) ||
        std::ranges::count(step.writes, touch.place, &Use::place) > 0)
      return;
    step.writes.push_back(useOf(touch, touch.after));
    std::vector<StepId>& writers = track_.writers;
    writers.resize(std::max(writers.size(), touch.address + touch.after.size()));
    for (size_t at = 0; at < touch.after.size(); ++at) {
      StepId& writer = writers[touch.address + at];
      if (isWhole || !writer || touch.before[at] != touch.after[at]) writer = id;
    }
  }

  const program::Program& program_;
  const Signatures& signatures_;
  size_t side_;
  std::unordered_map<uint32_t, program::Accesses> accesses_;
  Track track_;
};

void matchTwins(const Signatures& signatures, Both<Track>& tracks) {
  struct Waiting {
    std::vector<StepId> steps;
    size_t next = 0;
  };
  std::unordered_map<uint64_t, Waiting> waiting;
  for (const StepId id : tracks[older].steps.ids()) {
    if (const uint64_t signature = signatures.of(older, tracks[older].steps[id].at))
      waiting[signature].steps.push_back(id);
  }
  for (const StepId id : tracks[newer].steps.ids()) {
    Step& step = tracks[newer].steps[id];
    const auto found = waiting.find(signatures.of(newer, step.at));
    if (found == waiting.end() || found->second.next == found->second.steps.size()) continue;
    step.twin = found->second.steps[found->second.next++];
    tracks[older].steps[step.twin].twin = id;
  }
}

/// Of each instruction: by its text alone, and by its text and its place among the unchanged ones
/// of its paragraph. The second is 0 for one that has changed.
std::vector<std::pair<uint64_t, uint64_t>> textsOf(const Stage& stage, size_t side,
                                                   const Renamer& rename) {
  const program::Program& program = stage.pair.program(side);
  std::unordered_map<uint64_t, uint64_t> repeats;
  std::vector<std::pair<uint64_t, uint64_t>> texts(program.instructions.size());
  std::map<std::pair<program::StatementId, size_t>, uint64_t> ordinals;
  for (const InstructionId id : program.instructions.ids()) {
    const program::Instruction& instruction = program.instructions[id];
    if (!instruction.statement || std::holds_alternative<program::Enter>(instruction.operation))
      continue;
    const program::Statement& statement = program.statements[instruction.statement];
    const auto* test = std::get_if<program::Branch>(&instruction.operation);
    if (std::holds_alternative<program::Jump>(instruction.operation) &&
        analysis::onlyChooses(statement))
      continue;
    const size_t kind = instruction.operation.index();
    const uint64_t text =
        test != nullptr && program.predicates[test->predicate].origin < program::Origin::Phrase
            ? hashOf(rename(program.predicates[test->predicate].text))
            : mixed(hashOf(rename(statement.text)),
                    kind << 16 | ordinals[{instruction.statement, kind}]++);
    const std::string paragraph =
        instruction.paragraph ? rename(program.paragraphs[instruction.paragraph].name) : "";
    const uint64_t placed = mixed(text, hashOf(paragraph));
    texts[id.index] = {text, stage.editAt(side, id) ? 0 : mixed(placed, repeats[placed]++)};
  }
  return texts;
}

}  // namespace

Signatures::Signatures(const Stage& stage) {
  const Pair& pair = stage.pair;
  std::vector<analysis::Renaming> renamings = pair.matched;
  std::ranges::copy(pair.source.renamings, std::back_inserter(renamings));
  const Both<Renamer> renamers{Renamer(renamings, older), Renamer({}, newer)};
  Both<std::vector<std::pair<uint64_t, uint64_t>>> texts;
  Both<std::unordered_set<uint64_t>> placed;
  for (const size_t side : bothSides) {
    texts[side] = textsOf(stage, side, renamers[side]);
    for (const auto& text : texts[side]) placed[side].insert(text.second);
    for (const program::Item& item : pair.program(side).items)
      items_[side].add(hashOf(renamers[side](item.name)));
  }
  // A statement that has left its paragraph is known by its text alone.
  for (const size_t side : bothSides) {
    for (const auto& [alone, inPlace] : texts[side])
      instructions_[side].add(inPlace != 0 && placed[otherSide(side)].contains(inPlace) ? inPlace
                                                                                        : alone);
  }
}

Both<Track> tracksOf(JointRunner& runner, const Signatures& signatures,
                     const formats::Object& given) {
  Both<Track> tracks;
  for (const size_t side : bothSides) {
    Tracker tracker(runner.stage().pair.program(side), signatures, side);
    machine::Journal journal(runner.machine(side),
                             [&](InstructionId at, auto& touches) { tracker.add(at, touches); });
    runner.runOne(side, given, {.journal = &journal, .stepLimit = mostTrackedSteps});
    // A statement that ends the run does not finish, but has used its operands.
    const machine::Outcome& outcome = runner.machine(side).outcome();
    if (outcome.at && outcome.ending != machine::Ending::Finished) journal.finish(outcome.at);
    tracks[side] = tracker.take();
  }
  matchTwins(signatures, tracks);
  return tracks;
}

}  // namespace cobeq::versions

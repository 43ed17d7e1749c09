#include "witness/joint_run.hpp"

#include <algorithm>

#include "cobeq/formats/members.hpp"
#include "witness/effects.hpp"

namespace cobeq::versions {
namespace {

using machine::Ending;
using machine::Hazard;

constexpr uint64_t stepsOfOldVersion = 2'000'000;

bool hasNote(const machine::Outcome& outcome, std::initializer_list<Hazard> hazards) {
  return std::ranges::any_of(outcome.notes, [&](const machine::Note& note) {
    return std::ranges::count(hazards, note.hazard) > 0;
  });
}

bool isDefined(const machine::Outcome& outcome) {
  return outcome.hasAnswer() && !outcome.brokenAssumption &&
         !hasNote(outcome, {Hazard::UnsetStorage, Hazard::InvalidDigits, Hazard::TextAsNumber,
                            Hazard::DataException, Hazard::BrokenAssumption});
}

size_t sizeOf(const formats::Value& value) {
  size_t size = 1;
  if (const auto* list = value.as<formats::List>()) {
    for (const formats::Value& entry : *list) size += sizeOf(entry);
  } else if (const auto* members = value.as<formats::Object>()) {
    for (const auto& member : *members) size += sizeOf(member.second);
  }
  return size;
}

/// A number of one version and a text of the other are the same if their bytes are.
bool isSameValue(const Both<const storage::Format*>& formats, const Both<storage::ByteView>& bytes,
                 const Both<formats::Value>& values) {
  const Both<std::optional<Decimal>> numbers{target::decimalOf(values[older]),
                                             target::decimalOf(values[newer])};
  if (formats[older]->isNumeric() && formats[newer]->isNumeric() && numbers[older] &&
      numbers[newer])
    return *numbers[older] == *numbers[newer];
  return values[older] == values[newer] || bytes[older] == bytes[newer];
}

bool isBlankValue(const formats::Value& value) {
  const std::string* text = formats::spellingOf(value);
  return text != nullptr && text->find_first_not_of(" 0.") == std::string::npos;
}

/// A WHEN says more than the EVALUATE that has it.
std::optional<uint32_t> editAmong(const Pair& pair, size_t side,
                                  std::span<const uint32_t> changes) {
  const auto sizeAt = [&](uint32_t at) {
    return sideOf(pair.source.changes[at], side).instructions.size();
  };
  std::optional<uint32_t> edit;
  for (const uint32_t at : changes) {
    if (pair.source.changes[at].kind <= analysis::SourceChange::Kind::Condition &&
        (!edit || sizeAt(at) <= sizeAt(*edit)))
      edit = at;
  }
  return edit;
}

}  // namespace

Stage::Stage(const Pair& pair) : pair(pair), interfaces(pair) {
  for (const size_t side : bothSides) {
    frames[side] = project::skeletonOf(pair.loaded[side], ".").suite;
    changesAt[side] = decltype(changesAt)::value_type(pair.program(side).instructions.size());
    for (uint32_t at = 0; at < pair.source.changes.size(); ++at) {
      for (const program::InstructionId id : sideOf(pair.source.changes[at], side).instructions)
        changesAt[side][id].push_back(at);
    }
    for (const std::vector<uint32_t>& changes : changesAt[side])
      editsAt[side].add(editAmong(pair, side, changes));
  }
}

search::LiveModel Stage::modelOf(size_t side, const formats::Suite& suite) const {
  return {suite, pair.loaded[side].request.wanted, pair.decision(side)};
}

std::string outputOf(const formats::Difference& difference) {
  const std::string& key = difference.key;
  if (!key.starts_with('$')) return key;
  const bool isByFile =
      key.starts_with("$written.") || key.starts_with("$files.") || key.starts_with("$tables.");
  return key == "$error" ? "$abend" : key.substr(0, key.find_first_of(isByFile ? "[" : ".["));
}

JointRunner::JointRunner(const Stage& stage)
    : stage_(stage),
      machines_{std::make_unique<machine::Machine>(stage.pair.decision(older)),
                std::make_unique<machine::Machine>(stage.pair.decision(newer))},
      models_{stage.modelOf(older, stage.frames[older]),
              stage.modelOf(newer, stage.frames[newer])} {}

search::Grader& JointRunner::grader(size_t side) {
  if (!graders_[side]) graders_[side] = std::make_unique<search::Grader>(models_[side]);
  return *graders_[side];
}

std::optional<std::string> JointRunner::runOne(size_t side, const formats::Object& given,
                                               const machine::RunOptions& options) {
  const std::optional<formats::Object> own = stage_.interfaces.narrowed(side, given);
  std::optional<std::string> problem = loadGiven(machine(side), own ? *own : given, options);
  if (!problem) machine(side).run(options);
  return problem;
}

formats::Object JointRunner::answerOf(size_t side) {
  const machine::Outcome& outcome = machine(side).outcome();
  if (outcome.hasAnswer()) return machine::answerOf(machine(side)).expect;
  return {{"$error", formats::text(whyNoAnswer(stage_.pair.program(side), outcome))}};
}

void JointRunner::compareFields(Parting& parting) {
  for (const JointOutput& output : stage_.interfaces.outputs()) {
    if (output.isDoubtful) continue;
    const auto valueOf = [&](size_t side) -> std::optional<formats::Value> {
      const std::optional<analysis::Field>& field = output.fields[side];
      if (!field || !machine(side).isSet(*field)) return std::nullopt;
      return analysis::decode(stage_.pair.program(side), *field, machine(side).bytesOf(*field));
    };
    const auto& [old, now] = output.fields;
    if (old && !machine(older).isSet(*old)) continue;
    if (old && now) {
      const Both<const storage::Format*> formats{&stage_.pair.program(older).formats[old->format],
                                                 &stage_.pair.program(newer).formats[now->format]};
      const Both<storage::ByteView> bytes{machine(older).bytesOf(*old),
                                          machine(newer).bytesOf(*now)};
      if (bytes[older] == bytes[newer] && *formats[older] == *formats[newer]) continue;
      if (isSameValue(formats, bytes,
                      {analysis::decode(stage_.pair.program(older), *old, bytes[older]),
                       analysis::decode(stage_.pair.program(newer), *now, bytes[newer])}))
        continue;
    } else if (const auto lone = valueOf(old ? older : newer); !lone || isBlankValue(*lone)) {
      continue;
    }
    parting.differences.push_back({output.key, valueOf(older), valueOf(newer)});
  }
  const Both<int64_t> codes{machine(older).returnCode().toInt64(),
                            machine(newer).returnCode().toInt64()};
  const bool isSeen = stage_.pair.decision(older).interface.setsReturnCode ||
                      stage_.pair.decision(newer).interface.setsReturnCode;
  if (isSeen && codes[older] != codes[newer]) {
    parting.differences.push_back(
        {"$returnCode", formats::number(codes[older]), formats::number(codes[newer])});
  }
}

void JointRunner::compareEffects(const formats::Object& given, Parting& parting) {
  std::vector<formats::Difference> differences =
      differencesOfEffects({&machine(older), &machine(newer)}, given, stage_.interfaces.kinds());
  std::ranges::move(differences, std::back_inserter(parting.differences));
}

void JointRunner::readPaths(Parting& parting) const {
  std::vector<bool> isRun(stage_.pair.source.changes.size());
  for (const size_t side : bothSides) {
    const program::Program& program = stage_.pair.program(side);
    const std::vector<program::InstructionId>& path = paths_[side];
    std::vector<bool> isSeen(program.instructions.size());
    for (size_t at = 0; at < path.size(); ++at) {
      const auto* test = std::get_if<program::Branch>(&program.instructions[path[at]].operation);
      if (test != nullptr && program.predicates[test->predicate].test == program::Test::Numeric &&
          at + 1 < path.size() && path[at + 1] == test->whenFalse)
        parting.failsNumericTest = true;
      if (isSeen[path[at].index]) continue;
      isSeen[path[at].index] = true;
      for (const uint32_t change : stage_.changesAt[side][path[at]]) isRun[change] = true;
    }
  }
  for (uint32_t at = 0; at < isRun.size(); ++at) {
    if (isRun[at]) parting.changesRun.push_back(at);
  }
}

Parting JointRunner::run(const formats::Object& given, bool isPatient) {
  // Measured against the search's units. A value of a record or a row costs most.
  constexpr uint64_t workOfField = 40;
  constexpr uint64_t workOfStagedValue = 400;
  Parting parting{.work = 200};
  for (const auto& member : given)
    parting.work += (member.first.starts_with('$') && member.first != "$before" ? workOfStagedValue
                                                                                : workOfField) *
                    sizeOf(member.second);
  for (const size_t side : bothSides) {
    paths_[side].clear();
    const uint64_t limit = side == older ? stepsOfOldVersion : 100'000 + 30 * paths_[older].size();
    const bool isLong = isPatient && side == newer;
    const std::optional<std::string> problem =
        runOne(side, given,
               isLong ? machine::RunOptions()
                      : machine::RunOptions{.path = &paths_[side], .stepLimit = limit});
    const machine::Outcome& outcome = machine(side).outcome();
    parting.work += paths_[side].size();
    // What goes wrong in an earlier call shows in the input that ends with that call.
    if (problem && formats::find(given, "$before") == nullptr) parting.refusal = *problem;
    if (!problem && outcome.ending == Ending::Unsupported)
      parting.refusal = whyNoAnswer(stage_.pair.program(side), outcome);
    if (problem || outcome.ending == Ending::Unsupported || outcome.brokenAssumption ||
        (side == older && !isDefined(outcome)))
      return parting;
    parting.isDoubtful =
        parting.isDoubtful || outcome.restsOnRule ||
        std::ranges::any_of(outcome.notes, machine::isWorkingRule, &machine::Note::hazard);
  }
  const Both<const machine::Outcome*> ends{&machine(older).outcome(), &machine(newer).outcome()};
  parting.lacksResult = !ends[newer]->hasAnswer();
  parting.isEndless = ends[newer]->isEndless();
  const auto abendOf = [&](size_t side) {
    return ends[side]->ending == Ending::Abend ? std::optional(formats::text(ends[side]->reason))
                                               : std::nullopt;
  };
  if (parting.lacksResult) {
    parting.differences.push_back({"$error", std::nullopt, answerOf(newer).front().second});
  } else if (abendOf(older) != abendOf(newer)) {
    parting.differences.push_back({"$abend", abendOf(older), abendOf(newer)});
  } else {
    if (!abendOf(older)) compareFields(parting);
    compareEffects(given, parting);
  }
  parting.isCompared = true;
  readPaths(parting);
  if (!parting.differs()) return parting;
  for (const formats::Difference& one : parting.differences) {
    if (std::ranges::count(parting.outputs, outputOf(one)) == 0)
      parting.outputs.push_back(outputOf(one));
  }
  parting.needsOwnInputs =
      stage_.interfaces.narrowed(older, given) || stage_.interfaces.narrowed(newer, given);
  return parting;
}

std::optional<Plainness> JointRunner::plainnessOf(const formats::Object& given,
                                                  const Parting& parting) {
  Plainness plainness{.isEndless = parting.isEndless,
                      .needsOwnInputs = parting.needsOwnInputs,
                      .lacksResult = parting.lacksResult,
                      .isDoubtful = parting.isDoubtful};
  for (const size_t side : bothSides) {
    if (side == newer && parting.lacksResult) break;
    const std::optional<search::Standing> standing =
        grader(side).standingOf(stage_.interfaces.narrowed(side, given).value_or(given));
    if (!standing) return std::nullopt;
    plainness.hasInvalidDigits = plainness.hasInvalidDigits || standing->hasInvalidDigits;
    plainness.kind = std::max(plainness.kind, standing->kind);
    plainness.isUnlikely = plainness.isUnlikely || standing->isUnlikely;
  }
  if (plainness.hasInvalidDigits && !parting.failsNumericTest) return std::nullopt;
  if (!parting.isDoubtful) return plainness;
  // The old version's result is not defined if another reading of a working rule changes it.
  const auto digestWith = [&](bool otherReadings) {
    const bool isRefused =
        runOne(older, given, {.stepLimit = stepsOfOldVersion, .otherReadings = otherReadings})
            .has_value();
    return isRefused || !machine(older).outcome().hasAnswer() ? 0 : machine(older).digest();
  };
  return digestWith(true) == digestWith(false) ? std::optional(plainness) : std::nullopt;
}

}  // namespace cobeq::versions

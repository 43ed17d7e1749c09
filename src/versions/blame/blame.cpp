#include "blame/blame.hpp"

#include <algorithm>

#include "blame/slice.hpp"
#include "cobeq/analysis/staging.hpp"

namespace cobeq::versions {
namespace {

bool isEffectOn(const analysis::Decision& decision, const Step& step, const std::string& output) {
  const program::Operation& operation = decision.program->instructions[step.at].operation;
  const auto* effect = std::get_if<program::Effect>(&operation);
  if (const auto* call = std::get_if<program::Call>(&operation))
    return output == "$calls" && call->request;
  if (effect == nullptr || effect->kind == program::EffectKind::Clock) return false;
  if (effect->kind == program::EffectKind::Display) return output == "$display";
  if (effect->file)
    return output.ends_with("." + keyOf(decision, effect->file)) &&
           effect->kind != program::EffectKind::Read;
  return output != "$display" && !output.starts_with("$written");
}

/// The steps of one run that have given an output its value.
std::vector<Lead> leadsOf(const Stage& stage, const Both<Track>& tracks, size_t side,
                          const std::string& output) {
  constexpr size_t mostEffects = 3;
  const analysis::Decision& decision = stage.pair.decision(side);
  const Track& track = tracks[side];
  std::vector<Lead> leads;
  if (track.steps.empty()) return leads;
  if (output == "$abend") return {{side, StepId(track.steps.size() - 1)}};
  std::optional<analysis::ByteRange> bytes;
  const auto field = std::ranges::find(stage.interfaces.outputs(), output, &JointOutput::key);
  if (field != stage.interfaces.outputs().end() && field->fields[side])
    bytes = field->fields[side]->range();
  if (const program::PlaceId code = decision.program->mainUnit().returnCode;
      output == "$returnCode") {
    const program::Place& place = decision.program->places[code];
    bytes = {place.region, place.offset, place.size};
  }
  for (uint32_t at = 0; bytes && track.homes.contains(bytes->region) && at < bytes->size; ++at) {
    const uint32_t address = track.homes.at(bytes->region) + bytes->offset + at;
    const StepId writer = address < track.writers.size() ? track.writers[address] : StepId();
    if (writer && std::ranges::count(leads, writer, &Lead::step) == 0)
      leads.push_back({side, writer, bytes->offset, bytes->offset + bytes->size});
  }
  for (const StepId id : track.steps.ids()) {
    if (bytes || !output.starts_with('$') || leads.size() == mostEffects) break;
    const Step& step = track.steps[id];
    if (isEffectOn(decision, step, output) &&
        (!step.twin ||
         !std::ranges::equal(step.reads, tracks[otherSide(side)].steps[step.twin].reads, {},
                             &Use::value, &Use::value)))
      leads.push_back({side, id});
  }
  return leads;
}

}  // namespace

bool Blamer::mattersFor(uint32_t change, const formats::Object& given) {
  const machine::Machine& model = runner_.machine(newer);
  return !runner_.runOne(newer, given, {}) && model.outcome().hasAnswer() &&
         undoer_.altersAnswer(change, given, model.digest(), 4 * model.outcome().steps + 10'000);
}

Blame Blamer::blameOf(const formats::Object& given, const Parting& parting) {
  constexpr uint64_t workOfStep = 25;
  const Stage& stage = runner_.stage();
  const Both<Track> tracks = tracksOf(runner_, signatures_, given);
  const Both<RunValues> values{RunValues(stage, older, tracks[older]),
                               RunValues(stage, newer, tracks[newer])};
  const uint64_t steps = tracks[older].steps.size() + tracks[newer].steps.size();
  const bool hasAnswer = runner_.machine(newer).outcome().hasAnswer();
  const uint64_t digest = hasAnswer ? runner_.machine(newer).digest() : 0;
  Blame blame{.work = workOfStep * steps};
  std::map<uint32_t, bool> matters;

  for (const std::string& output : parting.outputs) {
    std::vector<Lead> leads;
    for (const size_t side : bothSides) {
      for (const Lead& lead : leadsOf(stage, tracks, side, output)) {
        leads.push_back(lead);
        const program::InstructionId at = tracks[side].steps[lead.step].at;
        if (const program::StatementId setter = stage.pair.program(side).instructions[at].statement)
          blame.setters[side].insert(setter);
      }
    }
    const Slice slice(stage, tracks, values, leads);
    std::set<uint32_t> changes = slice.blamed();
    // The runs may have parted before a change that makes a difference of its own.
    for (const uint32_t change : slice.passed()) {
      if (changes.contains(change)) continue;
      const auto [known, isNew] = matters.try_emplace(change);
      if (isNew) known->second = undoer_.altersAnswer(change, given, digest, 4 * steps + 10'000);
      if (known->second) changes.insert(change);
    }
    // Where two statements are swapped, each does as its twin.
    if (changes.empty()) {
      std::ranges::copy_if(slice.passed(), std::inserter(changes, changes.end()),
                           [&](uint32_t one) { return stage.pair.source.changes[one].isMoved; });
    }
    if (changes.empty() && parting.changesRun.size() == 1) changes = {parting.changesRun.front()};
    for (const uint32_t change : changes) blame.outputsOfChange[change].insert(output);
    blame.work += slice.work();
  }
  blame.work += matters.size() * parting.work / 2;
  return blame;
}

}  // namespace cobeq::versions

#include "versions/side.hpp"

#include <algorithm>

#include "cobeq/front/program/request.hpp"

namespace cobeq::prove::versions {
namespace {

using program::EffectKind;

std::vector<program::FileId> filesOf(const program::Program& program,
                                     const program::Effect& effect) {
  std::vector<program::FileId> files;
  for (const program::FileId file :
       {effect.file, effect.request ? requestOf(program, effect.request).sortFile : effect.file}) {
    if (file && std::ranges::count(files, file) == 0) files.push_back(file);
  }
  return files;
}

std::string channelOf(const program::File& file) { return "file " + file.assignment; }

/// Of one without a file; empty if it has no channel.
std::string channelOf(const program::Operation& operation) {
  if (const auto* call = std::get_if<program::Call>(&operation))
    return call->request ? "$calls" : "";
  const auto* effect = std::get_if<program::Effect>(&operation);
  if (effect == nullptr || effect->file || effect->kind == EffectKind::Clock) return "";
  return effect->kind == EffectKind::Display  ? "$display"
         : effect->kind == EffectKind::Accept ? "accept"
                                              : "$calls";
}

bool changesFile(const program::Effect& effect) {
  return effect.kind == EffectKind::Write || effect.kind == EffectKind::Rewrite ||
         effect.kind == EffectKind::Delete || effect.command == "GIVING" ||
         (effect.kind == EffectKind::Open && effect.command != "INPUT");
}

bool onlyAppends(const program::File& file, const program::Effect& effect) {
  return file.organization <= program::Organization::LineSequential &&
         effect.kind <= EffectKind::Write;
}

}  // namespace

Channels::Channels(const analysis::Decision& older, const analysis::Decision& newer) {
  std::set<std::string> readBack;
  for (const analysis::Decision* decision : {&older, &newer}) {
    const program::Program* program = decision->program.get();
    for (const program::InstructionId at : program->instructions.ids()) {
      const program::Instruction& instruction = program->instructions[at];
      if (!decision->connected[at]) continue;
      if (const std::string name = channelOf(instruction.operation); !name.empty()) {
        all_[name].key = name.starts_with('$') ? name : "";
        readBack.insert(name);
      }
      const auto* effect = std::get_if<program::Effect>(&instruction.operation);
      if (effect == nullptr) continue;
      for (const program::FileId id : filesOf(*program, *effect)) {
        const program::File& file = program->files[id];
        Channel& channel = all_[channelOf(file)];
        if (id == effect->file && changesFile(*effect)) channel.key = "$files." + file.name;
        if (!onlyAppends(file, *effect)) readBack.insert(channelOf(file));
      }
    }
  }
  for (auto& [name, channel] : all_) {
    channel.requests = registers_++;
    channel.contents = readBack.contains(name) ? channel.requests : registers_++;
  }
}

std::vector<const Channels::Channel*> Channels::of(const program::Program& program,
                                                   const program::Operation& operation) const {
  const auto named = [&](const std::string& name) {
    // The graph can lead to an instruction that cannot run.
    return all_.contains(name) ? &all_.at(name) : throw Stuck{};
  };
  if (const std::string name = channelOf(operation); !name.empty()) return {named(name)};
  std::vector<const Channel*> channels;
  if (const auto* effect = std::get_if<program::Effect>(&operation)) {
    for (const program::FileId file : filesOf(program, *effect))
      channels.push_back(named(channelOf(program.files[file])));
  }
  return channels;
}

Side::Side(Common& common, Version version, const analysis::Decision& decision)
    : common(common),
      r(common.reasoner),
      version(version),
      decision(decision),
      program(*decision.program) {
  constexpr uint32_t largestStorage = 16 << 20;
  try {
    layout = layOut(decision);
    if (layout.hasUnknownCode) stick(Obstacle::Kind::Unmodelled);
    graph = unfold(decision, layout);
  } catch (const GaveUp&) {
    stick(Obstacle::Kind::Limit);
  }
  if (layout.size > largestStorage) stick(Obstacle::Kind::Limit);
  for (const program::Unit& unit : program.units) {
    if (!unit.dialect.unmodelledOptions.empty())
      stick(Obstacle::Kind::Unmodelled, unit.entries.front().start);
  }
}

const std::optional<core::Code>& Side::codeOf(const program::Unit& unit,
                                              program::InstructionId id) {
  using namespace program;
  const auto [code, isNew] = codes_.try_emplace(id);
  const Operation& operation = program.instructions[id].operation;
  const bool computes = std::visit(
      []<class T>(const T&) { return analysis::OneOf<T, Move, Fill, Compute, Branch>; }, operation);
  if (isNew && computes) code->second = core::lower(program, unit, operation);
  return code->second;
}

const std::optional<core::Code>& Side::codeOf(const program::Unit& unit, program::PlaceId id) {
  const auto [code, isNew] = places_.try_emplace(id);
  if (isNew) code->second = core::lower(program, unit, id);
  return code->second;
}

const Signature& Side::signatureAt(program::InstructionId id) {
  const auto [signature, isNew] = signatures_.try_emplace(id);
  if (isNew) signature->second = signatureOf(program, id);
  return signature->second;
}

Bytes Side::firstBytesOf(program::RegionId id) const {
  const program::Region& region = program.regions[id];
  const auto image = std::ranges::find(decision.blank, id, &analysis::RegionImage::region);
  const bool isVisible = image != decision.blank.end();
  const storage::Bytes& known = isVisible ? image->bytes : region.initial;
  const std::vector<bool>& isSet = isVisible ? image->isSet : region.isSet;
  std::array<FormulaId, 256> unset;
  Bytes bytes(region.size);
  for (size_t at = 0; at < bytes.size(); ++at) {
    const uint8_t byte = at < known.size() ? known[at] : 0;
    bytes[at] = Formulas::ofByte(byte);
    if (at < isSet.size() && isSet[at]) continue;
    if (!unset[byte]) unset[byte] = r.numbers.unsetByte(byte);
    bytes[at] = unset[byte];
  }
  return bytes;
}

void Side::abend(const State& state, FormulaId truth, FormulaId code) {
  r.enter(state.way);
  const FormulaId now = r.f.both(r.ways[state.way].whole, r.decided(truth));
  if (now == Formulas::never) return;
  endings.registers.resize(state.registers.size());
  endings.code = r.f.pick(endings.hasAbended, endings.code, code);
  for (size_t at = raisedRegister + 1; at < state.registers.size(); ++at) {
    FormulaId& kept = endings.registers[at];
    kept = r.f.pick(endings.hasAbended, kept, state.registers[at]);
  }
  endings.hasAbended = r.f.either(endings.hasAbended, now);
}

void Side::leaveUndefined(const State& state, FormulaId truth, program::InstructionId at) {
  r.enter(state.way);
  if (r.decided(truth) == Formulas::never) return;
  if (version == Version::Old) return r.exclude(truth, endings.hasAbended);
  if (r.isExcluded(truth, endings.hasAbended) || holds(r.f.negation(truth))) return;
  endings.undefined.emplace_back(
      r.f.all({r.ways[state.way].whole, truth, r.f.negation(endings.hasAbended)}), at);
}

}  // namespace cobeq::prove::versions

#include "versions/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "versions/execution.hpp"

namespace cobeq::prove::versions {
namespace {

using analysis::Field;

bool holdsNumber(const program::Program& program, const Field& field) {
  return program.formats[field.format].isNumeric() &&
         program.formats[field.format].size == field.size;
}

Range rangeOf(const storage::Format& format, const Field& field) {
  const storage::UnitRange range =
      field.fillsBytes ? storage::servedRange(format) : storage::storedRange(format);
  return {range.low, range.high};
}

/// Through a REDEFINES, as an item whose valid values are no valid values of the field.
bool isReadOtherwise(const analysis::Decision& decision, const Field& field) {
  const program::Program& program = *decision.program;
  const auto isDigitsAlone = [](const storage::Format& it) {
    return it.isNumeric() && it.usage == storage::Usage::Display && !it.isSigned;
  };
  const auto isWithin = [&](program::ItemId outer) {
    program::ItemId id = field.item;
    while (id && id != outer) id = program.items[id].parent;
    return static_cast<bool>(id);
  };
  return std::ranges::any_of(program.places, [&](const program::Place& place) {
    if (place.region != field.region || !place.item || isWithin(place.item)) return false;
    const program::Item& item = program.items[place.item];
    const storage::Format& format = program.formats[item.format];
    bool redefines = false;
    uint64_t end = item.offset + item.size;
    for (program::ItemId id = place.item; id; id = program.items[id].parent) {
      redefines = redefines || program.items[id].redefines;
      end += program.items[id].extent() - program.items[id].size;
    }
    for (program::ItemId id = field.item; id; id = program.items[id].parent)
      redefines = redefines || program.items[id].redefines;
    return redefines && item.offset < field.offset + field.size && field.offset < end &&
           !(isDigitsAlone(format) && isDigitsAlone(program.formats[field.format]));
  });
}

std::vector<program::RegionId> visibleLinkageOf(const analysis::Decision& decision) {
  std::vector<program::RegionId> regions = decision.interface.visible;
  std::erase_if(regions, [&](program::RegionId id) {
    return decision.program->regions[id].section != program::Section::Linkage;
  });
  return regions;
}

/// The others are about records and replies, and are not used.
bool isAboutInputs(const analysis::Decision& decision, const program::Assumption& assumption) {
  const program::Program& program = *decision.program;
  for (program::InstructionId id = assumption.start; id != assumption.holds; id = after(id)) {
    for (const program::PlaceId read : program::accessesOf(program, id).reads) {
      const program::Place& place = program.places[read];
      const auto holdsIt = [&](const Field& field) {
        return field.region == place.region && field.offset < place.offset + place.size &&
               place.offset < field.offset + field.size;
      };
      if (std::ranges::none_of(decision.interface.inputs, holdsIt) &&
          std::ranges::count(decision.interface.constants, place.item) == 0)
        return false;
    }
  }
  return true;
}

/// Where it cannot be evaluated, it counts as met.
FormulaId isMet(Side& side, const State& state, const program::Assumption& assumption,
                program::InstructionId at, std::map<program::InstructionId, FormulaId>& known) {
  if (const auto found = known.find(at); found != known.end()) return found->second;
  Formulas& f = side.r.f;
  const auto from = [&](program::InstructionId next) {
    return isMet(side, state, assumption, next, known);
  };
  const program::Operation& operation = side.program.instructions[at].operation;
  if (std::holds_alternative<program::Stop>(operation)) return f.constant(at == assumption.holds);
  if (const auto* jump = std::get_if<program::Jump>(&operation)) return from(jump->target);
  const auto* branch = std::get_if<program::Branch>(&operation);
  if (branch == nullptr) return from(after(at));
  Execution run(side, state, ActivationId(0), at);
  const std::optional<core::Code>& code = side.codeOf(run.unit, at);
  try {
    code ? run.evaluate(*code) : throw Inexact{};
  } catch (const Inexact&) {
    return Formulas::always;
  }
  for (const Execution::Halt& halt : run.halts) run.require(f.negation(halt.truth));
  const FormulaId whenTrue = from(branch->whenTrue);
  return known[at] = f.either(f.negation(run.isRegular),
                              f.choose(run.truth, whenTrue, from(branch->whenFalse)));
}

}  // namespace

std::optional<Field> fieldNamed(const analysis::Decision& decision, const std::string& key) {
  for (const std::vector<Field>* fields :
       {&decision.interface.inputs, &decision.interface.outputs}) {
    if (const auto found = std::ranges::find(*fields, key, &Field::key); found != fields->end())
      return *found;
  }
  const auto found = program::findReference(*decision.program, key);
  const auto* reference = std::get_if<program::Reference>(&found);
  if (reference == nullptr) return std::nullopt;
  const program::Item& item = decision.program->items[reference->item];
  if (std::ranges::count(decision.interface.visible, item.region) == 0 ||
      !item.unmodelled.empty() ||
      std::ranges::count(decision.interface.constants, reference->item) > 0)
    return std::nullopt;
  return Field{key, key, reference->item, item.region, reference->offset, item.size, item.format};
}

Inputs::Inputs(std::array<Side*, 2> sides) : sides_(sides), r_(sides[0]->r) {
  for (size_t at = 0; at < sides.size(); ++at) {
    const Side& side = *sides.at(at);
    Bytes bytes;
    for (const program::RegionId id : side.program.regions.ids()) {
      const Bytes own = side.firstBytesOf(id);
      bytes.insert(bytes.end(), own.begin(), own.end());
    }
    first_.at(at) = {Ways::root, Storage(bytes)};
    for (size_t channel = 0; channel < side.common.channels.registers(); ++channel)
      first_.at(at).registers.push_back(r_.f.constant(channel));
  }
  layUnknownLinkage();
  for (size_t side = 0; side < sides.size(); ++side) {
    for (const Field& field : sides.at(side)->decision.interface.inputs) {
      if (!isLaid(side, field)) add(side, field);
    }
  }
  for (size_t at = 0; at < sides.size(); ++at) {
    Side& side = *sides.at(at);
    const analysis::Interface& interface = side.decision.interface;
    if (!interface.commareaLength || !interface.commarea) continue;
    const Field& length = interface.inputs[*interface.commareaLength];
    side.commareaLength =
        r_.numbers
            .decode({&side.program.formats[length.format], &side.program.dialect()},
                    first_.at(at).storage.read(addressOf(side, length), length.size))
            .units;
  }
  makeClock();
  const FormulaId assumed = assumptions();
  r_.assume(assumed);
  if (assumed != Formulas::always)
    first_[0].way = first_[1].way = r_.ways.half(Ways::root, assumed);
}

/// No run should read the bytes that are no inputs, but the proof does not rest on that.
void Inputs::layUnknownLinkage() {
  const std::array regions{visibleLinkageOf(sides_[0]->decision),
                           visibleLinkageOf(sides_[1]->decision)};
  for (size_t side = 0; side < sides_.size(); ++side) {
    for (size_t at = 0; at < regions.at(side).size(); ++at) {
      const Extent extent = sides_.at(side)->layout.homes[regions.at(side)[at]].extent;
      const FormulaId record =
          r_.unknown("record", anyDigest, {r_.f.constant(at), r_.f.constant(extent.size())});
      for (uint32_t offset = 0; offset < extent.size(); ++offset) {
        first_.at(side).storage.set(
            extent.begin + offset,
            r_.unknown("passed", {0, UINT8_MAX}, {record, r_.f.constant(offset)}));
      }
    }
  }
}

bool Inputs::isLaid(size_t side, const Field& field) const {
  const uint32_t address = addressOf(*sides_.at(side), field);
  return laid_.at(side).lower_bound(address) != laid_.at(side).lower_bound(address + field.size);
}

/// Nothing if the field cannot hold each value of the input.
std::optional<Bytes> Inputs::bytesFor(const Input& input, size_t side, const Field& field) {
  const program::Program& program = sides_.at(side)->program;
  const storage::Format& own = sides_.at(input.side)->program.formats[input.field.format];
  const storage::Format& format = program.formats[field.format];
  if (input.units && holdsNumber(program, field) && format.scale >= own.scale) {
    const FormulaId units =
        r_.f.make(Operator::Multiply, input.units, Integer::powerOfTen(format.scale - own.scale));
    const Range room = rangeOf(format, input.field);
    if (!room.contains(r_.f[units].range.low) || !room.contains(r_.f[units].range.high))
      return std::nullopt;
    return r_.numbers.encode({&format, &program.dialect()}, units);
  }
  if (field.size == input.field.size && signatureOf(own) == signatureOf(format)) return input.bytes;
  const auto isText = [](const storage::Format& it) {
    return it.category <= storage::Category::Alphanumeric;
  };
  if (!isText(own) || !isText(format) || field.size < input.field.size) return std::nullopt;
  Bytes bytes = input.bytes;
  bytes.resize(field.size, Formulas::ofByte(program.dialect().codePage.of(' ')));
  return bytes;
}

void Inputs::add(size_t side, const Field& field) {
  const program::Program& program = sides_.at(side)->program;
  Input& input = inputs_.emplace_back(Input{side, field});
  const bool mayBeOther = std::ranges::any_of(sides_, [&](const Side* it) {
    const std::optional<Field> like =
        it == sides_.at(side) ? field : fieldNamed(it->decision, field.key);
    return holdsNumber(program, field) && like && isReadOtherwise(it->decision, *like);
  });
  while (mayBeOther && input.bytes.size() < field.size)
    input.bytes.push_back(r_.numbers.foreignByte({r_.f.variable(anyDigest)}));
  if (holdsNumber(program, field) && !mayBeOther) {
    const storage::Format& format = program.formats[field.format];
    input.units = r_.f.variable(rangeOf(format, field));
    input.bytes = r_.numbers.encode({&format, &program.dialect()}, input.units);
  }
  while (input.bytes.size() < field.size) input.bytes.push_back(r_.f.variable({0, UINT8_MAX}));
  for (size_t at = 0; at < sides_.size(); ++at) {
    const std::optional<Field> like =
        at == side ? field : fieldNamed(sides_.at(at)->decision, field.key);
    const std::optional<Bytes> bytes =
        like && !isLaid(at, *like) ? bytesFor(input, at, *like) : std::nullopt;
    if (like && !bytes && side == 0)
      throw Stuck{{Obstacle::Kind::Interface, Version::New, {}, field.key}};
    if (!like || !bytes) continue;
    const uint32_t address = addressOf(*sides_.at(at), *like);
    first_.at(at).storage.write(address, *bytes);
    for (uint32_t offset = 0; offset < like->size; ++offset) laid_.at(at).insert(address + offset);
  }
}

void Inputs::makeClock() {
  const std::array<Range, 7> parts{
      {{1601, 9999}, {1, 12}, {1, 31}, {0, 23}, {0, 59}, {0, 59}, {0, 99}}};
  for (const Range& range : parts) {
    clock_.emplace_back(r_.f.variable(range), range.high.digitCount());
    sides_[0]->common.clock.push_back(clock_.back().first);
  }
}

FormulaId Inputs::assumptions() {
  Side& side = *sides_[0];
  std::vector<FormulaId> all;
  for (const program::Assumption& assumption : side.program.assumptions) {
    std::map<program::InstructionId, FormulaId> known;
    if (isAboutInputs(side.decision, assumption))
      all.push_back(isMet(side, first_[0], assumption, assumption.start, known));
  }
  return r_.f.all(all);
}

void Inputs::renew(States& states) const {
  for (size_t at = 0; at < sides_.size(); ++at) {
    const Side& side = *sides_.at(at);
    Storage& storage = states.at(at).storage;
    const Storage& first = first_.at(at).storage;
    auto region = side.program.regions.ids().begin();
    for (const uint32_t address : storage.differences(first)) {
      while (side.layout.homes[*region].extent.end <= address) ++region;
      const bool isLinkage = side.program.regions[*region].section == program::Section::Linkage;
      if (isLinkage || !side.layout.homes[*region].outlivesCall || laid_.at(at).contains(address))
        storage.set(address, first.at(address));
    }
  }
}

void Inputs::addSeed(const formats::Object& given) {
  solver::Sample& sample = r_.refuter.addSample();
  for (const Input& input : inputs_) {
    const program::Program& program = sides_.at(input.side)->program;
    const formats::Value* value = formats::find(given, input.field.key);
    const auto encoded =
        value != nullptr ? analysis::encode(program, input.field, *value) : analysis::FieldError();
    const auto* bytes = std::get_if<storage::Bytes>(&encoded);
    if (input.units) {
      const Integer units = bytes != nullptr
                                ? storage::decodeNumber(program.formats[input.field.format],
                                                        program.dialect(), *bytes)
                                      .units
                                : 0;
      sample.set(input.units,
                 std::clamp(units, r_.f[input.units].range.low, r_.f[input.units].range.high));
      continue;
    }
    for (size_t at = 0; at < input.bytes.size(); ++at)
      sample.set(input.bytes[at], bytes != nullptr ? static_cast<uint8_t>(bytes->at(at))
                                                   : program.dialect().codePage.of(' '));
  }
}

formats::Object Inputs::givenOf(solver::Sample& sample) const {
  formats::Object given;
  for (const Input& input : inputs_) {
    storage::Bytes bytes;
    for (const FormulaId byte : input.bytes)
      bytes += static_cast<char>(sample.valueOf(byte).toInt64());
    given.emplace_back(input.field.key,
                       analysis::decode(sides_.at(input.side)->program, input.field, bytes));
  }
  if (!sides_[0]->decision.interface.readsClock && !sides_[1]->decision.interface.readsClock)
    return given;
  std::string clock;
  for (size_t at = 0; at < clock_.size(); ++at) {
    clock += fmt::format("{}{:0{}}", at == 0 ? "" : std::string(1, "--T::."[at - 1]),
                         sample.valueOf(clock_[at].first).toInt64(), clock_[at].second);
  }
  given.emplace_back("$clock", formats::text(clock));
  return given;
}

}  // namespace cobeq::prove::versions

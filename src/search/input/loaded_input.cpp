#include "input/loaded_input.hpp"

#include <algorithm>

#include "cobeq/machine/answer.hpp"

namespace cobeq::search {
namespace {

analysis::Assignment clockOf(const machine::Machine& machine) {
  return {machine::clockRegion, 0,
          storage::Bytes(
              machine.bytesOf({.region = machine::clockRegion, .size = machine::clockSize}))};
}

/// Of one call of a `given` that the machine takes. Without a clock, it has that of `last`.
Fixed fixedCall(machine::Machine& machine, formats::Object given, const formats::Object& last) {
  formats::removeKey(given, "$before");
  const formats::Value* clock = formats::find(last, "$clock");
  if (clock != nullptr && formats::find(given, "$clock") == nullptr)
    given.emplace_back("$clock", *clock);
  machine::loadGiven(machine, given);
  Fixed fixed{std::get<0>(analysis::assignmentsOf(machine.decision(), given)),
              std::make_shared<analysis::Staged>(
                  std::get<0>(analysis::stagedOf(machine.decision(), given)))};
  fixed.start.push_back(clockOf(machine));
  return fixed;
}

void putAll(machine::Machine& machine, std::span<const analysis::Assignment> assignments) {
  for (const analysis::Assignment& bytes : assignments)
    machine.put(bytes.region, bytes.offset, bytes.bytes);
}

}  // namespace

std::shared_ptr<const Fixed> fixedOf(machine::Machine& machine, const formats::Object& given) {
  std::vector<program::InstructionId> path;
  if (machine::loadGiven(machine, given, {.path = &path})) return nullptr;
  std::vector<Fixed> calls;
  if (const formats::Value* before = formats::find(given, "$before")) {
    for (const formats::Value& call : *before->as<formats::List>())
      calls.push_back(fixedCall(machine, *call.as<formats::Object>(), given));
  }
  calls.push_back(fixedCall(machine, given, given));
  auto fixed = std::make_shared<Fixed>(joined(std::move(calls), path));
  if (fixed->earlier.empty()) return fixed;
  fixed->given = given;
  loadFixed(machine, *fixed);
  return fixed;
}

std::vector<analysis::Assignment> startOf(const machine::Machine& machine) {
  std::vector<analysis::Assignment> start{clockOf(machine)};
  for (const analysis::Field& field : machine.decision().interface.inputs) {
    if (machine.isSet(field))
      start.push_back({field.region, field.offset, storage::Bytes(machine.bytesOf(field))});
  }
  return start;
}

Fixed joined(std::vector<Fixed> calls, const std::vector<program::InstructionId>& path) {
  // A file outlives a call, so all the calls get the records that the latest to have any has.
  const auto share = [&](auto lists) {
    for (const auto id : (*calls.back().staged.*lists).ids()) {
      const auto giver = std::find_if(calls.rbegin(), calls.rend(), [&](const Fixed& call) {
        return !(*call.staged.*lists)[id].empty();
      });
      if (giver == calls.rend() || calls.size() == 1) continue;
      const auto records = (*giver->staged.*lists)[id];
      for (Fixed& call : calls) {
        auto staged = std::make_shared<analysis::Staged>(*call.staged);
        (*staged.*lists)[id] = records;
        call.staged = std::move(staged);
      }
    }
  };
  share(&analysis::Staged::files);
  share(&analysis::Staged::tables);
  Fixed last = std::move(calls.back());
  calls.pop_back();
  last.earlier = std::move(calls);
  last.earlierSteps = path.size();
  std::vector<bool> isSeen;
  for (const program::InstructionId id : path) {
    if (id.index >= isSeen.size()) isSeen.resize(id.index + 1);
    if (!isSeen[id.index]) last.ranEarlier.push_back(id);
    isSeen[id.index] = true;
  }
  std::ranges::sort(last.ranEarlier);
  return last;
}

bool canCallAgain(const machine::Outcome& outcome) {
  return outcome.ending == machine::Ending::Finished && !outcome.endsRunUnit;
}

bool loadFixed(machine::Machine& machine, const Fixed& fixed, const machine::RunOptions& options,
               std::span<const analysis::Assignment> patches) {
  machine.reset();
  putAll(machine, patches);
  for (const Fixed& call : fixed.earlier) {
    putAll(machine, call.start);
    machine.stage(call.staged);
    if (!canCallAgain(machine.run(options))) return false;
    machine.callAgain();
  }
  putAll(machine, fixed.start);
  machine.stage(fixed.staged);
  return true;
}

}  // namespace cobeq::search

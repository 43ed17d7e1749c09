// Pointers that leave the program: with a request, or in a record of its caller's.
#include <algorithm>
#include <optional>
#include <set>

#include "services/requests.hpp"

namespace cobeq::machine {
namespace {

/// Nothing if it is NULL, or leads to no storage of the run's.
std::optional<uint32_t> addressIn(const Run& run, Extent pointer) {
  const Integer address = packedValue(run.memory.view(pointer)) - pointerBias;
  if (address < 0 || address >= run.memory.size()) return std::nullopt;
  return static_cast<uint32_t>(address.toInt64());
}

bool hasStorage(const Run& run, program::PlaceId id) {
  const program::Place& place = run.program.places[id];
  const Binding& binding = run.bindings[place.region];
  return binding.end != 0 && binding.address + place.offset + place.size <= binding.end;
}

bool isCallers(const program::Region& region) {
  return region.section == program::Section::Linkage || region.external;
}

program::RegionId regionAt(const Run& run, uint32_t address) {
  for (const program::RegionId id : run.homes.ids()) {
    if (address >= run.homes[id].address && address < run.homes[id].end) return id;
  }
  return {};
}

/// The program takes no more than one address in each of the records.
bool hasOneAddressEach(const program::Program& program,
                       const std::set<program::RegionId>& records) {
  std::set<std::pair<program::RegionId, uint32_t>> taken;
  size_t uses = 0;
  for (const program::Expr& expr : program.exprs) {
    if (expr.kind != program::ExprKind::Address || !expr.place) continue;
    const program::Place& place = program.places[expr.place];
    if (!records.contains(place.region)) continue;
    if (!place.isFixed()) return false;
    taken.emplace(place.region, place.offset);
    ++uses;
  }
  // Two records whose addresses are taken again and again may change places.
  return (records.size() == 1 ? taken.size() : uses) <= records.size();
}

}  // namespace

bool isPointedAt(Run& run, const program::Request& request, const program::Parameter& parameter) {
  if (!hasStorage(run, parameter.indicator)) return false;
  const std::optional<uint32_t> address = addressIn(run, resolve(run, parameter.indicator).extent);
  if (!address) return false;
  const auto liesThere = [&](const program::Parameter& one) {
    if (!one.value || one.indicator != parameter.indicator) return false;
    const program::Place& place = run.program.places[run.program.exprs[one.value].place];
    const Binding& binding = run.bindings[place.region];
    return binding.end != 0 && binding.address + place.offset == *address;
  };
  if (!parameter.value && std::ranges::none_of(request.parameters, liesThere)) {
    run.unsupported("sending a pointer to a computed place or to another program's record, as in " +
                    parameter.key.substr(0, parameter.key.rfind("->")) + ", is not modelled");
  }
  return liesThere(parameter);
}

void checkReturnedPointers(Run& run) {
  const program::Program& program = run.program;
  const auto isPointer = [](const storage::Format& format) {
    return format.category == storage::Category::Pointer;
  };
  // A task's own storage ends with it.
  if (run.decision.first || run.isUnderCics || std::ranges::none_of(program.formats, isPointer))
    return;
  const std::vector<program::RegionId>& visible = run.decision.interface.visible;
  std::set<program::RegionId> reached;
  std::vector<program::RegionId> open;
  std::ranges::copy_if(visible, std::back_inserter(open),
                       [&](program::RegionId id) { return isCallers(program.regions[id]); });
  while (!open.empty()) {
    const program::RegionId holder = open.back();
    open.pop_back();
    for (const program::ItemId record : program.regions[holder].records) {
      for (const program::PointerAt& at : pointersIn(program, record)) {
        const Extent pointer{run.homes[holder].address + at.offset, program.items[at.item].size};
        if (pointer.address + pointer.size > run.homes[holder].end) continue;
        const std::optional<uint32_t> address = addressIn(run, pointer);
        const program::RegionId target = address ? regionAt(run, *address) : program::RegionId();
        if (target && !isCallers(program.regions[target]) && reached.insert(target).second)
          open.push_back(target);
      }
    }
  }
  if (reached.empty()) return;
  // The outputs show every record that can be handed on, and not which of them was.
  std::set<program::RegionId> shown;
  for (const analysis::Field& field : run.decision.interface.outputs) {
    if (!isCallers(program.regions[field.region])) shown.insert(field.region);
  }
  if (reached == shown && hasOneAddressEach(program, reached)) return;
  run.unsupported(
      "returning a pointer to a constant, to a record that is not the program's own, or to one of "
      "several places is not modelled");
}

}  // namespace cobeq::machine

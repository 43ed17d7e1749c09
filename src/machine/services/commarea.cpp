#include "services/commarea.hpp"

#include <algorithm>
#include <utility>

#include "files/records.hpp"

namespace cobeq::machine {
namespace {

/// False also if SET ADDRESS OF has moved it.
bool isLimited(const Run& run, program::RegionId region) {
  return region && region == run.decision.interface.commarea && run.commareaLength &&
         run.bindings[region].address == run.homes[region].address;
}

}  // namespace

void limitCommarea(Run& run) {
  const analysis::Interface& interface = run.decision.interface;
  if (!interface.commareaLength || !interface.commarea) return;
  const Binding& home = run.homes[interface.commarea];
  if (home.end == 0) return;
  const analysis::Field& field = interface.inputs[*interface.commareaLength];
  const Extent extent{run.homes[field.region].address + field.offset, field.size};
  run.commareaLength = unitsAt(run, {extent, &run.program.formats[field.format]}).value_or(0);
  run.bindings[interface.commarea] = {home.address, home.address};
}

bool commareaReaches(Run& run, program::RegionId region, int64_t size) {
  if (!isLimited(run, region)) return false;
  const Binding& home = run.homes[region];
  if (size > home.end - home.address) return false;
  if (!run.decide(Assumption::Safe, lessOrEqual(size, run.commareaLength.value_or(0)))) {
    run.undefined(Hazard::OutsideRecord, "DFHCOMMAREA ends at EIBCALEN");
  }
  run.bindings[region].end = home.address + size;
  return true;
}

uint32_t endForCallee(Run& run, program::RegionId region) {
  if (!isLimited(run, region)) return run.bindings[region].end;
  const Binding& home = run.homes[region];
  const Tracked length = run.commareaLength.value_or(0);
  if (!run.decide(Assumption::Safe, less(length, home.end - home.address))) return home.end;
  return home.address + std::max<int64_t>(length.value.toInt64(), 0);
}

WholeCommarea::WholeCommarea(Run& run) {
  const program::RegionId region = run.decision.interface.commarea;
  if (!isLimited(run, region)) return;
  binding_ = &run.bindings[region];
  end_ = std::exchange(binding_->end, run.homes[region].end);
}

WholeCommarea::~WholeCommarea() {
  if (binding_ != nullptr) binding_->end = end_;
}

}  // namespace cobeq::machine

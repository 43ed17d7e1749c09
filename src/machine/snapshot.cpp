// Going back to an earlier point of a run, so that many faults can be tried from there.
#include "cobeq/base/mixed.hpp"
#include "run.hpp"

namespace cobeq::machine {
namespace {

void markTraffic(const Traffic& traffic, TrafficMark& mark) {
  mark.displayed = traffic.displayed.size();
  mark.lastLine = traffic.displayed.empty() ? 0 : traffic.displayed.back().size();
  mark.lineIsOpen = traffic.lineIsOpen;
  mark.shown = traffic.shown.size();
  mark.written = traffic.written.size();
  mark.calls = traffic.calls.size();
  mark.answered = traffic.answered.size();
  mark.arrivals = traffic.arrivals.size();
  mark.occurrences = traffic.occurrences;
  mark.handling = traffic.handling;
}

void rewindTraffic(Traffic& traffic, const TrafficMark& mark) {
  traffic.displayed.resize(mark.displayed);
  if (mark.displayed > 0) traffic.displayed.back().resize(mark.lastLine);
  traffic.lineIsOpen = mark.lineIsOpen;
  traffic.shown.resize(mark.shown);
  traffic.written.resize(mark.written);
  traffic.calls.resize(mark.calls);
  traffic.answered.resize(mark.answered);
  traffic.arrivals.resize(mark.arrivals);
  traffic.occurrences = mark.occurrences;
  traffic.handling = mark.handling;
}

}  // namespace

void Machine::save() {
  Run& run = *run_;
  Snapshot& snapshot = run.snapshot;
  snapshot.memory = run.memory.checkpoint();
  snapshot.bindings = run.bindings;
  snapshot.next = run.next;
  snapshot.outcome = run.outcome;
  snapshot.performs = run.performs;
  snapshot.activations = run.activations;
  snapshot.files = run.seam.files;
  snapshot.tables = run.seam.tables;
  markTraffic(run.seam.traffic, snapshot.traffic);
  snapshot.arrived = run.arriving.arrived();
  snapshot.commareaLength = run.commareaLength;
  snapshot.raised = run.raised;
  snapshot.spoiledLiterals = run.spoiledLiterals;
}

void Machine::restore() {
  Run& run = *run_;
  const Snapshot& snapshot = run.snapshot;
  run.memory.undo(snapshot.memory);
  run.bindings = snapshot.bindings;
  run.next = snapshot.next;
  run.outcome = snapshot.outcome;
  run.performs = snapshot.performs;
  run.activations = snapshot.activations;
  run.seam.files = snapshot.files;
  run.seam.tables = snapshot.tables;
  rewindTraffic(run.seam.traffic, snapshot.traffic);
  run.arriving.reset(snapshot.arrived);
  run.commareaLength = snapshot.commareaLength;
  run.raised = snapshot.raised;
  run.spoiledLiterals = snapshot.spoiledLiterals;
}

uint64_t Machine::tryStep(program::InstructionId modernAt) {
  Run& run = *run_;
  const Memory::Checkpoint checkpoint = run.memory.checkpoint();
  const program::InstructionId next = run.next;
  Outcome outcome = std::exchange(run.outcome, {});
  const Tracked raised = run.raised;
  std::vector<Decimal> spoiled = run.spoiledLiterals;
  const std::vector<Extent> arrived = run.arriving.arrived();
  const RunOptions options = std::exchange(run.options, {.modernAt = modernAt});
  goesOn(run, 1);
  uint64_t hash = mixed(run.memory.changesSince(checkpoint, run.temporaries), run.next.index);
  hash = mixed(hash, static_cast<uint64_t>(run.outcome.ending) * 2 + (run.raised.isTrue() ? 1 : 0));
  run.memory.undo(checkpoint);
  run.next = next;
  run.outcome = std::move(outcome);
  run.raised = raised;
  run.spoiledLiterals = std::move(spoiled);
  run.arriving.reset(arrived);
  run.options = options;
  return hash;
}

}  // namespace cobeq::machine

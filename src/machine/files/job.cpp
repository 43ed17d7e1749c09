#include "files/job.hpp"

#include <fmt/core.h>

#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

/// So few that the garbage of one slice is small, even with records of 32 KB.
constexpr uint64_t stepsOfSlice = 4096;
constexpr uint32_t leastGarbage = 256 << 10;
/// What a program may spend on each record of a keyed or sort file, beyond the step limit.
constexpr uint64_t stepsOfHeldRecord = 10'000;
constexpr size_t cardSize = 80;

uint64_t heldRecordsOf(const Run& run) {
  uint64_t count = 0;
  for (const FileState& state : run.seam.files) {
    count += state.sortRecords.size();
    if (!state.contents.indexes.empty()) count += state.contents.indexes.front().size();
  }
  return count;
}

void handOverTraffic(Run& run) {
  Traffic& traffic = run.seam.traffic;
  const size_t whole = traffic.displayed.size() - (traffic.lineIsOpen && run.next ? 1 : 0);
  for (size_t at = 0; at < whole; ++at) run.seam.job->display(traffic.displayed[at]);
  traffic.displayed.erase(traffic.displayed.begin(), traffic.displayed.begin() + whole);
  traffic.shown.clear();
  traffic.calls.clear();
  traffic.arrivals.clear();
}

void leaveKeyedFiles(Run& run) {
  for (const program::FileId id : run.program.files.ids()) {
    const analysis::FilePort& port = run.decision.ports->files[id];
    if (!isKeyed(run.program.files[id]) || !(port.output || port.isUpdated)) continue;
    for (const Record& record : Records(run, id).inOrder())
      run.seam.job->leave(id, jobRecordOf(run, record));
  }
}

/// Returns once the run has ended.
void runInSlices(Run& run, uint64_t stepLimit) {
  uint32_t live = 0;
  for (uint64_t streamed = 0, lastRead = 0; run.next;) {
    goesOn(run, run.outcome.steps + stepsOfSlice);
    handOverTraffic(run);
    run.seam.job->tick();
    if (std::exchange(streamed, run.seam.streamed) != run.seam.streamed)
      lastRead = run.outcome.steps;
    const uint64_t idle = run.outcome.steps - lastRead;
    if (run.next && idle > stepLimit && idle - stepLimit > stepsOfHeldRecord * heldRecordsOf(run)) {
      run.next = {};
      run.undefined(Hazard::Endless,
                    fmt::format("it has run for {} steps since it read a sequential file", idle));
    }
    if (run.memory.spareSize() - live < std::max(live / 2, leastGarbage)) continue;
    compactSpare(run);
    live = run.memory.spareSize();
  }
}

}  // namespace

Record holdRecord(Run& run, const JobRecord& record, size_t place) {
  const Extent extent = reserve(run, record.bytes.size());
  record.bytes.copy(run.memory.overwrite(extent).data(), extent.size);
  for (uint32_t at = 0; at < record.unset.size(); ++at) {
    if (record.unset[at] != 0) run.memory.mark({extent.address + at, 1}, false);
  }
  Record held{.extent = extent, .writer = record.writer};
  if (!record.writer) held.origin = place;
  return held;
}

std::optional<Record> takeStreamed(Run& run, program::FileId file) {
  const std::optional<JobRecord> record = run.seam.job->read(file);
  if (!record) return std::nullopt;
  return holdRecord(run, *record, run.seam.streamed++);
}

JobRecord jobRecordOf(const Run& run, const Record& record) {
  return {run.memory.view(record.extent),
          run.memory.isSet(record.extent) ? ByteView() : run.memory.flagsOf(record.extent),
          record.writer, numberOf(run, record)};
}

void acceptLine(Run& run, const program::Effect& effect) {
  const program::Request& request = program::requestOf(run.program, effect.request);
  if (request.resource != "SYSIN")
    run.unsupported("a job's files do not say what ACCEPT gets from " + request.resource);
  const Ref to = resolve(run, request.parameters.front().place);
  const char space = static_cast<char>(run.codePage.of(' '));
  storage::Bytes text;
  // IBM reads cards until the item is full, and GnuCOBOL moves one line to it.
  do {
    const std::optional<ByteView> line = run.seam.job->accept();
    if (!line) run.unsupported("SYSIN has no line left for ACCEPT");
    text += *line;
    if (run.isIbm && line->size() < cardSize) text.append(cardSize - line->size(), space);
  } while (run.isIbm && text.size() < to.extent.size);
  const bool isText = to.format->category == storage::Category::Alphanumeric ||
                      to.format->category == storage::Category::Group;
  const bool isAsItStands = (isText && !to.format->justified) ||
                            (to.format->isNumeric() && !to.format->isSigned &&
                             to.format->usage == storage::Usage::Display && to.format->scale == 0 &&
                             text.size() == to.extent.size && isAllDigits(run, text));
  if (!run.isIbm && !isAsItStands)
    run.unsupported("what GnuCOBOL's ACCEPT makes of such a line for this item is not modelled");
  text.resize(to.extent.size, space);
  std::ranges::copy(text, run.memory.overwrite(to.extent).begin());
  run.raised = 0;
}

const Outcome& Machine::runJob(JobFiles& files, std::span<uint64_t> counts, uint64_t stepLimit) {
  Run& run = *run_;
  run.seam.job = &files;
  start({.counts = counts.data(), .stepLimit = UINT64_MAX});
  try {
    runInSlices(run, stepLimit);
    if (run.outcome.ending == Ending::Finished) leaveKeyedFiles(run);
  } catch (const Halt&) {
    return run.outcome;
  }
  return run.outcome;
}

}  // namespace cobeq::machine

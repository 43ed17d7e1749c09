#include "seam.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/journal.hpp"
#include "ops/operations.hpp"
#include "tables/answers.hpp"

namespace cobeq::machine {
namespace {

Held hold(Run& run, const analysis::Buffer& buffer) {
  const Extent extent = reserve(run, buffer.bytes.size());
  std::ranges::copy(buffer.bytes, run.memory.overwrite(extent).begin());
  Held held = heldOf(run, extent);
  held.layout = buffer.layout;
  held.number = buffer.number;
  return held;
}

Response stagedResponse(Run& run, const analysis::Port& port, analysis::PortId id,
                        uint32_t occurrence) {
  const analysis::Staged* staged = run.seam.staged.get();
  if (staged == nullptr || id.index >= staged->replies.size() ||
      occurrence >= staged->replies[id].size()) {
    return {&port.defaultStatus()};
  }
  const analysis::Reply& reply = staged->replies[id][occurrence];
  Response response{&reply.status};
  if (reply.length) response.length = *reply.length;
  for (const analysis::Piece& piece : reply.pieces) {
    response.deliveries.push_back(
        {piece.member, piece.offset, hold(run, piece.buffer), piece.buffer.isNull});
  }
  return response;
}

/// No device fails, and nobody is there to answer any other request.
Asked answerInJob(Run& run, const analysis::Port& port) {
  if (!port.file && port.command->leaves != program::Leaves::Abend)
    run.unsupported("a job's files do not say what " + port.name + " answers");
  return {&port, {&port.command->statuses.front()}};
}

/// `given` is as in Answered. What rows bring about is a failure only if no caller would count on
/// it.
bool isFailure(const analysis::Port& port, const program::Status& status,
               const program::Status* given) {
  if (!port.isOfTables) return program::isFailureOfService(*port.command, status);
  if (given == nullptr)
    return status.kind == program::StatusKind::Failure ||
           (status.kind == program::StatusKind::Absent &&
            port.command->service == program::Service::Cics);
  return given != &port.statuses.front() ||
         (program::isFailureOfService(*port.command, status) && status.name != "-803");
}

void putWithin(Run& run, program::PlaceId place, const Tracked& value, bool fillsBytes) {
  const Ref to = resolve(run, place);
  const storage::Format& format = *to.format;
  if (format.isNumeric() && format.scale == 0) {
    const storage::UnitRange range =
        fillsBytes ? storage::servedRange(format) : storage::storedRange(format);
    if (value.value >= range.low && value.value <= range.high) {
      storage::encodeNumber(format, run.dialect(), value.value, run.memory.overwrite(to.extent));
      return run.memory.shadow(to.extent.address, {&format, value});
    }
  }
  move(run, operandOf(Number{value, 0, 9}), to, UINT32_MAX);
}

}  // namespace

Extent reserve(Run& run, size_t size) {
  constexpr size_t spareLimit = size_t{256} << 20;
  constexpr size_t limitOfJob = size_t{4000} << 20;
  if (run.memory.spareSize() + size > spareLimit) {
    if (run.seam.job == nullptr)
      run.unsupported("the run's records and requests need more than 256 MB");
    if (size_t{run.memory.size()} + run.memory.spareSize() + size > limitOfJob)
      run.unsupported("the job's keyed and sort files need more than 4,000 MB");
  }
  return run.memory.grow(size);
}

Extent keep(Run& run, const Text& text, uint32_t size) {
  const Extent extent = reserve(run, size);
  copyText(run, text, extent);
  if (run.options.journal != nullptr && text.literal == nullptr) {
    run.options.journal->carry(extent.address, text.extent.address, std::min(size, text.size()));
  }
  return extent;
}

void checkTraffic(Run& run) {
  constexpr size_t trafficLimit = 1'000'000;
  const Traffic& traffic = run.seam.traffic;
  if (traffic.displayed.size() + traffic.written.size() + traffic.calls.size() >= trafficLimit) {
    run.undefined(Hazard::Endless, "it has written a million lines, records and requests");
  }
  if (traffic.answered.size() >= 4 * trafficLimit) {
    run.undefined(Hazard::Endless, "it has made four million requests");
  }
}

void arrive(Run& run, uint32_t offset) {
  run.seam.traffic.arrivals.push_back({run.outcome.steps - 1, offset});
}

Stock stockOf(Run& run, program::FileId file) {
  if (!run.decision.ports->files[file].input) return {};
  if (run.seam.world != nullptr) return run.seam.world->stock(run.machine, file);
  const analysis::Staged* staged = run.seam.staged.get();
  if (staged == nullptr || file.index >= staged->files.size()) return {};
  const std::vector<analysis::Buffer>& records = staged->files[file];
  Stock stock{.count = records.size()};
  stock.records = mapped(records, [&](const analysis::Buffer& one) { return hold(run, one); });
  return stock;
}

Asked ask(Run& run, program::RequestId request, std::span<const Held> sent, const Room& room,
          std::span<const SentValue> values) {
  const analysis::Ports& ports = *run.decision.ports;
  const analysis::PortId id = ports.wiring[request].port;
  if (!id) {
    return {nullptr, {&program::defaultStatus(*program::requestOf(run.program, request).command)}};
  }
  if (run.seam.job != nullptr) return answerInJob(run, ports.all[id]);
  Traffic& traffic = run.seam.traffic;
  traffic.occurrences.resize(ports.all.size());
  const uint32_t occurrence = traffic.occurrences[id.index]++;
  const analysis::Port& port = ports.all[id];
  Asked asked{&port, run.seam.world != nullptr
                         ? run.seam.world->respond(run.machine, request, occurrence, sent, room)
                         : stagedResponse(run, port, id, occurrence)};
  const program::Status* given =
      port.isOfTables ? answerFromTables(run, request, values, asked.response) : nullptr;
  if (port.isOfTables && run.seam.world != nullptr)
    run.seam.world->answered(request, occurrence, asked.response);
  if (!asked.status().hasData()) {
    std::erase_if(asked.response.deliveries,
                  [&](const Delivery& one) { return !port.receives[one.member].isField; });
  }
  if (isFailure(port, asked.status(), given) && run.outcome.failures++ == 0) {
    run.outcome.failedPort = &port.name;
    run.outcome.failure = &asked.status().name;
  }
  traffic.answered.push_back({id, asked.response, given});
  return asked;
}

void putInteger(Run& run, program::PlaceId place, const Tracked& value) {
  putWithin(run, place, value, false);
}

void putReturned(Run& run, program::PlaceId place, const Tracked& value) {
  putWithin(run, place, value, true);
}

}  // namespace cobeq::machine

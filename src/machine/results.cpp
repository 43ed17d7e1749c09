// What a run has written and sent, in the parts that `expect` has of it.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mixed.hpp"
#include "cobeq/front/program/request.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "files/records.hpp"
#include "tables/births.hpp"

namespace cobeq::machine {
namespace {

using analysis::Layout;
using analysis::Shape;

std::vector<bool> setBytesOf(const Run& run, Extent extent) {
  std::vector<bool> isSet;
  if (run.memory.isSet(extent)) return isSet;
  isSet.reserve(extent.size);
  for (uint32_t at = 0; at < extent.size; ++at)
    isSet.push_back(run.memory.isSet({extent.address + at, 1}));
  return isSet;
}

analysis::Buffer bufferOf(const Run& run, const Record& record) {
  return {storage::Bytes(run.memory.view(record.extent)), setBytesOf(run, record.extent),
          record.layout, false, numberOf(run, record)};
}

/// Those of an updated file, if the run has finished.
const RecordList& finalRecordsOf(const Run& run, program::FileId file) {
  static const RecordList none;
  if (run.outcome.ending != Ending::Finished || run.seam.files.empty() ||
      !run.decision.ports->files[file].isUpdated || !run.seam.files[file].contents.isKnown) {
    return none;
  }
  return run.seam.files[file].contents.indexes.front();
}

/// A record or a sent value, as `expect` lays it out.
struct Laid {
  Extent extent;
  const Shape& shape;
  const Layout& layout;

  /// The bytes of a part, as far as the record has them.
  Extent extentOf(const analysis::Part& part) const {
    const uint32_t start = std::min(part.field.offset, extent.size);
    return {extent.address + start,
            layout.isPlain ? extent.size : std::min(part.field.size, extent.size - start)};
  }
};

Laid laid(const Run& run, const Shape& shape, const Record& record,
          std::span<const uint32_t> candidates) {
  const Extent extent = record.extent;
  if (shape.layouts.size() == 1) return {extent, shape, shape.layouts.front()};
  if (record.layout && *record.layout < shape.layouts.size() &&
      shape.layouts[*record.layout].blank.size() >= extent.size) {
    return {extent, shape, shape.layouts[*record.layout]};
  }
  return {extent, shape,
          analysis::layoutOf(run.decision, shape, candidates, run.memory.view(extent),
                             setBytesOf(run, extent))};
}

Laid laidRecord(const Run& run, program::FileId file, const Record& record,
                program::RequestId request = {}) {
  const analysis::Ports& ports = *run.decision.ports;
  const analysis::FilePort& port = ports.files[file];
  std::span<const uint32_t> candidates;
  if (request) candidates = ports.wiring[request].recordLayouts;
  return laid(run, ports.shapes[port.output ? port.output : port.input], record, candidates);
}

/// Visits each value of a call that `expect` has a key for.
template <class Visitor>
void inEachValue(const Run& run, const Called& call, const Visitor& visit) {
  const analysis::Ports& ports = *run.decision.ports;
  const analysis::Wiring& wiring = ports.wiring[call.request];
  for (size_t at = 0; wiring.port && wiring.isRecorded && at < call.values.size(); ++at) {
    const std::optional<uint32_t>& position = wiring.sends[at];
    if (!position) continue;
    const analysis::Member& member = ports.all[wiring.port].sends[*position];
    const SentValue& value = call.values[at];
    if (value.isNull.isTrue() &&
        followsPointer(run.program, requestOf(run.program, call.request).parameters[at]))
      continue;
    visit(member, value,
          laid(run, ports.shapes[member.shape], {value.extent}, wiring.sendLayouts[at]));
  }
}

bool isListed(const Run& run, const Called& call) {
  return run.decision.ports->wiring[call.request].isRecorded;
}

Laid laidRecord(const Run& run, const RowChange& change) {
  const Datum& record = change.row->cells.front();
  return laid(run, run.decision.ports->shapes[tableOf(run, change.table).columns.front().shape],
              {.extent = record.extent, .layout = record.layout}, {});
}

bool isListed(const Run& run, const Written& written) {
  return static_cast<bool>(run.decision.ports->files[written.file].output);
}

class Digest {
 public:
  /// Fields are read as the decision's own program lays them out, whatever a mutant has changed.
  explicit Digest(const Run& run) : run_(run), program_(*run.decision.program) {}

  uint64_t value() const { return value_; }
  void mix(uint64_t part) { value_ = mixed(value_, part); }
  void mixBytes(ByteView bytes) { mix(std::hash<std::string_view>()(bytes)); }
  void mixTrimmed(ByteView bytes) {
    mixBytes(bytes.substr(0, bytes.find_last_not_of(static_cast<char>(run_.codePage.of(' '))) + 1));
  }

  void mixRaw(Extent extent) {
    mixBytes(run_.memory.view(extent));
    if (!run_.memory.isSet(extent)) mixBytes(run_.memory.flagsOf(extent));
  }
  void mixRaw(const Record& record) {
    mix(mixed(numberOf(run_, record), record.layout.value_or(UINT32_MAX)));
    mixRaw(record.extent);
  }

  void mixField(const storage::Format& format, ByteView bytes) {
    if (!format.isNumeric() || !format.isSigned || bytes.size() != format.size)
      return mixBytes(bytes);
    const storage::DecodedNumber number = storage::decodeNumber(format, program_.dialect(), bytes);
    number.valid ? mix(number.units.hash()) : mixBytes(bytes);
  }

  void mixLaid(const Laid& record) {
    const ByteView bytes = run_.memory.view(record.extent);
    if (record.layout.isPlain) {
      const storage::Format& format = program_.formats[record.layout.parts.front().field.format];
      const bool trims =
          format.category == storage::Category::Alphanumeric && !record.shape.keepsLength;
      return trims ? mixTrimmed(bytes) : mixField(format, bytes);
    }
    if (bytes.size() > record.layout.blank.size()) return mixBytes(bytes);
    mix(bytes.size() < record.layout.blank.size() ? bytes.size() + 2 : 1);
    for (const analysis::Part& part : record.layout.parts) {
      const Extent extent = record.extentOf(part);
      const ByteView held = run_.memory.view(extent);
      if (extent.size == 0 || !run_.memory.isSet(extent) ||
          (part.isFiller &&
           held == ByteView(record.layout.blank).substr(part.field.offset, held.size()))) {
        continue;
      }
      mixBytes(part.field.key);
      mixField(program_.formats[part.field.format], held);
    }
  }

  void mixFiles() {
    for (const program::FileId file : run_.seam.files.ids()) {
      analysis::Carriage carriage;
      for (const Written& written : run_.seam.traffic.written) {
        if (written.file != file || !isListed(run_, written)) continue;
        if (const std::string lead = carriage.leadOf(written.advance); !lead.empty())
          mixBytes(lead);
        mix(uint64_t{file.index} << 8 | static_cast<uint8_t>(written.verb));
        mix(numberOf(run_, written.record));
        mixLaid(laidRecord(run_, file, written.record, written.request));
      }
      for (const Record& record : finalRecordsOf(run_, file)) {
        mix(~uint64_t{file.index});
        mix(numberOf(run_, record));
        mixLaid(laidRecord(run_, file, record));
      }
    }
  }

  void mixCell(const Datum& cell) {
    if (cell.isNull.isTrue() || !cell.isSet) return mix(cell.isNull.isTrue() ? 1 : 2);
    cell.kind == sql::Kind::Number ? mix(cell.units.value.hash()) : mixTrimmed(bytesOf(run_, cell));
  }

  /// Rows have no order, and those that stay as they were count for nothing.
  void mixTables() {
    uint64_t sum = 0;
    for (const RowChange& change : rowChangesOf(run_)) {
      Digest one(run_);
      one.mix(change.table.index);
      if (tableOf(run_, change.table).record.isFile) {
        one.mixLaid(laidRecord(run_, change));
      } else {
        for (const Datum& cell : change.row->cells) one.mixCell(cell);
      }
      sum += change.position ? one.value() : -one.value();
    }
    if (sum != 0) mix(sum);
  }

  void mixCall(const Called& call) {
    if (!isListed(run_, call)) return;
    mix(uint64_t{run_.decision.ports->wiring[call.request].port.index} + 1);
    for (const std::string& option : program::requestOf(program_, call.request).options)
      mixBytes(option);
    // The members of an object have no order.
    uint64_t members = 0;
    inEachValue(run_, call,
                [&](const analysis::Member& member, const SentValue& value, const Laid& sent) {
                  if (sent.layout.isPlain && !run_.memory.isSet(sent.extent)) return;
                  Digest one(run_);
                  one.mixBytes(member.key);
                  if (!value.isNull.isTrue()) one.mixLaid(sent);
                  members += one.value();
                });
    mix(members);
  }

  void mixOutputs() {
    for (const analysis::Field& field : run_.decision.interface.outputs) {
      const Extent extent{run_.homes[field.region].address + field.offset, field.size};
      run_.memory.isSet(extent) ? mixField(program_.formats[field.format], run_.memory.view(extent))
                                : mix(1);
    }
    if (run_.decision.interface.setsReturnCode) mix(run_.machine.returnCode().hash());
  }

 private:
  const Run& run_;
  const program::Program& program_;
  uint64_t value_ = 0;
};

/// Adds a number's units, or a text's bytes in runs, with their terms.
void addValues(Run& run, Extent extent, const storage::Format& format,
               std::vector<Tracked>& values) {
  const bool isNumber = format.isNumeric() || format.category == storage::Category::NumericEdited;
  if (const Cell* cell = isNumber ? run.memory.cellAt(extent) : nullptr)
    return values.push_back(cell->units);
  if (format.isNumeric() && extent.size == format.size) {
    const ByteView bytes = run.memory.view(extent);
    values.emplace_back(storage::decodeNumber(format, run.program.dialect(), bytes).units);
    return;
  }
  for (uint32_t at = 0; at < extent.size; at += Memory::packLimit) {
    values.push_back(
        run.memory.packedAt({extent.address + at, std::min(Memory::packLimit, extent.size - at)}));
  }
}

void addParts(Run& run, const Laid& record, std::vector<Tracked>& values) {
  for (const analysis::Part& part : record.layout.parts) {
    const Extent extent = record.extentOf(part);
    const size_t before = values.size();
    addValues(run, extent, run.program.formats[part.field.format], values);
    // `expect` does not have it, but its place in the list stays.
    if (!record.layout.isPlain && !run.memory.isSet(extent))
      std::fill(values.begin() + before, values.end(), 0);
  }
}

void addFields(const Run& run, const Laid& record, const std::string& path,
               std::vector<analysis::Field>& fields) {
  for (const analysis::Part& part : record.layout.parts) {
    const Extent extent = record.extentOf(part);
    if (part.isFiller || extent.size == 0 || !run.memory.isSet(extent)) continue;
    analysis::Field& field = fields.emplace_back(part.field);
    field.key = record.layout.isPlain ? path : path + "." + part.field.key;
    field.region = spareRegion;
    field.offset = heldOf(run, extent).offset;
    field.size = extent.size;
  }
}

void addRow(Run& run, const RowChange& change, std::vector<Tracked>& values) {
  if (tableOf(run, change.table).record.isFile)
    return addParts(run, laidRecord(run, change), values);
  for (const Datum& cell : change.row->cells) {
    const bool isText = cell.kind > sql::Kind::Number && cell.literal == nullptr;
    isText ? addValues(run, cell.extent, storage::Format(), values) : values.push_back(cell.units);
  }
}

/// Of a table, the cells that are copies of host variables.
void addRowFields(const Run& run, const RowChange& change, std::vector<analysis::Field>& fields) {
  const formats::TableRecord& table = tableOf(run, change.table).record;
  const std::string path = fmt::format("{}.{}[{}]", table.isFile ? "$files" : "$tables", table.name,
                                       change.position.value_or(0));
  if (table.isFile) return addFields(run, laidRecord(run, change), path, fields);
  for (size_t at = 0; at < table.columns.size(); ++at) {
    const Datum& cell = change.row->cells[at];
    if (!cell.format || !cell.isSet || cell.literal != nullptr || cell.extent.size == 0) continue;
    fields.push_back({.key = path + "." + table.columns[at].name,
                      .region = spareRegion,
                      .offset = heldOf(run, cell.extent).offset,
                      .size = cell.extent.size,
                      .format = cell.format});
  }
}

std::vector<analysis::Sent> callsOf(const Run& run) {
  std::vector<analysis::Sent> calls;
  for (const Called& call : run.seam.traffic.calls) {
    analysis::Sent& sent = calls.emplace_back(analysis::Sent{call.request});
    for (const SentValue& value : call.values) {
      sent.values.push_back(bufferOf(run, {value.extent}));
      sent.values.back().isNull = value.isNull.isTrue();
    }
  }
  return calls;
}

/// Without `all`, a reply that the tables have given is only what `given` needs of it.
Store<analysis::PortId, std::vector<analysis::Reply>> repliesOf(const Run& run, bool all) {
  Store<analysis::PortId, std::vector<analysis::Reply>> replies(run.decision.ports->all.size());
  for (const auto& [port, response, given] : run.seam.traffic.answered) {
    if (given != nullptr && !all) {
      replies[port].push_back({*given});
      continue;
    }
    analysis::Reply& reply = replies[port].emplace_back(analysis::Reply{*response.status});
    if (response.length) reply.length = response.length->value.toInt64();
    for (const Delivery& delivery : response.deliveries) {
      reply.pieces.push_back(
          {delivery.member, delivery.offset,
           bufferOf(run, {extentOf(run, delivery.bytes), 0, delivery.bytes.layout})});
      reply.pieces.back().buffer.isNull = delivery.isNull.isTrue();
    }
  }
  return replies;
}

}  // namespace

analysis::Observed Machine::observed() const {
  const Run& run = *run_;
  const Traffic& traffic = run.seam.traffic;
  analysis::Observed observed{.displayed = traffic.displayed};
  for (const Written& written : traffic.written) {
    observed.changes.push_back({written.request, written.file, written.verb,
                                bufferOf(run, written.record), written.advance});
  }
  observed.calls = callsOf(run);
  observed.tables = committedRowsOf(*run_);
  if (run.outcome.ending != Ending::Finished) return observed;
  for (const program::FileId file : run.program.files.ids()) {
    observed.files.add({});
    for (const Record& record : finalRecordsOf(run, file))
      observed.files[file].push_back(bufferOf(run, record));
  }
  return observed;
}

analysis::Staged Machine::staged() const {
  const Run& run = *run_;
  addNeighbours(*run_);
  analysis::Staged staged{
      Store<program::FileId, std::vector<analysis::Buffer>>(run.program.files.size()),
      repliesOf(run, false), givenRowsOf(*run_)};
  for (const program::FileId file : run.seam.files.ids()) {
    for (const Record& record : run.seam.files[file].contents.given) {
      staged.files[file].push_back(bufferOf(run, record));
    }
  }
  return staged;
}

void Machine::addTo(analysis::Script& script) const {
  script.replies.push_back(repliesOf(*run_, true));
  script.requests = callsOf(*run_);
  script.tables = committedRowsOf(*run_);
}

uint64_t Machine::digest() const {
  const Run& run = *run_;
  Digest digest(run);
  digest.mix(static_cast<uint64_t>(run.outcome.ending));
  if (!run.outcome.hasAnswer()) return digest.value();
  run.outcome.ending == Ending::Abend ? digest.mixBytes(run.outcome.reason) : digest.mixOutputs();
  if (run.decision.interface.displays) {
    for (const storage::Bytes& line : run.seam.traffic.displayed) digest.mixTrimmed(line);
  }
  digest.mixFiles();
  digest.mixTables();
  for (const Called& call : run.seam.traffic.calls) digest.mixCall(call);
  return digest.value();
}

uint64_t Machine::fingerprint() const {
  const Run& run = *run_;
  const Traffic& traffic = run.seam.traffic;
  Digest digest(run);
  digest.mix(static_cast<uint64_t>(run.outcome.ending));
  digest.mixBytes(run.outcome.reason);
  for (const Extent extent : run.outputs) digest.mixRaw(extent);
  if (run.decision.interface.setsReturnCode) digest.mix(returnCode().hash());
  for (const storage::Bytes& line : traffic.displayed) digest.mixBytes(line);
  for (const program::FileId file : run.seam.files.ids()) {
    analysis::Carriage carriage;
    for (const Written& written : traffic.written) {
      if (written.file != file) continue;
      digest.mixBytes(carriage.leadOf(written.advance));
      digest.mix(written.request.index);
      digest.mixRaw(written.record);
    }
    for (const Record& record : finalRecordsOf(run, file)) digest.mixRaw(record);
  }
  digest.mixTables();
  for (const Called& call : traffic.calls) {
    if (!isListed(run, call)) continue;
    digest.mix(call.request.index);
    for (const SentValue& value : call.values) {
      digest.mix(value.isNull.isTrue() ? 1 : 0);
      digest.mixRaw(value.extent);
    }
  }
  return digest.value();
}

std::vector<Tracked> Machine::valuesOf(const analysis::Field& field) {
  std::vector<Tracked> values;
  addValues(*run_, {run_->addressOf(field.region, field.offset), field.size},
            run_->program.formats[field.format], values);
  return values;
}

std::vector<Tracked> Machine::effectValues() {
  Run& run = *run_;
  const Traffic& traffic = run.seam.traffic;
  std::vector<Tracked> values;
  for (const Written& written : traffic.written) {
    if (isListed(run, written))
      addParts(run, laidRecord(run, written.file, written.record, written.request), values);
  }
  for (const Called& call : traffic.calls) {
    inEachValue(run, call,
                [&](const analysis::Member& member, const SentValue& value, const Laid& sent) {
                  if (member.isNullable) values.push_back(value.isNull);
                  addParts(run, sent, values);
                });
  }
  for (const RowChange& change : rowChangesOf(run)) {
    if (change.position) addRow(run, change, values);
  }
  for (const ShownItem& item : traffic.shown) addValues(run, item.extent, *item.format, values);
  return values;
}

std::vector<analysis::Field> Machine::effectFields() const {
  const Run& run = *run_;
  const Traffic& traffic = run.seam.traffic;
  std::vector<analysis::Field> fields;
  for (const program::FileId file : run.seam.files.ids()) {
    size_t count = 0;
    analysis::Carriage carriage;
    for (const Written& written : traffic.written) {
      if (written.file != file || !isListed(run, written)) continue;
      count += std::ranges::count(carriage.leadOf(written.advance), '\n');
      addFields(run, laidRecord(run, file, written.record, written.request),
                fmt::format("$written.{}[{}]", analysis::keyOf(run.decision, file), count++),
                fields);
    }
  }
  for (const RowChange& change : rowChangesOf(run)) {
    if (change.position) addRowFields(run, change, fields);
  }
  size_t listed = 0;
  for (const Called& call : traffic.calls) {
    const size_t at = isListed(run, call) ? listed++ : 0;
    inEachValue(run, call, [&](const analysis::Member& member, const SentValue&, const Laid& sent) {
      addFields(run, sent, fmt::format("$calls[{}].{}", at, member.key), fields);
    });
  }
  for (const program::FileId file : run.seam.files.ids()) {
    const RecordList& records = finalRecordsOf(run, file);
    for (size_t at = 0; at < records.size(); ++at) {
      if (records[at].origin) continue;
      addFields(run, laidRecord(run, file, records[at]),
                fmt::format("$files.{}[{}]", analysis::keyOf(run.decision, file), at), fields);
    }
  }
  return fields;
}

}  // namespace cobeq::machine

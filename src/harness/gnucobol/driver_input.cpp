// What the C driver is told of a decision and a batch of inputs, in the order in which it reads it.
#include <algorithm>
#include <array>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/request.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "gnucobol/compile/stubs.hpp"
#include "gnucobol/exchange.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using analysis::Assignment;

/// What a margin holds: neither a space nor a digit, nor a valid byte of a packed number.
constexpr char marginByte = '\xEE';

/// In the order of files.c.
constexpr std::array<std::string_view, 7> fileVerbs{"OPEN",  "CLOSE",   "READ",  "START",
                                                    "WRITE", "REWRITE", "DELETE"};

constexpr uint32_t noNumber = UINT32_MAX;

/// Where a parameter's value comes from. In the order of driver.h.
enum class Source : uint8_t { Reply, Clock, AbsoluteTime };

class Writer {
 public:
  void number(size_t value) {
    const auto word = static_cast<uint32_t>(value);
    bytes_.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  void flag(bool value) { number(value ? 1 : 0); }
  void text(std::string_view value) {
    number(value.size());
    bytes_.append(value).push_back('\0');
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

std::string encoded(const Areas& areas, std::span<const Assignment> assignments) {
  Writer list;
  list.number(assignments.size());
  for (const Assignment& assignment : assignments) {
    list.number(areas.numbers.at(assignment.region));
    list.number(assignment.offset);
    list.text(assignment.bytes);
  }
  return list.bytes();
}

/// As cobc spells it in its call of cob_external_addr.
std::string externalName(const program::Program& program, const Area& area) {
  if (area.kind != AreaKind::External) return "";
  const program::Region& region = program.regions[area.region];
  std::string name = region.name + (region.section == program::Section::File ? "_Record" : "");
  std::ranges::replace(name, '-', '_');
  return name;
}

void writeCallSetup(Writer& out, const Batch& batch) {
  const program::Program& program = *batch.decision.program;
  out.text(toLatin1(upperCase(calledName(batch.decision))));
  out.flag(loadsItself(batch.decision, batch.areas));
  out.flag(analysis::callingOf(batch.decision) == analysis::Calling::Transaction);
  out.number(batch.callees.size());
  for (const Callee& callee : batch.callees) {
    out.text(callee.calledAs);
    out.text(callee.program);
  }
  out.number(batch.areas.all.size());
  for (const Area& area : batch.areas.all) {
    out.number(area.size);
    out.text(externalName(program, area));
  }
  out.number(batch.areas.parameters.size());
  for (const uint32_t parameter : batch.areas.parameters) out.number(parameter);
  out.text(encoded(batch.areas, blankLinkage(batch.decision, batch.areas, marginByte)));
  out.text(encoded(batch.areas, blankInterface(batch.decision, batch.areas)));
}

uint32_t portOf(const analysis::Ports& ports, program::FileId file, std::string_view verb) {
  for (const analysis::PortId id : ports.all.ids()) {
    if (ports.all[id].file == file && ports.all[id].command->name == verb) return id.index;
  }
  return noNumber;
}

void writeFileSetup(Writer& out, const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  out.number(program.files.size());
  for (const program::FileId id : program.files.ids()) {
    const program::File& file = program.files[id];
    const auto home =
        std::find_if(program.files.begin(), program.files.end(), [&](const program::File& other) {
          return &other == &file || (file.external && other.external && other.name == file.name);
        });
    out.text(toLatin1(program.units[file.unit].name));
    out.text(toLatin1(file.name));
    out.number(home - program.files.begin());
    out.flag(decision.ports->files[id].isUpdated);
    out.flag(decision.ports->files[id].openMode.empty());
    for (const std::string_view verb : fileVerbs) out.number(portOf(*decision.ports, id, verb));
  }
}

void writeStatus(Writer& out, const program::Status& status) {
  out.text(status.name);
  out.flag(status.kind == program::StatusKind::Success);
  out.number(static_cast<uint32_t>(status.number));
  out.number(static_cast<uint32_t>(status.detail));
  out.text(status.text);
  out.text(status.abend);
  out.flag(status.hasData());
  out.flag(status.yield == program::Yield::Cut);
  out.flag(status.isPlain());
  out.number(status.warnings);
  out.text(status.codes);
}

/// Null unless the member is one value.
const storage::Format* formatOfScalar(const analysis::Decision& decision,
                                      const analysis::Member& member) {
  const analysis::Shape& shape = decision.ports->shapes[member.shape];
  if (shape.form != analysis::Form::Scalar || !shape.layouts.front().isPlain) return nullptr;
  return &decision.program->formats[shape.layouts.front().parts.front().field.format];
}

/// A group or a text that is keyed by its one field gets that field's bytes.
bool needsMove(const storage::Format& value, const storage::Format& place) {
  const bool isBytes = place.category == storage::Category::Group ||
                       place.category == storage::Category::Alphanumeric;
  return value != place && !(isBytes && value.category != storage::Category::Alphanumeric);
}

Source sourceOf(const program::Parameter& parameter) {
  if (parameter.content == program::Content::AbsoluteTime) return Source::Clock;
  return parameter.content == program::Content::FormattedTime ? Source::AbsoluteTime
                                                              : Source::Reply;
}

void writeParameter(Writer& out, const analysis::Decision& decision, program::RequestId id,
                    size_t index) {
  const program::Program& program = *decision.program;
  const program::Request& request = requestOf(program, id);
  const program::Parameter& parameter = request.parameters[index];
  const analysis::Wiring& wiring = decision.ports->wiring[id];
  const uint32_t member = wiring.port ? wiring.receives[index].value_or(noNumber) : noNumber;
  const storage::Format* scalar =
      member == noNumber
          ? nullptr
          : formatOfScalar(decision, decision.ports->all[wiring.port].receives[member]);
  const bool hasConstant = parameter.value && isConstant(program.exprs[parameter.value]);
  out.text(parameter.key);
  out.number(member);
  out.number(static_cast<size_t>(sourceOf(parameter)));
  out.flag(scalar != nullptr &&
           (isReturnCode(parameter) || needsMove(*scalar, program.formatOf(parameter.place))));
  out.flag(followsPointer(program, parameter));
  out.flag(isReturnCode(parameter) || parameter.key == "RETURNING");
  out.flag(request.command->service == program::Service::Sql);
  out.flag(parameter.unsaid.has_value());
  out.flag(parameter.unsaid == program::Unsaid::Blank);
  out.flag(!parameter.lengthKey.empty());
  out.flag(parameter.tellsOnlyWhatFits);
  out.flag(
      member != noNumber &&
      decision.ports->shapes[decision.ports->all[wiring.port].receives[member].shape].keepsLength);
  out.flag(hasConstant);
  out.text(hasConstant ? program.exprs[parameter.value].bytes : "");
}

void writeSite(Writer& out, const analysis::Decision& decision, program::RequestId id) {
  const program::Program& program = *decision.program;
  const program::Request& request = requestOf(program, id);
  const program::Command& command = *request.command;
  const analysis::PortId port = decision.ports->wiring[id].port;
  out.text(command.name);
  out.text(" " + join(request.options, " ") + " ");
  out.number(program.paragraphs[program.instructions[request.at].paragraph].unit.index);
  out.number(port ? port.index : noNumber);
  out.flag(command.isRecorded);
  out.number(static_cast<size_t>(command.leaves));
  out.flag(request.takesConditions);
  writeStatus(out, defaultStatus(port ? *decision.ports->all[port].command : command));
  out.number(std::ranges::count(command.statuses, program::Yield::Cut, &program::Status::yield));
  for (const program::Status& status : command.statuses) {
    if (status.yield == program::Yield::Cut) writeStatus(out, status);
  }
  out.text(toLatin1(request.resource));
  out.number(request.resourceParameter.value_or(noNumber));
  out.number(request.parameters.size());
  for (size_t index = 0; index < request.parameters.size(); ++index) {
    writeParameter(out, decision, id, index);
  }
  out.number(request.statusPlaces.size());
  for (const program::StatusPlace& place : request.statusPlaces) {
    out.number(static_cast<size_t>(place.facet));
    out.number(place.index);
    out.text(place.bytes);
  }
  out.number(request.handlers.size());
  for (const program::Handler& handler : request.handlers) {
    out.text(handler.name);
    out.number(handler.diversion);
  }
}

/// A lone number also goes as digits, for a place that has another format.
void writePiece(Writer& out, const analysis::Decision& decision, const analysis::Port& port,
                const analysis::Piece& piece) {
  const storage::Bytes& bytes = piece.buffer.bytes;
  const storage::Format* format = formatOfScalar(decision, port.receives[piece.member]);
  const bool isNumber = format != nullptr && format->isNumeric() && bytes.size() == format->size;
  const std::string digits =
      isNumber ? decodeNumber(*format, decision.program->dialect(), bytes).units.toString() : "";
  out.number(piece.member);
  out.number(piece.offset);
  out.flag(piece.buffer.isNull);
  out.text(bytes);
  out.text(digits.empty() || digits.starts_with('-') ? digits : "+" + digits);
  out.number(static_cast<uint32_t>(isNumber ? format->scale : 0));
}

void writeReplies(Writer& out, const analysis::Decision& decision, const analysis::Port& port,
                  const std::vector<analysis::Reply>& replies) {
  Writer list;
  for (const analysis::Reply& reply : replies) {
    Writer one;
    writeStatus(one, reply.status);
    one.number(reply.length.value_or(noNumber));
    one.number(reply.pieces.size());
    for (const analysis::Piece& piece : reply.pieces) writePiece(one, decision, port, piece);
    list.text(one.bytes());
  }
  out.number(replies.size());
  out.text(list.bytes());
}

void writeFiles(Writer& out, const analysis::Staged& staged) {
  for (const std::vector<analysis::Buffer>& file : staged.files) {
    Writer records;
    records.number(file.size());
    for (const analysis::Buffer& record : file) {
      records.number(record.number);
      records.text(record.bytes);
    }
    out.text(records.bytes());
  }
}

void writeCall(Writer& out, const Batch& batch, const Call& call) {
  std::string clock = call.clock;  // As COB_CURRENT_DATE takes it.
  std::ranges::replace(clock, '-', '/');
  std::ranges::replace(clock, 'T', ' ');
  out.text(clock);
  out.text(encoded(batch.areas, call.assignments));
  const analysis::Ports& ports = *batch.decision.ports;
  for (const analysis::PortId port : ports.all.ids()) {
    writeReplies(out, batch.decision, ports.all[port], call.staged.replies[port]);
  }
}

}  // namespace

std::string driverInputOf(const Batch& batch) {
  const program::Program& program = *batch.decision.program;
  Writer out;
  out.number(batch.processorSeconds);
  out.number(probeCount(program));
  writeCallSetup(out, batch);
  writeFileSetup(out, batch.decision);
  out.flag(program.isUnderCics());
  out.number(batch.decision.ports->all.size());
  out.number(program.requests->all.size());
  for (const program::RequestId id : program.requests->all.ids()) {
    writeSite(out, batch.decision, id);
  }
  out.number(batch.trials.size());
  for (const Trial* trial : batch.trials) {
    Writer calls;
    writeFiles(calls, trial->calls.back().staged);
    calls.number(trial->calls.size());
    for (const Call& call : trial->calls) writeCall(calls, batch, call);
    out.text(calls.bytes());
  }
  return out.bytes();
}

}  // namespace cobeq::harness::gnucobol

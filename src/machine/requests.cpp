// One request, whatever its command: what it sends, and where its reply goes.
#include "requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/storage/numbers.hpp"
#include "commarea.hpp"
#include "operations.hpp"

namespace cobeq::machine {
namespace {

using program::Parameter;
using program::Request;

/// How many of an item's bytes its LENGTH lets through.
uint32_t limitOf(Run& run, const Parameter& parameter, uint32_t size) {
  if (!parameter.length) return size;
  const Tracked length = integerOf(run, parameter.length);
  if (!run.decide(Assumption::Chosen, less(length, size))) return size;
  return std::max<int64_t>(run.pin(length), 0);
}

SentValue sendValue(Run& run, const Parameter& parameter, const decision::Layout* layout) {
  SentValue sent;
  if (parameter.indicator) {
    sent.isNull = less(numberOf(run, operandOf(resolve(run, parameter.indicator))).units, 0);
    if (run.decide(Assumption::Chosen, sent.isNull)) return {reserve(run, 0), sent.isNull};
  }
  const Operand operand = fetch(run, parameter.value);
  const storage::Format* wanted =
      layout != nullptr ? &run.program.formats[layout->parts.front().field.format] : nullptr;
  const bool isBare =
      operand.format == nullptr && (operand.isNumber || operand.kind == program::ExprKind::Zero);
  // A mutant may have widened the item.
  const bool isOtherNumber = wanted != nullptr && layout->isPlain && wanted->isNumeric() &&
                             operand.format != nullptr && operand.format->isNumeric() &&
                             !haveOneLayout(*wanted, *operand.format);
  if (isBare || isOtherNumber) {
    sent.extent = reserve(run, wanted != nullptr ? wanted->size : 0);
    if (wanted != nullptr) move(run, operand, {sent.extent, wanted}, UINT32_MAX);
  } else {
    sent.extent = keep(run, operand.text, limitOf(run, parameter, operand.text.size()));
  }
  return sent;
}

std::vector<SentValue> sendValues(Run& run, program::RequestId id) {
  const Request& request = program::requestOf(run.program, id);
  const decision::Ports& ports = *run.decision.ports;
  const decision::Wiring& wiring = ports.wiring[id];
  std::vector<SentValue> values(request.parameters.size(), {reserve(run, 0)});
  for (size_t at = 0; at < values.size(); ++at) {
    if (!request.parameters[at].value) continue;
    const decision::Layout* layout = nullptr;
    if (const std::optional<uint32_t> member = wiring.port ? wiring.sends[at] : std::nullopt) {
      const decision::Shape& shape = ports.shapes[ports.all[wiring.port].sends[*member].shape];
      layout = &shape.layouts[wiring.sendLayouts[at].front()];
    }
    values[at] = sendValue(run, request.parameters[at], layout);
  }
  return values;
}

/// `limit` is taken at the reply's first field, since that may be the length or an OCCURS count.
void deliver(Run& run, const Parameter& parameter, const decision::Shape& shape,
             const Delivery& delivery, std::optional<uint32_t>& limit) {
  if (parameter.indicator) putInteger(run, parameter.indicator, choose(delivery.isNull, -1, 0));
  if (run.decide(Assumption::Chosen, delivery.isNull)) return;
  const Ref to = resolve(run, parameter.place);
  const Extent from = extentOf(run, delivery.bytes);
  arrive(run, delivery.bytes.offset);
  if (shape.form == decision::Form::Scalar && !parameter.lengthOut && !parameter.length) {
    const storage::Format& format = run.program.formats[shape.layouts[0].parts[0].field.format];
    if (format.size == from.size && !haveOneLayout(format, *to.format)) {
      return move(run, operandOf(Ref{from, &format}), to, UINT32_MAX);
    }
  }
  if (!limit) limit = limitOf(run, parameter, to.extent.size);
  const uint32_t start = std::min(delivery.offset, *limit);
  const uint32_t size = std::min(from.size, *limit - start);
  run.memory.copy(to.extent.address + start, from.address, size);
  if (parameter.lengthOut) putInteger(run, parameter.lengthOut, start + size);
}

void deliverAll(Run& run, program::RequestId id, const Asked& asked) {
  const Request& request = program::requestOf(run.program, id);
  const decision::Ports& ports = *run.decision.ports;
  for (size_t at = 0; asked.port != nullptr && at < request.parameters.size(); ++at) {
    const Parameter& parameter = request.parameters[at];
    if (parameter.key == "RETURN-CODE" && request.command->service == program::Service::Program) {
      putInteger(run, parameter.place, 0);
    }
    std::optional<uint32_t> limit;
    for (const Delivery& delivery : asked.response.deliveries) {
      if (ports.wiring[id].receives[at] != delivery.member) continue;
      deliver(run, parameter, ports.shapes[asked.port->receives[delivery.member].shape], delivery,
              limit);
    }
  }
}

void putStatus(Run& run, const program::StatusPlace& to, const Asked& asked) {
  if (to.facet != program::Facet::Text) {
    return putInteger(run, to.place, asked.overStatuses([&](const program::Status& status) {
      return to.facet == program::Facet::Number ? status.number : status.detail;
    }));
  }
  const Extent extent = resolve(run, to.place).extent;
  for (uint32_t at = 0; at < extent.size; ++at) {
    run.memory.setByte(extent.address + at, asked.overStatuses([&](const program::Status& status) {
      return run.codePage.of(at < status.text.size() ? status.text[at] : ' ');
    }));
  }
}

/// What a command leaves in the EIB to describe itself is not modelled.
void forgetTraces(Run& run, const program::Effect& effect) {
  for (const program::PlaceId place : effect.receives) {
    const std::string& name = run.program.items[run.program.places[place].item].name;
    if (name == "EIBFN" || name == "EIBRCODE" || name == "EIBDS" || name == "EIBRSRCE") {
      run.memory.mark(resolve(run, place).extent, false);
    }
  }
}

/// The code of a user abend: the low twelve bits of the binary number that the routine is given.
std::string userAbendOf(Run& run, const Request& request) {
  constexpr int codes = 4096;
  if (request.parameters.empty()) {
    run.restOn(Hazard::UnsetStorage);
    return "U0000";
  }
  const Operand operand = fetch(run, request.parameters.front().value);
  if (!operand.isNumber) run.unsupported("an abend code that is no number is not modelled");
  const Number code = numberOf(run, operand);
  if (run.doubted) run.outcome.restsOnRule = true;
  const uint32_t wantedSize = request.command->name == "CALL ILBOABN0" ? 2 : 4;
  if (operand.format == nullptr || !operand.format->isBinary() ||
      operand.format->size != wantedSize) {
    run.restOn(Hazard::OtherLayout);
  }
  return fmt::format("U{:04}", (run.pin(cutTo(code, 0)) % codes + codes) % codes);
}

std::string cicsAbendOf(Run& run, const Request& request) {
  constexpr size_t codeSize = 4;
  const Parameter* code = parameterOf(request, "ABCODE");
  if (code == nullptr) return "????";
  const Text text = examined(run, code->value);
  return std::string(trimTrailingSpaces(run.codePage.decode(view(run, text).substr(0, codeSize))));
}

}  // namespace

const Parameter* parameterOf(const Request& request, std::string_view key) {
  const auto found = std::ranges::find(request.parameters, key, &Parameter::key);
  return found != request.parameters.end() ? &*found : nullptr;
}

bool hasOption(const Request& request, std::string_view option) {
  return std::ranges::find(request.options, option) != request.options.end();
}

void makeRequest(Run& run, program::RequestId id, const program::Effect* effect) {
  const Request& request = program::requestOf(run.program, id);
  const program::Command& command = *request.command;
  const WholeCommarea whole(run);
  run.doubted = false;
  std::vector<SentValue> values = sendValues(run, id);
  std::vector<Held> sent;
  sent.reserve(values.size());
  for (const SentValue& value : values) sent.push_back(heldOf(run, value.extent));
  if (command.isRecorded) run.seam.traffic.calls.push_back({id, std::move(values)});

  const Asked asked = ask(run, id, sent);
  const Tracked succeeds = asked.succeeds();
  if (run.decide(Assumption::Chosen, succeeds)) deliverAll(run, id, asked);
  for (const program::StatusPlace& place : request.statusPlaces) putStatus(run, place, asked);
  run.raised = negation(succeeds);
  if (command.service == program::Service::Cics) forgetTraces(run, *effect);
  if (command.service != program::Service::Cics) {
    if (command.leaves == program::Leaves::Abend) run.abendInOrder(userAbendOf(run, request));
  } else if (command.leaves == program::Leaves::Abend) {
    if (hasOption(request, "CANCEL")) run.abendInOrder(cicsAbendOf(run, request));
    putInteger(run, effect->diversion, takeAbend(run, cicsAbendOf(run, request)));
  } else {
    noteHandlers(run, request);
    tellTime(run, *effect);
    if (effect->command == "BIF") deEdit(run, *effect, sent.front().size);
    takeConditions(run, *effect, asked);
  }
}

}  // namespace cobeq::machine

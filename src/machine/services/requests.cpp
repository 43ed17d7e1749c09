// One request, whatever its command: what it sends, and where its reply goes.
#include "services/requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "ops/operations.hpp"
#include "services/commarea.hpp"
#include "tables/answers.hpp"

namespace cobeq::machine {
namespace {

using program::Parameter;
using program::Request;

SentValue sendValue(Run& run, const Parameter& parameter, const analysis::Layout* layout) {
  SentValue sent;
  if (parameter.indicator && !followsPointer(run.program, parameter)) {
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

/// MQ is given an address, so a BufferLength beyond the item sends the fields behind it.
void checkBufferLength(Run& run, const Parameter& parameter) {
  const program::PlaceId id = run.program.exprs[parameter.value].place;
  if (!parameter.length || !id) return;
  const program::Place& place = run.program.places[id];
  if (place.offset + place.size >= run.program.regions[place.region].size) return;
  if (run.decide(Assumption::Safe, lessOrEqual(integerOf(run, parameter.length), place.size)))
    return;
  run.unsupported("a BufferLength that reaches past " + place.text + " is not modelled");
}

std::vector<SentValue> sendValues(Run& run, program::RequestId id) {
  const Request& request = program::requestOf(run.program, id);
  const analysis::Ports& ports = *run.decision.ports;
  const analysis::Wiring& wiring = ports.wiring[id];
  std::vector<SentValue> values(request.parameters.size(), {reserve(run, 0)});
  for (size_t at = 0; at < values.size(); ++at) {
    const Parameter& parameter = request.parameters[at];
    if (followsPointer(run.program, parameter) && !isPointedAt(run, request, parameter)) {
      values[at].isNull = 1;
      continue;
    }
    if (!parameter.value) continue;
    if (request.command->service == program::Service::Mq) checkBufferLength(run, parameter);
    const analysis::Layout* layout = nullptr;
    if (const std::optional<uint32_t> member = wiring.port ? wiring.sends[at] : std::nullopt) {
      const analysis::Shape& shape = ports.shapes[ports.all[wiring.port].sends[*member].shape];
      layout = &shape.layouts[wiring.sendLayouts[at].front()];
    }
    values[at] = sendValue(run, parameter, layout);
  }
  return values;
}

/// The translator makes a CALL of each command, and IBM does not say what that returns. The working
/// rule is that RETURN-CODE stays as it is, and the other reading that it becomes 0.
void doubtReturnCode(Run& run) {
  const program::PlaceId code = run.unit().returnCode;
  const ByteView bytes = run.memory.view(resolve(run, code).extent);
  if (bytes.find_first_not_of('\0') == ByteView::npos) return;
  if (run.doubt(Hazard::KeptReturnCode)) putInteger(run, code, 0);
}

/// The digits of a user abend: the low twelve bits of the binary number that the routine is given.
std::string userAbendOf(Run& run, const Request& request) {
  constexpr int codes = 4096;
  if (request.parameters.empty()) {
    run.restOn(Hazard::UnsetStorage);
    return "0000";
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
  return fmt::format("{:04}", (run.pin(cutTo(code, 0)) % codes + codes) % codes);
}

/// CICS takes the four digits as a code of its own.
void abendAsAsked(Run& run, const Request& request) {
  if (std::ranges::any_of(run.seam.traffic.handling, &Handling::takesAbends)) {
    run.unsupported("HANDLE ABEND of an abend that a routine asks for is not modelled");
  }
  run.abendInOrder((run.isUnderCics ? "" : "U") + userAbendOf(run, request));
}

std::string cicsAbendOf(Run& run, const Request& request) {
  constexpr size_t codeSize = 4;
  const Parameter* code = parameterOf(request, "ABCODE");
  if (code == nullptr) return "????";
  const Text text = examined(run, code->value);
  return std::string(trimTrailingSpaces(run.codePage.decode(view(run, text).substr(0, codeSize))));
}

}  // namespace

uint32_t limitOf(Run& run, const Parameter& parameter, uint32_t size) {
  if (!parameter.length) return size;
  const Tracked length = integerOf(run, parameter.length);
  if (!run.decide(Assumption::Chosen, less(length, size))) return size;
  return std::max<int64_t>(run.pin(length), 0);
}

void makeRequest(Run& run, program::RequestId id, const program::Effect* effect) {
  const Request& request = program::requestOf(run.program, id);
  const program::Command& command = *request.command;
  const WholeCommarea whole(run);
  const std::vector<SentValue> values = sendValues(run, id);
  const auto sent = mapped(values, [&](const SentValue& one) { return heldOf(run, one.extent); });
  if (command.isRecorded) run.seam.traffic.calls.push_back({id, values});

  run.doubted = false;
  const Room room = roomOf(run, request, sent);
  if (run.doubted) run.outcome.restsOnRule = true;
  Asked asked = ask(run, id, sent, room, values);
  deliverReply(run, id, asked, room);
  followReply(run, id, asked);
  run.raised = negation(asked.succeeds());
  if (!request.blocks.empty()) doubtReturnCode(run);
  if (command.service != program::Service::Cics) {
    if (command.leaves == program::Leaves::Abend) abendAsAsked(run, request);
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

// What a reply has to repeat of its request.
#include <algorithm>

#include "execute/stub_world.hpp"

namespace cobeq::search {
namespace {

using machine::Held;

/// The source does not say where a file's key lies in its record. It is taken to be where RIDFLD
/// is, if that is in the record.
std::optional<uint32_t> keyOffset(const program::Program& program, const analysis::Layout& layout,
                                  const program::Parameter& record, const program::Parameter& key,
                                  uint32_t size) {
  const program::Place& area = program.places[record.place];
  if (key.value && program.exprs[key.value].kind == program::ExprKind::Read) {
    const Span named = reachOf(program.places[program.exprs[key.value].place]);
    if (reachOf(area).contains(named)) return named.offset - area.offset;
  }
  return analysis::likelyKeyOffset(layout, size);
}

bool haveOneForm(const program::Program& program, const program::Parameter& sent,
                 const program::Parameter& received) {
  const program::Expr& value = program.exprs[sent.value];
  if (value.kind != program::ExprKind::Read) return false;
  const storage::Format& a = program.formatOf(value.place);
  const storage::Format& b = program.formatOf(received.place);
  return a.size == b.size && a.usage == b.usage && a.scale == b.scale && a.isSigned == b.isSigned &&
         a.isNumeric() == b.isNumeric();
}

/// MQ gets a message by the identifiers that are not null, and puts one with them.
void repeatIdentifiers(machine::Machine& machine, const program::Parameter& descriptor,
                       const Held& sent, const machine::Delivery& field) {
  const program::Program& program = *machine.decision().program;
  const bool isIdentifier =
      std::ranges::any_of(descriptor.outputs, [&](const program::Output& output) {
        const program::Place& place = program.places[output.place];
        return place.offset == program.places[descriptor.place].offset + field.offset &&
               (place.text.ends_with("MSGID") || place.text.ends_with("CORRELID"));
      });
  if (!isIdentifier) return;
  const storage::ByteView asked = machine.bytesOf({.region = machine::spareRegion,
                                                   .offset = sent.offset + field.offset,
                                                   .size = field.bytes.size});
  if (asked.find_first_not_of('\0') == storage::ByteView::npos) return;
  machine.copyHeld(field.bytes.offset, sent.offset + field.offset, field.bytes.size);
}

}  // namespace

void repeatKeys(machine::Machine& machine, program::RequestId id, std::span<const Held> sent,
                std::span<const machine::Delivery> deliveries) {
  const analysis::Decision& decision = machine.decision();
  const program::Program& program = *decision.program;
  const program::Request& request = requestOf(program, id);
  const analysis::Wiring& wiring = decision.ports->wiring[id];
  const auto deliveryOf = [&](size_t at) -> const machine::Delivery* {
    const auto found = std::ranges::find_if(deliveries, [&](const machine::Delivery& delivery) {
      return wiring.receives[at] == delivery.member;
    });
    return found == deliveries.end() || request.parameters[at].isPatch ? nullptr : &*found;
  };
  for (size_t at = 0; at < request.parameters.size(); ++at) {
    const program::Parameter& parameter = request.parameters[at];
    for (const machine::Delivery& field : deliveries) {
      if (wiring.receives[at] == field.member)
        repeatIdentifiers(machine, parameter, sent[at], field);
    }
    const bool isRecord = parameter.content == program::Content::Record;
    const machine::Delivery* delivery = deliveryOf(at);
    if (delivery == nullptr || (!isRecord && parameter.repeatedKeys.empty())) continue;
    const auto key = std::ranges::find_if(request.parameters, [&](const program::Parameter& other) {
      return other.key == (isRecord ? "RIDFLD" : parameter.repeatedKeys) &&
             (other.value || isRecord);
    });
    if (key == request.parameters.end()) continue;
    const size_t index = key - request.parameters.begin();
    const Held& bytes = delivery->bytes;
    if (!isRecord) {
      if (haveOneForm(program, *key, parameter) && sent[index].size == bytes.size)
        machine.copyHeld(bytes.offset, sent[index].offset, bytes.size);
      continue;
    }
    // A browse reports the key of the record that it has come to.
    const machine::Delivery* reported = deliveryOf(index);
    const Held& value = reported != nullptr ? reported->bytes : sent[index];
    const analysis::Shape& shape =
        decision.ports->shapes[decision.ports->all[wiring.port].receives[delivery->member].shape];
    const auto offset =
        keyOffset(program, shape.layouts[bytes.layout.value_or(0)], parameter, *key, value.size);
    if (!offset || *offset + value.size > bytes.size) continue;
    reported != nullptr ? machine.copyHeld(value.offset, bytes.offset + *offset, value.size)
                        : machine.copyHeld(bytes.offset + *offset, value.offset, value.size);
  }
}

}  // namespace cobeq::search

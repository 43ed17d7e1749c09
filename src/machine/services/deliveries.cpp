// Where a reply goes: its data and their length, its status, and the fields of control blocks.
#include <algorithm>

#include "ops/operations.hpp"
#include "services/requests.hpp"

namespace cobeq::machine {
namespace {

using program::Parameter;
using program::Request;
using program::Status;
using program::Yield;

void forget(Run& run, program::PlaceId place) {
  if (place) run.memory.mark(resolve(run, place).extent, false);
}

Tracked unitsIn(Run& run, const Ref& number) { return numberOf(run, operandOf(number)).units; }

/// MQGMO_ACCEPT_TRUNCATED_MSG, in the last byte of the structure's third word.
bool acceptsTruncation(Run& run, const Request& request, std::span<const Held> sent) {
  constexpr uint32_t offset = 11;
  constexpr int option = 64;
  const Held& options = sent[parameterOf(request, "GetMsgOpts") - request.parameters.data()];
  if (options.size <= offset) return false;
  const Tracked byte = run.memory.byteAt(extentOf(run, options).address + offset);
  return run.decide(Assumption::Chosen, equal(byte / option % 2, 1));
}

/// One reply on its way into the program's storage.
class Deliverer {
 public:
  Deliverer(Run& run, program::RequestId id, Asked& asked, const Room& room)
      : run_(run),
        request_(program::requestOf(run.program, id)),
        wiring_(run.decision.ports->wiring[id]),
        asked_(asked),
        room_(room) {}

  void deliverAll() {
    const std::optional<Tracked> length = lengthOfData();
    const bool isTooLong = length && length->value > room_.size.value;
    if (isTooLong && asked_.status().hasData() && asked_.status().yield != Yield::Cut) {
      asked_.response.status = room_.whenCut;
      asked_.response.choice = 0;
    }
    run_.decide(Assumption::Chosen, asked_.succeeds());
    const Status& status = asked_.status();
    for (const Parameter& parameter : request_.parameters) {
      if (parameter.unsaid) {
        deliverField(parameter, *parameter.unsaid);
      } else if (status.yield == Yield::Undefined && parameter.place) {
        for (const auto place : {parameter.place, parameter.lengthOut, parameter.indicator}) {
          forget(run_, place);
        }
      } else if (status.hasData() && parameter.place) {
        parameter.lengthKey.empty() ? deliverValue(parameter) : deliverData(parameter, length);
      }
    }
    for (const program::StatusPlace& place : request_.statusPlaces) putStatus(place);
  }

 private:
  bool isFor(const Delivery& delivery, const Parameter& parameter) const {
    return wiring_.receives[&parameter - request_.parameters.data()] == delivery.member;
  }

  const Delivery* deliveryOf(const Parameter& parameter) const {
    const std::vector<Delivery>& all = asked_.response.deliveries;
    const auto found =
        std::ranges::find_if(all, [&](const Delivery& one) { return isFor(one, parameter); });
    return found != all.end() ? &*found : nullptr;
  }

  const analysis::Shape& shapeOf(const Delivery& delivery) const {
    return run_.decision.ports->shapes[asked_.port->receives[delivery.member].shape];
  }

  /// Nothing if the reply does not tell it.
  std::optional<Tracked> lengthOfData() const {
    if (room_.whenCut == nullptr) return std::nullopt;
    if (asked_.response.length) return asked_.response.length;
    const Delivery* data = deliveryOf(*measuredParameter(request_));
    if (data == nullptr) return std::nullopt;
    const ByteView bytes = run_.memory.view(extentOf(run_, data->bytes));
    size_t size = bytes.size();
    // Such a string was filled with spaces to the size of its largest area.
    while (!shapeOf(*data).keepsLength && room_.size.value < size &&
           static_cast<uint8_t>(bytes[size - 1]) == run_.codePage.of(' ')) {
      --size;
    }
    const bool isWhatFitted = asked_.status().yield == Yield::Cut && room_.size.value >= size;
    return isWhatFitted ? std::nullopt : std::optional<Tracked>(size);
  }

  void deliverData(const Parameter& parameter, const std::optional<Tracked>& length) {
    if (!length && asked_.status().yield != Yield::Cut) return;
    const Extent to = resolve(run_, parameter.place).extent;
    const Tracked fitted =
        length ? choose(less(*length, room_.size), *length, room_.size) : room_.size;
    if (!run_.decide(Assumption::Safe, lessOrEqual(fitted, to.size))) {
      run_.undefined(Hazard::OutsideRecord, "its length lets in more data than the area holds");
    }
    const auto filled = static_cast<uint32_t>(run_.pin(fitted));
    uint32_t given = 0;
    if (const Delivery* data = deliveryOf(parameter)) {
      arrive(run_, data->bytes.offset);
      given = std::min(filled, data->bytes.size);
      run_.memory.copy(to.address, extentOf(run_, data->bytes).address, given);
    }
    run_.memory.mark({to.address + given, filled - given}, false);
    if (!parameter.lengthOut) return;
    if (parameter.tellsOnlyWhatFits) return putReturned(run_, parameter.lengthOut, fitted);
    length ? putReturned(run_, parameter.lengthOut, *length) : forget(run_, parameter.lengthOut);
  }

  void deliverValue(const Parameter& parameter) {
    if (parameter.key == "RETURN-CODE" && request_.command->service == program::Service::Program) {
      putInteger(run_, parameter.place, 0);
    }
    for (const program::Output& output : parameter.outputs) {
      if (output.isAlways) forget(run_, output.place);
    }
    std::optional<uint32_t> limit;
    for (const Delivery& delivery : asked_.response.deliveries) {
      if (isFor(delivery, parameter)) deliver(parameter, delivery, limit);
    }
  }

  /// `limit` is taken at the reply's first field, since that may be the length or an OCCURS count.
  void deliver(const Parameter& parameter, const Delivery& delivery,
               std::optional<uint32_t>& limit) {
    const Ref to = resolve(run_, parameter.place);
    const Extent from = extentOf(run_, delivery.bytes);
    if (parameter.indicator) {
      const uint32_t whole = from.size > to.extent.size ? from.size : 0;
      putReturned(run_, parameter.indicator, choose(delivery.isNull, -1, whole));
    }
    if (run_.decide(Assumption::Chosen, delivery.isNull)) return;
    arrive(run_, delivery.bytes.offset);
    const analysis::Shape& shape = shapeOf(delivery);
    if (shape.form == analysis::Form::Scalar && !parameter.lengthOut && !parameter.length) {
      const storage::Format& format = run_.program.formats[shape.layouts[0].parts[0].field.format];
      // A text that is keyed by the number that redefines it gets that number's bytes.
      const bool isBytes = to.format->category == storage::Category::Alphanumeric &&
                           format.category != storage::Category::Alphanumeric;
      if (format.size == from.size && !isBytes && !haveOneLayout(format, *to.format)) {
        return move(run_, operandOf(Ref{from, &format}), to, UINT32_MAX);
      }
    }
    // The length of a VARCHAR is that of what it sends, and does not limit what comes back.
    const bool isSql = request_.command->service == program::Service::Sql;
    if (!limit) limit = isSql ? to.extent.size : limitOf(run_, parameter, to.extent.size);
    const uint32_t start = std::min(delivery.offset, *limit);
    const uint32_t size = std::min(from.size, *limit - start);
    run_.memory.copy(to.extent.address + start, from.address, size);
    if (parameter.lengthOut) putReturned(run_, parameter.lengthOut, start + size);
  }

  void deliverField(const Parameter& parameter, program::Unsaid unsaid) {
    const Delivery* delivery = deliveryOf(parameter);
    const Ref to = resolve(run_, parameter.place);
    if (delivery != nullptr && delivery->isNull.isSymbolic() && run_.memory.isSet(to.extent)) {
      // One term stands for the field as it was and as it can become.
      const Extent from = extentOf(run_, delivery->bytes);
      if (to.format->isNumeric()) {
        return putReturned(
            run_, parameter.place,
            choose(delivery->isNull, unitsIn(run_, to), unitsIn(run_, {from, to.format})));
      }
      return run_.memory.setByte(to.extent.address,
                                 choose(delivery->isNull, run_.memory.byteAt(to.extent.address),
                                        run_.memory.byteAt(from.address)));
    }
    std::optional<uint32_t> limit;
    if (delivery != nullptr) return deliver(parameter, *delivery, limit);
    if (unsaid == program::Unsaid::Kept) return;
    if (unsaid == program::Unsaid::Unknown || !asked_.status().isPlain()) {
      return forget(run_, parameter.place);
    }
    if (to.format->isNumeric()) return putInteger(run_, parameter.place, 0);
    std::ranges::fill(run_.memory.overwrite(to.extent), static_cast<char>(run_.codePage.of(' ')));
  }

  /// `byteOf` a status and a position.
  template <class Function>
  void putBytes(Extent to, const Function& byteOf) {
    for (uint32_t at = 0; at < to.size; ++at) {
      run_.memory.setByte(to.address + at, asked_.overStatuses([&](const Status& status) {
        return static_cast<uint8_t>(byteOf(status, at));
      }));
    }
  }

  void putResource(Extent to) {
    const storage::Bytes name = run_.codePage.encode(request_.resource).value_or("");
    copyText(run_,
             request_.resourceParameter
                 ? fetch(run_, request_.parameters[*request_.resourceParameter].value).text
                 : temporaryText(run_, name),
             to);
  }

  void putStatus(const program::StatusPlace& place) {
    using program::Facet;
    const Extent to = resolve(run_, place.place).extent;
    switch (place.facet) {
      case Facet::Number:
      case Facet::Detail:
        return putReturned(run_, place.place, asked_.overStatuses([&](const Status& status) {
          return place.facet == Facet::Number ? status.number : status.detail;
        }));
      case Facet::Text:
        return putBytes(to, [&](const Status& status, uint32_t at) {
          return run_.codePage.of(at < status.text.size() ? status.text[at] : ' ');
        });
      case Facet::Warning:
        return putBytes(to, [&](const Status& status, uint32_t) {
          return run_.codePage.of((status.warnings >> place.index & 1) != 0 ? 'W' : ' ');
        });
      case Facet::Codes: {
        putBytes(to, [](const Status& status, uint32_t at) {
          return at < status.codes.size() ? status.codes[at] : '\0';
        });
        const uint32_t known = std::min(asked_.status().knownCodes, to.size);
        return run_.memory.mark({to.address + known, to.size - known}, false);
      }
      case Facet::Fixed:
        return copyText(run_, temporaryText(run_, place.bytes), to);
      case Facet::Resource:
        return putResource(to);
    }
  }

  Run& run_;
  const Request& request_;
  const analysis::Wiring& wiring_;
  Asked& asked_;
  const Room& room_;
};

}  // namespace

Room roomOf(Run& run, const Request& request, std::span<const Held> sent) {
  const Parameter* data = measuredParameter(request);
  if (data == nullptr) return {};
  Room room{resolve(run, data->place).extent.size};
  if (data->length) {
    const Tracked length = integerOf(run, data->length);
    room.size = run.decide(Assumption::Safe, less(length, 0)) ? 0 : length;
  }
  const std::vector<Status>& statuses = request.command->statuses;
  const auto cut = std::ranges::find(statuses, Yield::Cut, &Status::yield);
  // MQ's reason for a message that is refused follows that for one that is accepted.
  const bool isRefused =
      request.command->service == program::Service::Mq && !acceptsTruncation(run, request, sent);
  room.whenCut = &cut[isRefused ? 1 : 0];
  return room;
}

bool isLeftUndefined(const Run& run, Extent extent) {
  if (run.memory.isSet(extent)) return false;
  const auto holdsIt = [&](program::PlaceId id) {
    if (!id) return false;
    const program::Place& place = run.program.places[id];
    const uint32_t start = run.bindings[place.region].address + place.offset;
    return place.isFixed() && start <= extent.address && extent.address < start + place.size;
  };
  const std::vector<Answered>& answered = run.seam.traffic.answered;
  for (const analysis::PortId port : run.decision.ports->all.ids()) {
    for (const program::RequestId id : run.decision.ports->all[port].requests) {
      for (const Parameter& one : program::requestOf(run.program, id).parameters) {
        if (!holdsIt(one.place) && !holdsIt(one.lengthOut) && !holdsIt(one.indicator)) continue;
        const auto leavesIt = [&](const Answered& reply) {
          return reply.port == port && (one.unsaid || !one.outputs.empty() ||
                                        reply.response.status->yield == Yield::Undefined ||
                                        reply.response.status->yield == Yield::Cut);
        };
        if (std::any_of(answered.rbegin(), answered.rend(), leavesIt)) return true;
      }
    }
  }
  return false;
}

void deliverReply(Run& run, program::RequestId id, Asked& asked, const Room& room) {
  Deliverer(run, id, asked, room).deliverAll();
}

}  // namespace cobeq::machine

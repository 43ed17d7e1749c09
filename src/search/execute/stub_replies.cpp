// The values of a reply, kept to what the service could give with its status.
#include <algorithm>

#include "execute/stub_world.hpp"

namespace cobeq::search {
namespace {

/// The position of the host variable that a null cannot be assigned to: the last that could be one.
size_t refusingNull(const program::Request& request) {
  size_t last = 0;
  for (size_t at = 0; at < request.parameters.size(); ++at) {
    const program::Parameter& parameter = request.parameters[at];
    if (parameter.place && !parameter.indicator && !parameter.unsaid &&
        parameter.repeatedKeys.empty())
      last = at;
  }
  return last;
}

/// A file's record holds its key, and an item of a queue is not empty.
uint32_t leastLengthOf(const program::Request& request, std::span<const machine::Held> sent) {
  const auto key = std::ranges::find(request.parameters, "RIDFLD", &program::Parameter::key);
  if (key != request.parameters.end())
    return std::max(sent[key - request.parameters.begin()].size, 1U);
  return request.command->iterates && request.command->service == program::Service::Cics ? 1 : 0;
}

machine::Tracked lesserOf(const machine::Tracked& a, const machine::Tracked& b) {
  return choose(less(b, a), b, a);
}

machine::Tracked greaterOf(const machine::Tracked& a, const machine::Tracked& b) {
  return choose(less(a, b), b, a);
}

/// One character more than its host variable holds.
machine::Held lengthened(machine::Machine& machine, const machine::Held& text) {
  const auto letter = static_cast<char>(machine.decision().program->dialect().codePage.of('X'));
  const machine::Held longer{machine.hold(storage::Bytes(text.size + 1, letter)), text.size + 1};
  machine.copyHeld(longer.offset, text.offset, text.size);
  return longer;
}

}  // namespace

void StubWorld::fitStatus(const Asking& asking, machine::Response& response) const {
  const program::Status& status = *response.status;
  if (asking.room.whenCut == nullptr || !status.hasData()) return;
  const bool isCut = status.yield == program::Yield::Cut;
  // Files take a record's key from their own definition, so one byte of room is enough for some.
  const uint32_t least = std::min(leastLengthOf(asking.request, asking.sent), 1U);
  if (isCut ? status.name == asking.room.whenCut->name
            : !asking.machine.choose(less(asking.room.size, least))) {
    return;
  }
  const std::vector<program::Status>& statuses = decision_.ports->all[asking.wiring.port].statuses;
  const auto cut = std::ranges::find(statuses, asking.room.whenCut->name, &program::Status::name);
  response = {&*cut, cut - statuses.begin()};
}

void StubWorld::addField(const Asking& asking, size_t at, uint32_t member,
                         machine::Response& response) {
  const program::Parameter& parameter = asking.request.parameters[at];
  const analysis::Carried carried =
      decision_.ports->all[asking.wiring.port].receives[member].carried;
  const bool isKept = parameter.unsaid == program::Unsaid::Kept;
  if (carried == analysis::Carried::Never ||
      (carried == analysis::Carried::WithTrouble && response.status->isPlain()) ||
      (isKept && asking.takesFirstInput)) {
    return;
  }
  machine::Delivery delivery{member};
  if (parameter.choices.empty()) {
    const ParcelId id = asking.supply.values[member];
    delivery.bytes = unpack(asking.machine, id, asking.row, asking.wiring.receiveLayouts[at]);
    const Parcel& parcel = replyVariables_.parcels[id];
    if (isKept)
      delivery.isNull = less(choice(space_.slots()[parcel.slots.first].first, asking.row), 0);
  } else {
    const machine::Tracked picked =
        choice(asking.supply.picks[member], asking.row) - (isKept ? 1 : 0);
    machine::Tracked byte = static_cast<uint8_t>(parameter.choices.front());
    for (size_t other = 1; other < parameter.choices.size(); ++other) {
      byte = choose(equal(picked, other), static_cast<uint8_t>(parameter.choices[other]), byte);
    }
    delivery.bytes = {asking.machine.hold(" "), 1, 0};
    asking.machine.putByte(machine::spareRegion, delivery.bytes.offset, byte);
    if (isKept) delivery.isNull = less(picked, 0);
  }
  response.deliveries.push_back(std::move(delivery));
}

void StubWorld::addValue(const Asking& asking, size_t at, uint32_t member,
                         machine::Response& response) {
  const analysis::Port& port = decision_.ports->all[asking.wiring.port];
  const ParcelId id = asking.supply.values[member];
  const Parcel& parcel = replyVariables_.parcels[id];
  if (parcel.views.empty()) return;
  machine::Delivery whole{member, 0,
                          unpack(asking.machine, id, asking.row, asking.wiring.receiveLayouts[at])};
  if (port.receives[member].isPatch)
    return patch(asking.machine, parcel, asking.row, whole, response.deliveries);
  if (port.truncated == at && (response.status->warnings >> program::truncationWarning & 1) != 0) {
    whole.bytes = lengthened(asking.machine, whole.bytes);
  } else if (parcel.flag && asking.request.parameters[at].indicator) {
    whole.isNull = equal(choice(*parcel.flag, asking.row), 1);
  }
  response.deliveries.push_back(std::move(whole));
}

/// Data that comes with a success fits its room, and data that was cut did not.
void StubWorld::measure(const Asking& asking, machine::Response& response) {
  const size_t at = measuredParameter(asking.request) - asking.request.parameters.data();
  const auto data = std::ranges::find_if(response.deliveries, [&](const machine::Delivery& one) {
    return asking.wiring.receives[at] == one.member;
  });
  if (data == response.deliveries.end()) return;
  const std::optional<uint32_t>& variable = asking.supply.length;
  const machine::Tracked wanted = !variable ? machine::Tracked(data->bytes.size)
                                            : greaterOf(choice(*variable, asking.row),
                                                        leastLengthOf(asking.request, asking.sent));
  const machine::Tracked length =
      response.status->yield == program::Yield::Cut
          ? greaterOf(wanted, asking.room.size + 1)
          : lesserOf(wanted, lesserOf(data->bytes.size, asking.room.size));
  data->bytes.size = std::min<Integer>(length.value, data->bytes.size).toInt64();
  response.length = length;
}

void StubWorld::addValues(const Asking& asking, machine::Response& response) {
  const std::vector<program::Parameter>& parameters = asking.request.parameters;
  const program::Status& status = *response.status;
  const size_t filled = status.yield == program::Yield::Partial ? refusingNull(asking.request)
                        : status.hasData()                      ? parameters.size()
                                                                : 0;

  for (size_t at = 0; at < parameters.size(); ++at) {
    const std::optional<uint32_t> member = asking.wiring.receives[at];
    if (member && parameters[at].unsaid) {
      addField(asking, at, *member, response);
    } else if (member && at < filled) {
      addValue(asking, at, *member, response);
    }
  }
  if (!asking.wiring.access)
    repeatKeys(asking.machine, asking.id, asking.sent, response.deliveries);
  if (asking.room.whenCut != nullptr) measure(asking, response);
}

}  // namespace cobeq::search

#include "execute/stub_world.hpp"

#include <algorithm>
#include <bit>

namespace cobeq::search {

using machine::Held;
using machine::Tracked;

void StubWorld::start(machine::Machine& machine) {
  listener_ = nullptr;
  hasUsedTerminal_ = false;
  unpacked_.clear();
  slotsUsed_.clear();
  exchanges_.clear();
  rowsLeft_.clear();
  pinnedRecords_.clear();
  offered_.assign(replyVariables_.files.size(), 0);
  if (!replyVariables_.isEmpty && fixed_ == nullptr) machine.connect(*this);
}

void StubWorld::load(machine::Machine& machine, const Input& input) {
  input_ = &input;
  variables_ = nullptr;
  if (fixed_ != nullptr) {
    loadFixed(machine, *fixed_);
    return start(machine);
  }
  machine.reset();
  for (const Slot& slot : space_.interfaceSlots()) put(machine, slot, &input[slot.first]);
  start(machine);
}

void StubWorld::load(machine::Machine& machine, solver::Terms* terms,
                     const std::vector<Tracked>& variables) {
  variables_ = &variables;
  machine.reset(terms);
  for (const Slot& slot : space_.interfaceSlots()) put(machine, slot, &variables[slot.first]);
  start(machine);
}

Tracked StubWorld::choice(uint32_t variable) {
  slotsUsed_.push_back(space_.variable(variable).group);
  return variables_ != nullptr ? (*variables_)[variable] : Tracked((*input_)[variable]);
}

Held StubWorld::unpack(machine::Machine& machine, ParcelId id, std::span<const uint32_t> layouts) {
  const Parcel& parcel = replyVariables_.parcels[id];
  uint32_t layout = 0;
  if (parcel.layout) {
    layout = variables_ != nullptr ? (*variables_)[*parcel.layout].value.toInt64()
                                   : (*input_)[*parcel.layout];
  }
  if (!layouts.empty() && std::ranges::count(layouts, layout) == 0)
    layout = std::min<uint32_t>(layouts.front(), parcel.views.size() - 1);
  const Parcel::View& view = parcel.views[layout];
  Held held{machine.hold(view.image), static_cast<uint32_t>(view.image.size()), layout};
  if (parcel.length)
    held.size = std::min<int64_t>(held.size, choice(*parcel.length).value.toInt64());
  for (const uint32_t index : view.slots) {
    const Slot& slot = space_.slots()[index];
    variables_ != nullptr ? put(machine, slot, &(*variables_)[slot.first], held.offset)
                          : put(machine, slot, &(*input_)[slot.first], held.offset);
  }
  slotsUsed_.insert(slotsUsed_.end(), view.slots.begin(), view.slots.end());
  unpacked_.push_back({id, held});
  return held;
}

machine::Stock StubWorld::stock(machine::Machine& machine, program::FileId file) {
  const FileSupply& supply = replyVariables_.files[file];
  machine::Stock stock;
  if (const auto& extract = replyVariables_.extracts.files[file]) {
    for (const analysis::Buffer& record : *extract)
      stock.records.push_back({machine.hold(record.bytes),
                               static_cast<uint32_t>(record.bytes.size()), record.layout,
                               record.number});
    for (const Held& record : stock.records) pinnedRecords_.emplace_back(file, record);
    stock.count = extract->size();
  }
  if (!supply.count) return stock;
  stock.count = choice(*supply.count);
  for (size_t at = 0; stock.count.value > static_cast<int64_t>(at); ++at) {
    stock.records.push_back(
        unpack(machine, supply.records[std::min(at, supply.records.size() - 1)]));
    stock.records.back().number = at + 1;
  }
  return stock;
}

std::optional<machine::Offer> StubWorld::offer(machine::Machine& machine, program::FileId file) {
  const std::vector<ParcelId>& offers = replyVariables_.files[file].offers;
  const uint32_t row = offered_[file.index]++;
  if (row >= offers.size()) return std::nullopt;
  machine::Offer offer{unpack(machine, offers[row]),
                       equal(choice(replyVariables_.parcels[offers[row]].flag.value_or(0)), 1)};
  offer.record.number = 91 + row;
  return offer;
}

std::optional<Tracked> StubWorld::lengthOf(uint32_t offset) const {
  const auto found = std::ranges::lower_bound(unpacked_, offset, {},
                                              [](const Unpacked& one) { return one.held.offset; });
  if (variables_ == nullptr || found == unpacked_.end() || found->held.offset != offset) return {};
  const std::optional<uint32_t>& length = replyVariables_.parcels[found->parcel].length;
  return length ? std::optional((*variables_)[*length]) : std::nullopt;
}

void StubWorld::patch(machine::Machine& machine, const Parcel& parcel,
                      const machine::Delivery& whole, std::vector<machine::Delivery>& deliveries) {
  const bool hasAll = parcel.flag && machine.choose(equal(choice(*parcel.flag), 1));
  const analysis::Shape& shape = decision_.ports->shapes[parcel.shape];
  for (const analysis::Part& part : shape.layouts[whole.bytes.layout.value_or(0)].parts) {
    if ((part.isOptional && !hasAll) || (part.isFiller && !part.isExamined)) continue;
    deliveries.push_back(
        {whole.member,
         part.field.offset,
         {whole.bytes.offset + part.field.offset, part.field.size, whole.bytes.layout}});
  }
}

void StubWorld::note(const machine::Machine& machine, program::RequestId request,
                     const program::Status& status, std::span<const Held> sent) {
  Exchange exchange{request, status.kind == program::StatusKind::Success};
  const std::vector<program::Parameter>& parameters =
      requestOf(*decision_.program, request).parameters;
  for (size_t at = 0; at < std::min(parameters.size(), sent.size()); ++at) {
    if (parameters[at].key != "RESOURCE") continue;
    exchange.subject = std::hash<storage::ByteView>()(machine.bytesOf(
        {.region = machine::spareRegion, .offset = sent[at].offset, .size = sent[at].size}));
  }
  exchanges_.push_back(exchange);
}

machine::Response StubWorld::respond(machine::Machine& machine, program::RequestId request,
                                     uint32_t occurrence, std::span<const Held> sent,
                                     const machine::Room& room) {
  const analysis::Wiring& wiring = decision_.ports->wiring[request];
  const program::Request& asked = requestOf(*decision_.program, request);
  const program::Status& unsaid = program::defaultStatus(*asked.command);
  const program::Command& command = *asked.command;
  const bool takesFirstInput =
      replyVariables_.startsOnInput && !hasUsedTerminal_ && !command.writesTerminal;
  hasUsedTerminal_ = hasUsedTerminal_ || command.readsTerminal || command.writesTerminal;
  if (!wiring.port) return {&unsaid};
  if (occurrence >= replyVariables_.ports[wiring.port].statuses.size()) {
    machine::Response response{&unsaid};
    answerFromExtract(machine, request, sent, response);
    note(machine, request, *response.status, sent);
    return response;
  }
  const analysis::Port& port = decision_.ports->all[wiring.port];
  const PortSupply& supply = replyVariables_.ports[wiring.port];
  machine::Response response{.choice = choice(supply.statuses[occurrence])};
  response.status = &port.statuses[response.choice.value.toInt64()];
  // The rows decide what is found, and only a failure of the database itself is left to choose.
  const bool fails =
      response.status->kind == program::StatusKind::Failure && response.status->name != "-811";
  if (!fails && answerFromExtract(machine, request, sent, response)) {
    note(machine, request, *response.status, sent);
    if (listener_) listener_(asked.at, occurrence, response.status - port.statuses.data());
    return response;
  }
  const Asking asking{machine, request, asked, wiring, occurrence, sent, room, takesFirstInput};
  fitStatus(asking, response);
  note(machine, request, *response.status, sent);
  if (listener_) listener_(asked.at, occurrence, response.choice);
  addValues(asking, response);
  return response;
}

analysis::Staged StubWorld::staged(const machine::Machine& machine) const {
  analysis::Staged staged = machine.staged();
  for (const program::FileId file : staged.files.ids()) {
    const analysis::FilePort& port = decision_.ports->files[file];
    if (!replyVariables_.extracts.files[file] || port.isScanned || port.output || fixed_ != nullptr)
      continue;
    std::set<std::pair<storage::ByteView, uint64_t>> found;
    for (const machine::Arrival& arrival : machine.arrivals()) {
      const auto record = std::ranges::lower_bound(
          pinnedRecords_, arrival.offset, {}, [](const auto& one) { return one.second.offset; });
      if (record == pinnedRecords_.end() || record->first != file ||
          record->second.offset != arrival.offset)
        continue;
      found.emplace(machine.bytesOf({.region = machine::spareRegion,
                                     .offset = arrival.offset,
                                     .size = record->second.size}),
                    record->second.number);
    }
    std::erase_if(staged.files[file], [&](const analysis::Buffer& record) {
      return !found.contains({record.bytes, record.number});
    });
  }
  return staged;
}

bool StubWorld::fitLayouts(const machine::Machine& machine,
                           const std::vector<program::InstructionId>& path, Input& input) const {
  std::vector<std::pair<uint64_t, const Unpacked*>> arrivals;
  for (const machine::Arrival& arrival : machine.arrivals()) {
    const auto after = std::ranges::upper_bound(
        unpacked_, arrival.offset, {}, [](const Unpacked& one) { return one.held.offset; });
    if (after == unpacked_.begin() || !replyVariables_.parcels[after[-1].parcel].layout) continue;
    if (arrivals.empty() || arrivals.back().second != &after[-1])
      arrivals.emplace_back(arrival.step, &after[-1]);
  }
  bool changed = false;
  std::vector<ParcelId> seen;
  for (auto arrival = arrivals.begin(); arrival != arrivals.end(); ++arrival) {
    const Parcel& parcel = replyVariables_.parcels[arrival->second->parcel];
    if (std::ranges::count(seen, arrival->second->parcel) > 0) continue;
    const auto next = std::find_if(arrival + 1, arrivals.end(), [&](const auto& other) {
      return replyVariables_.parcels[other.second->parcel].shape == parcel.shape;
    });
    const auto& votes = replyVariables_.votes[parcel.shape];
    uint64_t layouts = ~uint64_t{0};
    const uint64_t end =
        std::min<uint64_t>(next == arrivals.end() ? path.size() : next->first, path.size());
    for (uint64_t step = arrival->first; step < end; ++step) {
      const auto vote = votes.find(path[step].index);
      if (vote != votes.end() && (layouts & vote->second) != 0) layouts &= vote->second;
    }
    if (layouts != ~uint64_t{0}) seen.push_back(arrival->second->parcel);
    int64_t& layout = input[parcel.layout.value_or(0)];
    if ((layouts >> layout & 1) != 0) continue;
    layout = std::countr_zero(layouts);
    changed = true;
  }
  return changed;
}

}  // namespace cobeq::search

#include "execute/stub_world.hpp"

#include <algorithm>
#include <bit>

namespace cobeq::search {

using machine::Held;
using machine::Tracked;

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
  if (!supply.records) return stock;
  const StreamId stream = replyVariables_.parcels[supply.records].stream;
  stock.count = choice(replyVariables_.streams[stream].count.variable, 0);
  taken_[stream].rows = stock.count.value.toInt64();
  KeyOrder order;
  for (uint32_t row = 0; stock.count.value > row; ++row) {
    Held& record = stock.records.emplace_back(unpack(machine, supply.records, row));
    record.number = row + 1;
    order.add(space_, replyVariables_.parcels[supply.records], record.layout.value_or(0),
              machine.bytesOf(
                  {.region = machine::spareRegion, .offset = record.offset, .size = record.size}),
              flaws_);
  }
  return stock;
}

std::optional<machine::Offer> StubWorld::offer(machine::Machine& machine, program::FileId file) {
  const ParcelId id = replyVariables_.files[file].offers;
  if (!id) return std::nullopt;
  const Parcel& parcel = replyVariables_.parcels[id];
  const uint32_t row = nextRow(machine, parcel.stream);
  // One that is not found is there to be solved for. A loop that tries many keys needs no more.
  const Stream& stream = replyVariables_.streams[parcel.stream];
  if (row > input_->countOf(stream) && row > input_->rowsSetIn(stream)) return std::nullopt;
  machine::Offer offer{unpack(machine, id, row), equal(choice(parcel.flag.value_or(0), row), 1)};
  offer.record.number = 91 + row;
  return offer;
}

std::optional<Tracked> StubWorld::lengthOf(uint32_t offset) {
  const auto found = std::ranges::lower_bound(unpacked_, offset, {},
                                              [](const Unpacked& one) { return one.held.offset; });
  if (!isVaried_ || found == unpacked_.end() || found->held.offset != offset) return {};
  const std::optional<uint32_t>& length = replyVariables_.parcels[found->parcel].length;
  return length ? std::optional(valueOf({found->row, *length})) : std::nullopt;
}

void StubWorld::patch(machine::Machine& machine, const Parcel& parcel, uint32_t row,
                      const machine::Delivery& whole, std::vector<machine::Delivery>& deliveries) {
  const bool hasAll = parcel.flag && machine.choose(equal(choice(*parcel.flag, row), 1));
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
  const analysis::Port& port = decision_.ports->all[wiring.port];
  const ReplySupply& supply = replyVariables_.replies[replyVariables_.replyOf[request]];
  const uint32_t row = nextRow(machine, supply.stream);
  machine::Response response{.choice = choice(supply.status, row)};
  response.status = &port.statuses[response.choice.value.toInt64()];
  const Asking asking{machine, request, asked, wiring, supply, row, sent, room, takesFirstInput};
  fitStatus(asking, response);
  if (!port.isOfTables) {
    note(machine, request, *response.status, sent);
    if (listener_) listener_(asked.at, occurrence, response.choice);
  }
  addValues(asking, response);
  return response;
}

void StubWorld::answered(program::RequestId request, uint32_t occurrence,
                         const machine::Response& response) {
  exchanges_.push_back({request, response.status->kind == program::StatusKind::Success});
  if (listener_) listener_(requestOf(*decision_.program, request).at, occurrence, response.choice);
}

const std::vector<analysis::Row>* StubWorld::extractOf(analysis::TableId table) {
  const auto& rows = replyVariables_.extracts.tables[table];
  return rows ? &*rows : nullptr;
}

Held StubWorld::plainCell(machine::Machine& machine, analysis::TableId table, uint32_t column,
                          uint32_t row) {
  const storage::ByteView image = imageOf(machine, replyVariables_.columns[table][column], 0, row);
  work_ += 10;
  return {machine.hold(image), static_cast<uint32_t>(image.size()), 0};
}

bool StubWorld::isValid(analysis::TableId table, const analysis::Row& row) {
  return flawsOf(decision_, space_, table, row).invalid == 0;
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
  std::set<Key> seen;
  for (auto arrival = arrivals.begin(); arrival != arrivals.end(); ++arrival) {
    const Parcel& parcel = replyVariables_.parcels[arrival->second->parcel];
    const Key key{arrival->second->row, parcel.layout.value_or(0)};
    if (seen.contains(key)) continue;
    const auto next = std::find_if(arrival + 1, arrivals.end(), [&](const auto& other) {
      return replyVariables_.parcels[other.second->parcel].shape == parcel.shape;
    });
    const auto& votes = replyVariables_.votes[parcel.shape];
    uint64_t layouts = ~uint64_t{0};
    const uint64_t end =
        std::min<uint64_t>(next == arrivals.end() ? path.size() : next->first, path.size());
    uint64_t firm = layouts;
    for (uint64_t step = arrival->first; step < end; ++step) {
      const auto found = votes.find(path[step].index);
      if (found == votes.end()) continue;
      const Vote& vote = found->second;
      if (vote.isFirm && (firm & vote.layouts) != 0) firm &= vote.layouts;
      if ((layouts & vote.layouts) != 0) layouts &= vote.layouts;
      if ((layouts & firm) == 0) layouts = firm;
    }
    if (layouts != ~uint64_t{0}) seen.insert(key);
    if ((layouts >> space_.valueOf(input, key) & 1) != 0) continue;
    space_.set(input, key, std::countr_zero(layouts));
    changed = true;
  }
  return changed;
}

}  // namespace cobeq::search

// From a tape to bytes: plain images with the input's own values put over them.
#include <algorithm>

#include "execute/stub_world.hpp"

namespace cobeq::search {
namespace {

using machine::Tracked;

/// A dialogue that asks so many times more than its tape has replies is going round in circles.
constexpr uint32_t spareReplies = 2;
/// Until some run has not ended, only the limit of steps says that a request is made too often.
constexpr uint32_t mostPrompts = 6;

}  // namespace

void StubWorld::start(machine::Machine& machine) {
  listener_ = nullptr;
  hasUsedTerminal_ = hasStarved_ = false;
  unpacked_.clear();
  choices_.clear();
  asks_.clear();
  exchanges_.clear();

  pinnedRecords_.clear();
  if (taken_.empty()) taken_ = decltype(taken_)(replyVariables_.streams.size());
  std::ranges::fill(taken_, Taken());
  if (!replyVariables_.isEmpty && fixed_ == nullptr) machine.connect(*this);
}

void StubWorld::load(machine::Machine& machine, const Input& input, Symbols* symbols,
                     bool isVaried) {
  input_ = &input;
  symbols_ = symbols;
  isVaried_ = isVaried && symbols != nullptr;
  tails_ = nullptr;
  flaws_ = {};
  work_ = 20 + replyVariables_.streams.size() / 16;
  if (symbols != nullptr) {
    machine.reset(&symbols->terms, [symbols](uint32_t number) { return (*symbols)[number]; });
  } else if (fixed_ != nullptr) {
    loadFixed(machine, *fixed_);
    work_ += fixed_->earlierSteps + (fixed_->earlier.size() + 1) * (20 + fixed_->start.size());
    return start(machine);
  } else {
    machine.reset();
  }
  putInterface(machine);
  start(machine);
}

void StubWorld::loadAndEnd(machine::Machine& machine, Input& input, const Tails& tails) {
  load(machine, input);
  tails_ = &tails;
  ended_ = &input;
}

void StubWorld::loadNext(machine::Machine& machine, const Input& input, bool isVaried) {
  input_ = &input;
  isVaried_ = isVaried && symbols_ != nullptr;
  work_ = 20;
  for (const StreamId id : taken_.ids()) {
    if (replyVariables_.streams[id].kind != StreamKind::Offers) taken_[id] = {};
  }
  putInterface(machine);
}

void StubWorld::putSlot(machine::Machine& machine, SlotAt at, uint32_t base) {
  const Slot& slot = *at.slot;
  space_.read(*input_, at, values_);
  work_ += 6 + slot.count / 8;
  if (!isVaried_) {
    Flaw flaw = flawOf(decision_.program->dialect().codePage, slot, values_);
    if (flaw == Flaw::None && isLateDay(slot, values_[0])) {
      flaw = flawOfDay(space_, slot, values_[0], [&](const Slot& part) {
        return space_.valueOf(*input_, {at.row, part.first});
      });
    }
    flaws_.add(slot, flaw);
  }
  const auto first = isVaried_ ? symbols_->declare(at, values_) : std::nullopt;
  if (!first) return put(machine, slot, values_.data(), base);
  work_ += 12 + slot.count / 4;
  if (slot.kind == SlotKind::Text) {
    const storage::Bytes bytes(values_.begin(), values_.end());
    return machine.putLazily(slot.span.region, base + slot.span.offset, bytes, *first);
  }
  std::array<Tracked, 3> own;
  for (uint32_t offset = 0; offset < slot.count; ++offset)
    own.at(offset) = (*symbols_)[*first + offset];
  put(machine, slot, own.data(), base);
}

void StubWorld::putInterface(machine::Machine& machine) {
  const std::span<const Slot> slots = space_.interfaceSlots();
  if (isVaried_) {
    for (const Slot& slot : slots) putSlot(machine, {&slot}, 0);
    return;
  }
  if (!plainInterface_) {
    std::vector<analysis::Assignment>& all = plainInterface_.emplace();
    for (const Slot& slot : slots) {
      put(machine, slot, space_.plainOf({&slot}).data());
      const Span span = slot.kind == SlotKind::Clock
                            ? Span{machine::clockRegion, 0, machine::clockSize}
                            : slot.span;
      if (all.empty() || all.back().region != span.region ||
          all.back().offset + all.back().bytes.size() != span.offset)
        all.push_back({span.region, span.offset});
      all.back().bytes +=
          machine.bytesOf({.region = span.region,
                           .offset = span.offset,
                           .size = slot.kind == SlotKind::Text ? slot.count : span.size});
    }
  }
  for (const analysis::Assignment& plain : *plainInterface_) {
    machine.put(plain.region, plain.offset, plain.bytes);
    work_ += 2 + plain.bytes.size() / 128;
  }
  const Slot* last = nullptr;
  const uint32_t variables = slots.empty() ? 0 : slots.back().first + slots.back().count;
  for (const Setting& setting : input_->within({}, variables)) {
    const Slot* slot = &space_.slotOf(setting.key.variable);
    if (std::exchange(last, slot) != slot) putSlot(machine, {slot}, 0);
  }
}

storage::ByteView StubWorld::imageOf(machine::Machine& machine, ParcelId id, uint32_t layout,
                                     uint32_t row) {
  row %= Space::plainRows;
  const auto [place, isNew] =
      images_.try_emplace(uint64_t{id.index} << 32 | uint64_t{layout} << 16 | row);
  storage::Bytes& image = place->second;
  if (!isNew) return image;
  const Parcel::View& view = replyVariables_.parcels[id].views[layout];
  image = view.blank;
  for (Slot slot : view.unexamined) {
    slot.row = slot.row.value_or(0) + row;
    image.replace(slot.span.offset, slot.span.size,
                  plainText(*decision_.program, space_.usage(), slot));
  }
  const uint32_t offset = machine.hold(image);
  for (const uint32_t index : view.slots) {
    const Slot& slot = space_.slots()[index];
    put(machine, slot, space_.plainOf({&slot, row}).data(), offset);
  }
  return image = machine.bytesOf({.region = machine::spareRegion,
                                  .offset = offset,
                                  .size = static_cast<uint32_t>(image.size())});
}

machine::Held StubWorld::unpack(machine::Machine& machine, ParcelId id, uint32_t row,
                                std::span<const uint32_t> layouts) {
  const Parcel& parcel = replyVariables_.parcels[id];
  uint32_t layout = parcel.layout ? space_.valueOf(*input_, {row, *parcel.layout}) : 0;
  if (!layouts.empty() && std::ranges::count(layouts, layout) == 0)
    layout = std::min<uint32_t>(layouts.front(), parcel.views.size() - 1);
  const Parcel::View& view = parcel.views[layout];
  const storage::ByteView image = imageOf(machine, id, layout, row);
  machine::Held held{machine.hold(image), static_cast<uint32_t>(image.size()), layout};
  work_ += 20 + image.size() / 64;
  if (parcel.length)
    held.size = std::min<int64_t>(held.size, choice(*parcel.length, row).value.toInt64());
  unpacked_.push_back({id, row, held});
  if (isVaried_) {
    for (const uint32_t index : view.slots)
      putSlot(machine, {&space_.slots()[index], row}, held.offset);
    return held;
  }
  uint32_t last = UINT32_MAX;
  for (const Setting& setting : input_->rowOf(replyVariables_.streams[parcel.stream], row)) {
    const uint32_t index = space_.variable(setting.key.variable).group;
    if (std::exchange(last, index) != index && std::ranges::binary_search(view.slots, index))
      putSlot(machine, {&space_.slots()[index], row}, held.offset);
  }
  return held;
}

Tracked StubWorld::valueOf(Key key) {
  if (!isVaried_) return space_.valueOf(*input_, key);
  const SlotAt at{&space_.slotOf(key.variable), key.row};
  space_.read(*input_, at, values_);
  const uint32_t offset = key.variable - at.slot->first;
  const auto first = symbols_->declare(at, values_);
  return first ? (*symbols_)[*first + offset] : values_[offset];
}

Tracked StubWorld::choice(uint32_t variable, uint32_t row) {
  choices_.push_back({row, variable});
  return valueOf({row, variable});
}

std::vector<Tracked> StubWorld::valuesOf(uint32_t variable) {
  constexpr size_t most = 8;
  const Slot& own = space_.slotOf(variable);
  if (!own.row) return {valueOf({0, variable})};
  std::vector<Tracked> all;
  for (const Unpacked& one : unpacked_) {
    const Parcel& parcel = replyVariables_.parcels[one.parcel];
    if (parcel.slots.last <= own.kin) continue;
    for (const uint32_t index : parcel.views[one.held.layout.value_or(0)].slots) {
      const Slot& slot = space_.slots()[index];
      if (slot.kin == own.kin) all.push_back(valueOf({one.row, slot.first}));
    }
    if (all.size() >= most) break;
  }
  return all;
}

std::vector<SlotAt> StubWorld::slotsUsed() const {
  std::vector<SlotAt> slots;
  for (const Slot& slot : space_.interfaceSlots()) slots.push_back({&slot});
  for (const Key key : choices_) slots.push_back({&space_.slotOf(key.variable), key.row});
  for (const Unpacked& one : unpacked_) {
    const Parcel& parcel = replyVariables_.parcels[one.parcel];
    for (const uint32_t index : parcel.views[one.held.layout.value_or(0)].slots)
      slots.push_back({&space_.slots()[index], one.row});
  }
  return slots;
}

void StubWorld::trim(Input& input) const {
  if (replyVariables_.isEmpty) return;
  input.eraseIf([&](const Setting& setting) {
    const StreamId stream = space_.slotOf(setting.key.variable).stream;
    return stream && setting.key.row >= taken_[stream].rows;
  });
}

std::vector<Ask> StubWorld::asks(const machine::Machine& machine) const {
  std::vector<Ask> asks = asks_;
  for (const machine::Arrival& arrival : machine.arrivals()) {
    const auto found = std::ranges::lower_bound(
        unpacked_, arrival.offset, {}, [](const Unpacked& one) { return one.held.offset; });
    if (found == unpacked_.end() || found->held.offset != arrival.offset) continue;
    const StreamId id = replyVariables_.parcels[found->parcel].stream;
    if (replyVariables_.streams[id].kind == StreamKind::Records)
      asks.push_back({id, found->row, static_cast<uint32_t>(arrival.step)});
  }
  return asks;
}

std::vector<StreamId> StubWorld::endlessStreams() const {
  std::vector<StreamId> endless;
  for (const StreamId id : taken_.ids()) {
    const Stream& stream = replyVariables_.streams[id];
    if (stream.kind == StreamKind::Replies && stream.end - stream.first > 1 &&
        taken_[id].rows > mostPrompts / 2)
      endless.push_back(id);
  }
  return endless;
}

void StubWorld::starve(machine::Machine& machine) {
  hasStarved_ = true;
  machine.abandon("it goes on asking for input");
}

void StubWorld::addTail(machine::Machine& machine, StreamId id, uint32_t row) {
  const Stream& stream = replyVariables_.streams[id];
  if (row >= ended_->rowsSetIn(stream)) {
    const std::span<const Tails::Tail> tails = tails_->of(id);
    const uint32_t turn = taken_[id].tails++;
    if (turn >= tails.size() + spareReplies) starve(machine);
    if (turn < tails.size())
      ended_->replace({row, stream.first}, stream.end - stream.first, tails[turn].reply);
  }
  ended_->set(stream.count, row + 1);
}

uint32_t StubWorld::nextRow(machine::Machine& machine, StreamId id) {
  const Stream& stream = replyVariables_.streams[id];
  const uint32_t row = taken_[id].rows++;
  work_ += 15;
  if (stream.kind == StreamKind::Replies) {
    const std::optional<int64_t> count = input_->find(stream.count);
    if (tails_ != nullptr && tails_->isEndless(id)) {
      if (row >= count.value_or(0)) addTail(machine, id, row);
    } else if (count ? row >= *count + spareReplies
                     : tails_ != nullptr && tails_->isDialogue() && stream.isTerminal &&
                           row >= mostPrompts) {
      starve(machine);
    }
  }
  asks_.push_back({id, row, static_cast<uint32_t>(machine.outcome().steps - 1)});
  return row;
}

}  // namespace cobeq::search

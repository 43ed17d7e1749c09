#include "input/symbols.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

uint64_t wordOf(Key key) { return uint64_t{key.row} << 32 | key.variable; }

}  // namespace

void Symbols::clear() {
  terms.clear();
  firsts_.clear();
  entries_.clear();
  keys_.clear();
  groups_.clear();
}

std::optional<uint32_t> Symbols::declare(SlotAt at, std::span<const int64_t> values) {
  const auto [place, isNew] = firsts_.try_emplace(wordOf(at.key()), entries_.size());
  for (uint32_t offset = 0; offset < values.size(); ++offset) {
    if (isNew) entries_.push_back({at.key(offset), values[offset]});
    if (entries_[place->second + offset].value != values[offset]) return std::nullopt;
  }
  return place->second;
}

machine::Tracked Symbols::operator[](uint32_t number) {
  Entry& entry = entries_[number];
  if (entry.term) return {terms, entry.term};
  solver::Variable variable = space_.variable(entry.key.variable);
  if (variable.low == variable.high) return entry.value;
  const Slot& slot = space_.slotOf(entry.key.variable);
  uint32_t& group = entries_[number - (entry.key.variable - slot.first)].group;
  if (group == UINT32_MAX) {
    group = groups_.size();
    groups_.push_back({&slot, entry.key.row});
  }
  variable.group = group;
  entry.term = terms.variable(variable, entry.value, wordOf(entry.key));
  keys_.add(entry.key);
  return {terms, entry.term};
}

std::vector<SlotAt> Symbols::slotsOf(const solver::Groups& groups) const {
  std::vector<SlotAt> slots;
  for (size_t at = 0; at < groups_.size(); ++at) {
    if (groups[at % groups.size()]) slots.push_back(groups_[at]);
  }
  return slots;
}

}  // namespace cobeq::search

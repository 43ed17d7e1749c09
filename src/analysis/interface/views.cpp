#include "interface/views.hpp"

#include <algorithm>
#include <tuple>

namespace cobeq::analysis {

using namespace program;

namespace {

constexpr uint32_t bufferBytes = 64;
constexpr uint32_t wholeRecordBufferBytes = 16;

}  // namespace

bool isWithin(const Program& program, ItemId item, ItemId group) {
  while (item && item != group) item = program.items[item].parent;
  return static_cast<bool>(item);
}

bool isDisplay(const Program& program, ItemId id) {
  const Item& item = program.items[id];
  if (item.children.empty()) return program.formats[item.format].usage == storage::Usage::Display;
  return std::ranges::all_of(item.children,
                             [&](ItemId child) { return isDisplay(program, child); });
}

Views::Views(const Program& program, const Usage& usage, const std::vector<ItemId>& preferred)
    : program_(program),
      usage_(usage),
      preferred_(program.items.size()),
      scores_(program.items.size()),
      children_(program.items.size()) {
  for (const ItemId item : preferred) preferred_[item] = true;
}

bool Views::isOpaque(ItemId id) const {
  const Item& item = program_.items[id];
  if (preferred_[id] || program_.formats[item.format].category != storage::Category::Alphanumeric) {
    return false;
  }
  if (item.occurs) {
    return item.size == 1 && !usage_.isNamed(id) && item.occurs->maximum >= wholeRecordBufferBytes;
  }
  const bool isRecord = item.size == program_.regions[item.region].size;
  return item.size >= (isRecord ? wholeRecordBufferBytes : bufferBytes);
}

Views::Score Views::scoreOf(ItemId id) {
  if (const std::optional<Score>& known = scores_[id]) return *known;
  const Item& item = program_.items[id];
  const storage::Format& format = program_.formats[item.format];
  Score score{.preferred = preferred_[id]};
  if (!item.children.empty() || isOpaque(id)) {
    score.mentions = usage_.isNamed(id) ? 1 : 0;
  } else if (usage_.isNamed(id) ||
             (!item.name.empty() && usage_.isSeenAsItem({item.region, item.offset, item.size}))) {
    score.used = 1;
    score.usedByName = usage_.isNamed(id) ? 1 : 0;
    score.usedNumbers = format.isNumeric() ? 1 : 0;
    score.usedBinary = format.usage != storage::Usage::Display ? 1 : 0;
    score.usedBytes = item.size;
  }
  if (item.children.empty() && (!item.name.empty() || score.used > 0)) {
    score.named = 1;
    score.namedBytes = item.size;
  }
  uint32_t lastOffset = UINT32_MAX;
  for (const ItemId child : childrenOf(id)) {
    if (std::exchange(lastOffset, program_.items[child].offset) == program_.items[child].offset) {
      continue;
    }
    const Score inner = scoreOf(child);
    score.preferred += inner.preferred;
    score.used += inner.used;
    score.usedByName += inner.usedByName;
    score.usedNumbers += inner.usedNumbers;
    score.usedBinary += inner.usedBinary;
    score.mentions += inner.mentions;
    score.named += inner.named;
    score.usedBytes += inner.usedBytes;
    score.namedBytes += inner.namedBytes;
  }
  if (item.occurs) {
    score.usedBytes *= item.occurs->maximum;
    score.namedBytes *= item.occurs->maximum;
  }
  return scores_[id].emplace(score);
}

void Views::sortViews(std::vector<ItemId>::iterator first, std::vector<ItemId>::iterator last) {
  if (last - first < 2) return;
  uint64_t mostUsed = 0;
  for (auto view = first; view != last; ++view) {
    mostUsed = std::max(mostUsed, scoreOf(*view).usedBytes);
  }
  const auto rank = [&](ItemId view) {
    const Score score = scoreOf(view);
    const bool isUsed = score.used > 0;
    // A view that picks one part out of FILLER would leave the rest without good keys.
    const bool namesAll = isUsed && score.namedBytes >= mostUsed;
    return std::tuple(score.preferred, isUsed, score.usedBinary > 0, namesAll, score.used,
                      score.usedByName > 0, isUsed ? score.named : 0, score.usedNumbers,
                      score.mentions > 0);
  };
  std::stable_sort(first, last, [&](ItemId a, ItemId b) { return rank(a) > rank(b); });
}

const std::vector<ItemId>& Views::childrenOf(ItemId group) {
  std::vector<ItemId>& children = children_[group];
  if (!children.empty()) return children;
  children = program_.items[group].children;
  for (auto first = children.begin(); first != children.end();) {
    const auto last = std::find_if(first + 1, children.end(),
                                   [&](ItemId item) { return !program_.items[item].redefines; });
    sortViews(first, last);
    first = last;
  }
  return children;
}

std::vector<ItemId> Views::recordsOf(RegionId region) {
  std::vector<ItemId> records = program_.regions[region].records;
  sortViews(records.begin(), records.end());
  return records;
}

}  // namespace cobeq::analysis

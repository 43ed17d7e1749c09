#include "cobeq/analysis/bit_sets.hpp"

#include <algorithm>
#include <bit>

namespace cobeq::analysis {
namespace {

constexpr size_t recalledOperations = 4096;

uint64_t pairOf(Set lower, Set upper) { return lower | uint64_t{upper} << 32; }

/// The bits of a leaf that starts at `start` which lie in `span`.
uint64_t maskOf(Span span, uint64_t start) {
  if (std::max(span.from, start) >= std::min(span.to, start + 64)) return 0;
  const uint64_t below = std::max(span.from, start) - start;
  const uint64_t above = start + 64 - std::min(span.to, start + 64);
  return (~uint64_t{0} << below) & (~uint64_t{0} >> above);
}

}  // namespace

BitSets::BitSets(uint64_t universe) : nodes_{0, pairOf(full, full)} {
  while (widthAt(height_) < universe) ++height_;
  if (height_ >= 2) recalled_.resize(recalledOperations);
}

Set BitSets::make(uint64_t node, int height) {
  if (node == 0) return 0;
  if (node == (height == 0 ? bits(full) : nodes_[full])) return full;
  nodes_.push_back(node);
  return static_cast<Set>(nodes_.size() - 1);
}

Set BitSets::build(std::span<const Span> spans, uint64_t start, int height) {
  const uint64_t end = start + widthAt(height);
  while (!spans.empty() && spans.front().to <= start) spans = spans.subspan(1);
  if (spans.empty() || spans.front().from >= end) return 0;
  if (spans.front().from <= start && spans.front().to >= end) return full;
  if (height == 0) {
    uint64_t members = 0;
    for (const Span span : spans) members |= maskOf(span, start);
    return make(members, 0);
  }
  const uint64_t middle = start + widthAt(height - 1);
  const size_t inLower = std::ranges::lower_bound(spans, middle, {}, &Span::from) - spans.begin();
  const Set low = build(spans.first(inLower), start, height - 1);
  const Set high = build(spans.subspan(std::max<size_t>(inLower, 1) - 1), middle, height - 1);
  return make(pairOf(low, high), height);
}

Set BitSets::combine(Operator how, Set a, Set b, int height) {
  if (how == Operator::Subtract) {
    if (a == 0 || b == 0) return a;
    if (a == b || b == full) return 0;
  } else {
    const Set neutral = how == Operator::Unite ? 0 : full;
    if (a == b || b == neutral || a == full - neutral) return a;
    if (a == neutral || b == full - neutral) return b;
  }
  if (height < 2) return combineParts(how, a, b, height);
  const size_t slot = (pairOf(a, b) * 0x9E3779B97F4A7C15 >> 32) % recalledOperations;
  const Recalled& last = recalled_[slot];
  if (last.a == a && last.b == b && last.how == how) return last.result;
  recalled_[slot] = {how, a, b, combineParts(how, a, b, height)};
  return recalled_[slot].result;
}

Set BitSets::combineParts(Operator how, Set a, Set b, int height) {
  uint64_t node = 0;
  if (height > 0) {
    const Set low = combine(how, lower(a), lower(b), height - 1);
    node = pairOf(low, combine(how, upper(a), upper(b), height - 1));
  } else if (how == Operator::Unite) {
    node = bits(a) | bits(b);
  } else {
    node = bits(a) & (how == Operator::Intersect ? bits(b) : ~bits(b));
  }
  if (a != full && node == nodes_[a]) return a;
  return node == nodes_[b] ? b : make(node, height);
}

bool BitSets::isSubset(Set a, Set b, int height) const {
  if (a == b || a == 0 || b == full) return true;
  if (b == 0 || a == full) return false;
  if (height == 0) return (bits(a) & ~bits(b)) == 0;
  return isSubset(lower(a), lower(b), height - 1) && isSubset(upper(a), upper(b), height - 1);
}

uint64_t BitSets::find(Set set, bool member, Span span, uint64_t start, int height) const {
  const uint64_t first = std::max(span.from, start);
  if (first >= std::min(span.to, start + widthAt(height))) return span.to;
  if (set <= full) return (set == full) == member ? first : span.to;
  if (height == 0) {
    const uint64_t found = (member ? bits(set) : ~bits(set)) & maskOf(span, start);
    return found == 0 ? span.to : start + std::countr_zero(found);
  }
  const uint64_t found = find(lower(set), member, span, start, height - 1);
  if (found < span.to) return found;
  return find(upper(set), member, span, start + widthAt(height - 1), height - 1);
}

std::vector<Span> BitSets::runs(Set set, Span span, bool ofMembers) const {
  std::vector<Span> found;
  while ((span.from = find(set, ofMembers, span, 0, height_)) < span.to) {
    found.push_back({span.from, find(set, !ofMembers, span, 0, height_)});
    span.from = found.back().to;
  }
  return found;
}

}  // namespace cobeq::analysis

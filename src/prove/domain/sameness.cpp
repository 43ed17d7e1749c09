// Whether two versions of storage hold the same bytes.
#include <algorithm>

#include "domain/memory.hpp"

namespace cobeq::prove {

NodeId Memory::areSame(Snapshot a, Snapshot b, Extent extent) {
  return areSame(read(a.memory, extent.begin, extent.size()), a.facts,
                 read(b.memory, extent.begin, extent.size()), b.facts);
}

/// A number is compared whole, as its bytes cannot be reasoned about.
NodeId Memory::areSame(const Pieces& a, Tree factsOfA, const Pieces& b, Tree factsOfB) {
  constexpr uint32_t longestPart = 15;
  const uint32_t size = sizeOf(a);
  NodeId all = nodes_.constant(1);
  for (uint32_t at = 0; at < size && !nodes_[all].values.is(0);) {
    budget_.spend(10 + a.size() + b.size());
    const Piece first = partOf(a, at, size - at).front();
    const Piece second = partOf(b, at, size - at).front();
    uint32_t length = std::min(first.size, second.size);
    if (first.content == second.content && first.offset == second.offset) {
      at += length;
      continue;
    }
    const Stored* number = wholeNumber(first) != nullptr ? wholeNumber(first) : wholeNumber(second);
    const bool splits = recentMerge(first) != nullptr || recentMerge(second) != nullptr;
    if (number != nullptr) {
      length = number->size;
    } else if (!splits) {
      length = std::min(length, longestPart);
    }
    const Operand left{partOf(a, at, length), factsOfA};
    const Operand right{partOf(b, at, length), factsOfB};
    all = nodes_.both(all, arePartsSame(left, right, number != nullptr ? number->view : View()));
    at += length;
  }
  return all;
}

const Memory::Stored* Memory::wholeNumber(Piece piece) const {
  const auto* stored = std::get_if<Stored>(&contents_[piece.content.index]);
  return stored != nullptr && piece.size == stored->size ? stored : nullptr;
}

const Memory::Merged* Memory::recentMerge(Piece piece) const {
  if (!contents_.isOwn(piece.content.index)) return nullptr;
  return std::get_if<Merged>(&contents_[piece.content.index]);
}

/// Goes into the merges of the compared code, as one side of each is usually the same old bytes.
NodeId Memory::arePartsSame(const Operand& a, const Operand& b, View view) {
  const auto mergeOf = [&](const Operand& it) {
    return it.pieces.size() == 1 ? recentMerge(it.pieces.front()) : nullptr;
  };
  const Merged* split = mergeOf(a) != nullptr ? mergeOf(a) : mergeOf(b);
  if (split != nullptr) {
    const auto sideOf = [&](const Operand& it, bool first) {
      const Merged* merged = mergeOf(it);
      if (merged == nullptr || merged->selector != split->selector) return it;
      const Snapshot side = first ? merged->a : merged->b;
      return Operand{read(side.memory, it.pieces.front().offset, it.pieces.front().size),
                     side.facts};
    };
    std::array<NodeId, 2> same;
    for (const bool first : {true, false}) {
      const Operand left = sideOf(a, first);
      const Operand right = sideOf(b, first);
      same[first ? 0 : 1] = areSame(left.pieces, left.facts, right.pieces, right.facts);
    }
    return nodes_.make(Operator::Choose, split->selector, same[0], same[1]);
  }
  if (view.aspect == Aspect::Text && sizeOf(a.pieces) > longestText) return nodes_.unknownTruth();
  const auto valueOf = [&](const Operand& it, View how) {
    const NodeId node = look(it.pieces, how);
    const ValueSet& values = facts_.valuesOf(it.facts, node);
    return values.isSingle() ? nodes_.constant(values.low()) : node;
  };
  const NodeId left = valueOf(a, view);
  NodeId same = nodes_.make(Operator::Equal, left, valueOf(b, view));
  if (view.aspect == Aspect::Text) return same;
  same = nodes_.both(same, valueOf(a, view.as(Aspect::Preferred)));
  return nodes_.both(same, valueOf(b, view.as(Aspect::Preferred)));
}

}  // namespace cobeq::prove

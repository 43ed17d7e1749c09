// Texts: fitting, comparing and testing them, and INITIALIZE's fill.
#include <algorithm>
#include <bitset>

#include "interpret/scope.hpp"

namespace cobeq::prove {

Pieces fitted(Scope& scope, const Text& text, uint32_t size, bool justified) {
  if (!text.isKnown()) return {scope.memory.unknownBytes(size)};
  if (text.pieces.empty()) return {scope.memory.literal(text.pattern, size)};
  const uint32_t own = sizeOf(text.pieces);
  if (own >= size) return partOf(text.pieces, justified ? own - size : 0, size);
  const uint8_t& space = scope.program.dialect().codePage.fromAscii[' '];
  Pieces pieces = text.pieces;
  pieces.insert(justified ? pieces.begin() : pieces.end(),
                scope.memory.literal({reinterpret_cast<const char*>(&space), 1}, size - own));
  return pieces;
}

Text translated(Scope& scope, const Text& text, const std::array<uint8_t, 256>& table) {
  if (text.pieces.empty()) return {};
  std::vector<int64_t> key(table.begin(), table.end());
  for (const Piece& it : text.pieces) key.insert(key.end(), {it.content.index, it.offset, it.size});
  return {{scope.memory.derived(std::move(key), sizeOf(text.pieces))}};
}

Relation relateTexts(Scope& scope, const Text& left, const Text& right) {
  const uint32_t size = std::max(sizeOf(left.pieces), sizeOf(right.pieces));
  if (!left.isKnown() || !right.isKnown() || size == 0 || size > longestText) return {};
  const Pieces a = fitted(scope, left, size);
  const Pieces b = fitted(scope, right, size);
  const auto areDigits = [&](const Pieces& pieces) {
    return scope.valuesOf(scope.look(pieces, {Aspect::Validity})).is(1);
  };
  // Digits are in the order of their numbers, which are far easier to reason about.
  const bool asNumbers = size <= longestDigits &&
                         (scope.memory.areStoredDigits(a) || scope.memory.areStoredDigits(b)) &&
                         areDigits(a) && areDigits(b);
  const View view{asNumbers ? Aspect::Units : Aspect::Text};
  return {.operands = asNumbers ? Operands::Digits : Operands::Text,
          .left = scope.look(a, view),
          .right = scope.look(b, view),
          .size = size};
}

NodeId isNumeric(Scope& scope, const Text& text, const storage::Format* format) {
  constexpr uint32_t longest = 256;
  const Pieces& pieces = text.pieces;
  const uint32_t size = sizeOf(pieces);
  if (size == 0 || size > longest) return scope.nodes.unknownTruth();
  if (format != nullptr) return scope.look(pieces, viewOf(*format).as(Aspect::Validity));
  // Text that passes is often taken apart, as for a check digit, so each byte is said to pass too.
  NodeId all = scope.look(pieces, {Aspect::Validity});
  if (size > longestDigits || scope.valuesOf(all).is(1)) return all;
  for (uint32_t at = 0; at < size; ++at) {
    all = scope.nodes.both(scope.look(partOf(pieces, at, 1), {Aspect::Validity}), all);
  }
  return all;
}

NodeId isInClass(Scope& scope, const Text& text, storage::ByteView members) {
  constexpr uint32_t longest = 8;
  const Pieces& pieces = text.pieces;
  if (pieces.empty() || sizeOf(pieces) > longest) return scope.nodes.unknownTruth();
  std::bitset<257> isMember;
  for (const unsigned char member : members) isMember.set(member);
  NodeId all = scope.constant(1);
  for (uint32_t at = 0; at < sizeOf(pieces); ++at) {
    const NodeId byte = scope.look(partOf(pieces, at, 1), {});
    NodeId found = scope.constant(0);
    for (int low = 0; low < 256; ++low) {
      int end = low;
      while (isMember[end]) ++end;
      if (end > low) found = scope.either(found, scope.isWithin(byte, low, end - 1));
      low = end;
    }
    all = scope.make(Operator::And, all, found);
  }
  return all;
}

void fill(Scope& scope, const Location& to, const program::Fill& operation) {
  constexpr size_t largestImage = 1 << 18;
  constexpr int mostRuns = 1000;
  if (!to.hasSize() || operation.image.size() > largestImage) return forget(scope, to);
  const uint32_t size = std::min<size_t>(to.size, operation.image.size());
  scope.budget.spend(size / 16);
  const Piece image = scope.memory.literal(operation.image, size);
  int runs = 0;
  for (uint32_t start = 0; start < size;) {
    uint32_t end = start;
    while (end < size && operation.mask[end]) ++end;
    if (end > start) {
      if (++runs > mostRuns) return forget(scope, to);
      Location run = to;
      run.address += start;
      run.size = end - start;
      write(scope, run, {{image.content, start, run.size}});
    }
    start = end + 1;
  }
}

}  // namespace cobeq::prove

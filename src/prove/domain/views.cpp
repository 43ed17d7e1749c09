// The value of bytes of each kind of content, as text or as a number.
#include <algorithm>

#include "cobeq/base/overloaded.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "domain/memory.hpp"

namespace cobeq::prove {
namespace {

using storage::Usage;

constexpr int deepestLook = 600;

std::array<uint32_t, 4> keyOf(Piece piece, View view) {
  return {piece.content.index, piece.offset, piece.size, view.code()};
}

int digitsOf(View view, uint32_t size) { return view.digits == 0 ? size : view.digits; }

storage::Format formatOf(View view, uint32_t size) {
  return {.category = storage::Category::Numeric,
          .usage = view.usage,
          .size = size,
          .digits = digitsOf(view, size),
          .isSigned = view.isSigned,
          .sign = view.sign,
          .littleEndian = view.littleEndian};
}

}  // namespace

uint32_t View::code() const {
  if (aspect == Aspect::Text) return 0;
  return static_cast<uint32_t>(aspect) | static_cast<uint32_t>(usage) << 4 |
         static_cast<uint32_t>(digits) << 8 | static_cast<uint32_t>(sign) << 16 |
         (isSigned ? 1U << 20 : 0) | (littleEndian ? 1U << 21 : 0);
}

View viewOf(const storage::Format& format) {
  View view{.aspect = Aspect::Units, .isSigned = format.isSigned};
  if (format.isBinary()) {
    view.usage = Usage::Binary;
    view.littleEndian = format.littleEndian;
  } else if (format.usage != Usage::Display || format.isSigned ||
             format.size != static_cast<uint32_t>(format.digits)) {
    view.usage = format.usage;
    view.digits = format.digits;
    view.sign = format.sign;
  }
  return view;
}

ValueSet validValues(View view, uint32_t size) {
  if (view.aspect >= Aspect::Validity) return {view.usage == Usage::Binary, 1};
  if (view.aspect == Aspect::Text || view.usage == Usage::Binary) {
    const Integer count = Integer(256).power(size);
    if (view.aspect == Aspect::Text || !view.isSigned) return {0, count - 1};
    return {-count / 2, count / 2 - 1};
  }
  const Integer largest = Integer::powerOfTen(digitsOf(view, size)) - 1;
  return {view.isSigned ? -largest : 0, largest};
}

ValueSet invalidValues(View view, uint32_t size) {
  const Integer& largest = Integer::powerOfTen(std::max(digitsOf(view, size) + 1, 20));
  return {-largest, largest};
}

void Memory::define(Havoc havoc, Extent extent, View view, NodeId node) {
  seen_[keyOf({havoc.content, extent.begin, extent.size()}, view)] = node;
}

NodeId Memory::look(const Pieces& pieces, View view) {
  if (pieces.size() == 1) return look(pieces.front(), view);
  std::vector<int64_t> key;
  for (const Piece& it : pieces) key.insert(key.end(), {it.content.index, it.offset, it.size});
  ContentId& content = composites_[key];
  if (!content) content = add(Joined{pieces});
  return look(Piece{content, 0, sizeOf(pieces)}, view);
}

NodeId Memory::look(Piece piece, View view) {
  if (view.aspect >= Aspect::Validity && view.usage == Usage::Binary) return nodes_.constant(1);
  if (view.aspect == Aspect::Preferred && view.isPlain()) view.aspect = Aspect::Validity;
  NodeId& node = seen_[keyOf(piece, view)];
  if (node) return node;
  budget_.spend(10);
  if (depth_ >= deepestLook) return node = lookAtUnknown(piece, view);
  ++depth_;
  node = std::visit(
      Overloaded{
          [&](const Unknown&) { return lookAtUnknown(piece, view); },
          [&](const Literal&) {
            storage::Bytes bytes;
            appendLiteral(piece, bytes);
            return lookAtBytes(piece, bytes, view);
          },
          [&](const Stored& it) { return lookAtStored(piece, it, view); },
          [&](const Joined& it) { return lookAtJoined(piece, it.pieces, view); },
          [&](const Merged& it) { return lookAtMerged(piece, it, view); },
          [&](const Row& it) { return lookAtRow(piece, it, view, 0, it.address + piece.offset); },
      },
      contents_[piece.content.index]);
  --depth_;
  if (view.aspect == Aspect::Units && view.usage != Usage::Binary && holdsText(piece)) {
    const NodeId valid = look(piece, view.as(Aspect::Validity));
    node =
        nodes_.make(Operator::Choose, valid, node, nodes_.unknown(invalidValues(view, piece.size)));
  }
  return node;
}

bool Memory::holdsText(Piece piece) const {
  const Content& content = contents_[piece.content.index];
  if (const auto* joined = std::get_if<Joined>(&content))
    return std::ranges::any_of(joined->pieces, [&](Piece part) { return holdsText(part); });
  const auto* unknown = std::get_if<Unknown>(&content);
  return unknown != nullptr && unknown->isText;
}

NodeId Memory::lookAtUnknown(Piece piece, View view) {
  const bool isLinked = view.aspect == Aspect::Text || view.isPlain();
  return nodes_.unknown(validValues(view, piece.size),
                        isLinked ? Origin{piece, view.aspect} : Origin{});
}

bool Memory::appendLiteral(Piece piece, storage::Bytes& bytes) const {
  const auto* literal = std::get_if<Literal>(&contents_[piece.content.index]);
  for (uint32_t at = 0; literal != nullptr && at < piece.size; ++at) {
    bytes += literal->bytes[(piece.offset + at) % literal->bytes.size()];
  }
  return literal != nullptr;
}

NodeId Memory::lookAtBytes(Piece piece, storage::ByteView bytes, View view) {
  if (view.aspect == Aspect::Text) {
    Integer value;
    for (const unsigned char byte : bytes) value = value * 256 + byte;
    return nodes_.constant(value);
  }
  const storage::Format format = formatOf(view, piece.size);
  const storage::DecodedNumber number = storage::decodeNumber(format, program_.dialect(), bytes);
  if (view.aspect == Aspect::Units) {
    return number.valid ? nodes_.constant(number.units)
                        : nodes_.unknown(invalidValues(view, piece.size));
  }
  if (view.aspect == Aspect::Preferred) {
    storage::Bytes preferred(bytes.size(), '\0');
    if (number.valid) storage::encodeNumber(format, program_.dialect(), number.units, preferred);
    return nodes_.constant(number.valid && preferred == bytes);
  }
  // Which signs are valid depends on the options of the program that asks.
  const bool isAgreed = std::ranges::all_of(program_.units, [&](const program::Unit& unit) {
    return unit.dialect.numproc == program_.dialect().numproc;
  });
  return isAgreed || !view.isSigned ? nodes_.constant(number.valid) : nodes_.unknownTruth();
}

NodeId Memory::textOfDigits(NodeId units, uint32_t size) {
  const NodeId ten = nodes_.constant(10);
  const NodeId zero = nodes_.constant(program_.dialect().codePage.of('0'));
  const NodeId radix = nodes_.constant(256);
  NodeId text;
  for (uint32_t place = size; place-- > 0;) {
    const NodeId high =
        nodes_.make(Operator::Divide, units, nodes_.constant(Integer::powerOfTen(place)));
    const NodeId byte =
        nodes_.make(Operator::Add, nodes_.make(Operator::Remainder, high, ten), zero);
    text = text ? nodes_.make(Operator::Concatenate, text, byte, radix) : byte;
  }
  return text;
}

NodeId Memory::lookAtStored(Piece piece, const Stored& stored, View view) {
  const bool isAsStored = view.aspect != Aspect::Text && piece.size == stored.size &&
                          view.as(Aspect::Units) == stored.view;
  if (isAsStored && view.aspect == Aspect::Preferred && stored.mayBeMinusZero) {
    const NodeId isZero = nodes_.make(Operator::Equal, stored.units, nodes_.constant(0));
    return nodes_.both(stored.valid, nodes_.negation(isZero));
  }
  if (isAsStored) return view.aspect == Aspect::Units ? stored.units : stored.valid;
  if (!stored.view.isPlain() || (view.aspect != Aspect::Text && !view.isPlain())) {
    return lookAtUnknown(piece, view);
  }
  const NodeId units = nodes_.restricted(stored.units, validValues(stored.view, stored.size));
  const NodeId below =
      nodes_.constant(Integer::powerOfTen(stored.size - piece.offset - piece.size));
  const NodeId high = nodes_.make(Operator::Divide, units, below);
  const NodeId part =
      nodes_.make(Operator::Remainder, high, nodes_.constant(Integer::powerOfTen(piece.size)));
  const NodeId ifValid = view.aspect == Aspect::Units  ? part
                         : view.aspect == Aspect::Text ? textOfDigits(part, piece.size)
                                                       : nodes_.constant(1);
  if (nodes_[stored.valid].values.is(1)) return ifValid;
  return nodes_.make(Operator::Choose, stored.valid, ifValid, lookAtUnknown(piece, view));
}

NodeId Memory::lookAtJoined(Piece piece, const Pieces& pieces, View view) {
  storage::Bytes bytes;
  if (std::ranges::all_of(pieces, [&](Piece part) { return appendLiteral(part, bytes); })) {
    return lookAtBytes(piece, bytes, view);
  }
  if (view.aspect != Aspect::Text && !view.isPlain()) return lookAtUnknown(piece, view);
  NodeId whole;
  for (const Piece& part : pieces) {
    NodeId next = look(part, view);
    if (view.aspect == Aspect::Validity) {
      whole = whole ? nodes_.both(whole, next) : next;
      continue;
    }
    const ValueSet valid = validValues(view, part.size);
    next = nodes_.restricted(next, valid);
    whole = whole
                ? nodes_.make(Operator::Concatenate, whole, next, nodes_.constant(valid.high() + 1))
                : next;
  }
  if (view.aspect != Aspect::Units) return whole;
  const NodeId valid = look(piece, view.as(Aspect::Validity));
  const ValueSet otherwise =
      nodes_[valid].values.is(0) ? invalidValues(view, piece.size) : validValues(view, piece.size);
  return nodes_.make(Operator::Choose, valid, whole, nodes_.unknown(otherwise));
}

NodeId Memory::lookAtMerged(Piece piece, const Merged& merged, View view) {
  const NodeId a = look(read(merged.a.memory, piece.offset, piece.size), view);
  const NodeId b = look(read(merged.b.memory, piece.offset, piece.size), view);
  return nodes_.merged(merged.selector, a, b,
                       facts_.valuesOf(merged.a.facts, a) | facts_.valuesOf(merged.b.facts, b));
}

/// A choice among the rows by halves, so that a slice can stop at any depth and keep its bounds.
NodeId Memory::lookAtRow(Piece piece, const Row& row, View view, size_t dimension,
                         int64_t address) {
  if (dimension == row.dimensions.size()) return look(read(row.memory, address, piece.size), view);
  const Dimension& it = row.dimensions[dimension];
  const auto isBelow = [&](int64_t bound) {
    return nodes_.make(Operator::Less, it.index, nodes_.constant(bound));
  };
  const auto choose = [&](const auto& self, int64_t low, int64_t high) -> NodeId {
    if (low == high) return lookAtRow(piece, row, view, dimension + 1, address + low * it.stride);
    const int64_t middle = low + (high - low + 1) / 2;
    const NodeId lower = self(self, low, middle - 1);
    const NodeId upper = self(self, middle, high);
    return lower == upper ? lower : nodes_.make(Operator::Choose, isBelow(middle), lower, upper);
  };
  const NodeId inside = choose(choose, it.low, it.high);
  if (!it.mayLeave) return inside;
  const NodeId isNotBefore = nodes_.negation(isBelow(it.low));
  const NodeId isInside = nodes_.both(isNotBefore, isBelow(it.high + 1));
  return nodes_.make(Operator::Choose, isInside, inside, lookAtUnknown(piece, view));
}

}  // namespace cobeq::prove

#include "cobeq/core/places.hpp"

namespace cobeq::core {
namespace {

enum class Bound : uint8_t { Subscript, Length, Other };

/// A value that places depend on. Outside its range it is a hazard, but may stay in the record.
Tracked bounded(const Tracked& value, int low, const Tracked& high, Bound kind,
                const storage::Dialect& dialect, Placing& placing) {
  const Tracked isInside = high.isSymbolic()
                               ? both(lessOrEqual(low, value), lessOrEqual(value, high))
                               : within(value, low, high.value);
  const Tracked isOutside = placing.guard(Loss::PastTable, negation(isInside));
  if (dialect.checksRanges && kind != Bound::Subscript && !isNever(isOutside)) {
    const bool allowsZero = kind == Bound::Length && dialect.allowsZeroLength;
    placing.failRangeCheck(allowsZero ? both(isOutside, negation(equal(value, 0))) : isOutside);
  }
  return placing.pin(value);
}

/// SSRANGE checks no single subscript, but the address that they come to.
void checkAddress(const program::Program& program, const program::Place& place,
                  const Tracked& offset, Placing& placing) {
  int64_t begin = 0;
  int64_t end = INT64_MAX;
  for (program::ItemId id = place.item; id; id = program.items[id].parent) {
    const program::Item& item = program.items[id];
    if (!item.occurs) continue;
    begin = item.offset;
    end = begin + int64_t{item.size} * item.occurs->maximum;
  }
  placing.failRangeCheck(negation(within(offset, begin, end - 1)));
}

Tracked shrinkage(const std::vector<program::Shrink>& tables, const storage::Dialect& dialect,
                  Placing& placing) {
  Tracked bytes;
  for (const program::Shrink& table : tables) {
    const Tracked rows =
        bounded(placing.integerOf(table.count), 0, table.maximum, Bound::Other, dialect, placing);
    bytes = bytes + (table.maximum - rows) * table.stride;
  }
  return bytes;
}

}  // namespace

Span sliceOf(const Tracked& size, program::ExprId start, program::ExprId length,
             const storage::Dialect& dialect, Placing& placing) {
  const Tracked skipped =
      bounded(placing.integerOf(start), 1, size, Bound::Other, dialect, placing) - 1;
  const Tracked rest = size - skipped;
  if (!length) return {skipped, rest};
  return {skipped, bounded(placing.integerOf(length), 1, rest, Bound::Length, dialect, placing)};
}

Span spanOf(const program::Program& program, const storage::Dialect& dialect, program::PlaceId id,
            Placing& placing) {
  const program::Place& place = program.places[id];
  if (place.isFixed()) return {place.offset, place.size};
  Tracked shift;
  for (const program::Subscript& subscript : place.subscripts) {
    const Tracked row = placing.integerOf(subscript.value);
    if (&subscript == &place.subscripts.back()) placing.indexed(id, row, shift);
    shift = shift + (bounded(row, 1, subscript.count, Bound::Subscript, dialect, placing) - 1) *
                        subscript.stride;
  }
  Span span{shift + place.offset, place.size};
  if (dialect.checksRanges) checkAddress(program, place, span.offset, placing);
  span.offset = span.offset - shrinkage(place.movedBy, dialect, placing);
  span.size = span.size - shrinkage(place.shortenedBy, dialect, placing);
  if (!place.sliceStart) return span;
  const int width = program.formats[place.format].category == storage::Category::National ? 2 : 1;
  const Span slice =
      sliceOf(span.size / width, place.sliceStart, place.sliceLength, dialect, placing);
  return {span.offset + slice.offset * width, slice.size * width};
}

}  // namespace cobeq::core

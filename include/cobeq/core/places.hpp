// Where a place is in its region: subscripts, OCCURS DEPENDING, reference modification and SSRANGE.
#pragma once

#include "cobeq/core/numbers.hpp"

namespace cobeq::core {

/// Under SSRANGE, a reference that is out of range ends the run with IGZ0006S or its kin.
inline constexpr std::string_view rangeAbend = "U4038";

/// Whoever finds a place.
class Placing : public Guarding {
 public:
  /// The value of a subscript, length or count, cut to an integer.
  virtual Tracked integerOf(program::ExprId expr) = 0;
  /// The value, which a run makes concrete.
  virtual Tracked pin(const Tracked& value) = 0;
  /// A place's last subscript, and the bytes that the others move it by.
  virtual void indexed(program::PlaceId place, const Tracked& row, const Tracked& shift) = 0;
  /// The run ends in `rangeAbend` where `truth` holds.
  virtual void failRangeCheck(const Tracked& truth) = 0;
};

struct Span {
  Tracked offset;
  Tracked size;
};

/// It may lie outside its record. A reference modification with a size under 1 is undefined.
Span spanOf(const program::Program& program, const storage::Dialect& dialect, program::PlaceId id,
            Placing& placing);
/// The characters that a reference modification takes of so many. `length` may be none.
Span sliceOf(const Tracked& size, program::ExprId start, program::ExprId length,
             const storage::Dialect& dialect, Placing& placing);

}  // namespace cobeq::core

// What a run tells whoever watches it: tests, stores, subscripts, and what its terms take for
// granted.
#pragma once

#include <cstdint>

#include "cobeq/front/storage/format.hpp"
#include "cobeq/machine/outcome.hpp"
#include "cobeq/solver/tracked.hpp"

namespace cobeq::machine {

using solver::Tracked;

enum class Compared : uint8_t {
  Nothing,  ///< A class test or a phrase.
  Numbers,  ///< In units of 10^-scale.
  Digits,   ///< Text of digits alone, or one character, whose order is that of the two integers.
  Text,     ///< Only the sign of left - right means anything.
};

struct Tested {
  program::PredicateId predicate;
  Tracked truth;
  Compared compared = Compared::Nothing;
  Tracked left;
  Tracked right;
  int scale = 0;
};

/// A number on its way into a fixed-point or edited item.
struct Stored {
  program::InstructionId at;
  uint32_t receiver = 0;
  const storage::Format* format = nullptr;
  const Tracked* exact = nullptr;
  int scale = 0;                    ///< Of `exact`.
  const Tracked* scaled = nullptr;  ///< Cut or rounded to the item's scale, with all high digits.
};

enum class Assumption : uint8_t {
  Pinned,  ///< A subscript or length has the value that it has.
  Chosen,  ///< A string operation went the way that it did.
  Fits,    ///< A store kept, or lost, its high digits or its sign.
  Safe,    ///< A hazard was avoided, or met.
};

class Observer {
 public:
  virtual ~Observer() = default;
  /// Returns the way that the branch goes.
  virtual bool tested(const Tested& test) { return test.truth.isTrue(); }
  /// Returns the units by which the store is to be off.
  virtual int stored(const Stored& /*store*/) { return 0; }
  /// A place's last subscript that is not a literal, and the bytes that the others move it by.
  virtual void indexed(program::InstructionId /*at*/, program::PlaceId /*place*/,
                       const Tracked& /*row*/, int64_t /*shift*/) {}
  /// `truth` is symbolic and true, and later terms are right only while it stays so.
  virtual void assumed(program::InstructionId /*at*/, Assumption /*kind*/,
                       const Tracked& /*truth*/) {}
};

}  // namespace cobeq::machine

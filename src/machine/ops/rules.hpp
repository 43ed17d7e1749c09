// A run as the core's rules see it: it notes their hazards, and tells the observer what it assumes.
#pragma once

#include "cobeq/core/places.hpp"
#include "run.hpp"

namespace cobeq::machine {

class RunRules final : public core::Placing {
 public:
  explicit RunRules(Run& run, const storage::Format* receiver = nullptr)
      : receiver(receiver), run_(run) {}

  Tracked guard(core::Loss loss, const Tracked& truth) override;
  Tracked integerOf(program::ExprId expr) override;
  Tracked pin(const Tracked& value) override;
  void indexed(program::PlaceId place, const Tracked& row, const Tracked& shift) override;
  void failRangeCheck(const Tracked& truth) override;

  const storage::Format* receiver;  ///< Of the store that is under way.

 private:
  Run& run_;
};

/// Under TRUNC(OPT), what an item is left with when it overflows is a working rule.
bool isTruncationOpen(const Run& run, const storage::Format& format);

// The observer hears these once, though an instruction may be begun again by another evaluator.
void tellIndex(Run& run, program::PlaceId place, const Tracked& row, int64_t shift);
/// Returns the units by which the store is to be off.
int tellStore(Run& run, const Stored& store);

}  // namespace cobeq::machine

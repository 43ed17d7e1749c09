#include "ops/rules.hpp"

#include "ops/operand.hpp"

namespace cobeq::machine {

Tracked RunRules::guard(core::Loss loss, const Tracked& truth) {
  using enum core::Loss;
  const Assumption kind = loss == Sign || loss == HighDigits ? Assumption::Fits : Assumption::Safe;
  // The sign of a zero is no part of any term.
  if (!(loss == MinusZero ? truth.isTrue() : run_.decide(kind, truth))) return 0;
  switch (loss) {
    case Sign:
      run_.note(Hazard::SignLost);
      break;
    case HighDigits:
      run_.note(Hazard::Overflow);
      if (isTruncationOpen(run_, *receiver)) run_.doubt(Hazard::TruncOpt);
      break;
    case IntermediateDigits:
      return !run_.doubt(Hazard::LostDigits);
    case ZeroDivisor:
      // IBM's abend is noted as the run ends.
      if (!run_.isIbm) run_.note(Hazard::ZeroDivisor);
      break;
    case PastTable:
      run_.note(Hazard::PastTable);
      break;
    case MinusZero:
      run_.doubt(Hazard::NegativeZero);
      break;
  }
  return 1;
}

Tracked RunRules::integerOf(program::ExprId expr) { return machine::integerOf(run_, expr); }

Tracked RunRules::pin(const Tracked& value) {
  run_.pin(value);
  return value.value;
}

void RunRules::indexed(program::PlaceId place, const Tracked& row, const Tracked& shift) {
  if (run_.options.observer != nullptr) tellIndex(run_, place, row, shift.value.toInt64());
}

void RunRules::failRangeCheck(const Tracked& truth) {
  if (truth.isTrue()) run_.abend(Hazard::PastTable, std::string(core::rangeAbend));
}

bool isTruncationOpen(const Run& run, const storage::Format& format) {
  return run.isIbm && format.usage == storage::Usage::Binary &&
         run.dialect().trunc == storage::Trunc::Opt;
}

void tellIndex(Run& run, program::PlaceId place, const Tracked& row, int64_t shift) {
  if (run.told.indexes++ < run.told.oldIndexes) return;
  run.options.observer->indexed(run.outcome.at, place, row, shift);
}

int tellStore(Run& run, const Stored& store) {
  if (!std::exchange(run.told.repeatsStore, false))
    run.told.error = run.options.observer->stored(store);
  return run.told.error.value_or(0);
}

}  // namespace cobeq::machine

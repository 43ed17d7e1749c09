// Shows that a rule cannot fire. A proof holds for all values of the decision's inputs, in any
// sequence of calls. No answer means only that none was found.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/analysis/edit.hpp"
#include "cobeq/base/decimal.hpp"

namespace cobeq::prove {

struct Proof {
  /// In words and in the program's own names, with any proviso: `nothing performs paragraph X`.
  std::string reason;
  /// It says nothing of a run that uses invalid digits, or unset storage, as a number.
  bool needsValidData = false;
};

/// How a predicate's left operand lies to its right one, or the predicate's outcome.
enum class Side : uint8_t { Below, At, Above, True, False };

enum class Depth : uint8_t {
  Quick,  ///< By the control flow and the abstract interpretation alone.
  Brief,  ///< Also by one small question to Z3.
  Thorough,
};

/// Both ends are included. They hold for any call, as long as numbers have valid digits.
struct Bounds {
  Decimal low;
  Decimal high;
};

/// The decision must outlive it. Threads may share it.
class Prover {
 public:
  /// Interprets the decision abstractly, once.
  explicit Prover(const analysis::Decision& decision);
  ~Prover();
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;

  /// That the arm is never entered. `effort` multiplies limits that count steps, never time.
  std::optional<Proof> never(program::ArmId arm, Depth depth, uint32_t effort = 1) const;
  /// That the predicate is never evaluated with its operands so, or with that outcome.
  std::optional<Proof> never(program::PredicateId predicate, Side side, Depth depth,
                             uint32_t effort = 1) const;

  /// That no call enters both arms. It asks one small question, and none about an arm in a loop.
  std::optional<Proof> neverTogether(program::ArmId first, program::ArmId second) const;

  /// That the edit, which is made at `site`, changes no output, request or return code of any
  /// call, as long as numbers have valid digits. With an effort of 0, Z3 is not asked.
  std::optional<Proof> equivalent(program::InstructionId site, const analysis::Edit& edit,
                                  uint32_t effort) const;

  /// Of left - right, wherever a numeric relation is evaluated.
  std::optional<Bounds> differenceAt(program::PredicateId predicate) const;
  /// Of the value that a Compute or numeric Move offers to its receiver of that index, before it is
  /// rounded or cut to fit.
  std::optional<Bounds> offeredAt(program::InstructionId instruction, uint32_t receiver) const;

 private:
  class Knowledge;
  std::unique_ptr<const Knowledge> knowledge_;
};

}  // namespace cobeq::prove

// Integer terms over a run's inputs, shared when equal, each with its value and its interval.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "cobeq/base/id.hpp"
#include "cobeq/base/integer.hpp"
#include "cobeq/solver/term_table.hpp"

namespace cobeq::solver {

using TermId = Id<struct TermTag>;
using VariableId = Id<struct VariableTag>;

/// A truth value is 0 or 1. Divide and Remainder cut toward zero, and give 0 for a zero divisor.
enum class Operator : uint8_t {
  Constant,
  Variable,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Concatenate,  ///< a * c + b, where the constant c is the radix of the digit or byte b.
  Choose,       ///< b if a, else c.
  DayNumber,    ///< Of the date YYYYMMDD; 0 if it is none.
  Opaque,       ///< A function that can be computed but not reasoned about.
  Equal,
  Less,
  And,
  Not,
};

struct Range {
  Integer low;
  Integer high;

  bool isEmpty() const { return low > high; }
  bool contains(const Integer& value) const { return value >= low && value <= high; }
  Range operator&(const Range& other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  bool operator==(const Range&) const = default;
};

/// The ends of a range that is kept elsewhere.
struct RangeView {
  const Integer& low;
  const Integer& high;

  Integer magnitude() const { return std::max(low.abs(), high.abs()); }
};

enum class Sort : uint8_t { Number, Date, Character };

struct Variable {
  Sort sort = Sort::Number;
  Integer low;
  Integer high;
  uint32_t group = 0;         ///< Variables of one field share it.
  std::string_view alphabet;  ///< Of a Character: the bytes that a person would write, best first.
  int64_t lowestLikely = INT64_MIN;  ///< Of the values that a real case would have.
  int64_t highestLikely = INT64_MAX;
};

/// A superset of the groups that a term depends on, folded into a fixed size.
using Groups = std::bitset<256>;

struct Term {
  Operator op = Operator::Constant;
  uint16_t depth = 0;
  TermId a;
  TermId b;
  TermId c;
  uint32_t index = 0;  ///< Of a Variable, or of an Opaque's call.
  Integer value;       ///< Under the inputs of the run that made it.
  Integer low;
  Integer high;
  Groups groups;
  uint64_t shape = 0;  ///< A hash that is equal for the same term in another run's store.

  bool isTruth() const { return op >= Operator::Equal; }
};

using OpaqueFunction = std::function<Integer(std::span<const Integer>)>;

struct OpaqueCall {
  uint64_t identity = 0;  ///< Equal for equal functions.
  OpaqueFunction function;
  std::vector<TermId> arguments;
};

class Terms {
 public:
  /// Deeper terms are replaced by their value, so that recursion over terms is bounded.
  static constexpr int depthLimit = 600;

  void clear();
  size_t size() const { return terms_.size(); }
  const Term& operator[](TermId id) const { return terms_[id]; }
  RangeView rangeOf(TermId id) const { return {terms_[id].low, terms_[id].high}; }
  const Variable& variableOf(TermId id) const { return variables_[VariableId(terms_[id].index)]; }
  const Store<VariableId, Variable>& variables() const { return variables_; }
  TermId termOf(VariableId id) const { return variableTerms_[id]; }
  const OpaqueCall& callOf(TermId id) const { return calls_[terms_[id].index]; }
  /// Whether some term was cut off at `depthLimit`, so that no Unsat over these terms is a proof.
  bool isApproximate() const { return approximate_; }

  TermId constant(const Integer& value);
  /// Variables are numbered in the order in which they are made. `shape` names one across runs.
  TermId variable(const Variable& variable, const Integer& value, uint64_t shape = 0);
  /// Simplified by the operands' intervals and shapes.
  TermId make(Operator op, TermId a, TermId b = {}, TermId c = {});
  TermId opaque(OpaqueCall call, const Integer& value);

 private:
  TermId regroup(Operator op, TermId a, TermId b);
  TermId find(Operator op, TermId a, TermId b, TermId c, uint32_t index) const;
  TermId add(Term term);
  bool isConstant(TermId id) const { return terms_[id].op == Operator::Constant; }

  Store<TermId, Term> terms_;
  Store<VariableId, Variable> variables_;
  Store<VariableId, TermId> variableTerms_;
  std::vector<OpaqueCall> calls_;
  TermTable<TermId> table_;
  bool approximate_ = false;
};

/// The meaning of every operator but Constant, Variable and Opaque.
Integer apply(Operator op, const Integer& a, const Integer& b, const Integer& c);

/// Whether a Concatenate's last operand is known to be below its radix, so that it splits.
bool splitsExactly(const auto& terms, const auto& term) {
  return term.op == Operator::Concatenate && terms.rangeOf(term.a).low >= 0 &&
         terms.rangeOf(term.b).low >= 0 && terms.rangeOf(term.b).high < terms.rangeOf(term.c).low;
}

}  // namespace cobeq::solver

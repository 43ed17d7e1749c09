// The values of all runs at once, in a normal form: sums of products over shared atoms. Two ways to
// compute one polynomial give one formula, so most of a proof of equality needs no solver.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "cobeq/solver/plain_values.hpp"

namespace cobeq::solver {

using FormulaId = Id<struct FormulaTag>;
using FunctionId = Id<struct FunctionTag>;

enum class Form : uint8_t {
  Constant,
  Variable,
  Sum,  ///< The first coefficient, and each operand times its own.
  Product,
  Floor,     ///< The quotient by a positive constant, rounded down.
  Quotient,  ///< As `Operator::Divide`, by anything but a constant.
  Remainder,
  Choose,
  Pick,   ///< A Choose that keeps its shape, so that the bytes of one item stay in step.
  Digit,  ///< Of its operand. `tag` is twice its place, and one more for the highest.
  Apply,  ///< `tag` is the function.
  Equal,  ///< The second operand is a constant, as for Below.
  Below,
  And,
  Not,
};

struct Formula {
  Form form = Form::Constant;
  uint16_t leaves = 0;  ///< If it only chooses among a few constants: how many at most.
  uint32_t tag = 0;
  uint32_t depth = 0;
  std::vector<FormulaId> operands;  ///< They have lower ids.
  std::vector<Integer> coefficients;
  Range range;  ///< Whatever the variables are.

  bool isTruth() const { return form >= Form::Equal; }
};

/// A proof holds whatever the function is, as long as it stays in its range.
struct Function {
  Range range;
  std::optional<Range> usual;  ///< What samples give it, if not just anything.
  OpaqueFunction evaluate;     ///< Empty if it is not known.
};

/// factor * body + constant, where the body has no constant and no common factor.
struct Affine {
  FormulaId body;
  Integer factor = 1;
  Integer constant;
};

class Formulas {
 public:
  /// Thrown past `limit` operands in all, or past `depthLimit`.
  struct TooLarge {};
  static constexpr uint32_t depthLimit = 50'000;

  explicit Formulas(uint64_t limit);

  /// The reference stays good while formulas are added.
  const Formula& operator[](FormulaId id) const { return all_[id.index]; }
  size_t size() const { return all_.size(); }
  const Function& functionOf(FormulaId id) const { return functions_[FunctionId((*this)[id].tag)]; }
  bool isConstant(FormulaId id) const { return (*this)[id].form == Form::Constant; }
  const Integer& valueOf(FormulaId constant) const { return (*this)[constant].range.low; }
  Affine affineOf(FormulaId id) const;
  /// The parts of a sum that have no variable in common, without its constant.
  std::vector<FormulaId> independentParts(FormulaId id);

  static constexpr FormulaId never{0};
  static constexpr FormulaId always{1};
  static FormulaId ofByte(uint8_t byte) { return FormulaId(byte); }

  FormulaId constant(const Integer& value);
  FormulaId variable(const Range& range);
  FunctionId declare(Function function) { return functions_.add(std::move(function)); }
  FormulaId apply(FunctionId function, std::vector<FormulaId> arguments);

  /// Any operator but Constant, Variable and Opaque.
  FormulaId make(Operator op, FormulaId a, FormulaId b = {}, FormulaId c = {});
  FormulaId make(Operator op, FormulaId a, const Integer& b) { return make(op, a, constant(b)); }
  /// The divisor is positive.
  FormulaId floor(FormulaId a, const Integer& divisor);
  FormulaId pick(FormulaId truth, FormulaId a, FormulaId b);
  FormulaId digit(FormulaId number, int place, bool isHighest);

  FormulaId choose(FormulaId truth, FormulaId a, FormulaId b) {
    return make(Operator::Choose, truth, a, b);
  }
  FormulaId equal(FormulaId a, FormulaId b) { return make(Operator::Equal, a, b); }
  FormulaId less(FormulaId a, FormulaId b) { return make(Operator::Less, a, b); }
  FormulaId within(FormulaId a, const Range& range);
  FormulaId magnitude(FormulaId a);
  FormulaId negation(FormulaId a);
  FormulaId both(FormulaId a, FormulaId b) { return make(Operator::And, a, b); }
  FormulaId either(FormulaId a, FormulaId b) { return negation(both(negation(a), negation(b))); }
  FormulaId all(const std::vector<FormulaId>& truths);
  FormulaId any(std::vector<FormulaId> truths);

  /// What the formula can be if its operands are in `operands`, in their order.
  Range rangeFrom(const Formula& formula, std::span<const Range> operands) const;
  /// `range`, less what the comparisons in `truth` rule out for `id` if it has that outcome.
  Range rangeGiven(FormulaId truth, bool outcome, FormulaId id, Range range) const;

 private:
  struct Linear;
  struct KeyHash {
    size_t operator()(const std::array<uint32_t, 4>& key) const;
  };

  FormulaId add(Formula formula);
  void tighten(FormulaId id, const Range& range);
  FormulaId build(Operator op, FormulaId a, FormulaId b, FormulaId c);

  Linear linearOf(FormulaId id) const;
  FormulaId formulaOf(Linear linear);
  Range rangeOf(const Linear& linear) const;
  FormulaId product(FormulaId a, FormulaId b);
  Integer commonFactorOf(FormulaId a, FormulaId b) const;
  FormulaId dividedBy(FormulaId id, const Integer& factor);
  FormulaId division(Operator op, FormulaId a, FormulaId b);
  FormulaId divisionByConstant(Operator op, FormulaId a, const Integer& divisor);
  FormulaId buildFloor(FormulaId a, const Integer& divisor);
  FormulaId choice(FormulaId truth, FormulaId a, FormulaId b);
  FormulaId plainChoice(FormulaId truth, FormulaId a, FormulaId b);

  FormulaId truthOf(FormulaId a);
  FormulaId compareWithZero(Form form, FormulaId difference);
  FormulaId compareLeaves(Form form, FormulaId tree, const Integer& bound);
  bool simplifyAmong(std::vector<FormulaId>& truths);

  std::deque<Formula> all_;
  Store<FunctionId, Function> functions_;
  FunctionId dayNumber_;
  std::unordered_multimap<uint64_t, FormulaId> byShape_;
  /// A range can tighten, and the same request must still get the same formula.
  std::unordered_map<std::array<uint32_t, 4>, FormulaId, KeyHash> made_;
  uint64_t room_;
};

/// What some truths imply for other formulas, by ranges alone.
class Context {
 public:
  /// It looks so many operations deep.
  Context(const Formulas& formulas, uint32_t depth) : formulas_(formulas), depth_(depth) {}

  void assume(FormulaId truth, bool outcome = true);
  void narrow(FormulaId id, const Range& range);
  size_t mark() const { return replaced_.size(); }
  void undo(size_t mark);

  /// If the truths contradict each other, it may be any range that is not empty.
  const Range& rangeOf(FormulaId id) { return rangeOf(id, depth_); }
  std::optional<bool> decides(FormulaId truth);

 private:
  const Range& rangeOf(FormulaId id, uint32_t depth);

  const Formulas& formulas_;
  uint32_t depth_;
  std::unordered_map<uint32_t, Range> facts_;
  std::vector<std::pair<FormulaId, std::optional<Range>>> replaced_;
  std::unordered_map<uint32_t, Range> known_;
};

}  // namespace cobeq::solver

// The core IR, over formulas.
#include <algorithm>
#include <bitset>

#include "cobeq/base/mapped.hpp"
#include "versions/execution.hpp"

namespace cobeq::prove::versions {
namespace {

using core::StepId;
using program::Test;

class Evaluator {
 public:
  Evaluator(Execution& run, const core::Code& code)
      : run_(run), r_(run.r), f_(run.f), code_(code), values_(code.steps.size()) {}

  struct Value {
    FormulaId number;
    FormulaId sign;  ///< Of a Load.
    std::optional<Span> span;
    Chars text;
  };

  /// Arithmetic is worked out when it is wanted, since much of it is only for the machine.
  Value run() {
    for (const StepId id : code_.steps.ids()) {
      if (!std::holds_alternative<core::Arithmetic>(code_.steps[id])) take(id);
    }
    if (!code_.result) return {Formulas::never};
    return values_[code_.result].span ? values_[code_.result] : Value{numberOf(code_.result)};
  }

 private:
  void take(StepId id) {
    std::visit([&](const auto& step) { take(step, values_[id]); }, code_.steps[id]);
  }
  FormulaId numberOf(StepId id, FormulaId otherwise = {}) {
    if (id && !values_[id].number) take(id);
    return id ? values_[id].number : otherwise;
  }
  FormulaId truthOf(StepId id, FormulaId otherwise = Formulas::always) {
    return r_.decided(f_.negation(f_.negation(numberOf(id, otherwise))));
  }
  const Span& spanOf(StepId id) const { return values_[id].span.value(); }
  Chars textOf(StepId id) { return values_[id].span ? run_.read(spanOf(id)) : values_[id].text; }
  Chars fixedTextOf(StepId id) {
    Chars text = textOf(id);
    return f_.isConstant(text.length) ? std::move(text) : throw Inexact{};
  }
  Chars textFrom(Bytes bytes, bool repeats = false) {
    const FormulaId length = f_.constant(bytes.size());
    return {std::move(bytes), length, repeats};
  }
  program::PlaceId placeOf(StepId id) const {
    return std::get<core::Locate>(code_.steps[id]).place;
  }
  /// Each byte of the text that is not behind its end passes the test.
  template <class Function>
  FormulaId allOf(const Chars& text, const Function& passes) {
    std::vector<FormulaId> all;
    for (size_t at = 0; at < text.bytes.size(); ++at) {
      const FormulaId isBehind = f_.negation(f_.less(f_.constant(at), text.length));
      all.push_back(f_.either(isBehind, passes(text.bytes[at])));
    }
    return f_.all(all);
  }
  FormulaId isDigit(FormulaId byte) {
    const int zero = run_.unit.dialect.codePage.of('0');
    return f_.within(byte, {zero, zero + 9});
  }

  void take(const core::Constant& step, Value& value) { value.number = f_.constant(step.value); }

  void take(const core::Arithmetic& step, Value& value) {
    if (step.op == Operator::Choose) {
      const FormulaId truth = truthOf(step.a);
      if (f_.isConstant(truth)) {
        value.number = numberOf(truth == Formulas::always ? step.b : step.c);
        return;
      }
    }
    const FormulaId a = numberOf(step.a);
    const FormulaId b = numberOf(step.b);
    if (step.op == Operator::Remainder && f_.isConstant(b) && f_.valueOf(b) > 0 &&
        r_.rangeOf(a).low > -f_.valueOf(b) && r_.rangeOf(a).high < f_.valueOf(b)) {
      value.number = a;
      return;
    }
    if (step.op == Operator::Divide && f_.isConstant(b) && f_.valueOf(b) > 0 &&
        r_.rangeOf(a).low >= 0) {
      value.number = f_.floor(a, f_.valueOf(b));
      return;
    }
    value.number = f_.make(step.op, a, b, numberOf(step.c));
    if (f_[value.number].isTruth()) value.number = r_.decided(value.number);
  }

  void take(const core::Load& step, Value& value) {
    const Decoded number = run_.load(spanOf(step.from), *step.format, placeOf(step.from));
    value = {number.units, number.sign};
    const FormulaId isUnpunched = f_.make(Operator::Equal, number.sign, int{Unpunched});
    if (step.punches && step.format->isSigned && step.format->usage == storage::Usage::Display)
      run_.put(spanOf(step.from), *step.format, number.units, Formulas::never, isUnpunched);
  }

  void take(const core::IsMinusZero& step, Value& value) {
    const Value& loaded = values_[step.load];
    const FormulaId isMinus = f_.make(Operator::Equal, loaded.sign, int{MinusZero});
    value.number = f_.both(isMinus, f_.equal(loaded.number, Formulas::never));
  }

  void take(const core::Digits& step, Value& value) {
    const Decoded number = r_.numbers.decode(fixedTextOf(step.text).bytes);
    run_.require(number.isRegular);
    value.number = run_.settle(r_.plain(number.units));
  }

  void take(const core::IsNumeric& step, Value& value) {
    value.number =
        step.format != nullptr
            ? r_.numbers.decode({step.format, &run_.unit.dialect}, fixedTextOf(step.text).bytes)
                  .isNumeric
            : allOf(textOf(step.text), [&](FormulaId byte) { return isDigit(byte); });
    if (run_.side.version == Version::Old) run_.side.common.trust.tested.insert(value.number);
  }

  void take(const core::InClass& step, Value& value) {
    std::bitset<257> isMember;
    for (const unsigned char member : step.members) isMember.set(member);
    std::vector<Range> runs;
    for (int byte = 0; byte <= UINT8_MAX; ++byte) {
      if (isMember[byte] && (byte == 0 || !isMember[byte - 1])) runs.push_back({byte, byte});
      if (isMember[byte]) runs.back().high = byte;
    }
    value.number = allOf(textOf(step.text), [&](FormulaId byte) {
      return f_.any(mapped(runs, [&](const Range& it) { return f_.within(byte, it); }));
    });
  }

  void take(const core::Relate& step, Value& value) {
    const bool swaps = step.test == Test::Greater || step.test == Test::LessOrEqual;
    const StepId left = swaps ? step.right : step.left;
    const StepId right = swaps ? step.left : step.right;
    const Operator op = step.test <= Test::NotEqual ? Operator::Equal : Operator::Less;
    if (step.isText) {
      const Chars first = textOf(left);
      value.number = run_.compare(op, first, textOf(right));
    } else {
      const FormulaId first = numberOf(left);
      value.number = f_.make(op, first, numberOf(right));
    }
    if (step.test == Test::NotEqual || step.test == Test::LessOrEqual ||
        step.test == Test::GreaterOrEqual)
      value.number = f_.negation(value.number);
  }

  void take(const core::Raised&, Value& value) {
    value.number = run_.state.registers[raisedRegister];
  }
  void take(const core::Guard& step, Value& value) { value.number = truthOf(step.truth); }
  void take(const core::Offer&, Value&) {}

  void take(const core::Locate& step, Value& value) {
    const auto pinned = [&](StepId id) {
      const FormulaId number = numberOf(id);
      const Range range = r_.rangeOf(number);
      return range.low == range.high ? f_.constant(range.low) : number;
    };
    const FormulaId offset = pinned(step.offset);
    value.span = {run_.recordOf(step.place), offset, pinned(step.size)};
    run_.halts.push_back({f_.both(truthOf(step.when), f_.negation(run_.isInside(*value.span)))});
    if (!step.isMeasured)
      run_.halts.push_back({f_.both(truthOf(step.when), run_.leavesCommarea(*value.span))});
  }

  void take(const core::Literal& step, Value& value) {
    value.text = textFrom(mapped(step.bytes, Formulas::ofByte), step.repeats);
  }

  void take(const core::Spell& step, Value& value) {
    const FormulaId low =
        f_.make(Operator::Remainder, numberOf(step.magnitude), Integer::powerOfTen(step.digits));
    value.text = textFrom(r_.numbers.spell(low, step.digits));
  }

  void take(const core::Translate& step, Value& value) {
    value.text = textOf(step.text);
    if (!f_.isConstant(value.text.length) &&
        step.table.at(run_.space().index) != run_.space().index)
      throw Inexact{};
    for (FormulaId& byte : value.text.bytes) byte = run_.translate(byte, step.table);
  }

  void take(const core::Put& step, Value&) {
    const FormulaId units = run_.settle(numberOf(step.units));
    const FormulaId sign = truthOf(step.minusZero, Formulas::never);
    run_.put(spanOf(step.to), *step.format, units, sign, truthOf(step.when));
  }

  void take(const core::Edit& step, Value&) {
    const FormulaId units = r_.settle(run_.side.version, numberOf(step.units));
    const Bytes bytes = r_.numbers.edit({step.format, &run_.unit.dialect}, units, step.scale,
                                        truthOf(step.negative, Formulas::never));
    run_.write(spanOf(step.to), bytes, truthOf(step.when));
  }

  void take(const core::Copy& step, Value&) {
    const Span& to = spanOf(step.to);
    Chars text = step.justified ? fixedTextOf(step.from) : textOf(step.from);
    const uint32_t size = run_.longest(to);
    if (values_[step.from].span) {
      const Span& from = spanOf(step.from);
      const FormulaId start =
          f_.make(Operator::Add, from.offset, Integer(from.record.begin) - to.record.begin);
      const FormulaId isBehind =
          step.justified ? Formulas::never : f_.negation(f_.less(start, to.offset));
      run_.require(f_.either(isBehind, f_.negation(run_.overlap(from, to))));
    }
    if (step.justified && !text.repeats) {
      if (!f_.isConstant(to.size)) throw Inexact{};
      text.bytes.insert(text.bytes.begin(), size, run_.space());
      text.bytes.erase(text.bytes.begin(), text.bytes.end() - size);
    }
    run_.noteNumber(to, run_.program.formatOf(placeOf(step.to)));
    run_.write(to, run_.fitted(text, size));
  }

  void take(const core::Fill& step, Value&) {
    Bytes bytes = mapped(step.operation->image, Formulas::ofByte);
    for (size_t at = 0; at < bytes.size(); ++at) {
      if (!step.operation->mask[at]) bytes[at] = {};
    }
    run_.write(spanOf(step.to), bytes);
  }

  void take(const core::Raise& step, Value&) {
    run_.state.registers[raisedRegister] = truthOf(step.truth);
  }
  void take(const core::Require& step, Value&) { run_.require(truthOf(step.truth)); }
  void take(const core::Halt& step, Value&) {
    run_.halts.push_back(
        {truthOf(step.truth), step.abend.empty() ? FormulaId() : run_.abendNamed(step.abend)});
  }

  Execution& run_;
  Reasoner& r_;
  Formulas& f_;
  const core::Code& code_;
  Store<StepId, Value> values_;
};

}  // namespace

void Execution::evaluate(const core::Code& code) { truth = Evaluator(*this, code).run().number; }

Span Execution::locate(program::PlaceId place) {
  const std::optional<core::Code>& code = side.codeOf(unit, place);
  return code ? Evaluator(*this, *code).run().span.value() : throw Inexact{};
}

FormulaId Execution::translate(FormulaId byte, const std::array<uint8_t, 256>& table) {
  FormulaId shift = Formulas::never;
  for (int first = 0, end = 1; first <= UINT8_MAX; first = end++) {
    while (end <= UINT8_MAX && table.at(end) - end == table.at(first) - first) ++end;
    if (table.at(first) != first)
      shift =
          f.choose(f.within(byte, {first, end - 1}), f.constant(table.at(first) - first), shift);
  }
  const FormulaId result = f.make(Operator::Add, byte, shift);
  return f.choose(f.within(result, {0, UINT8_MAX}), result, byte);
}

}  // namespace cobeq::prove::versions

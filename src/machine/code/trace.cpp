#include "code/trace.hpp"

#include <algorithm>

#include "gnucobol/faults.hpp"
#include "ops/operations.hpp"
#include "ops/word_codec.hpp"
#include "services/commarea.hpp"

namespace cobeq::machine {
namespace {

class Tracer {
 public:
  Tracer(Run& run, const core::Code& code)
      : run_(run), code_(code), guarding_(run), slots_(code.steps.size()) {}

  Traced evaluate() {
    if (code_.result) run_.doubted = false;
    auto hook = code_.hooks.begin();
    for (at_ = core::StepId(0);; ++at_.index) {
      for (; hook != code_.hooks.end() && hook->before == at_; ++hook) {
        if (!heed(*hook)) return traced_;
      }
      if (at_.index == code_.steps.size()) break;
      if (!std::visit([this](const auto& step) { return perform(step); }, code_.steps[at_]))
        return traced_;
    }
    if (!code_.result) return {true};
    tested_.predicate = predicateOf(run_);
    tested_.truth = valueOf(code_.result);
    const bool isTaken = judge(run_, tested_);
    if (run_.doubted) run_.outcome.restsOnRule = true;
    return {true, isTaken};
  }

 private:
  struct Slot {
    Tracked value;
    Text text;
    bool isKnown = false;
    bool isMinusZero = false;
  };

  /// Arithmetic is done on demand, so that the way that a guard has ruled out makes no terms.
  const Tracked& valueOf(core::StepId id) {
    Slot& slot = slots_[id];
    if (slot.isKnown) return slot.value;
    const auto* arithmetic = std::get_if<core::Arithmetic>(&code_.steps[id]);
    slot.value = arithmetic != nullptr ? valueOf(*arithmetic)
                                       : std::get<core::Constant>(code_.steps[id]).value;
    slot.isKnown = true;
    return slot.value;
  }

  Tracked valueOf(const core::Arithmetic& step) {
    using solver::Operator;
    const Tracked& a = valueOf(step.a);
    if (step.op == Operator::Not) return negation(a);
    if (step.op == Operator::DayNumber) return dayNumber(a);
    if (step.op == Operator::Choose && !a.isSymbolic())
      return valueOf(a.isTrue() ? step.b : step.c);
    if (step.op == Operator::And && core::isNever(a)) return a;
    const Tracked& b = valueOf(step.b);
    if (step.op == Operator::Choose) return choose(a, b, valueOf(step.c));
    if (step.op == Operator::Concatenate) return concatenate(a, b, valueOf(step.c).value);
    if (areConcrete(a, b)) return solver::apply(step.op, a.value, b.value, {});
    return combine(step.op, a, b);
  }

  bool holds(core::StepId when) { return !when || valueOf(when).isTrue(); }
  const Text& textOf(core::StepId id) const { return slots_[id].text; }

  bool yield(Tracked value) {
    slots_[at_].value = std::move(value);
    slots_[at_].isKnown = true;
    return true;
  }
  bool yield(const Text& text) {
    slots_[at_].text = text;
    return true;
  }

  bool heed(const core::Hook& hook) {
    const Tracked& value = valueOf(hook.value);
    switch (hook.kind) {
      case core::Hook::Kind::Pin:
        slots_[hook.value].value = guarding_.pin(value);
        return true;
      case core::Hook::Kind::Index:
        guarding_.indexed(hook.place, value, valueOf(hook.shift));
        return true;
      case core::Hook::Kind::Doubt:
        break;
    }
    return !value.isTrue();
  }

  // Each of these returns false to decline.

  static bool perform(const core::Constant& /*step*/) { return true; }
  static bool perform(const core::Arithmetic& /*step*/) { return true; }
  bool perform(const core::IsMinusZero& step) { return yield(slots_[step.load].isMinusZero); }
  bool perform(const core::Raised& /*step*/) { return yield(run_.raised); }
  bool perform(const core::Require& step) { return holds(step.truth); }
  bool perform(const core::Guard& step) {
    return yield(guarding_.guard(step.loss, valueOf(step.truth)));
  }

  bool perform(const core::Halt& step) {
    if (!run_.decide(Assumption::Safe, valueOf(step.truth))) return true;
    traced_.halt = &step;
    return false;
  }

  bool perform(const core::Locate& step) {
    if (!holds(step.when)) return true;
    std::optional<WholeCommarea> whole;
    if (step.isMeasured) whole.emplace(run_);
    return yield(Text{
        nullptr, extentOf(run_, step.place, valueOf(step.offset).value, valueOf(step.size).value)});
  }

  bool perform(const core::Literal& step) {
    const auto size = static_cast<uint32_t>(step.bytes.size());
    return yield(Text{step.bytes.data(), {0, size}, step.repeats});
  }

  bool perform(const core::Load& step) {
    const Ref item{textOf(step.from).extent, step.format};
    const ByteView bytes = run_.memory.view(item.extent);
    storage::DecodedNumber decoded = decodeQuickly(*step.format, run_.dialect(), bytes);
    const bool fillsSpare = step.format->usage == storage::Usage::Packed &&
                            step.format->digits % 2 == 0 && (bytes[0] & 0xF0) != 0;
    if (!decoded.valid || fillsSpare || !run_.memory.isSet(item.extent)) return false;
    slots_[at_].isMinusZero = decoded.negative && decoded.units.isZero();
    yield(unitsOf(run_, item, decoded));
    if (step.punches) gnucobol::punchSign(run_, item);
    return true;
  }

  bool perform(const core::Digits& step) {
    const Text& text = textOf(step.text);
    if (!isSet(run_, text) || !isAllDigits(run_, view(run_, text))) return false;
    run_.decide(Assumption::Safe, run_.memory.areDigits(text.extent));
    return yield(run_.memory.digitsAt(text.extent));
  }

  bool perform(const core::IsNumeric& step) {
    const Text& text = textOf(step.text);
    if (at_ == code_.result) return yield(isNumeric(run_, text, step.format));
    // Only the test of a branch is worth a term.
    const ByteView bytes = view(run_, text);
    yield(step.format == nullptr ? isAllDigits(run_, bytes)
                                 : decodeQuickly(*step.format, run_.dialect(), bytes).valid);
    return isSet(run_, text);
  }

  bool perform(const core::InClass& step) {
    return yield(isInClass(run_, textOf(step.text), step.members));
  }

  bool perform(const core::Relate& step) {
    if (step.isText) {
      compareTexts(run_, step.test, textOf(step.left), textOf(step.right), tested_);
    } else {
      tested_.compared = Compared::Numbers;
      tested_.scale = step.scale;
      tested_.left = valueOf(step.left);
      tested_.right = valueOf(step.right);
    }
    return yield(core::holds(step.test, tested_.left, tested_.right));
  }

  bool perform(const core::Offer& step) {
    guarding_.receiver = step.format;
    if (run_.options.observer != nullptr && holds(step.when) &&
        tellStore(run_, {run_.outcome.at, step.receiver, step.format, &valueOf(step.exact),
                         step.scale, &valueOf(step.units)}) != 0)
      return false;
    return true;
  }

  bool perform(const core::Spell& step) {
    return yield(spell(run_, valueOf(step.magnitude), step.digits));
  }

  bool perform(const core::Translate& step) {
    const Text& from = textOf(step.text);
    return isSet(run_, from) && yield(translate(run_, from, step.table));
  }

  bool perform(const core::Put& step) {
    if (!holds(step.when)) return true;
    const Extent to = textOf(step.to).extent;
    const Tracked& units = valueOf(step.units);
    encodeQuickly(*step.format, run_.dialect(), units.value, run_.memory.overwrite(to),
                  step.minusZero && holds(step.minusZero));
    if (units.isSymbolic()) run_.memory.shadow(to.address, {step.format, units});
    return true;
  }

  bool perform(const core::Edit& step) {
    if (!holds(step.when)) return true;
    const Extent to = textOf(step.to).extent;
    storage::editNumber(*step.format, run_.dialect(), {valueOf(step.units).value, step.scale},
                        holds(step.negative), run_.memory.overwrite(to));
    if (step.held) run_.memory.shadow(to.address, {step.format, valueOf(step.held)});
    return true;
  }

  bool perform(const core::Copy& step) {
    if (copiesNumber(run_.program, code_, step) && !isSet(run_, textOf(step.from))) return false;
    copyText(run_, textOf(step.from), textOf(step.to).extent, step.justified);
    return true;
  }

  bool perform(const core::Fill& step) {
    applyFill(run_, *step.operation, textOf(step.to).extent);
    return true;
  }

  bool perform(const core::Raise& step) {
    run_.raised = valueOf(step.truth);
    return true;
  }

  Run& run_;
  const core::Code& code_;
  RunRules guarding_;
  Store<core::StepId, Slot> slots_;
  core::StepId at_;
  Tested tested_;
  Traced traced_;
};

template <class... Kinds>
bool isAnyOf(const core::Step& step) {
  return (std::holds_alternative<Kinds>(step) || ...);
}

}  // namespace

Traced trace(Run& run, const core::Code& code) { return Tracer(run, code).evaluate(); }

bool declinesLate(const program::Program& program, const core::Code& code) {
  const auto writes = [](const core::Step& step) {
    return isAnyOf<core::Put, core::Edit, core::Copy, core::Fill>(step);
  };
  const auto firstWrite = std::ranges::find_if(code.steps, writes);
  if (firstWrite == code.steps.end()) return false;
  const core::StepId written(firstWrite - code.steps.begin());
  const auto mayDecline = [&](const core::Step& step) {
    const auto* copy = std::get_if<core::Copy>(&step);
    return isAnyOf<core::Load, core::Digits, core::IsNumeric, core::Offer, core::Translate,
                   core::Require, core::Halt>(step) ||
           (copy != nullptr && copiesNumber(program, code, *copy));
  };
  return std::any_of(firstWrite + 1, code.steps.end(), mayDecline) ||
         std::ranges::any_of(code.hooks, [&](const core::Hook& hook) {
           return hook.kind == core::Hook::Kind::Doubt && hook.before > written;
         });
}

}  // namespace cobeq::machine

// Calls of intrinsic functions. The value always comes from intrinsics.hpp; this adds its term.
#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/core/intrinsics.hpp"
#include "ops/floating.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using core::Intrinsic;
using core::IntrinsicContext;
using core::IntrinsicResult;
using core::IntrinsicValue;
using core::ResultKind;

struct Argument {
  IntrinsicValue value;
  Number number;
  Text text;
};

/// IBM's manual does not settle how many decimals a quotient in a fixed-point argument keeps. The
/// working rule is the most that the statement or any argument has; the other reading is all.
Operand fetchArgument(Run& run, program::ExprId id, const Precision& precision) {
  const program::Expr& expr = run.program.exprs[id];
  if (expr.kind == program::ExprKind::Function) return callFunction(run, expr, precision);
  if (!expr.left) return fetch(run, id);
  Number number = calculate(run, id, precision);
  if (run.isIbm && !precision.floating && !run.isModern()) {
    const RunOptions watched = std::exchange(run.options, {.modernAt = run.outcome.at});
    Number exact = calculate(run, id, precision);
    run.options = watched;
    if (exact.value() != number.value() && run.doubt(Hazard::UnverifiedRule))
      number = std::move(exact);
  }
  return operandOf(std::move(number));
}

/// Floating-point arithmetic that should give a whole number can fall just short of it.
void checkWholeEdge(Run& run, Number& number) {
  if (!number.inexact) return;
  const Decimal value = number.value();
  for (const int error : {-1, 1}) {
    const Decimal moved = value * Decimal{Integer::powerOfTen(13) + error, 13};
    if (moved.cutTo(0) != value.cutTo(0) && run.doubt(Hazard::FloatEdge)) {
      number = {moved.units, moved.scale, number.integerPlaces, true};
    }
  }
}

std::vector<Argument> evaluateArguments(Run& run, const program::Expr& expr,
                                        const Intrinsic& function, Precision precision) {
  precision.floating = precision.floating || function.result == ResultKind::Float;
  for (const program::ExprId id : expr.arguments) addPrecision(run.program, id, precision);
  std::vector<Argument> arguments;
  for (const program::ExprId id : expr.arguments) {
    const Operand operand = fetchArgument(run, id, precision);
    const size_t index = std::min(arguments.size(), function.arguments.size() - 1);
    const bool wantsBytes = !function.arguments.empty() && function.arguments[index] == 'T';
    Argument& argument = arguments.emplace_back();
    argument.value.isNumber =
        !wantsBytes && (operand.isNumber || operand.kind == program::ExprKind::Zero);
    if (argument.value.isNumber) {
      argument.number = numberOf(run, operand);
      settleFloat(run, argument.number);
      if (function.name.starts_with("INTEGER") && run.program.exprs[id].left) {
        checkWholeEdge(run, argument.number);
      }
      argument.value.number = argument.number.value();
      argument.value.inexact = argument.number.inexact;
      continue;
    }
    argument.text = operand.format != nullptr ? operand.text : textOf(run, operand);
    if (!isSet(run, argument.text)) run.restOn(Hazard::UnsetStorage);
    argument.value.bytes = view(run, argument.text);
    argument.value.national = argument.text.national;
  }
  return arguments;
}

/// The call as a function of its numbers and bytes, laid in one row.
class OpaqueCall {
 public:
  OpaqueCall(Run& run, const Intrinsic& function, const std::vector<Argument>& arguments,
             const IntrinsicContext& context)
      : function_(&function),
        context_(context),
        identity_(std::hash<std::string_view>()(function.name)) {
    for (const Argument& argument : arguments) {
      values_.push_back(argument.value);
      identity_ = identity_ * 131 + argument.number.scale * 7 + argument.text.size();
      if (argument.value.isNumber) parts_.push_back(argument.number.units);
      for (uint32_t at = 0; at < argument.text.size(); ++at)
        parts_.push_back(byteAt(run, argument.text, at));
    }
  }

  /// `pick` takes one integer from a result. `tag` tells picks apart.
  Tracked term(const IntrinsicValue& result, uint64_t tag,
               const std::function<Integer(const IntrinsicValue&)>& pick) const {
    return opaque(pick(result), parts_, identity_ * 521 + tag,
                  [function = function_, context = context_, values = values_,
                   pick](std::span<const Integer> parts) {
                    std::vector<IntrinsicValue> changed = values;
                    auto next = parts.begin();
                    for (IntrinsicValue& value : changed) {
                      if (value.isNumber) value.number.units = *next++;
                      for (char& byte : value.bytes) byte = static_cast<char>((next++)->toInt64());
                    }
                    const IntrinsicResult result = applyIntrinsic(*function, changed, context);
                    return result.outsideDomain.empty() ? pick(result.value) : Integer();
                  });
  }

 private:
  const Intrinsic* function_;
  IntrinsicContext context_;
  uint64_t identity_;
  std::vector<IntrinsicValue> values_;
  std::vector<Tracked> parts_;
};

/// NUMVAL's digits stay terms while its other characters stay as they are.
Number digitsTerm(Run& run, const Text& text, const Decimal& value) {
  Tracked units;
  int decimals = 0;
  bool pastPoint = false;
  bool hasMinus = false;
  const int zero = run.codePage.of('0');
  for (uint32_t at = 0; at < text.size(); ++at) {
    const Tracked byte = byteAt(run, text, at);
    if (run.decide(Assumption::Chosen, within(byte, zero, zero + 9))) {
      units = concatenate(units, byte - zero, 10);
      decimals += pastPoint ? 1 : 0;
    } else {
      const char32_t character = run.codePage.toUnicode[run.pin(byte)];
      pastPoint = pastPoint || character == (run.unit().decimalComma ? U',' : U'.');
      hasMinus =
          hasMinus || std::u32string_view(U"-RBrb").find(character) != std::u32string_view::npos;
    }
  }
  // A zero does not show its sign, which is a minus, CR or DB.
  return {(value.units.isZero() ? hasMinus : value.units < 0) ? -units : units, decimals};
}

Text trimmed(Run& run, std::string_view name, const Text& text, size_t size) {
  const auto isSpace = [&](uint32_t at) {
    return run.decide(Assumption::Chosen, equal(byteAt(run, text, at), run.codePage.of(' ')));
  };
  uint32_t start = 0;
  uint32_t end = text.size();
  while (name != "TRIM-TRAILING" && start < end && isSpace(start)) ++start;
  while (name != "TRIM-LEADING" && start < end && isSpace(end - 1)) --end;
  return text.part(start == end ? 0 : start, size);
}

Text textResult(Run& run, const Intrinsic& function, const std::vector<Argument>& arguments,
                const IntrinsicValue& result, const std::optional<OpaqueCall>& call) {
  constexpr size_t longestOpaque = 40;
  const std::string_view name = function.name;
  if (call && name.starts_with("TRIM") && !result.national) {
    return trimmed(run, name, arguments[0].text, result.bytes.size());
  }
  if (call && isOneOf(name, "UPPER-CASE LOWER-CASE") && !result.national)
    return translate(run, arguments[0].text, core::tableOf(function, run.dialect()));
  Text text = temporaryText(run, result.bytes);
  text.national = result.national;
  const bool reverses = !result.national && name == "REVERSE";
  for (uint32_t at = 0; call && at < text.size() && (reverses || text.size() <= longestOpaque);
       ++at) {
    const auto pick = [at](const IntrinsicValue& value) {
      return Integer(at < value.bytes.size() ? static_cast<uint8_t>(value.bytes[at]) : 0);
    };
    const Tracked byte = reverses ? byteAt(run, arguments[0].text, text.size() - 1 - at)
                                  : call->term(result, at, pick) % 256;
    if (byte.value == pick(result)) run.memory.setByte(text.extent.address + at, byte);
  }
  return text;
}

Number numberResult(Run& run, const Intrinsic& function, const std::vector<Argument>& arguments,
                    const IntrinsicValue& result, const std::optional<OpaqueCall>& call) {
  Number number{result.number.units, result.number.scale};
  std::vector<core::Fixed> numbers;
  numbers.reserve(arguments.size());
  for (const Argument& argument : arguments) numbers.push_back(argument.number);
  if (call) {
    const auto isNumber = [](const Argument& argument) { return argument.value.isNumber; };
    std::optional<core::Fixed> exact;
    if (std::ranges::all_of(arguments, isNumber))
      exact = core::exactFunction(function.name, numbers);
    if (function.name == "NUMVAL" || function.name == "NUMVAL-C") {
      exact = digitsTerm(run, arguments[0].text, result.number);
    }
    if (exact && exact->value() == result.number) {
      number = *exact;
    } else {
      const int scale = function.result == ResultKind::Integer ? 0 : std::max(number.scale, 20);
      number = {call->term(result, scale,
                           [scale](const IntrinsicValue& value) {
                             return value.number.cutTo(scale).units;
                           }),
                scale};
    }
  }
  number.inexact = result.inexact;
  number.integerPlaces = core::integerPlacesOf(
      function.name, numbers, result.number.units.digitCount() - result.number.scale);
  // Only a negative argument can give MOD more digits than IBM allows it.
  if (function.name == "MOD" && run.isIbm && !run.isModern()) {
    RunRules rules(run);
    number.units = core::withoutLostDigits(number.units, number.integerPlaces, rules);
  }
  return number;
}

Operand currentDate(Run& run) {
  const storage::Bytes zone = run.codePage.encode("+0000").value_or("");
  const Text text = temporaryText(run, storage::Bytes(clockSize, '\0') + zone);
  run.memory.copy(text.extent.address, run.clock.address, clockSize);
  return operandOf(text);
}

void assumeInDomain(Run& run, std::string_view name, const std::vector<Argument>& arguments) {
  if (arguments.empty() || !arguments.back().number.units.isSymbolic()) return;
  const Tracked last = cutTo(arguments.back().number, 0);
  if (name == "INTEGER-OF-DATE") run.decide(Assumption::Safe, less(0, dayNumber(last)));
  if (name == "DATE-OF-INTEGER" || name == "DAY-OF-INTEGER") {
    run.decide(Assumption::Safe, within(last, 1, lastDayNumber));
  }
  if (name == "MOD" || name == "REM")
    run.decide(Assumption::Safe, equal(arguments.back().number.units, 0));
}

}  // namespace

Operand callFunction(Run& run, const program::Expr& expr, const Precision& outer) {
  if (expr.function == "CURRENT-DATE") return currentDate(run);
  if ((expr.function == "LENGTH" || expr.function == "BYTE-LENGTH") && expr.arguments.size() == 1) {
    const Text text = fetch(run, expr.arguments[0]).text;
    return operandOf(
        Number{text.size() / (text.national && expr.function == "LENGTH" ? 2 : 1), 0, 9});
  }
  const Intrinsic* function = core::findIntrinsic(expr.function);
  if (function == nullptr) run.unsupported("FUNCTION " + expr.function + " is not modelled");

  const std::vector<Argument> arguments = evaluateArguments(run, expr, *function, outer);
  const program::Unit& unit = run.unit();
  IntrinsicContext context{&unit.dialect, unit.collation ? &*unit.collation : nullptr,
                           unit.decimalComma};
  if (function->readsYear)
    context.currentYear = run.pin(run.memory.digitsAt({run.clock.address, 4}));
  std::vector<IntrinsicValue> values;
  bool symbolic = false;
  for (const Argument& argument : arguments) {
    values.push_back(argument.value);
    symbolic = symbolic || argument.number.units.isSymbolic() || isSymbolic(run, argument.text);
  }
  assumeInDomain(run, function->name, arguments);
  const IntrinsicResult result = applyIntrinsic(*function, values, context);
  if (!result.outsideDomain.empty()) run.undefined(Hazard::OutsideDomain, result.outsideDomain);
  std::optional<OpaqueCall> call;
  if (symbolic) call.emplace(run, *function, arguments, context);
  if (result.value.isNumber)
    return operandOf(numberResult(run, *function, arguments, result.value, call));
  return operandOf(textResult(run, *function, arguments, result.value, call));
}

}  // namespace cobeq::machine

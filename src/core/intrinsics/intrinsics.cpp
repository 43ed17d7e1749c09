#include <algorithm>
#include <unordered_map>

#include "intrinsics/family.hpp"

namespace cobeq::core {
namespace intrinsics {

Result numberResult(const Decimal& number, bool inexact) {
  return {{.isNumber = true, .number = number.trimmed(), .inexact = inexact}};
}

Result integerResult(const Integer& integer) { return numberResult({integer, 0}); }

Result textResult(storage::Bytes bytes, bool national) {
  return {{.bytes = std::move(bytes), .national = national}};
}

Result outside(std::string_view how) {
  return {{.isNumber = true}, "an argument " + std::string(how)};
}

int64_t integerOf(const IntrinsicValue& argument) {
  return argument.number.cutTo(0).units.toInt64();
}

std::u32string charactersOf(const IntrinsicValue& argument, const Context& context) {
  std::u32string characters;
  const size_t width = argument.national ? 2 : 1;
  for (size_t at = 0; at + width <= argument.bytes.size(); at += width) {
    const auto last = static_cast<uint8_t>(argument.bytes[at + width - 1]);
    characters += argument.national ? static_cast<uint8_t>(argument.bytes[at]) << 8 | last
                                    : context.dialect->codePage.toUnicode[last];
  }
  return characters;
}

namespace {

/// Empty if the arguments are of the number and the classes that the function takes.
std::string_view checkArguments(const Intrinsic& intrinsic, Arguments arguments) {
  if (arguments.size() < intrinsic.minArguments) return "is missing";
  if (intrinsic.maxArguments != many && arguments.size() > intrinsic.maxArguments) {
    return "is one too many";
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    const IntrinsicValue& argument = arguments[index];
    const char wanted = intrinsic.arguments[std::min(index, intrinsic.arguments.size() - 1)];
    if ((wanted == 'N' || wanted == 'I') && !argument.isNumber) return "is not a number";
    if (wanted == 'I' && argument.number.scale > 0 && argument.number.cutTo(0) != argument.number) {
      return "is not an integer";
    }
    if (wanted == 'T' && argument.isNumber && argument.bytes.empty()) return "is not text";
    if (wanted == 'A' && (argument.isNumber != arguments[0].isNumber ||
                          argument.national != arguments[0].national)) {
      return "is not of the same class as the others";
    }
  }
  return "";
}

}  // namespace
}  // namespace intrinsics

const Intrinsic* findIntrinsic(std::string_view upperName) {
  using namespace intrinsics;
  static const auto byName = [] {
    std::unordered_map<std::string_view, const Intrinsic*> table;
    for (const auto family : {numberFunctions(), realFunctions(), dateFunctions(),
                              formattedDateFunctions(), numvalFunctions(), textFunctions()}) {
      for (const Intrinsic& intrinsic : family) table.emplace(intrinsic.name, &intrinsic);
    }
    return table;
  }();
  const auto found = byName.find(upperName);
  return found == byName.end() ? nullptr : found->second;
}

std::array<uint8_t, 256> tableOf(const Intrinsic& intrinsic, const storage::Dialect& dialect) {
  std::array<uint8_t, 256> table{};
  IntrinsicValue all;
  for (size_t byte = 0; byte < table.size(); ++byte) all.bytes += static_cast<char>(byte);
  std::ranges::copy(applyIntrinsic(intrinsic, {&all, 1}, {&dialect}).value.bytes, table.begin());
  return table;
}

IntrinsicResult applyIntrinsic(const Intrinsic& intrinsic,
                               std::span<const IntrinsicValue> arguments,
                               const IntrinsicContext& context) {
  const std::string_view fault = intrinsics::checkArguments(intrinsic, arguments);
  if (!fault.empty()) return intrinsics::outside(fault);
  IntrinsicResult result = intrinsic.apply(arguments, context);
  if (intrinsic.result == ResultKind::Float && context.dialect->isIbm()) {
    result.value.inexact = true;
  } else if (intrinsic.result != ResultKind::Integer && intrinsic.result != ResultKind::Text) {
    result.value.inexact |= std::ranges::any_of(arguments, &IntrinsicValue::inexact);
  }
  return result;
}

}  // namespace cobeq::core

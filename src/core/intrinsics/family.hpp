// What the families of intrinsic functions share: their tables, and ways to build a result.
#pragma once

#include "cobeq/core/intrinsics.hpp"

namespace cobeq::core::intrinsics {

using Arguments = std::span<const IntrinsicValue>;
using Context = IntrinsicContext;
using Result = IntrinsicResult;

inline constexpr uint8_t many = Intrinsic::anyNumber;

std::span<const Intrinsic> numberFunctions();
std::span<const Intrinsic> realFunctions();
std::span<const Intrinsic> dateFunctions();
std::span<const Intrinsic> formattedDateFunctions();
std::span<const Intrinsic> numvalFunctions();
std::span<const Intrinsic> textFunctions();

Result numberResult(const Decimal& number, bool inexact = false);
Result integerResult(const Integer& integer);
Result textResult(storage::Bytes bytes, bool national = false);
/// `how` reads after "an argument".
Result outside(std::string_view how);

/// The nearest value that fits, of an argument that is an integer.
int64_t integerOf(const IntrinsicValue& argument);
std::u32string charactersOf(const IntrinsicValue& argument, const Context& context);

}  // namespace cobeq::core::intrinsics

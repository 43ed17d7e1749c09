// The meaning of each instruction that computes, written once for concrete and symbolic values.
#pragma once

#include "cobeq/core/precision.hpp"
#include "ops/operand.hpp"

namespace cobeq::machine {

using core::isConstant;
using core::isOperator;
using core::Precision;

// move.cpp
void move(Run& run, const Operand& from, const Ref& to, uint32_t receiver = 0);
/// Left-aligned, padded with spaces or cut.
void copyText(Run& run, const Text& from, Extent to);
bool haveOneLayout(const storage::Format& a, const storage::Format& b);
void perform(Run& run, const program::Move& operation);
void perform(Run& run, const program::Fill& operation);

// store.cpp
struct Storing {
  uint32_t receiver = 0;
  bool rounded = false;
  bool guarded = false;  ///< A size error leaves the item as it was.
  bool isMove = false;
  bool keepsMinus = false;  ///< The sender is negative, and stays so if all its digits are cut.
};
/// Returns whether there was a size error.
Tracked store(Run& run, const Number& value, const Ref& to, const Storing& how);
Tracked cutTo(const Number& value, int scale);
Tracked roundTo(const Number& value, int scale);
/// Sets a POINTER or COUNT item.
void storeInteger(Run& run, const Tracked& value, const Ref& to);
/// Adds to a TALLYING item.
void addToTally(Run& run, const Tracked& count, const Ref& to);

// arithmetic.cpp
/// Halts at a zero divisor.
Number calculate(Run& run, program::ExprId expr, const Precision& precision);
/// Its value under another reading of the manuals, unseen by any observer. Nothing at a zero
/// divisor.
std::optional<Decimal> valueUnder(Run& run, program::ExprId expr, const Precision& precision);
void perform(Run& run, const program::Compute& operation);

// compare.cpp
/// The way that the branch goes, which is the observer's to say if there is one.
bool decideBranch(Run& run, program::PredicateId predicate);
/// -1, 0 or 1, for two items of one format. Invalid digits are taken as they come.
Tracked orderOfKeys(Run& run, const Ref& left, const Ref& right);
/// Whether `pattern` stands in `text` at `index`, where there is room for it.
Tracked matchesAt(Run& run, const Text& text, uint32_t index, const Text& pattern);

// key_order.cpp
void perform(Run& run, const program::CheckOrder& operation);

// functions.cpp
/// `outer` is the precision of the statement that the call stands in.
Operand callFunction(Run& run, const program::Expr& expr, const Precision& outer = {});

// strings.cpp, inspect.cpp
void perform(Run& run, const program::String& operation);
void perform(Run& run, const program::Unstring& operation);
void perform(Run& run, const program::Inspect& operation);
/// An operand of a string operation. Bytes that nothing has set are noted.
Text examined(Run& run, program::ExprId expr);

// effects.cpp
void perform(Run& run, const program::Effect& operation);

// files.cpp, sorting.cpp
void useFile(Run& run, const program::Effect& effect);
void useSort(Run& run, const program::Effect& effect);
void closeFilesOf(Run& run, program::UnitId unit);
/// At the end of a run: gets the records of the updated files that it has not touched.
void completeFiles(Run& run);

// requests.cpp
/// `effect` is null for the CALL of an absent program.
void makeRequest(Run& run, program::RequestId id, const program::Effect* effect);

}  // namespace cobeq::machine

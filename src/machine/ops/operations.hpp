// The general operations, which run any instruction on any data, concrete or symbolic. They apply
// the core's rules one value at a time, and add what is irregular.
#pragma once

#include <functional>

#include "ops/operand.hpp"
#include "ops/rules.hpp"

namespace cobeq::machine {

using core::haveOneLayout;
using core::Precision;
using core::Storing;

// move.cpp
void move(Run& run, const Operand& from, const Ref& to, uint32_t receiver = 0);
void copyBytes(Run& run, const Text& from, uint32_t to);
/// Padded with spaces or cut, on the right unless `justified`.
void copyText(Run& run, const Text& from, Extent to, bool justified = false);
/// Its sender is a numeric item, which spreads a reply's undefined bytes in a way of its own.
bool copiesNumber(const program::Program& program, const core::Code& code, const core::Copy& step);
/// Each run of bytes that a Fill puts into a place of that size, with its offset.
void forEachFilledRun(const program::Fill& operation, uint32_t size,
                      const std::function<void(uint32_t, ByteView)>& put);
void applyFill(Run& run, const program::Fill& operation, Extent to);
void perform(Run& run, const program::Move& operation);
void perform(Run& run, const program::Fill& operation);

// store.cpp
/// Returns whether there was a size error. With `keepsMinus`, the sender is negative, and stays so
/// if all its digits are cut.
Tracked store(Run& run, const Number& value, const Ref& to, const Storing& how,
              bool keepsMinus = false);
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
/// Likewise, for a test that has been made, and for the running Branch on two texts that are set.
bool judge(Run& run, const Tested& tested);
bool decideTexts(Run& run, program::Test test, const Text& left, const Text& right);
/// Of the running Branch.
program::PredicateId predicateOf(const Run& run);
/// Sets all of `tested` but its predicate and its truth.
void compareTexts(Run& run, program::Test test, Text left, Text right, Tested& tested);
/// Without a format, it asks for digits alone.
Tracked isNumeric(Run& run, const Text& text, const storage::Format* format);
Tracked isInClass(Run& run, const Text& text, ByteView members);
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

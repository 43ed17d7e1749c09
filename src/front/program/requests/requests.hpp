// What the lowerings of all requests share.
#pragma once

#include <string>

#include "lower/lowering.hpp"
#include "requests/commands.hpp"

namespace cobeq::program {

/// Emits the effect as the request's. Its parameters and status places join the effect's footprint.
void emitRequest(Lowering& at, Effect effect, Request request);
/// Puts ` #2` and so on behind a key that the request already sends or receives.
void addParameter(Request& request, Parameter parameter);

/// The elementary item or group of that name; none unless there is exactly one, and it is modelled.
ItemId declaredItem(UnitContext& unit, const std::string& name);
/// Adds that item as a status place, if it is declared.
void addStatusPlace(UnitContext& unit, Request& request, const std::string& name, Facet facet);
/// The word stands somewhere in the unit's procedure division.
bool isMentioned(const Lowering& at, const std::string& word);
/// So does the item's name, or one of its condition names.
bool isUsed(const Lowering& at, const Item& item);
/// The Return or Stop behind a command that leaves. If `canFail`, a raised condition goes on.
void leaveAfter(Lowering& at, const Command& command, bool canFail);

void lowerSql(Lowering& at, const syntax::Exec& exec);
void lowerCics(Lowering& at, const syntax::Exec& exec);
void lowerDli(Lowering& at, const syntax::Exec& exec);
void noteSql(Lowering& at, const syntax::Exec& exec);
void noteCics(Lowering& at, const syntax::Exec& exec);

/// CBLTDLI and AIBTDLI. It may throw NotModelled.
void lowerImsCall(Lowering& at, const syntax::Call& call, const std::string& name);
/// Whether the table of commands has a CALL of this name.
bool isRoutine(const std::string& name);
/// It may throw NotModelled.
void lowerRoutine(Lowering& at, const syntax::Call& call, const std::string& name);
/// Runs `lowerFor` for each of `values`, behind a test that the operand holds it. Any other value
/// stops the run, with `what` in its reason.
void dispatchOnText(Lowering& at, const syntax::Expr& operand,
                    const std::vector<std::string>& values, const std::string& what,
                    const std::function<void(const std::string&)>& lowerFor);

}  // namespace cobeq::program

// CALL, CANCEL and ENTRY.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "lower/operands.hpp"
#include "names.hpp"
#include "requests/requests.hpp"

namespace cobeq::program {
namespace {

/// An item may also come to hold the name of any program that the caller can see in its file.
std::vector<Callee> candidatesOf(Lowering& at, const syntax::Expr& operand) {
  std::vector<std::string> names = at.calledNames.of(operand);
  if (operand.kind == syntax::ExprKind::Reference) {
    for (const syntax::Program& program : at.unit.file.programs) {
      if (&program != &at.unit.source && std::ranges::count(names, program.name) == 0) {
        names.push_back(program.name);
      }
    }
  }
  std::vector<Callee> candidates;
  for (const std::string& name : names) {
    if (auto callee = calleeNamed(at.unit, name)) candidates.push_back(std::move(*callee));
  }
  return candidates;
}

ExprId nameOf(Lowering& at, const syntax::Expr& operand) {
  const ExprId name = valueOf(at.unit, operand);
  if (classOf(at.program, name) == OperandClass::Pointer) {
    throw NotModelled{"a call through a pointer is not modelled"};
  }
  return name;
}

Argument argumentOf(Lowering& at, const syntax::Argument& argument) {
  if (!argument.value) return {Passing::Omitted};
  UnitContext& unit = at.unit;
  const syntax::Expr& written = *argument.value;
  const auto passing = static_cast<Passing>(argument.passing);
  if (passing == Passing::Reference && written.kind == syntax::ExprKind::Reference &&
      !isLiteral(unit, written)) {
    return {passing,
            readOf(unit, placeOf(unit, written, Role::Address), unit.locate(written.tokens))};
  }
  if (passing == Passing::Reference && written.kind == syntax::ExprKind::AddressOf) {
    // The callee can move the record, as a Bind would.
    const Item& item = at.program.items[resolveItem(unit, written.operands.front())];
    if (!item.parent && at.program.regions[item.region].section == Section::Linkage) {
      throw NotModelled{"passing ADDRESS OF " + item.name + " by reference is not modelled"};
    }
  }
  ExprId value = valueOf(unit, written);
  if (written.kind == syntax::ExprKind::LengthOf) {
    // The callee sees a binary word.
    const ItemId length = unit.addLoneItem("LENGTH", Section::Hidden,
                                           {.picture = "9(9)", .usage = storage::Usage::Binary});
    at.set(length, value);
    value = readOf(unit, placeAt(unit, length, {}, Role::Sending, unit.textOf(written.tokens)));
  }
  return {passing == Passing::Reference ? Passing::Content : passing, value};
}

/// What goes out if the program is absent: it gets every argument, and can change those that are
/// passed by reference.
Request absentCall(Lowering& at, const syntax::Call& written, const Call& call) {
  Request request{.command = &knownCommand("CALL", call.guarded ? "GUARDED" : "")->command};
  if (written.program.kind == syntax::ExprKind::Text) {
    request.resource = upperCase(trim(written.program.text));
  } else {
    request.resourceParameter = 0;
    addParameter(request, {.key = "PROGRAM", .value = call.name});
  }
  for (size_t index = 0; index < call.arguments.size(); ++index) {
    const Argument& argument = call.arguments[index];
    if (!argument.value) continue;
    Parameter parameter{.key = "arg" + std::to_string(index + 1), .value = argument.value};
    parameter.isPatch = argument.passing == Passing::Reference;
    if (parameter.isPatch) parameter.place = at.program.exprs[argument.value].place;
    addParameter(request, std::move(parameter));
  }
  addParameter(request, call.returning
                            ? Parameter{.key = "RETURNING", .place = call.returning}
                            : Parameter{.key = "RETURN-CODE",
                                        .place = at.program.units[at.unit.id].returnCode});
  return request;
}

void emitCall(Lowering& at, const syntax::Call& written, Call call, bool modelled) {
  const bool isCertain = written.program.kind == syntax::ExprKind::Text && !call.candidates.empty();
  if (isCertain || !modelled) return static_cast<void>(at.emit(std::move(call)));
  Requests& requests = *at.unit.context.requests;
  Request request = absentCall(at, written, call);
  call.request = RequestId(requests.all.size());
  request.at = at.emit(std::move(call));
  requests.all.add(std::move(request));
}

/// False unless the CALL can only name routines of the table of commands.
bool lowerAsRoutine(Lowering& at, const syntax::Call& call) {
  const std::vector<std::string> names = at.calledNames.of(call.program);
  const auto isAbsentRoutine = [&](const std::string& name) {
    return isRoutine(upperCase(name)) && !calleeNamed(at.unit, name);
  };
  if (names.empty() || !std::ranges::all_of(names, isAbsentRoutine)) return false;
  at.attempt(at.source->head, [&] {
    if (!at.source->phrases.empty()) {
      throw NotModelled{"a CALL of " + names.front() + " with ON EXCEPTION is not modelled"};
    }
    dispatchOnText(at, call.program, names, "the program in " + call.program.text,
                   [&](const std::string& name) { lowerRoutine(at, call, upperCase(name)); });
  });
  return true;
}

}  // namespace

void lower(Lowering& at, const syntax::Call& call) {
  if (lowerAsRoutine(at, call)) return lowerPhrases(at);
  UnitContext& unit = at.unit;
  Call lowered{.candidates = candidatesOf(at, call.program),
               .guarded = !at.source->phrases.empty()};
  const bool modelled = at.attempt(at.source->head, [&] {
    lowered.name = nameOf(at, call.program);
    for (const syntax::Argument& argument : call.arguments) {
      lowered.arguments.push_back(argumentOf(at, argument));
    }
    lowered.returning = placeOf(unit, call.returning);
  });
  // No run gets past the Unsupported, but the callees can still be reached in the real program.
  // A name that is not modelled gets no bytes, so that it is certain of none of them.
  if (!modelled && !lowered.name && !lowered.candidates.empty()) {
    lowered.name =
        at.program.exprs.add({.kind = ExprKind::Text, .text = unit.textOf(call.program.tokens)});
  }
  if (modelled || !lowered.candidates.empty()) emitCall(at, call, std::move(lowered), modelled);
  lowerPhrases(at);
}

void lower(Lowering& at, const syntax::Cancel& cancel) {
  at.attempt(at.source->head, [&] {
    for (const syntax::Expr& program : cancel.programs) {
      at.emit(Cancel{nameOf(at, program), candidatesOf(at, program)});
    }
  });
}

void lower(Lowering& at, const syntax::Entry& entry) {
  std::vector<RegionId> parameters = parameterRegions(at, entry.parameters);
  at.program.units[at.unit.id].entries.push_back(
      {entry.name, InstructionId(at.program.instructions.size()), std::move(parameters)});
}

}  // namespace cobeq::program

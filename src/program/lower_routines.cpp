// CALLs of the routines that the table of commands has: MQ's, IMS's, and those that abend.
#include "operands.hpp"
#include "requests.hpp"

namespace cobeq::program {
namespace {

bool isImsInterface(const std::string& name) { return hasWord("CBLTDLI AIBTDLI CEETDLI", name); }

const KnownCommand* routineRowOf(const std::string& name) {
  const KnownCommand* known = knownCommand(name);
  if (known != nullptr && known->command.service == Service::Mq) return known;
  return knownCommand("CALL " + name);
}

const syntax::Expr& writtenArgument(const syntax::Call& call, size_t index) {
  if (const auto& value = call.arguments[index].value) return *value;
  throw NotModelled{"an OMITTED argument of " + call.program.text + " is not modelled"};
}

void describeMqCall(UnitContext& unit, const syntax::Call& call, const CommandRow& row,
                    Request& request) {
  const std::vector<std::string> keys = wordsOf(row.order);
  if (call.arguments.size() != keys.size() + 2) {
    unit.refuse(call.program.tokens, std::string(row.name) + " takes " +
                                         std::to_string(keys.size() + 2) + " arguments, but has " +
                                         std::to_string(call.arguments.size()));
  }
  for (size_t index = 0; index < keys.size(); ++index) {
    const syntax::Expr& argument = writtenArgument(call, index);
    Parameter parameter{.key = keys[index]};
    if (hasWord(row.sends, parameter.key)) parameter.value = valueOf(unit, argument);
    if (hasWord(row.receives, parameter.key)) {
      parameter.place = placeOf(unit, argument, Role::Address);
    }
    parameter.isPatch = parameter.value && parameter.place;
    if (parameter.key == "Buffer") {
      parameter.length = numberOf(unit, writtenArgument(call, index - 1));
      if (parameter.place) parameter.lengthOut = placeOf(unit, writtenArgument(call, index + 1));
    }
    if (parameter.value || parameter.place) addParameter(request, std::move(parameter));
  }
  request.statusPlaces = {{placeOf(unit, writtenArgument(call, keys.size())), Facet::Detail},
                          {placeOf(unit, writtenArgument(call, keys.size() + 1)), Facet::Number}};
}

}  // namespace

bool isRoutine(const std::string& name) {
  return isImsInterface(name) || routineRowOf(name) != nullptr;
}

void lowerRoutine(Lowering& at, const syntax::Call& call, const std::string& name) {
  if (isImsInterface(name)) return lowerImsCall(at, call, name);
  const KnownCommand& known = *routineRowOf(name);
  Request request{.command = &known.command};
  if (known.command.service == Service::Mq) {
    describeMqCall(at.unit, call, *known.row, request);
  } else {
    for (size_t index = 0; index < call.arguments.size(); ++index) {
      if (!call.arguments[index].value) continue;
      addParameter(request, {.key = "arg" + std::to_string(index + 1),
                             .value = valueOf(at.unit, call.arguments[index].value)});
    }
  }
  emitRequest(at, {.kind = EffectKind::Routine, .command = name}, std::move(request));
  leaveAfter(at, known.command, false);
}

}  // namespace cobeq::program

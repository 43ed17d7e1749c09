// CALLs of the routines that the table of commands has: MQ's, IMS's, and those that abend.
#include "cobeq/base/text.hpp"
#include "lower/operands.hpp"
#include "requests/control_blocks.hpp"

namespace cobeq::program {
namespace {

bool isImsInterface(const std::string& name) { return isOneOf(name, "CBLTDLI AIBTDLI CEETDLI"); }

const KnownCommand* routineRowOf(const std::string& name) {
  const KnownCommand* known = knownCommand(name);
  if (known != nullptr && known->command.service == Service::Mq) return known;
  return knownCommand("CALL " + name);
}

const syntax::Expr& writtenArgument(const syntax::Call& call, size_t index) {
  if (const auto& value = call.arguments[index].value) return *value;
  throw NotModelled{"an OMITTED argument of " + call.program.text + " is not modelled"};
}

/// The fields of an MQ structure that a call sets always, and those that it sets with some options
/// or in some versions of the structure.
struct MqOutputs {
  std::string_view calls;
  std::string_view key;
  std::string_view always;
  std::string_view sometimes;
};

#define MQ_CONTEXT                                                                           \
  "USERIDENTIFIER ACCOUNTINGTOKEN APPLIDENTITYDATA PUTAPPLTYPE PUTAPPLNAME PUTDATE PUTTIME " \
  "APPLORIGINDATA"

constexpr MqOutputs mqOutputs[] = {
    {"MQGET", "MsgDesc",
     "REPORT MSGTYPE EXPIRY FEEDBACK ENCODING CODEDCHARSETID FORMAT PRIORITY PERSISTENCE MSGID "
     "CORRELID BACKOUTCOUNT REPLYTOQ REPLYTOQMGR " MQ_CONTEXT,
     "GROUPID MSGSEQNUMBER OFFSET MSGFLAGS ORIGINALLENGTH"},
    {"MQGET", "GetMsgOpts", "RESOLVEDQNAME",
     "GROUPSTATUS SEGMENTSTATUS SEGMENTATION MSGTOKEN RETURNEDLENGTH"},
    {"MQPUT MQPUT1", "MsgDesc", "MSGID " MQ_CONTEXT, "CORRELID GROUPID MSGSEQNUMBER OFFSET"},
    {"MQPUT MQPUT1", "PutMsgOpts", "RESOLVEDQNAME RESOLVEDQMGRNAME",
     "KNOWNDESTCOUNT UNKNOWNDESTCOUNT INVALIDDESTCOUNT"},
    {"MQOPEN MQPUT1", "ObjDesc", "", "OBJECTNAME OBJECTQMGRNAME RESOLVEDQNAME RESOLVEDQMGRNAME"},
};

#undef MQ_CONTEXT

/// None for a structure whose fields are not named as in IBM's copybooks.
std::vector<Output> mqOutputsOf(UnitContext& unit, std::string_view call,
                                const Parameter& parameter) {
  const Place place = unit.program.places[parameter.place];
  std::vector<Output> outputs;
  for (const MqOutputs& known : mqOutputs) {
    if (!isOneOf(call, known.calls) || known.key != parameter.key || !place.isFixed()) continue;
    for (const ItemId id : leavesOf(unit.program, place.item)) {
      const std::string& name = unit.program.items[id].name;
      const std::string field = name.substr(name.rfind('-') + 1);
      if (!name.starts_with("MQ") ||
          !(isOneOf(field, known.always) || isOneOf(field, known.sometimes)))
        continue;
      outputs.push_back({placeOfItem(unit, id), isOneOf(field, known.always)});
    }
  }
  return outputs;
}

void describeMqCall(UnitContext& unit, const syntax::Call& call, const CommandRow& row,
                    Request& request) {
  const std::vector<std::string> keys = splitWords(row.order);
  if (call.arguments.size() != keys.size() + 2) {
    unit.refuse(call.program.tokens, std::string(row.name) + " takes " +
                                         std::to_string(keys.size() + 2) + " arguments, but has " +
                                         std::to_string(call.arguments.size()));
  }
  for (size_t index = 0; index < keys.size(); ++index) {
    const syntax::Expr& argument = writtenArgument(call, index);
    Parameter parameter{.key = keys[index]};
    if (isOneOf(parameter.key, row.sends)) parameter.value = valueOf(unit, argument);
    if (isOneOf(parameter.key, row.receives)) {
      parameter.place = placeOf(unit, argument, Role::Address);
    }
    parameter.isPatch = parameter.value && parameter.place;
    if (parameter.isPatch) parameter.outputs = mqOutputsOf(unit, row.name, parameter);
    if (parameter.key == "Buffer") {
      parameter.length = numberOf(unit, writtenArgument(call, index - 1));
      if (parameter.place) {
        parameter.lengthOut = placeOf(unit, writtenArgument(call, index + 1));
        parameter.lengthKey = keys[index + 1];
      }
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

// IMS: calls of CBLTDLI and AIBTDLI, and EXEC DLI.
#include <algorithm>
#include <array>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "lower/operands.hpp"
#include "names.hpp"
#include "requests/control_blocks.hpp"
#include "requests/requests.hpp"

namespace cobeq::program {
namespace {

constexpr uint32_t pcbStatusOffset = 10;
constexpr uint32_t aibReturnOffset = 64;
constexpr uint32_t aibReasonOffset = 68;
constexpr uint32_t aibPcbAddressOffset = 76;

const KnownCommand& imsRowOf(const std::string& function, std::string_view variant = {}) {
  const KnownCommand* known = knownCommand("IMS " + function, variant);
  if (known == nullptr) throw NotModelled{"the IMS function " + function + " is not modelled"};
  return *known;
}

Parameter areaParameter(UnitContext& unit, std::string key, const syntax::Expr& area,
                        bool receives) {
  if (receives) return {.key = std::move(key), .place = placeOf(unit, area, Role::Address)};
  return {.key = std::move(key), .value = valueOf(unit, area)};
}

/// Every call names its PCB. This tells whether a statement also takes it as data.
bool isNamedAsData(const Lowering& at, const std::string& name) {
  const auto words = at.unit.file.tokensOf(at.unit.source.procedure.tokens);
  for (size_t index = 1; index + 1 < words.size(); ++index) {
    const source::Token& before = words[index - 1];
    if (words[index].isWord(name) &&
        (before.isQuoted() || words[index + 1].isSymbol("(") ||
         isOneOf(before.text, "MOVE DISPLAY IF STRING UNSTRING INSPECT FROM"))) {
      return true;
    }
  }
  return false;
}

std::vector<BlockField> fieldsOfMask(Lowering& at, const syntax::Expr& mask, Request& request) {
  const ItemId block = resolveItem(at.unit, mask);
  request.blocks.push_back(extentPlace(at.unit, block));
  return fieldsInUse(at, block, isNamedAsData(at, at.program.items[block].name));
}

/// The status code, and each other field of the PCB that the program looks at.
void receivePcb(Lowering& at, const syntax::Expr& pcb, bool takesMessages, Request& request) {
  // The database's name, the processing options and the number of segment types.
  constexpr std::array<uint32_t, 3> lastingOffsets{0, 12, 32};
  Place status = at.program.places[placeOf(at.unit, pcb, Role::Address)];
  if (!status.isFixed() || status.size < pcbStatusOffset + 2) {
    throw NotModelled{pcb.text + " is not laid out as a PCB"};
  }
  status.offset += pcbStatusOffset;
  status.size = 2;
  status.format = at.unit.textFormat(2);
  status.text += "(11:2)";
  for (const ItemId id : leavesOf(at.program, status.item)) {
    const Item& field = at.program.items[id];
    if (field.offset != status.offset || field.size != status.size) continue;
    status.item = id;
    status.text = field.name;
  }
  request.statusPlaces.push_back({at.program.places.add(std::move(status)), Facet::Text});
  const Command& command = *request.command;
  const bool describes =
      takesMessages ? command.name == "IMS GU" : command.fetches || command.name == "IMS ISRT";
  for (const BlockField& field : fieldsOfMask(at, pcb, request)) {
    const uint32_t size = at.program.places[field.place].size;
    if (field.offset < pcbStatusOffset + 2 && field.offset + size > pcbStatusOffset) continue;
    if (describes && (takesMessages || std::ranges::count(lastingOffsets, field.offset) == 0)) {
      receiveField(request, field);
    } else if (command.fetches) {
      addParameter(request, {.key = field.key, .place = field.place});
    }
  }
}

/// An AIB names its PCB, and gets a return code.
void receiveAib(Lowering& at, const syntax::Expr& aib, Request& request) {
  constexpr uint32_t nameOffset = 20;
  constexpr uint32_t usedLengthOffset = 48;
  const ItemId block = resolveItem(at.unit, aib);
  for (const ItemId id : leavesOf(at.program, block)) {
    const Item& field = at.program.items[id];
    const uint32_t offset = field.offset - at.program.items[block].offset;
    if (offset == aibPcbAddressOffset && isUsed(at, field)) {
      throw NotModelled{"reaching a PCB through " + field.name + " is not modelled"};
    }
    if (offset == nameOffset) {
      request.resourceParameter = request.parameters.size();
      addParameter(request, {.key = "PCB", .value = readOf(at.unit, id)});
    }
    if (offset == aibReturnOffset && at.unit.formatOf(id).isNumeric()) {
      request.statusPlaces.push_back({placeOfItem(at.unit, id), Facet::Number});
    }
  }
  if (request.statusPlaces.empty()) throw NotModelled{aib.text + " is not laid out as an AIB"};
  for (const BlockField& field : fieldsOfMask(at, aib, request)) {
    if (field.offset == usedLengthOffset) receiveField(request, field);
    if (field.offset >= aibReasonOffset && field.offset < aibPcbAddressOffset) {
      receiveField(request, field, Unsaid::Blank);
    }
  }
}

/// The I/O PCB comes first, and only a program that reads messages knows their status `QC`.
bool isMessagePcb(Lowering& at, const syntax::Expr& pcb) {
  const RegionId region = at.program.items[resolveItem(at.unit, pcb)].region;
  const auto comesFirst = [&](const Entry& entry) {
    return !entry.parameters.empty() && entry.parameters.front() == region;
  };
  return std::ranges::any_of(at.program.units[at.unit.id].entries, comesFirst) &&
         std::ranges::any_of(
             at.unit.file.tokensOf(at.unit.source.tokens),
             [](const source::Token& token) { return token.isQuoted() && token.text == "QC"; });
}

/// An AIB finds its PCB by a name that only the PSB knows, and a restart sets every PCB.
void addEveryPcb(UnitContext& unit, Request& request) {
  for (const ItemId record : unit.records) {
    const Region& region = unit.program.regions[unit.program.items[record].region];
    if (region.section == Section::Linkage) request.blocks.push_back(extentPlace(unit, record));
  }
}

void lowerImsFunction(Lowering& at, const std::string& function, bool hasAib,
                      std::span<const syntax::Expr> arguments) {
  const bool takesMessages = !hasAib && !arguments.empty() && isMessagePcb(at, arguments[0]);
  const KnownCommand& known = imsRowOf(function, takesMessages ? "MESSAGE" : "");
  Request request{.command = &known.command};
  if (!arguments.empty() && hasAib) receiveAib(at, arguments[0], request);
  if (!arguments.empty() && !hasAib) {
    request.resource = arguments[0].text;
    receivePcb(at, arguments[0], takesMessages, request);
  }
  for (size_t index = 1; index < arguments.size(); ++index) {
    const bool takesSegments = function.starts_with('G') || isOneOf(function, "ISRT REPL DLET");
    const bool isPatch = known.row->receives == "*" && !isLiteral(at.unit, arguments[index]);
    std::string key = "arg" + std::to_string(index + 2);
    if (takesSegments) key = "SSA" + std::to_string(index - 1);
    if (index == 1 && !isPatch) key = "IO-AREA";
    Parameter parameter =
        areaParameter(at.unit, key, arguments[index], isPatch || isOneOf(key, known.row->receives));
    if (isPatch) parameter.value = readOf(at.unit, parameter.place);
    parameter.isPatch = isPatch;
    addParameter(request, std::move(parameter));
  }
  if (hasAib || function == "XRST") addEveryPcb(at.unit, request);
  emitRequest(at, {.kind = EffectKind::Dli, .command = function}, std::move(request));
}

/// `WHERE(FIELD >= ITEM AND ...)`: the fields are the database's, and the items the program's.
void sendQualification(UnitContext& unit, Tokens inside, Request& request) {
  const std::span<const source::Token> words = unit.file.tokensOf(inside);
  for (size_t at = 0; at < words.size(); ++at) {
    std::string key = "WHERE " + words[at++].text;
    std::string relation;
    while (at < words.size() && (words[at].kind == source::TokenKind::Symbol ||
                                 isOneOf(words[at].text, "EQ NE GT GE LT LE"))) {
      relation += words[at++].text;
    }
    if (relation != "=" && relation != "EQ") key += " " + relation;
    if (relation.empty() || at == words.size()) {
      throw NotModelled{"WHERE(" + unit.textOf(inside) + ") is not modelled"};
    }
    const auto index = static_cast<uint32_t>(inside.begin + at);
    syntax::Expr value{.text = words[at].text, .tokens = {index, index + 1}};
    if (words[at].isQuoted()) value.kind = syntax::ExprKind::Text;
    if (words[at].kind == source::TokenKind::Number) value.kind = syntax::ExprKind::Number;
    for (++at; at + 1 < words.size() && isOneOf(words[at].text, "OF IN"); at += 2) {
      value.qualifiers.push_back(words[at + 1].text);
    }
    if (at < words.size() && !isOneOf(words[at].text, "AND OR")) {
      throw NotModelled{"WHERE(" + unit.textOf(inside) + ") is not modelled"};
    }
    addParameter(request, {.key = std::move(key), .value = valueOf(unit, value)});
  }
}

void takeDliOption(UnitContext& unit, const syntax::ExecOption& option, Request& request) {
  if (option.inside.empty()) {
    if (option.name != "USING") request.options.push_back(option.name);
    return;
  }
  if (option.name == "WHERE") return sendQualification(unit, option.inside, request);
  if (isOneOf(option.name, "SEGLENGTH FIELDLENGTH FEEDBACKLEN KEYLENGTH")) return;
  // A segment or PSB goes by its own name, unless a second pair of parentheses holds an item.
  const source::Token& first = unit.file.tokens[option.inside.begin];
  if (isOneOf(option.name, "SEGMENT PSB") && !first.isSymbol("(")) {
    request.resource = first.text;
    return;
  }
  if (!option.argument) {
    throw NotModelled{option.name + "(" + unit.textOf(option.inside) + ") is not modelled"};
  }
  const std::string key = isOneOf(option.name, "INTO FROM") ? "IO-AREA" : option.name;
  const bool restarts = request.command->name == "IMS XRST" && key.find("LEN") == std::string::npos;
  addParameter(request, areaParameter(unit, key, *option.argument,
                                      restarts || isOneOf(option.name, "INTO KEYFEEDBACK")));
}

}  // namespace

void lowerImsCall(Lowering& at, const syntax::Call& call, const std::string& name) {
  std::vector<syntax::Expr> arguments;
  for (const syntax::Argument& argument : call.arguments) {
    if (!argument.value) throw NotModelled{name + " with an OMITTED argument is not modelled"};
    arguments.push_back(*argument.value);
  }
  // The count of the arguments may come before them.
  if (!arguments.empty() &&
      classOf(at.program, valueOf(at.unit, arguments.front())) == OperandClass::Number) {
    arguments.erase(arguments.begin());
  }
  if (arguments.empty()) throw NotModelled{name + " is called without a function code"};
  const std::vector<std::string> functions = at.calledNames.of(arguments.front());
  dispatchOnText(at, arguments.front(), functions, "the IMS function in " + arguments.front().text,
                 [&](const std::string& function) {
                   lowerImsFunction(at, function, name == "AIBTDLI",
                                    std::span(arguments).subspan(1));
                 });
}

void lowerDli(Lowering& at, const syntax::Exec& exec) {
  Request request;
  addStatusPlace(at.unit, request, "DIBSTAT", Facet::Text);
  const std::vector<PlaceId> status = mapped(request.statusPlaces, &StatusPlace::place);
  try {
    const std::string shortName = pairedWith(
        "INSERT ISRT REPLACE REPL DELETE DLET SCHEDULE SCHD TERMINATE TERM CHECKPOINT CHKP",
        exec.command);
    request.command = &imsRowOf(shortName.empty() ? exec.command : shortName).command;
    for (size_t index = 1; index < exec.options.size(); ++index) {
      takeDliOption(at.unit, exec.options[index], request);
    }
    std::ranges::sort(request.options);
    addDib(at, request);
    emitRequest(at, {.kind = EffectKind::Dli, .command = exec.command}, std::move(request));
  } catch (const NotModelled& cause) {
    at.stop(cause, exec.body, {}, status);
  }
}

}  // namespace cobeq::program

#include "gnucobol/compile/stubs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/program/request.hpp"
#include "gnucobol/areas.hpp"
#include "gnucobol/compile/expanded.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using program::ExprId;
using program::ExprKind;
using program::PlaceId;
using program::Program;
using program::Request;
using program::RequestId;

/// What an operand is to its request. In the order of driver.h.
enum class Role : uint8_t { Value, Place, Length, LengthOut, Indicator, StatusField, Aid };

const program::Statement& statementOf(const Program& program, const Request& request) {
  return program.statements[program.instructions[request.at].statement];
}

program::UnitId unitOf(const Program& program, const Request& request) {
  return program.paragraphs[program.instructions[request.at].paragraph].unit;
}

/// Normalised text, with separators that mean the same whatever the decimal point is.
std::string forCobc(std::string_view text, bool decimalComma) {
  std::string result;
  bool isQuoted = false;
  for (const char letter : text) {
    if (letter == '\'') isQuoted = !isQuoted;
    if (!isQuoted && letter == ',') {
      result += " ;";
    } else {
      result += !isQuoted && decimalComma && letter == '.' ? ',' : letter;
    }
  }
  return toLatin1(result);
}

/// As the source has it. One that the source only implies is qualified as far as it must be.
std::string operandOf(const Program& program, PlaceId id) {
  const program::Place& place = program.places[id];
  const program::Item& item = program.items[place.item];
  if (!item.name.empty()) {
    const std::string text =
        place.text == item.name ? referenceText(program, place.item) : place.text;
    // A service is given an address, and cobc would describe only the rows that are in use.
    const bool isWhole =
        place.isFixed() && !text.ends_with(')') && hasVaryingTable(program, place.item);
    return isWhole ? fmt::format("{}(1:{})", text, place.size) : text;
  }
  program::ItemId group = place.item;
  while (program.items[group].name.empty() && program.items[group].parent) {
    group = program.items[group].parent;
  }
  return fmt::format("{}({}:{})", referenceText(program, group),
                     place.offset - program.items[group].offset + 1, place.size);
}

std::string operandOf(const Program& program, ExprId id) {
  const program::Expr& expr = program.exprs[id];
  if (expr.kind == ExprKind::Read) return operandOf(program, expr.place);
  const bool isLength = expr.text.find("LENGTH") != std::string::npos;
  return expr.kind == ExprKind::Number && !isLength ? expr.number.toString() : toText(program, id);
}

/// The statements that name one request and hand over its operands.
class Handover {
 public:
  Handover(const Program& program, RequestId id)
      : program_(program),
        request_(requestOf(program, id)),
        decimalComma_(program.units[unitOf(program, request_)].decimalComma),
        text_(driverCall("COBEQ_BEGIN", fmt::format("BY VALUE {} RETURN-CODE", id.index))) {
    for (size_t index = 0; index < request_.parameters.size(); ++index) {
      const program::Parameter& parameter = request_.parameters[index];
      if (followsPointer(program, parameter)) {
        addPointee(index, parameter);
        continue;
      }
      add(index, Role::Value, parameter.value);
      if (!isReturnCode(parameter)) add(index, Role::Place, parameter.place);
      add(index, Role::Length, parameter.length);
      add(index, Role::LengthOut, parameter.lengthOut);
      add(index, Role::Indicator, parameter.indicator);
    }
    for (size_t index = 0; index < request_.statusPlaces.size(); ++index) {
      add(index, Role::StatusField, request_.statusPlaces[index].place);
    }
    if (request_.command->readsTerminal) addItem(0, Role::Aid, "EIBAID");
  }

  const std::string& text() const { return text_; }

 private:
  void addCall(std::string_view routine, size_t index, Role role, std::string_view passing,
               const std::string& operand) {
    text_ +=
        driverCall(routine, fmt::format("BY VALUE {} {} BY {} {}", index, static_cast<int>(role),
                                        passing, forCobc(operand, decimalComma_)));
  }

  void addItem(size_t index, Role role, const std::string& operand) {
    addCall("COBEQ_ITEM", index, role, "REFERENCE", operand);
  }

  /// The pointer and the item may each be in a LINKAGE record that has no address.
  void addPointee(size_t index, const program::Parameter& parameter) {
    if (!parameter.value) return;
    std::string ends;
    for (const PlaceId id : {parameter.indicator, program_.exprs[parameter.value].place}) {
      const program::Region& region = program_.regions[program_.places[id].region];
      if (region.section != program::Section::Linkage) continue;
      text_ += fmt::format("IF ADDRESS OF {} NOT = NULL ",
                           toLatin1(referenceText(program_, region.records.front())));
      ends += "END-IF ";
    }
    add(index, Role::Value, parameter.value);
    add(index, Role::Indicator, parameter.indicator);
    text_ += ends;
  }

  void add(size_t index, Role role, PlaceId place) {
    if (place) addItem(index, role, operandOf(program_, place));
  }

  void add(size_t index, Role role, ExprId value) {
    if (!value) return;
    const program::Expr& expr = program_.exprs[value];
    if (expr.kind == ExprKind::Address || isConstant(expr)) return;
    if (expr.kind == ExprKind::Read) return add(index, role, expr.place);
    // cobc passes a bare number as four bytes, and takes no arithmetic.
    const bool isBare = expr.kind != ExprKind::Function && expr.kind != ExprKind::Slice;
    const std::string operand = operandOf(program_, value);
    addCall("COBEQ_VALUE", index, role, "CONTENT",
            isBare ? "FUNCTION SUM(" + operand + ")" : operand);
  }

  const Program& program_;
  const Request& request_;
  bool decimalComma_;
  std::string text_;
};

/// A CALL whose routine or IMS function is in an item has a request for each that it can be.
std::string guarded(const Program& program, const Request& request, std::string text) {
  const program::StatementId statement = program.instructions[request.at].statement;
  for (uint32_t at = request.at.index; at > 0; --at) {
    const program::Instruction& before = program.instructions[program::InstructionId(at - 1)];
    const auto* branch = std::get_if<program::Branch>(&before.operation);
    if (branch == nullptr || before.statement != statement || branch->whenTrue.index != at) break;
    const program::Predicate& test = program.predicates[branch->predicate];
    text = fmt::format("IF {} = X'{}' {}END-IF ", forCobc(operandOf(program, test.left), false),
                       toHex(program.exprs[test.right].bytes), text);
  }
  return text;
}

/// What the parentheses of a HANDLE command hold, but for its status fields.
std::vector<std::string> labelsNamedIn(std::span<const source::Token> tokens) {
  std::vector<std::string> labels;
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    const bool isStatus = tokens[at - 1].isWord("RESP") || tokens[at - 1].isWord("RESP2");
    if (tokens[at].isSymbol("(") && !isStatus) labels.push_back(toLatin1(tokens[at + 1].text));
  }
  return labels;
}

/// The statements that follow each CICS command of a unit.
std::string routesOf(const Program& program, program::UnitId unit) {
  std::vector<std::string> labels;
  for (const Request& request : program.requests->all) {
    if (request.command->service != program::Service::Cics || unitOf(program, request) != unit) {
      continue;
    }
    const program::TokenRange range = statementOf(program, request).tokens;
    const std::vector<std::string> named =
        labelsNamedIn(program.units[unit].file->tokensOf({range.begin, range.end}));
    size_t next = 0;
    for (const program::Handler& handler : request.handlers) {
      if (handler.diversion == 0 || handler.diversion == program::Handler::ignored) continue;
      labels.resize(std::max<size_t>(labels.size(), handler.diversion), named.at(next));
      labels[handler.diversion - 1] = named.at(next++);
    }
  }
  if (labels.empty()) return "";
  // cobc 3.1.2 lets a WHEN that ends in any GO TO run on into the next WHEN.
  return fmt::format("GO TO {} DEPENDING ON {} CONTINUE ", join(labels, " "), routeItem);
}

/// SQL's WHENEVER, which holds for the statements that follow it in the text.
class Whenever {
 public:
  /// `body` starts after WHENEVER.
  void note(std::span<const source::Token> body, bool hasFlags) {
    const std::string warns = hasFlags ? " OR SQLWARN0 = 'W'" : "";
    const std::string test = body.front().isWord("SQLERROR") ? "SQLCODE < 0"
                             : body.front().isWord("NOT")
                                 ? "SQLCODE = 100"
                                 : "SQLCODE > 0 AND SQLCODE NOT = 100" + warns;
    targets_.erase(test);
    if (!body.back().isWord("CONTINUE")) targets_.emplace(test, toLatin1(body.back().text));
  }

  std::string tests() const {
    std::string text;
    for (const auto& [test, target] : targets_) {
      text += fmt::format("IF {} GO TO {} END-IF ", test, target);
    }
    return text;
  }

 private:
  std::map<std::string, std::string> targets_;
};

void addWhenever(const syntax::SourceFile& file, Stubs& stubs) {
  Whenever whenever;
  bool hasFlags = false;
  const std::vector<source::Token>& tokens = file.tokens;
  for (uint32_t at = 0; at + 3 < tokens.size(); ++at) {
    if (tokens[at].isWord("PROGRAM-ID")) whenever = {};
    hasFlags = hasFlags || tokens[at].isWord("SQLWARN0");
    if (!tokens[at + 1].isWord("SQL")) continue;
    if (const auto stub = stubs.find(at);
        stub != stubs.end() && !tokens[at].isWord("CALL") && !tokens[at].isWord("ACCEPT")) {
      stub->second += whenever.tests();
    } else if (tokens[at + 2].isWord("WHENEVER")) {
      uint32_t end = at + 4;
      while (end < tokens.size() && !tokens[end].isWord("END-EXEC")) ++end;
      whenever.note(file.tokensOf({at + 3, end}), hasFlags);
    }
  }
}

std::string execOf(const Request& request, const std::string& routes) {
  if (request.command->service != program::Service::Cics) return driverCall("COBEQ_EXEC");
  std::string text =
      fmt::format("CALL STATIC \"COBEQ_CICS\" RETURNING {} END-CALL {}", routeItem, routes);
  if (request.command->leaves == program::Leaves::Program) {
    text += fmt::format("IF {} < 0 GOBACK END-IF ", routeItem);
  }
  return text;
}

}  // namespace

Stubs stubsOf(const Program& program, const syntax::SourceFile& file) {
  Stubs stubs;
  std::map<program::UnitId, std::string> routes;
  for (const RequestId id : program.requests->all.ids()) {
    const Request& request = requestOf(program, id);
    const program::UnitId unit = unitOf(program, request);
    if (request.command->service == program::Service::File) continue;
    if (program.units[unit].file.get() != &file) continue;
    const program::Statement& statement = statementOf(program, request);
    std::string& text = stubs[statement.tokens.begin];
    text += guarded(program, request, Handover(program, id).text());
    if (!statement.verb.starts_with("EXEC")) continue;
    if (!routes.contains(unit)) routes.emplace(unit, routesOf(program, unit));
    text += execOf(request, routes[unit]);
  }
  addWhenever(file, stubs);
  return stubs;
}

std::string driverCall(std::string_view routine, std::string_view arguments) {
  return fmt::format("CALL STATIC \"{}\"{}{} RETURNING OMITTED END-CALL ", routine,
                     arguments.empty() ? "" : " USING ", arguments);
}

std::string driverCall(std::string_view routine, uint32_t number) {
  return driverCall(routine, fmt::format("BY VALUE {}", number));
}

std::string refusal(std::string_view what) {
  return driverCall("COBEQ_REFUSE", fmt::format("Z\"{}\"", what));
}

bool isConstant(const program::Expr& value) {
  return value.kind == ExprKind::Text || value.kind == ExprKind::Repeat;
}

bool isReturnCode(const program::Parameter& parameter) { return parameter.key == "RETURN-CODE"; }

}  // namespace cobeq::harness::gnucobol

// EXEC SQL, CICS and DLI, as Effects with the transfers of control that can follow them.
#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "cobeq/program/reference.hpp"
#include "lowering.hpp"
#include "names.hpp"
#include "operands.hpp"

namespace cobeq::program {
namespace {

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

const syntax::ExecOption* optionOf(const syntax::Exec& exec, std::string_view name) {
  const auto found = std::ranges::find(exec.options, name, &syntax::ExecOption::name);
  return found == exec.options.end() ? nullptr : &*found;
}

/// A table without subscripts stands for all its rows.
PlaceId hostPlace(UnitContext& unit, const syntax::Expr& reference) {
  const ItemId item = resolveItem(unit, reference);
  if (!reference.operands.empty() || !unit.program.items[item].unmodelled.empty() ||
      tablesOf(unit.program, item).empty()) {
    return placeAs(unit, item, reference, Role::Address);
  }
  return extentPlace(unit, item);
}

/// Adds the first of the names that is declared.
void receiveBlock(UnitContext& unit, Effect& effect, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const std::vector<Symbol> symbols = lookUp(unit, name);
    if (symbols.empty() || symbols.front().kind != SymbolKind::Item) continue;
    return effect.receives.push_back(extentPlace(unit, symbols.front().item));
  }
}

void addHostVariables(UnitContext& unit, const syntax::Exec& exec, Effect& effect) {
  const auto add = [&](const syntax::Expr& reference, bool output) {
    const PlaceId place = hostPlace(unit, reference);
    if (!output) effect.sends.push_back(readOf(unit, place, unit.locate(reference.tokens)));
    if (output || exec.command == "CALL") effect.receives.push_back(place);
  };
  for (const syntax::HostVariable& variable : exec.hostVariables) {
    add(variable.item, variable.output);
    if (variable.indicator) add(*variable.indicator, variable.output);
  }
}

std::string wordAt(const UnitContext& unit, const syntax::Exec& exec, size_t index) {
  const auto words = unit.file.tokensOf(exec.body);
  return index < words.size() ? words[index].text : "";
}

void lowerWhenever(Lowering& at, const std::string& condition, const syntax::Name& target) {
  UnitContext& unit = at.unit;
  const Label taken = at.newLabel();
  const Label passed = at.newLabel();
  const auto test = [&](const char* name, Test relation, const syntax::Expr& value,
                        Label otherwise) {
    const ExprId left = readOf(unit, resolveItem(unit, name, {}, target.tokens));
    at.branchInternally(relation, left, valueOf(unit, value), taken, otherwise);
  };
  const auto number = [](const char* text) { return syntax::Expr{syntax::ExprKind::Number, text}; };
  at.attempt({},
             [&] {
               if (condition == "SQLERROR") return test("SQLCODE", Test::Less, number("0"), passed);
               if (condition == "NOT") return test("SQLCODE", Test::Equal, number("100"), passed);
               throw NotModelled{"WHENEVER " + condition + " with a GO TO is not modelled"};
             },
             {passed});
  at.bind(taken);
  at.attempt({}, [&] { at.jump(at.facts(resolveParagraph(at, target)).start); });
  at.bind(passed);
}

void lowerSql(Lowering& at, const syntax::Exec& exec) {
  UnitContext& unit = at.unit;
  noteWhenever(at, exec);
  const bool declaresOnly = exec.command == "DECLARE" && wordAt(unit, exec, 1) != "GLOBAL";
  if (declaresOnly || isOneOf(exec.command, {"WHENEVER", "INCLUDE", "BEGIN", "END"})) return;
  Effect status;
  receiveBlock(unit, status, {"SQLCA", "SQLCODE"});
  try {
    Effect effect{.kind = EffectKind::Sql, .command = exec.command};
    const auto cursor = at.handlers.cursors.find(wordAt(unit, exec, 1));
    if (exec.command == "OPEN" && cursor != at.handlers.cursors.end()) {
      addHostVariables(unit, *cursor->second, effect);
    }
    addHostVariables(unit, exec, effect);
    effect.receives.insert(effect.receives.end(), status.receives.begin(), status.receives.end());
    at.emit(std::move(effect));
  } catch (const NotModelled& cause) {
    at.stop(cause, exec.body, {}, status.receives);
  }
  for (const auto& [condition, target] : at.handlers.whenever) lowerWhenever(at, condition, target);
}

/// Where it is not known which way an option goes, it goes both.
bool onlyReceives(const syntax::Exec& exec, const std::string& option) {
  if (isOneOf(option, {"RESP", "RESP2", "INTO", "SET", "NUMITEMS"})) return true;
  if (exec.command == "FORMATTIME") return !isOneOf(option, {"ABSTIME", "DATESEP", "TIMESEP"});
  return isOneOf(exec.command, {"ASSIGN", "ASKTIME", "ADDRESS"});
}

bool onlySends(const syntax::Exec& exec, const std::string& option) {
  if (onlyReceives(exec, option)) return false;
  if (isOneOf(exec.command, {"SEND", "RETURN", "XCTL", "ABEND", "REWRITE", "PUT", "ENQ", "DEQ",
                             "START", "DELAY", "FORMATTIME", "ENDBR", "UNLOCK", "DELETEQ"})) {
    return true;
  }
  if (exec.command == "INQUIRE") return exec.options.size() > 1 && option == exec.options[1].name;
  if (option == "LENGTH") return isOneOf(exec.command, {"LINK", "WRITE", "WRITEQ"});
  return isOneOf(option, {"FROM", "FILE", "DATASET", "MAP", "MAPSET", "PROGRAM", "QNAME", "CHANNEL",
                          "KEYLENGTH", "SYSID", "DATALENGTH", "COUNTER", "POOL"}) ||
         (option == "QUEUE" && exec.command != "RETRIEVE") ||
         (option == "CONTAINER" && exec.command != "GETNEXT");
}

/// SEND MAP and RECEIVE MAP without FROM or INTO use the map's name with O or I after it.
void addSymbolicMap(UnitContext& unit, const syntax::Exec& exec, Effect& effect) {
  const syntax::ExecOption* map = optionOf(exec, "MAP");
  if (map == nullptr || !map->argument || map->argument->kind != syntax::ExprKind::Text) return;
  for (const char* option : {"FROM", "INTO", "SET", "MAPONLY"}) {
    if (optionOf(exec, option) != nullptr) return;
  }
  const bool sends = exec.command == "SEND";
  const std::string name = map->argument->text + (sends ? "O" : "I");
  const PlaceId place = placeOfItem(unit, resolveItem(unit, name, {}, map->inside));
  sends ? effect.sends.push_back(readOf(unit, place)) : effect.receives.push_back(place);
}

bool isHandleLabel(const syntax::Exec& exec, const syntax::ExecOption& option) {
  return exec.command == "HANDLE" && !option.inside.empty() &&
         !isOneOf(option.name, {"PROGRAM", "RESP", "RESP2"});
}

void addCicsOptions(UnitContext& unit, const syntax::Exec& exec, Effect& effect) {
  for (const syntax::ExecOption& option : exec.options) {
    if (option.inside.empty() || isHandleLabel(exec, option)) continue;
    if (!option.argument) {
      throw NotModelled{option.name + "(" + unit.textOf(option.inside) + ") is not modelled"};
    }
    const syntax::Expr& argument = *option.argument;
    if (argument.kind == syntax::ExprKind::AddressOf && onlyReceives(exec, option.name)) {
      throw NotModelled{"a CICS command that sets " + unit.textOf(argument.tokens) +
                        " is not modelled"};
    }
    if (argument.kind != syntax::ExprKind::Reference || isLiteral(unit, argument)) {
      effect.sends.push_back(valueOf(unit, argument));
      continue;
    }
    const PlaceId place = hostPlace(unit, argument);
    if (!onlyReceives(exec, option.name)) {
      effect.sends.push_back(readOf(unit, place, unit.locate(argument.tokens)));
    }
    if (!onlySends(exec, option.name)) effect.receives.push_back(place);
  }
  addSymbolicMap(unit, exec, effect);
}

std::vector<syntax::Name> handleLabels(const UnitContext& unit, const syntax::Exec& exec) {
  std::vector<syntax::Name> labels;
  for (const syntax::ExecOption& option : exec.options) {
    if (!isHandleLabel(exec, option)) continue;
    labels.push_back({.word = unit.file.tokens[option.inside.begin].text, .tokens = option.inside});
  }
  return labels;
}

void divertToHandlers(Lowering& at) {
  if (!at.handlers.cicsDispatch) {
    at.handlers.cicsDispatch = at.newLabel();
    at.handlers.cicsStatement = at.statement;
  }
  const Label passed = at.newLabel();
  const ExprId diversion = readOf(at.unit, diversionOf(at));
  at.branchInternally(Test::NotEqual, diversion, integerOf(at.unit, 0), at.handlers.cicsDispatch,
                      passed);
  at.bind(passed);
}

void lowerCics(Lowering& at, const syntax::Exec& exec) {
  UnitContext& unit = at.unit;
  const bool hasHandlers = !at.handlers.cicsLabels.empty();
  Effect status;
  receiveBlock(unit, status, {"DFHEIBLK"});
  if (hasHandlers) status.diversion = placeOfItem(unit, diversionOf(at));
  try {
    Effect effect{.kind = EffectKind::Cics, .command = exec.command, .diversion = status.diversion};
    for (const syntax::Name& label : handleLabels(unit, exec)) resolveParagraph(at, label);
    addCicsOptions(unit, exec, effect);
    effect.receives.insert(effect.receives.end(), status.receives.begin(), status.receives.end());
    at.emit(std::move(effect));
  } catch (const NotModelled& cause) {
    if (hasHandlers) status.receives.push_back(status.diversion);
    at.stop(cause, exec.body, {}, status.receives);
  }
  if (hasHandlers) divertToHandlers(at);
  if (!isOneOf(exec.command, {"RETURN", "XCTL", "ABEND"})) return;
  // One that fails goes on, if the program takes its conditions itself.
  const bool canGoOn = exec.command != "ABEND" &&
                       (at.handlers.ignoresConditions || optionOf(exec, "RESP") != nullptr ||
                        optionOf(exec, "NOHANDLE") != nullptr);
  const Label failed = at.newLabel();
  const Label left = at.newLabel();
  if (canGoOn) at.branchIfRaised(Origin::Internal, failed, left);
  at.bind(left);
  at.emit(Return{});
  at.bind(failed);
}

/// Arguments such as a segment's name are no COBOL names, so only declared ones count.
void lowerDli(Lowering& at, const syntax::Exec& exec) {
  Effect effect{.kind = EffectKind::Dli, .command = exec.command};
  for (const syntax::ExecOption& option : exec.options) {
    const bool receives = isOneOf(option.name, {"INTO", "KEYFEEDBACK", "AREA1", "AREA2"});
    for (const PlaceId place : placesNamedIn(at.unit, option.inside)) {
      receives ? effect.receives.push_back(place) : effect.sends.push_back(readOf(at.unit, place));
    }
  }
  receiveBlock(at.unit, effect, {"DLZDIB", "DLIDIB", "DIBSTAT"});
  at.emit(std::move(effect));
}

}  // namespace

void noteExec(Lowering& at, const syntax::Exec& exec) {
  if (exec.language == "SQL" && exec.command == "DECLARE") {
    at.handlers.cursors[wordAt(at.unit, exec, 1)] = &exec;
  }
  if (exec.language != "CICS") return;
  if (exec.command == "IGNORE") at.handlers.ignoresConditions = true;
  std::vector<ParagraphId>& labels = at.handlers.cicsLabels;
  for (const syntax::Name& name : handleLabels(at.unit, exec)) {
    const ParagraphId label = findParagraph(at, name);
    if (label && std::ranges::count(labels, label) == 0) labels.push_back(label);
  }
}

void noteWhenever(Lowering& at, const syntax::Exec& exec) {
  if (exec.language != "SQL" || exec.command != "WHENEVER") return;
  const std::string condition = wordAt(at.unit, exec, 1);
  const Tokens last{exec.body.end - 1, exec.body.end};
  const std::string& target = at.unit.file.tokens[last.begin].text;
  if (target == "CONTINUE") {
    at.handlers.whenever.erase(condition);
  } else {
    at.handlers.whenever[condition] = {.word = target, .tokens = last};
  }
}

void lowerCicsDispatch(Lowering& at) {
  if (!at.handlers.cicsDispatch) return;
  const std::vector<ParagraphId>& labels = at.handlers.cicsLabels;
  at.statement = at.handlers.cicsStatement;
  at.bind(at.handlers.cicsDispatch);
  for (size_t number = 1; number < labels.size(); ++number) {
    const Label next = at.newLabel();
    const ExprId diversion = readOf(at.unit, diversionOf(at));
    at.branchInternally(Test::Equal, diversion, integerOf(at.unit, number),
                        at.facts(labels[number - 1]).start, next);
    at.bind(next);
  }
  at.jump(at.facts(labels.back()).start);
}

void lower(Lowering& at, const syntax::Exec& exec) {
  if (exec.language == "SQL") return lowerSql(at, exec);
  if (exec.language == "CICS") return lowerCics(at, exec);
  if (exec.language == "DLI") return lowerDli(at, exec);
  at.stop({"EXEC " + exec.language + " is not modelled"}, exec.body);
}

}  // namespace cobeq::program

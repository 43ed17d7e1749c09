#include "requests/requests.hpp"

#include <algorithm>

#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {

void emitRequest(Lowering& at, Effect effect, Request request) {
  for (const Parameter& parameter : request.parameters) {
    for (const ExprId sent : {parameter.value, parameter.length}) {
      if (sent) effect.sends.push_back(sent);
    }
    if (parameter.value && parameter.indicator) {
      effect.sends.push_back(readOf(at.unit, parameter.indicator));
    }
    if (!parameter.place) continue;
    for (const Output& output : parameter.outputs) effect.receives.push_back(output.place);
    if (!parameter.outputs.empty()) {
      request.blocks.push_back(parameter.place);
      continue;
    }
    for (const PlaceId place : {parameter.place, parameter.lengthOut, parameter.indicator}) {
      if (place) effect.receives.push_back(place);
    }
  }
  for (const StatusPlace& status : request.statusPlaces) effect.receives.push_back(status.place);
  if (effect.kind >= EffectKind::Sql && request.command->service != Service::Program) {
    request.blocks.push_back(at.program.units[at.unit.id].returnCode);
  }
  effect.receives.insert(effect.receives.end(), request.blocks.begin(), request.blocks.end());
  Requests& requests = *at.unit.context.requests;
  effect.request = RequestId(requests.all.size());
  request.at = at.emit(std::move(effect));
  requests.all.add(std::move(request));
}

void addParameter(Request& request, Parameter parameter) {
  const auto clashes = [&](const Parameter& other) {
    return other.key == parameter.key &&
           ((other.value && parameter.value) || (other.place && parameter.place));
  };
  const std::string stem = parameter.key;
  for (int number = 2; std::ranges::any_of(request.parameters, clashes); ++number) {
    parameter.key = stem + " #" + std::to_string(number);
  }
  request.parameters.push_back(std::move(parameter));
}

ItemId declaredItem(UnitContext& unit, const std::string& name) {
  const std::vector<Symbol> symbols = lookUp(unit, name);
  if (symbols.size() != 1 || symbols.front().kind != SymbolKind::Item) return {};
  const ItemId item = symbols.front().item;
  return unit.program.items[item].unmodelled.empty() ? item : ItemId();
}

void addStatusPlace(UnitContext& unit, Request& request, const std::string& name, Facet facet) {
  if (const ItemId item = declaredItem(unit, name)) {
    request.statusPlaces.push_back({placeOfItem(unit, item), facet});
  }
}

bool isMentioned(const Lowering& at, const std::string& word) {
  if (!at.words) {
    at.words.emplace();
    for (const source::Token& token : at.unit.file.tokensOf(at.unit.source.procedure.tokens)) {
      if (token.kind == source::TokenKind::Word) at.words->insert(token.text);
    }
  }
  return at.words->contains(word);
}

bool isUsed(const Lowering& at, const Item& item) {
  return isMentioned(at, item.name) ||
         std::ranges::any_of(item.conditionNames,
                             [&](const ConditionName& name) { return isMentioned(at, name.name); });
}

void leaveAfter(Lowering& at, const Command& command, bool canFail) {
  if (command.leaves == Leaves::No) return;
  if (command.leaves == Leaves::Abend) return static_cast<void>(at.emit(Stop{}));
  const Label failed = at.newLabel();
  if (canFail) at.branchIfRaised(Origin::Internal, failed, fallThrough);
  at.emit(Return{});
  at.bind(failed);
}

void dispatchOnText(Lowering& at, const syntax::Expr& operand,
                    const std::vector<std::string>& values, const std::string& what,
                    const std::function<void(const std::string&)>& lowerFor) {
  UnitContext& unit = at.unit;
  if (operand.kind == syntax::ExprKind::Text && values.size() == 1) return lowerFor(values.front());
  valueOf(unit, operand);  // If it throws, no label is left unbound.
  const Label done = at.newLabel();
  for (const std::string& value : values) {
    const Label next = at.newLabel();
    const ExprId held = valueOf(unit, operand);
    const ExprId wanted = valueOf(unit, syntax::Expr{syntax::ExprKind::Text, value});
    at.branchInternally(Test::Equal, held, wanted, fallThrough, next);
    at.attempt(at.source->head, [&] { lowerFor(value); });
    at.jump(done);
    at.bind(next);
  }
  at.stop({what + " is not known before the run"}, at.source->head);
  at.bind(done);
}

void noteExec(Lowering& at, const syntax::Exec& exec) {
  if (exec.language == "SQL") noteSql(at, exec);
  if (exec.language == "CICS") noteCics(at, exec);
}

void lower(Lowering& at, const syntax::Exec& exec) {
  if (exec.language == "SQL") return lowerSql(at, exec);
  if (exec.language == "CICS") return lowerCics(at, exec);
  if (exec.language == "DLI") return lowerDli(at, exec);
  at.stop({"EXEC " + exec.language + " is not modelled"}, exec.body);
}

}  // namespace cobeq::program

#include "goals/properties.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

/// `ENQ` names `CICS ENQ`, and `OPEN` the OPEN of each file, or else of each cursor.
Store<analysis::PortId, bool> portsNamed(const analysis::Ports& ports,
                                         const formats::Placed& name) {
  Store<analysis::PortId, bool> named(ports.all.size());
  for (const char* service : {"", "CICS ", "SQL ", "IMS ", "CALL "}) {
    bool isFound = false;
    for (const analysis::PortId id : ports.all.ids()) {
      named[id] = (ports.all[id].name + " ").starts_with(service + upperCase(name.text) + " ");
      isFound = isFound || named[id];
    }
    if (isFound) return named;
  }
  std::vector<std::string> names;
  for (const analysis::Port& port : ports.all) names.push_back(port.name);
  const auto nearest = nearestName(upperCase(name.text), names);
  throw InputError({formats::errorAt(
      name, "the decision makes no request named " + name.text,
      nearest ? fmt::format("did you mean {}?", *nearest) : "`cobeq rules` lists its requests")});
}

bool endsInAbend(const program::Program& program, InstructionId exit) {
  for (InstructionId id = exit; id.index-- > 0 && program.instructions[id].statement ==
                                                      program.instructions[exit].statement;) {
    const auto* effect = std::get_if<program::Effect>(&program.instructions[id].operation);
    if (effect != nullptr && effect->request)
      return requestOf(program, effect->request).command->leaves == program::Leaves::Abend;
  }
  return false;
}

/// The decision with each exit led to the property's code; nothing if some exit cannot be.
std::optional<analysis::Decision> leadingTo(const analysis::Decision& decision,
                                            const program::Assumption& property) {
  const auto program = std::make_shared<program::Program>(*decision.program);
  for (const InstructionId id : program->instructions.ids()) {
    program::Instruction& instruction = program->instructions[id];
    if (!decision.connected[id]) continue;
    const auto* perform = std::get_if<program::Perform>(&instruction.operation);
    const auto* end = std::get_if<program::EndParagraph>(&instruction.operation);
    const bool isMain = id.index < program->mainUnit().instructions.last;
    const bool stops = std::holds_alternative<program::Stop>(instruction.operation);
    if ((stops && !isMain) || (perform != nullptr && perform->last == decision.last))
      return std::nullopt;
    const bool leaves =
        stops || (isMain && std::holds_alternative<program::Return>(instruction.operation));
    if (leaves ? !endsInAbend(*decision.program, id)
               : end != nullptr && end->paragraph == decision.last)
      instruction.operation = program::Jump{property.start};
  }
  analysis::Decision led = decision;
  for (const InstructionId id :
       IdRange<InstructionId>{property.start.index, property.holds.index + 2}) {
    led.connected[id] = true;
    // A proof is put in the words of some statement.
    program->instructions[id].statement = program::StatementId(0);
  }
  // The program can be called again after the property is tested.
  for (const uint32_t end : {property.holds.index, property.holds.index + 1})
    program->instructions[InstructionId(end)].operation = program::Return{};
  led.program = program;
  return led;
}

}  // namespace

std::vector<Pair> pairsOf(const analysis::Decision& decision,
                          const formats::DecisionConfiguration& configuration) {
  std::vector<Pair> pairs;
  pairs.reserve(configuration.balances.size());
  for (const formats::Balance& balance : configuration.balances) {
    pairs.push_back({say(Says::Pair, {balance.first.text, balance.second.text}),
                     portsNamed(*decision.ports, balance.first),
                     portsNamed(*decision.ports, balance.second)});
  }
  return pairs;
}

std::optional<program::RequestId> unbalanced(const analysis::Decision& decision, const Pair& pair,
                                             const std::vector<Exchange>& exchanges) {
  const program::Program& program = *decision.program;
  const auto resourceOf = [&](const Exchange& exchange) {
    const analysis::Port& port = decision.ports->all[decision.ports->wiring[exchange.request].port];
    // Two programs that are a pair have different names.
    const bool isProgram =
        port.command->service == program::Service::Program || port.command->name == "CICS LINK";
    return isProgram ? ""
                     : port.name.substr(std::min(port.command->name.size(), port.name.find(" #")));
  };
  std::vector<Exchange> held;
  for (const Exchange& exchange : exchanges) {
    const analysis::PortId port = decision.ports->wiring[exchange.request].port;
    if (pair.isSecond[port]) {
      const auto isItsOwn = [&](const Exchange& first) {
        return first.subject == exchange.subject && resourceOf(first) == resourceOf(exchange);
      };
      const std::string& command = requestOf(program, exchange.request).command->name;
      const bool endsUnitOfWork = command.starts_with("CICS SYNCPOINT") ||
                                  command == "SQL COMMIT" || command == "SQL ROLLBACK";
      if (endsUnitOfWork) {
        held.clear();
      } else if (const auto own = std::ranges::find_if(held, isItsOwn); own != held.end()) {
        held.erase(own);
      }
    } else if (pair.isFirst[port] && exchange.succeeded) {
      held.push_back(exchange);
    }
  }
  return held.empty() ? std::nullopt : std::optional(held.front().request);
}

std::optional<prove::Proof> proveAtExit(const analysis::Decision& decision,
                                        const program::Assumption& property, uint32_t effort) {
  const auto led = leadingTo(decision, property);
  if (!led) return std::nullopt;
  const prove::Prover prover(*led);
  const InstructionId fails(property.holds.index + 1);
  bool needsValidData = false;
  bool canHold = false;
  for (const InstructionId id :
       IdRange<InstructionId>{property.start.index, property.holds.index}) {
    const auto* branch = std::get_if<program::Branch>(&led->program->instructions[id].operation);
    if (branch == nullptr) return std::nullopt;
    for (const auto& [target, side] : {std::pair(branch->whenTrue, prove::Side::True),
                                       {branch->whenFalse, prove::Side::False}}) {
      // An analysis that has lost its way to the exits would prove anything of them.
      if (target == property.holds)
        canHold = canHold || !prover.never(branch->predicate, side, prove::Depth::Quick);
      if (target != fails) continue;
      const auto proof = prover.never(branch->predicate, side, prove::Depth::Thorough, effort);
      if (!proof) return std::nullopt;
      needsValidData = needsValidData || proof->needsValidData;
    }
  }
  return canHold ? std::optional(prove::Proof{.needsValidData = needsValidData}) : std::nullopt;
}

}  // namespace cobeq::search

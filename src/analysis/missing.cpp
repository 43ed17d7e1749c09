#include "missing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/front/source/sources.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "flow/graph.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// At the COPY statement, if it can be told which one that is.
[[noreturn]] void refuse(const Program& program, UnitId unit, const std::string& copybook,
                         const std::string& consequence) {
  const auto& all = program.units[unit].file->missingCopybooks;
  const auto found = std::ranges::find(all, copybook, &source::MissingCopybook::name);
  const source::Location location =
      found != all.end() ? found->location : program.units[unit].location;
  Diagnostic error = program.sources->error(
      location, fmt::format("copybook {} was not found, and {}", copybook, consequence),
      "put it beside the source, or name its folder with -I");
  error.missingCopybooks = {copybook};
  throw InputError({std::move(error)});
}

bool hasUsableItem(const Program& program, ItemId id) {
  const Item& item = program.items[id];
  if (item.children.empty()) return item.unmodelled.empty();
  return std::ranges::any_of(item.children,
                             [&](ItemId child) { return hasUsableItem(program, child); });
}

void checkParameters(const Decision& decision) {
  const Program& program = *decision.program;
  for (const RegionId id : program.mainUnit().entries[decision.entry].parameters) {
    if (!id || program.regions[id].missingCopybook.empty()) continue;
    const Region& region = program.regions[id];
    if (region.records.empty() || !hasUsableItem(program, region.records.front())) {
      refuse(program, UnitId(0), region.missingCopybook,
             fmt::format("the program is called with {}, which is declared in it", region.name));
    }
  }
}

const std::string* missingFor(const Instruction& instruction) {
  const auto* unsupported = std::get_if<Unsupported>(&instruction.operation);
  if (unsupported == nullptr || unsupported->missingCopybooks.empty()) return nullptr;
  return &unsupported->missingCopybooks.front();
}

void checkRules(const Decision& decision) {
  const Program& program = *decision.program;
  if (std::none_of(program.instructions.begin(), program.instructions.end(), missingFor)) return;
  const FlowGraph graph(program, decision.start, decision.last, FlowGraph::AtMissingCopybook::Stop);
  const Store<InstructionId, bool>& runs = graph.reached();
  Store<ArmId, bool> isStopped(program.arms.size());
  const Instruction* firstStop = nullptr;
  for (const InstructionId id : program.instructions.ids()) {
    const Instruction& instruction = program.instructions[id];
    if (!runs[id] || missingFor(instruction) == nullptr) continue;
    if (firstStop == nullptr) firstStop = &instruction;
    const ArmId owner =
        instruction.statement ? program.statements[instruction.statement].arm : ArmId();
    if (owner) isStopped[owner] = true;
  }
  const bool canRun =
      std::any_of(decision.rules.begin(), decision.rules.end(), [&](const Rule& rule) {
        return rule.arm && runs[program.arms[rule.arm].enter] && !isStopped[rule.arm];
      });
  if (canRun || firstStop == nullptr) return;
  refuse(program, program.paragraphs[firstStop->paragraph].unit, *missingFor(*firstStop),
         fmt::format("no rule of {} can run without it", decision.name));
}

}  // namespace

bool runsUnknownCode(const Program& program, InstructionId id) {
  const Instruction& instruction = program.instructions[id];
  if (missingFor(instruction) == nullptr || !instruction.statement) return false;
  const std::string& verb = program.statements[instruction.statement].verb;
  return verb == "COPY" || verb == "PERFORM" || verb == "GO TO";
}

void refuseIfCopybookIsNeeded(const Decision& decision) {
  if (!decision.first) checkParameters(decision);
  checkRules(decision);
}

}  // namespace cobeq::analysis

#include "rules/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace cobeq::analysis {
namespace {

using namespace program;

bool isRule(const Program& program, const Arm& arm) {
  return arm.statements.empty() || !std::ranges::all_of(arm.statements, [&](StatementId id) {
           return onlyChooses(program.statements[id]);
         });
}

/// An arm that is not written stands at the end of its statement.
auto placeInSource(const Program& program, ArmId id) {
  const Arm& arm = program.arms[id];
  const TokenRange statement = program.statements[arm.statement].tokens;
  uint32_t token = arm.written && arm.body.begin < arm.body.end ? arm.body.begin : statement.end;
  if (arm.kind == ArmKind::Calculation) token = statement.begin;
  return std::tuple(program.paragraphs[arm.paragraph].unit, token, arm.enter);
}

std::string paragraphPath(const Program& program, ParagraphId id) {
  const Paragraph& paragraph = program.paragraphs[id];
  std::string path = program.units[paragraph.unit].name + "/" + paragraph.name;
  if (paragraph.section && paragraph.section != id) {
    path += " OF " + program.paragraphs[paragraph.section].name;
  }
  return path;
}

/// Ledgers are bound to it. It stays the same when another WHEN is added before the arm.
std::string conditionPath(const formats::RuleArm& arm) {
  const bool hasOwn = arm.kind == formats::ArmKind::When || arm.kind == formats::ArmKind::Target;
  return fmt::format("{}{}{}", arm.statement.empty() ? "" : arm.statement + "/", nameOf(arm.kind),
                     hasOwn ? " " + arm.condition : "");
}

void removeRepeats(std::vector<StatementId>& statements) {
  std::ranges::sort(statements);
  statements.erase(std::unique(statements.begin(), statements.end()), statements.end());
}

/// The statements that perform each paragraph, alone or as part of a range, if there are several.
Store<ParagraphId, std::vector<StatementId>> performersOf(const Decision& decision,
                                                          const FlowGraph& graph) {
  const Program& program = *decision.program;
  Store<ParagraphId, std::vector<StatementId>> performers(program.paragraphs.size());
  for (const Context& context : graph.contexts()) {
    if (!context.last) continue;
    std::vector<StatementId> sites;
    for (const Site site : context.sites) {
      const Instruction& instruction = program.instructions[site.instruction];
      if (decision.connected[site.instruction] && instruction.statement &&
          std::holds_alternative<Perform>(instruction.operation)) {
        sites.push_back(instruction.statement);
      }
    }
    removeRepeats(sites);
    const ParagraphId first = program.instructions[context.start].paragraph;
    for (const ParagraphId id :
         IdRange<ParagraphId>{first.index, std::max(first.index, context.last.index) + 1}) {
      performers[id].insert(performers[id].end(), sites.begin(), sites.end());
    }
  }
  for (std::vector<StatementId>& statements : performers) {
    removeRepeats(statements);
    if (statements.size() < 2) statements.clear();
  }
  return performers;
}

}  // namespace

formats::RuleArm describeArm(const Program& program, const Arm& arm) {
  static_assert(static_cast<int>(ArmKind::Calculation) ==
                static_cast<int>(formats::ArmKind::Calculation));
  if (arm.kind == ArmKind::Calculation) return {};
  const bool hasOwn = arm.kind == ArmKind::When || arm.kind == ArmKind::Target;
  return {static_cast<formats::ArmKind>(arm.kind),
          arm.kind == ArmKind::Target ? "GO TO" : program.statements[arm.statement].text,
          hasOwn && !arm.outcome.empty() ? arm.outcome.back() : ""};
}

std::vector<StatementId> statementsOf(const Decision& decision, ArmId arm) {
  const Program& program = *decision.program;
  if (arm) return program.arms[arm].statements;
  std::vector<StatementId> all;
  for (const StatementId id : program.statements.ids()) {
    const Statement& statement = program.statements[id];
    if (program.units[program.paragraphs[statement.paragraph].unit].isBuiltIn) continue;
    if (statement.start && decision.connected[statement.start]) all.push_back(id);
  }
  return all;
}

bool onlyChooses(const Statement& statement) {
  return statement.verb == "IF" || statement.verb == "EVALUATE";
}

void findRules(Decision& decision, const FlowGraph& graph) {
  const Program& program = *decision.program;
  std::vector<ArmId> arms;
  bool branches = false;
  for (const ArmId id : program.arms.ids()) {
    const Arm& arm = program.arms[id];
    if (decision.first && !decision.connected[arm.enter]) continue;
    branches = branches || arm.kind != ArmKind::Calculation;
    if (isRule(program, arm)) arms.push_back(id);
  }
  decision.ruleOfArm = Store<ArmId, RuleId>(program.arms.size());
  if (!branches) {
    Rule rule{.id = "R1", .anchor = program.mainUnit().name + "/always"};
    for (const StatementId id : statementsOf(decision, {}))
      rule.then.push_back(program.statements[id].text);
    decision.rules.add(std::move(rule));
    decision.lastRuleNumber = 1;
    return;
  }

  std::ranges::sort(arms, {}, [&](ArmId id) { return placeInSource(program, id); });
  const auto performers = performersOf(decision, graph);
  std::unordered_map<std::string, uint32_t> ordinals;
  for (const ArmId id : arms) {
    const Arm& arm = program.arms[id];
    const std::string path =
        paragraphPath(program, arm.paragraph) + "/" + conditionPath(describeArm(program, arm));
    Rule rule{.id = fmt::format("R{}", ++decision.lastRuleNumber),
              .anchor = fmt::format("{}/{}", path, ++ordinals[path]),
              .arm = id,
              .via = performers[arm.paragraph]};
    for (const StatementId owned : arm.statements) {
      const Statement& statement = program.statements[owned];
      if (!onlyChooses(statement)) rule.then.push_back(statement.text);
    }
    decision.ruleOfArm[id] = decision.rules.add(std::move(rule));
  }
}

}  // namespace cobeq::analysis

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

/// The statements that perform each paragraph, alone or as part of a range.
class Performers {
 public:
  Performers(const Decision& decision, const FlowGraph& graph)
      : statements_(decision.program->paragraphs.size()) {
    const Program& program = *decision.program;
    for (const Context& context : graph.contexts()) {
      if (!context.last) continue;
      const std::vector<StatementId> sites = sitesOf(decision, context);
      const ParagraphId first = program.instructions[context.start].paragraph;
      for (const ParagraphId id :
           IdRange<ParagraphId>{first.index, std::max(first.index, context.last.index) + 1}) {
        statements_[id].insert(statements_[id].end(), sites.begin(), sites.end());
      }
    }
    for (std::vector<StatementId>& statements : statements_) {
      removeRepeats(statements);
      if (statements.size() < 2) statements.clear();
    }
  }

  const std::vector<StatementId>& ifSeveral(ParagraphId id) const { return statements_[id]; }

 private:
  static void removeRepeats(std::vector<StatementId>& statements) {
    std::ranges::sort(statements);
    statements.erase(std::unique(statements.begin(), statements.end()), statements.end());
  }

  static std::vector<StatementId> sitesOf(const Decision& decision, const Context& context) {
    std::vector<StatementId> statements;
    for (const Site site : context.sites) {
      const Instruction& instruction = decision.program->instructions[site.instruction];
      if (decision.connected[site.instruction] && instruction.statement &&
          std::holds_alternative<Perform>(instruction.operation)) {
        statements.push_back(instruction.statement);
      }
    }
    removeRepeats(statements);
    return statements;
  }

  Store<ParagraphId, std::vector<StatementId>> statements_;
};

Rule onlyRule(const Decision& decision) {
  const Program& program = *decision.program;
  Rule rule{.id = "R1", .anchor = program.mainUnit().name + "/always"};
  for (const Statement& statement : program.statements) {
    if (program.units[program.paragraphs[statement.paragraph].unit].isBuiltIn) continue;
    if (statement.start && decision.connected[statement.start]) rule.then.push_back(statement.text);
  }
  return rule;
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
    decision.rules.add(onlyRule(decision));
    decision.lastRuleNumber = 1;
    return;
  }

  std::ranges::sort(arms, {}, [&](ArmId id) { return placeInSource(program, id); });
  const Performers performers(decision, graph);
  std::unordered_map<std::string, uint32_t> ordinals;
  for (const ArmId id : arms) {
    const Arm& arm = program.arms[id];
    const std::string path =
        paragraphPath(program, arm.paragraph) + "/" + conditionPath(describeArm(program, arm));
    Rule rule{.id = fmt::format("R{}", ++decision.lastRuleNumber),
              .anchor = fmt::format("{}/{}", path, ++ordinals[path]),
              .arm = id,
              .via = performers.ifSeveral(arm.paragraph)};
    for (const StatementId owned : arm.statements) {
      const Statement& statement = program.statements[owned];
      if (!onlyChooses(statement)) rule.then.push_back(statement.text);
    }
    decision.ruleOfArm[id] = decision.rules.add(std::move(rule));
  }
}

}  // namespace cobeq::analysis

#include "outcomes/comments.hpp"

#include <algorithm>

#include "cobeq/analysis/steps.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/report/outcomes.hpp"

namespace cobeq::report {
namespace {

std::vector<std::string> commentsAt(const program::Program& program,
                                    const std::vector<source::Location>& lines) {
  return lines.empty() ? std::vector<std::string>()
                       : analysis::commentsAbove(program, lines.front());
}

std::vector<std::string> commentsOfArm(const program::Program& program, const program::Arm& arm) {
  if (arm.kind == program::ArmKind::Calculation || !arm.written || arm.lines.empty()) return {};
  return analysis::commentsAbove(
      program, arm.kind == program::ArmKind::Else ? arm.lines.back() : arm.lines.front());
}

}  // namespace

std::vector<std::string> commentsOfStatement(const program::Program& program,
                                             program::StatementId id) {
  const program::Statement& statement = program.statements[id];
  std::vector<std::string> own = commentsAt(program, statement.lines);
  return own.empty() && statement.arm ? commentsOfArm(program, program.arms[statement.arm]) : own;
}

std::vector<std::string> commentsOfParagraph(const program::Program& program,
                                             program::ParagraphId id) {
  const program::Paragraph& paragraph = program.paragraphs[id];
  return paragraph.name.empty() ? std::vector<std::string>()
                                : analysis::commentsAbove(program, paragraph.location);
}

void CommentTally::add(const std::vector<std::string>& comments) {
  for (const std::string& comment : comments) {
    const auto [place, isNew] = places_.try_emplace(comment, counts_.size());
    if (isNew) counts_.emplace_back(comment, 0);
    ++counts_[place->second].second;
  }
}

std::vector<std::string> CommentTally::commonestFirst() {
  std::ranges::stable_sort(counts_, std::greater(), [](const auto& one) { return one.second; });
  return mapped(counts_, [](const auto& one) { return one.first; });
}

std::map<std::string, std::vector<std::string>> commentsOfRules(
    const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  std::map<std::string, std::vector<std::string>> all;
  for (const analysis::Rule& rule : decision.rules) {
    CommentTally tally;
    for (const program::StatementId id : statementsOf(decision, rule.arm))
      tally.add(commentsAt(program, program.statements[id].lines));
    for (program::ArmId id = rule.arm; id;) {
      const program::Arm& arm = program.arms[id];
      tally.add(commentsOfArm(program, arm));
      id = arm.kind != program::ArmKind::Calculation ? program.statements[arm.statement].arm
                                                     : program::ArmId();
    }
    if (rule.arm) tally.add(commentsOfParagraph(program, program.arms[rule.arm].paragraph));
    all[rule.id] = tally.commonestFirst();
  }
  return all;
}

}  // namespace cobeq::report

// The goals of requests: each one failing in each usual way, and each one left out.
#include <fmt/core.h>

#include "goals/plan.hpp"

namespace cobeq::search {
namespace {

using program::EffectKind;
using program::InstructionId;

/// A failure after others have succeeded finds work that has to be backed out.
constexpr uint32_t laterOccurrences = 2;

void planFailures(Planning& planning, analysis::PortId id, InstructionId site) {
  const analysis::Port& port = planning.decision.ports->all[id];
  BoundaryId boundary;
  bool hasFailed = false;
  for (uint32_t at = 1; at < port.statuses.size(); ++at) {
    const program::Status& status = port.statuses[at];
    if (!status.isUsual) continue;
    if (!boundary) boundary = planning.addBoundary(site, BoundaryKind::Failure, port.name);
    planning.plan.boundaries[boundary].isRulesOwn = false;
    const std::string name = status.name + (status.remark.empty() ? "" : " with " + status.remark);
    planning.addSide(boundary, {.site = site,
                                .aim = AtReply{at},
                                .name = name,
                                .message = {Says::Answers, {port.name, name}}});
    if (status.kind != program::StatusKind::Failure || std::exchange(hasFailed, true)) continue;
    const size_t occurrences = planning.space.supplies().occurrences[id];
    for (uint32_t earlier = 1; earlier <= laterOccurrences && earlier < occurrences; ++earlier) {
      const char* turn = earlier == 1 ? "second" : "third";
      planning.addSide(boundary, {.purpose = Purpose::Extra,
                                  .site = site,
                                  .aim = AtReply{at, earlier},
                                  .name = fmt::format("{}, {} time", status.name, turn),
                                  .message = {Says::AnswersLater, {port.name, name, turn}}});
    }
  }
}

bool leavesTrace(const program::Program& program, const program::Effect& effect) {
  if (effect.kind == EffectKind::Display || effect.kind == EffectKind::Write ||
      effect.kind == EffectKind::Rewrite || effect.kind == EffectKind::Delete)
    return true;
  return effect.request && requestOf(program, effect.request).command->isRecorded;
}

/// A WRITE that skips lines or starts a page does neither.
void planAdvancing(Planning& planning, InstructionId site, program::Effect write) {
  const program::Program& program = planning.program;
  if (write.kind != EffectKind::Write || write.option.empty()) return;
  const program::Expr& lines = program.exprs[write.sends.back()];
  if (lines.kind == program::ExprKind::Number && lines.number.units == 1) return;
  write.option.clear();
  write.sends.resize(1);
  planning.add({.purpose = Purpose::Mutant,
                .site = site,
                .fault = Fault::Edited,
                .edit = std::make_shared<Edit>(Edit{.operations = {{site, std::move(write)}}}),
                .name = "dropped ADVANCING",
                .message = {Says::OneLine,
                            {program.statements[program.instructions[site].statement].text}}});
}

}  // namespace

void planRequests(Planning& planning) {
  const program::Program& program = planning.program;
  for (const analysis::PortId id : planning.decision.ports->all.ids()) {
    for (const program::RequestId request : planning.decision.ports->all[id].requests) {
      const InstructionId site = requestOf(program, request).at;
      if (planning.isLive(site)) planFailures(planning, id, site);
    }
  }
  for (const InstructionId id : program.instructions.ids()) {
    const auto* effect = std::get_if<program::Effect>(&program.instructions[id].operation);
    if (effect == nullptr || !planning.isLive(id) || !leavesTrace(program, *effect)) continue;
    planning.add({.purpose = Purpose::Mutant,
                  .site = id,
                  .fault = Fault::Edited,
                  .edit = std::make_shared<Edit>(analysis::dropping(id)),
                  .name = "dropped statement",
                  .message = {Says::LeftOut,
                              {program.statements[program.instructions[id].statement].text}}});
    planAdvancing(planning, id, *effect);
  }
}

}  // namespace cobeq::search

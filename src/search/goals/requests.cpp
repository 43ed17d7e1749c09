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

bool leavesTrace(const analysis::Ports& ports, const program::Effect& effect) {
  if (effect.kind == EffectKind::Display || effect.kind == EffectKind::Write ||
      effect.kind == EffectKind::Rewrite || effect.kind == EffectKind::Delete)
    return true;
  if (!effect.request) return false;
  const analysis::Wiring& wiring = ports.wiring[effect.request];
  const bool endsWork =
      wiring.access && wiring.access->verb >= analysis::sql::Verb::Commit && !ports.tables.empty();
  return wiring.isRecorded || endsWork || (wiring.access && wiring.access->changesRows());
}

struct AtomWords {
  const char* side;
  Says says;
};

AtomWords wordsOf(const analysis::sql::Atom& atom, size_t side) {
  using Kind = analysis::sql::AtomKind;
  constexpr std::array ofComparison{"below", "equal", "above"};
  switch (atom.kind) {
    case Kind::Test:
      return {atom.sides != 0 ? ofComparison[side] : side == 0 ? "false" : "true", Says::RowOnSide};
    case Kind::TestedNull:
      return {"null in a test", Says::NullIsTested};
    case Kind::UsedNull:
      return {"null", Says::NullIsUsed};
    case Kind::NoPartner:
      return {"no partner", Says::RowLacksPartner};
    case Kind::Cut:
      return {"cut", Says::SqlCuts};
    case Kind::Wildcard:
      return {"longer", Says::TextIsLonger};
    case Kind::Anchor:
      return {"out of place", Says::TextIsShifted};
    case Kind::LastLetter:
      return {"another letter", Says::LetterDiffers};
    case Kind::Distinct:
      return {"duplicate", Says::RowsRepeat};
    case Kind::Several:
      return {"several rows", Says::RowsAreSeveral};
    case Kind::GroupKey:
      return {"parts two groups", Says::KeyPartsGroups};
    case Kind::OrderKey:
      return {"orders two rows", Says::KeyOrdersRows};
    case Kind::Limit:
      return {"a row left out", Says::RowIsLeftOut};
  }
  return {};
}

/// Each side of an atom is shown by rows for which it matters whether the atom is turned there.
void planAtoms(Planning& planning, InstructionId site, const analysis::sql::Statement& statement) {
  for (uint32_t at = 0; at < statement.atoms.size(); ++at) {
    const analysis::sql::Atom& atom = statement.atoms[at];
    const BoundaryId boundary = planning.addBoundary(site, BoundaryKind::Rows, atom.text);
    planning.plan.boundaries[boundary].isRulesOwn = false;
    for (size_t side = 0; side < atom.countOfSides(); ++side) {
      program::Effect turned =
          std::get<program::Effect>(planning.program.instructions[site].operation);
      turned.turnedSide = {at, side};
      const AtomWords words = wordsOf(atom, side);
      Message message{words.says, {atom.text}};
      if (words.says == Says::RowOnSide) message = {words.says, {atom.text, words.side}};
      planning.addSide(
          boundary,
          {.site = site,
           .fault = Fault::Edited,
           .edit = std::make_shared<Edit>(Edit{.operations = {{site, std::move(turned)}}}),
           .name = words.side,
           .message = std::move(message)});
    }
  }
}

/// These bring the rows that show each atom into the pool.
void planEdges(Planning& planning, const analysis::Port& port, InstructionId site) {
  for (uint32_t at = 0; at < port.statuses.size(); ++at) {
    if (!port.statuses[at].aim) continue;
    planning.add({.purpose = Purpose::Extra,
                  .site = site,
                  .aim = AtReply{at},
                  .name = "edge",
                  .message = {Says::RowAtEdge, {port.name}}});
  }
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
      if (!planning.isLive(site)) continue;
      planFailures(planning, id, site);
      planEdges(planning, planning.decision.ports->all[id], site);
      if (const auto& access = planning.decision.ports->wiring[request].access)
        planAtoms(planning, site, *access);
    }
  }
  for (const InstructionId id : program.instructions.ids()) {
    const auto* effect = std::get_if<program::Effect>(&program.instructions[id].operation);
    if (effect == nullptr || !planning.isLive(id) ||
        !leavesTrace(*planning.decision.ports, *effect))
      continue;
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

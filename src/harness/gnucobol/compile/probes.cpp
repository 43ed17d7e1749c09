#include "gnucobol/compile/probes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "gnucobol/compile/stubs.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using program::Arm;
using program::ArmId;
using program::ArmKind;
using program::Program;

uint32_t probeOfStatement(const Program& program, program::StatementId statement) {
  return program.arms.size() + statement.index;
}

std::string probe(uint32_t number) { return driverCall("COBEQ_PROBE", number); }

/// A CALL whose callee stops the run takes neither arm, so counting cannot tell that it returned.
bool isReturnOfCall(const Program& program, const Arm& arm) {
  return arm.kind == ArmKind::NotRaised && program.statements[arm.statement].verb == "CALL";
}

bool isCounted(const Program& program, const Arm& arm) {
  if (arm.kind == ArmKind::Calculation || arm.kind == ArmKind::Target) return false;
  return arm.kind == ArmKind::NoTarget || (!arm.written && !isReturnOfCall(program, arm));
}

/// It may take no arm at all, so the driver counts it by its status.
bool isOnFile(const program::Statement& statement) {
  constexpr std::array verbs{"READ", "WRITE", "REWRITE", "DELETE", "START"};
  return std::ranges::count(verbs, statement.verb) > 0;
}

/// A declarative that takes a condition shows that no unwritten phrase has.
void addDeclarativeProbes(const syntax::Program& tree, std::vector<Insertion>& probes) {
  bool isAwaited = false;
  for (const syntax::Paragraph& paragraph : tree.paragraphs) {
    if (paragraph.isSection) isAwaited = paragraph.use.has_value();
    if (!isAwaited || paragraph.sentences.empty()) continue;
    probes.push_back({paragraph.sentences.front().tokens.begin, Insertion::Side::Opening,
                      driverCall("COBEQ_DECLARATIVE")});
    isAwaited = false;
  }
}

/// The statement jumps away, so its choice is made again just before it.
std::string probeOfTarget(const syntax::SourceFile& file, program::TokenRange statement, ArmId id,
                          const Arm& arm) {
  uint32_t subject = statement.begin;
  while (subject < statement.end && !file.tokens[subject++].isWord("DEPENDING")) {
  }
  if (file.tokens[subject].isWord("ON")) ++subject;
  return fmt::format("IF {} = {} {} END-IF", spelled(file.tokensOf({subject, statement.end})),
                     arm.ordinal + 1, probe(id.index));
}

Insertion probeOfArm(const Program& program, const syntax::SourceFile& file, ArmId id) {
  using Side = Insertion::Side;
  const Arm& arm = program.arms[id];
  const program::TokenRange statement = program.statements[arm.statement].tokens;
  if (isCounted(program, arm)) {
    const char* counter =
        isOnFile(program.statements[arm.statement]) ? "COBEQ_PHRASE" : "COBEQ_PROBE";
    return {statement.begin, Side::Opening,
            driverCall(counter, probeOfStatement(program, arm.statement))};
  }
  if (arm.kind == ArmKind::Calculation) return {statement.begin, Side::Opening, probe(id.index)};
  if (arm.kind == ArmKind::Target) {
    return {statement.begin, Side::Opening, probeOfTarget(file, statement, id, arm)};
  }
  if (arm.written) return {arm.body.begin, Side::Closing, probe(id.index)};
  const uint32_t end = statement.end - (file.tokens[statement.end - 1].isWord("END-CALL") ? 1 : 0);
  return {end, Side::Closing, "CONTINUE NOT ON EXCEPTION " + probe(id.index)};
}

}  // namespace

uint32_t probeCount(const Program& program) {
  return program.arms.size() + program.statements.size();
}

std::vector<Insertion> probesFor(const Program& program, const syntax::SourceFile& file) {
  std::vector<Insertion> probes;
  for (const syntax::Program& tree : file.programs) addDeclarativeProbes(tree, probes);
  for (const ArmId id : program.arms.ids()) {
    const program::UnitId unit = program.paragraphs[program.arms[id].paragraph].unit;
    if (program.units[unit].file.get() == &file) probes.push_back(probeOfArm(program, file, id));
  }
  return probes;
}

std::vector<std::string> firedRules(const analysis::Decision& decision, const ProbeCounts& counts) {
  const Program& program = *decision.program;
  // For each statement, its runs less those of its probed arms.
  std::map<uint32_t, int64_t> surplus;
  for (const auto& [number, count] : counts) {
    if (number >= program.arms.size()) {
      surplus[number] += count;
    } else if (const Arm& arm = program.arms[ArmId(number)]; arm.kind != ArmKind::Calculation) {
      surplus[probeOfStatement(program, arm.statement)] -= count;
    }
  }
  const auto hasFired = [&](ArmId id) {
    if (!id) return true;
    const Arm& arm = program.arms[id];
    if (!isCounted(program, arm)) return counts.contains(id.index);
    const auto left = surplus.find(probeOfStatement(program, arm.statement));
    return left != surplus.end() && left->second > 0;
  };
  std::vector<std::string> fired;
  for (const analysis::Rule& rule : decision.rules) {
    if (hasFired(rule.arm)) fired.push_back(rule.id);
  }
  return fired;
}

}  // namespace cobeq::harness::gnucobol

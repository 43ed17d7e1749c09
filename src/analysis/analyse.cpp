#include "cobeq/analysis/analyse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/sources.hpp"
#include "flow/dominators.hpp"
#include "interface/inference.hpp"
#include "interface/keys.hpp"
#include "missing.hpp"
#include "rules/rules.hpp"
#include "tables/configured.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// At its place in the configuration, or at the program if it came from the command line.
[[noreturn]] void refuse(const Program& program, const formats::Placed& where, std::string message,
                         std::string advice) {
  throw InputError({where.position.file.empty()
                        ? program.sources->error(program.mainUnit().location, std::move(message),
                                                 std::move(advice))
                        : formats::errorAt(where, std::move(message), std::move(advice))});
}

std::string adviceAmong(std::string_view name, std::vector<std::string> names) {
  constexpr size_t listed = 8;
  if (const auto nearest = nearestName(name, names))
    return fmt::format("did you mean {}?", *nearest);
  if (names.empty()) return "it has none, so take the whole program as the decision";
  const bool hasMore = names.size() > listed;
  names.resize(std::min(names.size(), listed));
  return fmt::format("it has {}{}", join(names, ", "), hasMore ? ", ..." : "");
}

ParagraphId paragraphNamed(const Program& program, const formats::Placed& where,
                           const std::string& name) {
  const std::vector<ParagraphId> found = findParagraphs(program, name);
  if (found.size() == 1) return found.front();
  std::vector<std::string> names;
  for (const ParagraphId id : found) {
    const Paragraph& paragraph = program.paragraphs[id];
    if (!paragraph.section || paragraph.section == id) continue;
    names.push_back(paragraph.name + " OF " + program.paragraphs[paragraph.section].name);
  }
  if (!found.empty()) {
    refuse(
        program, where,
        fmt::format("{} has {} paragraphs named {}", program.mainUnit().name, found.size(), name),
        names.size() > 1 ? "name one of " + join(names, ", ") : "give each a name of its own");
  }
  for (const ParagraphId id : program.mainUnit().paragraphs) {
    if (!program.paragraphs[id].name.empty()) names.push_back(program.paragraphs[id].name);
  }
  refuse(program, where,
         fmt::format("{} has no paragraph or section named {}", program.mainUnit().name, name),
         adviceAmong(name, names));
}

void chooseRange(const Program& program, const formats::Placed& wanted, Decision& decision) {
  const auto [first, last] = splitRange(wanted.text);
  decision.first = paragraphNamed(program, wanted, first);
  decision.last = program.paragraphs[paragraphNamed(program, wanted, last)].last;
  decision.start = program.paragraphs[decision.first].start;
  std::string range = first == last ? first : first + " THRU " + last;
  std::ranges::replace(range, ' ', '-');
  decision.name += "." + range;
}

void chooseEntry(const Program& program, const formats::Placed& wanted, Decision& decision) {
  std::vector<std::string> names;
  for (const Entry& entry : program.mainUnit().entries) {
    if (upperCase(entry.name) == upperCase(wanted.text)) {
      decision.entry = names.size();
      decision.start = entry.start;
      return;
    }
    names.push_back(entry.name);
  }
  refuse(program, wanted,
         fmt::format("{} has no ENTRY named {}", program.mainUnit().name, wanted.text),
         adviceAmong(wanted.text, names));
}

/// IBM's compiler leaves a PERFORM's exit armed when an outer PERFORM returns from within it. If
/// the exit is reached later, control comes back to code that the graph has no edge to.
bool canReturnLate(const FlowGraph& graph, InstructionId id) {
  const auto* end = std::get_if<EndParagraph>(&graph.program().instructions[id].operation);
  return end != nullptr && graph.endsRange(end->paragraph) && graph.program().dialect().isIbm() &&
         std::ranges::any_of(graph.contexts(), [&](const Context& range) {
           return range.last == end->paragraph && !range.returns && range.passes != 0;
         });
}

/// A whole program can also be called at its other entry points, so their code is not dead.
Store<InstructionId, bool> connectedOf(const Decision& decision, const FlowGraph& graph) {
  if (decision.first) return graph.reached();
  Store<InstructionId, bool> connected = graph.reachedFrom(graph.entries()[UnitId(0)]);
  for (const InstructionId id : connected.ids()) {
    if (connected[id] && (runsUnknownCode(graph.program(), id) || canReturnLate(graph, id))) {
      return Store<InstructionId, bool>(connected.size(), true);
    }
  }
  return connected;
}

bool readsClock(const Wiring& wiring) {
  bool reads = false;
  if (!wiring.access) return reads;
  sql::inEachClause(wiring.access->query, [&](const sql::Expr& clause) {
    sql::inEachExpr(clause, [&](const sql::Expr& one) {
      reads = reads || one.op == sql::Op::Current || one.name == "TIMESTAMP_FORMAT";
    });
  });
  return reads;
}

/// A new row gets the clock in a column of a moment that has a default.
bool hasDefaultMoment(const Table& table) {
  for (size_t at = 0; at < table.record.columns.size() && table.record.isChanged; ++at) {
    if (isMoment(table.columns[at].kind) && table.record.columns[at].fallback == "DEFAULT")
      return true;
  }
  return false;
}

void finish(Decision& decision, Ports ports) {
  if (std::ranges::any_of(ports.wiring, readsClock) ||
      std::ranges::any_of(ports.tables, hasDefaultMoment))
    decision.interface.readsClock = true;
  decision.ports = std::make_shared<Ports>(std::move(ports));
  decision.blank = blankOf(decision);
  decision.keys = std::make_shared<KeyIndex>(decision.interface);
}

}  // namespace

std::pair<std::string, std::string> splitRange(std::string_view text) {
  std::array<std::string, 2> names;
  size_t side = 0;
  const std::string upper = upperCase(text);
  for (std::string_view rest = trim(upper); !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
    rest = trim(rest.substr(word.size()));
    if (side == 0 && (word == "THRU" || word == "THROUGH")) {
      side = 1;
    } else {
      names[side].append(names[side].empty() ? "" : " ").append(word);
    }
  }
  return {names[0], names[side]};
}

Decision analyse(Program source, const formats::DecisionConfiguration& wanted,
                 Diagnostics& warnings) {
  const auto program = std::make_shared<Program>(std::move(source));
  Decision decision{.name = program->mainUnit().name,
                    .program = program,
                    .start = program->mainUnit().entries.front().start};
  if (wanted.paragraph) chooseRange(*program, *wanted.paragraph, decision);
  if (wanted.entry) chooseEntry(*program, *wanted.entry, decision);
  // The name becomes a file's, and a PROGRAM-ID in quotes can hold anything.
  std::ranges::replace(decision.name, '/', '-');
  if (!wanted.name.text.empty()) decision.name = wanted.name.text;

  const FlowGraph graph(*program, decision.start, decision.last);
  decision.connected = connectedOf(decision, graph);
  decision.dominator = dominatorsOf(graph.merged(FlowGraph::Stepping::Into), decision.start);
  findRules(decision, graph);
  refuseIfCopybookIsNeeded(decision);
  if (!findGuards(decision, graph) || graph.isCoarse()) {
    warnings.push_back(program->sources->warning(
        program->mainUnit().location,
        "the PERFORMs are too tangled to follow in full, so path conditions may be shorter, and "
        "inputs more, than they could be",
        "look for a GO TO that leaves a performed range, or take one paragraph at a time"));
  }
  Survey survey(graph);
  AddedFormats formats(*program);
  decision.interface = inferInterface(decision, survey, formats, wanted, warnings);
  finish(decision, portsOf(decision, survey, formats, definitionsOf(*program, wanted)));
  checkKeys(*decision.ports, wanted);
  markTechnicalRules(decision, survey);
  return decision;
}

Decision otherDialectOf(const Decision& decision, Program source) {
  const auto program = std::make_shared<Program>(std::move(source));
  assert(program->instructions.size() == decision.program->instructions.size());
  assert(program->items.size() == decision.program->items.size());
  Decision otherDialect = decision;
  otherDialect.program = program;
  const FlowGraph graph(*program, otherDialect.start, otherDialect.last);
  Survey survey(graph);
  AddedFormats formats(*program);
  otherDialect.interface = relocateInterface(decision, survey, formats);
  Ports ports = portsOf(otherDialect, survey, formats, decision.ports->definitions);
  copyKeys(*decision.ports, ports);
  finish(otherDialect, std::move(ports));
  return otherDialect;
}

}  // namespace cobeq::analysis

#include "unreachable/reasons.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "cobeq/front/source/sources.hpp"

namespace cobeq::prove {
namespace {

using program::InstructionId;
using program::PredicateId;
using program::Test;

const std::string noWay = "control never gets to this statement";

std::string listOf(const std::vector<std::string>& items, const std::string& last) {
  std::string text;
  for (size_t at = 0; at < items.size(); ++at) {
    text += (at == 0 ? "" : at + 1 == items.size() ? last : ", ") + items[at];
  }
  return text;
}

std::string literalOf(const program::Program& program, const Evaluation& like, Integer value) {
  if (like.operands != Operands::Text) return Decimal{value, like.scale}.trimmed().toString();
  storage::Bytes bytes(like.size, '\0');
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, value = value / 256) {
    *byte = static_cast<char>((value % 256).toInt64());
  }
  std::string text = program.dialect().codePage.decode(bytes);
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c > '~'; })) return {};
  text.erase(text.find_last_not_of(' ') + 1);
  return text.empty() ? "spaces" : "'" + text + "'";
}

/// `always 5`, `0, 3 or 6`, `at most 410`; empty if the values are too many to say.
std::string wordsFor(const program::Program& program, const Evaluation& like,
                     const ValueSet& values, const ValueSet& other) {
  constexpr size_t mostListed = 6;
  std::vector<std::string> listed;
  for (const Range& part : values.parts()) {
    for (Integer value = part.low; value <= part.high && listed.size() <= mostListed; value += 1) {
      listed.push_back(literalOf(program, like, value));
    }
  }
  if (listed.size() <= mostListed && std::ranges::count(listed, "") == 0) {
    return (listed.size() == 1 ? "always " : "") + listOf(listed, " or ");
  }
  if (like.operands == Operands::Text) return {};
  if (values.high() <= other.low()) return "at most " + literalOf(program, like, values.high());
  if (values.low() >= other.high()) return "at least " + literalOf(program, like, values.low());
  return {};
}

bool isEndOfSearch(const program::Program& program, InstructionId instruction) {
  const auto* enter = std::get_if<program::Enter>(&program.instructions[instruction].operation);
  if (enter == nullptr || program.arms[enter->arm].kind != program::ArmKind::Raised) return false;
  return program.statements[program.arms[enter->arm].statement].verb.starts_with("SEARCH");
}

bool isLiteral(const program::Expr& expr) { return formOf(expr.kind) == Form::Literal; }

/// What is known of the operands that are no literals: `W-SCORE is at most 410`.
std::string operandsOf(const program::Program& program, const Findings& findings,
                       std::span<const Evaluation> evaluations) {
  const Evaluation& first = evaluations.front();
  ValueSet left;
  ValueSet right;
  for (const Evaluation& it : evaluations) {
    if (it.operands == Operands::Unknown || it.operands != first.operands ||
        it.scale != first.scale || it.size != first.size) {
      return {};
    }
    left = left | findings.facts.valuesOf(it.visit.facts, it.left);
    right = right | findings.facts.valuesOf(it.visit.facts, it.right);
  }
  const program::Predicate& predicate = program.predicates[first.predicate];
  std::vector<std::string> said;
  for (const bool isLeft : {true, false}) {
    const program::ExprId expr = isLeft ? predicate.left : predicate.right;
    if (isLiteral(program.exprs[expr])) continue;
    const std::string words =
        wordsFor(program, first, isLeft ? left : right, isLeft ? right : left);
    if (words.empty()) return {};
    said.push_back(program::toText(program, expr) + " is " + words);
  }
  return listOf(said, " and ");
}

/// The one earlier test that has told something of the operands, in every evaluation.
PredicateId earlierTest(const Findings& findings, std::span<const Evaluation> evaluations,
                        Side side) {
  std::set<PredicateId> tests;
  for (const Evaluation& it : evaluations) {
    PredicateId test;
    for (const NodeId node : {it.sides[indexOf(side)], it.sides[indexOf(Side::True)],
                              it.sides[indexOf(Side::False)], it.left, it.right}) {
      if (node && !test) test = findings.facts.testOf(it.visit.facts, node);
    }
    tests.insert(test);
  }
  return tests.size() == 1 ? *tests.begin() : PredicateId();
}

}  // namespace

std::string whyHarmless(Harmless kind) {
  constexpr std::array words{
      "the statement never runs", "no value that gets here makes the test go another way",
      "whatever it changes is neither an output nor read before it is set again",
      "wherever it matters, the items come to hold the same values either way"};
  return words.at(static_cast<size_t>(kind));
}

std::string whyUnconnected(const analysis::Decision& decision, InstructionId instruction) {
  const program::Program& program = *decision.program;
  const program::Paragraph& paragraph =
      program.paragraphs[program.instructions[instruction].paragraph];
  if (decision.connected[paragraph.start] || paragraph.name.empty()) return noWay;
  const std::string name = (paragraph.isSection ? "section " : "paragraph ") + paragraph.name;
  for (const program::Instruction& it : program.instructions) {
    const auto* perform = std::get_if<program::Perform>(&it.operation);
    if (perform != nullptr && program.paragraphs[perform->first].start == paragraph.start) {
      return name + " is performed only from code that never runs";
    }
  }
  return "nothing performs " + name;
}

Reasons::Reasons(const program::Program& program, const Graph& graph)
    : program_(program), graph_(graph), predecessors_(graph.blocks.size()) {
  for (const BlockId id : graph.blocks.ids()) {
    byFirst_.emplace_back(graph.blocks[id].first, id);
    for (const BlockId next : graph.blocks[id].next) {
      if (next) predecessors_[next].push_back(id);
    }
  }
  std::ranges::sort(byFirst_);
}

/// Names the file too if it is not that of `from`.
std::string Reasons::lineOf(PredicateId predicate, PredicateId from) const {
  const source::Location location = program_.predicates[predicate].location;
  const source::File& file = program_.sources->fileOf(location);
  const source::Location home =
      from ? program_.predicates[from].location : program_.mainUnit().location;
  const std::string line = "line " + std::to_string(location.line);
  return &file == &program_.sources->fileOf(home) ? line
                                                  : line + " of " + file.path.filename().string();
}

std::string Reasons::describe(PredicateId id, Side side) const {
  const program::Predicate& predicate = program_.predicates[id];
  if (side == Side::True || side == Side::False || !predicate.right) {
    if (predicate.test == Test::Raised) {
      return predicate.text + (side == Side::False ? " does not occur" : " occurs");
    }
    return predicate.text + (side == Side::False ? " is false" : " is true");
  }
  return program::toText(program_, predicate.left) +
         (side == Side::Below ? " is below "
          : side == Side::At  ? " equals "
                              : " is above ") +
         program::toText(program_, predicate.right);
}

std::string Reasons::never(PredicateId id, Side side) const {
  const program::Predicate& predicate = program_.predicates[id];
  if (side == Side::True || side == Side::False) {
    return predicate.text + (side == Side::True ? " never " : " always ") +
           (predicate.test == Test::Raised ? "occurs" : "holds");
  }
  return program::toText(program_, predicate.left) +
         (side == Side::Below ? " is never below "
          : side == Side::At  ? " never equals "
                              : " is never above ") +
         program::toText(program_, predicate.right);
}

Reasons::Cause Reasons::causeOf(const Findings& findings, std::span<const Evaluation> evaluations,
                                Side side) const {
  const PredicateId id = evaluations.front().predicate;
  const program::Predicate& predicate = program_.predicates[id];
  const PredicateId earlier = earlierTest(findings, evaluations, side);
  const std::string operands = operandsOf(program_, findings, evaluations);
  if (!operands.empty()) return {operands + " here, so ", never(id, side)};
  if (earlier && earlier != id) {
    return {
        "after the test " + program_.predicates[earlier].text + " at " + lineOf(earlier, id) + ", ",
        never(id, side)};
  }
  const Test test = predicate.test;
  if (test == Test::Raised && side == Side::True) {
    return {"the result always fits and no divisor is zero, so ", never(id, side)};
  }
  if (test == Test::Numeric && side == Side::False) {
    return {"the item has been given or tested for valid digits, so ", never(id, side)};
  }
  return {"for the values that can get here, ", never(id, side)};
}

std::string Reasons::whyNever(const Findings& findings, std::span<const Evaluation> evaluations,
                              Side side) const {
  const Cause cause = causeOf(findings, evaluations, side);
  return cause.premise + cause.conclusion;
}

Reasons::ClosedEdges Reasons::closedEdgesBefore(const Findings& findings,
                                                InstructionId instruction) const {
  constexpr size_t mostBlocks = 2000;
  std::vector<BlockId> queue;
  auto entry = std::ranges::upper_bound(byFirst_, std::pair(instruction, BlockId()));
  while (entry != byFirst_.begin() && graph_.blocks[(--entry)->second].last >= instruction) {
    queue.push_back(entry->second);
  }
  std::set<BlockId> seen(queue.begin(), queue.end());
  ClosedEdges closed;
  for (size_t at = 0; at < std::min(queue.size(), mostBlocks); ++at) {
    for (const BlockId before : predecessors_[queue[at]]) {
      const Block& block = graph_.blocks[before];
      const auto* branch =
          std::get_if<program::Branch>(&program_.instructions[block.last].operation);
      if (!findings.isReached[before]) {
        if (seen.insert(before).second) queue.push_back(before);
      } else if (branch != nullptr) {
        closed[{branch->predicate, block.next[0] == queue[at] ? Side::True : Side::False}].insert(
            before);
      }
    }
  }
  return closed;
}

std::string Reasons::whyUnreached(const Findings& findings, InstructionId instruction) const {
  constexpr size_t mostCauses = 6;
  ClosedEdges closed = closedEdgesBefore(findings, instruction);
  const auto isOwn = [&](const auto& entry) {
    const InstructionId branch = program_.predicates[entry.first.first].branch;
    return program_.instructions[branch].statement == program_.instructions[instruction].statement;
  };
  // If its statement is reached at all, the ways that end earlier do not matter.
  const bool isStatementReached = std::ranges::any_of(closed, isOwn);
  if (isStatementReached && isEndOfSearch(program_, instruction)) {
    return "the SEARCH always finds a row that matches";
  }
  if (isStatementReached) std::erase_if(closed, std::not_fn(isOwn));
  std::vector<Cause> causes;
  for (const auto& entry : closed) {
    const auto [predicate, side] = entry.first;
    std::vector<Evaluation> evaluations = findings.evaluations[predicate];
    const bool isOpenElsewhere = std::ranges::any_of(
        evaluations, [at = indexOf(side)](const Evaluation& it) { return it.isPossible[at]; });
    std::erase_if(evaluations,
                  [&](const Evaluation& it) { return !entry.second.contains(it.block); });
    if (evaluations.empty()) continue;
    const std::string line = lineOf(predicate, {});
    if (isOpenElsewhere && !isStatementReached) {
      causes.push_back({"some ways here end at " + line + ", where ",
                        describe(predicate, side == Side::True ? Side::False : Side::True)});
      continue;
    }
    causes.push_back(causeOf(findings, evaluations, side));
    if (!isStatementReached) causes.back().premise.insert(0, "at " + line + ", ");
  }
  std::string text;
  for (size_t at = 0; at < causes.size(); ++at) {
    const bool goesOn = at > 0 && causes[at].premise == causes[at - 1].premise;
    if (at == mostCauses) return text + "; and so on for the other ways here";
    text += goesOn ? " and " : (at > 0 ? "; " : "") + causes[at].premise;
    text += causes[at].conclusion;
  }
  return text.empty() ? noWay : text;
}

std::string Reasons::describe(const Path& path, PredicateId from) const {
  // That a loop has ended says nothing to a reader.
  if (!path.test || (program_.predicates[path.test].inLoop && path.outcome)) return {};
  if (path.isMerged) return "the tests that start at " + lineOf(path.test, from) + " lead here";
  return describe(path.test, path.outcome ? Side::True : Side::False) + " (" +
         lineOf(path.test, from) + ")";
}

std::string Reasons::whyRefuted(const Findings& findings, const Claim& claim, Refutation refutation,
                                const std::string& wanted) const {
  constexpr size_t mostListed = 5;
  std::vector<std::string> conditions;
  PathId id = claim.visit.path;
  for (uint32_t at = 0; at < refutation.conditions && id != Paths::root; ++at) {
    std::string text = describe(findings.paths[id], {});
    if (!text.empty()) conditions.push_back(std::move(text));
    id = findings.paths[id].parent;
  }
  std::ranges::reverse(conditions);
  if (!wanted.empty()) conditions.push_back(wanted);
  if (conditions.empty()) return "no input leads here";
  if (conditions.size() > mostListed) {
    conditions.erase(conditions.begin() + 2, conditions.end() - 2);
    conditions[2] = "the tests in between lead on, " + conditions[2];
  }
  return "there is no input for which " + listOf(conditions, " and ");
}

}  // namespace cobeq::prove

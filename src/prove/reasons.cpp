#include "reasons.hpp"

#include <algorithm>
#include <set>

#include "cobeq/source/sources.hpp"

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
  for (const Interval& part : values.parts()) {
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

bool isLiteral(const program::Expr& expr) { return expr.kind <= program::ExprKind::Zero; }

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

std::string whyUnconnected(const decision::Decision& decision, InstructionId instruction) {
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

std::string Reasons::whyNever(const Findings& findings, std::span<const Evaluation> evaluations,
                              Side side) const {
  const PredicateId id = evaluations.front().predicate;
  const program::Predicate& predicate = program_.predicates[id];
  const std::string conclusion = never(id, side);
  const PredicateId earlier = earlierTest(findings, evaluations, side);
  const std::string operands = operandsOf(program_, findings, evaluations);
  if (earlier && earlier != id) {
    const std::string after =
        "after the test " + program_.predicates[earlier].text + " at " + lineOf(earlier, id) + ", ";
    return after + (operands.empty() ? conclusion + " here" : operands + " here, so " + conclusion);
  }
  if (!operands.empty()) return operands + " here, so " + conclusion;
  if (predicate.test == Test::Raised) {
    return conclusion +
           (side == Side::True ? ": the result always fits, and no divisor is zero" : "");
  }
  return conclusion + " for the values that can get here";
}

std::string Reasons::whyUnreached(const Findings& findings, InstructionId instruction) const {
  constexpr size_t mostBlocks = 2000;
  constexpr size_t mostCauses = 3;
  std::vector<BlockId> queue;
  auto entry = std::ranges::upper_bound(byFirst_, std::pair(instruction, BlockId()));
  while (entry != byFirst_.begin() && graph_.blocks[(--entry)->second].last >= instruction) {
    queue.push_back(entry->second);
  }
  std::set<BlockId> seen(queue.begin(), queue.end());
  std::map<std::pair<PredicateId, Side>, std::set<BlockId>> closed;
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
  std::string text;
  size_t causes = 0;
  for (const auto& [edge, blocks] : closed) {
    std::vector<Evaluation> evaluations;
    for (const Evaluation& it : findings.evaluations[edge.first]) {
      if (blocks.contains(it.block)) evaluations.push_back(it);
    }
    if (evaluations.empty()) continue;
    if (causes++ == mostCauses) return text + "; and so on for the other ways here";
    const InstructionId branch = program_.predicates[edge.first].branch;
    const bool isOwn =
        program_.instructions[branch].statement == program_.instructions[instruction].statement;
    text += (text.empty() ? "" : "; ") + (isOwn ? "" : "at " + lineOf(edge.first, {}) + ", ") +
            whyNever(findings, evaluations, edge.second);
  }
  return text.empty() ? noWay : text;
}

std::string Reasons::describe(const Path& path, PredicateId from) const {
  if (!path.test) return {};
  if (path.isMerged) return "the tests from " + lineOf(path.test, from) + " on lead here";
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

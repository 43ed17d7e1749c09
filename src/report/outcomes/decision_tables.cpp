#include "outcomes/decision_tables.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "outcomes/comments.hpp"

namespace cobeq::report {
namespace {

using Rows = std::vector<Case>;

/// A case looks back over so many tables and rows for its place, so that the cost stays linear.
constexpr size_t mostLookedAt = 300;
/// What a portrait page holds beside the values.
constexpr size_t mostConditionColumns = 4;
constexpr size_t longestColumnName = 40;

/// Makes `into` hold where either does. False, and no change, unless they differ in one subject at
/// most.
bool absorb(Case& into, const Case& other) {
  if (into.values != other.values) return false;
  const auto lackedBy = [](const Case& one, const Case& from) {
    std::vector<Demand> own = from.demands;
    std::erase_if(
        own, [&](const Demand& demand) { return std::ranges::count(one.demands, demand) > 0; });
    return own;
  };
  const std::vector<Demand> mine = lackedBy(other, into);
  const std::vector<Demand> theirs = lackedBy(into, other);
  const std::optional<Demand> both =
      mine.size() == 1 && theirs.size() == 1 ? unionOf(mine[0], theirs[0]) : std::nullopt;
  if (!both) return false;
  *std::ranges::find(into.demands, mine[0]) = *both;
  std::erase_if(into.demands, std::mem_fn(&Demand::isEmpty));
  into.steps.insert(into.steps.end(), other.steps.begin(), other.steps.end());
  return true;
}

class Grouping {
 public:
  Grouping(const program::Program& program, const analysis::Steps& steps)
      : program_(program), steps_(steps) {}

  /// A case joins an earlier table only if it passes no case that could apply in the same run.
  void add(Case own) {
    size_t left = mostLookedAt;
    for (auto table = tables.rbegin(); table != tables.rend() && left >= table->size(); ++table) {
      left -= table->size();
      if (table->front().shape == own.shape) return table->push_back(std::move(own));
      if (!std::ranges::all_of(*table, [&](const Case& row) { return exclude(row, own); })) break;
    }
    tables.push_back({std::move(own)});
  }

  void mergeRows(Rows& rows) const {
    for (size_t known = 0; std::exchange(known, rows.size()) != rows.size();) {
      Rows kept;
      for (Case& row : rows) {
        bool isMerged = false;
        for (auto earlier = kept.rbegin();
             earlier != kept.rend() && std::cmp_less(earlier - kept.rbegin(), mostLookedAt) &&
             !isMerged && exclude(*earlier, row);
             ++earlier)
          isMerged = absorb(*earlier, row);
        if (!isMerged) kept.push_back(std::move(row));
      }
      rows = std::move(kept);
    }
  }

  std::vector<Rows> tables;

 private:
  bool exclude(const Case& a, const Case& b) const {
    const auto excludesAll = [&](const analysis::Step* x) {
      return std::ranges::all_of(b.steps, [&](const analysis::Step* y) {
        return steps_.excludeEachOther(program_, x->way, y->way);
      });
    };
    return std::ranges::all_of(a.steps, excludesAll) ||
           std::ranges::any_of(a.demands, [&](const Demand& own) {
             return own.isFixed && std::ranges::any_of(b.demands, [&](const Demand& other) {
                      return contradict(own, other);
                    });
           });
  }

  const program::Program& program_;
  const analysis::Steps& steps_;
};

/// Takes the demands that all the rows have out of them.
std::vector<std::string> takeCommon(std::span<Rows> tables) {
  std::vector<Demand> common = tables.front().front().demands;
  for (const Rows& rows : tables) {
    for (const Case& row : rows)
      std::erase_if(common,
                    [&](const Demand& one) { return std::ranges::count(row.demands, one) == 0; });
  }
  for (Rows& rows : tables) {
    for (Case& row : rows)
      std::erase_if(row.demands,
                    [&](const Demand& one) { return std::ranges::count(common, one) > 0; });
  }
  return mapped(common, sentenceOf);
}

/// The subjects that most rows test, in the order of their first tests.
std::vector<std::string> columnSubjectsOf(const Rows& rows) {
  std::vector<std::string> subjects;
  std::map<std::string, size_t> counts;
  for (const Case& row : rows) {
    for (const Demand& demand : row.demands) {
      const bool fits = !demand.subject.empty() && demand.subject.size() <= longestColumnName;
      if (fits && counts[demand.subject]++ == 0) subjects.push_back(demand.subject);
    }
  }
  std::erase_if(subjects, [&](const std::string& one) {
    return counts[one] < 2 || 4 * counts[one] < rows.size();
  });
  std::vector<std::string> best = subjects;
  std::ranges::stable_sort(best, std::greater(),
                           [&](const std::string& one) { return counts[one]; });
  best.resize(std::min(best.size(), mostConditionColumns));
  std::erase_if(subjects,
                [&](const std::string& one) { return std::ranges::count(best, one) == 0; });
  return subjects;
}

void addConditionColumns(const Rows& rows, DecisionTable& table) {
  table.columns = columnSubjectsOf(rows);
  std::vector<std::string> rests;
  for (size_t at = 0; at < rows.size(); ++at) {
    std::vector<std::string>& cells = table.rows[at].cells;
    cells.assign(table.columns.size(), "any");
    std::vector<std::string> rest;
    for (const Demand& demand : rows[at].demands) {
      const size_t column =
          std::ranges::find(table.columns, demand.subject) - table.columns.begin();
      (column < cells.size() ? cells[column] : rest.emplace_back()) =
          column < cells.size() ? cellOf(demand) : sentenceOf(demand);
    }
    rests.push_back(table.columns.empty() && rest.empty() && rows.size() > 1 ? "in any case"
                                                                             : join(rest, " and "));
  }
  if (std::ranges::all_of(rests, &std::string::empty)) return;
  table.columns.emplace_back(table.columns.empty() ? "When" : "And when");
  for (size_t at = 0; at < rows.size(); ++at) table.rows[at].cells.push_back(std::move(rests[at]));
}

/// A value that is the same in all rows stands in the action. Each other gets a letter and a
/// column.
void addValueColumns(const Glossary& glossary, const Rows& rows, DecisionTable& table) {
  std::vector<std::vector<std::string>> columns;
  size_t slot = 0;
  const auto fill = [&](const auto& self, formats::Tree& tree) -> void {
    for (formats::Tree& part : tree.parts) self(self, part);
    if (!tree.is(formats::TreeKind::Name, "")) return;
    const std::vector<std::string> values =
        mapped(rows, [&](const Case& row) { return row.values[slot]; });
    ++slot;
    tree = {formats::TreeKind::Literal, values.front()};
    if (std::ranges::count(values, values.front()) == std::ssize(values)) return;
    const size_t at = std::ranges::find(columns, values) - columns.begin();
    tree.text =
        std::string(1, static_cast<char>('a' + at % 26)) + (at < 26 ? "" : std::to_string(at / 26));
    if (at < columns.size()) return;
    columns.push_back(values);
    table.columns.push_back(tree.text);
    for (size_t row = 0; row < rows.size(); ++row) table.rows[row].cells.push_back(values[row]);
  };
  formats::Tree action = rows.front().action;
  fill(fill, action);
  table.action = withoutAsides(actionInWords(glossary, action)) + rows.front().remarks;
}

/// It sets so few items that its comment is likely to be about each of them.
bool isOfFew(const program::Program& program, program::ParagraphId id) {
  constexpr size_t few = 4;
  std::set<program::ItemId> items;
  const program::Paragraph& paragraph = program.paragraphs[id];
  for (uint32_t at = paragraph.start.index; at < paragraph.end.index && items.size() <= few; ++at) {
    for (const program::PlaceId place : accessesOf(program, program::InstructionId(at)).writes)
      items.insert(program.places[place].item);
  }
  return items.size() <= few;
}

}  // namespace

analysis::RuleId ruleOfStep(const analysis::Decision& decision, const analysis::Step& step) {
  const program::Program& program = *decision.program;
  if (decision.rules.size() == 1 && !decision.rules[analysis::RuleId(0)].arm)
    return analysis::RuleId(0);
  const program::ArmId arm =
      program.statements[program.instructions[step.instruction].statement].arm;
  return arm ? decision.ruleOfArm[arm] : analysis::RuleId();
}

void addDecisionTables(const analysis::Decision& decision, const analysis::Steps& steps,
                       const Glossary& glossary, std::vector<Case> cases, Outcome& outcome) {
  const program::Program& program = *decision.program;
  Grouping grouping(program, steps);
  for (Case& own : cases) grouping.add(std::move(own));
  for (Rows& rows : grouping.tables) grouping.mergeRows(rows);
  if (grouping.tables.size() > 1) outcome.when = takeCommon(grouping.tables);
  CommentTally ofParagraphs;
  std::map<program::ParagraphId, std::vector<std::string>> labels;
  for (Rows& rows : grouping.tables) {
    DecisionTable& table = outcome.tables.emplace_back();
    table.when = takeCommon({&rows, 1});
    CommentTally ofStatements;
    for (const Case& row : rows) {
      std::vector<std::string>& rules = table.rows.emplace_back().rules;
      for (const analysis::Step* step : row.steps) {
        const program::Instruction& instruction = program.instructions[step->instruction];
        ofStatements.add(commentsOfStatement(program, instruction.statement));
        const auto [label, isNew] = labels.try_emplace(instruction.paragraph);
        if (isNew && isOfFew(program, instruction.paragraph))
          label->second = commentsOfParagraph(program, instruction.paragraph);
        ofParagraphs.add(label->second);
        const analysis::RuleId rule = ruleOfStep(decision, *step);
        if (rule && std::ranges::count(rules, decision.rules[rule].id) == 0)
          rules.push_back(decision.rules[rule].id);
      }
    }
    table.comments = ofStatements.commonestFirst();
    addConditionColumns(rows, table);
    addValueColumns(glossary, rows, table);
  }
  outcome.comments = ofParagraphs.commonestFirst();
}

}  // namespace cobeq::report

#include "derive/moved_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::ledger {
namespace {

using analysis::SourceChange;

/// As the source has it, without amendments.
std::string sourceTextOfRule(const formats::InventoryRule& rule) {
  const formats::RuleText text = rule.legacy.value_or(formats::RuleText{rule.when, rule.then});
  const std::string then = join(text.then, "; ");
  return text.when.empty()
             ? then
             : fmt::format("when {}: {}", text.when.back(), then.empty() ? "nothing" : then);
}

/// An inventory without an outline still has the rules and the constants.
MovedSource movedRulesSince(const formats::Inventory& earlier, const formats::Inventory& now) {
  MovedSource moved{.isWhole = false};
  for (const auto names : {&formats::Inventory::constants, &formats::Inventory::conditionNames}) {
    for (const formats::Constant& one : now.*names) {
      const auto was =
          std::ranges::find(earlier.*names, one.reference, &formats::Constant::reference);
      if (was != (earlier.*names).end() && was->value != one.value)
        moved.lines.push_back(
            {{SourceChange::Kind::Constant, one.reference, {was->value}, {one.value}}});
    }
  }
  auto left = formats::indexById(earlier.rules);
  for (const formats::InventoryRule& rule : now.rules) {
    const auto was = left.extract(rule.id);
    SourceChange change{SourceChange::Kind::Statement,
                        rule.paragraph,
                        {was ? sourceTextOfRule(*was.mapped()) : ""},
                        {sourceTextOfRule(rule)}};
    if (!rule.lines.empty()) change.newer.lines = {{rule.file, rule.lines.front()}};
    if (change.older.text != change.newer.text) moved.lines.push_back({change, rule.id, !was});
  }
  for (const formats::InventoryRule& rule : earlier.rules) {
    if (left.contains(rule.id) && !sourceTextOfRule(rule).empty())
      moved.lines.push_back(
          {{SourceChange::Kind::Statement, rule.paragraph, {sourceTextOfRule(rule)}}});
  }
  return moved;
}

/// Why no fixture uses the row; empty if one does, or if the search does not know the table.
std::string gapOfRow(const formats::Inventory& inventory, const SourceChange::Side& row) {
  for (const formats::ConstantTable& table : inventory.tables) {
    for (const formats::TableGap& gap : table.gaps) {
      if (table.name == row.table && gap.row == row.row && gap.column.empty())
        return "no fixture uses this row: " + gap.reason.text;
    }
  }
  return "";
}

std::string placeOfMoved(const SourceChange& change) {
  const std::vector<formats::SourceLine>& lines = change.newer.lines;
  return lines.empty() ? "" : fmt::format("{}:{}", lines.front().file, lines.front().line);
}

std::string shortenedLine(const std::string& text) {
  constexpr size_t longest = 160;
  const size_t cut = text.rfind(' ', longest);
  return text.size() <= longest || cut == std::string::npos ? text : text.substr(0, cut) + " ...";
}

const std::string& groupOfMoved(const SourceChange& change) {
  if (change.kind != SourceChange::Kind::Row) return change.subject;
  return change.newer.row != 0 ? change.newer.table : change.older.table;
}

/// Lines that follow one another in one paragraph, item or table.
std::string textOfMovedGroup(std::span<const MovedLine> group) {
  constexpr size_t mostLines = 6;
  std::vector<std::string> rules;
  std::string place;
  std::string body;
  for (size_t at = 0; at < group.size(); ++at) {
    const auto& [change, rule, isNewRule, untested] = group[at];
    const std::string label = isNewRule ? "new rule " + rule : rule;
    if (!rule.empty() && std::ranges::count(rules, label) == 0) rules.push_back(label);
    if (place.empty()) place = placeOfMoved(change);
    if (at >= mostLines) continue;
    if (!change.older.text.empty() && !change.isMoved)
      body += fmt::format("      - {}\n", shortenedLine(change.older.text));
    if (!change.newer.text.empty())
      body += fmt::format("      {} {}\n", change.isMoved ? "moved:" : "+",
                          shortenedLine(change.newer.text));
  }
  if (group.size() > mostLines)
    body += fmt::format("      and {} more\n", group.size() - mostLines);
  const SourceChange& first = group.front().change;
  return fmt::format("    {}{}{}\n{}", group.size() > 1 ? groupOfMoved(first) : first.subject,
                     place.empty() ? "" : ", " + place,
                     rules.empty() ? "" : " (" + fewOf(rules, 5) + ")", body);
}

/// One line for each rule or row, however many statements it has.
std::string textOfUntested(const MovedSource& moved) {
  constexpr size_t mostNamed = 8;
  std::set<std::pair<std::string, std::string>> named;
  std::string text;
  for (const MovedLine& line : moved.lines) {
    const std::string& what = line.rule.empty() ? line.change.subject : line.rule;
    if (line.untested.empty() || !named.emplace(what, line.untested).second) continue;
    if (named.size() <= mostNamed)
      text += fmt::format("  untested change: {}, {}: {}\n", what, placeOfMoved(line.change),
                          shortenedLine(line.untested));
  }
  if (named.size() > mostNamed)
    text +=
        fmt::format("  untested change: {} more, which --json lists\n", named.size() - mostNamed);
  return text;
}

}  // namespace

MovedSource movedSince(const formats::Inventory& earlier, const formats::Inventory& now,
                       const AppliedLedger& decided) {
  if (earlier.rules.empty() || earlier.outline == now.outline) return {};
  if (earlier.outline.empty())
    return earlier.sourceHash == now.sourceHash ? MovedSource() : movedRulesSince(earlier, now);
  const analysis::Decision& decision = decided.legacy.decision;
  analysis::SourceChanges found = analysis::changesSince(earlier.outline, decision);
  const auto known = formats::indexById(earlier.rules);
  MovedSource moved{.renamings = std::move(found.renamings)};
  for (SourceChange& change : found.changes) {
    const std::string rule = change.newer.rule ? decision.rules[change.newer.rule].id : "";
    moved.lines.push_back({std::move(change), rule, !rule.empty() && !known.contains(rule)});
  }
  return moved;
}

void noteUntested(const AppliedLedger& decided, const project::Skeleton& made, MovedSource& moved) {
  if (moved.lines.empty()) return;
  const analysis::Decision& decision = decided.legacy.decision;
  std::vector<uint64_t> counts(decision.program->instructions.size());
  machine::Machine model(decision);
  const machine::RunOptions counting{.counts = counts.data()};
  for (const formats::Fixture& fixture : made.suite.fixtures) {
    if (!machine::loadGiven(model, legacyInputsOf(decided, fixture.given), counting))
      model.run(counting);
  }
  const auto rules = formats::indexById(made.inventory.rules);
  for (MovedLine& line : moved.lines) {
    const SourceChange::Side& now = line.change.newer;
    const auto rule = rules.find(line.rule);
    const auto canRun = [&](program::InstructionId id) { return decision.connected[id]; };
    const auto hasRun = [&](program::InstructionId id) { return counts[id.index] > 0; };
    if (rule != rules.end() && rule->second->status != formats::RuleStatus::Covered) {
      line.untested = fmt::format("the rule is {}: {}", formats::nameOf(rule->second->status),
                                  rule->second->reason.text);
    } else if (std::ranges::any_of(now.instructions, canRun) &&
               std::ranges::none_of(now.instructions, hasRun)) {
      line.untested = "no fixture gets there";
    } else if (now.row != 0) {
      line.untested = gapOfRow(made.inventory, now);
    }
  }
}

std::string describe(const MovedSource& moved) {
  constexpr size_t mostGroups = 16;
  if (moved.lines.empty() && moved.renamings.empty()) return "";
  std::string text = moved.isWhole ? "  changes in the source:\n"
                                   : "  changes in the source's rules and constants:\n";
  // A new declaration says little, since the statements that use it are listed too.
  std::vector<MovedLine> lines = moved.lines;
  std::stable_partition(lines.begin(), lines.end(), [](const MovedLine& line) {
    return line.change.kind != SourceChange::Kind::Declaration || !line.change.older.text.empty();
  });
  auto start = lines.begin();
  for (size_t count = 0; count < mostGroups && start != lines.end(); ++count) {
    const auto end = std::find_if(start, lines.end(), [&](const MovedLine& line) {
      return groupOfMoved(start->change) != groupOfMoved(line.change);
    });
    text += textOfMovedGroup({std::exchange(start, end), end});
  }
  if (start != lines.end())
    text += fmt::format("    and {} more, which --json lists\n", lines.end() - start);
  if (!moved.renamings.empty()) {
    text += fmt::format("    renamed: {}\n",
                        fewOf(mapped(moved.renamings, [](const analysis::Renaming& one) {
                          return one.from + " to " + one.to;
                        })));
  }
  return text + textOfUntested(moved);
}

formats::List summaryOf(const MovedSource& moved, const std::string& decision) {
  static constexpr std::array kinds{"statement", "condition", "declaration", "constant", "row"};
  formats::List all = mapped(moved.lines, [&](const MovedLine& line) {
    const SourceChange& change = line.change;
    return formats::Value{formats::Members()
                              .add("decision", decision)
                              .add("kind", kinds.at(static_cast<size_t>(change.kind)))
                              .add("subject", change.subject)
                              .addIfAny("old", change.older.text)
                              .addIfAny("new", change.newer.text)
                              .addIfAny("moved", change.isMoved)
                              .addIfAny("place", placeOfMoved(change))
                              .addIfAny("rule", line.rule)
                              .addIfAny("newRule", line.isNewRule)
                              .addIfAny("untested", line.untested)
                              .take()};
  });
  for (const analysis::Renaming& one : moved.renamings) {
    all.push_back({formats::Members()
                       .add("decision", decision)
                       .add("kind", "renaming")
                       .add("subject", one.to)
                       .add("old", one.from)
                       .add("new", one.to)
                       .take()});
  }
  return all;
}

}  // namespace cobeq::ledger

// A reading as text for a terminal, as CSV and as JSON, and a search in it.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "outcomes/presentation.hpp"
#include "render/data_formats.hpp"

namespace cobeq::report {
namespace {

using formats::Members;
using Texts = std::vector<std::string>;

formats::Value listOfTexts(const Texts& texts) {
  return formats::listOf(texts, [](const std::string& one) { return formats::text(one); });
}

formats::Object jsonOfTable(const DecisionTable& table) {
  return Members()
      .add("action", table.action)
      .add("when", listOfTexts(table.when))
      .add("comments", listOfTexts(table.comments))
      .add("columns", listOfTexts(table.columns))
      .add("rows", formats::listOf(table.rows,
                                   [](const CaseRow& row) {
                                     return Members()
                                         .add("cells", listOfTexts(row.cells))
                                         .add("rules", listOfTexts(row.rules))
                                         .take();
                                   }))
      .take();
}

formats::Object jsonOfOutcome(const Outcome& outcome) {
  return Members()
      .add("name", outcome.name)
      .add("about", outcome.about)
      .add("workingValue", outcome.isWorkingValue)
      .add("when", listOfTexts(outcome.when))
      .add("comments", listOfTexts(outcome.comments))
      .add("steps", formats::listOf(outcome.tables, jsonOfTable))
      .take();
}

std::string textsOf(const Outcome& outcome) {
  std::string all =
      outcome.name + " " + join(outcome.when, " ") + " " + join(outcome.comments, " ");
  for (const DecisionTable& table : outcome.tables) {
    all += " " + join(Texts{table.action, join(table.when, " "), join(table.comments, " "),
                            join(table.columns, " ")},
                      " ");
    for (const CaseRow& row : table.rows) all += " " + join(row.cells, " ");
  }
  return all;
}

/// A spreadsheet shows a leading apostrophe or hides it, by its mood.
std::string withoutQuotes(const std::string& cell) {
  const bool isLiteral =
      cell.size() > 2 && cell.front() == '\'' && cell.find('\'', 1) == cell.size() - 1;
  return isLiteral ? "“" + cell.substr(1, cell.size() - 2) + "”" : cell;
}

}  // namespace

void keepMatches(Outcomes& reading, std::string_view words) {
  const Texts wanted = splitWords(lowerCase(words));
  const auto lacksOne = [&](const std::string& text) {
    return std::ranges::any_of(wanted, [own = lowerCase(text)](const std::string& word) {
      return own.find(word) == std::string::npos;
    });
  };
  std::erase_if(reading.all, [&](const Outcome& one) { return lacksOne(textsOf(one)); });
  std::erase_if(reading.constants, [&](const ValueTable& one) {
    return lacksOne(one.name + " " + join(one.columns, " "));
  });
}

std::string toPlainText(const Outcomes& reading) {
  Document document{Heading{2, reading.decision}};
  addOutcomeTables(document, reading, {.rules = [](const Texts& rules) {
                     return Text(rules.empty() ? "" : "(" + fewOf(rules, 2) + ")");
                   }});
  return plainTextOf(document);
}

std::string toCsv(const Outcomes& reading) {
  std::string csv;
  if (!reading.common.empty())
    csv += csvLine({reading.decision, "The common conditions", join(reading.common, ", and ")}) +
           "\r\n";
  for (const Outcome& outcome : reading.all) {
    for (const DecisionTable& table : outcome.tables) {
      Texts when = outcome.when;
      when.insert(when.end(), table.when.begin(), table.when.end());
      Texts head{"Decision", "Outcome", "Step", "In each row"};
      head.insert(head.end(), table.columns.begin(), table.columns.end());
      head.emplace_back("Rules");
      csv += csvLine(head);
      for (const CaseRow& row : table.rows) {
        Texts cells{reading.decision, outcome.name, table.action, join(when, ", and ")};
        std::ranges::transform(row.cells, std::back_inserter(cells), withoutQuotes);
        cells.push_back(join(row.rules, " "));
        csv += csvLine(cells);
      }
      csv += "\r\n";
    }
  }
  for (const ValueTable& table : reading.constants) {
    Texts head{"Decision", "Table"};
    head.insert(head.end(), table.columns.begin(), table.columns.end());
    csv += csvLine(head);
    for (const Texts& row : table.rows) {
      Texts cells{reading.decision, table.name};
      std::ranges::transform(row, std::back_inserter(cells), withoutQuotes);
      csv += csvLine(cells);
    }
    csv += "\r\n";
  }
  return csv;
}

formats::Object toJson(const Outcomes& reading) {
  const RuleCounts& counts = reading.counts;
  return Members()
      .add("complete", reading.isComplete)
      .add("commonConditions", listOfTexts(reading.common))
      .add("counts", Members()
                         .add("shown", counts.shown)
                         .add("steering", counts.steering)
                         .add("idle", counts.idle)
                         .add("technical", counts.technical)
                         .add("dead", counts.dead)
                         .add("unseen", counts.unseen)
                         .take())
      .add("outcomes", formats::listOf(reading.all, jsonOfOutcome))
      .add("constants", formats::listOf(reading.constants,
                                        [](const ValueTable& table) {
                                          return Members()
                                              .add("name", table.name)
                                              .add("columns", listOfTexts(table.columns))
                                              .add("rows", formats::listOf(table.rows, listOfTexts))
                                              .take();
                                        }))
      .take();
}

}  // namespace cobeq::report

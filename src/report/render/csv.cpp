// The report as a row for each rule, in which a spreadsheet finds no formula.
#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/report/render.hpp"
#include "cobeq/report/sentences.hpp"
#include "render/data_formats.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

std::string csvCell(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool isFormula = first != std::string_view::npos &&
                         std::string_view("=+-@").find(text[first]) != std::string_view::npos &&
                         !Decimal::parse(text);
  std::string cell = isFormula ? "\"'" : "\"";
  for (const char c : fitForMarkup(text)) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string whyInCsv(const RuleVerdict& result) {
  std::string why = result.reason;
  for (const Gap& gap : result.gaps) why += (why.empty() ? "gap: " : "; gap: ") + gap.text;
  return why;
}

}  // namespace

std::string csvLine(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = csvCell(cell);
  return join(cells, ",") + "\r\n";
}

std::string csvHeadOf(bool isAscii) {
  // Without a byte order mark, Excel takes UTF-8 for the system's own encoding.
  return std::string(isAscii ? "" : "\uFEFF") +
         "decision,rule,name,class,verdict,why,when,then,cobolWhen,cobolThen,source,fixtures,"
         "passed,"
         "failed,confirmedOn,build,reviewer,date,reason,amendedFixtures,fixtureClass,"
         "freshInputs\r\n";
}

std::string csvRowsOf(const Assessment& assessment) {
  std::string csv;
  const Dossier& dossier = assessment.dossier;
  const Glossary glossary = glossaryOf(dossier.suite, dossier.inventory);
  for (size_t at = 0; at < assessment.rules.size(); ++at) {
    const formats::InventoryRule& rule = dossier.inventory.rules[at];
    const RuleVerdict& result = assessment.rules[at];
    csv += csvLine({dossier.suite.decision,
                    rule.id,
                    result.name,
                    rule.isTechnical ? "technical" : "business",
                    std::string(nameOf(result.verdict)),
                    whyInCsv(result),
                    join(conditionsInWords(glossary, rule.when), " and "),
                    join(actionsInWords(glossary, rule.then), "; "),
                    join(rule.when, "; "),
                    join(rule.then, "; "),
                    placeOf(rule.file, rule.lines),
                    std::to_string(result.fixtures.size()),
                    std::to_string(result.run.current.passed),
                    std::to_string(result.run.current.failed),
                    std::string(nameOf(result.venue)),
                    dossier.run ? dossier.run->build : "",
                    result.signOff.reviewer,
                    result.signOff.date,
                    result.signOff.reason,
                    std::to_string(result.amendedFixtures),
                    std::string(nameOfClass(result)),
                    std::to_string(result.freshInputs)});
  }
  return csv;
}

// No cell has a carriage return, which is not fit for markup.
std::string countedCsvRows(std::string_view rows, const std::vector<bool>& counts) {
  std::string counted;
  for (const bool isCounted : counts) {
    const std::string_view row = rows.substr(0, rows.find("\r\n") + 2);
    if (isCounted) counted += row;
    rows.remove_prefix(row.size());
  }
  return counted;
}

}  // namespace cobeq::report

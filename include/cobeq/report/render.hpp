// The report, for people and for programs.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/report/estate.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

/// What wrote the report, and when.
struct Imprint {
  std::string version;
  std::string date;
};

std::string toHtml(std::span<const Assessment> decisions, const Imprint& imprint = {},
                   std::span<const LeftOut> leftOut = {});
/// As the HTML, without its pictures and the source.
std::string toMarkdown(std::span<const Assessment> decisions, const Imprint& imprint = {},
                       std::span<const LeftOut> leftOut = {});
/// Of one that has its `page`: frees what the HTML and Markdown of the whole do not need.
void dropDetails(Assessment& assessment);
/// A row for each rule.
std::string toCsv(std::span<const Assessment> decisions);
formats::Object toJson(std::span<const Assessment> decisions,
                       std::span<const LeftOut> leftOut = {});
formats::Object toJson(const Totals& totals);

Totals totalsOf(std::span<const Assessment> decisions);
/// On one line: `6 rules: 5 equal, 1 different`.
std::string headline(const Totals& totals);
/// `2 unreachable`, `2 unreachable for valid data` or `2 unreachable (1 for valid data)`.
std::string unreachableInWords(size_t count, size_t forValidData);
/// For a reader of a report that has these totals.
std::string meaningOf(Verdict verdict, const Totals& totals);
/// `on a mainframe`, `under GnuCOBOL`, `by the user's driver` or `nowhere`.
std::string_view wordsOf(Venue venue);
/// What a reader must know before trusting the verdicts, each a whole sentence.
std::vector<std::string> warningsOf(const Assessment& assessment);

/// The CSS of verdicts, tables and type.
std::string_view commonStyle();

}  // namespace cobeq::report

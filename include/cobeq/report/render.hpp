// The report, for people and for programs.
#pragma once

#include <functional>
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

enum class Format : uint8_t {
  Html,
  Markdown,  ///< As the HTML, without its pictures and the source.
  Csv,       ///< A row for each rule.
  Json,
  JsonLine,
};

/// `html`, `markdown`, `csv`, `json`, `line`.
std::string_view nameOf(Format format);
inline bool isForPeople(Format format) {
  return format == Format::Html || format == Format::Markdown;
}

/// One decision's part of a report. Only HTML and Markdown have its `number`, and say less of one
/// that `isAlone`.
std::string textOfPart(const Assessment& assessment, Format format, size_t number, bool isAlone);

/// Writes the whole, piece by piece. `partAt` gives the text of a share's part, unless that is on a
/// page of its own, and may be asked twice.
void writeReport(const Overview& overview, Format format, const Imprint& imprint,
                 const std::function<std::string(size_t)>& partAt,
                 const std::function<void(std::string_view)>& write);

/// Both in one, for decisions that are at hand.
std::string toText(std::span<const Assessment> decisions, Format format,
                   const Imprint& imprint = {});

formats::Object toJson(const Totals& totals);

/// On one line: `6 rules: 5 equal, 1 different`.
std::string headline(const Totals& totals);
/// `2 unreachable`, `2 unreachable for valid data` or `2 unreachable (1 for valid data)`.
std::string unreachableInWords(size_t count, size_t forValidData);
/// `490 of 502 rows used; 10 hidden by a row with the same key, 2 not reached`.
std::string rowsInWords(const formats::TableTotals& totals);
/// `30 of 36 pairs of rules shown together; 4 impossible, 2 not reached`.
std::string pairsInWords(const formats::PairTotals& totals);
/// For a reader who knows no COBOL.
std::string_view meaningOf(formats::FixtureClass fixtureClass);
/// For a reader of a report that has these totals.
std::string meaningOf(Verdict verdict, const Totals& totals);
/// `on a mainframe`, `under GnuCOBOL`, `by the user's driver` or `nowhere`.
std::string_view wordsOf(Venue venue);
/// What a reader must know before trusting the verdicts, each a whole sentence.
std::vector<std::string> warningsOf(const Assessment& assessment);

/// The CSS of verdicts, tables and type.
std::string_view commonStyle();

}  // namespace cobeq::report

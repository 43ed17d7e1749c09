// The order of the report's sections.
#include "cobeq/report/render.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "render/data_formats.hpp"
#include "sections/overview.hpp"

namespace cobeq::report {
namespace {

/// Those that can run to a hundred pages come last.
constexpr std::array sectionsOfChapter{
    addCauses,   addPicture,      addChanges,  addDifferences, addGaps,  addUnreachable,
    addClasses,  addParallelRuns, addBasis,    addTables,      addPairs, addMutationScore,
    addFindings, addLedger,       addOutcomes, addBoundaries,  addRules, addFixtures};

Document documentOfChapter(const Assessment& assessment, Format format, size_t number,
                           bool isAlone) {
  const Chapter chapter(assessment, number);
  Document sections;
  for (const auto add : sectionsOfChapter) add(sections, chapter);
  if (format == Format::Html) addListings(sections, chapter);
  Document document;
  document.emplace_back(
      Heading{2, titleOfPart(chapter.dossier.suite.decision), chapter.anchor, "chapter"});
  document.emplace_back(Prose{strong(headline(assessment.totals) + ".") +
                              (isAlone ? "" : " " + conclusionOf(assessment).text())});
  for (std::string& warning : warningsOf(assessment))
    document.emplace_back(Prose{std::move(warning), "warning"});
  document.emplace_back(Prose{contentsOf(sections, 3, chapter.anchor), "contents"});
  std::ranges::move(sections, std::back_inserter(document));
  return document;
}

/// Each document starts a sheet of paper.
std::vector<Document> pagesToRead(const Overview& overview, const Imprint& imprint) {
  Document first;
  Document rest;
  addFirstPage(first, rest, overview, imprint);
  addExtent(rest, overview);
  addEstate(rest, overview);
  addGuide(rest, overview);
  addSignatures(rest, overview);
  addContents(rest, overview);
  return {std::move(first), std::move(rest)};
}

void writeMarkdown(const Overview& overview, const Imprint& imprint,
                   const std::function<std::string(size_t)>& partAt,
                   const std::function<void(std::string_view)>& write) {
  if (!overview.whole.empty()) write(markdownOf({Prose{wayToWhole(overview)}}) + "\n");
  write(join(mapped(pagesToRead(overview, imprint), markdownOf), "\n"));
  for (size_t at = 0; at < overview.shares.size(); ++at) {
    if (overview.shares[at].summary.page.empty()) write("\n" + partAt(at));
  }
}

void writeHtml(const Overview& overview, const Imprint& imprint,
               const std::function<std::string(size_t)>& partAt,
               const std::function<void(std::string_view)>& write) {
  const auto writeSheets = [&](const Text& head, const Text& ways, const std::string& body) {
    const formats::Frame sheets = htmlFrameOfSheets(head, ways);
    write(sheets.before);
    write(body);
    write(sheets.after);
  };
  const formats::Frame frame = htmlFrameOf("Equivalence report: " + subjectOf(overview.shares));
  write(frame.before);
  for (const Document& pages : pagesToRead(overview, imprint))
    writeSheets(headOfSheets(overview.shares, imprint), waysFrom(overview), htmlBodyOf(pages));
  for (size_t at = 0; at < overview.shares.size(); ++at) {
    const Share& share = overview.shares[at];
    if (!share.summary.page.empty()) continue;
    writeSheets(strong("Appendix") + " · " + headOfSheets({&share, 1}, imprint),
                waysFrom(overview, &share.summary), partAt(at));
  }
  write(frame.after);
}

formats::Frame frameOfJson(const Overview& overview, Format format) {
  formats::Object members = jsonWithoutDecisions(overview);
  if (format == Format::Json) return formats::frameOfJsonFile(members, "decisions");
  const std::string line = formats::toJsonLine({std::move(members)});
  const size_t end = line.rfind(']');
  return {line.substr(0, end), ", ", line.substr(end) + "\n"};
}

}  // namespace

std::string_view nameOf(Format format) {
  constexpr std::array<std::string_view, 5> names{"html", "markdown", "csv", "json", "line"};
  return names.at(static_cast<size_t>(format));
}

std::string unreachableInWords(size_t count, size_t forValidData) {
  return fmt::format("{} unreachable{}", count,
                     forValidData == 0       ? ""
                     : forValidData == count ? " for valid data"
                                             : fmt::format(" ({} for valid data)", forValidData));
}

std::string headline(const Totals& totals) {
  std::vector<std::string> parts;
  for (const Verdict verdict : verdictsForReaders) {
    const size_t count = totals.count(verdict);
    if (count == 0) continue;
    parts.push_back(verdict == Verdict::Unreachable ? unreachableInWords(count, totals.forValidData)
                                                    : fmt::format("{} {}", count, nameOf(verdict)));
  }
  return counted(totals.rules, "rule") + (parts.empty() ? "" : ": " + join(parts, ", "));
}

std::string textOfPart(const Assessment& assessment, Format format, size_t number, bool isAlone) {
  if (format == Format::Csv) return csvRowsOf(assessment);
  if (format == Format::Json) return formats::toJsonEntry({jsonOfDecision(assessment)});
  if (format == Format::JsonLine) return formats::toJsonLine({jsonOfDecision(assessment)});
  const Document document = documentOfChapter(assessment, format, number, isAlone);
  return format == Format::Html ? htmlBodyOf(document) : markdownOf(document);
}

void writeReport(const Overview& overview, Format format, const Imprint& imprint,
                 const std::function<std::string(size_t)>& partAt,
                 const std::function<void(std::string_view)>& write) {
  const std::vector<Share>& shares = overview.shares;
  if (format == Format::Csv) {
    const auto rowsAt = [&](size_t at) { return countedCsvRows(partAt(at), shares[at].counts); };
    bool isAscii = true;
    for (size_t at = 0; at < shares.size() && isAscii; ++at)
      isAscii = std::ranges::all_of(rowsAt(at), [](unsigned char c) { return c < 0x80; });
    write(csvHeadOf(isAscii));
    for (size_t at = 0; at < shares.size(); ++at) write(rowsAt(at));
    return;
  }
  if (isForPeople(format)) {
    (format == Format::Html ? writeHtml : writeMarkdown)(overview, imprint, partAt, write);
    return;
  }
  const formats::Frame frame = frameOfJson(overview, format);
  write(frame.before);
  for (size_t at = 0; at < shares.size(); ++at) {
    if (at != 0) write(frame.between);
    write(partAt(at));
  }
  write(frame.after);
}

std::string toText(std::span<const Assessment> decisions, Format format, const Imprint& imprint) {
  std::vector<Summary> summaries = mapped(decisions, summarise);
  for (size_t at = 0; at < summaries.size(); ++at) summaries[at].number = at + 1;
  std::string text;
  writeReport(
      overviewOf(summaries), format, imprint,
      [&](size_t at) { return textOfPart(decisions[at], format, at + 1, decisions.size() == 1); },
      [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace cobeq::report

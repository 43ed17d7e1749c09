// What a decision's verdicts rest on: what was run, compared, allowed, assumed and stubbed.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "assess/gaps.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "sections/chapter.hpp"

namespace cobeq::report {
namespace {

Text orNone(const Text& text) { return text.spans.empty() ? "none" : text; }

Text sourceOf(const formats::Suite& suite) {
  const formats::Origin& origin = suite.origin;
  Text text = code(std::filesystem::path(suite.source).filename().string());
  if (!origin.paragraph.empty()) text += ", paragraph " + code(origin.paragraph);
  if (!origin.entry.empty()) text += ", entry " + code(origin.entry);
  if (!origin.sourceHash.empty()) text += ", hash " + code(origin.sourceHash.substr(0, 16));
  return text;
}

std::string dialectInWords(const formats::DialectRecord& dialect) {
  return fmt::format("{}, code page {}, TRUNC({}) ARITH({}) NUMPROC({}){}",
                     dialect.name == "ibm" ? "IBM Enterprise COBOL by its manuals" : "GnuCOBOL",
                     dialect.codePage, upperCase(dialect.trunc), upperCase(dialect.arith),
                     upperCase(dialect.numproc),
                     dialect.options.empty() ? "" : " " + dialect.options);
}

Text accountOf(const std::optional<formats::Evidence>& evidence, const Standing& standing) {
  if (!evidence) return "not run";
  Text counts = fmt::format("{} passed, {} failed, {} skipped", standing.current.passed,
                            standing.current.failed, standing.current.skipped);
  if (standing.withoutResult != 0) {
    counts += ", " + strong(fmt::format("{} stale or not run", standing.withoutResult));
  }
  std::vector<Text> lines{code(evidence->target), counts};
  if (!evidence->build.empty()) lines.push_back("Build: " + code(evidence->build));
  if (!evidence->partial.empty()) {
    lines.push_back(strong("Partial run") + ": " + code(evidence->partial));
  }
  lines.insert(lines.end(), evidence->notes.begin(), evidence->notes.end());
  return stacked(lines);
}

/// The keys of one side of the fixtures. A table's rows count as one.
Text keysInUse(const formats::Suite& suite, formats::Object formats::Fixture::*side,
               const std::set<std::string>& masked = {}) {
  static const std::map<std::string_view, const char*> effects{
      {"$files", "the contents of files"},      {"$tables", "the rows of tables"},
      {"$written", "records written"},          {"$calls", "requests to other systems"},
      {"$replies", "replies of other systems"}, {"$display", "lines written to the log"},
      {"$returnCode", "the return code"},       {"$abend", "an abnormal end"},
      {"$clock", "the date and time"},          {"$before", "earlier calls"}};
  std::set<std::string_view> seen;
  std::vector<Text> keys;
  for (const formats::Fixture& fixture : suite.fixtures) {
    for (const auto& [key, value] : fixture.*side) {
      const std::string_view name = std::string_view(key).substr(0, key.find('('));
      if (masked.contains(key) || !seen.insert(name).second) continue;
      const auto effect = effects.find(name);
      keys.push_back(effect == effects.end() ? code(name) : effect->second);
    }
  }
  return orNone(joined(keys, ", "));
}

Text notCompared(const Dossier& dossier, const std::set<std::string>& masked) {
  const formats::Suite& suite = dossier.suite;
  std::vector<Text> lines;
  if (!dossier.inventory.removedOutputs.empty())
    lines.push_back("Removed by the configuration: " + codeList(dossier.inventory.removedOutputs));
  if (!masked.empty()) {
    lines.push_back("Masked: " + codeList(std::vector(masked.begin(), masked.end())));
  }
  Groups unset;
  for (const formats::Fixture& fixture : suite.fixtures) {
    for (const std::string& key : fixture.unset)
      unset.add(key.substr(0, key.find('[')), fixture.id);
  }
  const auto keys = mapped(unset.all(), &Groups::List::value_type::first);
  if (!keys.empty()) lines.push_back("Where the legacy program leaves it unset: " + codeList(keys));
  const auto isOfSql = [](const formats::ScriptedRequest& one) {
    return one.call.starts_with("SQL ");
  };
  if (suite.origin.keepsState ? std::ranges::any_of(suite.scripted, isOfSql) : !suite.sql.empty()) {
    lines.emplace_back(
        "The text of SQL statements that have replies, unless the new system is COBOL too");
  }
  lines.emplace_back("Speed, security, and whatever the new system does beyond these outputs");
  return stacked(lines);
}

Text normalisationsOf(const formats::Suite& suite) {
  std::vector<Text> lines;
  for (const formats::Normalisation& one : suite.normalisations) {
    const bool isOfAll = std::ranges::count(one.fields, formats::everyField) > 0;
    const Text fields = isOfAll              ? "All fields"
                        : one.fields.empty() ? "No field"
                                             : codeList(one.fields);
    lines.push_back(fields + ": " + meaningOf(one) +
                    (one.reason.empty() ? "" : ". Reason: " + one.reason));
  }
  return orNone(stacked(lines));
}

Text storedDataOf(const formats::Suite& suite) {
  std::vector<Text> lines;
  for (const formats::TableRecord& table : suite.tables) {
    Text line = code(table.name) +
                (table.isChanged ? ": what it holds at the end is compared" : ": only read");
    std::vector<std::string> guessed;
    for (const formats::ColumnRecord& column : table.columns) {
      if (column.isGuessed) guessed.push_back(column.name);
    }
    if (std::ranges::any_of(table.columns, &formats::ColumnRecord::isInferred))
      line += "; the types of its columns are inferred from the program";
    if (!guessed.empty())
      line += "; only joins name " + codeList(guessed) + ", so they may be another table's";
    if (!table.isFile && table.keys.empty()) line += "; no unique key is known";
    if (table.isKeyGuessed) line += "; the place of its key is inferred";
    lines.push_back(std::move(line));
  }
  for (const formats::ScriptedRequest& request : suite.scripted)
    lines.push_back(code(request.call) + " is a stub, since " + request.reason);
  return orNone(stacked(lines));
}

Text stubsInWords(const formats::Suite& suite) {
  std::vector<Text> lines;
  for (const auto& [name, fixtures] : stubsOf(suite)) {
    lines.push_back(code(name) + ": its replies were chosen in " +
                    counted(fixtures.size(), "fixture"));
  }
  return orNone(stacked(lines));
}

void addReasons(Document& document, const char* lead, const Groups::List& groups,
                size_t shown = SIZE_MAX) {
  if (groups.empty()) return;
  Table table{"reasons", {"Why", "Fixtures"}, {}, shown};
  for (const auto& [reason, fixtures] : groups) {
    table.rows.push_back({{reason, faint(fewOf(fixtures, 6))}});
  }
  document.emplace_back(Prose{lead});
  document.emplace_back(std::move(table));
}

}  // namespace

void addBasis(Document& document, const Chapter& chapter) {
  const Assessment& assessment = chapter.assessment;
  const Dossier& dossier = chapter.dossier;
  const formats::Suite& suite = dossier.suite;
  const std::set<std::string> masked = maskedKeysOf(suite);
  const std::vector<std::string>& removed = dossier.inventory.removedInputs;
  document.emplace_back(Heading{3, "What was compared, and how"});
  document.emplace_back(Facts{
      {{"Source", sourceOf(suite)},
       {"Read as", dialectInWords(suite.origin.dialect)},
       {"Fixtures", std::to_string(suite.fixtures.size())},
       {"New system", accountOf(dossier.run, assessment.run.standing)},
       {"Legacy program", accountOf(dossier.confirmation, assessment.confirmation.standing)},
       {"Mainframe", accountOf(dossier.mainframe, assessment.mainframe.standing)},
       {"Inputs",
        stacked({keysInUse(suite, &formats::Fixture::given),
                 removed.empty() ? Text() : "Removed by the configuration: " + codeList(removed)})},
       {"Outputs compared", keysInUse(suite, &formats::Fixture::expect, masked)},
       {"Not compared", notCompared(dossier, masked)},
       {"Normalisations", normalisationsOf(suite)},
       {"Assumed of the inputs", orNone(stacked(mapped(dossier.inventory.assumptions, code)))},
       {"Stored data", storedDataOf(suite)},
       {"Stubs", stubsInWords(suite)}}});
  addReasons(document,
             "These expected values rest on an assumption about the mainframe, which only a run "
             "there can confirm.",
             workingRulesOf(suite));
  addReasons(document,
             "These expected values differ between IBM's compiler and GnuCOBOL, so neither can "
             "confirm what the other is expected to give.",
             platformReasonsOf(suite), 15);
  addReasons(document, "The mainframe has not shown these.",
             {assessment.mainframeGaps.begin(), assessment.mainframeGaps.end()});
}

}  // namespace cobeq::report

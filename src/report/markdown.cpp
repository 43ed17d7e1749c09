#include <fmt/core.h>

#include <map>

#include "cobeq/base/text.hpp"
#include "cobeq/report/render.hpp"
#include "cobeq/suite/terms.hpp"
#include "markup.hpp"
#include "words.hpp"

namespace cobeq::report {
namespace {

using markup::code;
using markup::codeLines;
using markup::plain;
using markup::Row;

struct Meaning {
  Verdict verdict;
  std::string_view words;
};

/// In the order in which a reader wants them.
constexpr std::array<Meaning, 8> meanings{{
    {Verdict::Equal, "The target passed its fixtures, and the legacy program confirmed them."},
    {Verdict::Changed, "A reviewer amended it, and the target passed the amended fixtures."},
    {Verdict::Different, "The target failed one of its fixtures."},
    {Verdict::Untested, "It has no fixture, or no current run of all of them."},
    {Verdict::Unconfirmed, "The target passed; the legacy program confirmed none, or failed one."},
    {Verdict::Unobserved, "The target passed, but would also have passed without the rule."},
    {Verdict::Unreachable, "It is proved that the rule cannot fire."},
    {Verdict::Excluded, "A reviewer took it out of scope."},
}};

/// Nothing if there are no rows.
std::string section(std::string_view title, const Row& heading, const std::vector<Row>& rows) {
  return rows.empty() ? "" : fmt::format("### {}\n\n{}", title, markup::table(heading, rows));
}

std::string byClass(const Totals& totals) {
  if (totals.technical == 0) return "";
  return fmt::format(
      "- Business rules that are equal: {} of {}\n"
      "- Technical rules, which only handle a status code, that are equal: {} of {}\n",
      totals.count(Verdict::Equal) - totals.technicalEqual, totals.rules - totals.technical,
      totals.technicalEqual, totals.technical);
}

std::string coverage(const Totals& totals) {
  return byClass(totals) +
         fmt::format(
             "- Rules with a passing fixture: {} of {}\n"
             "- Boundaries exercised: {} of {}; the target passed {} on every side\n",
             totals.rulesWithPassingFixture, totals.rules, totals.boundariesExercised,
             totals.boundaries, totals.boundariesPassed);
}

std::string summary(std::span<const Assessment> decisions) {
  const Totals totals = totalsOf(decisions);
  std::vector<Row> verdicts;
  verdicts.reserve(meanings.size());
  for (const auto& [verdict, words] : meanings) {
    verdicts.push_back(
        {std::string(nameOf(verdict)), std::to_string(totals.count(verdict)), std::string(words)});
  }
  std::string text =
      fmt::format("# Equivalence report\n\n**{}.**\n\n{}\n", headline(totals), coverage(totals)) +
      markup::table({"Verdict", "Rules", "Meaning"}, verdicts) +
      "This report shows agreement on these fixtures. It does not show that either program is "
      "correct. Numbers are compared exactly, as decimals. Each decision lists every "
      "normalisation that its target was allowed.\n\n";
  if (decisions.size() < 2) return text;
  std::vector<Row> rows;
  for (const Assessment& one : decisions) {
    rows.push_back({plain(one.dossier.suite.decision), headline(one.totals)});
  }
  return text + markup::table({"Decision", "Verdicts"}, rows);
}

std::string namesOf(const std::vector<std::filesystem::path>& files) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const auto& file : files) names.push_back(code(file.filename().string()));
  return join(names, ", ");
}

std::string describeCheck(std::string_view who, const std::optional<suite::Evidence>& evidence,
                          const Standing& standing) {
  if (!evidence) return fmt::format("- {}: not run\n", who);
  std::string text =
      fmt::format("- {}: {}; {} passed, {} failed, {} skipped", who, code(evidence->target),
                  standing.current.passed, standing.current.failed, standing.current.skipped);
  if (standing.withoutResult != 0) {
    text += fmt::format(", **{} stale or not run**", standing.withoutResult);
  }
  if (!evidence->build.empty()) text += "\n  - Build: " + code(evidence->build);
  if (!evidence->partial.empty()) text += "\n  - **Partial run**: " + code(evidence->partial);
  for (const std::string& note : evidence->notes) text += "\n  - Note: " + plain(note);
  return text + "\n";
}

std::string normalisations(const Dossier& dossier) {
  std::string text;
  for (const suite::Normalisation& one : dossier.suite.normalisations) {
    std::vector<std::string> names;
    names.reserve(one.fields.size());
    for (const std::string& field : one.fields) {
      names.push_back(field == suite::everyField ? "all fields" : code(field));
    }
    text += fmt::format("\n- Normalisation of {}: {}",
                        names.empty() ? "no field" : join(names, ", "), plain(meaningOf(one)));
    if (!one.reason.empty()) text += ". Reason: " + plain(one.reason);
  }
  for (const std::string& warning : warningsOfTolerances(dossier.suite)) {
    text += "\n- **Warning**: " + plain(warning);
  }
  if (dossier.hasOtherTerms) {
    text += "\n- **No run counts: the configuration has other normalisations or paths now.**";
  }
  return text;
}

std::string setting(const Assessment& assessment) {
  const Dossier& dossier = assessment.dossier;
  const suite::Origin& origin = dossier.suite.origin;
  std::string text = fmt::format("## {}\n\n", plain(dossier.suite.decision));
  if (!dossier.source.changed.empty()) {
    text += fmt::format("**No evidence counts: {} changed after the suite was generated.**\n\n",
                        namesOf(dossier.source.changed));
  }
  text += "- Source: " + code(std::filesystem::path(dossier.suite.source).filename().string());
  if (!origin.paragraph.empty()) text += ", paragraph " + code(origin.paragraph);
  if (!origin.entry.empty()) text += ", entry " + code(origin.entry);
  if (!origin.sourceHash.empty()) text += ", hash " + code(origin.sourceHash.substr(0, 16));
  if (!dossier.source.missing.empty()) {
    text += "\n- Not at hand, so not checked for changes: " + namesOf(dossier.source.missing);
  }
  const suite::DialectRecord& dialect = origin.dialect;
  text += "\n- Dialect: " +
          plain(fmt::format("{}, code page {}, {}", dialect.name, dialect.codePage,
                            upperCase(fmt::format("TRUNC({}) ARITH({}) NUMPROC({})", dialect.trunc,
                                                  dialect.arith, dialect.numproc))));
  for (const std::string& assumption : dossier.inventory.assumptions) {
    text += "\n- Assumed of the inputs: " + code(assumption);
  }
  text += normalisations(dossier);
  text += fmt::format("\n- Fixtures: {}\n", dossier.suite.fixtures.size());
  return text + describeCheck("Target", dossier.run, assessment.run.standing) +
         describeCheck("Legacy program", dossier.confirmation, assessment.confirmation.standing) +
         describeCheck("Mainframe", dossier.mainframe, assessment.mainframe.standing);
}

std::string failures(std::string_view title, const suite::Suite& suite, const Check& check) {
  std::vector<Row> rows;
  for (const Failure& failure : check.failures) {
    const suite::Fixture& fixture = suite.fixtures[failure.fixture];
    rows.push_back({plain(fixture.id), plain(fixture.rule), plain(fixture.why),
                    codeLines(faultsOf(failure.result))});
  }
  return section(title, {"Fixture", "Rule", "Purpose", "Difference"}, rows);
}

/// The rules that the evidence does not speak for, those with the same reason together.
std::string gaps(const Assessment& assessment) {
  std::vector<Row> rows;
  for (const Verdict verdict : {Verdict::Untested, Verdict::Unconfirmed, Verdict::Unobserved,
                                Verdict::Excluded, Verdict::Unreachable}) {
    std::map<std::string_view, size_t> rowOfReason;
    for (size_t i = 0; i < assessment.rules.size(); ++i) {
      const RuleVerdict& result = assessment.rules[i];
      if (result.verdict != verdict) continue;
      const auto [at, isNew] = rowOfReason.emplace(result.reason, rows.size());
      if (isNew) rows.push_back({"", std::string(nameOf(verdict)), plain(result.reason)});
      rows[at->second][0] += (isNew ? "" : ", ") + plain(assessment.dossier.inventory.rules[i].id);
    }
  }
  return section("What is not shown, and why", {"Rules", "Verdict", "Reason"}, rows);
}

std::string mainframeGaps(const Assessment& assessment) {
  std::vector<Row> rows;
  rows.reserve(assessment.mainframeGaps.size());
  for (const auto& [text, fixtures] : assessment.mainframeGaps) {
    rows.push_back({plain(text), plain(join(fixtures, ", "))});
  }
  return section("What the mainframe has not shown", {"Result", "Fixtures"}, rows);
}

std::string rules(const Assessment& assessment) {
  constexpr std::array venues{"", "<br>on a mainframe", "<br>under GnuCOBOL",
                              "<br>by the user's driver"};
  std::vector<Row> rows;
  for (size_t i = 0; i < assessment.rules.size(); ++i) {
    const suite::InventoryRule& rule = assessment.dossier.inventory.rules[i];
    const RuleVerdict& result = assessment.rules[i];
    const auto passed = [&](const Standing& standing) {
      return fmt::format("{} of {}", standing.current.passed, standing.fixtures());
    };
    std::string verdict(nameOf(result.verdict));
    if (result.verdict == Verdict::Changed) verdict += "<br>" + plain(result.reason);
    rows.push_back({plain(rule.id) + (rule.isTechnical ? "<br>technical" : ""),
                    result.verdict == Verdict::Different ? "**" + verdict + "**" : verdict,
                    rule.when.empty() ? "always" : codeLines(rule.when), codeLines(rule.then),
                    plain(placeOf(rule.file, rule.lines)), passed(result.run),
                    passed(result.confirmation) + venues.at(static_cast<size_t>(result.venue))});
  }
  return section("Rules", {"Rule", "Verdict", "When", "Then", "Where", "Passed", "Confirmed"},
                 rows);
}

std::string boundaries(const suite::Inventory& inventory) {
  std::vector<Row> rows;
  for (const suite::Boundary& boundary : inventory.boundaries) {
    std::vector<std::string> exercised;
    std::vector<std::string> others;
    for (const suite::BoundarySide& side : boundary.sides) {
      const std::string reason = side.reason.empty() ? "" : " (" + plain(side.reason) + ")";
      if (side.status != suite::SideStatus::Exercised) {
        others.push_back(fmt::format("{}: {}{}", plain(side.name), nameOf(side.status), reason));
      } else {
        exercised.push_back(fmt::format("{}: {}{}", plain(side.name), plain(side.fixture),
                                        side.shows ? "" : ", shows in no output" + reason));
      }
    }
    rows.push_back({plain(boundary.id), plain(boundary.rule), code(boundary.text),
                    plain(placeOf(boundary.file, boundary.line)), join(exercised, "<br>"),
                    join(others, "<br>")});
  }
  return section("Boundaries", {"Boundary", "Rule", "What", "Where", "Exercised", "Not exercised"},
                 rows);
}

std::string mainframeOnly(const suite::Suite& suite) {
  std::vector<Row> rows;
  std::map<std::string_view, size_t> rowOfReason;
  const auto add = [&](const suite::Fixture& fixture, const std::vector<std::string>& reasons) {
    for (const std::string& reason : reasons) {
      const auto [at, isNew] = rowOfReason.emplace(reason, rows.size());
      if (isNew) rows.push_back({plain(reason), ""});
      rows[at->second][1] += (isNew ? "" : ", ") + plain(fixture.id);
    }
  };
  for (const suite::Fixture& fixture : suite.fixtures) {
    add(fixture, fixture.restsOn);
    if (fixture.platform) add(fixture, fixture.platform->reasons);
  }
  return section("Expected values that depend on the platform", {"Why", "Fixtures"}, rows);
}

std::string findings(const Dossier& dossier) {
  std::vector<Row> found;
  for (const suite::Finding& finding : dossier.inventory.findings) {
    found.push_back({plain(finding.kind), plain(finding.text), plain(finding.rule),
                     plain(placeOf(finding.file, finding.line))});
  }
  std::vector<Row> hazards;
  for (const suite::Hazard& hazard : dossier.suite.hazards) {
    hazards.push_back(
        {plain(hazard.id), plain(hazard.text), plain(placeOf(hazard.file, hazard.line))});
  }
  return section("Findings", {"Kind", "Finding", "Rule", "Where"}, found) +
         section("Inputs with no known result", {"Hazard", "What happens", "Where"}, hazards);
}

}  // namespace

Totals totalsOf(std::span<const Assessment> decisions) {
  Totals totals;
  for (const Assessment& decision : decisions) totals.add(decision.totals);
  return totals;
}

std::string headline(const Totals& totals) {
  std::vector<std::string> parts;
  for (const Meaning& meaning : meanings) {
    const size_t count = totals.count(meaning.verdict);
    if (count != 0) parts.push_back(fmt::format("{} {}", count, nameOf(meaning.verdict)));
  }
  return counted(totals.rules, "rule") + (parts.empty() ? "" : ": " + join(parts, ", "));
}

std::string toMarkdown(std::span<const Assessment> decisions) {
  std::string text = summary(decisions);
  for (const Assessment& one : decisions) {
    const Dossier& dossier = one.dossier;
    text += setting(one) + (decisions.size() > 1 ? coverage(one.totals) : "") + "\n";
    text += failures("Where the target differs", dossier.suite, one.run);
    text += failures("Where the legacy program differs", dossier.suite, one.confirmation);
    text += failures("Where the mainframe differs", dossier.suite, one.mainframe);
    text += gaps(one) + rules(one) + findings(dossier) + mainframeOnly(dossier.suite);
    text += mainframeGaps(one);
    text += boundaries(dossier.inventory);
  }
  text.pop_back();
  return text;
}

}  // namespace cobeq::report

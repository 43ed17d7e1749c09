// What frames the pages before the appendix: contents, the extent of the tests, the place to sign,
// and the head of each sheet.
#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "sections/overview.hpp"

namespace cobeq::report {
namespace {

std::string testsInWords(std::span<const Share> shares, const Totals& totals) {
  size_t fixtures = 0;
  size_t measured = 0;
  size_t caught = 0;
  size_t missed = 0;
  for (const Share& share : shares) {
    fixtures += share.summary.grounds.fixtures;
    measured += share.summary.hasMutationScore ? 1 : 0;
    caught += share.summary.mutantsCaught;
    missed += share.summary.mutantsMissed;
  }
  const size_t ofRows = totals.fixtures.tables.fixtures;
  std::string text = fmt::format("{} (test cases{}), which exercise {} of {} boundaries",
                                 counted(fixtures, "fixture"),
                                 ofRows == 0 ? "" : fmt::format("; {} for rows of tables", ofRows),
                                 totals.boundariesExercised, totals.boundaries);
  if (measured == shares.size()) {
    text += fmt::format(" and catch {} of {}", caught, counted(caught + missed, "seeded fault"));
  }
  return text;
}

std::string outOf(size_t part, size_t whole) { return fmt::format("{} of {}", part, whole); }

void addCoverage(Facts& facts, const Totals& totals) {
  if (totals.technical != 0) {
    facts.items.emplace_back("Business rules that are equal",
                             outOf(totals.count(Verdict::Equal) - totals.technicalEqual,
                                   totals.rules - totals.technical));
    facts.items.emplace_back("Technical rules that are equal",
                             outOf(totals.technicalEqual, totals.technical));
  }
  facts.items.emplace_back("Rules with a passing fixture",
                           outOf(totals.rulesWithPassingFixture, totals.rules));
  facts.items.emplace_back(
      "Boundaries exercised",
      fmt::format("{}; the new system passed {} on every side",
                  outOf(totals.boundariesExercised, totals.boundaries), totals.boundariesPassed));
}

}  // namespace

std::string termsOfComparison(std::span<const Share> shares) {
  size_t normalisations = 0;
  size_t assumptions = 0;
  size_t stubs = 0;
  for (const Share& share : shares) {
    normalisations += share.summary.normalisations;
    assumptions += share.summary.assumptions;
    stubs += share.summary.stubs;
  }
  const auto some = [](size_t count, const std::string& noun) {
    return count == 0 ? "no " + noun : counted(count, noun);
  };
  return fmt::format(
      "{} (a difference that is allowed), {} about the inputs and {} (a stand-in for another "
      "system)",
      some(normalisations, "normalisation"), some(assumptions, "assumption"), some(stubs, "stub"));
}

void addExtent(Document& document, const Overview& overview) {
  const std::vector<Share>& shares = overview.shares;
  const FixtureTotals& fixtures = overview.totals.fixtures;
  const bool hasRun =
      std::ranges::any_of(shares, [](const Share& one) { return one.summary.grounds.hasRun; });
  Facts facts{{{"Tests", testsInWords(shares, overview.totals)}}};
  if (Text classes = classesInWords(fixtures, hasRun); !classes.spans.empty())
    facts.items.emplace_back("Fixtures by class", std::move(classes));
  if (fixtures.tables.rows != 0)
    facts.items.emplace_back("Constant tables", rowsInWords(fixtures.tables));
  if (fixtures.pairs.pairs() != 0)
    facts.items.emplace_back("Combinations", pairsInWords(fixtures.pairs));
  addCoverage(facts, overview.totals);
  facts.items.emplace_back(
      "The comparison rests on",
      termsOfComparison(shares) + ". “What was compared, and how” in the appendix names each.");
  document.emplace_back(Heading{2, "How much was tested", "extent", "part"});
  document.emplace_back(std::move(facts));
}

void addSignatures(Document& document, const Overview& overview) {
  constexpr size_t lines = 3;
  document.emplace_back(Heading{2, "Signatures", "signatures", "part"});
  document.emplace_back(Prose{strong(overview.conclusion.advice()) + " It is about " +
                              subjectOf(overview.shares) + ", " + buildsOf(overview.shares) +
                              ". A signature here is not recorded in the ledger."});
  const std::vector<std::string> columns{"Name and role", "Accepted or not", "Date", "Signature"};
  document.emplace_back(
      Table{"signatures", columns, std::vector(lines, Row{std::vector<Text>(columns.size())})});
}

void addContents(Document& document, const Overview& overview) {
  const std::vector<Share>& shares = overview.shares;
  const Text appendix =
      shares.size() == 1
          ? signpost(titleOfPart(shares[0].summary.decision), anchorOfPart(shares[0].summary))
          : signpost("Appendix: a part for each of " + subjectOf(shares), anchorOfPrograms);
  const Text entries = stacked({signpost("The first page", anchorOfFirstPage),
                                contentsOf(document, 2, anchorOfContents), appendix});
  document.insert(
      document.begin(),
      {Heading{2, "Contents", anchorOfContents, "part"}, Prose{entries, "contents"},
       Prose{"Read as far as the signatures. The appendix is for looking up.", "note"}});
}

Text headOfSheets(std::span<const Share> shares, const Imprint& imprint) {
  std::string subject = subjectOf(shares);
  if (shares.size() == 1 && !shares[0].summary.program.starts_with(subject))
    subject += " in " + shares[0].summary.program;
  return joined({subject, buildsOf(shares), imprint.date}, " · ");
}

Text wayToWhole(const Overview& overview) {
  return signpost("All programs", addressOf(overview.whole) + "#" + anchorOfPrograms);
}

Text waysFrom(const Overview& overview, const Summary* decision) {
  std::vector<Text> ways;
  if (!overview.whole.empty()) ways.push_back(wayToWhole(overview));
  if (overview.shares.size() > 1) ways.push_back(signpost("All programs", anchorOfPrograms));
  ways.push_back(signpost("First page", anchorOfFirstPage));
  ways.push_back(signpost("Contents", anchorOfContents));
  if (decision == nullptr && overview.shares.size() == 1) decision = &overview.shares[0].summary;
  if (decision != nullptr) ways.push_back(signpost("Appendix", anchorOfPart(*decision)));
  return joined(ways, " ");
}

}  // namespace cobeq::report

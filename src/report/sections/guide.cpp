// How to read the report: the method, the verdicts and the words.
#include <fmt/core.h>

#include "sections/overview.hpp"

namespace cobeq::report {
namespace {

Table termsOfReport() {
  constexpr std::pair<const char*, const char*> terms[] = {
      {"Decision", "A program, or a part of one, that is tested by itself."},
      {"Rule",
       "One outcome of the program's branching: when it applies, and what it does. A technical "
       "rule only handles the status code of a file, a database or another service."},
      {"Fixture", "A test case: a set of inputs, with the outputs that are expected for them."},
      {"Class",
       "An ordinary fixture is an everyday case. An extreme one is at the limit of a field or "
       "overflows, an invalid one has bad data, and in a failure a file or service breaks down."},
      {"Boundary", "A limit in a condition or a calculation, which is tested from each side."},
      {"Confirmed",
       "The legacy program itself was run on a fixture, and gave the expected outputs. GnuCOBOL is "
       "another compiler than the mainframe's, so only a mainframe can confirm a value on which "
       "the two differ."},
      {"Fresh inputs",
       "Made-up cases beyond the fixtures, on which the new system is held to cobeq's reading of "
       "the COBOL."},
      {"Cause", "One way in which the new system differs. It can explain many failures."},
      {"Normalisation",
       "A way in which an output may differ and still pass. All else is compared exactly."},
      {"Stub",
       "A stand-in for a database, a service or another program. The fixture chooses its replies, "
       "so what the real one would reply is not tested."},
      {"Seeded fault",
       "A small mistake that is put into a copy of the logic, to see whether a fixture catches "
       "it."},
      {"Ledger", "The record of what reviewers decided. Entries are added, and never changed."}};
  Table table{"terms", {"Word", "Meaning"}};
  for (const auto& [term, meaning] : terms) table.rows.push_back({{strong(term), meaning}});
  return table;
}

}  // namespace

std::string meaningOf(Verdict verdict, const Totals& totals) {
  constexpr std::array<std::string_view, 8> meanings{
      "A reviewer took it out of scope, or the only class of fixture that shows it.",
      "It is proved that no input can make the rule apply.",
      "A cause of a difference lies in it, or the new system failed one of its fixtures.",
      "It has no fixture, one has no current result, or one fails for a cause in another rule.",
      "A reviewer amended it, and the new system passed the amended fixtures.",
      "The new system passed, but would also have passed without the rule.",
      "The new system passed; the legacy program confirmed none of its fixtures, or failed one.",
      "The new system passed its fixtures, and the legacy program confirmed them."};
  if (verdict == Verdict::Unreachable && totals.forValidData != 0) {
    return "It is proved that the rule cannot apply. Where that is “for valid data”, a number that "
           "holds something other than digits may still make it apply.";
  }
  const bool hasGaps = verdict == Verdict::Equal && totals.equalWithGaps != 0;
  return fmt::format("{}{}", meanings.at(static_cast<size_t>(verdict)),
                     hasGaps ? " Where it is “with a gap”, a side of a boundary, some fixtures or "
                               "an output are left out of that."
                             : "");
}

std::string_view wordsOf(Venue venue) {
  constexpr std::array<std::string_view, 4> words{"nowhere", "on a mainframe", "under GnuCOBOL",
                                                  "by the user's driver"};
  return words.at(static_cast<size_t>(venue));
}

void addGuide(Document& document, const Overview& overview) {
  const Totals& totals = overview.totals;
  document.emplace_back(Heading{2, "How to read this report", "guide", "part"});
  document.emplace_back(Prose{
      "cobeq read the legacy COBOL into rules, and worked out test cases for each rule and for "
      "each side of its limits. Their expected outputs come from cobeq's own reading of the COBOL. "
      "So they count only once the real legacy program has given the same outputs. The new system "
      "is then held to them. A result stops counting when the source, the test case or the terms "
      "of the comparison change."});
  document.emplace_back(Heading{3, "Verdicts"});
  Table verdicts{"terms", {"Verdict", "Meaning"}};
  for (const Verdict verdict : verdictsForReaders) {
    verdicts.rows.push_back(
        {{badge(verdict) + fmt::format(" {}", totals.count(verdict)), meaningOf(verdict, totals)}});
  }
  document.emplace_back(std::move(verdicts));
  document.emplace_back(Heading{3, "Words"});
  document.emplace_back(termsOfReport());
}

}  // namespace cobeq::report

// How hard the suite tests a decision, and what the search noticed in the legacy program.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "sections/chapter.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::FindingKind;

constexpr size_t mostRowsPrinted = 25;

Text whereOf(const Chapter& chapter, const std::string& rule, const std::string& file,
             uint32_t line) {
  return joined({rule.empty() ? Text() : chapter.rule(rule), chapter.place(file, {&line, 1})},
                ", ");
}

std::string subjectOf(const Glossary& glossary, const formats::Boundary& boundary) {
  using enum formats::BoundaryKind;
  static const std::map<formats::BoundaryKind, std::string_view> leads{
      {Values, "The declared values of "},
      {Input, "The extremes of "},
      {Date, "The dates in "},
      {Size, "The capacity of "},
      {Sign, "The sign of "},
      {Rounding, "The rounding of "},
      {Truncation, "The digits cut from "},
      {Table, "The rows of "},
      {Failure, "The failures of "}};
  const std::string& text = boundary.text;
  if (const auto lead = leads.find(boundary.kind); lead != leads.end()) {
    return std::string(lead->second) +
           namesInWords(glossary, boundary.item.empty() ? text : boundary.item);
  }
  if (boundary.kind == Rows) return "The rows on each side of " + text;
  if (boundary.kind == Loop || boundary.kind == Perform) return actionInWords(glossary, text);
  return "Whether " + conditionInWords(glossary, text);
}

Text sidesInWords(const formats::Boundary& boundary) {
  std::vector<Text> exercised;
  std::vector<Text> lines(1);
  for (const formats::BoundarySide& side : boundary.sides) {
    const std::string why = side.reason.text.empty() ? "" : ": " + side.reason.text;
    if (side.status == formats::SideStatus::Exercised) {
      exercised.push_back(side.name + faint(fmt::format(" ({}{})", side.fixture,
                                                        side.shows ? "" : ", changes no output")));
    } else if (side.status == formats::SideStatus::Unreachable) {
      lines.push_back(faint(side.name + " cannot occur" + why));
    } else {
      lines.push_back(strong(side.name + " is not exercised") + faint(why));
    }
  }
  lines[0] = joined(exercised, ", ");
  return stacked(lines);
}

bool hasOpenSide(const formats::Boundary& boundary) {
  return std::ranges::count(boundary.sides, formats::SideStatus::Unreached,
                            &formats::BoundarySide::status) > 0;
}

std::string findingTitle(FindingKind kind) {
  if (kind == FindingKind::DeclaredValue) return "Value without a case of its own";
  if (kind == FindingKind::Hazard) return "Overflow or other hazard";
  if (kind == FindingKind::State) return "Depends on an earlier call";
  return capitalised(std::string(nameOf(kind)));
}

std::string findingInWords(const Chapter& chapter, const formats::Finding& finding) {
  if (finding.subject.empty()) return finding.text;
  return namesInWords(chapter.glossary, finding.subject) +
         ". No case names that value, so it is treated as any unknown one is.";
}

}  // namespace

Row rowOfBoundary(const Chapter& chapter, const formats::Boundary& boundary, Text sides) {
  return {{boundary.id, sentence(subjectOf(chapter.glossary, boundary)),
           whereOf(chapter, boundary.rule, boundary.file, boundary.line), std::move(sides)}};
}

void addBoundaries(Document& document, const Chapter& chapter) {
  const std::vector<formats::Boundary>& boundaries = chapter.dossier.inventory.boundaries;
  if (boundaries.empty()) return;
  Table table{"boundaries", {"No.", "Boundary", "Where", "Sides, with their fixtures"}};
  size_t open = 0;
  for (const bool isOpen : {true, false}) {
    for (const formats::Boundary& boundary : boundaries) {
      if (hasOpenSide(boundary) == isOpen)
        table.rows.push_back(rowOfBoundary(chapter, boundary, sidesInWords(boundary)));
    }
    if (isOpen) open = table.rows.size();
  }
  table.shown = mostRowsPrinted;
  const Totals& totals = chapter.assessment.totals;
  std::string account = fmt::format(
      " on every side that can occur; the new system passed {} of them.", totals.boundariesPassed);
  if (open != 0) account += fmt::format(" A side is not exercised in {}, which come first.", open);
  if (const size_t dead = totals.boundaries - totals.boundariesExercised - open; dead != 0) {
    const bool needsValidData = std::ranges::any_of(boundaries, [](const formats::Boundary& one) {
      return !isExercised(one) &&
             std::ranges::any_of(one.sides, &formats::BoundarySide::needsValidData);
    });
    account +=
        fmt::format(" {} input can reach {}.", needsValidData ? "For valid data, no" : "No", dead);
  }
  document.emplace_back(Heading{3, "Boundaries"});
  document.emplace_back(Prose{
      strong(fmt::format("{} of {} are exercised", totals.boundariesExercised, totals.boundaries)) +
      account});
  document.emplace_back(std::move(table));
}

void addMutationScore(Document& document, const Chapter& chapter) {
  document.emplace_back(Heading{3, "Seeded faults (the mutation score)"});
  const std::optional<formats::MutationScore>& score = chapter.dossier.mutation;
  if (!score) {
    document.emplace_back(
        Prose{"Not measured for these fixtures. " + code("cobeq mutate") + " measures it."});
    return;
  }
  const auto [caught, equivalent, missed] = score->counts;
  // It is cut, so that one miss never reads as 100.
  const uint64_t tenths = caught == 0 ? 0 : uint64_t{1000} * caught / (caught + missed);
  Text text =
      strong(fmt::format("The fixtures caught {} of {} ({}.{}%).", caught,
                         counted(caught + missed, "seeded fault"), tenths / 10, tenths % 10));
  if (equivalent != 0) text += fmt::format(" Another {} are proved to change nothing.", equivalent);
  if (missed != 0) text += " A new system with one of these mistakes could pass:";
  document.emplace_back(Prose{text});
  Table table{"findings", {"Kind", "Mistake that is not caught", "Where"}, {}, mostRowsPrinted};
  for (const formats::MissedMutant& miss : score->misses) {
    table.rows.push_back(
        {{capitalised(miss.kind), miss.text, whereOf(chapter, miss.rule, miss.file, miss.line)}});
  }
  document.emplace_back(std::move(table));
}

void addFindings(Document& document, const Chapter& chapter) {
  Table table{"findings", {"Kind", "Finding", "Where"}, {}, mostRowsPrinted};
  Groups kinds;
  // Hazards can be hundreds, and must not push a rarer finding off the page.
  for (const bool isHazard : {false, true}) {
    for (const formats::Finding& finding : chapter.dossier.inventory.findings) {
      const bool isToldElsewhere =
          finding.kind == FindingKind::Unreachable || finding.kind == FindingKind::FirstLook;
      if (isToldElsewhere || (finding.kind == FindingKind::Hazard) != isHazard) continue;
      kinds.add(findingTitle(finding.kind), finding.text);
      const std::string given =
          finding.given ? "For example: " + fewOf(assignments(*finding.given), 5) : "";
      table.rows.push_back(
          {{findingTitle(finding.kind), stacked({findingInWords(chapter, finding), faint(given)}),
            whereOf(chapter, finding.rule, finding.file, finding.line)}});
    }
  }
  document.emplace_back(Heading{3, "Findings in the legacy program"});
  std::vector<std::string> counts;
  for (const auto& [title, texts] : kinds.all()) {
    counts.push_back(fmt::format("{}: {}.", title, texts.size()));
  }
  const Totals& totals = chapter.assessment.totals;
  if (const size_t dead = totals.count(Verdict::Unreachable) - totals.forValidData; dead != 0) {
    counts.push_back(fmt::format("Rules that can never apply, as listed above: {}.", dead));
  }
  if (totals.forValidData != 0)
    counts.push_back(
        fmt::format("Rules that cannot apply for valid data: {}.", totals.forValidData));
  document.emplace_back(Prose{counts.empty() ? "None." : join(counts, " ")});
  document.emplace_back(std::move(table));

  Table hazards{"findings", {"No.", "What happens", "Where"}, {}, mostRowsPrinted};
  for (const formats::Hazard& hazard : chapter.dossier.suite.hazards) {
    hazards.rows.push_back(
        {{hazard.id, hazard.text, whereOf(chapter, "", hazard.file, hazard.line)}});
  }
  if (hazards.rows.empty()) return;
  document.emplace_back(
      Prose{"For some inputs the legacy program has no known result, so nothing is compared:"});
  document.emplace_back(std::move(hazards));
}

}  // namespace cobeq::report

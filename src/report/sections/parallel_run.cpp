// What real traffic showed: differences and their triage, totals, and what it never reached.
#include "cobeq/report/parallel_run.hpp"

#include <fmt/core.h>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::DifferenceGroup;
using formats::ParallelRun;
using ledger::History;

constexpr size_t mostTrafficRows = 20;

std::string inThousands(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string many(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", inThousands(count), noun, count == 1 ? "" : "s");
}

/// `leftOut` as `left out`.
std::string wordsOfCount(std::string_view key) {
  std::string words;
  for (const char c : key)
    words += c >= 'A' && c <= 'Z' ? " " + lowerCase({&c, 1}) : std::string{c};
  return words;
}

Text standingInWords(const DifferenceGroup& group, const History& history) {
  const ledger::GroupStanding standing = standingOf(group, history);
  Text state = strong(capitalised(nameOf(standing.state)));
  if (standing.entry == nullptr) return state;
  const ledger::Category* category = ledger::categoryNamed(standing.entry->category);
  return state +
         fmt::format(": {} ({}, {}: {})", category != nullptr ? category->meaning : "unknown",
                     standing.entry->reviewer, standing.entry->date(), standing.entry->reason);
}

Text examplesInWords(const DifferenceGroup& group) {
  std::vector<Text> lines;
  std::vector<std::string> numbers;
  for (const formats::GroupExample& one : group.examples) {
    if (one.given.empty() && !one.expected && !one.actual && one.note.empty()) {
      numbers.push_back(std::to_string(one.record));
    } else {
      lines.push_back(faint(describe(one)));
    }
  }
  if (!numbers.empty()) {
    lines.push_back(
        faint(fmt::format("{}record{} {}", group.count > numbers.size() ? "such as " : "",
                          numbers.size() == 1 ? "" : "s", join(numbers, ", "))));
  }
  return stacked(lines);
}

void addGroupsOfRun(Document& document, const ParallelRun& run, const History& history) {
  for (const DifferenceGroup& group : run.groups) {
    document.emplace_back(Prose{stacked({code(group.id) + " " + capitalised(describe(group)) + ".",
                                         standingInWords(group, history), examplesInWords(group)}),
                                standingOf(group, history).passes() ? "group" : "group open"});
  }
}

void addControlTotals(Document& document, const ParallelRun& run) {
  Table table{"", {"Group", "Control total", "Legacy", "New", "Difference"}, {}, mostTrafficRows};
  for (const formats::ControlTotal& total : run.totals) {
    table.rows.push_back(
        {{total.group.empty() ? "all" : total.group, total.field.empty() ? "records" : total.field,
          total.legacy, total.actual, total.difference}});
  }
  document.emplace_back(std::move(table));
}

void addAmendmentEffects(Document& document, const ParallelRun& run) {
  for (const formats::AmendmentEffect& effect : run.amendments) {
    const auto entries = mapped(effect.entries, [](uint32_t one) { return std::to_string(one); });
    std::string text = entries.empty() ? "Amendments change"
                       : entries.size() == 1
                           ? "The amendment of entry " + entries.front() + " changes"
                           : "The amendments of entries " + join(entries, ", ") + " change";
    text += " " + many(effect.records, "record");
    for (const auto& [field, total] : effect.totals)
      text += fmt::format("; {} by {} in all", field, total);
    document.emplace_back(Prose{text + "."});
  }
}

void addRuleHits(Document& document, const ParallelRun& run) {
  if (run.rules.empty()) return;
  Table hits{"", {"Rule", "Hits"}, {}, mostTrafficRows};
  Table missed{"", {"Rule never hit", "Covered by"}, {}, mostTrafficRows};
  for (const formats::RuleHits& one : run.rules) {
    if (one.hits > 0) {
      hits.rows.push_back({{one.rule, inThousands(one.hits)}});
    } else {
      missed.rows.push_back({{one.rule, one.fixture.empty() ? "no fixture: " + one.reason
                                                            : "fixture " + one.fixture}});
    }
  }
  const std::string sidesHit = fmt::format(
      ", and {} of {} of boundaries", run.sides - run.missedSides.size(), many(run.sides, "side"));
  document.emplace_back(
      Prose{strong(fmt::format("The traffic hit {} of {}{}.", hits.rows.size(),
                               many(run.rules.size(), "rule"), run.sides > 0 ? sidesHit : ""))});
  document.emplace_back(std::move(hits));
  document.emplace_back(std::move(missed));
  Table sides{"", {"Side never reached", "Boundary", "Covered by"}, {}, mostTrafficRows};
  for (const formats::MissedSide& one : run.missedSides)
    sides.rows.push_back({{one.side, code(shortened(one.text, 60)), "fixture " + one.fixture}});
  document.emplace_back(std::move(sides));
}

Facts factsOfRun(const ParallelRun& run) {
  Facts facts;
  for (const auto& [name, text] : run.facts) facts.items.emplace_back(name, text);
  for (const formats::DateRange& range : run.dates) {
    std::string text = range.first.empty()         ? "no valid date"
                       : range.first == range.last ? range.first
                                                   : range.first + " to " + range.last;
    if (range.isBusinessDate)
      text += ", with " + many(range.atMonthEnd, "record") + " at a month end";
    if (range.invalid > 0) text += "; no date in " + many(range.invalid, "record");
    facts.items.emplace_back(range.isBusinessDate ? "Business dates" : "Dates",
                             code(range.field) + " " + text);
  }
  return facts;
}

void addHeadOfRun(Document& document, const ParallelRun& run, int level) {
  const std::string title = run.command == "replay" ? "Replay" : "Reconciliation";
  document.emplace_back(Heading{level, run.label == run.command ? title : title + " " + run.label});
  document.emplace_back(Prose{strong(headline(run) + ".")});
  if (!run.isStale) return;
  document.emplace_back(
      Prose{"This run is stale: the source, a normalisation or a reviewer's change to the rules is "
            "not what it was. Repeat it, or delete its file.",
            "warning"});
}

void addWholeRun(Document& document, const ParallelRun& run, const History& history, int level) {
  addHeadOfRun(document, run, level);
  document.emplace_back(factsOfRun(run));
  for (const std::string& note : run.notes) document.emplace_back(Prose{asSentence(note), "note"});
  addControlTotals(document, run);
  addRuleHits(document, run);
  addAmendmentEffects(document, run);
  for (const formats::Cause& cause : run.causes) {
    document.emplace_back(Prose{
        code(cause.id) +
        fmt::format(" {} ({}){}{}.", capitalised(headlineOf(cause)), many(cause.count, "record"),
                    cause.when.empty() ? "" : ", when " + join(cause.when, ", and "),
                    cause.rules.empty() ? "" : "; the cause lies in " + fewOf(cause.rules))});
  }
  addGroupsOfRun(document, run, history);
}

Document documentOfRun(const ParallelRun& run, const History& history) {
  Document document;
  addWholeRun(document, run, history, 1);
  return document;
}

std::string gateInWords(const ledger::TriageGate& gate) {
  return gate.isMet() ? "met" : "not met: " + join(gate.obstacles, "; ");
}

void addGate(Document& document, std::span<const ParallelRun> runs, const History& history) {
  const ledger::TriageGate gate = gateOf(runs, history);
  document.emplace_back(Heading{3, "The parallel run"});
  document.emplace_back(
      Facts{{{"Gate", strong(gateInWords(gate))},
             {"Triage is owned by", gate.owner.empty() ? "nobody has been named" : gate.owner},
             {"Covered a month end", std::string(monthEndInWords(gate))}}});
}

}  // namespace

std::string_view meaningOf(formats::GroupKind kind) {
  constexpr std::array<std::string_view, 10> meanings{
      "the new system gives another value",
      "the new system gives the legacy value, which an amendment has replaced",
      "missing from the new system",
      "only in the new system",
      "a duplicate of an earlier key",
      "the new system gave no answer",
      "cobeq's model does not give what the legacy program recorded",
      "the model has no result, and none was recorded",
      "could not be read",
      "the new system gives the amended value"};
  return meanings.at(static_cast<size_t>(kind));
}

std::string describe(const DifferenceGroup& group) {
  using Kind = formats::GroupKind;
  const bool isOfValues = group.kind == Kind::Value || group.kind == Kind::Superseded ||
                          group.kind == Kind::Model || group.kind == Kind::Decided;
  std::string text = many(group.count, isOfValues ? "difference" : "record");
  if (!group.field.empty()) text += isOfValues ? " in " + group.field : " (" + group.field + ")";
  if (!group.rule.empty()) text += " on " + group.rule;
  if (!group.total.empty()) text += ", in all " + group.total;
  if (!group.gross.empty() && group.total != group.gross && group.total != "-" + group.gross)
    text += fmt::format(" ({} without signs)", group.gross);
  return fmt::format("{}: {}", text, meaningOf(group.kind));
}

std::string describe(const formats::GroupExample& example) {
  std::vector<std::string> parts;
  const auto shown = [](const auto& value) {
    return value ? target::excerptOf(*value) : "nothing";
  };
  if (example.expected || example.actual)
    parts.push_back(
        fmt::format("expected {}, got {}", shown(example.expected), shown(example.actual)));
  if (!example.note.empty()) parts.push_back(example.note);
  if (!example.given.empty()) parts.push_back(shortened(fewOf(assignments(example.given), 8), 300));
  return fmt::format("record {}{}{}", example.record, parts.empty() ? "" : ": ", join(parts, "; "));
}

std::string headline(const ParallelRun& run) {
  std::string all;
  std::vector<std::string> parts;
  for (const auto& [key, count] : run.counts) {
    if (all.empty()) {
      all = many(count, key.substr(0, key.size() - 1));
    } else if (count > 0) {
      parts.push_back(inThousands(count) + " " + wordsOfCount(key));
    }
  }
  return parts.empty() ? all : all + ": " + join(parts, ", ");
}

std::string_view monthEndInWords(const ledger::TriageGate& gate) {
  if (!gate.coversMonthEnd) return "not known, since no comparison had a business date";
  return *gate.coversMonthEnd ? "yes" : "no";
}

std::string toPlainText(const ParallelRun& run, const History& history) {
  return plainTextOf(documentOfRun(run, history));
}

std::string toMarkdown(const ParallelRun& run, const History& history) {
  return markdownOf(documentOfRun(run, history));
}

std::string toHtml(const ParallelRun& run, const History& history) {
  return htmlOf(documentOfRun(run, history), headline(run));
}

std::string triageAsPlainText(std::span<const ParallelRun> runs, const History& history) {
  Document document;
  for (const ParallelRun& run : runs) {
    addHeadOfRun(document, run, 3);
    addGroupsOfRun(document, run, history);
  }
  addGate(document, runs, history);
  return plainTextOf(document);
}

void addParallelRuns(Document& document, const Chapter& chapter) {
  const Dossier& dossier = chapter.dossier;
  if (dossier.parallelRuns.empty()) return;
  addGate(document, dossier.parallelRuns, dossier.history);
  for (const ParallelRun& run : dossier.parallelRuns)
    addWholeRun(document, run, dossier.history, 3);
}

Traffic trafficOf(const Dossier& dossier) {
  if (dossier.parallelRuns.empty()) return {};
  const ledger::TriageGate gate = gateOf(dossier.parallelRuns, dossier.history);
  Traffic traffic{.gate = strong("The gate is " + gateInWords(gate) + ".") +
                          fmt::format(" Triage: {}. Month end covered: {}.",
                                      gate.owner.empty() ? "no owner" : shortened(gate.owner),
                                      gate.coversMonthEnd ? monthEndInWords(gate) : "not known"),
                  .meetsGate = gate.isMet(),
                  .coversMonthEnd = gate.coversMonthEnd.value_or(false)};
  for (const ParallelRun& run : dossier.parallelRuns)
    traffic.compared += run.isStale ? 0 : run.compared;
  return traffic;
}

Text trafficInWords(std::span<const Share> shares) {
  bool hasRuns = false;
  size_t met = 0;
  size_t withMonthEnd = 0;
  uint64_t compared = 0;
  for (const Share& share : shares) {
    const Traffic& traffic = share.summary.traffic;
    hasRuns = hasRuns || !traffic.gate.spans.empty();
    met += traffic.meetsGate ? 1 : 0;
    withMonthEnd += traffic.coversMonthEnd ? 1 : 0;
    compared += traffic.compared;
  }
  if (!hasRuns) return {};
  const Text start = many(compared, "record") + " compared. ";
  if (shares.size() == 1) return start + shares[0].summary.traffic.gate;
  return start + strong(fmt::format("The gate is met for {} of {} decisions", met, shares.size())) +
         fmt::format(", and {} covered a month end.", withMonthEnd);
}

}  // namespace cobeq::report

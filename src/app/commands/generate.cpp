#include "cobeq/app/commands/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/report/render.hpp"

namespace cobeq::commands {
namespace {

using formats::RuleStatus;

constexpr const char* upToDate = "the suite is up to date";

/// The keys of the summary, in its order.
using Counts = std::vector<std::pair<std::string, int64_t>>;

Counts countsOfRules(std::span<const project::SuiteRules::Rule> rules) {
  using enum project::RuleResult;
  std::map<project::RuleResult, int64_t> all;
  int64_t technical = 0;
  int64_t technicalCovered = 0;
  for (const project::SuiteRules::Rule& rule : rules) {
    ++all[rule.result];
    technical += rule.isTechnical ? 1 : 0;
    technicalCovered += rule.isTechnical && rule.result == Covered ? 1 : 0;
  }
  return {{"rules", rules.size()},
          {"covered", all[Covered]},
          {"unreachable", all[Unreachable] + all[UnreachableForValidData]},
          {"unreachableForValidData", all[UnreachableForValidData]},
          {"unreached", all[Unreached]},
          {"technical", technical},
          {"technicalCovered", technicalCovered}};
}

Counts countsOf(const project::Skeleton& made, const project::SuiteRules& suite) {
  const formats::Inventory& inventory = made.inventory;
  const auto isSensitive = [](const formats::Fixture& one) { return one.platform.has_value(); };
  const formats::TableTotals tables = totalsOfTables(made.suite, inventory.tables);
  const formats::PairTotals pairs = totalsOfPairs(inventory);
  Counts counts = countsOfRules(suite.rules);
  counts.insert(
      counts.end(),
      {{"boundaries", inventory.boundaries.size()},
       {"boundariesExercised", std::ranges::count_if(inventory.boundaries, formats::isExercised)},
       {"fixtures", made.suite.fixtures.size()},
       {"tableFixtures", tables.fixtures},
       {"tableRows", tables.rows},
       {"tableRowsUsed", tables.rowsUsed},
       {"tableRowsWithSameKey", tables.rowsWithSameKey},
       {"pairs", pairs.pairs()},
       {"pairsShown", pairs.shown},
       {"pairsImpossible", pairs.impossible},
       {"platformSensitive", std::ranges::count_if(made.suite.fixtures, isSensitive)},
       {"findings", inventory.findings.size()}});
  return counts;
}

formats::Value& memberOfSummary(formats::Object& summary, std::string_view key) {
  const auto member = std::ranges::find(summary, key, &formats::Object::value_type::first);
  return member != summary.end() ? member->second
                                 : summary.emplace_back(key, formats::Value()).second;
}

/// `4 rules, 3 covered, 1 unreachable, 0 unreached`.
std::string describeRules(const Counts& list) {
  const std::map<std::string, int64_t> counts(list.begin(), list.end());
  return fmt::format(
      "{}, {} covered, {}, {} unreached", counted(counts.at("rules"), "rule"), counts.at("covered"),
      report::unreachableInWords(counts.at("unreachable"), counts.at("unreachableForValidData")),
      counts.at("unreached"));
}

formats::Object summaryOf(const Counts& counts, const formats::ByClass<size_t>& classes) {
  formats::Object summary;
  for (const auto& [key, count] : counts) summary.emplace_back(key, formats::number(count));
  summary.emplace_back(
      "classes", formats::Value{formats::objectByClass([&](auto one) { return classes[one]; })});
  return summary;
}

/// A line each for the classes, the rows of tables and the pairs of rules, if there are any.
std::string describeVariety(const project::Skeleton& made) {
  const formats::ByClass<size_t> counts = countByClass(made.suite);
  std::vector<std::string> classes;
  for (const formats::FixtureClass one : formats::fixtureClasses) {
    if (counts[one] != 0) classes.push_back(fmt::format("{} {}", counts[one], nameOf(one)));
  }
  std::string text = classes.empty() ? "" : "\n  classes: " + join(classes, ", ");
  if (const auto tables = totalsOfTables(made.suite, made.inventory.tables); tables.rows != 0)
    text += "\n  tables: " + report::rowsInWords(tables);
  if (const auto pairs = totalsOfPairs(made.inventory); pairs.pairs() != 0)
    text += "\n  pairs: " + report::pairsInWords(pairs);
  return text;
}

/// A few of each kind; the inventory has them all.
std::string listFew(const std::vector<std::pair<std::string, std::string>>& lines) {
  constexpr int most = 3;
  constexpr size_t longest = 220;
  std::map<std::string, int> counts;
  std::string text;
  for (const auto& [kind, line] : lines) {
    if (++counts[kind] > most) continue;
    text += fmt::format("  {}: {}\n", kind,
                        line.size() > longest
                            ? line.substr(0, line.rfind(' ', longest / 2)) + " ..." +
                                  line.substr(line.find(' ', line.size() - longest / 2))
                            : line);
  }
  for (const auto& [kind, count] : counts) {
    if (count > most) text += fmt::format("  {}: {} more in the inventory\n", kind, count - most);
  }
  return text;
}

std::string describe(const project::Skeleton& made, const Counts& list) {
  const std::map<std::string, int64_t> counts(list.begin(), list.end());
  std::string text = fmt::format("{}: {}; {} of {} boundaries; {} fixtures", made.suite.decision,
                                 describeRules(list), counts.at("boundariesExercised"),
                                 counts.at("boundaries"), counts.at("fixtures"));
  if (const int64_t ofRows = counts.at("tableFixtures"); ofRows > 0)
    text += fmt::format(" ({} for table rows, {} others)", ofRows, counts.at("fixtures") - ofRows);
  if (const int64_t sensitive = counts.at("platformSensitive"); sensitive > 0)
    text += fmt::format(", {} platform-sensitive", sensitive);
  if (const int64_t technical = counts.at("technical"); technical > 0) {
    text += fmt::format("\n  covered: {} of {} business rules, {} of {} technical ones",
                        counts.at("covered") - counts.at("technicalCovered"),
                        counts.at("rules") - technical, counts.at("technicalCovered"), technical);
  }
  text += describeVariety(made);
  std::vector<std::pair<std::string, std::string>> lines;
  for (const formats::InventoryRule& rule : made.inventory.rules) {
    if (rule.status == RuleStatus::Unreached)
      lines.emplace_back("unreached", fmt::format("{}: {}", rule.id, rule.reason.text));
  }
  for (const formats::Finding& finding : made.inventory.findings) {
    lines.emplace_back(nameOf(finding.kind),
                       fmt::format("{}:{}: {}", finding.file, finding.line, finding.text));
  }
  return fmt::format("{}\n{}", text, listFew(lines));
}

/// The entries on rules whose COBOL has changed since.
std::string describeStale(const ledger::Ledger& ledger, const project::Skeleton& made) {
  constexpr size_t mostNamed = 8;
  std::string text;
  for (const ledger::EntryStanding& one : ledger::historyOf(ledger, made.suite, made.inventory)) {
    if (one.staleRules.empty()) continue;
    text += fmt::format(
        "  entry {} of the ledger is stale, since the COBOL of {} has changed: {}\n",
        one.entry.number, fewOf(one.staleRules, mostNamed), ledger::summaryOf(one.entry));
  }
  return text;
}

class Generation {
 public:
  Generation(const GenerateOptions& options, const Console& console)
      : options_(options), console_(console) {}

  void add(const project::Attempt& attempt) {
    ++programs_;
    try {
      if (!attempt.loaded) throw InputError(attempt.errors);
      console_.diagnoseAll(attempt.loaded->warnings);
      generateOne(*attempt.loaded);
    } catch (const InputError& error) {
      console_.diagnoseAll(error.diagnostics());
      ++failed_;
    }
  }

  Generated finish() {
    totals_.insert(totals_.begin(), {{"programs", programs_}, {"failed", failed_}});
    if (failed_ > 0) outcome_.status = ExitStatus::BadInput;
    outcome_.summary = summaryOf(totals_, classes_);
    outcome_.summary.emplace_back("decisions", formats::Value{std::move(decisions_)});
    outcome_.summary.emplace_back("changes", formats::Value{formats::List()});
    outcome_.summary.emplace_back("sourceChanges", formats::Value{formats::List()});
    Generated made{.suites = std::move(suites_)};
    if (outcome_.status == ExitStatus::Holds)
      made.whenUpToDate = {.summary = outcome_.summary, .text = std::move(upToDateText_)};
    memberOfSummary(outcome_.summary, "changes") = {std::move(changes_)};
    memberOfSummary(outcome_.summary, "sourceChanges") = {std::move(sourceChanges_)};
    made.outcome = std::move(outcome_);
    return made;
  }

 private:
  void generateOne(const project::Loaded& loaded) {
    const std::string& name = loaded.decision.name;
    const auto [namesake, isFirst] = sources_.emplace(name, loaded.request.source());
    if (!isFirst) {
      throw InputError(
          {loaded.request.source().string()},
          fmt::format("{} is also the name of the decision in {}", name, namesake->second.string()),
          "give each a name of its own in cobeq.toml, or generate them into different folders");
    }
    const ledger::Update update = ledger::updateSuite(loaded, options_.source.out, options_,
                                                      threadCount(options_.source.jobs), console_);
    switch (update.result) {
      case ledger::Update::Result::UpToDate:
        return report(loaded, update.earlier, upToDate);
      case ledger::Update::Result::Parted:
        return refuse(update, "has parted from its source: " +
                                  (update.parting.empty() ? "its fixtures are not the program's"
                                                          : update.parting));
      case ledger::Update::Result::Refused:
        return refuse(
            update,
            update.isUpgrade
                ? "is left as it was, since this cobeq corrects expected values or proofs in it"
                : "is left as it was, since expected values would change or be dropped");
      case ledger::Update::Result::Written:
        return reportWritten(loaded, update);
    }
  }

  void reportWritten(const project::Loaded& loaded, const ledger::Update& update) {
    const std::filesystem::path& out = options_.source.out;
    const formats::Suite& suite = update.made.suite;
    report(loaded, update.made,
           fmt::format("wrote {} and {}",
                       formats::suitePath(out, suite.decision).lexically_normal().string(),
                       formats::inventoryPath(out, suite.decision).lexically_normal().string()));
    if (!update.isFirst) {
      outcome_.text += fmt::format("  {}kept {} of {} fixtures, and added {}\n{}",
                                   update.parting.empty() ? "" : update.parting + ": ", update.kept,
                                   update.earlier.suite.fixtures.size(),
                                   suite.fixtures.size() - update.kept, list(update));
    }
    outcome_.text += describeStale(update.ledger, update.made);
  }

  std::string list(const ledger::Update& update) {
    const project::Skeleton& earlier = update.earlier;
    std::ranges::move(summaryOf(update.moved, earlier.suite.decision),
                      std::back_inserter(sourceChanges_));
    for (const ledger::Change& change : update.changes) {
      changes_.push_back({formats::Members()
                              .add("decision", earlier.suite.decision)
                              .add("rule", change.rule)
                              .add("fixture", change.fixture)
                              .add("change", change.text)
                              .take()});
    }
    const std::string moved = describe(update.moved);
    if (!update.moved.lines.empty() && update.changes.empty()) {
      return moved +
             "  no earlier fixture shows a difference; `cobeq diff OLD NEW` looks at all inputs\n";
    }
    return moved.empty() ? describe(update.changes, earlier.inventory)
                         : moved + describeByOutput(update.changes);
  }

  void refuse(const ledger::Update& update, const std::string& why) {
    outcome_.status = ExitStatus::Differs;
    count(update.isFirst ? update.made : update.earlier);
    outcome_.text += fmt::format("{} {}\n{}{}  {}\n", update.made.suite.decision, why, list(update),
                                 describeStale(update.ledger, update.made),
                                 update.changes.empty()
                                     ? "run `cobeq generate` without --check"
                                     : "if these changes are meant, run `cobeq generate --update`");
  }

  Counts count(const project::Skeleton& made) {
    const std::filesystem::path file = formats::suitePath(options_.source.out, made.suite.decision);
    suites_.push_back(project::rulesOfSuite(made.suite, made.inventory, file));
    Counts counts = countsOf(made, suites_.back());
    for (size_t at = 0; at < counts.size(); ++at) totals_[at].second += counts[at].second;
    const formats::ByClass<size_t> classes = countByClass(made.suite);
    for (const formats::FixtureClass one : formats::fixtureClasses) classes_[one] += classes[one];
    formats::Object summary = summaryOf(counts, classes);
    summary.insert(summary.begin(), {"decision", formats::text(made.suite.decision)});
    decisions_.push_back({std::move(summary)});
    return counts;
  }

  void report(const project::Loaded& loaded, const project::Skeleton& made,
              const std::string& ending) {
    const std::string& name = made.suite.decision;
    if (made.suite.fixtures.empty()) {
      const auto unreached = std::ranges::find(made.inventory.rules, RuleStatus::Unreached,
                                               &formats::InventoryRule::status);
      console_.diagnose(
          {Severity::Warning,
           {loaded.request.source().string()},
           name + " has no fixture" +
               (unreached == made.inventory.rules.end() ? "" : ": " + unreached->reason.text)});
    }
    const std::string description = describe(made, count(made));
    outcome_.text += fmt::format("{}  {}\n", description, ending);
    upToDateText_ += fmt::format("{}  {}\n", description, upToDate);
  }

  const GenerateOptions& options_;
  const Console& console_;
  int64_t programs_ = 0;
  int64_t failed_ = 0;
  Counts totals_ = countsOf({}, {});
  formats::ByClass<size_t> classes_;
  formats::List decisions_;
  std::vector<project::SuiteRules> suites_;
  formats::List changes_;
  formats::List sourceChanges_;
  std::map<std::string, std::filesystem::path> sources_;
  Outcome outcome_;
  std::string upToDateText_;
};

}  // namespace

Generated generate(std::span<const project::Request> requests, const GenerateOptions& options,
                   const Console& console) {
  Generation generation(options, console);
  for (const project::Request& request : requests) {
    for (const project::Attempt& attempt :
         load(request, {.otherDialect = true, .idsFrom = options.source.out}))
      generation.add(attempt);
  }
  return generation.finish();
}

void countRulesOnce(Outcome& outcome, std::span<const project::SuiteRules> suites) {
  const std::vector<std::vector<bool>> counts =
      project::countOnce(mapped(suites, [](const project::SuiteRules& one) { return &one; }));
  const auto recount = [](formats::Object& summary, const Counts& own, size_t elsewhere) {
    for (const auto& [key, count] : own) memberOfSummary(summary, key) = formats::number(count);
    if (elsewhere != 0) memberOfSummary(summary, "countedElsewhere") = formats::asValue(elsewhere);
  };
  auto& decisions = std::get<formats::List>(memberOfSummary(outcome.summary, "decisions").data);
  Counts totals = countsOfRules({});
  size_t elsewhere = 0;
  for (size_t at = 0; at < decisions.size(); ++at) {
    std::vector<project::SuiteRules::Rule> rules;
    for (size_t rule = 0; rule < counts.at(at).size(); ++rule) {
      if (counts[at][rule]) rules.push_back(suites[at].rules[rule]);
    }
    const Counts own = countsOfRules(rules);
    recount(std::get<formats::Object>(decisions[at].data), own, counts[at].size() - rules.size());
    for (size_t key = 0; key < own.size(); ++key) totals[key].second += own[key].second;
    elsewhere += counts[at].size() - rules.size();
  }
  recount(outcome.summary, totals, elsewhere);
  if (elsewhere == 0) return;
  outcome.text += fmt::format(
      "In all: {}\n  each counts once; the suites have {} more, of callees and shared paragraphs\n",
      describeRules(totals), elsewhere);
}

}  // namespace cobeq::commands

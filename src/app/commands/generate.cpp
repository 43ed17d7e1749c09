#include "cobeq/app/commands/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/base/parallel.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/report/render.hpp"
#include "deriving.hpp"
#include "regenerate.hpp"

namespace cobeq::commands {
namespace {

using formats::RuleStatus;

constexpr const char* upToDate = "the suite is up to date";

/// The keys of the summary, in its order.
using Counts = std::vector<std::pair<std::string, int64_t>>;

Counts countsOf(const Skeleton& made) {
  const formats::Inventory& inventory = made.inventory;
  const auto rules = [&](RuleStatus status) {
    return std::ranges::count(inventory.rules, status, &formats::InventoryRule::status);
  };
  const auto isCoveredAndTechnical = [](const formats::InventoryRule& rule) {
    return rule.isTechnical && rule.status == RuleStatus::Covered;
  };
  return {
      {"rules", inventory.rules.size()},
      {"covered", rules(RuleStatus::Covered)},
      {"unreachable", rules(RuleStatus::Unreachable)},
      {"unreachableForValidData",
       std::ranges::count(inventory.rules, true, &formats::InventoryRule::needsValidData)},
      {"unreached", rules(RuleStatus::Unreached)},
      {"technical",
       std::ranges::count(inventory.rules, true, &formats::InventoryRule::isTechnical)},
      {"technicalCovered", std::ranges::count_if(inventory.rules, isCoveredAndTechnical)},
      {"boundaries", inventory.boundaries.size()},
      {"boundariesExercised", std::ranges::count_if(inventory.boundaries, formats::isExercised)},
      {"fixtures", made.suite.fixtures.size()},
      {"platformSensitive", std::ranges::count_if(made.suite.fixtures,
                                                  [](const formats::Fixture& fixture) {
                                                    return fixture.platform.has_value();
                                                  })},
      {"findings", inventory.findings.size()}};
}

formats::Object summaryOf(const Counts& counts) {
  formats::Object summary;
  for (const auto& [key, count] : counts) summary.emplace_back(key, formats::number(count));
  return summary;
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

std::string describe(const Skeleton& made, const Counts& list) {
  const std::map<std::string, int64_t> counts(list.begin(), list.end());
  std::string text = fmt::format(
      "{}: {} {}, {} covered, {}, {} unreached; {} of {} boundaries; {} fixtures",
      made.suite.decision, counts.at("rules"), counts.at("rules") == 1 ? "rule" : "rules",
      counts.at("covered"),
      report::unreachableInWords(counts.at("unreachable"), counts.at("unreachableForValidData")),
      counts.at("unreached"), counts.at("boundariesExercised"), counts.at("boundaries"),
      counts.at("fixtures"));
  if (const int64_t sensitive = counts.at("platformSensitive"); sensitive > 0)
    text += fmt::format(", {} platform-sensitive", sensitive);
  if (const int64_t technical = counts.at("technical"); technical > 0) {
    text += fmt::format("\n  covered: {} of {} business rules, {} of {} technical ones",
                        counts.at("covered") - counts.at("technicalCovered"),
                        counts.at("rules") - technical, counts.at("technicalCovered"), technical);
  }
  std::vector<std::pair<std::string, std::string>> lines;
  for (const formats::InventoryRule& rule : made.inventory.rules) {
    if (rule.status == RuleStatus::Unreached)
      lines.emplace_back("unreached", fmt::format("{}: {}", rule.id, rule.reason));
  }
  for (const formats::Finding& finding : made.inventory.findings) {
    lines.emplace_back(finding.kind,
                       fmt::format("{}:{}: {}", finding.file, finding.line, finding.text));
  }
  return fmt::format("{}\n{}", text, listFew(lines));
}

/// The decisions on rules whose COBOL is no longer what was decided on.
std::string describeStale(const formats::Ledger& ledger, const Skeleton& made) {
  std::string text;
  for (const formats::EntryStanding& one : formats::historyOf(ledger, made.suite, made.inventory)) {
    if (one.staleRules.empty()) continue;
    text += fmt::format("  entry {} of the ledger is stale, since {}: {}\n", one.entry.number,
                        one.why.substr(0, one.why.rfind(" since")), formats::summaryOf(one.entry));
  }
  return text;
}

class Generation {
 public:
  Generation(const GenerateOptions& options, const Console& console)
      : options_(options), console_(console) {}

  void add(const Attempt& attempt) {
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
    outcome_.summary = summaryOf(totals_);
    outcome_.summary.emplace_back("decisions", formats::Value{std::move(decisions_)});
    outcome_.summary.emplace_back("changes", formats::Value{formats::List()});
    Generated made;
    if (outcome_.status == ExitStatus::Holds)
      made.whenUpToDate = {.summary = outcome_.summary, .text = std::move(upToDateText_)};
    outcome_.summary.back().second = {std::move(changes_)};
    made.outcome = std::move(outcome_);
    return made;
  }

 private:
  void generateOne(const Loaded& loaded) {
    const std::string& name = loaded.decision.name;
    const auto [namesake, isFirst] = sources_.emplace(name, loaded.request.source());
    if (!isFirst) {
      throw InputError(
          {loaded.request.source().string()},
          fmt::format("{} is also the name of the decision in {}", name, namesake->second.string()),
          "give each a name of its own in cobeq.toml, or generate them into different folders");
    }
    const std::filesystem::path suiteFile = formats::suitePath(options_.source.out, name);
    std::optional<LedgerLock> lock;
    if (!options_.check && std::filesystem::exists(formats::ledgerPath(suiteFile)))
      lock.emplace(suiteFile);
    Work work = prepare(loaded, suiteFile);
    // Only a search shows which of an earlier model's proofs still stand.
    if (work.isUpgrade) search(work);
    if (work.parting.empty() && work.changes.empty() && (options_.check || !work.isUpgrade)) {
      report(loaded, work.earlier, upToDate);
    } else if (options_.check) {
      refuse(work,
             "has parted from its source: " +
                 (work.parting.empty() ? "its fixtures are not the program's" : work.parting));
    } else {
      complete(work, suiteFile);
    }
  }

  /// All that is known before any search.
  struct Work {
    formats::Ledger ledger;
    Skeleton earlier;  ///< Without a suite, empty.
    bool isFirst = true;
    bool isUpgrade = false;  ///< An earlier model generated `earlier`.
    Decided decided;         ///< With the entries that `earlier` has taken in.
    Searching searching;
    Skeleton made;
    std::vector<formats::Fixture> kept;
    std::vector<Change> changes;
    std::string parting;  ///< What else than `changes` keeps `earlier` from being up to date.
  };

  Work prepare(const Loaded& loaded, const std::filesystem::path& suiteFile) {
    Work work{
        .ledger = formats::readLedger(formats::ledgerPath(suiteFile)),
        .isFirst = !std::filesystem::exists(suiteFile),
        .searching = {loaded.request.wanted, threadCount(options_.source.jobs), console_.progress}};
    if (options_.effort) work.searching.configuration.settings.effort = options_.effort;
    if (!work.isFirst) work.earlier = readEarlier(suiteFile);
    if (!work.earlier.inventory.rules.empty())
      keepFullEffort(work.earlier.inventory, work.searching);
    const formats::Suite& was = work.earlier.suite;
    work.isUpgrade = formats::isOfEarlierModel(was);
    formats::requireHead(work.ledger, was, suiteFile);
    work.decided =
        applyLedger(loaded, {work.ledger.begin(), work.ledger.begin() + was.ledger.entries},
                    work.earlier.inventory);
    work.made = skeletonOf(work.decided, options_.source.out);
    formats::Suite& now = work.made.suite;
    for (std::string& warning : formats::warningsOfTolerances(now)) {
      console_.diagnose(
          {Severity::Warning, {loaded.request.configuration.string()}, std::move(warning)});
    }
    now.origin.searchHash = searchHashOf(loaded.decision, work.searching.configuration);
    work.changes = changesOf(work.earlier, now, work.decided);
    work.searching.isSettled = work.changes.empty() && !options_.fresh && !work.isUpgrade &&
                               was.origin.searchHash == now.origin.searchHash &&
                               was.normalisations == now.normalisations &&
                               work.earlier.inventory.sourceHash == was.origin.sourceHash;
    for (const formats::Fixture& fixture : was.fixtures)
      work.kept.push_back(inPresentKeys(fixture, was, now));
    if (options_.fresh) dropGenerated(work.kept, work.changes);
    const size_t carried = work.kept.size();
    if (options_.add) addOwnInputs(*options_.add, work.decided.model().decision, work.kept);
    work.parting = work.isFirst                 ? "there is no suite yet"
                   : work.kept.size() > carried ? "there are inputs to add"
                   : work.ledger.size() > was.ledger.entries
                       ? "it has not taken in the ledger's last entries"
                       : partingOf(work.earlier, work.made);
    return work;
  }

  void search(Work& work) const {
    const Skeleton& earlier = work.earlier;
    solve(work.decided, earlier, work.kept, work.searching, work.made);
    addDropped(earlier.suite, work.made.suite, work.changes);
    if (work.isUpgrade && earlier.inventory.sourceHash == work.made.suite.origin.sourceHash)
      addWithdrawnProofs(earlier.inventory, work.made.inventory, work.changes);
  }

  void complete(Work& work, const std::filesystem::path& suiteFile) {
    const std::filesystem::path& out = options_.source.out;
    Skeleton& made = work.made;
    std::set<std::string> carried;
    for (const formats::Fixture& fixture : work.earlier.suite.fixtures) {
      if (!options_.fresh || fixture.isOwn) carried.insert(fixture.id);
    }
    if (work.isUpgrade) {
      if (work.parting.empty()) work.parting = "an earlier cobeq generated it";
    } else if (work.changes.empty() && !options_.add && partingOf(work.earlier, made).empty()) {
      made = work.earlier;
    } else if (work.changes.empty() || options_.update) {
      search(work);
    }
    if (!work.changes.empty() && !options_.update)
      return refuse(
          work, work.isUpgrade
                    ? "is left as it was, since this cobeq corrects expected values or proofs in it"
                    : "is left as it was, since expected values would change or be dropped");
    catchUp(work.decided.legacy, work.ledger, out, work.searching, made);
    writeBoth(suiteFile, made);
    report(
        work.decided.legacy, made,
        fmt::format("wrote {} and {}", suiteFile.lexically_normal().string(),
                    formats::inventoryPath(out, made.suite.decision).lexically_normal().string()));
    if (!work.isFirst) {
      const size_t kept = std::ranges::count_if(
          made.suite.fixtures,
          [&](const formats::Fixture& one) { return carried.contains(one.id); });
      outcome_.text += fmt::format(
          "  {}kept {} of {} fixtures, and added {}\n{}",
          work.parting.empty() ? "" : work.parting + ": ", kept, work.earlier.suite.fixtures.size(),
          made.suite.fixtures.size() - kept, list(work.earlier, work.changes));
    }
    outcome_.text += describeStale(work.ledger, made);
  }

  std::string list(const Skeleton& earlier, const std::vector<Change>& changes) {
    for (const Change& change : changes) {
      changes_.push_back({formats::Members()
                              .add("decision", earlier.suite.decision)
                              .add("rule", change.rule)
                              .add("fixture", change.fixture)
                              .add("change", change.text)
                              .take()});
    }
    return describe(changes, earlier.inventory);
  }

  void refuse(const Work& work, const std::string& why) {
    outcome_.status = ExitStatus::Differs;
    count(work.isFirst ? work.made : work.earlier);
    outcome_.text += fmt::format(
        "{} {}\n{}{}  {}\n", work.made.suite.decision, why, list(work.earlier, work.changes),
        describeStale(work.ledger, work.made),
        work.changes.empty() ? "run `cobeq generate` without --check"
                             : "if these changes are meant, run `cobeq generate --update`");
  }

  Counts count(const Skeleton& made) {
    Counts counts = countsOf(made);
    for (size_t at = 0; at < counts.size(); ++at) totals_[at].second += counts[at].second;
    formats::Object summary = summaryOf(counts);
    summary.insert(summary.begin(), {"decision", formats::text(made.suite.decision)});
    decisions_.push_back({std::move(summary)});
    return counts;
  }

  void report(const Loaded& loaded, const Skeleton& made, const std::string& ending) {
    const std::string& name = made.suite.decision;
    if (made.suite.fixtures.empty()) {
      const auto unreached = std::ranges::find(made.inventory.rules, RuleStatus::Unreached,
                                               &formats::InventoryRule::status);
      console_.diagnose(
          {Severity::Warning,
           {loaded.request.source().string()},
           name + " has no fixture" +
               (unreached == made.inventory.rules.end() ? "" : ": " + unreached->reason)});
    }
    const std::string description = describe(made, count(made));
    outcome_.text += fmt::format("{}  {}\n", description, ending);
    upToDateText_ += fmt::format("{}  {}\n", description, upToDate);
  }

  const GenerateOptions& options_;
  const Console& console_;
  int64_t programs_ = 0;
  int64_t failed_ = 0;
  Counts totals_ = countsOf({});
  formats::List decisions_;
  formats::List changes_;
  std::map<std::string, std::filesystem::path> sources_;
  Outcome outcome_;
  std::string upToDateText_;
};

}  // namespace

Generated generate(std::span<const Request> requests, const GenerateOptions& options,
                   const Console& console) {
  Generation generation(options, console);
  for (const Request& request : requests) {
    for (const Attempt& attempt : load(request, {.twin = true, .idsFrom = options.source.out}))
      generation.add(attempt);
  }
  return generation.finish();
}

}  // namespace cobeq::commands

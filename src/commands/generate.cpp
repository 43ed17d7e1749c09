#include "cobeq/commands/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/parallel.hpp"
#include "cobeq/generate/generate.hpp"
#include "cobeq/suite/origin.hpp"
#include "cobeq/suite/terms.hpp"

namespace cobeq::commands {
namespace {

using suite::RuleStatus;

/// The keys of the summary, in its order.
using Counts = std::vector<std::pair<std::string, int64_t>>;

Counts countsOf(const Skeleton& made) {
  const suite::Inventory& inventory = made.inventory;
  const auto rules = [&](RuleStatus status) {
    return std::ranges::count(inventory.rules, status, &suite::InventoryRule::status);
  };
  const auto isCoveredAndTechnical = [](const suite::InventoryRule& rule) {
    return rule.isTechnical && rule.status == RuleStatus::Covered;
  };
  return {{"rules", inventory.rules.size()},
          {"covered", rules(RuleStatus::Covered)},
          {"unreachable", rules(RuleStatus::Unreachable)},
          {"unreached", rules(RuleStatus::Unreached)},
          {"technical", std::ranges::count(inventory.rules, true, &suite::InventoryRule::isTechnical)},
          {"technicalCovered", std::ranges::count_if(inventory.rules, isCoveredAndTechnical)},
          {"boundaries", inventory.boundaries.size()},
          {"boundariesExercised", std::ranges::count_if(inventory.boundaries, suite::isExercised)},
          {"fixtures", made.suite.fixtures.size()},
          {"platformSensitive", std::ranges::count_if(made.suite.fixtures,
                                                      [](const suite::Fixture& fixture) {
                                                        return fixture.platform.has_value();
                                                      })},
          {"findings", inventory.findings.size()}};
}

suite::Object summaryOf(const Counts& counts) {
  suite::Object summary;
  for (const auto& [key, count] : counts) summary.emplace_back(key, suite::number(count));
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

std::string describe(const Skeleton& made, const Counts& list, const std::filesystem::path& out) {
  const std::map<std::string, int64_t> counts(list.begin(), list.end());
  std::string text = fmt::format(
      "{}: {} {}, {} covered, {} unreachable, {} unreached; {} of {} boundaries; {} fixtures",
      made.suite.decision, counts.at("rules"), counts.at("rules") == 1 ? "rule" : "rules",
      counts.at("covered"), counts.at("unreachable"), counts.at("unreached"),
      counts.at("boundariesExercised"), counts.at("boundaries"), counts.at("fixtures"));
  if (const int64_t sensitive = counts.at("platformSensitive"); sensitive > 0)
    text += fmt::format(", {} platform-sensitive", sensitive);
  if (const int64_t technical = counts.at("technical"); technical > 0) {
    text += fmt::format("\n  covered: {} of {} business rules, {} of {} technical ones",
                        counts.at("covered") - counts.at("technicalCovered"),
                        counts.at("rules") - technical, counts.at("technicalCovered"), technical);
  }
  std::vector<std::pair<std::string, std::string>> lines;
  for (const suite::InventoryRule& rule : made.inventory.rules) {
    if (rule.status == RuleStatus::Unreached)
      lines.emplace_back("unreached", fmt::format("{}: {}", rule.id, rule.reason));
  }
  for (const suite::Finding& finding : made.inventory.findings) {
    lines.emplace_back(finding.kind,
                       fmt::format("{}:{}: {}", finding.file, finding.line, finding.text));
  }
  return fmt::format("{}\n{}  wrote {} and {}\n", text, listFew(lines),
                     suite::suitePath(out, made.suite.decision).lexically_normal().string(),
                     suite::inventoryPath(out, made.suite.decision).lexically_normal().string());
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

  Outcome finish() {
    if (programs_ == 0) throw nothingFound(options_.source);
    totals_.insert(totals_.begin(), {{"programs", programs_}, {"failed", failed_}});
    outcome_.status = failed_ > 0 ? ExitStatus::BadInput : ExitStatus::Holds;
    outcome_.summary = summaryOf(totals_);
    outcome_.summary.emplace_back("decisions", suite::Value{std::move(decisions_)});
    if (programs_ > 1) outcome_.text += fmt::format("{} programs, {} failed\n", programs_, failed_);
    return std::move(outcome_);
  }

 private:
  void generateOne(const Loaded& loaded) {
    const std::filesystem::path& out = options_.source.out;
    const std::string& name = loaded.decision.name;
    const auto [earlier, isNew] = sources_.emplace(name, loaded.request.source());
    if (!isNew) {
      throw InputError(
          {loaded.request.source().string()},
          fmt::format("{} is also the name of the decision in {}", name, earlier->second.string()),
          "give each a name of its own in cobeq.toml, or generate them into different folders");
    }
    suite::DecisionConfiguration configuration = loaded.request.wanted;
    if (options_.effort) configuration.settings.effort = options_.effort;
    Skeleton made = skeletonOf(loaded, out);
    for (std::string& warning : suite::warningsOfTolerances(made.suite)) {
      console_.diagnose(
          {Severity::Warning, {loaded.request.configuration.string()}, std::move(warning)});
    }
    generate::generate({loaded.decision, loaded.twin ? &*loaded.twin : nullptr, configuration,
                        threadCount(options_.source.jobs), console_.progress},
                       made.suite, made.inventory);
    suite::writeSuite(suite::suitePath(out, name), made.suite);
    suite::writeInventory(suite::inventoryPath(out, name), made.inventory);

    if (made.suite.fixtures.empty()) {
      const auto unreached = std::ranges::find(made.inventory.rules, RuleStatus::Unreached,
                                               &suite::InventoryRule::status);
      console_.diagnose(
          {Severity::Warning,
           {loaded.request.source().string()},
           name + " has no fixture" +
               (unreached == made.inventory.rules.end() ? "" : ": " + unreached->reason)});
    }
    const Counts counts = countsOf(made);
    for (size_t at = 0; at < counts.size(); ++at) totals_[at].second += counts[at].second;
    suite::Object summary = summaryOf(counts);
    summary.insert(summary.begin(), {"decision", suite::text(name)});
    decisions_.push_back({std::move(summary)});
    outcome_.text += describe(made, counts, out);
  }

  const GenerateOptions& options_;
  const Console& console_;
  int64_t programs_ = 0;
  int64_t failed_ = 0;
  Counts totals_ = countsOf({});
  suite::List decisions_;
  std::map<std::string, std::filesystem::path> sources_;
  Outcome outcome_;
};

}  // namespace

Outcome generate(const GenerateOptions& options, const Console& console) {
  Generation generation(options, console);
  for (const Request& request : findRequests(options.source)) {
    for (const Attempt& attempt : load(request, {.twin = true, .idsFrom = options.source.out}))
      generation.add(attempt);
  }
  return generation.finish();
}

}  // namespace cobeq::commands

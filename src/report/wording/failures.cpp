#include "cobeq/report/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/project/source_lines.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/mappings.hpp"
#include "cobeq/target/symptoms.hpp"
#include "wording/page.hpp"
#include "wording/plain_words.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::Cause;

/// One mistake can fail hundreds of fixtures. The evidence file has them all.
constexpr size_t mostGroupsInFull = 4;
constexpr size_t mostGroupsNamed = 20;
constexpr size_t mostFixturesNamed = 8;
constexpr size_t mostInputsShown = 48;
constexpr size_t mostEntriesShown = 8;
constexpr size_t mostClausesShown = 8;
constexpr size_t mostDifferencesShown = 12;

/// Each record or reply by itself, since a line of them all would be cut before what matters.
void addEntries(const std::string& path, const formats::Value& value,
                std::vector<std::string>& lines) {
  const auto* list = value.as<formats::List>();
  if (const auto* members = value.as<formats::Object>(); members && !members->empty()) {
    for (const auto& [key, member] : *members)
      addEntries(fmt::format("{}.{}", path, key), member, lines);
  } else if (list && !list->empty()) {
    for (size_t at = 0; at < list->size(); ++at)
      lines.push_back(fmt::format("{}[{}] = {}", path, at, toJsonLine((*list)[at])));
  } else {
    lines.push_back(path + " = " + toJsonLine(value));
  }
}

class Account {
 public:
  Account(const formats::Suite& suite, const formats::Inventory& inventory, LineFinder findLine,
          bool isOfTarget)
      : suite_(suite),
        isOfTarget_(isOfTarget),
        findLine_(std::move(findLine)),
        words_(suite, inventory),
        rules_(formats::indexById(inventory.rules)) {}

  std::string ofCauses(std::span<const Cause> causes, std::string_view noun) {
    size_t groups = 0;
    for (const Cause& cause : causes) {
      groups += cause.isTested ? 0 : 1;
      if (!cause.isTested && groups > mostGroupsNamed) continue;
      page_.prose(0, fmt::format("{} {}: ", suite_.decision, cause.id),
                  fmt::format("{} ({})", headlineOf(cause), counted(cause.count, noun)));
      if (cause.isTested || groups <= mostGroupsInFull) {
        condition(cause);
        example(cause);
      } else if (!cause.differences.empty()) {
        page_.line(4, target::describe(cause.differences.front()));
      }
      place(cause);
      page_.blank();
    }
    if (groups > mostGroupsNamed) {
      page_.line(0, "and " + counted(groups - mostGroupsNamed, "more group"));
      page_.blank();
    }
    return page_.take();
  }

  /// `cause` may be null.
  std::string ofFixture(const target::Failure& failure, const Cause* cause) {
    const formats::Fixture& fixture = *failure.fixture;
    const formats::InventoryRule* own = ruleOf(fixture.rule);
    isWhole_ = true;
    page_.line(0, fmt::format("{} fixture {} failed{}{}", suite_.decision, fixture.id,
                              fixture.rule.empty() ? "" : ", of rule " + fixture.rule,
                              own ? " (" + placeOf(own->file, own->lines) + ")" : ""));
    rule(fixture.rule);
    page_.blank();
    page_.prose(2, fixture.id + ": ",
                fixture.why.empty() ? "rule " + fixture.rule : words_.condition(fixture.why));
    Cause shown = target::causeShownBy(fixture, *failure.result, suite_);
    if (cause != nullptr && shown.hint.empty()) shown.hint = cause->hint;
    example(shown);
    if (cause != nullptr)
      page_.prose(4, fmt::format("cause {}: ", cause->id),
                  "it differs when " + join(cause->when, ", and "));
    return page_.take();
  }

 private:
  const formats::InventoryRule* ruleOf(std::string_view id) const {
    const auto found = rules_.find(id);
    return found == rules_.end() ? nullptr : found->second;
  }

  void condition(const Cause& cause) {
    for (size_t at = 0; at < cause.when.size(); ++at)
      page_.prose(2, at == 0 ? "when " : "and  ", cause.when[at]);
    if (cause.tried != 0)
      page_.line(2, fmt::format("it differed on {} of {} that were tried there", cause.differed,
                                counted(cause.tried, "input")));
    if (!cause.isTested && !cause.fixtures.empty())
      page_.line(2, "such as fixture " + cause.fixtures.front());
  }

  void place(const Cause& cause) {
    std::vector<std::string> rules;
    for (const std::string& id : cause.rules) {
      const formats::InventoryRule* rule = ruleOf(id);
      rules.push_back(rule == nullptr || rule->lines.empty()
                          ? id
                          : fmt::format("{} ({})", id, placeOf(rule->file, rule->lines.front())));
    }
    page_.list(2,
               cause.isTested             ? "it lies in "
               : cause.provenance.empty() ? "it fires "
                                          : "set by ",
               rules, 4);
    page_.list(2, "fixtures ", cause.fixtures, mostFixturesNamed);
  }

  void rule(std::string_view id) {
    const formats::InventoryRule* rule = ruleOf(id);
    if (rule == nullptr) return;
    // The last tests are the rule's own, and the first are shared by much of the program.
    const size_t skipped = rule->when.size() - std::min(rule->when.size(), mostClausesShown);
    if (skipped != 0) page_.line(2, "when " + counted(skipped, "earlier test") + " lead here");
    for (size_t i = skipped; i < rule->when.size(); ++i) {
      page_.prose(2, i == 0 ? "when " : "and  ", words_.condition(rule->when[i]));
    }
    for (size_t i = 0; i < rule->then.size() && i < mostClausesShown; ++i) {
      page_.prose(2, i == 0 ? "then " : "     ", words_.action(rule->then[i]));
    }
    if (rule->then.empty()) page_.line(2, "then nothing is done");
    if (rule->then.size() > mostClausesShown) {
      page_.line(7, "and " + counted(rule->then.size() - mostClausesShown, "more statement"));
    }
  }

  /// Of a wide interface, the inputs that the explanation names come first.
  void inputs(const formats::Object& all, std::string_view label, const std::string& named) {
    formats::Object given;
    std::vector<std::string> entries;
    for (const auto& member : all) {
      if (member.first.starts_with('$')) {
        addEntries(member.first, member.second, entries);
      } else {
        given.push_back(member);
      }
    }
    if (!isWhole_ && given.size() > mostInputsShown) {
      const std::set<std::string> keys = keysNamedIn(named, suite_);
      std::stable_partition(given.begin(), given.end(),
                            [&](const auto& member) { return keys.contains(member.first); });
    }
    page_.list(4, label, assignments(given), isWhole_ ? SIZE_MAX : mostInputsShown);
    const size_t shown = isWhole_ ? entries.size() : std::min(entries.size(), mostEntriesShown);
    for (size_t at = 0; at < shown; ++at)
      page_.prose(4, at == 0 && given.empty() ? label : "      ", entries[at], ", ");
    if (shown < entries.size()) page_.line(10, fmt::format("and {} more", entries.size() - shown));
    if (isOfTarget_ && !isWhole_ && (shown < entries.size() || given.size() > mostInputsShown))
      page_.line(10, "(--json has them all)");
  }

  void example(const Cause& cause) {
    std::vector<std::string> steps;
    for (const formats::Provenance& provenance : cause.provenance)
      steps.insert(steps.end(), provenance.steps.begin(), provenance.steps.end());
    const std::string named =
        join(steps, " ") + join(cause.when, " ") + join(assignments(cause.matters), " ");
    page_.prose(4, "class ",
                formats::classInWords(
                    {.fixtureClass = cause.fixtureClass, .classReason = cause.classReason}));
    inputs(cause.after, "after ", named);
    inputs(cause.given, "given ", named);
    page_.list(4, "what matters is ", assignments(cause.matters));
    std::vector<std::string> faults =
        faultsOf({.cause = cause.fault, .differences = cause.differences});
    cutAfter(isWhole_ ? SIZE_MAX : mostDifferencesShown, faults);
    for (const std::string& fault : faults) page_.line(4, fault);
    if (!cause.fault.empty() || std::ranges::count(cause.outputs, "$error") > 0)
      page_.list(4, "expected ", assignments(cause.expect), mostDifferencesShown);
    page_.prose(4, "it passes with ", join(assignments(cause.passesWith), ", or with "));
    responsePaths(cause);
    if (isOfTarget_) mappedValues(cause);
    for (const formats::DecidingTest& test : cause.tests) {
      page_.prose(4, "the COBOL tests ",
                  fmt::format("{} at {}, which is {} here", test.text,
                              placeOf(test.file, test.line), test.holds));
    }
    std::set<std::string_view> shown;
    for (const formats::Provenance& provenance : cause.provenance) origin(provenance, shown);
    page_.list(4, "in the COBOL, ", words_.legend(steps));
    for (const std::string& reason : cause.restsOn) page_.prose(4, "platform-sensitive: ", reason);
    page_.prose(4, "checked: ", cause.check);
    if (isOfTarget_) page_.prose(4, "hint: ", cause.hint);
  }

  void responsePaths(const Cause& cause) {
    for (const auto& [key, path] : suite_.paths.response) {
      const auto& all = cause.differences;
      const auto found = std::ranges::find(all, key, &formats::Difference::key);
      if (found != all.end() && !found->actual)
        page_.line(4, fmt::format("over HTTP, {} is read from {}", key, path));
    }
  }

  /// The differences are in the COBOL's values, and the service knows only its own.
  void mappedValues(const Cause& cause) {
    const target::Mappings mappings(suite_);
    formats::Object strays;
    for (const target::MappedValue& one : mappings.valuesIn(cause.given)) {
      if (one.isStray && one.value) strays.emplace_back(one.key->key, *one.value);
    }
    page_.list(4, "outside its mapping, the service got ", assignments(strays), mostEntriesShown);
    const auto differs = [&](const formats::FieldRecord& field) {
      const auto& all = cause.differences;
      return std::ranges::count(all, field.key, &formats::Difference::key) != 0;
    };
    formats::Object wanted;
    for (const target::MappedValue& one : mappings.valuesIn(cause.expect)) {
      if (one.key->form && std::ranges::any_of(one.key->fields, differs))
        wanted.emplace_back(one.key->key, one.value.value_or(formats::Value()));
    }
    page_.list(4, "a service must answer ", assignments(wanted), mostEntriesShown);
  }

  /// `shown` has the steps that an earlier value of the fixture has in common with this one.
  void origin(const formats::Provenance& provenance, std::set<std::string_view>& shown) {
    const auto isShown = [&](const std::string& step) { return shown.contains(step); };
    if (!isWhole_ && std::ranges::any_of(provenance.steps, isShown)) {
      page_.line(4, provenance.key + " rests on some of the same steps");
      return;
    }
    page_.line(4, fmt::format("{} comes from {}{}", provenance.key,
                              provenance.rule.empty() ? "" : "rule " + provenance.rule + " at ",
                              placeOf(provenance.file, provenance.lines)));
    std::vector<std::string> sources;
    size_t margin = SIZE_MAX;
    for (const uint32_t number : provenance.lines) {
      sources.push_back(findLine_(provenance.file, number));
      margin = std::min(margin, sources.back().find_first_not_of(' '));
    }
    for (size_t at = 0; at < sources.size(); ++at) {
      if (sources[at].size() <= margin) continue;
      page_.line(4, fmt::format("{:>6} | {}", provenance.lines[at], sources[at].substr(margin)));
    }
    for (const std::string& step : provenance.steps) {
      const auto saysIt = [&](const std::string& source) {
        return source.find(step) != std::string::npos;
      };
      if (!shown.insert(step).second || std::ranges::any_of(sources, saysIt)) continue;
      page_.prose(6, "> ", step, ", ");
    }
  }

  const formats::Suite& suite_;
  bool isOfTarget_;  ///< The legacy program does not make a rewrite's mistakes.
  bool isWhole_ = false;
  LineFinder findLine_;
  PlainWords words_;
  std::map<std::string_view, const formats::InventoryRule*> rules_;
  Page page_;
};

LineFinder lineFinderOf(const project::LoadedSuite& loaded) {
  return [lines = std::make_shared<project::SourceLines>(loaded)](
             const std::string& file, uint32_t line) { return lines->find(file, line); };
}

}  // namespace

std::string explainCauses(const project::LoadedSuite& loaded, const formats::Inventory& inventory,
                          std::span<const Cause> causes, std::string_view noun) {
  return causes.empty()
             ? ""
             : Account(loaded.suite, inventory, lineFinderOf(loaded), true).ofCauses(causes, noun);
}

std::string explainFailures(const project::LoadedSuite& loaded, const formats::Evidence& evidence) {
  const std::vector<target::Failure> failures = target::failuresOf(loaded.suite, evidence);
  if (failures.empty()) return {};
  const formats::Inventory inventory =
      project::loadInventory(loaded).value_or(formats::Inventory());
  Account account(loaded.suite, inventory, lineFinderOf(loaded),
                  evidence.kind == formats::EvidenceKind::Run);
  if (failures.size() == 1) return account.ofFixture(failures.front(), nullptr) + "\n";
  std::vector<Cause> groups = target::groupFailures(failures, loaded.suite);
  target::rankCauses(groups, 'G');
  return account.ofCauses(groups, "fixture");
}

std::map<std::string, std::string> explainEachFailure(const project::LoadedSuite& loaded,
                                                      const formats::Evidence& evidence) {
  if (target::failuresOf(loaded.suite, evidence).empty()) return {};
  return explainEachFailure(loaded.suite,
                            project::loadInventory(loaded).value_or(formats::Inventory()), evidence,
                            lineFinderOf(loaded));
}

std::map<std::string, std::string> explainEachFailure(const formats::Suite& suite,
                                                      const formats::Inventory& inventory,
                                                      const formats::Evidence& evidence,
                                                      const LineFinder& findLine) {
  std::map<std::string_view, const Cause*> causes;
  for (const Cause& cause : evidence.causes) {
    for (const std::string& id : cause.fixtures) causes[id] = cause.isTested ? &cause : nullptr;
  }
  Account account(suite, inventory, findLine, evidence.kind == formats::EvidenceKind::Run);
  std::map<std::string, std::string> texts;
  for (const target::Failure& failure : target::failuresOf(suite, evidence))
    texts[failure.fixture->id] = account.ofFixture(failure, causes[failure.fixture->id]);
  return texts;
}

void putInSuiteKeys(const formats::Suite& suite, const formats::Inventory& inventory,
                    std::span<Cause> causes) {
  if (causes.empty()) return;
  const PlainWords words(suite, inventory);
  for (Cause& cause : causes) {
    for (std::string& condition : cause.when) condition = words.condition(condition);
    for (formats::DecidingTest& test : cause.tests) test.text = words.condition(test.text);
    if (cause.isTested) cause.hint = words.withKeys(cause.hint);
  }
}

formats::Inventory rulesInPlainWords(const formats::Suite& suite,
                                     const formats::Inventory& inventory) {
  const PlainWords words(suite, inventory);
  formats::Inventory plain{
      .decision = inventory.decision, .source = inventory.source, .rules = inventory.rules};
  for (formats::InventoryRule& rule : plain.rules) {
    for (std::string& test : rule.when) test = words.condition(test);
    for (std::string& statement : rule.then) statement = words.action(statement);
  }
  return plain;
}

}  // namespace cobeq::report

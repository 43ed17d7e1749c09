#include "cobeq/report/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/base/text.hpp"
#include "words.hpp"

namespace cobeq::report {
namespace {

/// One mistake can fail hundreds of fixtures. The evidence file has them all.
constexpr size_t mostRulesInFull = 20;
constexpr size_t mostFixturesInFull = 3;
constexpr size_t mostOriginsShown = 3;
constexpr size_t lineWidth = 100;

struct Failed {
  const suite::Fixture* fixture;
  const suite::FixtureResult* result;
};

class Account {
 public:
  explicit Account(const LineFinder& findLine) : findLine_(findLine) {}

  void rule(const std::string& decision, const std::string& id, const suite::InventoryRule* rule,
            const std::vector<Failed>& failures, size_t inFull) {
    line(0, fmt::format("{}{}{}: {} failed", decision, id.empty() ? "" : " rule " + id,
                        rule ? " (" + placeOf(rule->file, rule->lines) + ")" : "",
                        counted(failures.size(), "fixture")));
    if (rule != nullptr && inFull != 0) {
      for (const std::string& predicate : rule->when) {
        line(2, (&predicate == rule->when.data() ? "when " : "and  ") + predicate);
      }
      for (const std::string& action : rule->then) {
        line(2, (&action == rule->then.data() ? "then " : "     ") + action);
      }
    }
    std::vector<std::string> others;
    for (size_t i = 0; i < failures.size(); ++i) {
      if (i < inFull) {
        fixture(*failures[i].fixture, *failures[i].result);
      } else {
        others.push_back(failures[i].fixture->id);
      }
    }
    if (inFull != 0 && !others.empty()) text_ += '\n';
    if (!others.empty()) filled(2, inFull == 0 ? "" : "also ", others);
    text_ += '\n';
  }

  std::string take() { return std::move(text_); }

 private:
  /// Text from a source or a target must not be able to steer the terminal.
  void line(size_t indent, std::string words) {
    std::ranges::replace_if(
        words, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    text_.append(indent, ' ').append(trimTrailingSpaces(words)).push_back('\n');
  }

  void filled(size_t indent, std::string_view label, const std::vector<std::string>& items) {
    std::string words(label);
    for (const std::string& item : items) {
      if (words.size() > label.size() && indent + words.size() + item.size() >= lineWidth) {
        line(indent, std::exchange(words, std::string(label.size(), ' ')));
      }
      words += item + (&item == &items.back() ? "" : ", ");
    }
    line(indent, words);
  }

  void fixture(const suite::Fixture& fixture, const suite::FixtureResult& result) {
    text_ += '\n';
    line(2, fixture.id + (fixture.why.empty() ? "" : ": " + fixture.why));
    if (!fixture.given.empty()) filled(4, "given ", assignments(fixture.given));
    for (const std::string& fault : faultsOf(result)) line(4, fault);
    std::set<std::string_view> keys;
    for (const suite::Difference& difference : result.differences) {
      const std::string_view key = difference.key;
      keys.insert(key.starts_with('$') ? key.substr(0, key.find_first_of(".[")) : key);
    }
    size_t shown = 0;
    for (const suite::Provenance& provenance : fixture.provenance) {
      if (keys.contains(provenance.key) && shown++ < mostOriginsShown) origin(provenance);
    }
    if (fixture.platform) {
      for (const std::string& reason : fixture.platform->reasons) {
        line(4, "platform-sensitive: " + reason);
      }
    }
  }

  void origin(const suite::Provenance& provenance) {
    line(4, fmt::format("{} comes from {}{}", provenance.key,
                        provenance.rule.empty() ? "" : "rule " + provenance.rule + " at ",
                        placeOf(provenance.file, provenance.lines)));
    for (const uint32_t number : provenance.lines) {
      const std::string source = findLine_(provenance.file, number);
      if (!source.empty()) line(4, fmt::format("{:>6} | {}", number, source));
    }
    for (const std::string& step : provenance.steps) line(6, step);
  }

  const LineFinder& findLine_;
  std::string text_;
};

}  // namespace

std::string explainFailures(const suite::Suite& suite, std::span<const suite::InventoryRule> rules,
                            const suite::Evidence& evidence, const LineFinder& findLine) {
  std::map<std::string_view, const suite::FixtureResult*> failedResults;
  for (const suite::FixtureResult& result : evidence.results) {
    if (result.status == suite::Status::Failed) failedResults.emplace(result.id, &result);
  }
  std::vector<std::string> order;
  std::map<std::string_view, std::vector<Failed>> byRule;
  for (const suite::Fixture& fixture : suite.fixtures) {
    const auto result = failedResults.find(fixture.id);
    if (result == failedResults.end()) continue;
    if (!byRule.contains(fixture.rule)) order.push_back(fixture.rule);
    byRule[fixture.rule].push_back({&fixture, result->second});
  }
  std::map<std::string_view, const suite::InventoryRule*> ruleOfId;
  for (const suite::InventoryRule& rule : rules) ruleOfId.emplace(rule.id, &rule);
  Account account(findLine);
  for (size_t i = 0; i < order.size(); ++i) {
    account.rule(suite.decision, order[i], ruleOfId[order[i]], byRule[order[i]],
                 i < mostRulesInFull ? mostFixturesInFull : 0);
  }
  return account.take();
}

}  // namespace cobeq::report

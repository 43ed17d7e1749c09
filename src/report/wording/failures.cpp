#include "cobeq/report/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "assess/hints.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/project/source_lines.hpp"
#include "cobeq/target/mappings.hpp"
#include "wording/plain_words.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

/// One mistake can fail hundreds of fixtures. The evidence file has them all.
constexpr size_t mostSuspectsInFull = 4;
constexpr size_t mostSuspectsNamed = 20;
constexpr size_t mostFixturesNamed = 12;
constexpr size_t mostInputsShown = 24;
constexpr size_t mostEntriesShown = 6;
constexpr size_t mostClausesShown = 8;
constexpr size_t mostOriginsShown = 2;
constexpr size_t lineWidth = 100;

std::vector<Checked> checkedOf(const formats::Suite& suite, const formats::Evidence& evidence) {
  std::map<std::string_view, const formats::FixtureResult*> results;
  for (const formats::FixtureResult& result : evidence.results) {
    if (result.status != formats::Status::Skipped) results.emplace(result.id, &result);
  }
  std::vector<Checked> all;
  for (const formats::Fixture& fixture : suite.fixtures) {
    const auto result = results.find(fixture.id);
    if (result != results.end()) all.push_back({&fixture, result->second});
  }
  return all;
}

std::string idWithClass(const formats::Fixture& fixture) {
  if (fixture.fixtureClass == formats::FixtureClass::Ordinary) return fixture.id;
  return fmt::format("{} ({})", fixture.id, formats::nameOf(fixture.fixtureClass));
}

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

/// Lines of at most the terminal's width.
class Page {
 public:
  /// Text from a source or a target must not be able to steer the terminal.
  void line(size_t indent, std::string_view words) {
    text_.append(indent, ' ').append(trimTrailingSpaces(onOneLine(words))).push_back('\n');
  }

  void blank() { text_ += '\n'; }

  void list(size_t indent, std::string_view label, std::vector<std::string> items,
            size_t most = SIZE_MAX) {
    cutAfter(most, items);
    for (size_t i = 0; i + 1 < items.size(); ++i) items[i] += ",";
    filled(indent, label, items);
  }

  /// Broken only where `mark` ends.
  void prose(size_t indent, std::string_view label, std::string_view words,
             std::string_view mark = " ") {
    std::vector<std::string> pieces;
    while (!words.empty()) {
      const size_t size =
          std::min(std::min(words.find(mark), words.size()) + mark.size(), words.size());
      pieces.emplace_back(words.substr(0, size - (size == words.size() ? 0 : 1)));
      words.remove_prefix(size);
    }
    filled(indent, label, pieces);
  }

  std::string take() { return std::exchange(text_, {}); }

 private:
  void filled(size_t indent, std::string_view label, const std::vector<std::string>& pieces) {
    if (pieces.empty()) return;
    std::string words(label);
    for (const std::string& piece : pieces) {
      if (words.size() > label.size() && indent + words.size() + piece.size() > lineWidth) {
        line(indent, std::exchange(words, std::string(label.size(), ' ')));
      }
      words += piece + " ";
    }
    line(indent, words);
  }

  std::string text_;
};

class Account {
 public:
  Account(const formats::Suite& suite, const formats::Inventory& inventory,
          const formats::Evidence& evidence, const LineFinder& findLine)
      : suite_(suite),
        isOfTarget_(evidence.kind == formats::EvidenceKind::Run),
        findLine_(findLine),
        words_(suite, inventory),
        all_(checkedOf(suite, evidence)),
        hints_(suite, inventory, all_),
        suspects_(suspectsOf(all_, hints_)),
        rules_(formats::indexById(inventory.rules)) {}

  std::string together() {
    const bool isOneFixture = all_.size() == 1;
    size_t unnamed = 0;
    for (size_t i = 0; i < suspects_.size(); ++i) {
      const Suspect& suspect = suspects_[i];
      if (i >= mostSuspectsNamed && suspect.table.empty()) {
        ++unnamed;
        continue;
      }
      const size_t inFull = i >= mostSuspectsInFull ? 0 : suspects_.size() <= 2 ? 2 : 1;
      heading(suspect);
      if (inFull != 0) rule(suspect.rule);
      std::vector<std::string> others;
      for (const Checked& failure : suspect.failures) {
        if (&failure < suspect.failures.data() + std::min(inFull, suspect.failures.size())) {
          fixture(failure, isOneFixture);
        } else {
          others.push_back(idWithClass(*failure.fixture));
        }
      }
      if (inFull != 0 && !others.empty()) page_.blank();
      page_.list(2, inFull == 0 ? "" : "also ", others,
                 inFull == 0 ? mostFixturesNamed / 2 : mostFixturesNamed);
      if (inFull != 0 || i + 1 == suspects_.size()) page_.blank();
    }
    if (unnamed != 0) {
      page_.line(0, "and " + counted(unnamed, "more rule"));
      page_.blank();
    }
    return page_.take();
  }

  std::map<std::string, std::string> apart() {
    std::map<std::string, std::string> texts;
    for (const Suspect& suspect : suspects_) {
      for (const Checked& failure : suspect.failures) {
        heading(suspect);
        rule(suspect.rule);
        fixture(failure, true);
        texts[failure.fixture->id] = page_.take();
      }
    }
    return texts;
  }

 private:
  const formats::InventoryRule* ruleOf(std::string_view id) const {
    const auto found = rules_.find(id);
    return found == rules_.end() ? nullptr : found->second;
  }

  void heading(const Suspect& suspect) {
    if (!suspect.table.empty()) {
      page_.line(0, fmt::format("{} table {}: {} of {} for its rows failed", suite_.decision,
                                suspect.table, suspect.failures.size(),
                                counted(suspect.failures.size() + suspect.passes, "fixture")));
      return;
    }
    const std::string failed = counted(suspect.failures.size(), "fixture") + " failed";
    if (suspect.rule.empty()) {
      page_.line(0, fmt::format("{}: {}{}", suite_.decision, failed,
                                suspect.fault.empty() ? "" : ": " + suspect.fault));
      return;
    }
    const formats::InventoryRule* rule = ruleOf(suspect.rule);
    page_.line(
        0, fmt::format(
               "{} rule {}{}: {}{}", suite_.decision, suspect.rule,
               rule ? " (" + placeOf(rule->file, rule->lines) + ")" : "", failed,
               suspect.passes == 0 ? "" : fmt::format(", {} that fire it passed", suspect.passes)));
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
  void inputs(const Checked& failure, const std::vector<std::string>& steps, bool isWhole) {
    formats::Object given;
    std::vector<std::string> entries;
    for (const auto& member : failure.fixture->given) {
      if (member.first.starts_with('$')) {
        addEntries(member.first, member.second, entries);
      } else {
        given.push_back(member);
      }
    }
    if (!isWhole && given.size() > mostInputsShown) {
      std::string named = join(steps, " ") + failure.fixture->why;
      if (const auto* own = ruleOf(failure.fixture->rule)) named += join(own->when, " ");
      std::set<std::string_view> keys;
      for (const formats::FieldRecord& field : suite_.fields) {
        if (named.find(field.reference.substr(0, field.reference.find_first_of(" ("))) !=
            std::string::npos)
          keys.insert(field.key);
      }
      std::stable_partition(given.begin(), given.end(),
                            [&](const auto& member) { return keys.contains(member.first); });
    }
    page_.list(4, "given ", assignments(given), isWhole ? SIZE_MAX : mostInputsShown);
    const size_t shown = isWhole ? entries.size() : std::min(entries.size(), mostEntriesShown);
    for (size_t at = 0; at < shown; ++at)
      page_.prose(4, at == 0 && given.empty() ? "given " : "      ", entries[at], ", ");
    if (shown < entries.size()) page_.line(10, fmt::format("and {} more", entries.size() - shown));
    if (isOfTarget_ && !isWhole && (shown < entries.size() || given.size() > mostInputsShown))
      page_.line(10, fmt::format("(--fixture {} shows them all)", failure.fixture->id));
  }

  void fixture(const Checked& failure, bool isWhole) {
    const formats::Fixture& fixture = *failure.fixture;
    std::vector<const formats::Provenance*> origins;
    for (const formats::Provenance& provenance : fixture.provenance) {
      if (failure.differsIn(provenance)) origins.push_back(&provenance);
    }
    // Where a total differs with one of its parts, the part says more in fewer steps.
    std::ranges::stable_sort(origins, {}, [](const auto* one) { return one->steps.size(); });
    origins.resize(std::min(origins.size(), mostOriginsShown));
    std::vector<std::string> steps;
    for (const formats::Provenance* provenance : origins)
      steps.insert(steps.end(), provenance->steps.begin(), provenance->steps.end());
    page_.blank();
    page_.prose(2, fixture.id + ": ",
                fixture.why.empty() ? "rule " + fixture.rule : words_.condition(fixture.why));
    page_.prose(4, "class ", formats::classInWords(fixture));
    inputs(failure, steps, isWhole);
    for (const std::string& fault : faultsOf(*failure.result)) page_.line(4, fault);
    responsePaths(failure);
    if (isOfTarget_) mappedValues(failure);
    std::set<std::string_view> shown;
    for (const formats::Provenance* provenance : origins) origin(*provenance, shown, isWhole);
    page_.list(4, "in the COBOL, ", words_.legend(steps));
    if (fixture.platform) {
      for (const std::string& reason : fixture.platform->reasons)
        page_.prose(4, "platform-sensitive: ", reason);
    }
    if (const auto hint = isOfTarget_ ? hints_.of(failure) : std::nullopt)
      page_.prose(4, "hint: ", hint->text);
  }

  void responsePaths(const Checked& failure) {
    for (const auto& [key, path] : suite_.paths.response) {
      const auto& all = failure.result->differences;
      const auto found = std::ranges::find(all, key, &formats::Difference::key);
      if (found != all.end() && !found->actual)
        page_.line(4, fmt::format("over HTTP, {} is read from {}", key, path));
    }
  }

  /// The differences are in the COBOL's values, and the service knows only its own.
  void mappedValues(const Checked& failure) {
    const target::Mappings mappings(suite_);
    formats::Object strays;
    for (const target::MappedValue& one : mappings.valuesIn(failure.fixture->given)) {
      if (one.isStray && one.value) strays.emplace_back(one.key->key, *one.value);
    }
    page_.list(4, "outside its mapping, the service got ", assignments(strays), mostEntriesShown);
    const auto differs = [&](const formats::FieldRecord& field) {
      const auto& all = failure.result->differences;
      return std::ranges::count(all, field.key, &formats::Difference::key) != 0;
    };
    formats::Object wanted;
    for (const target::MappedValue& one : mappings.valuesIn(failure.fixture->expect)) {
      if (one.key->form && std::ranges::any_of(one.key->fields, differs))
        wanted.emplace_back(one.key->key, one.value.value_or(formats::Value()));
    }
    page_.list(4, "a service must answer ", assignments(wanted), mostEntriesShown);
  }

  /// `shown` has the steps that an earlier value of the fixture has in common with this one.
  void origin(const formats::Provenance& provenance, std::set<std::string_view>& shown,
              bool isWhole) {
    const auto isShown = [&](const std::string& step) { return shown.contains(step); };
    if (!isWhole && std::ranges::any_of(provenance.steps, isShown)) {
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
  const LineFinder& findLine_;
  PlainWords words_;
  std::vector<Checked> all_;
  Hints hints_;
  std::vector<Suspect> suspects_;
  std::map<std::string_view, const formats::InventoryRule*> rules_;
  Page page_;
};

template <class Told>
Told explainStored(const project::LoadedSuite& loaded, const formats::Evidence& evidence,
                   Told (Account::*tell)()) {
  formats::Tally tally;
  tally.add(evidence);
  if (tally.failed == 0) return {};
  const formats::Inventory inventory =
      project::loadInventory(loaded).value_or(formats::Inventory());
  project::SourceLines lines(loaded);
  const auto findLine = [&](const std::string& file, uint32_t line) {
    return lines.find(file, line);
  };
  return (Account(loaded.suite, inventory, evidence, findLine).*tell)();
}

}  // namespace

std::string explainFailures(const project::LoadedSuite& loaded, const formats::Evidence& evidence) {
  return explainStored(loaded, evidence, &Account::together);
}

std::map<std::string, std::string> explainEachFailure(const project::LoadedSuite& loaded,
                                                      const formats::Evidence& evidence) {
  return explainStored(loaded, evidence, &Account::apart);
}

std::map<std::string, std::string> explainEachFailure(const formats::Suite& suite,
                                                      const formats::Inventory& inventory,
                                                      const formats::Evidence& evidence,
                                                      const LineFinder& findLine) {
  return Account(suite, inventory, evidence, findLine).apart();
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

#include "cobeq/project/ownership.hpp"

#include <algorithm>
#include <map>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/origin.hpp"

namespace cobeq::project {
namespace fs = std::filesystem;
namespace {

RuleResult resultInInventory(const formats::InventoryRule& rule) {
  if (rule.status == formats::RuleStatus::Covered) return RuleResult::Covered;
  if (rule.status == formats::RuleStatus::Unreached) return RuleResult::Unreached;
  return rule.needsValidData ? RuleResult::UnreachableForValidData : RuleResult::Unreachable;
}

uint64_t keyOfRule(const formats::Suite& suite, const formats::InventoryRule& rule) {
  // The one rule of a decision without branches has the same anchor for every part of a program.
  const std::string name =
      rule.anchor.empty() ? suite.decision + "\n" + rule.id
      : rule.anchor.ends_with("/always")
          ? rule.anchor + "\n" + suite.origin.paragraph + "\n" + suite.origin.entry
          : rule.anchor;
  return std::stoull(sha256(name).substr(0, 15), nullptr, 16);
}

/// One program's place in one suite.
struct Appearance {
  size_t suite = 0;
  uint32_t program = 0;
};

/// By each program's real file and its name.
auto appearancesIn(std::span<const SuiteRules* const> suites) {
  std::map<std::pair<std::string, std::string_view>, std::vector<Appearance>> all;
  for (size_t at = 0; at < suites.size(); ++at) {
    const SuiteRules& suite = *suites[at];
    for (uint32_t program = 0; program < suite.programs.size(); ++program) {
      const auto& [name, recorded] = suite.programs[program];
      std::error_code error;
      fs::path file = fs::canonical(suite.suiteFile.parent_path() / recorded, error);
      if (error) file = fs::absolute(formats::resolvedPath(recorded, suite.suiteFile));
      all[{file.lexically_normal().string(), name}].push_back({at, program});
    }
  }
  return all;
}

/// Chooses among the suites that have one program.
class OwnerChoice {
 public:
  OwnerChoice(std::span<const SuiteRules* const> suites, std::span<const Appearance> appearances)
      : suites_(suites), appearances_(appearances) {
    for (const Appearance& one : appearances) {
      if (suites[one.suite]->isWhole) nearestWhole_ = std::max(nearestWhole_, nearnessOf(one));
    }
  }

  void mark(std::vector<std::vector<bool>>& counts) {
    forEachRule([&](const Appearance& one, size_t at, const SuiteRules::Rule& rule) {
      counts[one.suite][at] = false;
      Best& best = best_[rule.key];
      best.isCovered = best.isCovered || rule.result >= RuleResult::Covered;
      best.isOwn = best.isOwn || nearnessOf(one) >= nearestWhole_;
    });
    forEachRule([&](const Appearance& one, size_t at, const SuiteRules::Rule& rule) {
      Best& best = best_[rule.key];
      // A program's own suite says which rules it has. A caller's may be of an older source.
      if (!best.isOwn && rule.result < RuleResult::Changed) return;
      const Rank rank = rankOf(one, rule.result, best.isCovered);
      if (best.rank && *best.rank >= rank) return;
      if (best.rank) counts[best.suite][best.rule] = false;
      counts[one.suite][at] = true;
      best = {best.isCovered, best.isOwn, rank, one.suite, at};
    });
  }

 private:
  enum class Nearness : uint8_t { Called, InSameFile, Own };
  using Rank = std::tuple<RuleResult, Nearness, int64_t, RuleResult, bool>;
  struct Best {
    bool isCovered = false;
    bool isOwn = false;
    std::optional<Rank> rank;
    size_t suite = 0;
    size_t rule = 0;
  };

  Nearness nearnessOf(const Appearance& one) const {
    const std::vector<SuiteRules::Program>& programs = suites_[one.suite]->programs;
    if (one.program == 0) return Nearness::Own;
    return programs[one.program].file == programs[0].file ? Nearness::InSameFile : Nearness::Called;
  }

  Rank rankOf(const Appearance& one, RuleResult result, bool isCovered) const {
    const SuiteRules& suite = *suites_[one.suite];
    const bool isTooNarrowProof =
        result <= RuleResult::UnreachableForValidData && (isCovered || !suite.isWhole);
    const Nearness nearness = isTooNarrowProof ? Nearness::Called : nearnessOf(one);
    // Of a file's programs that have a nested one, its container has the fewest others.
    const auto others = static_cast<int64_t>(suite.programs.size());
    return {std::max(result, RuleResult::Equal), nearness,
            nearness == Nearness::InSameFile ? -others : 0, result, suite.isWhole};
  }

  template <class Visit>
  void forEachRule(Visit visit) const {
    for (const Appearance& one : appearances_) {
      const std::vector<SuiteRules::Rule>& rules = suites_[one.suite]->rules;
      for (size_t at = 0; at < rules.size(); ++at) {
        if (rules[at].program == one.program) visit(one, at, rules[at]);
      }
    }
  }

  std::span<const SuiteRules* const> suites_;
  std::span<const Appearance> appearances_;
  Nearness nearestWhole_ = Nearness::Called;
  std::map<uint64_t, Best> best_;
};

}  // namespace

SuiteRules rulesOfSuite(const formats::Suite& suite, const formats::Inventory& inventory,
                        const fs::path& suiteFile) {
  const formats::Origin& origin = suite.origin;
  std::map<std::string, std::string> paths{{fs::path(suite.source).filename(), suite.source}};
  for (const formats::SourceFile& file : origin.files)
    paths.emplace(fs::path(file.path).filename(), file.path);
  SuiteRules made{.programs = {{origin.program, suite.source}},
                  .isWhole = origin.paragraph.empty() && origin.entry.empty(),
                  .suiteFile = suiteFile};
  made.rules.reserve(inventory.rules.size());
  for (const formats::InventoryRule& rule : inventory.rules) {
    const auto path = paths.find(rule.copiedBy.empty() ? rule.file : rule.copiedBy.back().file);
    const SuiteRules::Program holder{rule.program.empty() ? origin.program : rule.program,
                                     path == paths.end() ? suite.source : path->second};
    const auto program =
        static_cast<uint32_t>(std::ranges::find(made.programs, holder) - made.programs.begin());
    if (program == made.programs.size()) made.programs.push_back(holder);
    made.rules.push_back(
        {keyOfRule(suite, rule), program, resultInInventory(rule), rule.isTechnical});
  }
  return made;
}

std::vector<std::vector<bool>> countOnce(std::span<const SuiteRules* const> suites) {
  std::vector<std::vector<bool>> counts;
  for (const SuiteRules* suite : suites) counts.emplace_back(suite->rules.size(), true);
  if (suites.size() < 2) return counts;
  for (const auto& [program, appearances] : appearancesIn(suites)) {
    if (appearances.size() > 1) OwnerChoice(suites, appearances).mark(counts);
  }
  return counts;
}

}  // namespace cobeq::project

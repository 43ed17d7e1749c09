#include "derive/derive_suite.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <set>

#include "cobeq/analysis/trees.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/search/generate.hpp"
#include "derive/amendments.hpp"
#include "derive/earlier_suite.hpp"
#include "derive/exclusions.hpp"
#include "derive/withdrawal.hpp"

namespace cobeq::ledger {
namespace {

search::Job jobOf(const project::Loaded& loaded, const Searching& searching) {
  return {loaded.decision, loaded.otherDialect ? &*loaded.otherDialect : nullptr,
          searching.configuration, searching.threads, searching.progress};
}

/// Leaves in `job.kept` those in scope, puts the others into `made`, and notes what has changed.
void sortOut(const AppliedLedger& decided, std::vector<formats::Fixture> fixtures, search::Job& job,
             formats::Suite& made) {
  machine::Machine model(decided.model().decision);
  for (formats::Fixture& fixture : fixtures) {
    const PlainAnswer answer = plainAnswer(model, fixture.given);
    const std::vector<std::string>& fires = answer.problem.empty() ? answer.fires : fixture.fires;
    const auto excluded = std::ranges::find_if(
        fires, [&](const std::string& rule) { return decided.exclusions.contains(rule); });
    if (job.focus && (excluded != fires.end() || answer.expect != fixture.expect))
      job.focus->touched.insert(fixture.keptFor.begin(), fixture.keptFor.end());
    const auto isAmended = [&](const std::string& rule) {
      return job.focus->amended.contains(rule);
    };
    if (job.focus && answer.fires == fixture.fires &&
        (job.isSettled || std::ranges::none_of(fires, isAmended)))
      job.focus->steady.insert(fixture.id);
    if (excluded == fires.end()) {
      job.kept.push_back(std::move(fixture));
      continue;
    }
    made.excluded.push_back(
        retiredBy(decided.entry(decided.exclusions.at(*excluded)), fixture, *excluded));
    job.retiredIds.insert(fixture.id);
  }
}

/// The rules that have another action or condition of their own than they had, or are back in
/// scope.
std::set<std::string> rewrittenRules(const AppliedLedger& decided,
                                     const formats::Inventory& earlier,
                                     const formats::Inventory& now) {
  const auto textOf = [](const formats::InventoryRule& rule) {
    return std::pair(rule.when.empty() ? "" : rule.when.back(), rule.then);
  };
  const auto byId = formats::indexById(earlier.rules);
  std::set<std::string> ids;
  for (const formats::InventoryRule& rule : now.rules) {
    const formats::InventoryRule* was = byId.contains(rule.id) ? byId.at(rule.id) : nullptr;
    const bool isBack = was != nullptr && was->reason.kind == formats::ReasonKind::Excluded &&
                        !decided.exclusions.contains(rule.id);
    if (was == nullptr || isBack || textOf(*was) != textOf(rule)) ids.insert(rule.id);
  }
  return ids;
}

void addLegacyAnswers(const AppliedLedger& decided, const Searching& searching,
                      formats::Suite& suite) {
  search::Job job = jobOf(decided.legacy, searching);
  for (const formats::Fixture& fixture : suite.fixtures) {
    job.kept.push_back(
        {.id = fixture.id, .given = legacyInputsOf(decided, fixture.given), .isOwn = true});
  }
  const std::vector<formats::Fixture> answered = search::answer(job);
  const auto byId = formats::indexById(answered);
  for (size_t at = 0; at < suite.fixtures.size(); ++at) {
    formats::Fixture& fixture = suite.fixtures[at];
    const auto found = byId.find(fixture.id);
    formats::LegacyAnswer legacy;
    if (found != byId.end()) legacy = asLegacyAnswer(*found->second);
    if (job.kept[at].given != fixture.given) legacy.given = job.kept[at].given;
    if (legacy != asLegacyAnswer(fixture)) fixture.legacy = std::move(legacy);
    fixture.seal = formats::sealOf(fixture);
  }
}

/// `R6-in-v2`, then `R6-in-v3`.
std::string successorId(const std::string& id, std::set<std::string>& taken) {
  const size_t mark = id.rfind("-v");
  const bool hasVersion = mark != std::string::npos && mark + 2 < id.size() &&
                          id.find_first_not_of("0123456789", mark + 2) == std::string::npos;
  for (int version = 2;; ++version) {
    std::string next = fmt::format("{}-v{}", hasVersion ? id.substr(0, mark) : id, version);
    if (taken.insert(next).second) return next;
  }
}

void renameFixtures(const std::map<std::string, std::string>& successors, project::Skeleton& made) {
  const auto rename = [&](std::string& id) {
    if (const auto found = successors.find(id); found != successors.end()) id = found->second;
  };
  for (formats::Fixture& fixture : made.suite.fixtures) rename(fixture.id);
  for (formats::InventoryRule& rule : made.inventory.rules)
    std::ranges::for_each(rule.fixtures, rename);
  for (formats::Boundary& boundary : made.inventory.boundaries) {
    for (formats::BoundarySide& side : boundary.sides) rename(side.fixture);
  }
}

/// Retires each fixture whose expectation the ledger's last entry has changed.
void supersede(const AppliedLedger& decided, const formats::Suite& earlier,
               project::Skeleton& made) {
  const Entry& entry = decided.ledger.back();
  const Entry& about = entry.withdraws == 0 ? entry : decided.entry(entry.withdraws);
  const auto now = formats::indexById(made.suite.fixtures);
  std::set<std::string> taken;
  std::set<std::string> excluded;
  for (const auto& [id, fixture] : now) taken.emplace(id);
  for (const formats::RetiredFixture& one : made.suite.superseded) taken.insert(one.fixture.id);
  for (const formats::RetiredFixture& one : made.suite.excluded) excluded.insert(one.fixture.id);
  taken.insert(excluded.begin(), excluded.end());
  std::map<std::string, std::string> successors;
  for (const formats::Fixture& was : earlier.fixtures) {
    const auto found = now.find(was.id);
    if (found == now.end() ? excluded.contains(was.id) : found->second->expect == was.expect)
      continue;
    const bool isAmended = about.kind == EntryKind::Amend;
    formats::RetiredFixture retired =
        retiredBy(entry, was, isAmended ? about.rules.front().id : was.rule);
    if (found != now.end()) retired.successor = successors[was.id] = successorId(was.id, taken);
    made.suite.superseded.push_back(std::move(retired));
  }
  renameFixtures(successors, made);
}

/// A fixture with the same path and answer stays as it was, unless a boundary of its is gone. The
/// inventory alone says which fixture now shows each side best.
void keepUnaffected(const formats::Suite& earlier, project::Skeleton& made) {
  const auto before = formats::indexById(earlier.fixtures);
  const auto rules = formats::indexById(made.inventory.rules);
  std::set<std::string> sides;
  for (const formats::Fixture& fixture : made.suite.fixtures)
    sides.insert(fixture.boundaries.begin(), fixture.boundaries.end());
  const auto isStillExercised = [&](const std::string& side) { return sides.contains(side); };
  for (formats::Fixture& fixture : made.suite.fixtures) {
    const auto found = before.find(fixture.id);
    if (found == before.end()) continue;
    const formats::Fixture& was = *found->second;
    formats::Fixture alike = fixture;
    alike.why = was.why;
    alike.goals = was.goals;
    alike.boundaries = was.boundaries;
    alike.keptFor = was.keptFor;
    if (alike != was || !std::ranges::all_of(was.boundaries, isStillExercised)) continue;
    fixture = was;
    for (const std::string& id : was.keptFor) {
      if (!rules.contains(id) || rules.at(id)->status != formats::RuleStatus::Covered) continue;
      std::vector<std::string>& listed = rules.at(id)->fixtures;
      if (std::ranges::count(listed, was.id) == 0) listed.push_back(was.id);
    }
  }
}

}  // namespace

void solve(const AppliedLedger& decided, const project::Skeleton& earlier,
           std::vector<formats::Fixture> kept, const Searching& searching,
           project::Skeleton& made) {
  search::Job job = jobOf(decided.model(), searching);
  job.isSettled = searching.isSettled;
  const formats::Inventory account = withExcludedClasses(earlier);
  if (!account.rules.empty()) job.earlier = &account;
  if (searching.isFocused) job.focus = {rewrittenRules(decided, earlier.inventory, made.inventory)};
  for (const auto& [rule, entry] : decided.exclusions) job.excluded.insert(rule);
  for (formats::RetiredFixture retired : earlier.suite.superseded) {
    retired.fixture = inPresentKeys(retired.fixture, earlier.suite, made.suite);
    job.retiredIds.insert(retired.fixture.id);
    made.suite.superseded.push_back(std::move(retired));
  }
  for (const formats::RetiredFixture& retired : earlier.suite.excluded)
    kept.push_back(inPresentKeys(retired.fixture, earlier.suite, made.suite));
  sortOut(decided, std::move(kept), job, made.suite);

  search::generate(job, made.suite, made.inventory);
  if (decided.amended) addLegacyAnswers(decided, searching, made.suite);
  applyAdoptions(decided, made.suite);
  retireClasses(decided, made);
  for (formats::InventoryRule& rule : made.inventory.rules) {
    if (decided.exclusions.contains(rule.id) && rule.status == formats::RuleStatus::Unreached)
      rule.reason =
          because(formats::ReasonKind::Excluded, {std::to_string(decided.exclusions.at(rule.id))});
  }
  addRemovedRules(decided, made.inventory);
}

void keepFullEffort(const formats::Inventory& earlier, Searching& searching) {
  std::optional<int>& effort = searching.configuration.settings.effort;
  if (effort == 0 && !formats::isFirstLook(earlier)) effort = 1;
}

project::Skeleton answerAgain(const AppliedLedger& decided, const project::Skeleton& earlier,
                              const std::filesystem::path& out) {
  project::Skeleton made = skeletonOf(decided, out);
  machine::Machine model(decided.model().decision);
  std::set<std::string> fired;
  for (const formats::Fixture& was : earlier.suite.fixtures) {
    PlainAnswer answer = plainAnswer(model, was.given);
    if (!answer.problem.empty()) continue;
    fired.insert(answer.fires.begin(), answer.fires.end());
    made.suite.fixtures.push_back({.id = was.id,
                                   .rule = was.rule,
                                   .why = was.why,
                                   .given = was.given,
                                   .expect = std::move(answer.expect)});
  }
  made.suite.origin = earlier.suite.origin;
  made.suite.superseded = earlier.suite.superseded;
  applyAdoptions(decided, made.suite);
  const auto before = formats::indexById(earlier.inventory.rules);
  for (formats::InventoryRule& rule : made.inventory.rules) {
    if (before.contains(rule.id)) rule.status = before.at(rule.id)->status;
    if (rule.status != formats::RuleStatus::Covered || fired.contains(rule.id)) continue;
    rule.status = formats::RuleStatus::Unreached;
    rule.reason.text = "the search for new ones may find it another";
  }
  addRemovedRules(decided, made.inventory);
  supersede(decided, earlier.suite, made);
  return made;
}

project::Skeleton takeIn(const AppliedLedger& decided, const project::Skeleton& present,
                         const std::filesystem::path& out, const Searching& searching) {
  const Entry& entry = decided.ledger.back();
  const Entry& about = entry.withdraws == 0 ? entry : decided.entry(entry.withdraws);
  const EntryKind kind = about.kind;
  std::optional<project::Skeleton> undone;
  if (entry.withdraws != 0 && (kind == EntryKind::Amend || kind == EntryKind::Exclude))
    undone = withEntryUndone(decided.ledger, present);
  const project::Skeleton& earlier = undone ? *undone : present;
  // Only a search gives classes to fixtures that have none.
  const bool lacksClasses = !about.classes.empty() && !formats::hasClasses(earlier.suite);
  const bool isOfClassesAlone = !about.classes.empty() && about.rules.empty() && !lacksClasses;
  project::Skeleton made = skeletonOf(decided, out);
  if (kind == EntryKind::Amend ||
      (kind == EntryKind::Exclude && (!isOfClassesAlone || entry.withdraws != 0))) {
    made.suite.source = earlier.suite.source;
    made.suite.origin = earlier.suite.origin;
    made.inventory.source = earlier.inventory.source;
    Searching focused = searching;
    keepFullEffort(earlier.inventory, focused);
    if (formats::isFirstLook(earlier.inventory)) focused.configuration.settings.effort = 0;
    focused.isSettled =
        isOfClassesAlone || (undone && !lacksClasses && returnsToEarlierState(decided.ledger));
    focused.isFocused = !lacksClasses && (kind == entry.kind || kind == EntryKind::Amend ||
                                          (focused.isSettled && !isOfClassesAlone));
    solve(decided, earlier, earlier.suite.fixtures, focused, made);
    keepUnaffected(earlier.suite, made);
  } else {
    std::map<std::string, std::string> contents;
    for (const formats::InventoryRule& rule : made.inventory.rules)
      contents[rule.id] = rule.content;
    made = earlier;
    made.suite.ledger = headOf(decided.ledger);
    made.inventory.ledgerHash = made.suite.ledger.hash;
    for (formats::InventoryRule& rule : made.inventory.rules) {
      if (contents.contains(rule.id)) rule.content = contents.at(rule.id);
    }
    applyAdoptions(decided, made.suite);
    retireClasses(decided, made);
  }
  supersede(decided, earlier.suite, made);
  return made;
}

void catchUp(const project::Loaded& legacy, const Ledger& ledger, const std::filesystem::path& out,
             const Searching& searching, project::Skeleton& made) {
  for (size_t count = made.suite.ledger.entries + 1; count <= ledger.size(); ++count) {
    const auto end = ledger.begin() + static_cast<std::ptrdiff_t>(count);
    made = takeIn(applyLedger(legacy, {ledger.begin(), end}, made.inventory), made, out, searching);
  }
}

void writeBoth(const std::filesystem::path& suiteFile, project::Skeleton& made) {
  analysis::addTrees(made.inventory);
  const bool isFirst = !std::filesystem::exists(suiteFile);
  if (!isFirst) formats::writeSuite(suiteFile, made.suite);
  formats::writeInventory(project::inventoryFileOf(suiteFile), made.inventory);
  if (isFirst) formats::writeSuite(suiteFile, made.suite);
}

// The system lets go of a lock whose process is killed, and a folder needs no file beside it.
LedgerLock::LedgerLock(const std::filesystem::path& suiteFile) {
  const std::filesystem::path folder = std::filesystem::absolute(suiteFile).parent_path();
  std::filesystem::create_directories(folder);
  folder_ = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  while (folder_ >= 0) {
    if (::flock(folder_, LOCK_EX) == 0) return;
    if (errno != EINTR) break;
  }
  const std::string why = std::generic_category().message(errno);
  if (folder_ >= 0) ::close(folder_);
  throw InputError({folder.string()}, "cannot lock the folder: " + why,
                   "work on a local disk, in a folder that you can read");
}

LedgerLock::~LedgerLock() { ::close(folder_); }

}  // namespace cobeq::ledger

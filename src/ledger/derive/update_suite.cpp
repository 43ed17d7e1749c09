#include "cobeq/ledger/update_suite.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/origin.hpp"
#include "derive/amendment_reach.hpp"
#include "derive/derive_suite.hpp"
#include "derive/earlier_suite.hpp"
#include "derive/moved_source.hpp"

namespace cobeq::ledger {
namespace {

/// An update, with all that its search needs.
struct Work : Update {
  AppliedLedger decided;  ///< With the entries that `earlier` has taken in.
  Searching searching;
  std::optional<std::vector<formats::Fixture>> starts;
  bool isFresh = false;
};

/// The fixtures to keep, in the present keys. A suite that is up to date needs no such copy.
std::vector<formats::Fixture>& startsOf(Work& work) {
  if (!work.starts) work.starts = inPresentKeys(work.earlier.suite, work.made.suite);
  return *work.starts;
}

void prepareUpdate(const project::Loaded& loaded, const std::filesystem::path& out,
                   const UpdateOptions& options, const Console& console, Work& work) {
  const std::filesystem::path suiteFile = formats::suitePath(out, loaded.decision.name);
  work.ledger = readLedger(ledgerPath(suiteFile));
  work.isFirst = !std::filesystem::exists(suiteFile);
  if (options.effort) work.searching.configuration.settings.effort = options.effort;
  if (!work.isFirst) work.earlier = readEarlier(suiteFile);
  if (!work.earlier.inventory.rules.empty()) keepFullEffort(work.earlier.inventory, work.searching);
  const formats::Suite& was = work.earlier.suite;
  work.isUpgrade = formats::isOfEarlierModel(was);
  requireHead(work.ledger, was, suiteFile);
  work.decided =
      applyLedger(loaded, {work.ledger.begin(), work.ledger.begin() + was.ledger.entries},
                  work.earlier.inventory);
  work.made = skeletonOf(work.decided, out);
  formats::Suite& now = work.made.suite;
  for (std::string& warning : formats::warningsOfTolerances(now))
    console.diagnose(
        {Severity::Warning, {loaded.request.configuration.string()}, std::move(warning)});
  now.origin.searchHash = searchHashOf(loaded.decision, work.searching.configuration);

  work.changes = changesOf(work.earlier, now, work.decided);
  work.moved = movedSince(work.earlier.inventory, work.made.inventory, work.decided);
  // The replies of generated fixtures cannot be turned into rows.
  work.isFresh = options.fresh || (!was.origin.keepsState && !now.tables.empty() && !work.isFirst);
  work.searching.isSettled = work.changes.empty() && work.moved.lines.empty() && !work.isFresh &&
                             !work.isUpgrade && was.origin.searchHash == now.origin.searchHash &&
                             was.normalisations == now.normalisations &&
                             work.earlier.inventory.sourceHash == was.origin.sourceHash;
  if (work.isFresh) {
    dropGenerated(startsOf(work), work.changes);
    std::erase_if(work.earlier.suite.excluded, [](const formats::RetiredFixture& one) {
      return isExcludedByClass(one) && !one.fixture.isOwn;
    });
  }
  bool hasNewInputs = false;
  if (options.add) {
    const size_t carried = startsOf(work).size();
    const auto excluded = mapped(was.excluded, [&](const formats::RetiredFixture& one) {
      return inPresentKeys(one.fixture, was, now);
    });
    addOwnInputs(*options.add, work.decided.model().decision, excluded, startsOf(work));
    hasNewInputs = startsOf(work).size() > carried;
  }
  work.parting = work.isFirst   ? "there is no suite yet"
                 : hasNewInputs ? "there are inputs to add"
                 : work.ledger.size() > was.ledger.entries
                     ? "it has not taken in the ledger's last entries"
                     : partingOf(work.earlier, work.made);
}

void searchForUpdate(Work& work) {
  const project::Skeleton& earlier = work.earlier;
  solve(work.decided, earlier, std::move(startsOf(work)), work.searching, work.made);
  addDropped(earlier.suite, work.made.suite, work.changes);
  if (work.isUpgrade && earlier.inventory.sourceHash == work.made.suite.origin.sourceHash)
    addWithdrawnProofs(earlier.inventory, work.made.inventory, work.changes);
}

Update::Result completeUpdate(const std::filesystem::path& out, const UpdateOptions& options,
                              Work& work) {
  // Only a search shows which of an earlier model's proofs still stand.
  if (work.isUpgrade) searchForUpdate(work);
  if (work.parting.empty() && work.changes.empty() && (options.check || !work.isUpgrade))
    return Update::Result::UpToDate;
  if (options.check) return Update::Result::Parted;

  if (work.isUpgrade) {
    if (work.parting.empty()) work.parting = "an earlier cobeq generated it";
  } else if (work.changes.empty() && !options.add && partingOf(work.earlier, work.made).empty()) {
    work.made = work.earlier;
  } else if (work.changes.empty() || options.update) {
    searchForUpdate(work);
  }
  if (!work.changes.empty() && !options.update) return Update::Result::Refused;
  catchUp(work.decided.legacy, work.ledger, out, work.searching, work.made);
  if (!work.ledger.empty()) {
    work.made.inventory.amendmentProof = proofOfAmendments(
        applyLedger(work.decided.legacy, work.ledger, work.made.inventory), work.made.suite);
  }
  noteUntested(work.decided, work.made, work.moved);
  writeBoth(formats::suitePath(out, work.made.suite.decision), work.made);

  std::set<std::string_view> carried;
  for (const formats::Fixture& fixture : work.earlier.suite.fixtures) {
    if (!work.isFresh || fixture.isOwn) carried.insert(fixture.id);
  }
  work.kept = std::ranges::count_if(work.made.suite.fixtures, [&](const formats::Fixture& one) {
    return carried.contains(one.id);
  });
  return Update::Result::Written;
}

}  // namespace

Update updateSuite(const project::Loaded& loaded, const std::filesystem::path& out,
                   const UpdateOptions& options, size_t threads, const Console& console) {
  const std::filesystem::path suiteFile = formats::suitePath(out, loaded.decision.name);
  std::optional<LedgerLock> lock;
  if (!options.check && std::filesystem::exists(ledgerPath(suiteFile))) lock.emplace(suiteFile);
  Work work{.searching = {loaded.request.wanted, threads, console.progress}};
  prepareUpdate(loaded, out, options, console, work);
  work.result = completeUpdate(out, options, work);
  return std::move(static_cast<Update&>(work));
}

}  // namespace cobeq::ledger

// A suite and its inventory from the source, the ledger and the fixtures that there were.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "cobeq/ledger/apply_ledger.hpp"

namespace cobeq::ledger {

struct Searching {
  formats::DecisionConfiguration configuration;
  size_t threads = 1;
  std::function<void(std::string_view)> progress;
  bool isSettled = false;  ///< See search::Job.
  bool isFocused = false;  ///< Only a reviewer's decision lies between the earlier suite and this.
};

/// A full suite never becomes a first look.
void keepFullEffort(const formats::Inventory& earlier, Searching& searching);

/// Completes `made`, the skeleton of `decided`. The `kept` fixtures are in its keys. `earlier` may
/// be empty; its retired fixtures stay, or bind again if they are back in scope.
void solve(const AppliedLedger& decided, const project::Skeleton& earlier,
           std::vector<formats::Fixture> kept, const Searching& searching, project::Skeleton& made);

/// A sketch of `takeIn` for an amendment: the fixtures that there are with their new answers, and
/// the rules that they still fire. It is never stored.
project::Skeleton answerAgain(const AppliedLedger& decided, const project::Skeleton& earlier,
                              const std::filesystem::path& out);

/// `present`, which has taken in all of the ledger but its last entry, with that one too.
project::Skeleton takeIn(const AppliedLedger& decided, const project::Skeleton& present,
                         const std::filesystem::path& out, const Searching& searching);

/// Takes in, one by one, the entries that `made` has not.
void catchUp(const project::Loaded& legacy, const Ledger& ledger, const std::filesystem::path& out,
             const Searching& searching, project::Skeleton& made);

/// The suite goes first: whichever step a kill comes before, `generate` can finish the work. A
/// first suite goes last, so that the work then starts afresh and ends with the same bytes.
void writeBoth(const std::filesystem::path& suiteFile, project::Skeleton& made);

/// While it lives, no other process or thread writes a ledger or a suite beside this suite.
class LedgerLock {
 public:
  explicit LedgerLock(const std::filesystem::path& suiteFile);
  ~LedgerLock();
  LedgerLock(const LedgerLock&) = delete;
  LedgerLock& operator=(const LedgerLock&) = delete;

 private:
  int folder_ = -1;
};

}  // namespace cobeq::ledger

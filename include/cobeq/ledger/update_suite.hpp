// Brings a decision's stored suite in step with its source and its ledger, or makes the first.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/base/console.hpp"
#include "cobeq/ledger/entries.hpp"
#include "cobeq/ledger/moved_source.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::ledger {

struct UpdateOptions {
  std::optional<int> effort;  ///< Overrides the configuration's.
  bool check = false;         ///< Writes nothing, and fails if a suite is not that of its source.
  bool update = false;        ///< Expected values may change, and fixtures be dropped.
  bool fresh = false;         ///< Keeps only the user's own fixtures of an earlier suite.
  std::optional<std::filesystem::path> add;  ///< The user's own inputs.
};

/// An expected value, a fixture or a proof that an update changes or drops.
struct Change {
  std::string rule;
  std::string fixture;  ///< Empty for a proof.
  std::string text;
  std::string output;  ///< The key of a value that changes.
};

/// Rule by rule.
std::string describe(const std::vector<Change>& changes, const formats::Inventory& inventory);
/// Output by output, each with one example: the source's changes are the cause, and not the rules.
std::string describeByOutput(const std::vector<Change>& changes);

struct Update {
  enum class Result : uint8_t {
    UpToDate,
    Parted,   ///< Found by `check`.
    Refused,  ///< There are changes, and `update` is not set.
    Written,
  };

  Result result = Result::UpToDate;
  Ledger ledger;
  project::Skeleton earlier;  ///< Without a suite, empty.
  bool isFirst = true;
  bool isUpgrade = false;  ///< An earlier model generated `earlier`.
  project::Skeleton made;  ///< It has fixtures if it was written.
  std::vector<Change> changes;
  MovedSource moved;
  std::string parting;  ///< What else than `changes` keeps `earlier` from being up to date.
  size_t kept = 0;      ///< The fixtures of `made` that come from `earlier`.
};

/// Throws an InputError, and writes nothing, if a stored file or an input to add is malformed.
Update updateSuite(const project::Loaded& loaded, const std::filesystem::path& out,
                   const UpdateOptions& options, size_t threads, const Console& console);

}  // namespace cobeq::ledger

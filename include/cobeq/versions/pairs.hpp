// From the arguments OLD and NEW to pairs of decisions whose interfaces have the same keys.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/changes.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::versions {

/// Something of the old version, then of the new.
template <class T>
using Both = std::array<T, 2>;
inline constexpr size_t older = 0;
inline constexpr size_t newer = 1;
inline constexpr Both<size_t> bothSides{older, newer};
inline constexpr size_t otherSide(size_t side) { return 1 - side; }

struct PairOptions {
  Both<std::filesystem::path> paths;  ///< Two files, or two folders.
  project::SourceOptions source;      ///< Without `sources`.
  Both<std::vector<std::filesystem::path>> ownCopybookFolders;
  std::vector<std::string> assumptions;  ///< In the old version's names.
};

/// Two files, or two decisions of the configuration.
struct RequestPair {
  Both<project::Request> requests;
  std::vector<std::string> assumptions;
};

struct Pairing {
  std::vector<RequestPair> pairs;
  Both<std::vector<std::string>> unpaired;  ///< The files that are removed, and those added.
  bool isOfFolders = false;
};

/// Throws an InputError unless both paths lead to programs.
Pairing pairRequests(const PairOptions& options);

struct Pair {
  Both<project::Loaded> loaded;
  analysis::SourceChanges source;
  /// The fields that are matched by their places, or as renamed items, and not by their keys.
  std::vector<analysis::Renaming> matched;
  /// Some of its keys are not those that `cobeq eval` would take.
  Both<bool> hasBorrowedKeys{};

  const analysis::Decision& decision(size_t side) const { return loaded[side].decision; }
  const program::Program& program(size_t side) const { return *decision(side).program; }
};

/// One for each program that both files have. If each has only one, their names may differ. Adds
/// the other programs to `unpaired`. Throws an InputError.
std::vector<Pair> loadPairs(const RequestPair& requests, Both<std::vector<std::string>>& unpaired);

inline const analysis::SourceChange::Side& sideOf(const analysis::SourceChange& change,
                                                  size_t side) {
  return side == older ? change.older : change.newer;
}

}  // namespace cobeq::versions

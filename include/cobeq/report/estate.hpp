// What a report on many programs adds: their totals, those that are left out, and what keeps rules
// from a test.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "cobeq/report/summary.hpp"

namespace cobeq::report {

/// A program of the estate that has no part in the report's counts.
struct LeftOut {
  std::string file;
  std::string reason;
  size_t rules = 0;  ///< 0 if that is not known.
  std::string place;
  std::vector<std::string> copybooks;  ///< The missing ones that are the reason.
};

/// The rules that count with one decision.
struct Share {
  const Summary& summary;
  std::vector<bool> counts;          ///< For each rule of its suite.
  std::vector<size_t> rulesInGroup;  ///< For each of the summary's groups.
  Totals totals;

  size_t countedElsewhere() const { return counts.size() - totals.rules; }
};

/// All decisions together, with each rule counted once.
struct Overview {
  std::vector<Share> shares;
  std::span<const LeftOut> leftOut;
  Totals totals;
  Conclusion conclusion;
  std::string whole;  ///< If this is a page of a report on more: that report's path from here.
};

/// It points into both.
Overview overviewOf(std::span<const Summary> decisions, std::span<const LeftOut> leftOut = {});

struct Rank {
  size_t decision = 0;  ///< Its place among the shares.
  size_t untested = 0;
  size_t withoutFixture = 0;  ///< Those of `untested` that no run can test.
};

/// A missing copybook, or something that the model cannot execute.
struct Obstacle {
  std::string name;
  size_t rules = 0;     ///< Untested and without a fixture, whose reason names it.
  size_t programs = 0;  ///< That have such a rule, or that it has left out.
  size_t leftOut = 0;
  std::string example;  ///< `FILE:LINE`.
};

/// In each list, the worst comes first.
struct EstateRanking {
  std::vector<Rank> decisions;
  std::vector<Obstacle> copybooks;
  std::vector<Obstacle> statements;
};

EstateRanking rankingOf(const Overview& overview);

/// The places of the shares. Those that differ come first, by the largest amount, and then those
/// with the most open rules.
std::vector<size_t> worstFirst(std::span<const Share> shares);

}  // namespace cobeq::report

// Why a rule or a side of a boundary has its status. Only reasons.cpp puts that into words.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cobeq::formats {

/// Something that cobeq cannot get past.
struct Stop {
  std::string what;
  std::string place;                   ///< `FILE:LINE`. Empty for a run that has no known result.
  std::vector<std::string> copybooks;  ///< The missing ones, if they are the cause.

  bool operator==(const Stop&) const = default;
};

// clang-format off
enum class ReasonKind : uint8_t {
  None,
  // Unreachable.
  Proved, Replaced,
  // Unreached.
  NoInput, NoInputForTest, BreaksAssumption, FiresExcluded, NoOutput, NoResult, BehindStop,
  StopsBefore, OtherEntry, MissingCode, LateReturn, NoWayOn, TooManyCalls, Excluded, LapsedProof,
  FiredByFixture, FiredByReplay, FiredByFreshInput,
  // Of a side that is exercised.
  OnlyNear, NotShown, CannotShow,
  // Of a table's row, and of a pair of rules.
  SameKey, NoLookup, PastRowLimit, NotTogether, HiddenTogether,
  // Of what only a class that is out of scope shows.
  ExcludedClass,
};
// clang-format on

struct Reason {
  ReasonKind kind = ReasonKind::None;
  std::vector<std::string> arguments;
  Stop stop;                ///< Where the runs that the reason speaks of end.
  uint32_t callsTried = 0;  ///< The longest sequence of calls that was tried too.
  std::string text;         ///< For people alone.

  bool operator==(const Reason&) const = default;
};

Reason because(ReasonKind kind, std::vector<std::string> arguments = {}, Stop stop = {},
               uint32_t callsTried = 0);
/// The prover has the words of its proofs.
Reason proved(std::string proof);
/// Its words without what is one rule's alone, so that rules can share them.
std::string gistOf(const Reason& reason);
std::string wordsOf(const Stop& stop);
/// What ends the words of a proof.
std::string provisoOf(bool needsValidData);
/// The names that a file has for the kinds, in their order.
std::span<const std::string_view> reasonKindNames();

/// `words` with an argument in the place of each `{}`.
std::string filledIn(std::string_view words, std::span<const std::string> arguments);

}  // namespace cobeq::formats

// The usual mistakes of a rewrite, named only where the run's results point at one.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "cobeq/suite/evidence.hpp"
#include "cobeq/suite/inventory.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::report {

/// A fixture that passed or failed.
struct Checked {
  const suite::Fixture* fixture;
  const suite::FixtureResult* result;

  bool hasFailed() const { return result->status == suite::Status::Failed; }
  /// Whether the value that `provenance` explains is among the differences.
  bool differsIn(const suite::Provenance& provenance) const;
};

struct Hint {
  std::string text;
  std::string rule;  ///< The one that it blames, if any.
};

class Hints {
 public:
  Hints(const suite::Suite& suite, const suite::Inventory& inventory, std::span<const Checked> all);

  std::optional<Hint> of(const Checked& failed) const;

 private:
  /// Whether each value that differs is the one that `other` has.
  bool answeredAs(const suite::FixtureResult& result, const suite::Object& other) const;
  std::optional<Hint> ofSuperseded(const Checked& failed) const;
  std::optional<Hint> ofPlatform(const Checked& failed) const;
  std::optional<Hint> ofNumber(const Checked& failed, const suite::Difference& difference) const;
  std::optional<Hint> ofLimit(const Checked& failed) const;
  /// The rule that fires in `fixture` and has this statement; empty if there is none.
  std::string ownerOf(std::string_view statement, const suite::Fixture& fixture) const;
  const Checked* passed(const std::string& fixture) const;

  const suite::Suite& suite_;
  target::FieldKinds kinds_;
  std::map<std::string_view, const Checked*> byId_;
  std::multimap<std::string_view, std::string_view> owners_;
  /// Thresholds, by the fixture that stands exactly on them.
  std::multimap<std::string_view, const suite::Boundary*> limits_;
  /// For each statement, the kinds of dropped digits that the target got right, and got wrong.
  std::set<std::pair<std::string, int>> right_;
  std::set<std::pair<std::string, int>> wrong_;
};

}  // namespace cobeq::report

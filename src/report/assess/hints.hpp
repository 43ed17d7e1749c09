// Why fixtures failed: the usual mistakes of a rewrite, named only where the run's results point at
// one, and the rules that are most likely at fault.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::report {

/// A fixture that passed or failed.
struct Checked {
  const formats::Fixture* fixture;
  const formats::FixtureResult* result;

  bool hasFailed() const { return result->status == formats::Status::Failed; }
  /// Whether the value that `provenance` explains is among the differences.
  bool differsIn(const formats::Provenance& provenance) const;
};

struct Hint {
  std::string text;
  std::string rule;  ///< The one that it blames, if any.
};

class Hints {
 public:
  Hints(const formats::Suite& suite, const formats::Inventory& inventory,
        std::span<const Checked> all);

  std::optional<Hint> of(const Checked& failed) const;

 private:
  /// Whether each value that differs is the one that `other` has.
  bool answeredAs(const formats::FixtureResult& result, const formats::Object& other) const;
  std::optional<Hint> ofSuperseded(const Checked& failed) const;
  std::optional<Hint> ofPlatform(const Checked& failed) const;
  std::optional<Hint> ofNumber(const Checked& failed, const formats::Difference& difference) const;
  std::optional<Hint> ofLimit(const Checked& failed) const;
  /// The rule that fires in `fixture` and has this statement; empty if there is none.
  std::string ownerOf(std::string_view statement, const formats::Fixture& fixture) const;
  const Checked* passed(const std::string& fixture) const;

  const formats::Suite& suite_;
  target::FieldKinds kinds_;
  std::map<std::string_view, const Checked*> byId_;
  std::multimap<std::string_view, std::string_view> owners_;
  /// Thresholds, by the fixture that stands exactly on them.
  std::multimap<std::string_view, const formats::Boundary*> limits_;
  /// For each statement, the kinds of dropped digits that the target got right, and got wrong.
  std::set<std::pair<std::string, int>> right_;
  std::set<std::pair<std::string, int>> wrong_;
};

struct Suspect {
  std::string rule;   ///< Empty if the fault is in no rule.
  std::string fault;  ///< What these have in common, if it is no rule.
  std::vector<Checked> failures;
  size_t passes = 0;  ///< Fixtures that fire the rule or are for the table's rows, and passed.
  std::string table;  ///< If these exist for its rows.
};

/// Each failure is under one suspect. The suspects of the mildest failures come first, and among
/// them those with the most. Tables follow rules, since a mistake in a rule can fail all their
/// rows.
std::vector<Suspect> suspectsOf(std::span<const Checked> all, const Hints& hints);

}  // namespace cobeq::report

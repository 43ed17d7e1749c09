// From a decision to its fixtures, and from fixtures to the faults that they catch.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::search {

/// Where a reviewer's decision has changed things, by the ids of rules.
struct Focus {
  std::set<std::string> amended;  ///< They get all the search that a first generation gives them.
  std::set<std::string> touched;  ///< A fixture that was kept for them has changed, or is gone.
  std::set<std::string> steady;   ///< The ids of the fixtures that run just as they did.
};

struct Job {
  const analysis::Decision& decision;
  const analysis::Decision* otherDialect = nullptr;  ///< The same under the other dialect.
  const formats::DecisionConfiguration& configuration;
  size_t threads = 1;  ///< The result does not depend on it.
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  /// Each keeps its id and its input, as long as the model answers it. New ones are added only for
  /// what these do not do.
  std::vector<formats::Fixture> kept;
  bool isSettled = false;  ///< Nothing that steers the search has changed since `kept` was chosen.
  const formats::Inventory* earlier = nullptr;  ///< The one that was generated with `kept`.
  std::set<std::string> retiredIds;             ///< No new fixture gets one of these.
  std::set<std::string> excluded;               ///< No new fixture fires one of these rules.
  /// With it, the search is only for what `kept` does less well than `earlier` says.
  std::optional<Focus> focus;
};

/// Adds fixtures and hazards to `suite`, and statuses, boundaries and findings to `inventory`,
/// whose rules are the decision's, in its order.
void generate(const Job& job, formats::Suite& suite, formats::Inventory& inventory);

/// `job.kept` as the decision answers them, without a search, and without those that it does not.
std::vector<formats::Fixture> answer(const Job& job);

enum class MutantStatus : uint8_t { Caught, Equivalent, Missed };

struct Mutant {
  analysis::RuleId rule;
  std::string kind;
  std::string text;
  formats::SourceLine place;
  MutantStatus status = MutantStatus::Missed;
  std::string evidence;  ///< The fixture that catches it, or the proof that none can.
};

/// Throws an InputError if the model does not give a fixture's `expect`.
std::vector<Mutant> mutate(const Job& job, const formats::Suite& suite);

}  // namespace cobeq::search

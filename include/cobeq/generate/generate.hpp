// From a decision to its fixtures, and from fixtures to the faults that they catch.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/decision/decision.hpp"
#include "cobeq/suite/configuration.hpp"
#include "cobeq/suite/inventory.hpp"
#include "cobeq/suite/suite.hpp"

namespace cobeq::generate {

/// Where a reviewer's decision has changed things, by the ids of rules.
struct Focus {
  std::set<std::string> amended;  ///< They get all the search that a first generation gives them.
  std::set<std::string> touched;  ///< A fixture that was kept for them has changed, or is gone.
  std::set<std::string> steady;   ///< The ids of the fixtures that run just as they did.
};

struct Job {
  const decision::Decision& decision;
  const decision::Decision* twin = nullptr;  ///< The same under the other dialect.
  const suite::DecisionConfiguration& configuration;
  size_t threads = 1;  ///< The result does not depend on it.
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  /// Each keeps its id and its input, as long as the model answers it. New ones are added only for
  /// what these do not do.
  std::vector<suite::Fixture> kept;
  bool isSettled = false;  ///< Nothing that steers the search has changed since `kept` was chosen.
  const suite::Inventory* earlier = nullptr;  ///< The one that was generated with `kept`.
  std::set<std::string> retiredIds;           ///< No new fixture gets one of these.
  std::set<std::string> excluded;             ///< No new fixture fires one of these rules.
  /// With it, the search is only for what `kept` does less well than `earlier` says.
  std::optional<Focus> focus;
};

/// Adds fixtures and hazards to `suite`, and statuses, boundaries and findings to `inventory`,
/// whose rules are the decision's, in its order.
void generate(const Job& job, suite::Suite& suite, suite::Inventory& inventory);

/// `job.kept` as the decision answers them, without a search, and without those that it does not.
std::vector<suite::Fixture> answer(const Job& job);

enum class MutantStatus : uint8_t { Caught, Equivalent, Missed };

struct Mutant {
  decision::RuleId rule;
  std::string kind;
  std::string text;
  suite::SourceLine place;
  MutantStatus status = MutantStatus::Missed;
  std::string evidence;  ///< The fixture that catches it, or the proof that none can.
};

/// Throws an InputError if the model does not give a fixture's `expect`.
std::vector<Mutant> mutate(const Job& job, const suite::Suite& suite);

}  // namespace cobeq::generate

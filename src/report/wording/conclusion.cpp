// The one sentence that a reader takes away, from the results of all decisions.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/report/render.hpp"

namespace cobeq::report {
namespace {

using State = Conclusion::State;

struct Grounds {
  size_t fixtures = 0;
  size_t passed = 0;
  size_t failed = 0;  ///< Without those that were edited, which no answer passes.
  size_t confirmed = 0;
  size_t refuted = 0;
  size_t openGroups = 0;
  bool hasRun = false;
  bool isEdited = false;
  bool isFirstLook = false;
  bool hasGaps = false;

  void add(const Assessment& one) {
    const Dossier& dossier = one.dossier;
    fixtures += dossier.suite.fixtures.size();
    passed += one.run.standing.current.passed;
    failed += std::ranges::count_if(one.run.failures, [&](const Failure& failure) {
      return !dossier.editedFixtures.contains(dossier.suite.fixtures[failure.fixture].id);
    });
    confirmed += one.legacy.passed;
    refuted += one.legacy.failed;
    for (const formats::ParallelRun& run : dossier.parallelRuns) {
      openGroups += std::ranges::count_if(run.groups, [&](const formats::DifferenceGroup& group) {
        return !run.isStale && !standingOf(group, dossier.history).passes();
      });
    }
    hasRun = hasRun || dossier.run;
    isEdited = isEdited || dossier.hasEditedInventory || !one.editedFixtures.empty();
    isFirstLook = isFirstLook || formats::isFirstLook(dossier.inventory);
    hasGaps = hasGaps || !one.limits.empty() ||
              std::ranges::any_of(one.rules, [](const auto& rule) { return !rule.gaps.empty(); });
  }
};

/// Nothing if the new system passed each fixture, and differs in nothing else.
std::optional<Conclusion> shortOfPassing(const Grounds& all) {
  const std::string fixtures = counted(all.fixtures, "fixture");
  const char* nothing = "No agreement is shown.";
  if (all.failed != 0) {
    return {{State::Different, "The new system does not give the expected results.",
             fmt::format("It failed {} of {}.", all.failed, fixtures)}};
  }
  if (all.openGroups != 0) {
    return {{State::Different, "The parallel run has differences that are not accepted.",
             fmt::format("The new system passed {} of {}.", all.passed, fixtures)}};
  }
  if (all.fixtures == 0) return {{State::NotRun, nothing, "There is no fixture."}};
  if (!all.hasRun)
    return {{State::NotRun, nothing, "The new system has not been run on the fixtures."}};
  if (all.passed == 0)
    return {{State::Stale, nothing, "No fixture has a result of the new system that counts."}};
  if (all.isEdited) return {{State::Stale, nothing, "The tests were edited by hand."}};
  if (all.passed == all.fixtures) return std::nullopt;
  return {{State::Incomplete, "The test is not complete.",
           fmt::format("The new system passed {} of {}, and has no result that counts for the "
                       "others.",
                       all.passed, fixtures)}};
}

}  // namespace

std::string_view nameOf(Conclusion::State state) {
  constexpr std::array<std::string_view, 8> names{"different",        "not run",     "stale",
                                                  "incomplete",       "unconfirmed", "unproven",
                                                  "agrees with gaps", "agrees"};
  return names.at(static_cast<size_t>(state));
}

Conclusion conclusionOf(std::span<const Assessment> decisions, size_t programsLeftOut) {
  Grounds all;
  for (const Assessment& one : decisions) all.add(one);
  if (std::optional<Conclusion> conclusion = shortOfPassing(all)) return *std::move(conclusion);
  const auto passedBut = [](State state, const std::string& shortfall, std::string grounds = {}) {
    return Conclusion{state, fmt::format("The new system passed its fixtures, but {}.", shortfall),
                      std::move(grounds)};
  };
  if (all.refuted != 0) {
    return passedBut(State::Unconfirmed, "the legacy program did not",
                     fmt::format("It failed {} of them.", all.refuted));
  }
  if (all.confirmed == 0)
    return passedBut(State::Unconfirmed, "the legacy program has confirmed none of them");
  const Totals totals = totalsOf(decisions);
  const size_t excluded = totals.count(Verdict::Excluded);
  const size_t open = totals.unproven() - excluded - totals.count(Verdict::Unreachable);
  if (open != 0) {
    return passedBut(State::Unproven, fmt::format("they leave {} of {} unproven", open,
                                                  counted(totals.rules, "rule")));
  }
  if (all.isFirstLook) return passedBut(State::Unproven, "they are only a first look");
  if (programsLeftOut != 0)
    return passedBut(State::Unproven, "they leave out " + counted(programsLeftOut, "program"));
  const std::string changes =
      totals.count(Verdict::Changed) == 0 ? "" : "Some expect what was changed on purpose.";
  if (all.hasGaps || excluded != 0)
    return {State::AgreesWithGaps, "This report shows agreement on these fixtures, with gaps.",
            changes};
  return {State::Agrees, "This report shows agreement on these fixtures.", changes};
}

}  // namespace cobeq::report

// The one sentence that a reader takes away, from the results of all decisions.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/report/render.hpp"

namespace cobeq::report {
namespace {

using State = Conclusion::State;

/// Nothing if the new system passed each fixture, and differs in nothing else.
std::optional<Conclusion> shortOfPassing(const Grounds& all) {
  const std::string fixtures = counted(all.fixtures, "fixture");
  const char* nothing = "No agreement is shown.";
  if (all.failed != 0) {
    return {{State::Different, "The new system does not give the expected results.",
             fmt::format("It failed {} of {}.", all.failed, fixtures)}};
  }
  if (all.fuzzCauses != 0) {
    return {
        {State::Different, "The new system does not give the expected results.",
         fmt::format("It passed {} of {}, but differs on fresh inputs.", all.passed, fixtures)}};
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

std::string_view Conclusion::advice() const {
  if (!supportsSignOff()) return "This report does not support sign-off.";
  return state == State::Agrees ? "This report supports sign-off."
                                : "This report supports sign-off, if you accept what is left out.";
}

void Grounds::add(const Grounds& other) {
  fixtures += other.fixtures;
  passed += other.passed;
  failed += other.failed;
  confirmed += other.confirmed;
  refuted += other.refuted;
  openGroups += other.openGroups;
  fuzzCauses += other.fuzzCauses;
  unconfirmedSuites += other.unconfirmedSuites;
  hasRun = hasRun || other.hasRun;
  isEdited = isEdited || other.isEdited;
  isFirstLook = isFirstLook || other.isFirstLook;
  hasLimits = hasLimits || other.hasLimits;
}

Grounds groundsOf(const Assessment& assessment) {
  const Dossier& dossier = assessment.dossier;
  const bool isUnconfirmed =
      assessment.legacy.passed == 0 && assessment.totals.count(Verdict::Unconfirmed) != 0;
  Grounds grounds{.fixtures = dossier.suite.fixtures.size(),
                  .passed = assessment.run.standing.current.passed,
                  .confirmed = assessment.legacy.passed,
                  .refuted = assessment.legacy.failed,
                  .unconfirmedSuites = isUnconfirmed ? 1U : 0U,
                  .hasRun = dossier.run.has_value(),
                  .isEdited = dossier.hasEditedInventory || !assessment.editedFixtures.empty(),
                  .isFirstLook = formats::isFirstLook(dossier.inventory),
                  .hasLimits = !assessment.limits.empty()};
  grounds.failed = std::ranges::count_if(assessment.run.failures, [&](const Failure& failure) {
    return !dossier.editedFixtures.contains(dossier.suite.fixtures[failure.fixture].id);
  });
  if (dossier.fuzzRun) grounds.fuzzCauses = openCausesOf(*dossier.fuzzRun, dossier.history).size();
  for (const formats::ParallelRun& run : dossier.parallelRuns) {
    grounds.openGroups += std::ranges::count_if(run.groups, [&](const auto& group) {
      return !run.isStale && !standingOf(group, dossier.history).passes();
    });
  }
  return grounds;
}

Conclusion conclusionOf(const Assessment& assessment) {
  return conclusionOf(groundsOf(assessment), assessment.totals, 0);
}

Conclusion conclusionOf(const Grounds& all, const Totals& totals, size_t programsLeftOut) {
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
  const size_t excluded = totals.count(Verdict::Excluded);
  if (const size_t open = totals.open(); open != 0) {
    return passedBut(State::Unproven,
                     fmt::format("they leave {} of {} open", open, counted(totals.rules, "rule")));
  }
  // All the rules of a driver may count with its callees.
  if (all.unconfirmedSuites != 0) {
    return passedBut(State::Unconfirmed, "the legacy program has confirmed none of those of " +
                                             counted(all.unconfirmedSuites, "decision"));
  }
  if (all.isFirstLook) return passedBut(State::Unproven, "they are only a first look");
  if (programsLeftOut != 0)
    return passedBut(State::Unproven, "they leave out " + counted(programsLeftOut, "program"));
  const std::string changes =
      totals.count(Verdict::Changed) == 0 ? "" : "Some expect what was changed on purpose.";
  if (all.hasLimits || totals.withGaps != 0 || excluded != 0)
    return {State::AgreesWithGaps, "This report shows agreement on these fixtures, with gaps.",
            changes};
  return {State::Agrees, "This report shows agreement on these fixtures.", changes};
}

}  // namespace cobeq::report

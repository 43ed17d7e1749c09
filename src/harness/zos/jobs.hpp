// The two jobs of a kit, and the script that does their steps in a rehearsal.
#pragma once

#include <set>
#include <span>
#include <string>

#include "zos/programs.hpp"

namespace cobeq::harness::zos {

/// A round is one step of the driver, and the steps that note how it has ended.
struct Schedule {
  std::set<std::string> abends;  ///< The codes that fixtures expect, which JCL is asked about.
  std::set<int> stepCodes;       ///< Likewise, the return codes at STOP RUN.
  size_t rounds = 0;             ///< In one job, which has at most 255 steps.
  size_t submissions = 1;        ///< Of that job, if every fixture ends as expected.
};

Schedule scheduleOf(const Bench& bench);

/// What follows the user's prefix in the name of each data set.
std::string qualifierOf(const Bench& bench);
/// Enough for the results, as far as the fixtures' size tells.
size_t cylindersFor(size_t bytes);

std::string setupJobOf(const Bench& bench, std::span<const Member> members, size_t fixtureBytes);
std::string runJobOf(const Bench& bench, const Schedule& schedule);
std::string rehearsalOf(const Bench& bench, std::span<const Member> members,
                        const Schedule& schedule);

}  // namespace cobeq::harness::zos

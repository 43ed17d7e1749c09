#include "schedule/budget.hpp"

#include <algorithm>
#include <cmath>

#include "schedule/priors.hpp"

namespace cobeq::search {
namespace {

/// In steps.
constexpr uint64_t shortRun = 600;
constexpr double mostSpent = 8;

/// In a small program the few goals that are left are cheap to pursue, and a mistake may hide
/// behind any of them. So they get several tries, whatever those yield.
/// Under CICS nearly all the mutants that are left are equivalent, unless there is stored data.
bool isGuaranteed(const analysis::Decision& decision, Arm arm) {
  const uint32_t tiers = !decision.program->isUnderCics() ? 5
                         : decision.ports->tables.empty() ? 0
                         : arm.need == Need::Carrier      ? 4
                                                          : 2;
  return arm.need <= Need::Mutant && arm.need != Need::Edge && arm.strategy >= Strategy::Cheap &&
         arm.tier < tiers;
}

}  // namespace

void Budget::update(uint64_t work, size_t settledRules) {
  work_ = work;
  settledRules_ = settledRules;
}

uint64_t Budget::lengthOfRun() const {
  return std::clamp(pool_.meanSteps(), shortRun, 50 * shortRun);
}

uint64_t Budget::turn() const { return 64 * lengthOfRun() * context_.effort; }

uint64_t Budget::scaled(uint64_t work) const { return work * shortRun / lengthOfRun(); }

double Budget::spent(bool onRules) const {
  const double size = std::sqrt(static_cast<double>(context_.plan.goals.size() * lengthOfRun()));
  double usual = std::clamp(2.2e4 * size, 3.5e7, 1.3e8);
  // Rules get more, the more of them are left.
  const double left =
      1 - static_cast<double>(settledRules_) / static_cast<double>(context_.decision.rules.size());
  if (onRules) usual = std::min(usual * (1 + 12 * left), 4e8);
  return static_cast<double>(work_) / usual / context_.effort;
}

double Budget::floorOf(Arm arm, Phase phase) const {
  constexpr size_t goalsOfSmallProgram = 1600;
  constexpr uint64_t workOfSmallProgram = 100'000'000;
  const bool isForRule = arm.need <= Need::Ending;
  const double share = spent(isForRule);
  if (share > (isForRule && arm.strategy != Strategy::Solve ? mostSpent / 2 : mostSpent))
    return INFINITY;
  if (isOwed(arm)) return 0;
  if (phase == Phase::Owed) return INFINITY;
  const bool isOnline = context_.program.isUnderCics();
  const bool isSmall = context_.plan.goals.size() <= goalsOfSmallProgram &&
                       work_ < workOfSmallProgram * context_.effort;
  if (phase == Phase::Full && isSmall && isGuaranteed(context_.decision, arm)) return 0;
  const double lowest = (isOnline && !isForRule ? 0.6 : 0.04) / context_.effort;
  const double least = phase == Phase::FirstLook ? 6 : phase == Phase::Easy ? 8 : lowest;
  return least + 0.2 / context_.effort * share * share * share;
}

uint32_t Budget::thrift() const {
  return 1 + static_cast<uint32_t>(spent(false) * spent(false) / 4);
}

bool Budget::isSpent() const { return spent(false) > 2 * mostSpent; }

}  // namespace cobeq::search

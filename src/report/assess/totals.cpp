// Counts the verdicts of one decision, and of several.
#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

size_t Totals::unproven() const {
  size_t sum = 0;
  for (const Verdict verdict : unprovenVerdicts) sum += count(verdict);
  return sum;
}

size_t Totals::open() const {
  return unproven() - count(Verdict::Excluded) - count(Verdict::Unreachable);
}

RuleTraits traitsOf(const formats::InventoryRule& rule, const RuleVerdict& result) {
  return {result.verdict,
          rule.isTechnical,
          result.needsValidData,
          result.hasPassingFixture,
          !result.gaps.empty(),
          result.fixtureClass.has_value(),
          result.fixtureClass.value_or(formats::FixtureClass::Ordinary)};
}

void Totals::add(const RuleTraits& rule) {
  const bool isEqual = rule.verdict == Verdict::Equal;
  ++rules;
  ++verdicts.at(static_cast<size_t>(rule.verdict));
  technical += rule.isTechnical ? 1 : 0;
  technicalEqual += rule.isTechnical && isEqual ? 1 : 0;
  rulesWithPassingFixture += rule.hasPassingFixture ? 1 : 0;
  forValidData += rule.needsValidData ? 1 : 0;
  equalWithGaps += rule.hasGaps && isEqual ? 1 : 0;
  withGaps += rule.hasGaps ? 1 : 0;
  rulesByClass[rule.fixtureClass] += rule.hasClass ? 1 : 0;
}

void Totals::add(const Totals& other) {
  technical += other.technical;
  technicalEqual += other.technicalEqual;
  rules += other.rules;
  for (size_t i = 0; i < verdicts.size(); ++i) verdicts.at(i) += other.verdicts.at(i);
  rulesWithPassingFixture += other.rulesWithPassingFixture;
  boundaries += other.boundaries;
  boundariesExercised += other.boundariesExercised;
  boundariesPassed += other.boundariesPassed;
  forValidData += other.forValidData;
  equalWithGaps += other.equalWithGaps;
  withGaps += other.withGaps;
  for (const formats::FixtureClass one : formats::fixtureClasses)
    rulesByClass[one] += other.rulesByClass[one];
  fixtures.add(other.fixtures);
}

}  // namespace cobeq::report

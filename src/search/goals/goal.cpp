#include "goals/goal.hpp"

#include <algorithm>
#include <cmath>

namespace cobeq::search {
namespace {

using machine::Compared;
using machine::Tracked;

Integer stepsAsUnits(double steps, const Integer& step) {
  const int zeros = std::max(0, static_cast<int>(std::log10(steps)) - 14);
  return step * static_cast<int64_t>(std::ceil(steps / std::pow(10, zeros))) *
         Integer::powerOfTen(zeros);
}

/// `excess` is positive, and as small as it can be.
Match justOver(const Tracked& excess, const Integer& step, double tolerance) {
  const double steps = std::ceil(excess.value.toDouble() / step.toDouble());
  Match match{.truth = within(excess, 1, stepsAsUnits(tolerance, step))};
  match.distance = steps >= 1 ? steps - 1 : 1 - steps;
  match.steps = std::max(steps, 0.0);
  match.gap = steps - 1;
  if (excess.isSymbolic()) {
    match.closer =
        steps >= 1 ? within(excess, 1, std::max(step, excess.value / 8)) : less(0, excess);
  }
  return match;
}

Match outcome(const machine::Tested& test, bool wanted) {
  const bool hasGap = test.compared == Compared::Numbers || test.compared == Compared::Digits;
  const double gap = hasGap ? (test.left.value - test.right.value).toDouble() : 0;
  return {.truth = wanted ? test.truth : negation(test.truth),
          .distance = 1 + std::abs(gap),
          .gap = gap};
}

Match textSide(const machine::Tested& test, Want want) {
  const Tracked truth = want == Want::Below   ? less(test.left, test.right)
                        : want == Want::Above ? less(test.right, test.left)
                        : want == Want::At    ? equal(test.left, test.right)
                                              : negation(equal(test.left, test.right));
  return {.truth = truth, .distance = 1};
}

Match matchSide(const Goal& goal, const AtTest& aim, const machine::Tested& test) {
  if (aim.want == Want::True || aim.want == Want::False)
    return outcome(test, aim.want == Want::True);
  if (test.compared == Compared::Text) {
    Match match = textSide(test, aim.want);
    // Digits or dates have a nearest neighbour, and other text must not pass for it.
    if (aim.stepScale == 0 && goal.tolerance == 1 && aim.dated && aim.want != Want::At &&
        aim.want != Want::Beside) {
      match.steps = match.truth.isTrue() ? 1e9 : 0;
      match.truth = 0;
      match.distance = 1e9;
    }
    return match;
  }
  const bool inDays = aim.dated && dayNumber(Tracked(test.left.value)).isTrue() &&
                      dayNumber(Tracked(test.right.value)).isTrue();
  Tracked difference = test.left - test.right;
  Tracked valid = 1;
  if (inDays) {
    const Tracked left = dayNumber(test.left);
    const Tracked right = dayNumber(test.right);
    difference = left - right;
    valid = both(less(0, left), less(0, right));
  }
  const Integer& step = Integer::powerOfTen(std::clamp(test.scale - aim.stepScale, 0, 100));
  if (aim.want == Want::At) {
    const double gap = difference.value.toDouble() / step.toDouble();
    return {.truth = equal(test.left, test.right), .distance = std::abs(gap), .gap = gap};
  }
  Match match = justOver(aim.want == Want::Below   ? test.right - test.left
                         : aim.want == Want::Above ? difference
                                                   : absolute(difference),
                         step, goal.tolerance);
  if (inDays && aim.want == Want::Below) match = justOver(-difference, step, goal.tolerance);
  match.truth = both(match.truth, valid);
  return match;
}

}  // namespace

Match matchTest(const Goal& goal, const AtTest& aim, const machine::Tested& test) {
  Match match = matchSide(goal, aim, test);
  match.operands = {test.left.value.toDouble(), test.right.value.toDouble()};
  return match;
}

Match matchValue(const AtValue& aim, const Tracked& subject) {
  Tracked inside;
  for (const solver::Range& range : aim.ranges)
    inside = either(inside, within(subject, range.low, range.high));
  return {.truth = aim.inside ? inside : negation(inside), .distance = 1};
}

Match matchStore(const Goal& goal, const AtStore& aim, const machine::Stored& store) {
  if (aim.edge == Edge::Negative) {
    const double gap = 1 + store.scaled->value.toDouble();
    return {.truth = less(*store.scaled, 0), .distance = gap, .gap = gap};
  }
  const Integer& limit = Integer::powerOfTen(store.format->digits);
  if (aim.edge == Edge::LastFit)
    return justOver(limit - absolute(*store.scaled), 1, goal.tolerance);
  if (aim.edge == Edge::FirstOver)
    return justOver(absolute(*store.scaled) - (limit - 1), 1, goal.tolerance);

  const int dropped = store.scale - store.format->scale;
  if (dropped <= 0 || dropped > Integer::maxPowerOfTen) return {.distance = 1};
  const Integer& unit = Integer::powerOfTen(dropped);
  const Integer tenth = unit / 10;
  const Tracked magnitude = absolute(*store.exact);
  // A tie on an even digit tells half-up from half-even, as well as from cutting.
  const Tracked truth =
      aim.edge == Edge::Tie ? equal(magnitude % (unit * 2), tenth * 5)
      : aim.edge == Edge::UnderTie
          ? within(magnitude % unit, goal.tolerance > 1 ? Integer(1) : tenth * 4, tenth * 5 - 1)
          : within(magnitude % unit, tenth * 5, unit - 1);
  return {.truth = truth, .distance = 1, .steps = aim.edge == Edge::UnderTie ? 2.0 : 0.0};
}

Match matchInput(const AtInput& aim, const Tracked& value) {
  if (aim.monthAndDay == 0)
    return {.truth = within(value, aim.range.low, aim.range.high), .distance = 1};
  // 29 February is in the nearest year that has one.
  const Integer year = aim.monthAndDay == 229 ? value.value / 40000 * 4 : value.value / 10000;
  return {.truth = both(equal(value, year * 10000 + aim.monthAndDay), less(0, dayNumber(value))),
          .distance = 1};
}

}  // namespace cobeq::search

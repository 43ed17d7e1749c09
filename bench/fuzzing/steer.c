// The mutations that aim at a side which some site lacks.
#define _GNU_SOURCE
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fuzzer.h"

enum { secantRuns = 24, rememberedInputs = 4 };

typedef struct {
  int site;
  Side side;
  unsigned attempts;
} Goal;

typedef struct {
  Goal goal;
  /// How many steps the left operand should be above the right.
  Real target;
  int runsLeft;
} Aim;

static Goal* goals;
static size_t goalCount;
/// For each site, some inputs that have been seen to move its operands.
static const Input* (*movers)[rememberedInputs];

void addGoals(int site, unsigned sides) {
  if (!goals) {
    goals = malloc(siteCount * Negative * sizeof *goals);
    movers = calloc(siteCount, sizeof *movers);
  }
  if (!(sides & comparisonSides)) {
    goals[goalCount++] = (Goal){site, Overflow, 0};
    return;
  }
  for (Side side = FarBelow; side <= FarAbove; ++side) goals[goalCount++] = (Goal){site, side, 0};
}

static bool isMet(Goal goal) {
  const Site* site = &sites[goal.site];
  return (1 << goal.side & nearSides ? site->shown : site->seenValid) >> goal.side & 1;
}

/// The least tried of a few open goals, so that a new site does not wait behind impossible ones.
static Goal* chooseGoal(void) {
  Goal* best = NULL;
  for (int draws = oneIn(4) ? 1 : 32; draws > 0 && goalCount > 0; --draws) {
    Goal* goal = &goals[randomBelow(goalCount)];
    if (isMet(*goal)) {
      if (best == &goals[--goalCount]) best = goal;
      *goal = goals[goalCount];
      ++draws;
    } else if (!best || goal->attempts < best->attempts) {
      best = goal;
    }
  }
  return best;
}

static bool observe(const uint8_t* tape, Aim* aim) {
  --aim->runsLeft;
  return attempt(tape) && trace.seen.sides;
}

static bool hasArrived(const Aim* aim) { return trace.seen.sides >> aim->goal.side & 1; }

static Real missOf(const Observation* seen, const Aim* aim) {
  return (seen->operands[0].value - seen->operands[1].value) / seen->step - aim->target;
}

static const Input* inputHolding(const unsigned char* address) {
  const uintptr_t offset = (uintptr_t)address - (uintptr_t)records;
  if (offset >= recordsSize) return NULL;
  for (const Input* input = inputs; input < inputs + inputCount; ++input) {
    if (offset - input->offset < input->size) return input;
  }
  return NULL;
}

/// The input that the operand is, or one of those that it could be a copy of.
static const Input* sourceOfNumber(const uint8_t* tape, const Operand* operand) {
  const Input* source = inputHolding(operand->address);
  if (source && isNumber(source)) return source;
  source = NULL;
  unsigned count = 0;
  for (const Input* input = inputs; input < inputs + inputCount; ++input) {
    if (!isNumber(input)) continue;
    const Real gap = unitsOf(tape, input) - operand->value * tenTo(input->scale);
    if (fabsl(gap) < 0.01 && oneIn(++count)) source = input;
  }
  return source;
}

/// The same for text, as a place in the tape. A copy may have been padded.
static ptrdiff_t sourceOfText(const uint8_t* tape, const Operand* operand, size_t* size) {
  const Input* input = inputHolding(operand->address);
  if (input) return input->at + (operand->address - records - input->offset);
  ptrdiff_t source = none;
  unsigned count = 0;
  for (input = inputs; input < inputs + inputCount; ++input) {
    if (input->size == *size && !memcmp(tape + input->at, operand->text, *size) && oneIn(++count))
      source = input->at;
  }
  if (source != none && !oneIn(4)) return source;
  for (source = none, count = 0;; --*size) {
    for (const uint8_t* at = tape; (at = memmem(at, tape + tapeSize - at, operand->text, *size));
         ++at) {
      if (oneIn(++count)) source = at - tape;
    }
    if (source != none || *size == 1 || operand->text[*size - 1] != ' ') return source;
  }
}

static void spellDigits(unsigned char* text, size_t size, int64_t value) {
  for (size_t at = size; at-- > 0; value /= 10) text[at] = '0' + llabs(value % 10);
}

/// Gives the source of one operand the value of the other, or a neighbour of that value.
static bool writeOperand(uint8_t* tape, const Observation* seen, int which, const Aim* aim) {
  const Operand *operand = &seen->operands[which], *other = &seen->operands[!which];
  const Real steps = which == 0 ? aim->target : -aim->target;
  unsigned char text[maxOperand];
  if (seen->kind == Numbers) {
    const Input* input = sourceOfNumber(tape, operand);
    if (!input) return false;
    const Real units = (other->value + steps * seen->step) * tenTo(input->scale);
    setUnits(tape, input, units + (steps > 0 ? 0.49 : steps < 0 ? -0.49 : 0));
    return true;
  }
  if (seen->kind == ClassTest) {
    if (which == 1) return false;
    for (size_t at = 0; at < seen->size; ++at) text[at] = steps == 0 ? '0' + randomBelow(10) : ' ';
  } else if (other->value != none && other->value + steps >= 0) {
    spellDigits(text, seen->size, other->value + steps);
  } else {
    memcpy(text, other->text, seen->size);
    unsigned char* changed = &text[fabsl(steps) > 1 ? randomBelow(seen->size) : seen->size - 1];
    const int character = *changed + fmodl(steps, 20);
    if (steps != 0 && (character < ' ' || character > '~')) return false;
    *changed = character;
  }
  size_t size = seen->size;
  const ptrdiff_t at = sourceOfText(tape, operand, &size);
  if (at != none) writeBytes(tape, at, text, size);
  return at != none;
}

/// Moves one number by the secant method, and leaves it at the value that came nearest.
static bool searchBySecant(uint8_t* tape, const Input* input, Real* leastMiss, Aim* aim) {
  Real last = unitsOf(tape, input), lastMiss = *leastMiss, best = last, beyond = NAN;
  const Real reach = oneIn(2) ? fabsl(last) / 4 : tenTo(randomBelow(input->attr.digits));
  const Real stride = (oneIn(2) ? 1 : -1) * (1 + (Real)randomBelow(fminl(reach, 1e17) + 1));
  Real next = fitted(input, last + stride);
  if (next == last) next = fitted(input, last - stride);
  for (bool hasMoved = false; aim->runsLeft > 0 && next != last && next != beyond;) {
    setUnits(tape, input, next);
    if (!observe(tape, aim) || trace.seen.step == 0) {
      next = last + truncl((next - last) / (hasMoved ? 2 : 16));
      continue;
    }
    if (hasArrived(aim)) return true;
    const Real miss = missOf(&trace.seen, aim);
    if (!isfinite(miss) || (miss == lastMiss && isnan(beyond))) break;
    if (!hasMoved) movers[aim->goal.site][randomBelow(rememberedInputs)] = input;
    hasMoved = true;
    if (fabsl(miss) < fabsl(*leastMiss)) *leastMiss = miss, best = next;
    if (miss * lastMiss < 0) beyond = last;
    Real guess = next - miss * (next - last) / (miss - lastMiss);
    if (!isnan(beyond) && !((guess - next) * (beyond - guess) > 0)) guess = (next + beyond) / 2;
    last = next, lastMiss = miss;
    next = fitted(input, guess > last ? ceill(guess - 0.01) : floorl(guess + 0.01));
  }
  setUnits(tape, input, best);
  return false;
}

/// A total of many IFs has no slope, so the remaining runs keep each random change that is no
/// worse.
static bool climb(uint8_t* tape, uint8_t* changed, Real leastMiss, Aim* aim) {
  while (aim->runsLeft > 0) {
    memcpy(changed, tape, tapeSize);
    mutateByType(changed);
    if (!observe(changed, aim) || !(fabsl(missOf(&trace.seen, aim)) <= fabsl(leastMiss))) continue;
    leastMiss = missOf(&trace.seen, aim);
    memcpy(tape, changed, tapeSize);
    if (hasArrived(aim)) return true;
  }
  addBase(aim->goal.site, tape);
  return false;
}

static bool pursue(uint8_t* tape, Aim* aim) {
  static uint8_t* changed;
  if (!changed) changed = copyOf(tape);
  trace.watchedPass = none;
  if (!observe(tape, aim) || hasArrived(aim)) return false;
  const Observation first = trace.seen;
  trace.watchedPass = first.pass;
  const int start = oneIn(4);
  for (int which = start; which < start + 2 && aim->goal.side != Overflow; ++which) {
    memcpy(changed, tape, tapeSize);
    if (!writeOperand(changed, &first, which % 2, aim)) continue;
    if (observe(changed, aim) && hasArrived(aim)) return memcpy(tape, changed, tapeSize);
  }
  if (first.step == 0) return false;
  Real miss = missOf(&first, aim);
  for (int tries = 0; tries < 4 && aim->runsLeft > 0 && isfinite(miss); ++tries) {
    const Input* input = movers[aim->goal.site][randomBelow(rememberedInputs)];
    if (!input || oneIn(3)) input = &inputs[randomBelow(inputCount)];
    if (isNumber(input) && searchBySecant(tape, input, &miss, aim)) return true;
  }
  return oneIn(3) && climb(tape, changed, miss, aim);
}

void steer(uint8_t* tape) {
  Goal* goal = chooseGoal();
  bool hasReached = false;
  if (goal) {
    ++goal->attempts;
    uint8_t* const* bases = sites[goal->site].bases;
    const uint8_t* base = bases[randomBelow(basesPerSite)];
    memcpy(tape, base ? base : bases[0], tapeSize);
    const Real far = 2 + randomBelow(tenTo(randomBelow(4)));
    const int order = goal->side == Overflow ? 2 : (int)goal->side - Equal;
    Aim aim = {*goal, abs(order) < 2 ? order : order / 2 * far, secantRuns};
    trace.watchedSite = goal->site;
    hasReached = pursue(tape, &aim);
    trace.watchedSite = none;
  }
  // The side may show, or come within reach, once something else has changed.
  if (!hasReached || oneIn(2)) mutateByType(tape);
}

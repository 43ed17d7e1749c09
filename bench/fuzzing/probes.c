// Turns each comparison and store of a run into an event of the trace.
#include <math.h>
#include <string.h>

#include "fuzzer.h"

Trace trace;

/// Allows for the error of dividing by a power of ten.
static const double tolerance = 1e-5;

static bool isAltered(void) { return trace.eventCount == trace.alteredEvent; }

/// Returns where to describe the operands, if this pass through the site is watched.
static Observation* record(int site, unsigned sides) {
  if (trace.eventCount == maxEvents) fuzzAbandon();
  const int index = trace.eventCount++;
  if (trace.alteredEvent != none) return NULL;
  trace.events[index] = (Event){site, sides};
  if (site != trace.watchedSite) return NULL;
  const int pass = trace.passCount++;
  if (trace.watchedPass == none ? !oneIn(pass + 1) : pass != trace.watchedPass) return NULL;
  trace.seen = (Observation){.pass = pass, .sides = sides};
  return &trace.seen;
}

static int signOf(int order) { return (order > 0) - (order < 0); }

static unsigned sideOf(int order, bool isNear) {
  return 1 << (Equal + signOf(order) * (2 - isNear));
}

/// The order that the program is told, which turns the test if this event is the altered one.
static int outcomeOf(int order, int holds) {
  if (!isAltered()) return order;
  const bool isTrue = holds >> (signOf(order) + 1) & 1;
  return (holds >> 1 & 1) != isTrue ? 0 : (holds & 1) != isTrue ? -1 : 1;
}

static int compareNumbers(int site, int holds, int order, const void* leftAddress, Real left,
                          const void* rightAddress, Real right, int scale) {
  const int outcome = outcomeOf(order, holds);
  const bool isNear = fabsl(left - right) * tenTo(scale) < 1 + tolerance;
  Observation* seen = record(site, sideOf(order, isNear));
  if (seen) {
    seen->operands[0] = (Operand){.address = leftAddress, .value = left};
    seen->operands[1] = (Operand){.address = rightAddress, .value = right};
    seen->step = tenTo(-scale);
  }
  return outcome;
}

/// libFuzzer hooks memcmp, which makes it slow.
static int orderOf(const unsigned char* left, const unsigned char* right, size_t size) {
  for (size_t at = 0; at < size; ++at) {
    if (left[at] != right[at]) return left[at] - right[at];
  }
  return 0;
}

/// `none` unless the text is a number of at most 18 digits, such as a date.
static int64_t digitsOf(const unsigned char* text, size_t size) {
  int64_t value = 0;
  if (size > 18) return none;
  for (size_t at = 0; at < size; ++at) {
    if (text[at] < '0' || text[at] > '9') return none;
    value = value * 10 + text[at] - '0';
  }
  return value;
}

static int compareTexts(int site, int holds, int order, const unsigned char* const addresses[2],
                        const unsigned char* left, const unsigned char* right, size_t size) {
  const int outcome = outcomeOf(order, holds);
  if (size > maxOperand) size = maxOperand;
  const int64_t leftValue = digitsOf(left, size);
  const int64_t rightValue = leftValue == none ? none : digitsOf(right, size);
  const int64_t gap =
      rightValue == none ? left[size - 1] - right[size - 1] : leftValue - rightValue;
  const bool isNear =
      gap >= -1 && gap <= 1 && (rightValue != none || !orderOf(left, right, size - 1));
  Observation* seen = record(site, sideOf(order, isNear));
  if (seen) {
    seen->kind = Texts;
    seen->size = size;
    seen->step = rightValue != none;
    seen->operands[0] = (Operand){.address = addresses[0], .value = leftValue};
    seen->operands[1] = (Operand){.address = addresses[1], .value = digitsOf(right, size)};
    memcpy(seen->operands[0].text, left, size);
    memcpy(seen->operands[1].text, right, size);
  }
  return outcome;
}

int fuzzCompareBytes(int site, int holds, const void* left, const void* right, size_t size) {
  if (size == 0) return 0;
  const unsigned char* const addresses[] = {left, right};
  return compareTexts(site, holds, orderOf(left, right, size), addresses, left, right, size);
}

static bool isNumeric(const cob_field* field) { return COB_FIELD_TYPE(field) & COB_TYPE_NUMERIC; }

static bool isFigurative(const cob_field* field) {
  return COB_FIELD_TYPE(field) == COB_TYPE_ALPHANUMERIC_ALL;
}

static void pad(const cob_field* field, unsigned char* text, size_t size) {
  for (size_t at = 0; at < size; ++at) {
    text[at] = at < field->size      ? field->data[at]
               : isFigurative(field) ? field->data[at % field->size]
                                     : ' ';
  }
}

int fuzzCompareFields(int site, int holds, cob_field* left, cob_field* right) {
  const int order = cob_cmp(left, right);
  if (isNumeric(left) && isFigurative(right) && right->data[0] == '0')
    return fuzzCompareToInteger(site, holds, left, 0);
  if (isNumeric(left) && isNumeric(right)) {
    // A literal does not move, so its decimals say nothing of the least difference.
    const bool isRightFiner = COB_FIELD_SCALE(right) > COB_FIELD_SCALE(left);
    const bool isRightStep =
        COB_FIELD_CONSTANT(left) || (!COB_FIELD_CONSTANT(right) && isRightFiner);
    return compareNumbers(site, holds, order, left->data, valueOfField(left), right->data,
                          valueOfField(right), (isRightStep ? right : left)->attr->scale);
  }
  size_t size = left->size > right->size ? left->size : right->size;
  if (size == 0) return order;
  if (size > maxOperand) size = maxOperand;
  unsigned char texts[2][maxOperand];
  pad(left, texts[0], size);
  pad(right, texts[1], size);
  const unsigned char* const addresses[] = {left->data, right->data};
  return compareTexts(site, holds, order, addresses, texts[0], texts[1], size);
}

int fuzzCompareDecimals(int site, int holds, cob_decimal* left, cob_decimal* right) {
  // A quotient has dozens of decimals, which no input can move.
  enum { finestScale = 6 };
  const int scale = left->scale > right->scale ? left->scale : right->scale;
  const Real leftValue = valueOfDecimal(left), rightValue = valueOfDecimal(right);
  return compareNumbers(site, holds, cob_decimal_cmp(left, right), NULL, leftValue, NULL,
                        rightValue, scale < finestScale ? scale : finestScale);
}

int fuzzCompareIntegers(int site, int holds, cob_s64_t left, cob_s64_t right) {
  return compareNumbers(site, holds, (left > right) - (left < right), NULL, left, NULL, right, 0);
}

int fuzzCompareToInteger(int site, int holds, cob_field* left, cob_s64_t right) {
  const Real value = valueOfField(left);
  return compareNumbers(site, holds, (value > right) - (value < right), left->data, value, NULL,
                        right, COB_FIELD_SCALE(left));
}

int fuzzCompareZoned(int site, int holds, const unsigned char* left, size_t size, cob_s64_t right,
                     unsigned isSigned) {
  const cob_field_attr attr = {COB_TYPE_NUMERIC_DISPLAY, size, 0, isSigned ? COB_FLAG_HAVE_SIGN : 0,
                               NULL};
  cob_field field = {size, (unsigned char*)left, &attr};
  return compareNumbers(site, holds, cob_cmp_numdisp(left, size, right, isSigned), left,
                        valueOfField(&field), NULL, right, 0);
}

int fuzzCompareBinary(int site, int holds, size_t size, int flags, const void* left,
                      cob_s64_t right) {
  const cob_field_attr attr = {COB_TYPE_NUMERIC_BINARY, 18, 0, flags, NULL};
  return fuzzCompareToInteger(site, holds, &(cob_field){size, (unsigned char*)left, &attr}, right);
}

int fuzzIsNumeric(int site, cob_field* field) {
  const bool isTrue = cob_is_numeric(field);
  const bool outcome = isTrue != isAltered();
  Observation* seen = record(site, 1 << (isTrue ? Equal : FarAbove));
  if (seen) {
    seen->kind = ClassTest;
    seen->size = field->size < maxOperand ? field->size : maxOperand;
    seen->operands[0].address = field->data;
    memcpy(seen->operands[0].text, field->data, seen->size);
  }
  return outcome;
}

/// Returns the options to store with, in which ROUNDED is turned if this event is the altered one.
static int recordStore(int site, Real value, const cob_field* to, int options) {
  if (isAltered()) options ^= COB_STORE_ROUND;
  const double units = fabsl(value) * tenTo(COB_FIELD_SCALE(to));
  const double limit = tenTo(COB_FIELD_DIGITS(to));
  const double fraction = units < 1e18 ? units - (int64_t)units : 0;
  const Side sign = value < 0 ? Negative : value > 0 ? Positive : Zero;
  const Side size = units * 10 < limit ? Narrow : units < limit ? Full : Overflow;
  const Side rounding = fraction < tolerance || fraction > 1 - tolerance ? Exact
                        : fraction < 0.5 - tolerance                     ? BelowHalf
                        : fraction < 0.5 + tolerance                     ? Half
                                                                         : AboveHalf;
  Observation* seen = record(site, 1 << sign | 1 << size | 1 << rounding);
  if (seen) {
    seen->operands[0].value = fabsl(value);
    seen->step = tenTo(-COB_FIELD_SCALE(to));
    seen->operands[1].value = limit * seen->step;
  }
  return options;
}

int fuzzStore(int site, cob_decimal* value, cob_field* to, int options) {
  return cob_decimal_get_field(value, to, recordStore(site, valueOfDecimal(value), to, options));
}

void fuzzCombine(int site, char operation, cob_field* to, cob_field* operand, int options) {
  const Real left = valueOfField(to), right = valueOfField(operand);
  switch (operation) {
    case '+':
      cob_add(to, operand, recordStore(site, left + right, to, options));
      break;
    case '-':
      cob_sub(to, operand, recordStore(site, left - right, to, options));
      break;
    case '*':
      cob_mul(to, operand, recordStore(site, left * right, to, options));
      break;
    default:
      cob_div(to, operand, recordStore(site, left / right, to, options));
  }
}

int fuzzAddInteger(int site, int sign, cob_field* to, int operand, int options) {
  recordStore(site, valueOfField(to) + sign * (Real)operand, to, options);
  return (sign > 0 ? cob_add_int : cob_sub_int)(to, operand, options);
}

void fuzzQuotient(int site, cob_field* dividend, cob_field* divisor, cob_field* to, int options) {
  const Real value = valueOfField(dividend) / valueOfField(divisor);
  cob_div_quotient(dividend, divisor, to, recordStore(site, value, to, options));
}

void fuzzMove(int site, cob_field* from, cob_field* to) {
  if (isNumeric(from) && isNumeric(to)) recordStore(site, valueOfField(from), to, 0);
  cob_move(from, to);
}

/// libcob takes milliseconds over a fractional power. A double is near enough to guide a search.
void fuzzPower(cob_decimal* base, cob_decimal* exponent) {
  const double left = valueOfDecimal(base), right = valueOfDecimal(exponent);
  const double power = pow(left, right);
  if (!isfinite(power)) {
    base->scale = scaleOfNan;
  } else if (right == rint(right) && fabs(right) <= 1000) {
    cob_decimal_pow(base, exponent);
  } else {
    base->scale = power < 1e200 ? 15 : 0;
    mpz_set_d(base->value, rintl(power * tenTo(base->scale)));
  }
}

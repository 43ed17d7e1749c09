// Random numbers, and the values of fields in a tape and in the program.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fuzzer.h"

static uint64_t randomState;

void seedRandom(uint64_t seed) { randomState = seed; }

/// SplitMix64
uint64_t randomBelow(uint64_t bound) {
  uint64_t bits = randomState += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (unsigned __int128)(bits ^ bits >> 31) * bound >> 64;
}

bool oneIn(uint64_t count) { return randomBelow(count) == 0; }

Real tenTo(int exponent) {
  enum { reach = 200 };
  static Real powers[2 * reach + 1];
  if (abs(exponent) > reach) return powl(10, exponent);
  if (powers[reach + exponent] == 0) powers[reach + exponent] = powl(10, exponent);
  return powers[reach + exponent];
}

Real valueOfDecimal(const cob_decimal* decimal) {
  if (decimal->scale == scaleOfNan) return INFINITY;
  const bool isShort = mpz_fits_slong_p(decimal->value);
  return (isShort ? (Real)mpz_get_si(decimal->value) : (Real)mpz_get_d(decimal->value)) /
         tenTo(decimal->scale);
}

Real valueOfField(cob_field* field) {
  const unsigned char* data = field->data;
  const size_t size = field->size;
  int64_t units = 0;
  if (COB_FIELD_TYPE(field) == COB_TYPE_NUMERIC_PACKED && size <= 9 &&
      !COB_FIELD_NO_SIGN_NIBBLE(field)) {
    for (size_t at = 0; at + 1 < size; ++at) units = units * 100 + data[at] - 6 * (data[at] >> 4);
    units = units * 10 + (data[size - 1] >> 4);
    return ((data[size - 1] & 15) == 13 ? -units : units) / tenTo(COB_FIELD_SCALE(field));
  }
  if (COB_FIELD_TYPE(field) == COB_TYPE_NUMERIC_DISPLAY && size <= 18 &&
      !COB_FIELD_HAVE_SIGN(field)) {
    for (size_t at = 0; at < size; ++at) units = units * 10 + (data[at] & 15);
    return units / tenTo(COB_FIELD_SCALE(field));
  }
  static cob_decimal decimal;
  static bool isReady;
  if (!isReady) cob_decimal_init(&decimal);
  isReady = true;
  cob_decimal_set_field(&decimal, field);
  return valueOfDecimal(&decimal);
}

static cob_field fieldOf(const uint8_t* tape, const Input* input) {
  return (cob_field){input->size, (uint8_t*)tape + input->at, &input->attr};
}

static bool isDecimal(const Input* input) {
  return input->attr.type == COB_TYPE_NUMERIC_DISPLAY ||
         input->attr.type == COB_TYPE_NUMERIC_PACKED;
}

static bool isFloat(const Input* input) {
  return input->attr.type == COB_TYPE_NUMERIC_FLOAT || input->attr.type == COB_TYPE_NUMERIC_DOUBLE;
}

bool isNumber(const Input* input) { return input->attr.type & COB_TYPE_NUMERIC; }

bool isBlank(const uint8_t* tape, const Input* input) {
  if (!isDecimal(input)) return false;
  for (size_t at = 0; at < input->size; ++at) {
    if (tape[input->at + at] != ' ') return false;
  }
  return true;
}

Real unitsOf(const uint8_t* tape, const Input* input) {
  if (isBlank(tape, input)) return 0;
  cob_field field = fieldOf(tape, input);
  const Real value = valueOfField(&field);
  return isFloat(input) ? rintl(value * tenTo(input->scale)) : value;
}

Real mostUnits(const Input* input) {
  return tenTo(input->attr.digits < 18 ? input->attr.digits : 18) - 1;
}

Real fitted(const Input* input, Real units) {
  const Real most = mostUnits(input);
  const Real least = input->attr.flags & COB_FLAG_HAVE_SIGN ? -most : 0;
  return units > most ? most : units >= least ? rintl(units) : least;
}

void setUnits(uint8_t* tape, const Input* input, Real units) {
  const int64_t whole = fitted(input, units);
  unsigned char digits[19] = {whole < 0 ? '-' : '+'};
  for (int64_t rest = llabs(whole), at = 18; at > 0; --at, rest /= 10) digits[at] = '0' + rest % 10;
  const cob_field_attr attr = {COB_TYPE_NUMERIC_DISPLAY, 18, isFloat(input) ? input->scale : 0,
                               COB_FLAG_HAVE_SIGN | COB_FLAG_SIGN_SEPARATE | COB_FLAG_SIGN_LEADING,
                               NULL};
  cob_field from = {sizeof digits, digits, &attr};
  cob_field to = fieldOf(tape, input);
  cob_move(&from, &to);
}

static bool isAllowed(const uint8_t* tape, const Input* input) {
  if (!isNumber(input) || isBlank(tape, input)) return true;
  cob_field field = fieldOf(tape, input);
  if (isFloat(input) || !cob_is_numeric(&field)) return false;
  return fabsl(unitsOf(tape, input)) <= mostUnits(input);
}

void writeBytes(uint8_t* tape, size_t at, const void* bytes, size_t size) {
  static uint8_t* before;
  if (!before) before = copyOf(tape);
  if (size > tapeSize - at) size = tapeSize - at;
  memcpy(before, tape, tapeSize);
  memmove(tape + at, bytes, size);
  for (const Input* input = inputs; input < inputs + inputCount && input->at < at + size; ++input) {
    if (input->at + input->size <= at) continue;
    if (!isAllowed(tape, input)) {
      memcpy(tape + input->at, before + input->at, input->size);
    } else if (isNumber(input) && !isBlank(tape, input)) {
      // A `given` has one spelling for each value, with the preferred sign.
      setUnits(tape, input, unitsOf(tape, input));
    }
  }
}

uint8_t* copyOf(const uint8_t* tape) { return memcpy(malloc(tapeSize), tape, tapeSize); }

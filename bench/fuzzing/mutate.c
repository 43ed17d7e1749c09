// The random mutations, which know the type of each input and the program's literals.
#include <stdlib.h>
#include <string.h>

#include "fuzzer.h"

static const Input* anyInput(void) { return &inputs[randomBelow(inputCount)]; }

static int anyStep(void) { return (int)randomBelow(3) - 1; }

/// `unit` is 1 for a whole number, and is more if the input has decimals.
static Real fittingLiteral(const Input* input, Real unit) {
  Real units = 0;
  for (int tries = 0; tries < 4; ++tries) {
    units = numberLiterals[randomBelow(numberLiteralCount)] * unit;
    if (units <= mostUnits(input)) break;
  }
  return units;
}

static Real anyMagnitude(const Input* input) {
  const int digits = input->attr.digits < 18 ? input->attr.digits : 18;
  const Real units = randomBelow(tenTo(1 + randomBelow(digits)));
  return input->attr.flags & COB_FLAG_HAVE_SIGN && oneIn(8) ? -units : units;
}

static Real anotherNumber(const uint8_t* tape, const Input* input) {
  const Real units = unitsOf(tape, input), unit = tenTo(input->scale);
  const Input* other = anyInput();
  switch (randomBelow(12)) {
    case 0:
    case 1:
    case 2:
      return fittingLiteral(input, unit) + anyStep();
    case 3: {
      const Real extremes[] = {0, 0, 1, -1, unit, mostUnits(input), -mostUnits(input)};
      return extremes[randomBelow(sizeof extremes / sizeof *extremes)];
    }
    case 4:
      return units + (oneIn(2) ? 1 : -1) * (Real)(1 + randomBelow(oneIn(2) ? 2 : 40));
    case 5: {
      const Real factors[] = {10, 0.1, 2, 0.5, -1};
      return units * factors[randomBelow(sizeof factors / sizeof *factors)];
    }
    case 6:
      if (!isNumber(other)) break;
      return unitsOf(tape, other) * tenTo(input->scale - other->scale) + anyStep();
    case 7:
      return randomBelow(mostUnits(input) + 1);
  }
  return anyMagnitude(input);
}

static unsigned char anyCharacter(void) {
  const char* literal = textLiterals[randomBelow(textLiteralCount)];
  if (*literal && oneIn(2)) return literal[randomBelow(strlen(literal))];
  if (oneIn(8)) return ' ' + randomBelow('~' - ' ' + 1);
  return oneIn(2) ? '0' + randomBelow(10) : 'A' + randomBelow(26);
}

static void mutateText(uint8_t* text, size_t size) {
  const size_t at = randomBelow(size);
  const size_t choice = randomBelow(10);
  if (choice < 4) {
    const char* literal = "";
    for (int tries = 0; tries < 4 && (!*literal || strlen(literal) > size); ++tries)
      literal = textLiterals[randomBelow(textLiteralCount)];
    const size_t start = choice == 0 ? at : 0;
    if (choice > 1) memset(text, ' ', size);
    memcpy(text + start, literal, strnlen(literal, size - start));
  } else if (choice < 6) {
    text[at] = anyCharacter();
  } else if (choice == 6) {
    memset(text + (oneIn(2) ? 0 : at), anyCharacter(),
           oneIn(2) ? size - at : 1 + randomBelow(size - at));
  } else if (choice == 7) {
    memset(text + at, ' ', size - at);
  } else {
    for (size_t index = 0; index < size; ++index)
      text[index] = choice == 8 ? '0' + randomBelow(10) : 'A' + randomBelow(26);
  }
}

/// A date may fill one input, or several that follow each other.
static void writeDate(uint8_t* tape, const Input* input) {
  static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  int year = 1940 + randomBelow(100);
  const Real literal = numberLiterals[randomBelow(numberLiteralCount)];
  const Real named = literal > 1e7 ? literal / 10000 : literal;
  if (named >= 1900 && named <= 2200) year = (int)named + anyStep();
  const int month = oneIn(8) ? 2 : 1 + randomBelow(12);
  const bool isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  const int last = lengths[month - 1] + (month == 2 && isLeap);
  const int day = oneIn(4) ? last : oneIn(4) ? 1 : 1 + (int)randomBelow(last);
  if (isNumber(input) && input->attr.digits >= 8) {
    if (input->scale == 0) setUnits(tape, input, year * 10000 + month * 100 + day);
    return;
  }
  char text[40];
  if (input->size == 10) {
    sprintf(text, "%04d-%02d-%02d", year, month, day);
  } else if (input->size != 6 && (input->size == 8 || oneIn(2))) {
    sprintf(text, "%04d%02d%02d", year, month, day);
  } else if (oneIn(2)) {
    sprintf(text, "%02d%02d%02d", year % 100, month, day);
  } else {
    sprintf(text, "%02d%02d%02d", month, day, year % 100);
  }
  writeBytes(tape, input->at, text, strlen(text));
}

static void mutateInput(uint8_t* tape, const Input* input) {
  if (isNumber(input)) {
    setUnits(tape, input, anotherNumber(tape, input));
  } else {
    mutateText(tape + input->at, input->size);
  }
}

/// Takes a few neighbouring inputs from a kept tape.
static void splice(uint8_t* tape, const Input* first) {
  const uint8_t* other = anyKeptTape();
  const size_t rest = inputs + inputCount - first;
  const Input* last = first + randomBelow(oneIn(2) && rest > 4 ? 4 : rest);
  if (other) memcpy(tape + first->at, other + first->at, last->at + last->size - first->at);
}

void mutateByType(uint8_t* tape) {
  const bool changesMany = oneIn(32);
  for (const Input* input = inputs; input < inputs + inputCount; ++input) {
    // Only steering makes a number blank, and this keeps blanks from spreading through the corpus.
    if (isBlank(tape, input) || (changesMany && oneIn(2))) mutateInput(tape, input);
  }
  do {
    const Input* input = anyInput();
    const size_t choice = randomBelow(16);
    if (choice == 0) {
      writeDate(tape, input);
    } else if (choice == 1) {
      const Input* from = anyInput();
      const size_t size = oneIn(2) ? input->size : sizeof "YYYYMMDD" - 1;
      if (from->size == input->size && size <= tapeSize - from->at)
        writeBytes(tape, input->at, tape + from->at, size);
    } else if (choice < 4) {
      splice(tape, input);
    } else {
      mutateInput(tape, input);
    }
  } while (oneIn(2));
}

// What the parts of the fuzzer share. A *tape* is the bytes of all inputs, one after another.
#pragma once

#include <stdint.h>

#include "probes.h"

/// Holds any integer of 18 digits exactly.
typedef long double Real;

/// libcob marks the result of a division by zero with this scale.
enum { scaleOfNan = -32768 };

// The subject, which build.py describes.

typedef struct {
  size_t at;      ///< In a tape
  size_t offset;  ///< In the records
  size_t size;
  cob_field_attr attr;  ///< With no scale, so that a number reads as a count of its units
  int scale;
} Input;

extern const Input inputs[];
extern const Real numberLiterals[];
extern const char* const textLiterals[];
extern const size_t inputCount, numberLiteralCount, textLiteralCount;
extern const size_t tapeSize, recordsSize, siteCount;
/// The USING records, end to end.
extern unsigned char records[];
void startPrograms(void);
int callProgram(void);

// tape.c

uint64_t randomBelow(uint64_t bound);
bool oneIn(uint64_t count);
void seedRandom(uint64_t seed);
Real tenTo(int exponent);
Real valueOfDecimal(const cob_decimal* decimal);
Real valueOfField(cob_field* field);
bool isNumber(const Input* input);
/// Spaces are the one invalid value that a number may have.
bool isBlank(const uint8_t* tape, const Input* input);
Real unitsOf(const uint8_t* tape, const Input* input);
Real mostUnits(const Input* input);
/// The nearest count of units that the input can hold.
Real fitted(const Input* input, Real units);
void setUnits(uint8_t* tape, const Input* input, Real units);
/// Writes over any inputs, except the numbers that the bytes would make invalid.
void writeBytes(uint8_t* tape, size_t at, const void* bytes, size_t size);
uint8_t* copyOf(const uint8_t* tape);

// probes.c

typedef enum {
  // A comparison's left operand is on one of these sides of its right.
  FarBelow,
  OneBelow,
  Equal,
  OneAbove,
  FarAbove,
  // A stored value has a sign, a size and a rounding class.
  Negative,
  Zero,
  Positive,
  Narrow,
  Full,
  Overflow,
  Exact,
  BelowHalf,
  Half,
  AboveHalf,
  SideCount
} Side;

enum {
  comparisonSides = (1 << Negative) - 1,
  nearSides = 1 << OneBelow | 1 << Equal | 1 << OneAbove,
  roundedSides = 1 << Half | 1 << AboveHalf,
  /// A run with more events is taken to hang.
  maxEvents = 1 << 17,
  maxOperand = 64,
  none = -1
};

typedef struct {
  int site;
  unsigned sides;  ///< A bit for each Side
} Event;

typedef struct {
  const unsigned char* address;
  Real value;
  unsigned char text[maxOperand];
} Operand;

/// One pass through the watched site. A store's operands are its size and the size that overflows.
typedef struct {
  enum { Numbers, Texts, ClassTest } kind;
  int pass;
  unsigned sides;
  Operand operands[2];
  size_t size;  ///< Of texts
  Real step;    ///< The least difference between the values, or 0 for texts that are not digits
} Observation;

typedef struct {
  Event events[maxEvents];
  int eventCount;
  int alteredEvent;  ///< If there is one, its outcome is changed, and the run records nothing.
  int watchedSite;
  int watchedPass;  ///< `none` takes one at random.
  int passCount;
  Observation seen;
} Trace;

extern Trace trace;

// execute.c

enum { basesPerSite = 4 };

typedef struct {
  unsigned seen;       ///< Its sides that a run has had
  unsigned seenValid;  ///< The same, without blank numbers
  unsigned shown;      ///< Its sides at which another outcome has changed the records
  unsigned reruns[SideCount];
  uint8_t* bases[basesPerSite];  ///< Tapes that reach it
} Site;

extern Site* sites;
/// Runs the tape, and keeps it if it does anything new. False if the run was abandoned.
bool attempt(const uint8_t* tape);
void addBase(int site, const uint8_t* tape);
/// NULL before the first is kept.
const uint8_t* anyKeptTape(void);

// steer.c

/// Notes that a site has been reached for the first time.
void addGoals(int site, unsigned sides);
/// Replaces the tape with one that is aimed at a side which some site lacks.
void steer(uint8_t* tape);

// mutate.c

void mutateByType(uint8_t* tape);

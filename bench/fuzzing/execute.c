// libFuzzer's entry points: runs a tape, and keeps it if its trace has a new feature.
//
// FUZZ_SECONDS is the processor time to take, and FUZZ_SEED the seed. At the end, the file that
// FUZZ_CORPUS names gets the number of runs, and then a line for each kept tape: the time at which
// it was found, and its inputs. A number is a count of units, and anything else is `x` and its hex.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "fuzzer.h"

// The linker marks the ends of each section.
extern uint8_t __start_cobol_storage[], __stop_cobol_storage[];
extern uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];
#define STORAGE __start_cobol_storage
#define STORAGE_SIZE (size_t)(__stop_cobol_storage - STORAGE)
#define EDGES __start___sancov_cntrs
#define EDGE_COUNT (size_t)(__stop___sancov_cntrs - EDGES)

enum { maxParameters = 192 };  // As cobc has
enum { tickMicroseconds = 4000, hangTicks = 8, crossBits = 22, markCount = 2048 };

typedef struct {
  cob_decimal** place;
  cob_decimal first;
} Constant;

typedef struct {
  uint8_t* tape;
  double seconds;
} Kept;

bool fuzzIsStarting;
int fuzzParagraphsLeft;
Site* sites;

static cob_module caller = {.ebcdic_sign = 1, .decimal_point = '.', .flag_host_sign = 1};
static Constant* constants;
static size_t constantCount;
static uint8_t *firstStorage, *savedEdges, *savedRecords, *seenEdges;
static uint8_t seenCrosses[1 << crossBits >> 3];
static Kept* kept;
static size_t keptCount, handedCount, runCount;
static double allowedSeconds;
static jmp_buf escape;
static bool hasStopped;
static int stopCode;
static volatile sig_atomic_t isRunning, ticksOfRun, hasTicked;

/// libFuzzer clears and scans its counters for each run, so it gets only one feature for each kept
/// tape, and not the millions of features that a tape could have.
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t marks[markCount];
static bool isHanding;

void fuzzAbandon(void) { _longjmp(escape, 1); }

void fuzzStopRun(int returnCode) {
  hasStopped = true;
  stopCode = returnCode;
  _longjmp(escape, 1);
}

void fuzzRestoreConstant(cob_decimal** constant) {
  if (!fuzzIsStarting) return;
  constants = realloc(constants, (constantCount + 1) * sizeof *constants);
  Constant* added = &constants[constantCount++];
  added->place = constant;
  added->first.scale = (*constant)->scale;
  mpz_init_set(added->first.value, (*constant)->value);
}

static void onSignal(int number) {
  if (number == SIGPROF) {
    hasTicked = true;
    if (!isRunning || ++ticksOfRun < hangTicks) return;
  }
  if (isRunning) fuzzAbandon();
  signal(number, SIG_DFL);
  raise(number);
}

static double secondsSpent(void) {
  // While a timer of processor time is set, the process's own clock moves only at its ticks.
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static void finish(void) {
  FILE* file = fopen(getenv("FUZZ_CORPUS"), "w");
  if (!file) _exit(1);
  fprintf(file, "%zu\n", runCount);
  for (const Kept* one = kept; one < kept + keptCount; ++one) {
    fprintf(file, "%f", one->seconds);
    for (const Input* input = inputs; input < inputs + inputCount; ++input) {
      if (isNumber(input) && !isBlank(one->tape, input)) {
        fprintf(file, " %lld", (long long)unitsOf(one->tape, input));
        continue;
      }
      fputs(" x", file);
      for (size_t at = 0; at < input->size; ++at) fprintf(file, "%02X", one->tape[input->at + at]);
    }
    fputc('\n', file);
  }
  _exit(fclose(file) != 0);
}

static void load(const uint8_t* tape) {
  memcpy(STORAGE, firstStorage, STORAGE_SIZE);
  for (const Constant* one = constants; one < constants + constantCount; ++one) {
    cob_decimal* constant = *one->place;
    if (!constant || constant->scale == one->first.scale) continue;
    constant->scale = one->first.scale;
    mpz_set(constant->value, one->first.value);
  }
  memset(records, ' ', recordsSize);
  for (const Input* input = inputs; input < inputs + inputCount; ++input)
    memcpy(records + input->offset, tape + input->at, input->size);
}

static bool run(const uint8_t* tape, int alteredEvent, int* returnCode) {
  ++runCount;
  load(tape);
  trace.eventCount = 0;
  trace.alteredEvent = alteredEvent;
  ticksOfRun = 0;
  fuzzParagraphsLeft = maxEvents;
  hasStopped = false;
  if (_setjmp(escape)) {
    isRunning = false;
    cob_get_global_ptr()->cob_current_module = &caller;
    *returnCode = stopCode;
    return hasStopped;
  }
  isRunning = true;
  *returnCode = callProgram();
  isRunning = false;
  return true;
}

static bool addEdges(void) {
  const size_t count = EDGE_COUNT;
  const uint8_t* restrict edges = EDGES;
  uint8_t* restrict seen = seenEdges;
  uint8_t news = 0;
  for (size_t at = 0; at < count; ++at) {
    news |= edges[at] & ~seen[at];
    seen[at] |= edges[at];
  }
  return news;
}

/// A near side of one comparison, together with the side of its neighbour.
static bool addCross(Event near, Event neighbour, bool isBefore) {
  if (!(near.sides & nearSides)) return false;
  const uint64_t key = (uint64_t)near.site << 40 | (uint64_t)neighbour.site << 16 |
                       near.sides << 6 | neighbour.sides << 1 | isBefore;
  const uint64_t bit = key * 0x9e3779b97f4a7c15 >> (64 - crossBits);
  const bool isNew = !(seenCrosses[bit >> 3] >> (bit & 7) & 1);
  seenCrosses[bit >> 3] |= 1 << (bit & 7);
  return isNew;
}

void addBase(int site, const uint8_t* tape) {
  uint8_t** base = &sites[site].bases[sites[site].bases[0] ? randomBelow(basesPerSite) : 0];
  *base = *base ? memcpy(*base, tape, tapeSize) : copyOf(tape);
}

static bool addSides(const uint8_t* tape) {
  // The judge may have no result for a blank number, so a valid tape is wanted too.
  bool isValid = true;
  for (size_t at = 0; at < inputCount && isValid; ++at) isValid = !isBlank(tape, &inputs[at]);
  bool isNew = false;
  const Event* before = NULL;
  for (const Event* event = trace.events; event < trace.events + trace.eventCount; ++event) {
    Site* site = &sites[event->site];
    if (event->sides & ~(isValid ? site->seenValid : site->seen)) {
      if (!site->seen) addGoals(event->site, event->sides);
      site->seen |= event->sides;
      if (isValid) site->seenValid |= event->sides;
      addBase(event->site, tape);
      isNew = true;
    }
    if (!isValid || !(event->sides & comparisonSides)) continue;
    if (before) isNew |= addCross(*event, *before, true) | addCross(*before, *event, false);
    before = event;
  }
  if (isValid && trace.eventCount > 0)
    addBase(trace.events[randomBelow(trace.eventCount)].site, tape);
  return isNew;
}

/// `none` unless the event is at a boundary or a rounding that has not yet been seen to matter.
static int unshownSideOf(Event event) {
  const unsigned open = event.sides & (nearSides | roundedSides) & ~sites[event.site].shown;
  return open ? __builtin_ctz(open) : none;
}

/// Runs again with another outcome at the event that has been tried least. The more often that one
/// has been in vain, the likelier it is to be passed over, since many can never matter.
static bool addShown(const uint8_t* tape, int returnCode) {
  enum { freeReruns = 8, longestOdds = 6 };
  const int eventCount = trace.eventCount;
  bool isNew = false;
  for (bool isFirst = true;; isFirst = false) {
    int chosen = none;
    unsigned least = UINT32_MAX, ties = 0;
    for (int at = 0; at < eventCount; ++at) {
      const int side = unshownSideOf(trace.events[at]);
      if (side == none) continue;
      const unsigned reruns = sites[trace.events[at].site].reruns[side];
      if (reruns < least) least = reruns, ties = 0;
      if (reruns == least && oneIn(++ties)) chosen = at;
    }
    const unsigned odds = 1 + least / freeReruns;
    if (chosen == none || !oneIn(odds < longestOdds ? odds : longestOdds)) return isNew;
    if (isFirst) memcpy(savedRecords, records, recordsSize);
    Site* site = &sites[trace.events[chosen].site];
    const int side = unshownSideOf(trace.events[chosen]);
    ++site->reruns[side];
    int otherCode = 0;
    memcpy(savedEdges, EDGES, EDGE_COUNT);
    if (!run(tape, chosen, &otherCode) || otherCode != returnCode ||
        memcmp(records, savedRecords, recordsSize) != 0) {
      site->shown |= 1 << side;
      isNew = true;
    }
    memcpy(EDGES, savedEdges, EDGE_COUNT);
  }
}

bool attempt(const uint8_t* tape) {
  if (hasTicked) {
    hasTicked = false;
    if (secondsSpent() >= allowedSeconds) finish();
  }
  memset(EDGES, 0, EDGE_COUNT);
  trace.passCount = 0;
  trace.seen.sides = 0;
  int returnCode = 0;
  if (!run(tape, none, &returnCode)) {
    memset(EDGES, 0, EDGE_COUNT);
    return false;
  }
  bool isNew = addEdges();
  isNew |= addSides(tape);
  isNew |= addShown(tape, returnCode);
  if (isNew) {
    if ((keptCount & (keptCount - 1)) == 0)
      kept = realloc(kept, (2 * keptCount + 1) * sizeof *kept);
    kept[keptCount++] = (Kept){copyOf(tape), secondsSpent()};
  }
  return true;
}

const uint8_t* anyKeptTape(void) { return keptCount ? kept[randomBelow(keptCount)].tape : NULL; }

int LLVMFuzzerInitialize(int* argumentCount, char*** arguments) {
  allowedSeconds = atof(getenv("FUZZ_SECONDS"));
  seedRandom(strtoull(getenv("FUZZ_SEED"), NULL, 10));
  static cob_field* parameters[maxParameters];
  cob_init(*argumentCount, *arguments);
  caller.cob_procedure_params = parameters;
  cob_get_global_ptr()->cob_current_module = &caller;
  fuzzIsStarting = true;
  startPrograms();
  fuzzIsStarting = false;

  firstStorage = memcpy(malloc(STORAGE_SIZE), STORAGE, STORAGE_SIZE);
  savedRecords = malloc(recordsSize);
  savedEdges = malloc(EDGE_COUNT);
  seenEdges = calloc(EDGE_COUNT, 1);
  sites = calloc(siteCount + 1, sizeof *sites);
  trace.watchedSite = none;

  const struct sigaction action = {.sa_handler = onSignal, .sa_flags = SA_NODEFER | SA_RESTART};
  const int signals[] = {SIGPROF, SIGSEGV, SIGBUS, SIGFPE};
  for (size_t at = 0; at < sizeof signals / sizeof *signals; ++at)
    sigaction(signals[at], &action, NULL);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, tickMicroseconds}, {0, tickMicroseconds}}, NULL);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // libFuzzer's own first input is no tape, but it stops unless that input has a feature.
  if (size != tapeSize + 1 || data[tapeSize] != 0) {
    marks[0] = 1;
    return 0;
  }
  attempt(data);
  // Each of these counts is in a bucket of its own.
  static const uint8_t counts[] = {1, 2, 3, 4, 8, 16, 32, 128};
  if (isHanding) marks[handedCount % markCount] = counts[handedCount / markCount % sizeof counts];
  isHanding = false;
  return 0;
}

/// Only whole tapes of valid values come from here, with a zero byte after them.
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
  (void)maxSize, (void)seed;
  if (size != tapeSize + 1 || data[tapeSize] != 0) {
    memset(data, ' ', tapeSize);
    data[tapeSize] = 0;
    for (const Input* input = inputs; input < inputs + inputCount; ++input) {
      if (isNumber(input)) setUnits(data, input, 0);
    }
  }
  if (handedCount < keptCount) {
    memcpy(data, kept[handedCount++].tape, tapeSize);
    isHanding = true;
  } else if (oneIn(3)) {
    steer(data);
  } else {
    mutateByType(data);
  }
  return tapeSize + 1;
}

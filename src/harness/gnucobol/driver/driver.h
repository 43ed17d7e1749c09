// What the parts of the driver share. The driver is linked with the legacy program: it reads the
// file `requests`, runs each fixture in a child process of its own, and writes the file `answers`.
// driver_input.cpp and exchange.cpp are the other side of these files, in which a number is four
// native bytes and a text is its length, then its bytes.
//
// One driver is one run of a process, and the hooks have no other way to reach its state than
// through variables. All the parts are compiled as one unit.
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

// libcob.h needs the headers above.
#include <libcob.h>

#define COBEQ_DRIVER
#include "hooks.h"

// In the order of legacy::Ending.
enum Ending { Aborted, Returned, Stopped, Abended, Refused, Flooded, Hung, Crashed, Misfit };
// In the order of the Event of exchange.cpp.
enum Event {
  DisplayPart,
  DisplayLine,
  Emptied,
  Written,
  Rewritten,
  Deleted,
  Advanced,
  ReadBack,
  Kept,
  Called,
  SentBytes,
  SentNumber,
  SentNull
};
enum { MessageLimit = 512, EventLimit = 16 << 20, ParameterLimit = 192 };
#define None UINT32_MAX

typedef struct {
  uint32_t size;
  const char* bytes;  // Followed by a zero byte.
} Text;

typedef struct {
  Text name;
  uint32_t succeeds;
  int32_t number;
  int32_t detail;
  Text text;
  Text abend;
  uint32_t hasData;
  uint32_t isCut;
  uint32_t isPlain;
  uint32_t warnings;
  Text codes;
} Status;

// In the order of the Role of stubs.hpp.
enum Role { Value, Place, Length, LengthOut, Indicator, RoleCount, StatusField = RoleCount, Aid };
// In the order of the Source of driver_input.cpp.
enum Source { FromReply, FromClock, FromAbsoluteTime };

typedef struct {
  Text key;
  uint32_t member;  // Among those that its port receives.
  uint32_t source;
  uint32_t converts;        // Its place has another format than the reply's bytes.
  uint32_t followsPointer;  // Its indicator is a pointer, which must lead to its value.
  uint32_t returns;         // It is what a CALL returns.
  uint32_t isHostVariable;
  uint32_t isField;    // Of a control block.
  uint32_t isBlanked;  // By a plain status whose reply leaves it out.
  uint32_t isMeasured;
  uint32_t tellsOnlyWhatFits;
  uint32_t keepsLength;  // The reply's bytes were not filled with spaces.
  uint32_t hasConstant;
  Text constant;
  cob_field operands[RoleCount];  // Of the request under way; without data if it has none.
} Parameter;

typedef struct {
  Text name;
  uint32_t route;
} Handler;

typedef struct {
  uint32_t facet;
  uint32_t index;
  Text bytes;
  cob_field operand;  // Of the request under way.
} StatusPlace;

// One program::Request.
typedef struct {
  Text command;
  Text options;  // Each between spaces.
  uint32_t unit;
  uint32_t port;
  uint32_t isRecorded;
  uint32_t leaves;
  uint32_t takesConditions;
  Status usual;
  Status whenCut[2];  // MQ's second is for a program that does not accept it.
  Text resource;
  uint32_t resourceParameter;
  uint32_t parameterCount;
  Parameter* parameters;
  uint32_t statusPlaceCount;
  StatusPlace* statusPlaces;
  uint32_t handlerCount;
  Handler* handlers;
} Site;

// In the order of program::Leaves.
enum Leaves { Stays, LeavesProgram, LeavesByAbend };
// Where the program goes after a CICS command, if not to a label, which count from 1.
enum { GoesOn = 0, GoesBack = -1 };

// batch.c
static const char* cursor;
static void fail(const char* what);
static void* mapMemory(size_t size, int sharing);
static void* allocate(size_t count, size_t size);
static uint32_t takeNumber(void);
static Text takeText(void);

// call.c
typedef struct {
  uint32_t ending;
  int32_t returnCode;
  uint32_t eventBytes;
  char message[MessageLimit];
} Result;

// What a child leaves for its parent, in memory that they share.
static Result* result;
static unsigned char *before, *after, *events;
static uint32_t* probes;

static uint32_t probeCount;
static size_t imageSize;
static int isLoaded;
static Text clockSetting;
static const cob_field_attr textAttributes = {COB_TYPE_ALPHANUMERIC, 0, 0, 0, NULL};
static void readCallSetup(void);
static void runCalls(void);
static void end(enum Ending ending, int returnCode);
static void abend(const char* code);
static void addEvent(enum Event kind, uint32_t subject, uint32_t number, const void* bytes,
                     size_t size);

// files.c
static void readFileSetup(void);
static void stockFiles(void);
static void readFilesBack(void);
static void forgetPhrase(void);
static void takeBackPhrase(void);

// requests.c
static void readRequestSetup(void);
static void stockReplies(void);
static int takeReply(uint32_t port, Status* status);
static int hasPendingRequest(void);
static void dropPendingRequest(void);
static int hasOption(const Site* site, const char* option);
static const cob_field* sentValue(const Site* site, const char* key);
static size_t sizeWithin(const cob_field* item, const cob_field* length);
static void putInteger(cob_field* place, cob_s64_t value);

// cics.c
static void forgetHandlers(void);
static int routeAfter(const Site* site, const Status* status, const cob_field* aid);

// times.c
static void putClock(Parameter* parameter);
static void putFormattedTime(const Site* site, Parameter* parameter);

// The child process: the program's storage, the calls of it and by it, and how a run ends.
#include "driver.h"

typedef struct {
  uint32_t size;
  size_t start;  // In an image of all regions.
  unsigned char* address;
  Text externalName;  // Empty unless it is EXTERNAL.
} Region;

typedef struct {
  Text calledAs;
  Text program;
} Callee;

static Text entry;
static uint32_t calleeCount, regionCount, parameterCount, loadsItself, runsUnderCics;
static Callee* callees;
static Region* regions;
static void* parameters[ParameterLimit];
static const char *blankLinkage, *blankInterface, *ownAssignments;
static uint32_t callsLeft;  // After the one under way.
static char* displayed;
static size_t displayedSize;

static void readCallSetup(void) {
  entry = takeText();
  loadsItself = takeNumber();
  runsUnderCics = takeNumber();
  calleeCount = takeNumber();
  callees = allocate(calleeCount, sizeof *callees);
  for (Callee* callee = callees; callee < callees + calleeCount; ++callee) {
    callee->calledAs = takeText();
    callee->program = takeText();
  }
  regionCount = takeNumber();
  regions = allocate(regionCount, sizeof *regions);
  for (Region* region = regions; region < regions + regionCount; ++region) {
    region->size = takeNumber();
    region->start = imageSize;
    region->externalName = takeText();
    region->address = mapMemory(region->size, MAP_PRIVATE);
    imageSize += region->size;
  }
  parameterCount = takeNumber();
  for (uint32_t at = 0; at < parameterCount; ++at) parameters[at] = regions[takeNumber()].address;
  blankLinkage = takeText().bytes;
  blankInterface = takeText().bytes;
}

static void assign(const char* assignments) {
  cursor = assignments;
  for (uint32_t count = takeNumber(); count > 0; --count) {
    const Region* region = &regions[takeNumber()];
    uint32_t offset = takeNumber();
    Text value = takeText();
    memcpy(region->address + offset, value.bytes, value.size);
  }
}

static void photograph(unsigned char* image) {
  for (const Region* region = regions; region < regions + regionCount; ++region) {
    memcpy(image + region->start, region->address, region->size);
  }
}

static void end(enum Ending ending, int returnCode) {
  if (ending == Returned || ending == Stopped || ending == Abended) {
    if (!isLoaded) cobeq_refuse("its end before the driver could give it its inputs");
    if (callsLeft > 0) cobeq_refuse("the end of the run in a call of `$before`");
    photograph(after);
    if (ending != Abended) readFilesBack();
  }
  result->returnCode = returnCode;
  result->ending = ending;
  _exit(0);
}

static void abend(const char* code) {
  snprintf(result->message, MessageLimit, "%s", code);
  end(Abended, 0);
}

// What the edited COBOL calls.

void* COBEQ_ADDRESS(int region) { return regions[region].address; }

// `item` lies at `offset` in the region. `size` is its compiled size, to be held to `laidOut`.
void COBEQ_WATCH(int region, int offset, int laidOut, int size, unsigned char* item) {
  if (size != laidOut) {
    snprintf(result->message, MessageLimit, "%d", size);
    end(Misfit, region);
  }
  regions[region].address = item - offset;
}

void COBEQ_LOAD(void) {
  if (isLoaded) cobeq_refuse("the start of the program a second time");
  isLoaded = 1;
  assign(blankLinkage);
  if (blankInterface) assign(blankInterface);
  blankInterface = NULL;
  assign(ownAssignments);
  photograph(before);
}

void COBEQ_PROBE(int probe) {
  forgetPhrase();
  ++probes[probe];
}

void COBEQ_REFUSE(const char* what) { cobeq_refuse(what); }

// Hooks.

int cobeq_refuse(const char* what) {
  snprintf(result->message, MessageLimit, "%s", what);
  end(Refused, 0);
  return 0;
}

void cobeq_stop_run(int returnCode) { end(Stopped, returnCode); }

// The generated code asks for this when nothing handles a file's error.
void cobeq_fatal_error(enum cob_fatal_error error) {
  if (error != COB_FERROR_FILE) cob_fatal_error(error);
  takeBackPhrase();
  abend("U4038");
}

// A paragraph's records are read after its program has left, and so must outlive it.
void cobeq_free(void* memory, void (*release)(void*)) {
  if (!loadsItself) release(memory);
}

static const char* programCalled(const char* name) {
  for (const Callee* callee = callees; callee < callees + calleeCount; ++callee) {
    if (strcasecmp(callee->calledAs.bytes, name) == 0) return callee->program.bytes;
  }
  return NULL;
}

static int absentProgram(void) { return cobeq_stub("a CALL of an absent program"); }

// libcob by itself would also find the C library's functions, and any module on its path.
void* cobeq_resolve(const char* name) {
  const char* program = programCalled(name);
  if (program) {
    dropPendingRequest();
    return cob_resolve_cobol(program, 0, 1);
  }
  if (hasPendingRequest()) return (void*)absentProgram;
  char what[MessageLimit];
  snprintf(what, sizeof what, "CALL '%.200s'", name);
  cobeq_refuse(what);
  return NULL;
}

void* cobeq_resolve_field(const cob_field* field, const struct cob_call_struct* contained) {
  char name[MessageLimit];
  snprintf(name, sizeof name, "%.*s", (int)field->size, (const char*)field->data);
  for (size_t size = strlen(name); size > 0 && name[size - 1] == ' ';) name[--size] = '\0';
  for (; contained && contained->cob_cstr_name; ++contained) {
    if (strcasecmp(contained->cob_cstr_name, name) != 0) continue;
    dropPendingRequest();
    return contained->cob_cstr_call.funcvoid;
  }
  return cobeq_resolve(name);
}

void cobeq_cancel(const char* name) {
  const char* program = programCalled(name);
  cob_cancel(name);
  if (program && strcmp(program, name) != 0) cob_cancel(program);
}

static void addEvent(enum Event kind, uint32_t subject, uint32_t number, const void* bytes,
                     size_t size) {
  uint32_t head[] = {kind, subject, number, (uint32_t)size};
  if (result->eventBytes + sizeof head + size > EventLimit) end(Flooded, 0);
  memcpy(events + result->eventBytes, head, sizeof head);
  if (size > 0) memcpy(events + result->eventBytes + sizeof head, bytes, size);
  result->eventBytes += sizeof head + size;
}

// Every device is standard output, which is a stream in memory.
void cobeq_display(int endsLine, int count, ...) {
  va_list fields;
  va_start(fields, count);
  rewind(stdout);
  for (; count > 0; --count) cob_display(0, 0, 1, va_arg(fields, cob_field*));
  va_end(fields);
  fflush(stdout);
  addEvent(endsLine ? DisplayLine : DisplayPart, 0, 0, displayed, (size_t)ftell(stdout));
}

static void setClock(Text clock) {
  cob_field name = {strlen("COB_CURRENT_DATE"), (unsigned char*)"COB_CURRENT_DATE",
                    &textAttributes};
  cob_field value = {clock.size, (unsigned char*)clock.bytes, &textAttributes};
  clockSetting = clock;
  if (clock.size > 0) cob_set_environment(&name, &value);
}

// Only the last call's effects and rules count.
static int runCall(void) {
  setClock(takeText());
  ownAssignments = takeText().bytes;
  stockReplies();
  const char* next = cursor;
  forgetHandlers();
  result->eventBytes = 0;
  memset(probes, 0, probeCount * sizeof *probes);
  isLoaded = 0;
  if (!loadsItself) COBEQ_LOAD();
  // EXIT PROGRAM does nothing in a program that libcob takes to have no caller.
  static cob_field* noParameters[256];
  static cob_module caller = {.module_name = "cobeq", .cob_procedure_params = noParameters};
  cob_get_global_ptr()->cob_current_module = &caller;
  int returnCode = cob_call(entry.bytes, (int)parameterCount, parameters);
  cursor = next;
  return returnCode;
}

// CICS gives each task storage of its own.
static void cancelAll(void) {
  cob_cancel(entry.bytes);
  for (const Callee* callee = callees; callee < callees + calleeCount; ++callee) {
    cob_cancel(callee->program.bytes);
  }
}

static void runCalls(void) {
  stdout = open_memstream(&displayed, &displayedSize);
  if (!stdout) fail("open_memstream");
  for (Region* region = regions; region < regions + regionCount; ++region) {
    if (region->externalName.size == 0) continue;
    region->address = cob_external_addr(region->externalName.bytes, (int)region->size);
  }
  stockFiles();
  for (callsLeft = takeNumber() - 1; callsLeft > 0; --callsLeft) {
    runCall();
    if (runsUnderCics) cancelAll();
  }
  end(Returned, runCall());
}

// The batch driver that is linked with the legacy program. It reads the file `requests`, runs each
// in a child process of its own, and writes the file `answers`. exchange.cpp is the other side of
// both files, in which a number is four native bytes and a text is its length, then its bytes.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// libcob.h needs the headers above.
#include <libcob.h>

#define COBEQ_DRIVER
#include "hooks.h"

// In the order of legacy::Ending.
enum Ending { Aborted, Returned, Stopped, Refused, Flooded, Hung, Crashed, Misfit };
enum Event { DisplayPart, DisplayLine, Record, NewFile };
enum { MessageLimit = 512, EventLimit = 16 << 20, ParameterLimit = 192, FileNameLimit = 96 };

typedef struct {
  uint32_t size;
  const char* bytes;  // Followed by a zero byte.
} Text;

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

// What a child leaves for its parent, in memory that they share.
typedef struct {
  uint32_t ending;
  int32_t returnCode;
  uint32_t eventBytes;
  char message[MessageLimit];
} Result;

// One driver is one run of a process, and the hooks have no other way to reach its state.
static const char* cursor;
static Text entry;
static uint32_t seconds, probeCount, calleeCount, regionCount, parameterCount, loadsItself;
static int isLoaded;
static Callee* callees;
static Region* regions;
static size_t imageSize;
static void* parameters[ParameterLimit];
static const char *commonAssignments, *ownAssignments;
static Result* result;
static unsigned char *before, *after, *events;
static uint32_t* probes;
static char* displayed;
static size_t displayedSize;
static FILE* answers;

static void fail(const char* what) {
  perror(what);
  exit(2);
}

static void* allocate(size_t size, int sharing) {
  void* memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail("mmap");
  return memory;
}

static uint32_t takeNumber(void) {
  uint32_t number;
  memcpy(&number, cursor, sizeof number);
  cursor += sizeof number;
  return number;
}

static Text takeText(void) {
  Text text;
  text.size = takeNumber();
  text.bytes = cursor;
  cursor += text.size + 1;
  return text;
}

// The child: storage.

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
  if (ending == Returned || ending == Stopped) {
    if (!isLoaded) cobeq_refuse("its end before the driver could give it its inputs");
    photograph(after);
  }
  result->returnCode = returnCode;
  result->ending = ending;
  _exit(0);
}

// The child: what the edited COBOL calls.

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
  assign(commonAssignments);
  assign(ownAssignments);
  photograph(before);
}

void COBEQ_PROBE(int probe) { ++probes[probe]; }

void COBEQ_REFUSE(const char* what) { cobeq_refuse(what); }

// The child: hooks.

int cobeq_refuse(const char* what) {
  snprintf(result->message, MessageLimit, "%s", what);
  end(Refused, 0);
  return 0;
}

void cobeq_stop_run(int returnCode) { end(Stopped, returnCode); }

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

// libcob by itself would also find the C library's functions, and any module on its path.
void* cobeq_resolve(const char* name) {
  const char* program = programCalled(name);
  if (program) return cob_resolve_cobol(program, 0, 1);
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
    if (strcasecmp(contained->cob_cstr_name, name) == 0) return contained->cob_cstr_call.funcvoid;
  }
  return cobeq_resolve(name);
}

void cobeq_cancel(const char* name) {
  const char* program = programCalled(name);
  cob_cancel(name);
  if (program && strcmp(program, name) != 0) cob_cancel(program);
}

static void addEventText(const void* bytes, size_t size) {
  uint32_t length = (uint32_t)size;
  if (result->eventBytes + sizeof length + size > EventLimit) end(Flooded, 0);
  memcpy(events + result->eventBytes, &length, sizeof length);
  memcpy(events + result->eventBytes + sizeof length, bytes, size);
  result->eventBytes += sizeof length + size;
}

static void addEvent(enum Event kind, const char* name, const void* bytes, size_t size) {
  char code = (char)kind;
  addEventText(&code, 1);
  addEventText(name, strlen(name));
  addEventText(bytes, size);
}

// Every device is standard output, which is a stream in memory.
void cobeq_display(int endsLine, int count, ...) {
  va_list fields;
  va_start(fields, count);
  rewind(stdout);
  for (; count > 0; --count) cob_display(0, 0, 1, va_arg(fields, cob_field*));
  va_end(fields);
  fflush(stdout);
  addEvent(endsLine ? DisplayLine : DisplayPart, "", displayed, (size_t)ftell(stdout));
}

// The file is named after its SELECT, in hexadecimal, whatever its ASSIGN says.
void cobeq_open(cob_file* file, int mode, int sharing, cob_field* status) {
  static const cob_field_attr text = {COB_TYPE_ALPHANUMERIC, 0, 0, 0, NULL};
  struct Name {
    cob_field field;
    char path[sizeof "./files/" + 2 * FileNameLimit];
  }* name = calloc(1, sizeof *name);
  if (!name) fail("calloc");
  int size = sprintf(name->path, "./files/");
  for (int at = 0; file->select_name[at] && at < FileNameLimit; ++at) {
    size += sprintf(name->path + size, "%02x", (unsigned char)file->select_name[at]);
  }
  name->field = (cob_field){(size_t)size, (unsigned char*)name->path, &text};
  file->assign = &name->field;
  file->flag_select_features &= ~(COB_SELECT_STDIN | COB_SELECT_STDOUT);
  cob_open(file, mode, sharing, status);
  if (mode == COB_OPEN_OUTPUT && file->file_status[0] == '0')
    addEvent(NewFile, file->select_name, "", 0);
}

void cobeq_write(cob_file* file, cob_field* record, int options, cob_field* status,
                 unsigned int checksEndOfPage) {
  cob_write(file, record, options, status, checksEndOfPage);
  if (file->file_status[0] != '0') return;
  size_t size = file->variable_record ? file->record->size : record->size;
  addEvent(Record, file->select_name, record->data, size);
}

static void limit(int resource, rlim_t soft, rlim_t hard) {
  struct rlimit bounds = {soft, hard};
  setrlimit(resource, &bounds);  // It fails only where a lower limit already holds.
}

static void setClock(const char* clock) {
  static const cob_field_attr text = {COB_TYPE_ALPHANUMERIC, 0, 0, 0, NULL};
  cob_field name = {strlen("COB_CURRENT_DATE"), (unsigned char*)"COB_CURRENT_DATE", &text};
  cob_field value = {strlen(clock), (unsigned char*)clock, &text};
  cob_set_environment(&name, &value);
}

static void runChild(Text clock) {
  limit(RLIMIT_CPU, seconds, seconds + 1);
  limit(RLIMIT_CORE, 0, 0);
  limit(RLIMIT_FSIZE, 16 * (rlim_t)EventLimit, 16 * (rlim_t)EventLimit);
  limit(RLIMIT_AS, (rlim_t)4 << 30, (rlim_t)4 << 30);
  // For a program that sleeps. It is far enough off that a loaded machine does not reach it.
  alarm(60 + 50 * seconds);
  stdout = open_memstream(&displayed, &displayedSize);
  if (!stdout) fail("open_memstream");
  if (clock.size > 0) setClock(clock.bytes);
  for (Region* region = regions; region < regions + regionCount; ++region) {
    if (region->externalName.size == 0) continue;
    region->address = cob_external_addr(region->externalName.bytes, (int)region->size);
  }
  if (!loadsItself) COBEQ_LOAD();
  end(Returned, cob_call(entry.bytes, (int)parameterCount, parameters));
}

// The parent.

static void putNumber(uint32_t number) { fwrite(&number, sizeof number, 1, answers); }

static void putText(const void* bytes, size_t size) {
  putNumber((uint32_t)size);
  fwrite(bytes, 1, size, answers);
}

// Each run of bytes that differs, then an empty one. `known` becomes `image`.
static void putChanges(unsigned char* known, const unsigned char* image) {
  enum { Block = 64 };
  for (size_t at = 0; at < imageSize; at += Block) {
    size_t size = imageSize - at < Block ? imageSize - at : Block;
    if (memcmp(known + at, image + at, size) == 0) continue;
    putText(image + at, size);
    putNumber((uint32_t)at);
    memcpy(known + at, image + at, size);
  }
  putNumber(0);
}

static void putAnswer(unsigned char* known) {
  putNumber(result->ending);
  putNumber((uint32_t)result->returnCode);
  putText(result->message, strnlen(result->message, MessageLimit));
  if (result->ending != Returned && result->ending != Stopped) return;
  putChanges(known, before);
  putChanges(known, after);
  putText(events, result->eventBytes);
  for (uint32_t probe = 0; probe < probeCount; ++probe) {
    if (probes[probe] == 0) continue;
    putNumber(probes[probe]);
    putNumber(probe);
  }
  putNumber(0);
}

static void removeFiles(void) {
  DIR* folder = opendir("files");
  if (!folder) fail("files");
  for (const struct dirent* file; (file = readdir(folder));) {
    if (file->d_name[0] != '.') unlinkat(dirfd(folder), file->d_name, 0);
  }
  closedir(folder);
}

// A child that did not end itself was killed, or libcob stopped it with a message in `errors`.
static void explain(int status, int errors) {
  if (WIFSIGNALED(status)) {
    int signal = WTERMSIG(status);
    result->ending = signal == SIGXCPU || signal == SIGALRM ? Hung
                     : signal == SIGXFSZ                    ? Flooded
                                                            : Crashed;
    snprintf(result->message, MessageLimit, "%s", strsignal(signal));
  } else if (WEXITSTATUS(status) != 0 || result->ending == Aborted || result->ending > Misfit) {
    result->ending = Aborted;
    memset(result->message, 0, MessageLimit);
    if (pread(errors, result->message, MessageLimit - 1, 0) < 0) fail("errors");
  }
  if (result->eventBytes > EventLimit) result->ending = Flooded;
}

static void runFixture(int errors) {
  Text clock = takeText();
  ownAssignments = takeText().bytes;
  memset(result, 0, sizeof *result);
  memset(probes, 0, probeCount * sizeof *probes);
  if (ftruncate(errors, 0) != 0 || fflush(answers) != 0) fail("write");
  pid_t child = fork();
  if (child < 0) fail("fork");
  if (child == 0) {
    close(fileno(answers));
    dup2(errors, STDERR_FILENO);
    runChild(clock);
  }
  int status;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail("waitpid");
  }
  explain(status, errors);
  removeFiles();
}

static void readRequests(void) {
  struct stat about;
  int file = open("requests", O_RDONLY);
  if (file < 0 || fstat(file, &about) != 0) fail("requests");
  cursor = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  if (cursor == MAP_FAILED) fail("requests");
  close(file);

  entry = takeText();
  seconds = takeNumber();
  probeCount = takeNumber();
  loadsItself = takeNumber();
  calleeCount = takeNumber();
  callees = allocate(calleeCount * sizeof *callees, MAP_PRIVATE);
  for (Callee* callee = callees; callee < callees + calleeCount; ++callee) {
    callee->calledAs = takeText();
    callee->program = takeText();
  }
  regionCount = takeNumber();
  regions = allocate(regionCount * sizeof *regions, MAP_PRIVATE);
  for (Region* region = regions; region < regions + regionCount; ++region) {
    region->size = takeNumber();
    region->start = imageSize;
    region->externalName = takeText();
    region->address = allocate(region->size, MAP_PRIVATE);
    imageSize += region->size;
  }
  parameterCount = takeNumber();
  for (uint32_t at = 0; at < parameterCount; ++at) parameters[at] = regions[takeNumber()].address;
  commonAssignments = takeText().bytes;
}

// The user's own GnuCOBOL settings could change an answer, load a module or name a file.
static void clearSettings(void) {
  extern char** environ;
  for (char** variable = environ; *variable;) {
    char* name = strndup(*variable, strcspn(*variable, "="));
    int isSetting = strncmp(name, "COB", 3) == 0 || strncmp(name, "DB_", 3) == 0;
    if (!isSetting || !strchr(*variable, '=') || unsetenv(name) != 0) ++variable;
    free(name);
  }
  setenv("COB_RUNTIME_CONFIG", "/dev/null", 1);
  setenv("TMPDIR", "files", 1);
  setenv("TZ", "UTC0", 1);
  setenv("LC_ALL", "C", 1);
}

int main(void) {
  readRequests();
  result = allocate(sizeof *result, MAP_SHARED);
  before = allocate(imageSize, MAP_SHARED);
  after = allocate(imageSize, MAP_SHARED);
  events = allocate(EventLimit, MAP_SHARED);
  probes = allocate(probeCount * sizeof *probes, MAP_SHARED);
  unsigned char* known = allocate(imageSize, MAP_PRIVATE);
  answers = fopen("answers", "wb");
  int errors = open("errors", O_RDWR | O_CREAT | O_APPEND, 0600);
  if (!answers || errors < 0 || mkdir("files", 0700) != 0) fail("scratch folder");

  clearSettings();
  cob_init(0, NULL);
  // libcob's handlers would turn a crash into an ordinary exit.
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);

  for (uint32_t count = takeNumber(); count > 0; --count) {
    runFixture(errors);
    putAnswer(known);
  }
  if (ferror(answers) || fclose(answers) != 0) fail("answers");
  return 0;
}

// The parent process: one child for each fixture, and the files `requests` and `answers`.
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "driver.h"

static uint32_t seconds;
static FILE* answers;

static void fail(const char* what) {
  perror(what);
  exit(2);
}

// Apart from the heap, which a stray subscript of the program's would reach first.
static void* mapMemory(size_t size, int sharing) {
  void* memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail("mmap");
  return memory;
}

static void* allocate(size_t count, size_t size) {
  enum { Large = 1 << 20, Alignment = 16 };
  static char* spare;
  static size_t room;
  size = (count * size + Alignment) / Alignment * Alignment;
  if (size > room) spare = mapMemory(room = size + Large, MAP_PRIVATE);
  return spare + (room -= size);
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

static void limit(int resource, rlim_t soft, rlim_t hard) {
  struct rlimit bounds = {soft, hard};
  setrlimit(resource, &bounds);  // It fails only where a lower limit already holds.
}

static void limitChild(void) {
  limit(RLIMIT_CPU, seconds, seconds + 1);
  limit(RLIMIT_CORE, 0, 0);
  limit(RLIMIT_FSIZE, 16 * (rlim_t)EventLimit, 16 * (rlim_t)EventLimit);
  limit(RLIMIT_AS, (rlim_t)4 << 30, (rlim_t)4 << 30);
  // For a program that sleeps. It is far enough off that a loaded machine does not reach it.
  alarm(60 + 50 * seconds);
}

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
  if (result->ending < Returned || result->ending > Abended) return;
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
  Text calls = takeText();
  memset(result, 0, sizeof *result);
  memset(probes, 0, probeCount * sizeof *probes);
  if (ftruncate(errors, 0) != 0 || fflush(answers) != 0) fail("write");
  pid_t child = fork();
  if (child < 0) fail("fork");
  if (child == 0) {
    close(fileno(answers));
    dup2(errors, STDERR_FILENO);
    limitChild();
    cursor = calls.bytes;
    runCalls();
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

  seconds = takeNumber();
  probeCount = takeNumber();
  readCallSetup();
  readFileSetup();
  readRequestSetup();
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
  result = mapMemory(sizeof *result, MAP_SHARED);
  before = mapMemory(imageSize, MAP_SHARED);
  after = mapMemory(imageSize, MAP_SHARED);
  events = mapMemory(EventLimit, MAP_SHARED);
  probes = mapMemory(probeCount * sizeof *probes, MAP_SHARED);
  unsigned char* known = mapMemory(imageSize, MAP_PRIVATE);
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

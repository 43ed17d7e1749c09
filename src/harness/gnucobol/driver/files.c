// The program's files, which are libcob's own. Each is filled just before the program first opens
// it and read back after the run, through a copy that leaves the program's storage alone.
#include "driver.h"

// In the order of the verbs of driver_input.cpp.
enum Verb { Open, Close, Read, Start, Write, Rewrite, Delete, VerbCount };

typedef struct Record {
  const struct Record* earlier;
  uint32_t number;
  size_t size;
  unsigned char bytes[];
} Record;

typedef struct {
  Text program;
  Text name;
  uint32_t home;  // The file whose records it has: itself, or the first of its EXTERNAL name.
  uint32_t isUpdated;
  uint32_t startsClosed;
  uint32_t ports[VerbCount];

  const char* stock;  // Its records in `requests`.
  char path[sizeof "./files/4294967295"];
  cob_field assignment;
  cob_file* real;  // The program's, unless that has been cancelled.
  cob_file* twin;  // Null until the file exists.
  // A DELETE does not say what it deletes, so these are kept: the newest first.
  const Record* history;
  const Record* lastRead;
} File;

// One statement on a file.
typedef struct {
  File* file;
  cob_file* real;
  cob_field* statusField;
  Status status;
} Use;

static File* files;
static uint32_t fileCount;
// The probe of the statement under way, and that of one which has just raised its condition.
static uint32_t phraseProbe = None, raisedProbe = None;

// Berkeley DB would wait for the disk at each CLOSE, and nothing here outlives the run.
int fsync(int descriptor) { return descriptor < 0 ? -1 : 0; }
int fdatasync(int descriptor) { return fsync(descriptor); }

static void readFileSetup(void) {
  fileCount = takeNumber();
  files = allocate(fileCount, sizeof *files);
  for (File* file = files; file < files + fileCount; ++file) {
    file->program = takeText();
    file->name = takeText();
    file->home = takeNumber();
    file->isUpdated = takeNumber();
    file->startsClosed = takeNumber();
    for (int verb = 0; verb < VerbCount; ++verb) file->ports[verb] = takeNumber();
    int size = sprintf(file->path, "./files/%u", (unsigned)(file - files));
    file->assignment = (cob_field){(size_t)size, (unsigned char*)file->path, &textAttributes};
  }
}

static void stockFiles(void) {
  for (File* file = files; file < files + fileCount; ++file) file->stock = takeText().bytes;
}

// A GLOBAL file is used by other programs than the one that declares it.
static File* declarationOf(const cob_file* real) {
  const cob_module* module = cob_get_global_ptr()->cob_current_module;
  File* named = NULL;
  for (File* file = files; file < files + fileCount; ++file) {
    if (strcasecmp(file->name.bytes, real->select_name) != 0) continue;
    if (module && strcasecmp(file->program.bytes, module->module_name) == 0) return file;
    if (!named) named = file;
  }
  if (!named) cobeq_refuse("a file that cobeq does not know");
  return named;
}

static File* fileOf(const cob_file* real) { return &files[declarationOf(real)->home]; }

static uint32_t numberOf(const cob_file* real) {
  return real->organization == COB_ORG_RELATIVE ? (uint32_t)cob_get_int(real->keys->field) : 0;
}

static const Record* copyOf(const Record* earlier, uint32_t number, const void* bytes,
                            size_t size) {
  Record* record = allocate(1, sizeof *record + size);
  record->earlier = earlier;
  record->number = number;
  record->size = size;
  memcpy(record->bytes, bytes, size);
  return record;
}

static int isKeyed(const cob_file* real) {
  return real->organization == COB_ORG_INDEXED || real->organization == COB_ORG_RELATIVE;
}

static void remember(File* file, const cob_file* real, const void* bytes, size_t size) {
  if (isKeyed(real)) file->history = copyOf(file->history, numberOf(real), bytes, size);
}

static cob_field* newField(const cob_field* like, unsigned char* data) {
  cob_field* field = allocate(1, sizeof *field);
  *field = (cob_field){like->size, data ? data : allocate(like->size, 1), like->attr};
  return field;
}

static cob_field* keyOfTwin(const cob_file* real, const cob_file* twin, const cob_field* key) {
  size_t offset = (size_t)(key->data - real->record->data);
  return newField(key, offset < real->record_max ? twin->record->data + offset : NULL);
}

static cob_file* twinOf(const cob_file* real) {
  static const cob_field_attr digits = {COB_TYPE_NUMERIC_DISPLAY, 9, 0, 0, NULL};
  cob_file* twin = NULL;
  cob_file_key* keys = NULL;
  cob_file_malloc(&twin, real->nkeys > 0 ? &keys : NULL, (int)real->nkeys, 0);
  twin->select_name = real->select_name;
  twin->file_status = allocate(4, 1);
  twin->assign = real->assign;
  twin->record = newField(&(cob_field){real->record_max, NULL, &textAttributes}, NULL);
  // A given record may be shorter than the program would write it.
  twin->record_min = real->record_min < real->record_max ? 1 : real->record_min;
  twin->record_max = real->record_max;
  twin->organization = real->organization;
  twin->access_mode = isKeyed(real) ? COB_ACCESS_DYNAMIC : COB_ACCESS_SEQUENTIAL;
  twin->fd = -1;
  twin->nkeys = real->nkeys;
  twin->keys = keys;
  for (size_t at = 0; at < real->nkeys; ++at) {
    keys[at] = real->keys[at];
    keys[at].field = real->organization == COB_ORG_RELATIVE
                         ? newField(&(cob_field){digits.digits, NULL, &digits}, NULL)
                         : keyOfTwin(real, twin, keys[at].field);
    for (int part = 0; part < keys[at].count_components; ++part) {
      if (keys[at].component[part]) {
        keys[at].component[part] = keyOfTwin(real, twin, keys[at].component[part]);
      }
    }
  }
  return twin;
}

static void demandSuccess(const cob_file* twin, const char* doing) {
  if (twin->file_status[0] == '0') return;
  char what[MessageLimit];
  snprintf(what, sizeof what, "status %.2s while the driver was %s %.100s", twin->file_status,
           doing, twin->select_name);
  cobeq_refuse(what);
}

static int plainAdvancing(const cob_file* real) {
  return real->organization == COB_ORG_LINE_SEQUENTIAL ? COB_WRITE_BEFORE | COB_WRITE_LINES | 1 : 0;
}

static void fill(File* file) {
  cob_file* twin = file->twin;
  cob_open(twin, COB_OPEN_OUTPUT, 0, NULL);
  demandSuccess(twin, "creating");
  cursor = file->stock;
  for (uint32_t count = takeNumber(); count > 0; --count) {
    uint32_t number = takeNumber();
    Text bytes = takeText();
    cob_field record = {bytes.size < twin->record_min ? twin->record_min : bytes.size,
                        twin->record->data, &textAttributes};
    memset(record.data, ' ', twin->record_max);
    if (bytes.size <= twin->record_max) memcpy(record.data, bytes.bytes, bytes.size);
    if (twin->organization == COB_ORG_RELATIVE) cob_set_int(twin->keys->field, (int)number);
    cob_write(twin, &record, plainAdvancing(twin), NULL, 0);
    demandSuccess(twin, "filling");
    remember(file, twin, record.data, record.size);
  }
  cob_close(twin, NULL, COB_CLOSE_NORMAL, 0);
}

// The file is in the scratch folder, whatever its ASSIGN says.
static void prepare(File* file, cob_file* real, int mode) {
  real->assign = &file->assignment;
  real->flag_select_features &= ~(COB_SELECT_STDIN | COB_SELECT_STDOUT);
  file->real = real;
  if (file->twin) return;
  file->twin = twinOf(real);
  file->history = NULL;
  if (mode != COB_OPEN_OUTPUT) fill(file);
}

static void reportRecords(File* file, enum Event kind) {
  cob_file* twin = file->twin;
  cob_open(twin, COB_OPEN_INPUT, 0, NULL);
  demandSuccess(twin, "opening");
  for (;;) {
    twin->record->size = twin->record_max;
    cob_read_next(twin, NULL, COB_READ_NEXT);
    if (twin->file_status[0] == '1') break;
    demandSuccess(twin, "reading");
    int isLine = twin->organization == COB_ORG_LINE_SEQUENTIAL;
    addEvent(kind, file->home, numberOf(twin), twin->record->data,
             isLine ? twin->record_max : twin->record->size);
    remember(file, twin, twin->record->data, twin->record->size);
  }
  cob_close(twin, NULL, COB_CLOSE_NORMAL, 0);
}

static void readFilesBack(void) {
  // libcob's files ask the running program for its options, and none may be left.
  static cob_module nobody = {.module_name = "", .decimal_point = '.'};
  cob_get_global_ptr()->cob_current_module = &nobody;
  for (File* file = files; file < files + fileCount; ++file) {
    if (!file->isUpdated || !file->twin) continue;
    if (file->real) cob_close(file->real, NULL, COB_CLOSE_NORMAL, 0);
    addEvent(ReadBack, file->home, 0, NULL, 0);
    reportRecords(file, Kept);
  }
}

// Probes. A statement with AT END or INVALID KEY takes neither arm if it fails in another way, or
// if a declarative or an abend takes the condition. So it is counted once its status is known.

void COBEQ_PHRASE(int probe) { phraseProbe = (uint32_t)probe; }

static void forgetPhrase(void) { raisedProbe = None; }

static void takeBackPhrase(void) {
  if (raisedProbe != None) --probes[raisedProbe];
  forgetPhrase();
}

void COBEQ_DECLARATIVE(void) { takeBackPhrase(); }

static void countPhrase(unsigned char kind) {
  int raises = kind == '1' || kind == '2';
  raisedProbe = raises ? phraseProbe : None;
  if (phraseProbe != None && (raises || kind == '0')) ++probes[phraseProbe];
  phraseProbe = None;
}

// Statements.

static void putStatus(const Use* use) {
  memcpy(use->real->file_status, use->status.text.bytes, 2);
  if (use->statusField) memcpy(use->statusField->data, use->status.text.bytes, 2);
}

static int exceptionOf(char kind) {
  switch (kind) {
    case '1':
      return COB_EC_I_O_AT_END;
    case '2':
      return COB_EC_I_O_INVALID_KEY;
    case '3':
      return COB_EC_I_O_PERMANENT_ERROR;
    case '4':
      return COB_EC_I_O_LOGIC_ERROR;
    default:
      return COB_EC_I_O_IMP;
  }
}

// False if the fixture fails the statement, which then ends as libcob would end it.
static int begin(Use* use, cob_file* real, enum Verb verb, cob_field* statusField) {
  *use = (Use){fileOf(real), real, statusField, {.succeeds = 1}};
  if (isLoaded) takeReply(declarationOf(real)->ports[verb], &use->status);
  if (use->status.succeeds) return 1;
  putStatus(use);
  cob_get_global_ptr()->cob_error_file = real;
  cob_set_exception(exceptionOf(use->status.text.bytes[0]));
  countPhrase(real->file_status[0]);
  return 0;
}

// Whether the statement has succeeded. The fixture may give it a warning, such as 97.
static int conclude(const Use* use) {
  unsigned char kind = use->real->file_status[0];
  if (use->status.text.size == 2 && memcmp(use->real->file_status, "00", 2) == 0) putStatus(use);
  countPhrase(kind);
  return kind == '0';
}

static void noteEmptied(File* file) {
  file->history = NULL;
  addEvent(Emptied, file->home, 0, NULL, 0);
}

// The OPEN that comes before a paragraph's inputs must leave no trace in the program's storage.
void cobeq_open(cob_file* real, int mode, int sharing, cob_field* status) {
  Use use;
  if (real->open_mode == COB_OPEN_CLOSED) real->last_open_mode = (unsigned char)mode;
  if (!begin(&use, real, Open, status)) return;
  if (!isLoaded && real->open_mode != COB_OPEN_CLOSED) return cob_set_exception(0);
  prepare(use.file, real, mode);
  cob_open(real, mode, sharing, isLoaded ? status : NULL);
  if (conclude(&use) && mode == COB_OPEN_OUTPUT) noteEmptied(use.file);
}

void cobeq_close(cob_file* real, cob_field* status, int options, int isCancelled) {
  Use use;
  if (isCancelled) {
    for (File* file = files; file < files + fileCount; ++file) {
      if (file->real == real) file->real = NULL;
    }
    cob_close(real, status, options, isCancelled);
  } else if (begin(&use, real, Close, status)) {
    cob_close(real, status, options, isCancelled);
    conclude(&use);
  }
}

static void concludeRead(const Use* use) {
  const cob_file* real = use->real;
  if (!conclude(use) || !isKeyed(real) || real->access_mode != COB_ACCESS_SEQUENTIAL) return;
  if (real->open_mode != COB_OPEN_I_O) return;
  use->file->lastRead = copyOf(NULL, numberOf(real), real->record->data, real->record->size);
}

void cobeq_read(cob_file* real, cob_field* key, cob_field* status, int options) {
  Use use;
  if (!begin(&use, real, Read, status)) return;
  cob_read(real, key, status, options);
  concludeRead(&use);
}

void cobeq_read_next(cob_file* real, cob_field* status, int options) {
  Use use;
  if (!begin(&use, real, Read, status)) return;
  cob_read_next(real, status, options);
  concludeRead(&use);
}

void cobeq_start(cob_file* real, int relation, cob_field* key, cob_field* size, cob_field* status) {
  Use use;
  if (!begin(&use, real, Start, status)) return;
  cob_start(real, relation, key, size, status);
  conclude(&use);
}

static void noteChange(const Use* use, enum Event kind, const cob_field* record) {
  const cob_file* real = use->real;
  int hasFilesSize = real->variable_record || (kind == Rewritten && isKeyed(real));
  size_t size = hasFilesSize ? real->record->size : record->size;
  int followsRead =
      kind == Rewritten && real->access_mode == COB_ACCESS_SEQUENTIAL && isKeyed(real);
  uint32_t number = followsRead ? use->file->lastRead->number : numberOf(real);
  addEvent(kind, use->file->home, number, record->data, size);
  remember(use->file, real, record->data, size);
}

// In the order of decision::Advance.
typedef struct {
  uint32_t lines;
  uint32_t toPage;
  uint32_t isBefore;
  uint32_t margin;
} Advance;

// The place on its page of a file that a paragraph finds open is no input, so it is not followed.
static Advance advanceOf(const Use* use, int options) {
  Advance advance = {options & COB_WRITE_LINES ? options & COB_WRITE_MASK : 1,
                     (options & COB_WRITE_PAGE) != 0, (options & COB_WRITE_BEFORE) != 0, 0};
  const cob_linage* page = use->real->linorkeyptr;
  if (!page || isKeyed(use->real) || !use->file->startsClosed) return advance;
  if (page->lattop) advance.margin = (uint32_t)cob_get_int(page->lattop);
  advance.toPage |= cob_get_int(page->linage_ctr) + (int)advance.lines > page->lin_lines;
  // OPEN has put the paper on the first line.
  if (use->real->flag_needs_top && !advance.isBefore) ++advance.lines;
  return advance;
}

// The line ends of ADVANCING are no part of the records that a file is read back as.
void cobeq_write(cob_file* real, cob_field* record, int options, cob_field* status,
                 unsigned int checksEndOfPage) {
  Use use;
  if (!begin(&use, real, Write, status)) return;
  const Advance advance = advanceOf(&use, options);
  if (!real->linorkeyptr && !isKeyed(real)) options = plainAdvancing(real);
  cob_write(real, record, options, status, checksEndOfPage);
  if (!conclude(&use)) return;
  noteChange(&use, Written, record);
  if (!isKeyed(real)) addEvent(Advanced, use.file->home, 0, &advance, sizeof advance);
}

void cobeq_rewrite(cob_file* real, cob_field* record, int options, cob_field* status) {
  Use use;
  if (!begin(&use, real, Rewrite, status)) return;
  cob_rewrite(real, record, options, status);
  if (conclude(&use)) noteChange(&use, Rewritten, record);
}

static const Record* recordAtKey(const File* file, const cob_file* real) {
  if (real->access_mode == COB_ACCESS_SEQUENTIAL) return file->lastRead;
  const cob_field* key = real->keys->field;
  size_t offset = (size_t)(key->data - real->record->data);
  for (const Record* record = file->history; record; record = record->earlier) {
    if (real->organization == COB_ORG_RELATIVE
            ? record->number == numberOf(real)
            : offset < record->size && key->size <= record->size - offset &&
                  memcmp(record->bytes + offset, key->data, key->size) == 0) {
      return record;
    }
  }
  return NULL;
}

void cobeq_delete(cob_file* real, cob_field* status) {
  Use use;
  if (!begin(&use, real, Delete, status)) return;
  cob_delete(real, status);
  if (!conclude(&use)) return;
  const Record* record = recordAtKey(use.file, real);
  if (!record) cobeq_refuse("a successful DELETE of a record that was never there");
  addEvent(Deleted, use.file->home, record->number, record->bytes, record->size);
}

// SORT and MERGE open, read and write their files inside libcob.

void cobeq_sort_using(cob_file* sort, cob_file* real) {
  prepare(fileOf(real), real, COB_OPEN_INPUT);
  cob_file_sort_using(sort, real);
}

void cobeq_before_giving(int count, ...) {
  va_list list;
  va_start(list, count);
  for (; count > 0; --count) {
    cob_file* real = va_arg(list, cob_file*);
    prepare(fileOf(real), real, COB_OPEN_OUTPUT);
  }
  va_end(list);
}

void cobeq_after_giving(int count, ...) {
  va_list list;
  va_start(list, count);
  for (; count > 0; --count) {
    File* file = fileOf(va_arg(list, cob_file*));
    noteEmptied(file);
    reportRecords(file, Written);
  }
  va_end(list);
}

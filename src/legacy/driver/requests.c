// The stubs of EXEC blocks, absent programs and ACCEPT. The edited COBOL names a request, hands
// over its operands one by one, and then makes it: the stub records what is sent, and delivers the
// next reply of the request's port.
#include "driver.h"

typedef struct {
  const char* next;  // In `requests`.
  uint32_t left;
} Replies;

// In the order of program::Facet.
enum Facet { NumberFacet, DetailFacet, TextFacet };
enum { StatusFieldLimit = 16, NumberDigits = 38, NumberScale = 18 };

static Site* sites;
static uint32_t siteCount, portCount;
static Replies* replies;

// The request under way.
static Site* pending;
static cob_field statusFields[StatusFieldLimit], aidField;
static int returned;                   // What the CALL that makes it gives back.
static const unsigned char* keptItem;  // Its RETURNING item, which the reply has filled already.

static Status takeStatus(void) {
  Status status;
  status.name = takeText();
  status.succeeds = takeNumber();
  status.number = (int32_t)takeNumber();
  status.detail = (int32_t)takeNumber();
  status.text = takeText();
  status.abend = takeText();
  return status;
}

static void readParameter(Parameter* parameter) {
  parameter->key = takeText();
  parameter->member = takeNumber();
  parameter->source = takeNumber();
  parameter->converts = takeNumber();
  parameter->returns = takeNumber();
  parameter->trims = takeNumber();
  parameter->hasConstant = takeNumber();
  parameter->constant = takeText();
}

static void readSite(Site* site) {
  site->command = takeText();
  site->options = takeText();
  site->unit = takeNumber();
  site->port = takeNumber();
  site->isRecorded = takeNumber();
  site->leaves = takeNumber();
  site->takesConditions = takeNumber();
  site->usual = takeStatus();
  site->parameterCount = takeNumber();
  site->parameters = allocate(site->parameterCount, sizeof *site->parameters);
  for (uint32_t at = 0; at < site->parameterCount; ++at) readParameter(&site->parameters[at]);
  site->facetCount = takeNumber();
  site->facets = allocate(site->facetCount, sizeof *site->facets);
  for (uint32_t at = 0; at < site->facetCount; ++at) site->facets[at] = takeNumber();
  site->handlerCount = takeNumber();
  site->handlers = allocate(site->handlerCount, sizeof *site->handlers);
  for (uint32_t at = 0; at < site->handlerCount; ++at) {
    site->handlers[at].name = takeText();
    site->handlers[at].route = takeNumber();
  }
}

static void readRequestSetup(void) {
  portCount = takeNumber();
  replies = allocate(portCount, sizeof *replies);
  siteCount = takeNumber();
  sites = allocate(siteCount, sizeof *sites);
  for (Site* site = sites; site < sites + siteCount; ++site) readSite(site);
}

static void stockReplies(void) {
  for (Replies* port = replies; port < replies + portCount; ++port) {
    port->left = takeNumber();
    port->next = takeText().bytes;
  }
}

// False if the port has none left. Else the cursor is at the reply's pieces.
static int takeReply(uint32_t port, Status* status) {
  if (port == None || replies[port].left == 0) return 0;
  --replies[port].left;
  cursor = replies[port].next;
  const char* reply = takeText().bytes;
  replies[port].next = cursor;
  cursor = reply;
  *status = takeStatus();
  return 1;
}

static int hasPendingRequest(void) { return pending != NULL; }

static void dropPendingRequest(void) { pending = NULL; }

static int hasOption(const Site* site, const char* option) {
  char word[MessageLimit];
  snprintf(word, sizeof word, " %s ", option);
  return strstr(site->options.bytes, word) != NULL;
}

// Null if the request sends nothing under that key.
static const cob_field* sentValue(const Site* site, const char* key) {
  for (uint32_t at = 0; at < site->parameterCount; ++at) {
    const Parameter* parameter = &site->parameters[at];
    if (parameter->operands[Value].data && strcmp(parameter->key.bytes, key) == 0) {
      return &parameter->operands[Value];
    }
  }
  return NULL;
}

// What the edited COBOL calls.

void COBEQ_BEGIN(int site, int returnCode) {
  pending = &sites[site];
  returned = returnCode;
  aidField.data = NULL;
  for (uint32_t at = 0; at < pending->parameterCount; ++at) {
    Parameter* parameter = &pending->parameters[at];
    memset(parameter->operands, 0, sizeof parameter->operands);
    if (!parameter->hasConstant) continue;
    parameter->operands[Value] = (cob_field){
        parameter->constant.size, (unsigned char*)parameter->constant.bytes, &textAttributes};
  }
}

// cobc describes the operand that follows the two numbers. The description lasts only for the call.
static cob_field* takeOperand(int index, int role) {
  cob_field* operand = role == Aid           ? &aidField
                       : role == StatusField ? &statusFields[index % StatusFieldLimit]
                                             : &pending->parameters[index].operands[role];
  const cob_field* described = cob_get_global_ptr()->cob_current_module->cob_procedure_params[2];
  if (!described) cobeq_refuse("an operand that cobc does not describe");
  *operand = *described;
  operand->attr = memcpy(allocate(1, sizeof *operand->attr), operand->attr, sizeof *operand->attr);
  return operand;
}

void COBEQ_ITEM(int index, int role) { takeOperand(index, role); }

void COBEQ_VALUE(int index, int role) {
  cob_field* operand = takeOperand(index, role);
  operand->data = memcpy(allocate(operand->size, 1), operand->data, operand->size);
  ((cob_field_attr*)operand->attr)->flags |= COB_FLAG_CONSTANT;
}

// What goes out.

static int isNumber(const cob_field* field) { return (field->attr->type & COB_TYPE_NUMERIC) != 0; }

// Reading a zoned number respells its sign, which the program has not asked for.
static cob_s64_t integerIn(const cob_field* field) {
  cob_field copy = *field;
  copy.data = memcpy(allocate(field->size, 1), field->data, field->size);
  return cob_get_llint(&copy);
}

static size_t sizeWithin(const cob_field* item, const cob_field* length) {
  if (!length->data) return item->size;
  cob_s64_t size = integerIn(length);
  return size < 0 ? 0 : (size_t)size < item->size ? (size_t)size : item->size;
}

// With its sign first. The event's number is its scale.
static void recordNumber(uint32_t index, cob_field value) {
  static const cob_field_attr decimal = {
      COB_TYPE_NUMERIC_DISPLAY, NumberDigits, NumberScale,
      COB_FLAG_HAVE_SIGN | COB_FLAG_SIGN_SEPARATE | COB_FLAG_SIGN_LEADING, NULL};
  unsigned char digits[1 + NumberDigits];
  cob_move(&value, &(cob_field){sizeof digits, digits, &decimal});
  addEvent(SentNumber, index, NumberScale, digits, sizeof digits);
}

static void record(const Site* site) {
  addEvent(Called, (uint32_t)(site - sites), 0, NULL, 0);
  for (uint32_t at = 0; at < site->parameterCount; ++at) {
    const cob_field* operands = site->parameters[at].operands;
    const cob_field* value = &operands[Value];
    if (!value->data) continue;
    if (operands[Indicator].data && integerIn(&operands[Indicator]) < 0) {
      addEvent(SentNull, at, 0, NULL, 0);
    } else if (isNumber(value) && (value->attr->flags & COB_FLAG_CONSTANT)) {
      recordNumber(at, *value);
    } else {
      addEvent(SentBytes, at, 0, value->data, sizeWithin(value, &operands[Length]));
    }
  }
}

// What comes back.

typedef struct {
  uint32_t member;
  uint32_t offset;
  uint32_t isNull;
  Text bytes;
  Text digits;  // Of a lone number, with its sign first; else empty.
  int32_t scale;
} Piece;

static Piece takePiece(void) {
  Piece piece;
  piece.member = takeNumber();
  piece.offset = takeNumber();
  piece.isNull = takeNumber();
  piece.bytes = takeText();
  piece.digits = takeText();
  piece.scale = (int32_t)takeNumber();
  return piece;
}

static void movePiece(const Piece* piece, cob_field* place) {
  cob_field_attr decimal = {
      COB_TYPE_NUMERIC_DISPLAY, (unsigned short)(piece->digits.size - 1), (short)piece->scale,
      COB_FLAG_HAVE_SIGN | COB_FLAG_SIGN_SEPARATE | COB_FLAG_SIGN_LEADING, NULL};
  Text from = piece->digits.size > 0 ? piece->digits : piece->bytes;
  cob_field value = {from.size, memcpy(allocate(from.size, 1), from.bytes, from.size),
                     piece->digits.size > 0 ? &decimal : &textAttributes};
  cob_move(&value, place);
}

// Returns where what it has put there ends.
static size_t putPiece(const Piece* piece, Parameter* parameter, size_t room) {
  cob_field* place = &parameter->operands[Place];
  if (parameter->converts) {
    movePiece(piece, place);
    return place->size;
  }
  if (piece->offset >= room) return room;
  size_t size = room - piece->offset < piece->bytes.size ? room - piece->offset : piece->bytes.size;
  memcpy(place->data + piece->offset, piece->bytes.bytes, size);
  return piece->offset + size;
}

static void deliver(Parameter* parameter, const char* pieces) {
  cob_field* operands = parameter->operands;
  size_t room =
      parameter->trims ? operands[Place].size : sizeWithin(&operands[Place], &operands[Length]);
  cursor = pieces;
  for (uint32_t count = takeNumber(); count > 0; --count) {
    Piece piece = takePiece();
    if (piece.member != parameter->member) continue;
    if (operands[Indicator].data) cob_set_int(&operands[Indicator], piece.isNull ? -1 : 0);
    if (piece.isNull) continue;
    size_t size = putPiece(&piece, parameter, room);
    while (parameter->trims && size > 0 && operands[Place].data[size - 1] == ' ') --size;
    if (operands[LengthOut].data) cob_set_int(&operands[LengthOut], (int)size);
  }
}

static void receive(const Site* site, Parameter* parameter, const char* pieces) {
  static const cob_field_attr native = {COB_TYPE_NUMERIC_BINARY, 9, 0,
                                        COB_FLAG_HAVE_SIGN | COB_FLAG_REAL_BINARY, NULL};
  cob_field* place = &parameter->operands[Place];
  if (parameter->returns && !place->data) {
    returned = 0;
    *place = (cob_field){sizeof returned, (unsigned char*)&returned, &native};
  }
  if (!place->data) return;
  if (parameter->source == FromClock) putClock(parameter);
  if (parameter->source == FromAbsoluteTime) putFormattedTime(site, parameter);
  if (parameter->source == FromReply && pieces) deliver(parameter, pieces);
}

static void putStatusFields(const Site* site, const Status* status) {
  for (uint32_t at = 0; at < site->facetCount; ++at) {
    cob_field* field = &statusFields[at % StatusFieldLimit];
    cob_field text = {status->text.size, (unsigned char*)status->text.bytes, &textAttributes};
    if (site->facets[at] != TextFacet) {
      cob_set_int(field, site->facets[at] == NumberFacet ? status->number : status->detail);
    } else if (text.size > 0) {
      cob_move(&text, field);
    }
  }
}

static Status exchange(Site* site) {
  Status status = site->usual;
  const char* pieces = takeReply(site->port, &status) && status.succeeds ? cursor : NULL;
  pending = NULL;
  if (site->isRecorded) record(site);
  for (uint32_t at = 0; at < site->parameterCount && status.succeeds; ++at) {
    receive(site, &site->parameters[at], pieces);
  }
  putStatusFields(site, &status);
  return status;
}

// An EXEC SQL or EXEC DLI block.
void COBEQ_EXEC(void) { exchange(pending); }

// An EXEC CICS block. Returns where the program goes on.
int COBEQ_CICS(void) {
  Site* site = pending;
  Status status = exchange(site);
  return routeAfter(site, &status, aidField.data ? &aidField : NULL);
}

// Language Environment keeps the last twelve bits of the code.
static void abendAsAsked(const Site* site) {
  const cob_field* number = sentValue(site, "arg1");
  char code[sizeof "U4095"];
  snprintf(code, sizeof code, "U%04u", number ? (unsigned)integerIn(number) % 4096 : 0);
  abend(code);
}

// Stands for the program of a CALL, or for an ACCEPT, both of which cobc has compiled as written.
int cobeq_stub(const char* what) {
  Site* site = pending;
  if (!site) cobeq_refuse(what);
  Status status = exchange(site);
  if (site->leaves == LeavesByAbend) abendAsAsked(site);
  int isAccept = strcmp(site->command.bytes, "ACCEPT") == 0;
  if (strcmp(status.name.bytes, "EXCEPTION") == 0) {
    cob_set_exception(isAccept ? COB_EC_IMP_ACCEPT : COB_EC_PROGRAM_NOT_FOUND);
  } else {
    cob_set_exception(0);
  }
  for (const Parameter* last = site->parameters; last < site->parameters + site->parameterCount;
       ++last) {
    const cob_field* place = &last->operands[Place];
    if (!last->returns || !place->data || place->data == (unsigned char*)&returned) continue;
    keptItem = place->data;
    if (isNumber(place)) returned = (int)integerIn(place);
  }
  return returned;
}

// A CALL stores what its program returns as an integer, which the reply need not be.
void cobeq_set_int(cob_field* field, int value) {
  if (field->data != keptItem) cob_set_int(field, value);
  keptItem = NULL;
}

// The stubs of EXEC blocks, absent programs and ACCEPT. The edited COBOL names a request, hands
// over its operands one by one, and then makes it: the stub records what is sent, and delivers the
// next reply of the request's port.
#include "driver.h"

typedef struct {
  const char* next;  // In `requests`.
  uint32_t left;
} Replies;

// In the order of program::Facet.
enum Facet {
  NumberFacet,
  DetailFacet,
  TextFacet,
  WarningFacet,
  CodesFacet,
  FixedFacet,
  ResourceFacet
};
enum { NumberDigits = 38, NumberScale = 18 };

static Site* sites;
static uint32_t siteCount, portCount, hasEib;
static Replies* replies;

// The request under way.
static Site* pending;
static cob_field aidField;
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
  status.hasData = takeNumber();
  status.isCut = takeNumber();
  status.isPlain = takeNumber();
  status.warnings = takeNumber();
  status.codes = takeText();
  return status;
}

static void readParameter(Parameter* parameter) {
  parameter->key = takeText();
  parameter->member = takeNumber();
  parameter->source = takeNumber();
  parameter->converts = takeNumber();
  parameter->followsPointer = takeNumber();
  parameter->returns = takeNumber();
  parameter->isHostVariable = takeNumber();
  parameter->isField = takeNumber();
  parameter->isBlanked = takeNumber();
  parameter->isMeasured = takeNumber();
  parameter->tellsOnlyWhatFits = takeNumber();
  parameter->keepsLength = takeNumber();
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
  for (uint32_t count = takeNumber(), at = 0; at < count; ++at) site->whenCut[at] = takeStatus();
  site->resource = takeText();
  site->resourceParameter = takeNumber();
  site->parameterCount = takeNumber();
  site->parameters = allocate(site->parameterCount, sizeof *site->parameters);
  for (uint32_t at = 0; at < site->parameterCount; ++at) readParameter(&site->parameters[at]);
  site->statusPlaceCount = takeNumber();
  site->statusPlaces = allocate(site->statusPlaceCount, sizeof *site->statusPlaces);
  for (uint32_t at = 0; at < site->statusPlaceCount; ++at) {
    site->statusPlaces[at].facet = takeNumber();
    site->statusPlaces[at].index = takeNumber();
    site->statusPlaces[at].bytes = takeText();
  }
  site->handlerCount = takeNumber();
  site->handlers = allocate(site->handlerCount, sizeof *site->handlers);
  for (uint32_t at = 0; at < site->handlerCount; ++at) {
    site->handlers[at].name = takeText();
    site->handlers[at].route = takeNumber();
  }
}

static void readRequestSetup(void) {
  hasEib = takeNumber();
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

// False if the port has none left. Else the cursor is at the rest of the reply.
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
                       : role == StatusField ? &pending->statusPlaces[index].operand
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

// It is SQL's null, or an item that its pointer does not lead to.
static int isWithheld(const Parameter* parameter) {
  const cob_field* value = &parameter->operands[Value];
  const cob_field* indicator = &parameter->operands[Indicator];
  if (!parameter->followsPointer) return value->data && indicator->data && integerIn(indicator) < 0;
  return !value->data || memcmp(indicator->data, &value->data, sizeof value->data) != 0;
}

static void record(const Site* site) {
  addEvent(Called, (uint32_t)(site - sites), 0, NULL, 0);
  for (uint32_t at = 0; at < site->parameterCount; ++at) {
    const cob_field* operands = site->parameters[at].operands;
    const cob_field* value = &operands[Value];
    if (isWithheld(&site->parameters[at])) {
      addEvent(SentNull, at, 0, NULL, 0);
    } else if (!value->data) {
      continue;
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

// A service knows nothing of the PICTURE of a binary item.
static void putInteger(cob_field* place, cob_s64_t value) {
  static const cob_field_attr native = {COB_TYPE_NUMERIC_BINARY, 18, 0,
                                        COB_FLAG_HAVE_SIGN | COB_FLAG_REAL_BINARY, NULL};
  cob_field_attr whole = *place->attr;
  whole.flags &= ~COB_FLAG_BINARY_TRUNC;
  cob_field from = {sizeof value, (unsigned char*)&value, &native};
  cob_move(&from, &(cob_field){place->size, place->data, &whole});
  if (whole.type == COB_TYPE_NUMERIC_BINARY && integerIn(place) != value) cob_move(&from, place);
}

static void putPadded(cob_field* place, const void* bytes, size_t size) {
  memset(place->data, ' ', place->size);
  memcpy(place->data, bytes, size < place->size ? size : place->size);
}

typedef struct {
  Status status;
  const char* pieces;  // Null if the fixture gives no reply.
  uint32_t length;     // Of the measured data before it was cut; None if that is not known.
  size_t room;         // For that data.
} Reply;

// False if the reply has nothing for the parameter.
static int findPiece(const Reply* reply, const Parameter* parameter, Piece* piece) {
  cursor = reply->pieces;
  for (uint32_t count = cursor ? takeNumber() : 0; count > 0; --count) {
    *piece = takePiece();
    if (piece->member == parameter->member) return 1;
  }
  return 0;
}

// MQGMO_ACCEPT_TRUNCATED_MSG, in the last byte of the structure's third word.
static int refusesTruncation(const Site* site) {
  enum { Offset = 11, Option = 64 };
  const cob_field* options = sentValue(site, "GetMsgOpts");
  return options && (options->size <= Offset || !(options->data[Offset] & Option));
}

// Data that is too long for its room changes the reply's status.
static void measure(const Site* site, const Parameter* data, Reply* reply) {
  const cob_field* limit = &data->operands[Length];
  cob_s64_t room = limit->data ? integerIn(limit) : (cob_s64_t)data->operands[Place].size;
  reply->room = room < 0 ? 0 : (size_t)room;
  Piece piece;
  if (reply->length == None && findPiece(reply, data, &piece)) {
    uint32_t size = piece.bytes.size;
    while (!data->keepsLength && size > reply->room && piece.bytes.bytes[size - 1] == ' ') --size;
    if (!reply->status.isCut || size > reply->room) reply->length = size;
  }
  if (reply->length != None && reply->length > reply->room && !reply->status.isCut) {
    reply->status = site->whenCut[refusesTruncation(site)];
  }
}

static void deliverData(Parameter* data, const Reply* reply) {
  if (reply->length == None && !reply->status.isCut) return;
  cob_field* operands = data->operands;
  size_t fitted = reply->length < reply->room ? reply->length : reply->room;
  if (fitted > operands[Place].size) cobeq_refuse("a length that lets in more than its area holds");
  Piece piece;
  if (findPiece(reply, data, &piece)) {
    memcpy(operands[Place].data, piece.bytes.bytes,
           piece.bytes.size < fitted ? piece.bytes.size : fitted);
  }
  size_t told = data->tellsOnlyWhatFits ? fitted : reply->length;
  if (operands[LengthOut].data && told != None) putInteger(&operands[LengthOut], (cob_s64_t)told);
}

static void deliver(Parameter* parameter, const char* pieces) {
  cob_field* operands = parameter->operands;
  const size_t whole = operands[Place].size;
  size_t room = parameter->isHostVariable ? whole : sizeWithin(&operands[Place], &operands[Length]);
  cursor = pieces;
  for (uint32_t count = takeNumber(); count > 0; --count) {
    Piece piece = takePiece();
    if (piece.member != parameter->member) continue;
    if (operands[Indicator].data) {
      cob_s64_t uncut = piece.bytes.size > whole ? piece.bytes.size : 0;
      putInteger(&operands[Indicator], piece.isNull ? -1 : uncut);
    }
    if (piece.isNull) continue;
    size_t size = putPiece(&piece, parameter, room);
    if (operands[LengthOut].data) putInteger(&operands[LengthOut], (cob_s64_t)size);
  }
}

static void receive(const Site* site, Parameter* parameter, const Reply* reply) {
  static const cob_field_attr native = {COB_TYPE_NUMERIC_BINARY, 9, 0,
                                        COB_FLAG_HAVE_SIGN | COB_FLAG_REAL_BINARY, NULL};
  if (!parameter->isField && !reply->status.hasData) return;
  cob_field* place = &parameter->operands[Place];
  if (parameter->returns && !place->data) {
    returned = 0;
    *place = (cob_field){sizeof returned, (unsigned char*)&returned, &native};
  }
  if (!place->data) return;
  if (parameter->isBlanked && reply->status.isPlain) {
    isNumber(place) ? putInteger(place, 0) : putPadded(place, "", 0);
  }
  if (parameter->source == FromClock) putClock(parameter);
  if (parameter->source == FromAbsoluteTime) putFormattedTime(site, parameter);
  if (parameter->source != FromReply || !reply->pieces) return;
  parameter->isMeasured ? deliverData(parameter, reply) : deliver(parameter, reply->pieces);
}

static void putStatusField(const Site* site, StatusPlace* place, const Status* status) {
  cob_field* field = &place->operand;
  switch ((enum Facet)place->facet) {
    case NumberFacet:
      return putInteger(field, status->number);
    case DetailFacet:
      return putInteger(field, status->detail);
    case TextFacet:
      return putPadded(field, status->text.bytes, status->text.size);
    case WarningFacet:
      return putPadded(field, "W", status->warnings >> place->index & 1);
    case CodesFacet:
      return putPadded(field, status->codes.bytes, status->codes.size);
    case FixedFacet:
      return putPadded(field, place->bytes.bytes, place->bytes.size);
    case ResourceFacet:
      break;
  }
  if (site->resourceParameter == None)
    return putPadded(field, site->resource.bytes, site->resource.size);
  const cob_field* name = &site->parameters[site->resourceParameter].operands[Value];
  putPadded(field, name->data, name->size);
}

static Status exchange(Site* site) {
  Reply reply = {site->usual, NULL, None, 0};
  if (takeReply(site->port, &reply.status)) {
    reply.length = takeNumber();
    reply.pieces = cursor;
  }
  pending = NULL;
  if (site->isRecorded) record(site);
  Parameter* const last = site->parameters + site->parameterCount;
  for (const Parameter* one = site->parameters; one < last && reply.status.hasData; ++one) {
    if (one->isMeasured) measure(site, one, &reply);
  }
  for (Parameter* one = site->parameters; one < last; ++one) receive(site, one, &reply);
  for (uint32_t at = 0; at < site->statusPlaceCount; ++at) {
    putStatusField(site, &site->statusPlaces[at], &reply.status);
  }
  return reply.status;
}

// An EXEC SQL or EXEC DLI block.
void COBEQ_EXEC(void) { exchange(pending); }

// An EXEC CICS block. Returns where the program goes on.
int COBEQ_CICS(void) {
  Site* site = pending;
  Status status = exchange(site);
  return routeAfter(site, &status, aidField.data ? &aidField : NULL);
}

// Language Environment keeps the last twelve bits of the code, and CICS only its digits.
static void abendAsAsked(const Site* site) {
  const cob_field* number = sentValue(site, "arg1");
  char code[sizeof "U4095"];
  snprintf(code, sizeof code, "U%04u", number ? (unsigned)integerIn(number) % 4096 : 0);
  abend(hasEib ? code + 1 : code);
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

// Where CICS sends a program after a command: HANDLE, IGNORE, PUSH and POP, and abends.
#include "driver.h"

// What one program has asked for, newest first. PUSH HANDLE sets a list aside.
typedef struct Setting {
  const struct Setting* earlier;
  uint32_t unit;
  int isAid;
  const char* name;
  uint32_t route;  // 0 for the default action, and None to go on.
} Setting;

typedef struct Pushed {
  const struct Pushed* earlier;
  const Setting* settings;
} Pushed;

static const Setting* settings;
static const Pushed* pushed;

static void forgetHandlers(void) {
  settings = NULL;
  pushed = NULL;
}

static void set(uint32_t unit, int isAid, const char* name, uint32_t route) {
  Setting* setting = allocate(1, sizeof *setting);
  *setting = (Setting){settings, unit, isAid, name, route};
  settings = setting;
}

// A setting without a name hides all that its unit had asked for before.
static int hides(const Setting* setting, uint32_t unit) {
  return setting->unit == unit && setting->name[0] == '\0';
}

// Each call of a program starts with the default actions.
void COBEQ_ENTER(int unit) { set((uint32_t)unit, 0, "", 0); }

static const Setting* settingOf(const Setting* setting, uint32_t unit, int isAid,
                                const char* name) {
  for (; setting && !hides(setting, unit); setting = setting->earlier) {
    if (setting->unit == unit && setting->isAid == isAid && strcmp(setting->name, name) == 0) {
      return setting;
    }
  }
  return NULL;
}

static int isCommand(const Site* site, const char* name) {
  return strncmp(site->command.bytes, name, strlen(name)) == 0;
}

static void resetAbendExit(uint32_t unit) {
  const Setting* handler = settingOf(settings, unit, 0, "ABEND");
  while (handler && handler->route == 0) handler = settingOf(handler->earlier, unit, 0, "ABEND");
  if (handler) set(unit, 0, "ABEND", handler->route);
}

static void changeSettings(const Site* site) {
  for (uint32_t at = 0; at < site->handlerCount; ++at) {
    set(site->unit, isCommand(site, "CICS HANDLE AID"), site->handlers[at].name.bytes,
        site->handlers[at].route);
  }
  if (isCommand(site, "CICS HANDLE ABEND") && hasOption(site, "RESET")) resetAbendExit(site->unit);
  if (isCommand(site, "CICS PUSH HANDLE")) {
    Pushed* top = allocate(1, sizeof *top);
    *top = (Pushed){pushed, settings};
    pushed = top;
    set(site->unit, 0, "", 0);
  } else if (isCommand(site, "CICS POP HANDLE") && pushed) {
    settings = pushed->settings;
    pushed = pushed->earlier;
  }
}

// CICS switches an abend exit off as it takes it.
static int routeOfAbend(const Site* site, const char* code, int cancels) {
  const Setting* handler = settingOf(settings, site->unit, 0, "ABEND");
  if (cancels || !handler || handler->route == 0) abend(code);
  set(site->unit, 0, "ABEND", 0);
  return (int)handler->route;
}

static int routeOfAbendCommand(const Site* site) {
  enum { Size = 4 };
  const cob_field* given = sentValue(site, "ABCODE");
  char code[Size + 1] = "????";
  if (given) snprintf(code, sizeof code, "%.*s", (int)given->size, (const char*)given->data);
  return routeOfAbend(site, code, hasOption(site, "CANCEL"));
}

static int routeOfCondition(const Site* site, const Status* status) {
  const Setting* handler = settingOf(settings, site->unit, 0, status->name.bytes);
  if (!handler && status->abend.size > 0) handler = settingOf(settings, site->unit, 0, "ERROR");
  if (handler && handler->route != 0) return handler->route == None ? GoesOn : (int)handler->route;
  return status->abend.size > 0 ? routeOfAbend(site, status->abend.bytes, 0) : GoesOn;
}

// The keys send the characters that DFHAID has for them.
static int routeOfKey(const Site* site, unsigned char aid) {
  static const char functionKeys[] = "123456789:#@ABCDEFGHI\xA2.<";
  static const char accessKeys[] = "%>,";
  static const char otherKeys[] = "_'\xA6=WX\"";
  static const char* const otherNames[] = {"CLEAR",  "ENTER",  "CLRPARTN", "LIGHTPEN",
                                           "OPERID", "OPERID", "TRIGGER"};
  const char* function = memchr(functionKeys, aid, strlen(functionKeys));
  const char* access = memchr(accessKeys, aid, strlen(accessKeys));
  const char* other = memchr(otherKeys, aid, strlen(otherKeys));
  char name[MessageLimit] = "";
  if (function) snprintf(name, sizeof name, "PF%d", (int)(function - functionKeys) + 1);
  if (access) snprintf(name, sizeof name, "PA%d", (int)(access - accessKeys) + 1);
  if (other) strcpy(name, otherNames[other - otherKeys]);
  const Setting* handler = settingOf(settings, site->unit, 1, name);
  if (!handler && (function || access || other == otherKeys)) {
    handler = settingOf(settings, site->unit, 1, "ANYKEY");
  }
  return handler ? (int)handler->route : GoesOn;
}

// Keeps the digits, and a last byte that could be a signed digit in EBCDIC.
static void deEdit(const Site* site) {
  static const char zoned[] =
      "\xB5~stuvwxyz^\xA3\xA5\xB7\xA9\xA7\xB6\xBC\xBD\xBE{ABCDEFGHI}JKLMNOPQR\\\xF7STUVWXYZ";
  const cob_field* operands = site->parameters[0].operands;
  unsigned char* data = operands[Value].data;
  const size_t size = sizeWithin(&operands[Value], &operands[Length]);
  if (size < 2) return;
  const int isNegative = data[size - 1] == '-' || memcmp(data + size - 2, "CR", 2) == 0;
  size_t start = size - (!isNegative && memchr(zoned, data[size - 1], strlen(zoned)));
  for (size_t at = start; at-- > 0;) {
    if (data[at] >= '0' && data[at] <= '9') data[--start] = data[at];
  }
  memset(data, '0', start);
  if (isNegative) data[size - 1] = (unsigned char)"}JKLMNOPQR"[data[size - 1] - '0'];
}

static int routeAfter(const Site* site, const Status* status, const cob_field* aid) {
  if (site->leaves == LeavesByAbend) return routeOfAbendCommand(site);
  if (isCommand(site, "CICS BIF DEEDIT")) deEdit(site);
  if (status->number == 0) changeSettings(site);
  if (site->leaves == LeavesProgram && status->succeeds) return GoesBack;
  if (site->takesConditions) return GoesOn;
  int route = aid ? routeOfKey(site, *aid->data) : GoesOn;
  return route == GoesOn && status->number != 0 ? routeOfCondition(site, status) : route;
}

// ASKTIME and FORMATTIME, from the fixture's clock and the C library's calendar.
#include <time.h>

#include "driver.h"

static const cob_s64_t secondsBefore1970 = 2208988800LL;  // CICS counts from 1900.

// CICS takes ABSTIME for eight packed bytes. A shorter item has only the first of them.
enum { AbsoluteTimeSize = 8 };

static cob_s64_t readClock(struct tm* now) {
  int hundredths = 0;
  if (sscanf(clockSetting.bytes, "%d/%d/%d %d:%d:%d.%d", &now->tm_year, &now->tm_mon, &now->tm_mday,
             &now->tm_hour, &now->tm_min, &now->tm_sec, &hundredths) != 7) {
    cobeq_refuse("ASKTIME without a `$clock`");
  }
  now->tm_year -= 1900;
  now->tm_mon -= 1;
  return (timegm(now) + secondsBefore1970) * 1000 + hundredths * 10;
}

static void putClock(Parameter* parameter) {
  struct tm now = {0};
  cob_s64_t value = readClock(&now);
  cob_field* place = &parameter->operands[Place];
  if (strcmp(parameter->key.bytes, "EIBDATE") == 0) {
    value = now.tm_year * 1000 + now.tm_yday + 1;
  } else if (strcmp(parameter->key.bytes, "EIBTIME") == 0) {
    value = now.tm_hour * 10000 + now.tm_min * 100 + now.tm_sec;
  } else if (place->size < AbsoluteTimeSize) {
    char digits[MessageLimit];
    sprintf(digits, "%015lld", (long long)value);
    for (size_t at = 0; at < place->size; ++at) sscanf(digits + 2 * at, "%2hhx", place->data + at);
    return;
  }
  putInteger(place, value);
}

// Zero for none.
static char separatorOf(const Site* site, const char* option, char usual) {
  const cob_field* given = sentValue(site, option);
  return given ? (char)*given->data : hasOption(site, option) ? usual : '\0';
}

// Most forms spell themselves out, as YYYYDDD does. False for one that does not.
static int spell(char* text, const char* form, char separator, const struct tm* time) {
  static const char* const parts[][2] = {{"YYYY", "%Y"}, {"YY", "%y"}, {"DDD", "%j"}, {"DD", "%d"},
                                         {"MM", "%m"},   {"hh", "%H"}, {"mm", "%M"},  {"ss", "%S"}};
  enum { PartCount = sizeof parts / sizeof *parts };
  while (*form) {
    int at = 0;
    while (at < PartCount && strncmp(form, parts[at][0], strlen(parts[at][0])) != 0) ++at;
    if (at == PartCount) return 0;
    text += strftime(text, sizeof "YYYY", parts[at][1], time);
    form += strlen(parts[at][0]);
    if (*form && separator) *text++ = separator;
  }
  return 1;
}

// Fills the option's whole width, with spaces where separators would have been.
static void putForm(cob_field* place, const char* form, char separator, const struct tm* time) {
  char text[MessageLimit] = "";
  char widest[MessageLimit] = "";
  if (strlen(form) > strlen("YYYYMMDD") || !spell(text, form, separator, time)) {
    cobeq_refuse("a form of FORMATTIME that the driver does not know");
  }
  spell(widest, form, ' ', time);
  for (size_t at = 0; at < place->size && widest[at]; ++at)
    place->data[at] = text[at] ? text[at] : ' ';
}

static void putFormattedTime(const Site* site, Parameter* parameter) {
  const cob_field* absolute = sentValue(site, "ABSTIME");
  if (!absolute) cobeq_refuse("FORMATTIME without ABSTIME");
  struct tm time = {0};
  cob_s64_t milliseconds =
      absolute->size < AbsoluteTimeSize ? readClock(&time) : cob_get_llint((cob_field*)absolute);
  time_t since1970 = (time_t)(milliseconds / 1000 - secondsBefore1970);
  if (!gmtime_r(&since1970, &time)) cobeq_refuse("FORMATTIME of an impossible time");
  const struct {
    const char* key;
    cob_s64_t value;
  } numbers[] = {{"DAYCOUNT", milliseconds / 86400000 + 1},
                 {"DAYOFWEEK", time.tm_wday},
                 {"DAYOFMONTH", time.tm_mday},
                 {"MONTHOFYEAR", time.tm_mon + 1},
                 {"YEAR", time.tm_year + 1900},
                 {"MILLISECONDS", milliseconds % 1000}};
  const char* key = parameter->key.bytes;
  cob_field* place = &parameter->operands[Place];
  for (size_t at = 0; at < sizeof numbers / sizeof *numbers; ++at) {
    if (strcmp(key, numbers[at].key) == 0) return putInteger(place, numbers[at].value);
  }
  if (strcmp(key, "TIME") == 0) {
    return putForm(place, "hhmmss", separatorOf(site, "TIMESEP", ':'), &time);
  }
  // An installation's own order is month, day, year unless it has chosen another.
  if (strcmp(key, "DATEFORM") == 0) {
    memcpy(place->data, "MMDDYY", place->size < strlen("MMDDYY") ? place->size : strlen("MMDDYY"));
    return;
  }
  if (strcmp(key, "DATE") == 0) key = "MMDDYY";
  if (strcmp(key, "FULLDATE") == 0) key = "MMDDYYYY";
  putForm(place, key, separatorOf(site, "DATESEP", '/'), &time);
}

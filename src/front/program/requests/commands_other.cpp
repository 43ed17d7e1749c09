// The file verbs, IMS's functions, MQ's calls, absent programs and the console.
#include "cobeq/base/text.hpp"
#include "requests/commands.hpp"

namespace cobeq::program {
namespace {

// clang-format off
constexpr CommandRow fileRows[] = {
    // name, traits, successes, absences, failures
    {"OPEN", "quiet", "00 97", "", "30* 35 37 39 90 91 93 95 96"},
    {.name = "OPEN", .traits = "quiet", .successes = "00 97",
     .failures = "30* 37 39 90 91 93 95 96", .variant = "OPTIONAL"},
    {"CLOSE", "quiet", "00", "", "30* 90"},
    {"READ", "quiet", "00", "", "30* 90 92 93"},
    {"WRITE", "quiet", "00", "", "30* 34 90"},
    {.name = "WRITE", .traits = "quiet", .successes = "00", .failures = "30* 24 90 92 93",
     .variant = "KEYED"},
    {"REWRITE", "quiet", "00", "", "30* 90 92 93"},
    {"DELETE", "quiet", "00", "", "30* 90 92 93"},
    {"START", "quiet", "00", "", "30* 90 92 93"},
    {"SORT", "quiet", "00"},
    {"MERGE", "quiet", "00"},
    {"USING", "quiet", "00"},
    {"RELEASE", "quiet", "00"},
    {"GIVING", "quiet", "00"},
    {"RETURN", "quiet", "00"},
};

#define IMS_FAILURES "BA* AC AD AI AJ AK AM AO"

/// `OK` stands for the blank status code. A function that receives `*` can change any argument.
constexpr CommandRow imsRows[] = {
    // name, traits, successes, absences, failures, resource, sends, receives
    {"IMS GU", "fetches", "OK", "GE*", IMS_FAILURES, "", "", "IO-AREA"},
    {"IMS GHU", "fetches", "OK", "GE*", IMS_FAILURES, "", "", "IO-AREA"},
    {"IMS GN", "fetches iterates", "OK GA GK", "GB* GE", IMS_FAILURES, "", "", "IO-AREA"},
    {"IMS GHN", "fetches iterates", "OK GA GK", "GB* GE", IMS_FAILURES, "", "", "IO-AREA"},
    {"IMS GNP", "fetches iterates", "OK GA GK", "GE*", IMS_FAILURES " GP", "", "", "IO-AREA"},
    {"IMS GHNP", "fetches iterates", "OK GA GK", "GE*", IMS_FAILURES " GP", "", "", "IO-AREA"},
    {"IMS ISRT", "", "OK", "GE", "II* " IMS_FAILURES " NI IX LB", "", "IO-AREA"},
    {"IMS REPL", "", "OK", "", IMS_FAILURES " NI DA DJ RX", "", "IO-AREA"},
    {"IMS DLET", "", "OK", "", IMS_FAILURES " DA DJ DX", "", "IO-AREA"},
    {"IMS OPEN", "", "OK", "", "AI*", "", "IO-AREA"},
    {"IMS CLSE", "", "OK", "", "AD*"},
    {"IMS GU", "fetches iterates", "OK", "QC*", "AD*", "", "", "IO-AREA", "", "MESSAGE"},
    {"IMS GN", "fetches iterates", "OK", "QD*", "AD*", "", "", "IO-AREA", "", "MESSAGE"},
    {"IMS ISRT", "", "OK", "", "QF* QH", "", "IO-AREA", "", "", "MESSAGE"},
    {"IMS CHNG", "", "OK", "", "A1*", "", "IO-AREA"},
    {"IMS PURG", "", "OK", "", "AD*", "", "IO-AREA"},
    {"IMS CHKP", "", "OK", "", "AD*", "", "IO-AREA"},
    {"IMS SYMCHKP", "", "OK", "", "AD*"},
    {"IMS XRST", "", "OK", "", "AD*", "", "", "*"},
    {"IMS INIT", "", "OK", "", "AJ*", "", "IO-AREA"},
    {"IMS ACCEPT", "", "OK"},
    {"IMS INQY", "quiet", "OK", "", "AD*", "", "", "IO-AREA"},
    {"IMS LOG", "", "OK", "", "GL*", "", "IO-AREA"},
    {"IMS DEQ", "", "OK", "", "GL*", "", "IO-AREA"},
    {"IMS APSB", "", "OK", "", "AD*"},
    {"IMS DPSB", "", "OK", "", "AD*"},
    {"IMS SETS", "", "OK", "", "AD*", "", "IO-AREA"},
    {"IMS SYNC", "", "OK", "", "AD*"},
    {"IMS ROLB", "", "OK", "", "AD*"},
    {"IMS SCHD", "", "OK", "", "TE* TA TC TH TL"},
    {"IMS TERM", "", "OK"},
};

#undef IMS_FAILURES

constexpr CommandRow mqRows[] = {
    // name, traits, successes, absences, failures,
    // resource, sends, receives, order. CompCode and Reason follow.
    {"MQCONN", "", "0 2002", "", "2059* 2058 2035",
     "", "QMgrName", "Hconn", "QMgrName Hconn"},
    {"MQCONNX", "", "0 2002", "", "2059* 2058 2035",
     "", "QMgrName ConnectOpts", "ConnectOpts Hconn", "QMgrName ConnectOpts Hconn"},
    {"MQDISC", "", "0", "", "2009* 2018",
     "", "Hconn", "Hconn", "Hconn"},
    {"MQOPEN", "", "0", "", "2085* 2035 2042 2009 2059 2161 2162",
     "", "Hconn ObjDesc Options", "ObjDesc Hobj", "Hconn ObjDesc Options Hobj"},
    {"MQCLOSE", "", "0", "", "2009* 2019",
     "", "Hconn Hobj Options", "Hobj", "Hconn Hobj Options"},
    {"MQGET", "fetches iterates", "0 2079 2080", "2033*", "2009* 2016 2019 2161 2162 2202",
     "", "Hconn Hobj MsgDesc GetMsgOpts", "MsgDesc GetMsgOpts Buffer",
     "Hconn Hobj MsgDesc GetMsgOpts BufferLength Buffer DataLength"},
    {"MQPUT", "", "0", "", "2053* 2051 2030 2009 2019 2161 2162",
     "", "Hconn Hobj MsgDesc PutMsgOpts Buffer", "MsgDesc PutMsgOpts",
     "Hconn Hobj MsgDesc PutMsgOpts BufferLength Buffer"},
    {"MQPUT1", "", "0", "", "2053* 2085 2035 2051 2030 2009",
     "", "Hconn ObjDesc MsgDesc PutMsgOpts Buffer", "ObjDesc MsgDesc PutMsgOpts",
     "Hconn ObjDesc MsgDesc PutMsgOpts BufferLength Buffer"},
    {"MQCMIT", "", "0", "", "2009* 2003 2018",
     "", "Hconn", "", "Hconn"},
    {"MQBACK", "", "0", "", "2009* 2018",
     "", "Hconn", "", "Hconn"},
};

constexpr CommandRow programRows[] = {
    {"CALL", "", "OK"},
    {.name = "CALL", .successes = "OK", .failures = "EXCEPTION*", .variant = "GUARDED"},
    {"CALL CEE3ABD", "abends", "OK"},
    {"CALL CEE3AB2", "abends", "OK"},
    {"CALL ILBOABN0", "abends", "OK"},
};

constexpr CommandRow consoleRows[] = {
    {"ACCEPT", "quiet", "OK"},
    {.name = "ACCEPT", .traits = "quiet", .successes = "OK", .failures = "EXCEPTION*",
     .variant = "GUARDED"},
};
// clang-format on

void describeFileStatus(const CommandRow&, Status& status) { status.text = status.name; }

void describeImsStatus(const CommandRow&, Status& status) {
  constexpr int seeThePcb = 0x900;  // The AIB's return code.
  const bool isBlank = status.name == "OK";
  status.text = isBlank ? "  " : status.name;
  status.number = isBlank ? 0 : seeThePcb;
  if (isBlank) status.name.clear();
}

void describeMqReason(const CommandRow&, Status& status) {
  status.number = std::stoi(status.name);
  status.detail = status.kind != StatusKind::Success ? 2 : status.number != 0 ? 1 : 0;
  if (isOneOf(status.name, "2079 2080")) status.yield = Yield::Cut;
}

void describeNothing(const CommandRow&, Status&) {}

}  // namespace

std::vector<CommandGroup> otherCommands() {
  return {{Service::File, fileRows, describeFileStatus},
          {Service::Dli, imsRows, describeImsStatus},
          {Service::Mq, mqRows, describeMqReason},
          {Service::Program, programRows, describeNothing},
          {Service::Console, consoleRows, describeNothing}};
}

}  // namespace cobeq::program

// The SQL statements, with the SQLCODEs that Db2 for z/OS can answer to each.
#include "cobeq/base/text.hpp"
#include "requests/commands.hpp"

namespace cobeq::program {
namespace {

constexpr std::string_view sqlStates =
    "0 00000 100 02000 445 01004 -104 42601 -180 22007 -181 22007 -204 42704 -302 22001 "
    "-304 22003 -305 22002 -404 22001 -407 23502 -420 22018 -430 38503 -471 55023 -501 24501 "
    "-502 24502 -507 24501 -508 24504 -514 26501 -518 07003 -530 23503 -531 23504 -532 23504 "
    "-545 23513 -551 42501 -601 42710 -802 22003 -803 23505 -805 51002 -811 21000 -818 51003 "
    "-904 57011 -905 57014 -911 40001 -913 57033 -922 42505 -923 57015 -925 2D521 -926 2D521 "
    "-950 42705";

// clang-format off
constexpr CommandRow sqlRows[] = {
    // name, traits, successes, absences, failures. A status's detail is SQLERRD(3).
    {"SQL SELECT", "fetches", "0 445", "100*", "-904* -811 -911 -913 -305 -805"},
    // A query of aggregates always has one row.
    {.name = "SQL SELECT", .successes = "0 445", .failures = "-904* -911 -913 -305 -805",
     .variant = "AGGREGATE"},
    {"SQL OPEN", "", "0", "", "-904* -911 -913 -502 -805"},
    {"SQL FETCH", "fetches iterates", "0 445", "100*", "-904* -911 -913 -305 -501"},
    {"SQL CLOSE", "", "0", "", "-501*"},
    {"SQL INSERT", "", "0:1", "", "-803* -904* -911 -913 -530 -407 -545 -805"},
    {.name = "SQL INSERT", .traits = "counts", .successes = "0:1", .absences = "100*",
     .failures = "-803* -904* -911 -913 -530 -407 -545 -805", .variant = "QUERY"},
    {"SQL UPDATE", "counts", "0:1", "100*", "-904* -803 -911 -913 -530 -407 -545 -805"},
    {.name = "SQL UPDATE", .successes = "0:1",
     .failures = "-904* -803 -911 -913 -530 -407 -545 -507 -508", .variant = "POSITIONED"},
    {"SQL DELETE", "counts", "0:1", "100*", "-904* -532 -911 -913 -805"},
    {.name = "SQL DELETE", .successes = "0:1", .failures = "-904* -532 -911 -913 -507 -508",
     .variant = "POSITIONED"},
    // A DELETE of all rows does not count them.
    {.name = "SQL DELETE", .successes = "0:-1", .absences = "100*",
     .failures = "-904* -532 -911 -913 -805", .variant = "ALL"},
    {"SQL MERGE", "counts", "0:1", "", "-904* -803 -911 -913 -530 -407 -545 -805"},
    {"SQL SET", "", "0", "", "-805*"},
    {"SQL VALUES", "", "0", "", "-805* -904"},
    {"SQL GET", "quiet", "0"},
    {"SQL COMMIT", "", "0", "", "-904* -911 -925"},
    {"SQL ROLLBACK", "", "0", "", "-926"},
    {"SQL SAVEPOINT", "", "0", "", "-904*"},
    {"SQL RELEASE", "", "0", "", "-805*"},
    {"SQL LOCK", "", "0", "", "-904* -911 -913"},
    {"SQL CALL", "", "0", "", "-471* -430 -904 -911 -913 -805"},
    {"SQL CONNECT", "", "0", "", "-950* -904"},
    {"SQL PREPARE", "", "0", "", "-104* -204 -551 -904"},
    {"SQL EXECUTE", "counts", "0:1", "100", "-904* -104 -204 -803 -911 -913 -518"},
    {"SQL TRUNCATE", "", "0:-1", "", "-904* -911 -913"},
    {"SQL DECLARE", "", "0", "", "-904* -601"},
    {"SQL CREATE", "", "0", "", "-601* -551 -904"},
    {"SQL DROP", "", "0", "", "-204* -551 -904"},
};
// clang-format on

void describeSqlCode(const CommandRow&, Status& status) {
  constexpr int deadlockReason = 0x00C90088;
  status.number = std::stoi(status.name);
  status.text = pairedWith(sqlStates, status.name);
  // Of another code, only the class is known: a warning or a failure.
  if (status.text.empty()) status.text = status.number > 0 ? "01000" : "58004";
  if (isOneOf(status.name, "-911 -913")) status.detail = deadlockReason;
  if (isOneOf(status.name, "-303 -304 -305")) status.yield = Yield::Partial;
  if (status.name == "-811") status.yield = Yield::Undefined;
}

}  // namespace

std::optional<uint32_t> warningNamed(std::string_view name) {
  constexpr std::string_view stem = "SQLWARN";
  if (name.size() != stem.size() + 1 || !name.starts_with(stem)) return std::nullopt;
  const size_t flag = warningNames.find(name.back());
  return flag != std::string_view::npos ? std::optional<uint32_t>(flag) : std::nullopt;
}

void addWarning(Status& status, uint32_t flag) {
  status.warnings |= 1U | 1U << flag;
  if (status.number != 0 || flag == 0 || status.text != "00000") return;
  status.text = pairedWith("1 01004 2 01003 3 01503 4 01504 5 01505 6 01506 8 01517",
                           warningNames.substr(flag, 1));
  if (status.text.empty()) status.text = "01000";
}

bool isSqlText(const Program& program, const Request& request, const Parameter& parameter) {
  return request.command->service == Service::Sql && parameter.place && !parameter.unsaid &&
         !parameter.isPatch &&
         program.formatOf(parameter.place).category == storage::Category::Alphanumeric;
}

CommandGroup sqlCommands() { return {Service::Sql, sqlRows, describeSqlCode}; }

}  // namespace cobeq::program

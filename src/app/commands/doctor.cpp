// `cobeq doctor`.
#include <fmt/core.h>

#include "cobeq/app/commands/sources.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/process.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/harness/compiler.hpp"
#include "cobeq/harness/postgres.hpp"
#include "cobeq/target/database.hpp"

namespace cobeq::commands {
namespace {

constexpr TimeLimit examinationLimit = std::chrono::minutes(2);

constexpr std::string_view plainProgram = R"(IDENTIFICATION DIVISION. PROGRAM-ID. PLAIN.
PROCEDURE DIVISION. STOP RUN.
)";

constexpr std::string_view indexedProgram = R"(IDENTIFICATION DIVISION. PROGRAM-ID. KEYED.
ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT F ASSIGN TO "./keyed" ORGANIZATION INDEXED RECORD KEY K.
DATA DIVISION. FILE SECTION. FD F. 01 R. 05 K PIC X.
PROCEDURE DIVISION. OPEN OUTPUT F. CLOSE F. STOP RUN.
)";

struct Examination {
  std::string_view name;
  std::string_view neededFor;
  bool isEssential;
  std::string (*examine)();  ///< What it found. Throws an InputError for what it did not.
};

void requireSuccess(const ProcessSpec& spec, const std::string& who, const std::string& advice) {
  const ProcessResult result = runProcess(spec, examinationLimit);
  if (result.end.succeeded()) return;
  const std::string_view errors = trim(result.errors);
  throw InputError({},
                   fmt::format("{} {}{}{}", who, describe(result.end), errors.empty() ? "" : ": ",
                               errors.substr(0, errors.find('\n'))),
                   advice);
}

void buildAndRun(std::string_view program, const std::string& buildAdvice,
                 const std::string& runAdvice) {
  const ScratchFolder scratch;
  writeFile(scratch.path() / "trial.cbl", program);
  requireSuccess({{"cobc", "-x", "-free", "trial.cbl"}, scratch.path()}, "cobc", buildAdvice);
  requireSuccess({{(scratch.path() / "trial").string()}, scratch.path()}, "a compiled program",
                 runAdvice);
}

std::string examineCodePages() {
  if (convertEncoding("A", "UTF-8", "IBM037") == "\xC1") return "iconv has IBM037";
  throw InputError({}, "iconv does not have IBM037",
                   "install the C library's conversion modules, such as glibc-gconv-extra");
}

std::string examineScratch() {
  const ScratchFolder scratch;
  writeFile(scratch.path() / "trial", "text");
  return scratch.path().parent_path().string() + " can be written";
}

std::string examineCompiler() {
  const harness::gnucobol::Compiler compiler = harness::gnucobol::findCompiler();
  return fmt::format("cobc is GnuCOBOL {}{}", compiler.version,
                     compiler.isReference() ? "" : "; cobeq models 3.1.2, so a fixture may fail");
}

std::string examineBuilding() {
  buildAndRun(plainProgram, "install GnuCOBOL with its headers, and the C compiler that it uses",
              "set TMPDIR to a folder in which programs may run");
  return "a program builds and runs";
}

std::string examineIndexedFiles() {
  const std::string advice = "use a GnuCOBOL with an indexed file handler, as Debian's has";
  buildAndRun(indexedProgram, advice, advice);
  return "a program can make one";
}

std::string examinePostgres() {
  const std::filesystem::path programs = harness::postgres::findPrograms();
  if (!programs.empty()) return "its programs are in " + programs.string();
  throw InputError({}, "there is no folder with initdb and postgres",
                   "install Debian's postgresql, or name such a folder in COBEQ_POSTGRES");
}

std::string examineSigning() {
  if (runProcess({{"ssh-keygen", "-?"}}, examinationLimit).end.kind == ProcessEnd::Kind::Exited)
    return "ssh-keygen is on the PATH";
  throw InputError({}, "no ssh-keygen on the PATH can be run", "install OpenSSH's client");
}

std::string examineOdbc() {
  const std::vector<std::string> drivers = target::odbcDrivers();
  if (!drivers.empty()) return "it has the drivers " + join(drivers, ", ");
  throw InputError({}, "ODBC has no driver", "install your database's, such as odbc-postgresql");
}

constexpr Examination examinations[] = {
    {"code pages", "the ibm dialect", true, examineCodePages},
    {"temporary folder", "confirm", true, examineScratch},
    {"GnuCOBOL", "confirm", true, examineCompiler},
    {"building", "confirm", true, examineBuilding},
    {"indexed files", "confirming programs that have them", false, examineIndexedFiles},
    {"PostgreSQL", "checking SQL on a real database", false, examinePostgres},
    {"signing", "--sign and verify --signers", false, examineSigning},
    {"ODBC", "run --database", false, examineOdbc}};

}  // namespace

Outcome doctor() {
  Outcome outcome;
  formats::List checks;
  int missing = 0;
  for (const Examination& one : examinations) {
    formats::Members check;
    check.add("name", one.name).add("neededFor", one.neededFor).add("essential", one.isEssential);
    try {
      const std::string found = one.examine();
      outcome.text += fmt::format("ok       {}: {}\n", one.name, found);
      check.add("ok", true).add("found", found);
    } catch (const InputError& error) {
      const Diagnostic& why = error.diagnostics().front();
      outcome.text += fmt::format("missing  {}: {}\n         needed for {}; {}\n", one.name,
                                  why.message, one.neededFor, why.advice);
      check.add("ok", false).add("found", why.message).add("advice", why.advice);
      ++missing;
      if (one.isEssential) outcome.status = ExitStatus::Differs;
    }
    checks.push_back({check.take()});
  }
  outcome.summary = formats::Members().add("missing", missing).add("checks", checks).take();
  return outcome;
}

}  // namespace cobeq::commands

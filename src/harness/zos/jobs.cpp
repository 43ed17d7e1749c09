#include "zos/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "cobeq/base/text.hpp"
#include "cobeq/harness/compiler.hpp"
#include "zos/cards.hpp"
#include "zos/deck.hpp"

namespace cobeq::harness::zos {
namespace {

constexpr size_t stepLimit = 255;
constexpr size_t spareRounds = 4;  ///< For abends that no fixture expects.
constexpr size_t mostCodesAsked = 24;

struct Symbol {
  std::string name;
  std::string value;
  std::string meaning;
};

std::string prefixOf(const Bench& bench) { return "&HLQ.." + qualifierOf(bench); }

std::string dataSetName(const Bench& bench, size_t slot) {
  return fmt::format("{}.F{:03}", prefixOf(bench), slot);
}

std::string jobHeader(const std::string& job, const std::string& purpose,
                      const std::vector<Symbol>& symbols) {
  std::string meanings;
  std::string settings;
  for (const Symbol& symbol : symbols) {
    meanings += fmt::format("//*   {:<8} {}\n", symbol.name, symbol.meaning);
    settings += fmt::format("//         SET {}={}\n", symbol.name, symbol.value);
  }
  return filled("header.jcl", {{"job", fmt::format("{:<8}", job)},
                               {"purpose", purpose},
                               {"meanings", meanings},
                               {"symbols", settings}});
}

std::string creationOf(const std::string& ddname, const std::string& name, size_t cylinders,
                       bool isVarying, uint32_t length) {
  constexpr uint32_t lengthPrefix = 4;
  return fmt::format(
      "//{:<8} DD DSN={},\n"
      "//         DISP=(NEW,CATLG),UNIT=SYSALLDA,SPACE=(CYL,({},{})),\n"
      "//         DSORG=PS,RECFM={},LRECL={}\n",
      ddname, name, cylinders, std::max<size_t>(cylinders, 5),
      ddname == "LOG" ? "FBA" : (isVarying ? "VB" : "FB"), length + (isVarying ? lengthPrefix : 0));
}

std::string clusterOf(const DataSet& dataSet, const std::string& name, size_t slot) {
  std::string indexes;
  for (size_t number = 1; number < dataSet.keys.size(); ++number) {
    const RecordKey& key = dataSet.keys[number];
    indexes += filled("alternate.jcl",
                      {{"name", name},
                       {"number", std::to_string(number)},
                       {"size", std::to_string(key.size)},
                       {"offset", std::to_string(key.offset)},
                       {"uniqueness", key.allowsDuplicates ? "NONUNIQUEKEY" : "UNIQUEKEY"}});
  }
  // OPEN OUTPUT resets only a reusable cluster, and one with an alternate index cannot be that.
  const std::string organization =
      dataSet.keys.empty()
          ? "NUMBERED REUSE"
          : fmt::format("INDEXED KEYS({} {}){}", dataSet.keys.front().size,
                        dataSet.keys.front().offset, indexes.empty() ? " REUSE" : "");
  return filled("seed.jcl", {{"slot", fmt::format("{:03}", slot)},
                             {"name", name},
                             {"organization", organization},
                             {"shortest", std::to_string(dataSet.shortest)},
                             {"longest", std::to_string(dataSet.longest)},
                             {"indexes", indexes}});
}

std::string compilationOf(const Bench& bench, const Member& member) {
  const storage::Dialect& dialect = member.dialect;
  constexpr std::array truncs{"STD", "BIN", "OPT"};
  const std::string options = fmt::format(
      "'TRUNC({})','AR({})','NUMPROC({})','CP({})'", truncs.at(static_cast<size_t>(dialect.trunc)),
      dialect.arith == storage::Arith::Extend ? "E" : "C",
      dialect.numproc == storage::Numproc::Pfd ? "PFD" : "NOPFD",
      dialect.codePage.name.substr(dialect.codePage.name.find_first_not_of('0')));
  return filled(
      "compilation.jcl",
      {{"step", fmt::format("{:<8}", member.name)},
       {"ranges", dialect.checksRanges ? "SSRANGE" : "NOSSRANGE"},
       {"options", options},
       {"copybooks", member.needsCopybooks ? "//COBOL.SYSLIB DD DISP=SHR,DSN=&COPYLIB\n" : ""},
       {"source", member.source},
       {"prefix", prefixOf(bench)},
       {"name", member.name}});
}

std::string allocationsOf(const Bench& bench) {
  std::string text;
  for (size_t slot = 1; slot <= bench.plan.dataSets.size(); ++slot) {
    const DataSet& dataSet = bench.plan.dataSets[slot - 1];
    const std::string name = dataSetName(bench, slot);
    text += fmt::format("//{:<8} DD {}\n", dataSet.ddname,
                        dataSet.isPrinted ? "SYSOUT=*" : "DISP=OLD,DSN=" + name);
    for (size_t key = 1; key < dataSet.keys.size(); ++key) {
      text += fmt::format("//{:<8} DD DISP=OLD,DSN={}.P{}\n", pathName(dataSet, key), name, key);
    }
  }
  // The sort program's messages would go among the displayed lines.
  if (bench.plan.sorts) text += "//CQSORT   DD SYSOUT=*\n//DFSPARM  DD *\n  MSGDDN=CQSORT\n/*\n";
  return text;
}

std::string roundOf(const Schedule& schedule, size_t round) {
  const std::string step = fmt::format("R{:03}", round);
  size_t notes = 0;
  const auto note = [&](const std::string& words) {
    return fmt::format("//{}N{:02}  EXEC CQNOTE,ORDER='NOTE {}'\n", step, ++notes, words);
  };
  const auto noteIf = [&](const std::string& test, const std::string& words) {
    return fmt::format("//         IF ({}.GO.{}) THEN\n{}//         ENDIF\n", step, test,
                       note(words));
  };
  std::string text =
      fmt::format("//{0}     EXEC CQRUN\n//         IF ({0}.GO.ABEND) THEN\n", step) +
      note("ABEND");
  for (const std::string& code : schedule.abends) text += noteIf("ABENDCC = " + code, code);
  text += "//         ELSE\n" + note("STOP");
  for (const int code : schedule.stepCodes) {
    text += noteIf(fmt::format("RC = {}", code), fmt::format("RC={}", code));
  }
  return text + "//         ENDIF\n";
}

}  // namespace

Schedule scheduleOf(const Bench& bench) {
  const std::regex completionCode("S[0-9A-F]{3}|U[0-3][0-9]{3}|U40([0-8][0-9]|9[0-5])");
  Schedule schedule;
  size_t needed = 1;
  for (const Case& one : bench.cases) {
    if (!one.refusal.empty()) continue;
    const std::string abend = memberAs<std::string>(one.expect, "$abend");
    if (one.stopsRun || !abend.empty() || bench.plan.isolates) ++needed;
    if (schedule.abends.size() + schedule.stepCodes.size() >= mostCodesAsked) continue;
    if (std::regex_match(abend, completionCode)) schedule.abends.insert(abend);
    if (one.stopsRun) schedule.stepCodes.insert(stepCodeOf(one.expect));
  }
  const size_t most = (stepLimit - 2) / (3 + schedule.abends.size() + schedule.stepCodes.size());
  schedule.rounds = std::min(needed + spareRounds, most);
  schedule.submissions = (needed + most - 1) / most;
  return schedule;
}

std::string qualifierOf(const Bench& bench) { return "CQ" + kitIdOf(bench).substr(0, 6); }

size_t cylindersFor(size_t bytes) {
  constexpr size_t cylinderSize = 800'000;
  return bytes / cylinderSize + 1;
}

std::string setupJobOf(const Bench& bench, std::span<const Member> members, size_t fixtureBytes) {
  const std::string prefix = prefixOf(bench);
  std::string deletes;
  for (const char* name : {"LOAD", "RESULTS", "LOG"}) {
    deletes += fmt::format("  DELETE {}.{}\n", prefix, name);
  }
  std::string creations =
      creationOf("RESULTS", prefix + ".RESULTS", 5 * cylindersFor(fixtureBytes), false, cardSize) +
      creationOf("LOG", prefix + ".LOG", 5, false, logLineSize + 1);
  std::string clusters;
  for (size_t slot = 1; slot <= bench.plan.dataSets.size(); ++slot) {
    const DataSet& dataSet = bench.plan.dataSets[slot - 1];
    if (dataSet.isPrinted) continue;
    const std::string name = dataSetName(bench, slot);
    deletes += fmt::format("  DELETE {}\n", name);
    if (dataSet.isVsam()) {
      clusters += clusterOf(dataSet, name, slot);
    } else {
      creations +=
          creationOf(fmt::format("F{:03}", slot), name, 1, dataSet.isVarying, dataSet.longest);
    }
  }
  std::string compilations;
  for (const Member& member : members) compilations += compilationOf(bench, member);
  std::vector<Symbol> symbols{{"COBPRFX", "IGY", "THE PREFIX OF SIGYCOMP AND SIGYPROC"}};
  if (std::ranges::any_of(members, &Member::needsCopybooks)) {
    symbols.push_back({"COPYLIB", "CHANGE.ME.COPYLIB", "THE COPYBOOKS THAT COBEQ DID NOT FIND"});
  }
  return filled(
      "setup.jcl",
      {{"header", jobHeader("CQSETUP", "COMPILES THE DRIVER AND CREATES ITS DATA SETS.", symbols)},
       {"prefix", prefix},
       {"deletes", deletes},
       {"creations", creations},
       {"clusters", clusters},
       {"compilations", compilations}});
}

std::string runJobOf(const Bench& bench, const Schedule& schedule) {
  std::vector<Symbol> symbols;
  if (!bench.decision.first || !bench.plan.callees.empty()) {
    symbols.push_back({"APPLOAD", "CHANGE.ME.LOAD", "THE LIBRARY THAT HAS YOUR LOAD MODULES"});
  }
  std::string rounds;
  for (size_t round = 1; round <= schedule.rounds; ++round) rounds += roundOf(schedule, round);
  return filled("run.jcl",
                {{"header", jobHeader("CQRUN", "RUNS THE FIXTURES THAT ARE LEFT.", symbols)},
                 {"prefix", prefixOf(bench)},
                 {"application", symbols.empty() ? "" : "//         DD DISP=SHR,DSN=&APPLOAD\n"},
                 {"files", allocationsOf(bench)},
                 {"rounds", rounds}});
}

std::string rehearsalOf(const Bench& bench, std::span<const Member> members,
                        const Schedule& schedule) {
  std::string builds;
  for (const Member& member : members) {
    builds += fmt::format("build {}{} {}\n", member.name, member.name == launcherName ? " -x" : "",
                          join(harness::gnucobol::referenceFlags(member.dialect), " "));
  }
  std::vector<std::string> ddnames{"CQFIXT", "CQRESULT", "CQLOG"};
  for (const DataSet& dataSet : bench.plan.dataSets) ddnames.push_back(dataSet.ddname);
  for (std::string& name : ddnames) name = fmt::format("'DD_{0}={0}'", name);
  return filled("rehearsal.sh", {{"builds", builds},
                                 {"ddnames", join(ddnames, " ")},
                                 {"rounds", std::to_string(schedule.rounds)}});
}

}  // namespace cobeq::harness::zos

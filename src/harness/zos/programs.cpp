#include "zos/programs.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "zos/cards.hpp"
#include "zos/deck.hpp"

namespace cobeq::harness::zos {
namespace {

using Gaps = std::map<std::string, std::string>;

std::string nameLiteral(const std::string& name, const storage::CodePage& codePage) {
  const std::string shown = name.substr(0, 30);
  if (isInvariant(shown) && shown.find(' ') == std::string::npos) return "'" + shown + "'";
  return "X'" + upperCase(toHex(codePage.encode(shown).value_or(shown))) + "'";
}

std::string selectOf(const DataSet& dataSet, size_t slot) {
  std::string text = fmt::format("    SELECT CQ-FILE-{} ASSIGN TO {}\n", slot, dataSet.ddname);
  if (dataSet.organization == program::Organization::Relative) {
    text += "        ORGANIZATION RELATIVE ACCESS DYNAMIC\n        RELATIVE KEY IS CQ-NUMBER\n";
  } else if (dataSet.isVsam()) {
    text += "        ORGANIZATION INDEXED ACCESS DYNAMIC\n";
  }
  for (size_t key = 0; key < dataSet.keys.size(); ++key) {
    text += fmt::format("        {}RECORD KEY IS CQ-KEY-{}-{}{}\n", key == 0 ? "" : "ALTERNATE ",
                        slot, key, dataSet.keys[key].allowsDuplicates ? " WITH DUPLICATES" : "");
  }
  return text + "        FILE STATUS IS CQ-STATUS.\n";
}

std::string descriptionOf(const DataSet& dataSet, size_t slot) {
  std::string text = fmt::format("FD CQ-FILE-{}", slot);
  if (!dataSet.isVsam()) {
    text += fmt::format(" RECORDING MODE IS {} BLOCK CONTAINS 0 RECORDS",
                        dataSet.isVarying ? "V" : "F");
  }
  if (dataSet.isVarying) {
    text += "\n    RECORD IS VARYING IN SIZE";
    if (dataSet.shortest < dataSet.longest) {
      text += fmt::format(" FROM {} TO {}", dataSet.shortest, dataSet.longest);
    }
    text += " DEPENDING ON CQ-LENGTH";
  }
  text += fmt::format(".\n01 CQ-RECORD-{} PIC X({}).\n", slot, dataSet.longest);
  for (size_t number = 0; number < dataSet.keys.size(); ++number) {
    const RecordKey& key = dataSet.keys[number];
    text += "01 FILLER.\n";
    if (key.offset != 0) text += fmt::format("    05 FILLER PIC X({}).\n", key.offset);
    text += fmt::format("    05 CQ-KEY-{}-{} PIC X({}).\n", slot, number, key.size);
    if (const uint32_t end = key.offset + key.size; end < dataSet.longest) {
      text += fmt::format("    05 FILLER PIC X({}).\n", dataSet.longest - end);
    }
  }
  return text;
}

void addFileGaps(Gaps& gaps, const Plan& plan) {
  std::string selects;
  std::string descriptions;
  std::string dispatch;
  std::string gathers;
  std::string& actions = gaps["actions"];
  for (size_t slot = 1; slot <= plan.dataSets.size(); ++slot) {
    const DataSet& dataSet = plan.dataSets[slot - 1];
    if (dataSet.isPrinted) continue;
    selects += selectOf(dataSet, slot);
    descriptions += descriptionOf(dataSet, slot);
    dispatch += fmt::format("    IF CQ-SLOT = {0} PERFORM CQ-ACT-{0} END-IF\n", slot);
    if (dataSet.isGathered) {
      gathers += fmt::format("    MOVE {} TO CQ-SLOT\n    PERFORM CQ-GATHER\n", slot);
    }
    Gaps own{{"slot", std::to_string(slot)}, {"longest", std::to_string(dataSet.longest)}};
    own["empty"] = dataSet.isVsam()
                       ? filled("emptying.cbl", own)
                       : inColumns(fmt::format("            OPEN OUTPUT CQ-FILE-{}", slot));
    actions += filled("action.cbl", own);
  }
  gaps["selects"] = inColumns(selects);
  gaps["descriptions"] = inColumns(descriptions);
  gaps["dispatch"] = inColumns(dispatch);
  gaps["gathers"] = inColumns(gathers);
}

void addAreaGaps(Gaps& gaps, const Bench& bench) {
  std::string areas;
  std::string loads;
  std::string saves;
  for (size_t number = 0; number < bench.areas.all.size(); ++number) {
    const Area& area = bench.areas.all[number];
    if (!area.isDrivers() && area.kind != AreaKind::External) continue;
    const bool isExternal = area.kind == AreaKind::External;
    const std::string name =
        isExternal ? bench.program.items[area.item].name : fmt::format("CQ-AREA-{}", number + 1);
    areas += fmt::format("01 {}{} PIC X({}).\n", name, isExternal ? " EXTERNAL" : "", area.size);
    loads += areaCall('L', area, name);
    saves += areaCall('S', area, name);
  }
  std::string arguments;
  for (const size_t number : bench.areas.parameters) {
    arguments += fmt::format("{} CQ-AREA-{}", arguments.empty() ? "        USING" : "", number + 1);
  }
  gaps["areas"] = inColumns(areas);
  gaps["loads"] = inColumns(loads);
  gaps["saves"] = inColumns(saves);
  gaps["using"] = inColumns(arguments);
}

std::string driverOf(const Bench& bench, Gaps gaps) {
  const Plan& plan = bench.plan;
  addFileGaps(gaps, plan);
  addAreaGaps(gaps, bench);
  std::vector<std::string> cancelled{bench.decision.first ? copyName
                                                          : bench.program.mainUnit().name};
  for (const program::UnitId id : plan.callees) {
    if (!bench.program.units[id].isBuiltIn) cancelled.push_back(bench.program.units[id].name);
  }
  const auto naming = [&](const std::string& name) {
    return fmt::format("    MOVE {} TO CQ-PROGRAM\n", nameLiteral(name, bench.codePage));
  };
  std::string cancels;
  for (const std::string& name : cancelled) cancels += naming(name) + "    CANCEL CQ-PROGRAM\n";
  gaps["cancels"] = inColumns(cancels);
  gaps["called"] = inColumns(naming(plan.called));
  gaps["kit"] = kitIdOf(bench);
  gaps["blocks"] = std::to_string(plan.imageSize / blockSize);
  gaps["isolates"] = plan.isolates ? "Y" : "N";
  return filled("driver.cbl", gaps);
}

/// The copy is compiled as the source is, except that it finds CQAREA by a dynamic call.
std::string optionLinesOf(const storage::Dialect& dialect) {
  std::string lines;
  for (const std::string& option : dialect.options) {
    if (!option.starts_with("NODYN")) lines += "       CBL " + option + "\n";
  }
  return lines;
}

}  // namespace

std::string areaCall(char request, const Area& area, const std::string& name) {
  return fmt::format("    CALL 'CQAREA' USING BY CONTENT '{}{:08}{:08}'\n        BY REFERENCE {}\n",
                     request, area.place, area.size, name);
}

std::vector<Member> membersOf(const Bench& bench) {
  const program::Program& program = bench.program;
  storage::Dialect plain;
  plain.codePage = bench.codePage;
  Gaps gaps{{"imageSize", std::to_string(bench.plan.imageSize)}};
  gaps["state"] = filled("state.cbl", gaps);
  std::vector<Member> members{{"CQDRIVER", driverOf(bench, gaps), plain},
                              {"CQAREA", filled("area.cbl", gaps), plain}};
  const bool isRehearsal = bench.subject.isRehearsal();
  if (bench.decision.first || isRehearsal) {
    const std::string options = isRehearsal ? "" : optionLinesOf(program.dialect());
    members.push_back({copyName, options + copyOf(bench, program::UnitId(0)), program.dialect(),
                       !program.mainUnit().file->missingCopybooks.empty()});
  }
  if (!isRehearsal) return members;
  for (const program::UnitId id : bench.plan.callees) {
    members.push_back(
        {fmt::format("CQCALL{}", id.index), copyOf(bench, id), program.units[id].dialect});
  }
  for (const char* name : {"CEE3ABD", "CEE3AB2"}) {
    members.push_back({name, filled("abend.cbl", {{"name", name}}), plain});
  }
  members.push_back({launcherName, filled("launcher.cbl", {}), plain});
  return members;
}

}  // namespace cobeq::harness::zos

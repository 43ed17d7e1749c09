// What of a fixture's answer the driver cannot see.

#include <algorithm>

#include "cobeq/target/compare.hpp"
#include "zos/cases.hpp"

namespace cobeq::harness::zos {

std::vector<BlindSpot> blindSpotsOf(const Bench& bench, const Case& one) {
  std::vector<BlindSpot> spots;
  const formats::List& lines = memberAs<formats::List>(one.expect, "$display");
  if (!bench.plan.whyNoDisplay.empty()) {
    spots.push_back(
        {"$display", "displayed lines are not compared, since " + bench.plan.whyNoDisplay});
  } else if (!std::ranges::all_of(lines, [](const formats::Value& line) {
               return line.as<std::string>() != nullptr;
             })) {
    spots.push_back({"$display", "displayed lines are not compared, since one is not text"});
  }
  // A fixture that makes a request for them is not in the kit.
  for (const analysis::Table& table : bench.decision.ports->tables)
    spots.push_back({table.record.isFile ? "$files." + table.record.name : "$tables"});
  if (!bench.decision.ports->tables.empty() && bench.plan.dataSets.empty())
    spots.push_back({"$files"});
  const bool abends = formats::find(one.expect, "$abend") != nullptr;
  for (const DataSet& dataSet : bench.plan.dataSets) {
    const std::string& name = bench.program.files[dataSet.file].name;
    const std::string key = "$written." + name;
    const bool isWritten = !target::recordsOf(one.expect, "$written", name).empty();
    if (dataSet.isPrinted) {
      spots.push_back({key, name + " is not compared, since it has carriage control", isWritten});
    } else if (!bench.decision.ports->files[dataSet.file].isUpdated) {
      continue;
    } else if (abends) {
      spots.push_back({key, isWritten ? name + " is not compared after an abend" : ""});
    } else {
      spots.push_back(
          {key, isWritten ? name + " is compared by its final records, not by each change" : ""});
    }
  }
  for (const auto& [key, value] : one.expect) {
    if (!one.stopsRun || key.starts_with('$')) continue;
    spots.push_back({key, "the program's storage is gone after STOP RUN", true});
  }
  return spots;
}

}  // namespace cobeq::harness::zos

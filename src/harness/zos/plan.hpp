// What a kit's driver is made for: the storage that it fills and watches, and the files it stages.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "staging/areas.hpp"

namespace cobeq::harness::zos {

/// Storage comes back in blocks of this size, and each area starts at one.
inline constexpr uint32_t blockSize = 64;

struct RecordKey {
  uint32_t offset = 0;
  uint32_t size = 0;
  bool allowsDuplicates = false;
};

struct DataSet {
  program::FileId file;
  std::string ddname;
  program::Organization organization = program::Organization::Sequential;
  uint32_t shortest = 0;
  uint32_t longest = 0;
  bool isVarying = false;
  bool isPrinted = false;  ///< It has carriage control, so it goes to the spool and stays there.
  bool isGathered = false;
  std::vector<RecordKey> keys;

  bool isVsam() const { return organization != program::Organization::Sequential; }
};

struct Plan {
  std::string refusal;  ///< Why no driver can call the decision.
  uint32_t imageSize = blockSize;
  std::vector<DataSet> dataSets;
  std::map<program::FileId, std::string> refusedFiles;  ///< With the reason.
  std::string called;
  std::vector<program::UnitId> callees;  ///< Those that are not nested.
  bool isolates = false;  ///< CANCEL leaves EXTERNAL storage, so each fixture needs a step.
  bool sorts = false;
  std::string whyNoDisplay;  ///< Why displayed lines do not reach the log as they are.
  std::string id;            ///< Of all that gives the results' numbers their meaning.
};

/// The name of the program that is a paragraph's source with an entry added.
inline constexpr const char* copyName = "CQTARGET";

Areas reachableAreas(const analysis::Decision& decision);
Plan planOf(const analysis::Decision& decision, const Areas& areas);

/// The ddname by which COBOL finds the path of alternate key `number`, from 1.
std::string pathName(const DataSet& dataSet, size_t number);

}  // namespace cobeq::harness::zos

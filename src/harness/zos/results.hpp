// What the driver recorded of each fixture.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "zos/cases.hpp"

namespace cobeq::harness::zos {

struct Block {
  storage::Bytes before;
  storage::Bytes after;
};

/// Text is in UTF-8.
struct Witness {
  std::string id;  ///< As far as a card can spell it.
  std::string hash;
  std::string fault;  ///< Why the driver could not run it, or see its end.
  bool isFromMainframe = false;
  std::string started;  ///< As FUNCTION CURRENT-DATE gives it.
  std::string ended;
  std::optional<int64_t> returnCode;  ///< Nothing if the call did not return.
  std::vector<std::string> notes;    ///< Then, how its step ended: `ABEND`, `S0C7`, `STOP`, `RC=4`.
  std::map<uint32_t, Block> blocks;  ///< From 0.
  std::map<uint32_t, std::vector<analysis::Buffer>> files;  ///< By their place in the plan.
  std::optional<std::vector<std::string>> log;              ///< Nothing if it lacks the fixture.
};

/// In the order of the run. Throws an InputError if the results are not of this source and driver,
/// or a record is out of place.
std::vector<Witness> witnessesOf(const Bench& bench, const Results& results);

}  // namespace cobeq::harness::zos

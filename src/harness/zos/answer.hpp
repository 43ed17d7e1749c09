// From what the driver and its job recorded to an answer, with what they have not shown.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "judging/judge.hpp"
#include "zos/results.hpp"

namespace cobeq::harness::zos {

struct PartialAnswer : Answer {
  std::set<std::string> unseen;      ///< Keys of `expect` that the run has not shown.
  std::vector<std::string> caveats;  ///< Why not.
  std::string doubt;                 ///< Why the run cannot pass the fixture.
};

/// Records and lines are keyed and split as in `like`.
PartialAnswer partialAnswerOf(const Bench& bench, const Judge& judge, const Case& one,
                              const Witness& witness, const formats::Object& like);

/// The code of the abend that ended the witness's step: empty if none did, and `?` if neither the
/// job nor a message names it.
std::string abendOf(const Witness& witness);

/// Why the step's end is the doing of the site and not of the program; else empty.
std::string siteFaultOf(const Witness& witness);

}  // namespace cobeq::harness::zos

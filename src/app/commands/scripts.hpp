// The model, as the harness's source of what a decision's tables answer.
#pragma once

#include "cobeq/harness/gnucobol.hpp"
#include "cobeq/project/suites.hpp"

namespace cobeq::commands {

/// The decision outlives it.
harness::gnucobol::ScriptSource scriptsOf(const analysis::Decision& decision);

/// Likewise for another version of the suite's source. No `expect` has ENQ and DEQ, since a service
/// has its own locks. So it refuses a run that locks less than the suite's source, or frees less.
harness::gnucobol::ScriptSource scriptsOfVersion(const project::LoadedSuite& stored,
                                                 const analysis::Decision& version,
                                                 std::vector<std::string>& notes);

}  // namespace cobeq::commands

// Which bytes a decision reads before it writes them, and which it writes.
#pragma once

#include "flow/footprints.hpp"

namespace cobeq::analysis {

struct DataFlow {
  Set exposed = 0;  ///< Read on some path that has not surely written them.
  Set read = 0;
  Set written = 0;
  Set alwaysWritten = 0;    ///< On every path that ends without an abend.
  Set readElsewhere = 0;    ///< By an instruction that the decision cannot reach.
  Set writtenAnywhere = 0;  ///< By any instruction.
};

DataFlow dataFlowOf(Footprints& footprints);

}  // namespace cobeq::analysis

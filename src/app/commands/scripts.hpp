// The model, as the harness's source of what a decision's tables answer.
#pragma once

#include "cobeq/harness/gnucobol.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::commands {

/// The decision outlives it.
inline harness::gnucobol::ScriptSource scriptsOf(const analysis::Decision& decision) {
  return [model = std::make_shared<machine::Machine>(decision)](const formats::Object& given) {
    return machine::scriptOf(*model, given);
  };
}

}  // namespace cobeq::commands

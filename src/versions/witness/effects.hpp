// Compares what two runs have written, stored, displayed and sent.
#pragma once

#include "cobeq/machine/machine.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/versions/pairs.hpp"

namespace cobeq::versions {

/// Both runs have an answer. The same bytes under other names are no difference.
std::vector<formats::Difference> differencesOfEffects(const Both<const machine::Machine*>& machines,
                                                      const formats::Object& given,
                                                      const target::FieldKinds& kinds);

}  // namespace cobeq::versions

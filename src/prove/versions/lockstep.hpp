// Whether two versions are one program under other names and in another order.
#pragma once

#include "cobeq/analysis/decision.hpp"

namespace cobeq::prove::versions {

/// Each instruction that can run has its like in the other version, on storage that is laid out and
/// set alike. So they do the same on any input, whatever their instructions mean.
bool goInStep(const analysis::Decision& older, const analysis::Decision& newer);

}  // namespace cobeq::prove::versions

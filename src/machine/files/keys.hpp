// Comparing the keys of records, byte by byte, with terms that keep a number whole.
#pragma once

#include <optional>

#include "ops/operand.hpp"

namespace cobeq::machine {

/// Both have one size.
Tracked isSameKey(Run& run, Extent a, Extent b);
Tracked isLowerKey(Run& run, Extent a, Extent b);

/// The units of a valid fixed-point number, read without a hazard or an assumption.
std::optional<Tracked> unitsAt(Run& run, const Ref& ref);

}  // namespace cobeq::machine

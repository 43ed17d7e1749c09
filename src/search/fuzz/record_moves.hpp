// Changes to a job's files that put records in each other's way, as a real night does.
#pragma once

#include "cases/changer.hpp"

namespace cobeq::search {

/// Repeats every record that has one key, under the next key. So there is a second account like the
/// first, which shows what a job carries over from one to the next.
std::optional<Case> withTwinKey(CaseRunner& runner, Dice& dice, const Case& input);

/// Puts a copy of a record before it, with one cell changed. The copy is often rejected, which
/// shows what a job keeps of a rejected record.
std::optional<Case> withSpoiltCopy(CaseRunner& runner, Changer& changer, const Case& input);

}  // namespace cobeq::search

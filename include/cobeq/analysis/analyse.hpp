// From a program and an entry point to a Decision.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/configuration.hpp"

namespace cobeq::analysis {

namespace limits {
/// A table that would give more keys than this gets one key for all of its bytes.
inline constexpr uint32_t keysOfTable = 10'000;
/// Code is analysed once for each performed range that can reach it. Past this many instructions so
/// counted, and ten times the program's own, it is analysed once for all.
inline constexpr uint32_t flowNodes = 500'000;
/// The early exits of a performed range are copied into the path conditions behind each PERFORM of
/// it, up to this many in all, and ten for each instruction.
inline constexpr uint32_t copiedGuards = 200'000;
}  // namespace limits

/// The two names of `FIRST THRU LAST` in upper case; without THRU, the one name twice.
std::pair<std::string, std::string> splitRange(std::string_view text);

/// Takes `name`, `entry`, `paragraph`, `aliases`, `inputs` and `outputs` from `wanted`; with none
/// of them, the decision is the whole program. It adds the formats that its fields need to
/// `program`. Throws an InputError for a name that the program does not have, and if a missing
/// copybook leaves the decision nothing to do.
Decision analyse(program::Program program, const formats::DecisionConfiguration& wanted,
                 Diagnostics& warnings);

/// The same decision, with the same rule ids and keys, in `program`: the same source built for
/// another dialect.
Decision otherDialectOf(const Decision& decision, program::Program program);

}  // namespace cobeq::analysis

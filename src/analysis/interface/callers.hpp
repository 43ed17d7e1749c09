// What the way in which a program is called adds to its interface: a COMMAREA with its length,
// areas that are only handed on, and state that outlives a call.
#pragma once

#include <optional>
#include <vector>

#include "interface/layout.hpp"
#include "ports/wiring.hpp"

namespace cobeq::analysis {

/// Of a CICS program: sets the interface's `commarea`, and gives the place of EIBCALEN, which it
/// makes an input if the COMMAREA is used.
std::optional<ByteRange> findCommarea(Survey& survey, LayoutRequest& request, Interface& interface);

/// Long text that the program only hands on to others is no input or output, and of that in a
/// COMMAREA only the part that the program touches is.
void dropPadding(Survey& survey, const Usage& usage, program::RegionId commarea,
                 std::vector<LaidField>& fields);

std::vector<ByteRange> stateOf(const Decision& decision, Survey& survey);

/// It can make a request that `$calls` lists.
bool makesCalls(const Survey& survey);

}  // namespace cobeq::analysis

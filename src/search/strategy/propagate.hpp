// A fault often changes a value that the run never reads again, such as a total that only a trailer
// is checked against. Carrying leads the run on to an instruction that does read it.
#pragma once

#include <optional>

#include "execute/runner.hpp"

namespace cobeq::search {

/// `start` meets the goal, and so does the result. Each `variant` tries another reader.
std::optional<Input> carried(Runner& runner, GoalId goal, const Input& start, uint32_t variant);

}  // namespace cobeq::search

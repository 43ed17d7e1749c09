// Fixtures that give an output a value, and show that the program leaves it as it came.
#pragma once

#include "emit/selection.hpp"

namespace cobeq::search {

/// Adds copies of some of `choices`, in which each such output has a value.
void addKeptOutputs(const Context& context, Crew& crew, std::vector<Choice>& choices);

}  // namespace cobeq::search

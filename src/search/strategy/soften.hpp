// Takes out of an input the overflow, invalid value or failure that its path does not need.
#pragma once

#include "strategy/scout.hpp"

namespace cobeq::search {

/// An input of a milder class that visits about as much, if a few plain values give one.
std::optional<Input> softened(Runner& runner, Input input);

}  // namespace cobeq::search

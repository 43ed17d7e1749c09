// The reasons of a comparison, in words.
#pragma once

#include "cobeq/prove/versions.hpp"
#include "harmless.hpp"

namespace cobeq::versions {

std::string wordsOf(const Pair& pair, const prove::Obstacle& obstacle);
/// Empty for a change that is not proved harmless.
std::string wordsOf(Harmless harmless);

}  // namespace cobeq::versions

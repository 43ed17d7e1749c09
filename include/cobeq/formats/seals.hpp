// The hashes by which one of the room's files is tied to its content, or to another.
#pragma once

#include <string>

#include "cobeq/formats/evidence.hpp"

namespace cobeq::formats {

/// The same whatever the order of keys.
std::string shortHashOf(Value value);
/// Of the source, the normalisations and paths, and each binding fixture's `given` and `expect`.
std::string hashOfFixtures(const Suite& suite);
std::string sealOf(const Evidence& evidence);

}  // namespace cobeq::formats

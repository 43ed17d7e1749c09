// Hides the values of the configuration's sensitive fields.
#pragma once

#include "cobeq/replay/secrecy.hpp"
#include "cobeq/versions/comparison.hpp"

namespace cobeq::versions {

/// Of both versions' decisions. Throws an InputError for a sensitive field that neither has.
replay::Secrecy secrecyOf(const Pair& pair);

void mask(const replay::Secrecy& secrecy, Witness& witness);

}  // namespace cobeq::versions

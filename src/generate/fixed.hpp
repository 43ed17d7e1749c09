// A `given` as bytes, which a machine can be loaded with again and again.
#pragma once

#include <memory>
#include <vector>

#include "cobeq/decision/staging.hpp"
#include "cobeq/machine/machine.hpp"

namespace cobeq::generate {

struct Fixed {
  std::vector<decision::Assignment> start;  ///< With the clock.
  std::shared_ptr<const decision::Staged> staged;
};

/// Null if the machine refuses `given`. Else it is left loaded.
std::shared_ptr<const Fixed> fixedOf(machine::Machine& machine, const suite::Object& given);
void loadFixed(machine::Machine& machine, const Fixed& fixed);

}  // namespace cobeq::generate

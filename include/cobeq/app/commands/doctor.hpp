// `cobeq doctor`: tries what cobeq needs of this computer, and says what is missing.
#pragma once

#include "cobeq/app/commands/outcome.hpp"

namespace cobeq::commands {

/// `Differs` if something is missing that `generate`, `confirm` or `report` needs.
Outcome doctor();

}  // namespace cobeq::commands

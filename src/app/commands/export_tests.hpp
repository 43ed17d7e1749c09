// `cobeq export --to junit`, `pytest` and `jest`.
#pragma once

#include "cobeq/app/commands/suites.hpp"

namespace cobeq::commands {

Outcome exportTests(const ExportOptions& options, const Console& console);

}  // namespace cobeq::commands

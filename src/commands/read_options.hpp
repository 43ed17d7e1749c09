// From the configuration's words to the reader's options.
#pragma once

#include "cobeq/source/options.hpp"
#include "cobeq/suite/configuration.hpp"

namespace cobeq::commands {

/// Throws an InputError for an unknown encoding or format.
source::ReadOptions readOptionsOf(const suite::Settings& settings);

}  // namespace cobeq::commands

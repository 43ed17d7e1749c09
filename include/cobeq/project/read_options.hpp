// From the configuration's words to the reader's options.
#pragma once

#include "cobeq/formats/configuration.hpp"
#include "cobeq/front/source/options.hpp"

namespace cobeq::project {

/// Throws an InputError for an unknown encoding or format.
source::ReadOptions readOptionsOf(const formats::Settings& settings);

}  // namespace cobeq::project

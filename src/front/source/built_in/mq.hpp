// Our own declarations of MQ's constants and structures, with the values that they have on z/OS.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cobeq::source {

/// CMQV, or a structure such as CMQMDV, which has its first values, or CMQMDL, which has none.
std::optional<std::string> mqCopybook(std::string_view name);

}  // namespace cobeq::source

// Our own COBOL for Language Environment's date services, which stands in for them when called.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cobeq::source {

/// One whole program, such as CEEDAYS, without COPY statements. Its first line makes it
/// free-format. It has DISPLAY and STOP RUN only where a case is not modelled, which the DISPLAY
/// names.
std::optional<std::string> builtInProgram(std::string_view name);

}  // namespace cobeq::source

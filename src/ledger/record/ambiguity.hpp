#pragma once

#include <string>
#include <string_view>

#include "cobeq/front/program/reference.hpp"

namespace cobeq::ledger {

/// No condition reaches over `word`, which is in upper case.
bool partsConditions(std::string_view word);

/// Refuses a condition that a reader of English and a COBOL compiler would understand differently.
void refuseAmbiguity(const program::Program& program, std::string_view cobol,
                     const std::string& option);

}  // namespace cobeq::ledger

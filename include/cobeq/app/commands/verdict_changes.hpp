// What a ledger entry would do to the report.
#pragma once

#include "cobeq/ledger/record_entry.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::commands {

/// Fills in `effect.verdicts`, from the evidence of `before`. It uses up `effect.after`.
void addVerdictChanges(const report::Assessment& before, ledger::Effect& effect);

}  // namespace cobeq::commands

// What the page shows, as the JSON that page/types.d.ts describes.
#pragma once

#include "cobeq/ledger/record_entry.hpp"
#include "cobeq/ledger/what_if.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::review {

formats::Object viewOfDecision(const report::Assessment& assessment);
formats::Object viewOfRule(const report::Assessment& assessment, size_t rule);
formats::Object viewOfWhatIf(const report::Assessment& assessment, const ledger::WhatIf& result);
formats::Object viewOfEffect(const report::Assessment& assessment, const ledger::Effect& effect);

}  // namespace cobeq::review

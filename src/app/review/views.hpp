// What the page shows, as the JSON that page/types.d.ts describes.
#pragma once

#include "cobeq/app/commands/record_entry.hpp"
#include "cobeq/app/commands/what_if.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::review {

formats::Object viewOfDecision(const report::Assessment& assessment);
formats::Object viewOfRule(const report::Assessment& assessment, size_t rule);
formats::Object viewOfWhatIf(const report::Assessment& assessment, const commands::WhatIf& result);
formats::Object viewOfEffect(const report::Assessment& assessment, const commands::Effect& effect);

}  // namespace cobeq::review

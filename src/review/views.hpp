// What the page shows, as the JSON that page/types.d.ts describes.
#pragma once

#include "cobeq/commands/decide.hpp"
#include "cobeq/commands/explain.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::review {

suite::Object viewOfDecision(const report::Assessment& assessment);
suite::Object viewOfRule(const report::Assessment& assessment, size_t rule);
suite::Object viewOfWhatIf(const report::Assessment& assessment, const commands::WhatIf& result);
suite::Object viewOfEffect(const report::Assessment& assessment, const commands::Effect& effect);

}  // namespace cobeq::review

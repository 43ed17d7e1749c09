// Fixtures and their results, as the JSON that page/types.d.ts describes.
#pragma once

#include "cobeq/formats/members.hpp"
#include "cobeq/report/sentences.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::review {

formats::Members membersOfFixture(const report::Glossary& glossary,
                                  const formats::Fixture& fixture);

/// Adds the rule's `fixtures`, `tables` and `retired`.
void addFixturesOfRule(const report::Assessment& assessment, const report::Glossary& glossary,
                       size_t rule, formats::Members& members);

/// The fixtures that failed anywhere, by their causes, the worst first.
formats::Object viewOfFailures(const report::Assessment& assessment);

}  // namespace cobeq::review

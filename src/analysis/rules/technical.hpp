// Tells the rules that only handle a status code from those of the business.
#pragma once

#include "ports/wiring.hpp"

namespace cobeq::analysis {

/// Sets each rule's `isTechnical`. `decision` has its ports. A rule in doubt is not technical.
void markTechnicalRules(Decision& decision, Survey& survey);

}  // namespace cobeq::analysis

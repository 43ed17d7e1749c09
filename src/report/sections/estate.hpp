// The estate's section of the report, in each format.
#pragma once

#include <span>

#include "cobeq/report/estate.hpp"
#include "sections/chapter.hpp"

namespace cobeq::report {

/// Adds nothing if there is one decision, and none is left out.
void addEstate(Document& document, std::span<const Assessment> decisions,
               std::span<const Chapter> chapters, std::span<const LeftOut> leftOut);
/// Likewise empty.
formats::Object estateMembers(std::span<const Assessment> decisions,
                              std::span<const LeftOut> leftOut);

}  // namespace cobeq::report

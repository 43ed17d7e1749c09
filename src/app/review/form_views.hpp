// What the forms for an amendment and a what-if start from, and what they take.
#pragma once

#include "reading.hpp"

namespace cobeq::review {

/// The parts of the rule that can be amended, each with its thresholds and amounts.
formats::Object viewOfAmendable(const Reading& reading, const std::string& rule);

/// The inputs of an ordinary fixture, of the rule if it has one; records that can be added; and
/// the columns that may be null. Empty if the suite has no fixture.
formats::Object viewOfWhatIfStart(const report::Assessment& assessment, size_t rule);

/// With `4000.00` for each `$4,000.00` in a field that holds a number.
formats::Object withPlainAmounts(const formats::Suite& suite, formats::Object given);

}  // namespace cobeq::review

// The sections that concern all decisions together. They are made from summaries alone.
#pragma once

#include <span>
#include <string>

#include "sections/chapter.hpp"

namespace cobeq::report {

inline constexpr size_t mostOnFirstPage = 3;

/// Where the decision's own part starts.
std::string anchorOfPart(const Summary& summary);
/// A text of the summary, with links to where the decision's part is.
Text relinked(Text text, const Summary& summary);

void addFirstPage(Document& document, const Overview& overview, const Imprint& imprint);
/// Adds nothing if there is one decision, and none is left out.
void addEstate(Document& document, const Overview& overview);
/// The same for the JSON.
formats::Object estateMembers(const Overview& overview);
void addGuide(Document& document, const Overview& overview);

/// How many fixtures each class has, and how many of them the new system passed if it `hasRun`.
Text classesInWords(const FixtureTotals& totals, bool hasRun);

/// How many were compared with which build, or that none were.
Text freshInputsInWords(std::span<const Share> shares);

/// What the parallel runs come to. Empty if there are none.
Text trafficInWords(std::span<const Share> shares);

}  // namespace cobeq::report

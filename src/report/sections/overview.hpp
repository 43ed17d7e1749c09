// The sections that concern all decisions together. They are made from summaries alone.
#pragma once

#include <span>
#include <string>

#include "sections/chapter.hpp"

namespace cobeq::report {

/// Of each list. The appendix has the others.
inline constexpr size_t mostBeforeAppendix = 20;

inline constexpr const char* anchorOfFirstPage = "first-page";
inline constexpr const char* anchorOfContents = "contents";
inline constexpr const char* anchorOfPrograms = "programs";

/// A path as a relative URL.
std::string addressOf(std::string_view path);
std::string titleOfPart(const std::string& decision);
/// Where the decision's own part starts.
std::string anchorOfPart(const Summary& summary);
/// The decision's name, which leads there.
Text nameWithLink(const Summary& summary);
/// A text of the summary, with links to where the decision's part is.
Text relinked(Text text, const Summary& summary);
/// The one decision's name, or how many there are.
std::string subjectOf(std::span<const Share> shares);
/// The first few that differ, then how many others there are.
Text fewAsCode(const std::vector<std::string>& all);
Text buildsOf(std::span<const Share> shares);

/// What does not fit on one sheet goes to `rest`.
void addFirstPage(Document& first, Document& rest, const Overview& overview,
                  const Imprint& imprint);
/// A row for each way in which the tests fall short: first the commonest of each kind.
Table omissionsOf(const Overview& overview);
/// How many normalisations, assumptions and stubs there are.
std::string termsOfComparison(std::span<const Share> shares);
/// How much was tested.
void addExtent(Document& document, const Overview& overview);
void addSignatures(Document& document, const Overview& overview);
/// Puts them before all else in the document.
void addContents(Document& document, const Overview& overview);
/// The program, the build and the date.
Text headOfSheets(std::span<const Share> shares, const Imprint& imprint);
/// Links for a reader who is in the part of this decision, or else before the appendix.
Text waysFrom(const Overview& overview, const Summary* decision = nullptr);
Text wayToWhole(const Overview& overview);

/// Adds nothing if there is one decision, and none is left out.
void addEstate(Document& document, const Overview& overview);
/// What speaks against a decision, in a few words. Empty if nothing does.
std::string troubleOf(const Share& share);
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

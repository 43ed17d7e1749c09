// What `init` can suggest about one decision. All of it is a guess from names and control flow.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/configuration.hpp"

namespace cobeq::project {

/// A COBOL reference, and what is suggested for it.
using FieldSuggestions = std::vector<std::pair<std::string, std::string>>;

/// A COBOL name in lowerCamel case. It is added to `taken`, behind `owner`.
std::string uniqueCamelName(std::string_view name, const std::string& owner,
                            std::set<std::string>& taken);

/// Empty unless the name says that it is a date, and a format fits the item.
std::string dateFormatOf(const std::string& name, const storage::Format& format);

/// Unique names in lowerCamel case for the inputs and outputs.
FieldSuggestions suggestAliases(const analysis::Decision& decision);

/// The inputs that are named as dates, each with a format that fits it.
FieldSuggestions suggestDates(const analysis::Decision& decision);

/// The dates, flags and codes among the fields and in records, and then defaults, whose `place` has
/// "outputs" or "inputs" as its text. They can all be taken together, and with the aliases.
std::vector<formats::WantedNormalisation> suggestMappings(const analysis::Decision& decision);

struct CandidateParagraph {
  std::string range;  ///< `NAME` or `FIRST THRU LAST`.
  size_t rules = 0;
};

/// Performed ranges that have several rules and make no request, those with most rules first.
std::vector<CandidateParagraph> suggestParagraphs(const analysis::Decision& decision);

}  // namespace cobeq::project

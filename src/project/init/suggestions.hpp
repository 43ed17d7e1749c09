// What `init` can suggest about one decision. All of it is a guess from names and control flow.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::project {

/// A COBOL reference, and what is suggested for it.
using FieldSuggestions = std::vector<std::pair<std::string, std::string>>;

/// Unique names in lowerCamel case for the inputs and outputs.
FieldSuggestions suggestAliases(const analysis::Decision& decision);

/// The inputs that are named as dates, each with a format that fits it.
FieldSuggestions suggestDates(const analysis::Decision& decision);

struct CandidateParagraph {
  std::string range;  ///< `NAME` or `FIRST THRU LAST`.
  size_t rules = 0;
};

/// Performed ranges that have several rules and make no request, those with most rules first.
std::vector<CandidateParagraph> suggestParagraphs(const analysis::Decision& decision);

}  // namespace cobeq::project

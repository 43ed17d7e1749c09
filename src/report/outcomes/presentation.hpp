// A reading as blocks of the report.
#pragma once

#include <functional>

#include "cobeq/report/outcomes.hpp"
#include "render/document.hpp"

namespace cobeq::report {

struct OutcomeLayout {
  std::string anchor;  ///< Starts each anchor.
  std::function<Text(const std::vector<std::string>&)> rules;
  size_t mostValueRows = SIZE_MAX;
};

void addOutcomeTables(Document& document, const Outcomes& reading, const OutcomeLayout& layout);

}  // namespace cobeq::report

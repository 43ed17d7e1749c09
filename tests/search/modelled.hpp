// A small program whose inputs can be made into cases and run.
#pragma once

#include <stdexcept>

#include "cases/case_runner.hpp"
#include "random_calls.hpp"

namespace cobeq::search {

struct Modelled {
  /// In free format, under IBM's dialect.
  explicit Modelled(const std::string& text) : decision(decisionOf(text, 1)) {}

  Case caseOf(const std::string& json) {
    const formats::Value given = formats::parseJson(json, "given");
    std::optional<Case> made = runner.caseOf(*given.as<formats::Object>());
    if (!made) throw std::invalid_argument("no case for " + json);
    return *std::move(made);
  }

  const Cell& cellOf(const Case& input, const std::string& key) const {
    std::string keys;
    for (const Cell& cell : input.cells()) {
      if (keyOf(decision, cell) == key) return cell;
      keys += " " + keyOf(decision, cell);
    }
    throw std::invalid_argument("no cell " + key + " among" + keys);
  }

  analysis::Decision decision;
  formats::Suite suite;
  formats::DecisionConfiguration configuration;
  LiveModel model{suite, configuration, decision};
  CaseRunner runner{model};
};

}  // namespace cobeq::search

// What a replay and a reconciliation both need.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/parallel_run.hpp"
#include "cobeq/replay/files.hpp"

namespace cobeq::replay {

/// A suite's decision, as the source has it and as its reviewers want it.
struct Model {
  const formats::Suite& suite;
  const formats::DecisionConfiguration& configuration;
  const analysis::Decision& legacy;
  const analysis::Decision* amended = nullptr;
  /// For each amendment, by its entry, the rules that it can make fire or do otherwise.
  std::map<uint32_t, std::set<std::string>> reach;
  std::set<std::string> excluded;
  /// Leaves out the inputs that only an amendment reads.
  std::function<formats::Object(const formats::Object&)> legacyInputs;

  const analysis::Decision& decided() const { return amended != nullptr ? *amended : legacy; }
};

struct Handling {
  NameMap names;
  std::vector<std::string> sensitive;  ///< Besides the configuration's.
  std::string dateField;       ///< `FIELD` or `FIELD=FORMAT`: the business date of each record.
  std::string asOf;            ///< Or that of all records, as YYYY-MM-DD.
  bool allowsMissing = false;  ///< An input needs no column.
  bool allowsInvalid = false;  ///< Bytes that are no number go to the model as they are.
  std::filesystem::path list;  ///< Gets every difference, as JSON Lines.
  size_t threads = 1;
  std::function<void(const Diagnostic&)> diagnose = [](const Diagnostic&) {};
  std::function<void(std::string_view)> progress = [](std::string_view) {};
};

}  // namespace cobeq::replay

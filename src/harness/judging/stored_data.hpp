// Holds a program's requests for stored data to the script that has answered them.
#pragma once

#include "staging/trial.hpp"

namespace cobeq::harness {

/// The replies of a script are right only for the requests that it was made for.
class ScriptCheck {
 public:
  explicit ScriptCheck(const Setting& setting);

  /// The first request that is not the script's, in words; else empty.
  std::string partingOf(const analysis::Script& script,
                        const std::vector<analysis::Sent>& calls) const;

 private:
  analysis::Decision decision_;  ///< Its `$calls` has just the requests for stored data.
};

/// Of another version: a table or CICS file that it cannot change ends as it has begun, and one
/// that the suite's version cannot change must do so too.
void addUnchanged(const Setting& setting, const Trial& trial, formats::Object& values,
                  const formats::Object& like);

}  // namespace cobeq::harness

// Finding the fields that the configuration names among a suite's, and gathering each mistake.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {

using Fields = std::vector<const FieldRecord*>;
/// `&FieldRecord::isInput` or `&FieldRecord::isOutput`; null for both.
using FieldSide = bool FieldRecord::*;

std::string_view withoutSubscripts(std::string_view key);
/// In upper case and without spaces.
std::string squeezed(std::string_view name);
/// A name without subscripts stands for every occurrence.
bool standsFor(std::string_view name, std::string_view key);

class FieldFinder {
 public:
  FieldFinder(const DecisionConfiguration& configuration, const Suite& suite)
      : configuration_(configuration), suite_(suite) {}

  /// By key, by COBOL reference, or by an alias that is newer than the suite.
  Fields among(const std::vector<FieldRecord>& fields, const std::string& name,
               FieldSide side) const;
  /// Among the suite's fields, or else the members of its records and calls, which may be named
  /// without their file or request. It is a mistake if there is none.
  Fields anywhere(const Placed& name, FieldSide side);
  std::vector<std::string> keysOf(FieldSide side) const;
  /// What `[decision.dates]` has for the field. It is a mistake of `name` if that is nothing.
  std::string dateFormatOf(const Placed& name, const FieldRecord& field);

  void fail(const Placed& where, std::string message, std::string advice);
  void failToFind(const Placed& name, std::string_view what, const std::vector<std::string>& known);
  void throwAnyErrors();

 private:
  const DecisionConfiguration& configuration_;
  const Suite& suite_;
  Diagnostics errors_;
};

}  // namespace cobeq::formats

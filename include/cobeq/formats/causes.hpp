// The ways in which a target differs, each with one input that shows it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {

struct Difference {
  std::string key;  ///< With the way into a `$` key, as in `$display[2]`.
  std::optional<Value> expected;
  std::optional<Value> actual;  ///< Nothing if the answer lacks it.
  std::string note;             ///< What the two values do not say by themselves.

  bool operator==(const Difference&) const = default;
};

/// A test of the COBOL, and the way that it went.
struct DecidingTest {
  std::string file;
  uint32_t line = 0;
  std::string text;
  bool holds = false;

  bool operator==(const DecidingTest&) const = default;
};

struct Cause {
  std::string id;  ///< `C1` of a run or replay, `F1` of fuzzing.
  /// Experiments with the target have found it. Else it only groups failures that look alike.
  bool isTested = false;
  uint64_t count = 0;  ///< The failures that it explains. Each counts for one cause.
  std::vector<std::string> outputs;
  std::vector<std::string> when;
  uint64_t tried = 0;     ///< The inputs that were seen to meet `when`,
  uint64_t differed = 0;  ///< and those of them that differed so.
  std::string largest;    ///< The greatest difference in an amount, without its sign.
  std::string largestOutput;

  FixtureClass fixtureClass = FixtureClass::Ordinary;  ///< This and the rest are of `given`.
  std::string classReason;
  Object given;
  Object after;       ///< The request before it, if it differs only after that one.
  Object matters;     ///< The values of `given` that could not be made plain.
  Object passesWith;  ///< With any one of these in `given`, the target agrees.
  Object expect;
  std::vector<Difference> differences;
  std::string fault;  ///< Why there was no answer.
  std::vector<DecidingTest> tests;
  std::vector<Provenance> provenance;
  std::vector<std::string> fires;
  std::string hint;
  std::vector<std::string> restsOn;  ///< Working rules, and ways in which the platforms differ.
  std::string check;                 ///< What GnuCOBOL made of such an input.

  std::vector<std::string> rules;     ///< Those in which it lies.
  std::vector<std::string> fixtures;  ///< The failed ones that it explains.

  bool operator==(const Cause&) const = default;
};

Value toValue(const std::vector<Difference>& differences);
Value toValue(const std::vector<Cause>& causes);

}  // namespace cobeq::formats

// A fixture in GnuCOBOL's terms: what to put in, and what GnuCOBOL must answer.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/formats/suite.hpp"
#include "gnucobol/exchange.hpp"

namespace cobeq::harness::gnucobol {

/// The suite's keys, as fields of the decision under `gnucobol`.
class Keys {
 public:
  Keys(const formats::Suite& suite, const analysis::Decision& decision);

  /// A key of the suite, or a reference to any elementary item.
  std::optional<analysis::Field> find(const std::string& key) const;

 private:
  const program::Program& program_;
  std::map<std::string, const analysis::Field*, std::less<>> fields_;
  std::map<std::string, std::string, std::less<>> references_;
};

struct Trial {
  std::string fault;  ///< Why the fixture cannot be tried, which fails it.
  /// Why only a mainframe can confirm it, even if GnuCOBOL answers as it should.
  std::string reservation;
  Input input;
  /// Empty if GnuCOBOL has no known answer. Fields are in Latin-1.
  formats::Object expect;
  /// The code page of the `{"hex"}` lines in `$display`, if that is not Latin-1.
  const storage::CodePage* lineCodePage = nullptr;
  std::vector<std::string> unset;
  bool knowsUnsetMembers = true;  ///< `unset` also has those of records and calls.
  /// Absent if the fixture does not say.
  std::optional<std::vector<std::string>> fires;
  std::string rule;  ///< One that must fire, if `fires` is absent.

  bool isRunnable() const { return fault.empty() && !expect.empty(); }
};

/// What all the fixtures of a suite are tried on.
struct Setting {
  const analysis::Decision& decision;
  const Areas& areas;
  const Keys& keys;
  const storage::CodePage* codePage = nullptr;  ///< Of an `ibm` suite; null for a `gnucobol` one.
  bool isTarget = false;  ///< The decision is another version than the suite's.
};

Trial trialOf(const formats::Fixture& fixture, const Setting& setting);

/// The bytes of a `{"hex"}` value.
std::optional<storage::Bytes> bytesOf(const formats::Value& value);

/// A generated fixture lists none if its run ends before any rule fires.
inline bool listsItsRules(const formats::Fixture& fixture) {
  return !fixture.fires.empty() || !fixture.seal.empty();
}

}  // namespace cobeq::harness::gnucobol

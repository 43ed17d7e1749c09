// A fixture in GnuCOBOL's terms: what to put in, and what GnuCOBOL must answer.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/suite/suite.hpp"
#include "exchange.hpp"

namespace cobeq::legacy {

/// The suite's keys, as fields of the decision under `gnucobol`.
class Keys {
 public:
  Keys(const suite::Suite& suite, const decision::Decision& decision);

  /// A key of the suite, or a reference to any elementary item.
  std::optional<decision::Field> find(const std::string& key) const;

 private:
  const program::Program& program_;
  std::map<std::string, const decision::Field*, std::less<>> fields_;
};

struct Trial {
  std::string fault;  ///< Why the fixture cannot be tried, which fails it.
  /// Why only a mainframe can confirm it, even if GnuCOBOL answers as it should.
  std::string reservation;
  Input input;
  /// Empty if GnuCOBOL has no known answer. Fields are in Latin-1.
  suite::Object expect;
  /// The code page of the `{"hex"}` lines and records in `expect`, if that is not Latin-1.
  const storage::CodePage* recordCodePage = nullptr;
  std::vector<std::string> unset;
  std::vector<std::string> fires;  ///< Empty if the fixture does not say.
  std::string rule;                ///< One that must fire, if `fires` is empty.

  bool isRunnable() const { return fault.empty() && !expect.empty(); }
};

/// `codePage` is that of an `ibm` suite, and null for a `gnucobol` one.
Trial trialOf(const suite::Fixture& fixture, const decision::Decision& decision, const Keys& keys,
              const storage::CodePage* codePage);

/// The bytes of a `{"hex"}` value.
std::optional<storage::Bytes> bytesOf(const suite::Value& value);

}  // namespace cobeq::legacy

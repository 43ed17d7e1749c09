// A fixture in a driver's terms: the bytes to put in, and what the program must answer.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/suite.hpp"
#include "staging/areas.hpp"

namespace cobeq::harness {

/// What all the fixtures of a suite are tried on.
class Setting {
 public:
  /// Throws an InputError if the suite names an unknown code page.
  Setting(const formats::Suite& suite, const analysis::Decision& decision, Areas areas,
          bool isTarget = false);

  /// A key of the suite, or a reference to any elementary item.
  std::optional<analysis::Field> fieldOf(const std::string& key) const;
  /// The first field of `expect` that is in no area; else null.
  const std::string* unwatchedKey(const formats::Object& expect) const;

  const formats::Suite& suite;
  const analysis::Decision& decision;
  const program::Program& program;
  Areas areas;
  bool isTarget;  ///< The decision is another version than the suite's.
  /// The suite's code page, if the suite is for a mainframe and GnuCOBOL runs the program.
  std::optional<storage::CodePage> foreignPage;

 private:
  std::map<std::string, const analysis::Field*, std::less<>> fields_;
  std::map<std::string, std::string, std::less<>> references_;
};

struct Call {
  std::vector<analysis::Assignment> assignments;
  std::string clock;  ///< Like `2024-02-29T23:59:58.12`; empty for the real one.
  analysis::Staged staged;
};

inline constexpr const char* restsOnMainframe = "it rests on what only a mainframe can confirm";

struct Trial {
  std::string refusal;  ///< Why the fixture cannot be staged.
  /// Why only a mainframe can confirm it, even if GnuCOBOL answers as it should.
  std::string reservation;
  formats::Object given;  ///< With the decision's keys, and in its code page.
  /// Those of `$before`, then the one that is observed. That one has the files, which outlive a
  /// call.
  std::vector<Call> calls;
  /// In the decision's code page, but for `$display`. Empty if GnuCOBOL has no known answer.
  formats::Object expect;
  std::vector<std::string> unset;
  /// `expect` is the answer that the fixture keeps for GnuCOBOL, of which `unset` has only the
  /// fields, and not the members of records and calls.
  bool isKeptAnswer = false;
  /// If the decision has tables: what they answer. The calls have its replies.
  std::optional<analysis::Script> script;
  /// The `$tables` and `$files` of `given`, with those that another version never uses.
  formats::Object stored;
};

Trial trialOf(const formats::Fixture& fixture, const Setting& setting);

}  // namespace cobeq::harness

// A fixture in the driver's terms: the bytes to put in, or why it cannot be staged.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cobeq/decision/staging.hpp"
#include "cobeq/kit/kit.hpp"
#include "plan.hpp"

namespace cobeq::kit {

/// Bytes for a place in the image.
struct Patch {
  uint32_t place = 0;
  storage::Bytes bytes;
};

struct Case {
  const suite::Fixture* fixture = nullptr;
  std::string hash;
  std::string refusal;  ///< Why it cannot be staged.
  /// Why a rehearsal does not pass it, even if GnuCOBOL answers as it should.
  std::string reservation;
  suite::Object given;  ///< In the decision's code page, as `expect` is.
  suite::Object expect;
  std::vector<std::string> unset;
  std::vector<std::vector<Patch>> earlierCalls;  ///< The inputs of each of `$before`.
  std::vector<Patch> patches;
  Store<program::FileId, std::vector<decision::Buffer>> files;
  bool stopsRun = false;  ///< The driver's step ends with it, by STOP RUN.
};

/// A suite with all that is needed to stage and judge its fixtures.
struct Bench {
  explicit Bench(const Subject& subject);

  /// A key of the suite, or a reference to any elementary item.
  std::optional<decision::Field> fieldOf(const std::string& key) const;

  const Subject& subject;
  const decision::Decision& decision;
  const program::Program& program;
  const storage::CodePage& codePage;
  Plan plan;
  std::map<std::string, const decision::Field*> fields;
  std::vector<Patch> common;  ///< What every fixture starts from.
  std::vector<Case> cases;    ///< One for each of the suite's fixtures.
};

/// Whether a request of `$calls` is one for an abend, which is seen by its code.
bool isAbendCall(std::string_view name);
/// The member's text; empty if there is none.
std::string textAt(const suite::Object& values, std::string_view key);
/// The bytes of a `{"hex"}` value.
std::optional<storage::Bytes> rawBytesOf(const suite::Value& value);
/// The members of an object; none if it is no object or not there.
const suite::Object& membersAt(const suite::Object& values, std::string_view key);
const suite::List& entriesAt(const suite::Object& values, std::string_view key);
/// The return code that the job's step has if the program stops the run with this answer.
int stepCodeOf(const suite::Object& expect);

}  // namespace cobeq::kit

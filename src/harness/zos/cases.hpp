// A fixture in the driver's terms: the bytes to put in, or why it cannot be staged.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/harness/zos.hpp"
#include "zos/plan.hpp"

namespace cobeq::harness::zos {

/// Bytes for a place in the image.
struct Patch {
  uint32_t place = 0;
  storage::Bytes bytes;
};

struct Case {
  const formats::Fixture* fixture = nullptr;
  std::string hash;
  std::string refusal;  ///< Why it cannot be staged.
  /// Why a rehearsal does not pass it, even if GnuCOBOL answers as it should.
  std::string reservation;
  formats::Object given;  ///< In the decision's code page, as `expect` is.
  formats::Object expect;
  std::vector<std::string> unset;
  std::vector<std::vector<Patch>> earlierCalls;  ///< The inputs of each of `$before`.
  std::vector<Patch> patches;
  Store<program::FileId, std::vector<analysis::Buffer>> files;
  bool stopsRun = false;  ///< The driver's step ends with it, by STOP RUN.
};

/// A suite with all that is needed to stage and judge its fixtures.
struct Bench {
  explicit Bench(const Subject& subject);

  /// A key of the suite, or a reference to any elementary item.
  std::optional<analysis::Field> fieldOf(const std::string& key) const;

  const Subject& subject;
  const analysis::Decision& decision;
  const program::Program& program;
  const storage::CodePage& codePage;
  Plan plan;
  std::map<std::string, const analysis::Field*> fields;
  std::vector<Patch> common;  ///< What every fixture starts from.
  std::vector<Case> cases;    ///< One for each of the suite's fixtures.
};

/// Whether a request of `$calls` is one for an abend, which is seen by its code.
bool isAbendCall(std::string_view name);
/// The member's text; empty if there is none.
std::string textAt(const formats::Object& values, std::string_view key);
/// The bytes of a `{"hex"}` value.
std::optional<storage::Bytes> rawBytesOf(const formats::Value& value);
/// The members of an object; none if it is no object or not there.
const formats::Object& membersAt(const formats::Object& values, std::string_view key);
const formats::List& entriesAt(const formats::Object& values, std::string_view key);
/// The return code that the job's step has if the program stops the run with this answer.
int stepCodeOf(const formats::Object& expect);

}  // namespace cobeq::harness::zos

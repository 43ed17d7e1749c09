// The mainframe kit: a driver, jobs and fixtures for z/OS, and the judging of what comes back.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/harness/finding.hpp"

namespace cobeq::harness::zos {

struct ModelRun {
  formats::Object expect;
  std::vector<program::InstructionId> path;
};

/// Nothing for a `given` that the model has no answer to.
using Model = std::function<std::optional<ModelRun>(const formats::Object& given)>;

struct Subject {
  const formats::Suite& suite;
  /// Under `ibm` for a mainframe. Under `gnucobol` for a rehearsal, whatever the suite's dialect.
  const analysis::Decision& decision;
  Model model;  ///< Of `decision`.

  bool isRehearsal() const { return !decision.program->dialect().isIbm(); }
};

struct KitFile {
  std::string name;
  std::string content;
};

/// Something that is said of some fixtures.
struct Remark {
  std::string text;
  std::vector<std::string> fixtures;
};

struct Kit {
  std::vector<KitFile> files;  ///< None if no fixture can be staged.
  size_t staged = 0;
  std::vector<Remark> skipped;
  std::vector<Remark> caveats;      ///< What will be masked, or not compared.
  std::vector<std::string> masked;  ///< The keys that come from the clock.
};

Kit assemble(const Subject& subject);

/// A file that the driver wrote, and that has come back whole.
struct Results {
  std::filesystem::path path;
  std::string bytes;
  std::string decision;
  bool isEbcdic = false;
};

/// Throws an InputError that says what has happened to a file that is not whole.
Results readResults(const std::filesystem::path& path);

/// Whether the results are of the suite's program, entry and paragraph.
bool belongsTo(const Results& results, const formats::Suite& suite);

/// A fixture that the results lack is skipped.
/// Throws an InputError if the results are of an older suite, or damaged.
Finding judge(const Subject& subject, const Results& results);

/// The results that did not fail, by their cause.
std::vector<Remark> remarksOn(const std::vector<formats::FixtureResult>& results,
                              formats::Status status);

/// `3 fixtures (R1-in, R2-in, R3-in): TEXT`, with only the first few of many.
std::string describe(const Remark& remark);

}  // namespace cobeq::harness::zos

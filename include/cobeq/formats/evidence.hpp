// What `confirm` and `run` found, fixture by fixture, bound by hashes to what was checked.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/causes.hpp"

namespace cobeq::formats {

enum class EvidenceKind : uint8_t { Confirm, Run, Mainframe };
enum class Status : uint8_t { Passed, Failed, Skipped };

/// Why an answer that did not come was costly. A target that floods is killed, and so has died.
enum class Mishap : uint8_t { None, Died, Hung };

struct FixtureResult {
  std::string id;
  std::string hash;  ///< See `bindingsOf`.
  Status status = Status::Failed;
  std::string cause;  ///< Why it was skipped or failed, or what a pass has not compared.
  std::vector<Difference> differences;
  bool wasRefuted = false;       ///< It passed on a mainframe that had refuted it before.
  Mishap mishap = Mishap::None;  ///< It is in no file.

  bool operator==(const FixtureResult&) const = default;
};

/// Starts the `target` of cobeq's own harness. Results are bound to it, so it never changes.
inline constexpr std::string_view gnuCobolTarget = "GnuCOBOL";

struct Evidence {
  EvidenceKind kind = EvidenceKind::Run;
  std::string decision;
  /// What answered: the target's command, or the legacy compiler with its version and flags.
  std::string target;
  std::vector<std::string> notes;  ///< For the report: what was stubbed, or not compared.
  std::vector<FixtureResult> results;
  std::string build;    ///< The user's label for the target's version.
  std::string partial;  ///< The options that chose the fixtures, if they left some out.
  /// Its file does not match the seal that was written with it, so none of its results counts.
  bool isEdited = false;
  std::vector<Cause> causes;  ///< Of a run's failures, the worst first.

  bool operator==(const Evidence&) const = default;
};

/// The `hash` of each of `suite.fixtures` for results of this `kind` from this `target`. It covers
/// the source, the entry point, the compiler's options, `given` and the answer, and for a run
/// the normalisations and paths. Fields count by
/// their COBOL reference, so that a new alias, id or order of keys changes nothing. Only for a run
/// is the answer an amended one.
std::vector<std::string> bindingsOf(const Suite& suite, EvidenceKind kind, std::string_view target);

/// Of the source, the normalisations and paths, and each binding fixture's `given` and `expect`.
std::string hashOfFixtures(const Suite& suite);
std::string sealOf(const Evidence& evidence);

/// For each of `suite.fixtures`, its result in `evidence`; null if that is stale or missing.
std::vector<const FixtureResult*> currentResults(const Suite& suite, const Evidence& evidence);

/// The suite as the source stands: each fixture has its `legacy` answer, and those without a known
/// one are left out.
Suite asLegacy(Suite suite);

/// `expect` with the values that the result has instead. Nothing if it lacks one, or has more.
std::optional<Object> answerIn(const FixtureResult& result, const Object& expect);

struct Tally {
  size_t passed = 0;
  size_t failed = 0;
  size_t skipped = 0;

  size_t fixtures() const { return passed + failed + skipped; }
  void add(const Evidence& evidence);
  void add(Status status);
};

/// `fixtures`, `passed`, `failed` and `skipped`, for a command's summary.
Object toSummary(const Tally& tally);

Names namesOf(EvidenceKind any);
Names namesOf(Status any);

/// OUT/results/NAME.confirm.json, NAME.run.json or NAME.mainframe.json.
std::filesystem::path evidencePath(const std::filesystem::path& suiteFile, EvidenceKind kind);
/// Nothing if there is no such file. Throws an InputError if it is malformed.
std::optional<Evidence> readEvidence(const std::filesystem::path& path);
void writeEvidence(const std::filesystem::path& path, const Evidence& evidence);

}  // namespace cobeq::formats

// Holds a live target to the model: on fresh inputs, and in experiments that find why it differs.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/base/console.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/fuzz_run.hpp"
#include "cobeq/target/live.hpp"

namespace cobeq::search {

/// A suite's decision, as its reviewers want it.
struct LiveModel {
  const formats::Suite& suite;
  const formats::DecisionConfiguration& configuration;
  const analysis::Decision& decision;
  const analysis::Decision* otherDialect = nullptr;
  std::set<std::string> excluded;  ///< No input is sent that fires one of these rules.
  std::set<formats::FixtureClass> excludedClasses;
};

/// An input that a target has passed or failed.
struct Judged {
  formats::Object given;
  formats::FixtureResult result;
  uint64_t weight = 1;     ///< The failures that it stands for.
  formats::Object before;  ///< The request just before a failure.
};

/// Keeps the first passes and failures of a stream, and later only failures of a new look. The kept
/// failures of a look take turns to stand for its later ones.
class JudgedSample {
 public:
  /// Mere grouping needs no passes, and fewer failures.
  explicit JudgedSample(bool isForExperiments) : isForExperiments_(isForExperiments) {}

  void add(const formats::Object& given, formats::FixtureResult result,
           const formats::Object& before);
  /// Whatever it has kept so far.
  void insist(Judged failure) { all_.push_back(std::move(failure)); }
  bool hasFailures() const { return failures_ != 0; }
  /// Only the first failures keep the request before them.
  bool wantsBefore() const { return failures_ < 64; }
  const std::vector<Judged>& all() const { return all_; }

 private:
  struct Look {
    std::vector<size_t> kept;
    size_t turn = 0;
  };

  bool isForExperiments_;
  std::vector<Judged> all_;
  std::map<std::string, Look> looks_;
  size_t failures_ = 0;
  size_t passes_ = 0;  ///< The values in the passes that are kept,
  size_t values_ = 0;  ///< and those in the failures.
};

struct CauseOptions {
  uint64_t mostRequests = 0;
  /// No condition is put on an input or a COBOL item for which this is true.
  std::function<bool(std::string_view)> isSecret = [](std::string_view) { return false; };
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  std::function<bool()> goesOn = [] { return true; };
};

struct FoundCauses {
  std::vector<formats::Cause> causes;  ///< In no order, and with conditions in the COBOL's names.
  uint64_t requests = 0;
};

/// Each failure of `judged` counts for one cause. Those that the requests do not reach are grouped
/// by their looks.
FoundCauses findCauses(const LiveModel& model, const target::LiveTarget& target,
                       std::span<const Judged> judged, const CauseOptions& options);

/// `given` with the model's answer and all that rests on. Nothing if it has none, or is out of
/// scope.
std::vector<formats::Fixture> fixturesOf(const LiveModel& model,
                                         std::span<const formats::Object> givens);

struct FuzzOptions {
  uint64_t runs = 0;
  uint64_t seed = 0;
  std::vector<formats::FixtureClass> classes;
  std::vector<std::filesystem::path> literals;
  bool isForExperiments = true;  ///< Of its sample.
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  std::function<bool()> goesOn = [] { return true; };
};

struct Fuzzed {
  formats::FuzzRun run;  ///< Only its counts and notes.
  JudgedSample sample;
  uint64_t firstDifferent = 0;  ///< The number of that input, from 1.
  size_t literals = 0;          ///< Those that the COBOL does not have.
};

/// The inputs depend on the suite and the options alone. Throws an InputError for a file of
/// literals that cannot be read.
Fuzzed fuzz(const LiveModel& model, const target::LiveTarget& target, const FuzzOptions& options);

}  // namespace cobeq::search

// What differs between two versions of a decision, what is proved the same, and what is left.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/formats/causes.hpp"
#include "cobeq/harness/gnucobol.hpp"
#include "cobeq/versions/pairs.hpp"

namespace cobeq::versions {

/// Of a whole, the last that a part has.
enum class Verdict : uint8_t { Same, Unknown, Different };
enum class Account : uint8_t { Shown, Harmless, Unknown };
enum class Confirmation : uint8_t { Confirmed, Unconfirmed, Refuted };

formats::Names namesOf(Verdict any);
formats::Names namesOf(Account any);
formats::Names namesOf(Confirmation any);

/// An input that both versions have run, with different answers.
struct Witness {
  formats::Object given;
  std::vector<std::string> plainKeys;  ///< Those of `given` whose values are nothing special.
  /// The input as `cobeq eval` of one version takes it, if that is not `given`.
  Both<std::optional<formats::Object>> ownGiven;
  Both<formats::Object> answers;  ///< The new version's is an `$error` if it has no result.
  std::vector<formats::Difference> differences;
  std::vector<std::string> outputs;
  std::vector<size_t> edits;  ///< Those that the differences are due to.
  /// The lines of those edits, and of the statements that set the outputs.
  Both<std::vector<formats::SourceLine>> lines;
  Both<std::vector<std::string>> hazards;  ///< Those that only one version meets.
  Confirmation confirmation = Confirmation::Unconfirmed;
  std::string reason;  ///< Unless it is confirmed.
};

/// A change of the source, and what it does.
struct Edit {
  analysis::SourceChange change;
  Both<std::string> rules;  ///< Their ids.
  Account account = Account::Unknown;
  std::optional<size_t> witness;
  std::vector<std::string> outputs;  ///< Those that it changes in its witness.
  std::string reason;                ///< Unless it is shown.
};

struct Output {
  std::string key;
  Verdict verdict = Verdict::Unknown;
  std::optional<size_t> witness;
  std::string reason;  ///< Why it is unknown, or what its proof is limited to.
};

struct Comparison {
  Both<std::string> names;
  Both<std::string> files;
  std::string dialect;
  Verdict verdict = Verdict::Unknown;
  std::vector<std::string> assumptions;
  std::vector<analysis::Renaming> renamings;
  std::vector<analysis::Renaming> matched;   ///< See Pair.
  Both<std::vector<std::string>> unmatched;  ///< The keys that the other version has no like of.
  std::vector<Edit> edits;
  std::vector<Output> outputs;
  std::vector<Witness> witnesses;
  std::vector<Witness>
      refuted;  ///< GnuCOBOL answers otherwise than the model, so they show nothing.
  uint64_t inputsRun = 0;
  std::vector<std::string> warnings;
};

struct CompareOptions {
  size_t threads = 1;  ///< The result does not depend on it.
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  /// For the harness. Without it, no witness is run under GnuCOBOL.
  std::function<harness::gnucobol::ScriptSource(const analysis::Decision&)> scriptsOf;
};

/// The values of the configuration's sensitive fields are masked.
Comparison compare(const Pair& pair, const CompareOptions& options);

}  // namespace cobeq::versions

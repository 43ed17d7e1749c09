// Holds a suite to the user's source, or to another version of it, compiled by GnuCOBOL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/harness/compiler.hpp"

namespace cobeq::harness::gnucobol {

/// cobc has found errors in the source, and would find them again.
class SourceRefused : public InputError {
 public:
  using InputError::InputError;
};

/// A build that outlives one run.
struct KeptBuild;
std::shared_ptr<KeptBuild> newKeptBuild();

/// What the decision's tables answer for a `given` in its own terms, or why that is not known.
using ScriptSource =
    std::function<std::variant<analysis::Script, std::string>(const formats::Object&)>;

struct ConfirmSettings {
  size_t threads = 1;
  uint32_t processorSeconds = 5;  ///< A fixture that takes more has hung.
  /// False where the suite's rule ids may no longer be the decision's.
  bool checksRules = true;
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  /// If there is one, all runs with these settings share it. They must be of one decision.
  std::shared_ptr<KeptBuild> kept;
  ScriptSource scripts;  ///< A decision that has tables needs it.
};

/// One result for each fixture. `decision` is the suite's, loaded under `gnucobol` whatever the
/// suite's dialect. Throws an InputError if the source does not build.
formats::Evidence confirm(const Compiler& compiler, const formats::Suite& suite,
                          const analysis::Decision& decision, const ConfirmSettings& settings);

/// Likewise with another version as the target, which the evidence calls `name`. Inputs and outputs
/// go by their keys, so its layouts may differ. No rules are checked.
formats::Evidence runTarget(const Compiler& compiler, const formats::Suite& suite,
                            const analysis::Decision& target, const std::string& name,
                            const ConfirmSettings& settings);

}  // namespace cobeq::harness::gnucobol

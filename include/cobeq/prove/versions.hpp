// Proves two versions of a decision the same: for every sequence of inputs with valid digits on
// which the old one has a defined result, the new one gives the same outputs and effects.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::prove {

enum class Version : uint8_t { Old, New };

struct VersionsQuestion {
  /// Inputs that reach deep into either version. They only make the proof quicker.
  std::vector<formats::Object> seeds;
  /// The proof leaves out each sequence in which a version enters one of its arms here.
  std::vector<program::ArmId> exceptOld;
  std::vector<program::ArmId> exceptNew;
  /// A run has told them apart, so the outputs that are hard to prove are worth little.
  bool areKnownToDiffer = false;
  uint32_t effort = 1;  ///< Multiplies limits that count steps. With 0, the solver is not asked.
};

/// Why something is not proved.
struct Obstacle {
  enum class Kind : uint8_t {
    Differs,     ///< The solver has an input, or a state, on which it seems to differ.
    Limit,       ///< The solver or the unfolding came to its limit.
    Unmodelled,  ///< The statement is not modelled, or uses addresses.
    Loop,        ///< The loop has no bound, and no loop of the other version goes in step with it.
    Ending,      ///< One version may abend, or have no defined result, where the other goes on.
    Interface,   ///< The input or output `key` has no like in the other version.
    NoInput,     ///< No input meets the assumptions and has a defined result.
  };
  Kind kind = Kind::Limit;
  Version version = Version::New;
  program::InstructionId at;  ///< None if it has no one place.
  std::string key;
};

struct ComparedOutput {
  /// A key of `expect`. `$written` and `$files` come file by file, as `$files.NAME`, and `$calls`
  /// stands for all requests, and so for the tables too. `$abend` is how the run ends.
  std::string key;
  std::optional<Obstacle> obstacle;  ///< None if it is proved the same.
};

struct VersionsProof {
  /// The two have the same instructions on the same storage, but for names and order. Then they are
  /// the same on invalid digits too.
  bool isInStep = false;
  std::vector<ComparedOutput> outputs;  ///< Those of either version. It always has `$abend`.
  /// Values of the interface's inputs, and `$clock`, on which the two may differ. Only a run tells.
  std::vector<formats::Object> suspects;

  bool isSame() const;
};

/// Keys match the two interfaces. The old program's assumptions about its inputs limit the claim.
VersionsProof proveVersions(const analysis::Decision& older, const analysis::Decision& newer,
                            const VersionsQuestion& question = {});

}  // namespace cobeq::prove

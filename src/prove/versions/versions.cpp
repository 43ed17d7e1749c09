#include "cobeq/prove/versions.hpp"

#include <algorithm>

#include "cobeq/base/parallel.hpp"
#include "versions/lockstep.hpp"
#include "versions/outputs.hpp"
#include "versions/product.hpp"

namespace cobeq::prove {
namespace {

/// Formulas are walked by recursion, to `Formulas::depthLimit`.
constexpr size_t stackBytes = size_t{256} << 20;

/// Each attempt proves outputs on its own.
void addAttempt(VersionsProof& proof, VersionsProof other) {
  for (size_t at = 0; at < proof.outputs.size(); ++at) {
    if (!other.outputs[at].obstacle) proof.outputs[at].obstacle.reset();
  }
  std::ranges::move(other.suspects, std::back_inserter(proof.suspects));
}

}  // namespace

bool VersionsProof::isSame() const {
  return std::ranges::none_of(outputs, [](const auto& it) { return it.obstacle.has_value(); });
}

VersionsProof proveVersions(const analysis::Decision& older, const analysis::Decision& newer,
                            const VersionsQuestion& question) {
  using namespace versions;
  if (goInStep(older, newer)) return {true, outputsOf(older, newer)};
  VersionsProof proof;
  onLargeStack(stackBytes, [&] {
    versions::Attempt attempt = runSideBySide(older, newer, question, {});
    proof = std::move(attempt.proof);
    if (proof.isSame() || question.effort == 0 || question.areKnownToDiffer ||
        (!attempt.hasLoops && !attempt.hasState))
      return;
    addAttempt(
        proof,
        runSideBySide(older, newer, question, {.patience = 128, .skipsDeadState = false}).proof);
  });
  return proof;
}

}  // namespace cobeq::prove

#include "cobeq/ledger/fuzz_findings.hpp"

#include <algorithm>

#include "cobeq/ledger/triage.hpp"

namespace cobeq::ledger {

std::optional<formats::FuzzRun> readFuzzRunOf(const formats::Suite& suite,
                                              const std::filesystem::path& suiteFile) {
  std::optional<formats::FuzzRun> run = formats::readFuzzRun(suiteFile);
  if (run) run->isStale = run->basis != basisOf(suite, readLedger(ledgerPath(suiteFile)));
  return run;
}

std::vector<formats::Cause> openCausesOf(const formats::FuzzRun& run, const History& history) {
  std::vector<formats::Cause> open = run.causes;
  for (const EntryStanding& standing : history) {
    const Entry& entry = standing.entry;
    const bool decides = entry.kind == EntryKind::Exclude ||
                         (entry.kind == EntryKind::Amend && entry.number > run.entries);
    if (!decides || standing.state != EntryState::InForce) continue;
    const auto isDecided = [&](const std::string& rule) {
      return std::ranges::count(standing.rules, rule) > 0;
    };
    std::erase_if(open, [&](const formats::Cause& cause) {
      return std::ranges::count(entry.classes, cause.fixtureClass) > 0 ||
             (!cause.rules.empty() && std::ranges::all_of(cause.rules, isDecided));
    });
    // It goes on in the copies of a rule that are not decided.
    for (formats::Cause& cause : open) std::erase_if(cause.rules, isDecided);
  }
  return open;
}

}  // namespace cobeq::ledger

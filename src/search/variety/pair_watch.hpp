// Which rules one run fires together, and which of them it shows.
#pragma once

#include <map>
#include <unordered_map>

#include "execute/runner.hpp"
#include "schedule/pool.hpp"

namespace cobeq::search {

/// The lower id first.
using RulePair = std::pair<analysis::RuleId, analysis::RuleId>;

/// Bits for what some run has done for a pair. A rule shows if another arm changes the answer.
enum Together : uint8_t { bothFire = 1, firstShows = 2, secondShows = 4, bothShow = 8 };

/// One pass through an arm of a business rule.
struct Firing {
  analysis::RuleId rule;
  uint32_t step = 0;
  bool isTried = false;
  bool shows = false;
};

struct PairedRun {
  Input input;
  std::vector<Firing> firings;
  /// The firings that go together: of two statements, and in a loop, of one pass.
  std::vector<std::pair<uint32_t, uint32_t>> links;
  std::map<analysis::RuleId, uint64_t> changes;  ///< See Trial::changed.
};

/// The pairs of rules that feed one output, as far as runs have shown them.
class PairLedger {
 public:
  PairLedger(const Context& context, const Pool& pool);

  /// Of the run that has just been surveyed, without trying any fault.
  PairedRun read(const Runner& runner) const;
  /// Tries the firings that could add to what is known, or all those of rules of unknown outputs.
  void tryFaults(Runner& runner, PairedRun& run, bool findsOutputs, RulePair asked = {}) const;
  void learnOutputs(const PairedRun& run);

  /// What the run adds. Before its faults are tried, what it could add.
  size_t gainOf(const PairedRun& run, bool isHoped) const;
  /// Returns the pairs that it has added to.
  std::vector<RulePair> add(const PairedRun& run);

  uint8_t stateOf(RulePair pair) const;
  /// With 0 for those of which a run has fired one rule, and has reached the other's statement.
  const std::map<RulePair, uint8_t>& pairs() const { return pairs_; }
  /// The rules of all arms of the rule's statement that some ordinary fixture shows.
  const std::vector<analysis::RuleId>& rivalsOf(analysis::RuleId rule) const;

 private:
  program::StatementId statementOf(analysis::RuleId rule) const;
  uint8_t stateOf(const PairedRun& run, std::pair<uint32_t, uint32_t> link, bool isHoped) const;

  const Context& context_;
  std::map<program::StatementId, std::vector<analysis::RuleId>> rules_;
  Store<program::InstructionId, analysis::RuleId> ruleAt_;
  Store<program::StatementId, bool> repeats_;
  Store<program::StatementId, uint64_t> outputs_;
  std::map<RulePair, uint8_t> pairs_;
  /// The same for a quick look, with the runs on which the pair was tried and did not show.
  std::unordered_map<uint64_t, std::pair<uint8_t, uint8_t>> index_;
};

inline RulePair pairOf(analysis::RuleId a, analysis::RuleId b) { return std::minmax(a, b); }

}  // namespace cobeq::search

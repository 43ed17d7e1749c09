// How far an amendment reaches: what is proved to stay as it was, and what runs show to change.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cobeq/formats/inventory.hpp"

namespace cobeq::ledger {

/// An input that was run without the amendment and with it.
struct ReachWitness {
  std::string fixture;  ///< Empty if the input is no fixture's.
  formats::Object given;
  std::vector<std::string> changes;  ///< Each as `fee was "18.00", and is now "19.00"`.
};

/// Another rule, which an input fires only with the amendment, or only without it.
struct ReachedRule {
  std::string rule;
  bool firesNow = false;
  ReachWitness witness;
};

struct AmendmentReach {
  formats::AmendmentProof proof;
  std::vector<std::pair<std::string, ReachWitness>> changedOutputs;  ///< By their keys.
  std::vector<std::string> openOutputs;  ///< Neither proved to stay, nor seen to change.
  std::vector<ReachedRule> rules;
  /// A call that does not fire the rule gets another answer: after one that does, or without any.
  std::optional<ReachWitness> laterCall;
  std::optional<ReachWitness> outside;
  bool isAlwaysFired = false;  ///< It is the one rule of a decision without branches.
};

/// One sentence for each thing that is proved.
std::vector<std::string> provedInWords(const formats::AmendmentProof& proof);
/// One sentence for each thing that changes, or is not known.
std::vector<std::string> restInWords(const AmendmentReach& reach);

formats::Object summaryOf(const AmendmentReach& reach);

}  // namespace cobeq::ledger

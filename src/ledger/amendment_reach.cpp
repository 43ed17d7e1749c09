#include "cobeq/ledger/amendment_reach.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"

namespace cobeq::ledger {
namespace {

constexpr size_t mostOutputsNamed = 8;

/// `in fixture R4-in, fee was "18.00", and is now "19.00"`.
std::string witnessInWords(const ReachWitness& witness) {
  constexpr size_t longest = 400;
  const std::string given = formats::toJsonLine({witness.given});
  return fmt::format("{}, {}",
                     !witness.fixture.empty()  ? "in fixture " + witness.fixture
                     : given.size() <= longest ? "on " + given
                                               : "on an input too long to show here",
                     witness.changes.empty() ? "with the same answer" : witness.changes.front());
}

void addReachedRules(const AmendmentReach& reach, bool firesNow, std::vector<std::string>& lines) {
  std::vector<std::string> rules;
  for (const ReachedRule& one : reach.rules) {
    if (one.firesNow != firesNow) continue;
    rules.push_back(one.witness.fixture.empty()
                        ? one.rule
                        : fmt::format("{} (fixture {})", one.rule, one.witness.fixture));
  }
  if (rules.empty()) return;
  lines.push_back(fmt::format("Some inputs {} {}.", firesNow ? "now also fire" : "no longer fire",
                              fewOf(rules, 5)));
}

formats::Object objectOfWitness(const ReachWitness& witness, formats::Members members = {}) {
  return members.addIfAny("fixture", witness.fixture)
      .add("given", witness.given)
      .add("changes", witness.changes)
      .take();
}

}  // namespace

std::vector<std::string> provedInWords(const formats::AmendmentProof& proof) {
  const char* lead =
      proof.isAssuming ? "Proved for valid data within the assumptions" : "Proved for valid data";
  const bool isOne = proof.rules.size() == 1;
  std::vector<std::string> lines;
  if (proof.keepsOtherAnswers) {
    lines.push_back(
        fmt::format("{}: an input that {} {}, with the amendment{} or without, keeps its answer{}.",
                    lead, isOne ? "does not fire" : "fires none of", join(proof.rules, ", "),
                    proof.entries.size() == 1 ? "" : "s",
                    !proof.needsNoEarlierCall ? ""
                    : isOne                   ? ", unless an earlier call has fired that rule"
                            : ", unless an earlier call has fired one of those rules"));
  }
  if (!proof.keptOutputs.empty()) {
    lines.push_back(fmt::format("{}: {} {} the same on every input.", lead,
                                fewOf(proof.keptOutputs, mostOutputsNamed),
                                proof.keptOutputs.size() == 1 ? "stays" : "stay"));
  }
  return lines;
}

std::vector<std::string> restInWords(const AmendmentReach& reach) {
  constexpr size_t mostShown = 4;
  const std::string rule = join(reach.proof.rules, ", ");
  std::vector<std::string> lines;
  std::vector<std::string> others;
  for (const auto& [key, witness] : reach.changedOutputs) {
    if (lines.size() == mostShown) {
      others.push_back(key);
    } else {
      lines.push_back(fmt::format("It changes {}: {}.", key, witnessInWords(witness)));
    }
  }
  if (!others.empty())
    lines.push_back(fmt::format("It also changes {}.", fewOf(others, mostOutputsNamed)));
  addReachedRules(reach, true, lines);
  addReachedRules(reach, false, lines);
  if (reach.laterCall) {
    lines.push_back(fmt::format("It changes later calls, which do not fire {}: {}.", rule,
                                witnessInWords(*reach.laterCall)));
  }
  if (reach.outside) {
    lines.push_back(fmt::format("It changes inputs that do not fire {}: {}.", rule,
                                witnessInWords(*reach.outside)));
  } else if (!reach.proof.keepsOtherAnswers && !reach.isAlwaysFired) {
    lines.push_back(
        fmt::format("Not proved: that inputs which do not fire {} keep their answers. No run has "
                    "shown a change.",
                    rule));
  }
  if (!reach.openOutputs.empty()) {
    lines.push_back(fmt::format("Not proved, and not seen to change: {}.",
                                fewOf(reach.openOutputs, mostOutputsNamed)));
  }
  return lines;
}

formats::Object summaryOf(const AmendmentReach& reach) {
  using formats::Members;
  const auto ofOutput = [](const std::pair<std::string, ReachWitness>& one) {
    return objectOfWitness(one.second, Members().add("output", one.first));
  };
  const auto ofRule = [](const ReachedRule& one) {
    return objectOfWitness(one.witness,
                           Members().add("rule", one.rule).add("firesNow", one.firesNow));
  };
  const auto ofAny = [](const std::optional<ReachWitness>& one) {
    return one ? objectOfWitness(*one) : formats::Object();
  };
  return Members()
      .add("proof", toValue(reach.proof))
      .add("changedOutputs", formats::listOf(reach.changedOutputs, ofOutput))
      .add("openOutputs", reach.openOutputs)
      .add("otherRules", formats::listOf(reach.rules, ofRule))
      .addIfAny("laterCall", ofAny(reach.laterCall))
      .addIfAny("outside", ofAny(reach.outside))
      .take();
}

}  // namespace cobeq::ledger

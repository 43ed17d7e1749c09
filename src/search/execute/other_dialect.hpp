// The same input under the other dialect: whether the answer is the same, and if not, why.
#pragma once

#include "cobeq/formats/suite.hpp"
#include "input/loaded_input.hpp"

namespace cobeq::search {

/// The rules that a run fired, in source order.
std::vector<analysis::RuleId> firesOf(const analysis::Decision& decision,
                                      const std::vector<program::InstructionId>& path);
std::vector<std::string> idsOf(const analysis::Decision& decision,
                               const std::vector<analysis::RuleId>& rules);

class OtherDialect {
 public:
  OtherDialect(const analysis::Decision& decision, const analysis::Decision& other,
               bool hasSupplies, uint64_t stepLimit)
      : decision_(decision),
        other_(other),
        hasSupplies_(hasSupplies),
        machine_(other),
        stepLimit_(stepLimit) {}

  /// In its answer or in the rules that it fires. `own` is a machine of the suite's dialect,
  /// loaded with the input. `sequence` is that input, if it has earlier calls.
  /// With `displaysValues`, the way in which DISPLAY spells a number is no difference.
  bool differs(machine::Machine& own, const Fixed* sequence, bool displaysValues = false);
  /// Of an input that `differs`. `load` puts it into `own`.
  formats::PlatformDifference describe(machine::Machine& own, const Fixed* sequence,
                                       const std::function<void()>& load);

 private:
  formats::PlatformDifference partingOf(machine::Machine& own, const Fixed* sequence);
  /// False if the other dialect does not get through the earlier calls.
  bool runBoth(machine::Machine& own, const Fixed* sequence, machine::Observer* ownObserver,
               machine::Observer* observer, bool displaysValues = false);
  formats::Object inLatin1(const formats::Object& values) const;
  bool effectsAgree(const machine::Machine& own) const;
  bool answersAgree(const machine::Machine& own) const;

  const analysis::Decision& decision_;
  const analysis::Decision& other_;
  bool hasSupplies_;  ///< Records or replies.
  machine::Machine machine_;
  uint64_t stepLimit_;
  std::vector<program::InstructionId> ownPath_;
  std::vector<program::InstructionId> path_;
};

}  // namespace cobeq::search
